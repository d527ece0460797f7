"""Finding the file that a path in a scene means, wherever that path was typed."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ...schema.images import FileReference
from .dependencies import Evidence, Witness, spellings
from .storage import split
from .tiles import in_sibling_archive, through_archive

_DRIVE = re.compile(r"[A-Za-z]:")
_Value = TypeVar("_Value")


class Search(NamedTuple):
    """What a project's settings add to the search."""

    folders: tuple[Path, ...] = ()
    remap: tuple[tuple[str, Path], ...] = ()  # a prefix of paths, and the folder that it stands for


class _Route(NamedTuple):
    folder: Path
    parts: list[str]
    by_name: bool = False
    configured: bool = False  # the settings or a standard provide for it


def _steps(text: str) -> list[str]:
    return [step for step in posixpath.normpath(text).split("/") if step]


def _remapped(text: str, search: Search) -> Iterator[_Route]:
    """The longest prefix first. Prefixes match in any letter case, as they were mostly typed on Windows."""
    steps = _steps(text)
    for prefix, folder in sorted(search.remap, key=lambda pair: -len(pair[0])):
        wanted = _steps(prefix.casefold())
        if [step.casefold() for step in steps[: len(wanted)]] == wanted and (text[:1] == "/") == (prefix[0] == "/"):
            yield _Route(folder, steps[len(wanted) :])


def _also_unpacked(folder: Path) -> list[Path]:
    """A folder in an archive also stands where it would be if the archive were unpacked in place."""
    inside = split(folder)
    return [folder, Path(inside[0]).parent / inside[1]] if inside else [folder]


class PathResolver:
    """Looks names up in folder listings, so that wrong letter case shows on every operating system."""

    def __init__(self, search_in: Callable[[Path], Search] = lambda folder: Search()) -> None:
        self.witness = Witness()
        self.image_facts: dict[Path, dict[str, Any]] = {}
        self._search_in = search_in
        self._remembered: dict[Hashable, tuple[Any, Evidence]] = {}

    def once(self, key: Hashable, work: Callable[[], _Value]) -> _Value:
        """Do the work only the first time, but give the witness its evidence every time."""
        if key not in self._remembered:
            outer, self.witness.evidence = self.witness.evidence, {}
            try:
                self._remembered[key] = work(), self.witness.evidence
            finally:
                self.witness.evidence = outer
        value: _Value
        value, evidence = self._remembered[key]
        self.witness.evidence.update(evidence)
        return value

    def find(self, href: str, folders: tuple[Path, ...]) -> FileReference:
        """Try the path itself if absolute, or else below each folder; then the bare name in each folder."""
        return self.once((href, folders), lambda: self._find(href, folders))

    def _find(self, href: str, folders: tuple[Path, ...]) -> FileReference:
        search, text = self._search_in(folders[0]), href.strip().replace("\\", "/")
        drive = _DRIVE.match(text)
        absolute = bool(drive) or text.startswith("/")
        parts = _steps(text[2:] if drive else text)
        remapped = list(_remapped(text, search))
        routes = [*remapped]
        if not absolute:
            routes += [_Route(each, parts) for folder in folders for each in _also_unpacked(folder)]
            routes += [_Route(folder, parts, configured=True) for folder in search.folders]
        elif not (text.startswith("//") or (drive and os.name != "nt")):  # a network share is never opened
            routes.append(_Route(Path(f"{drive[0]}/" if drive else folders[0].anchor), parts))
        routes += [route._replace(parts=inner) for route in routes if (inner := through_archive(route.parts))]
        if absolute or len(parts) > 1:
            routes += [_Route(folder, parts[-1:], by_name=True) for folder in folders]
            routes += [_Route(folder, parts[-1:], by_name=True, configured=True) for folder in search.folders]
        for folder, route_to_tile in in_sibling_archive(folders[0], parts[-1]) if parts else ():
            routes.append(_Route(folder, route_to_tile, by_name=True, configured=True))
        # The search is repeated, not merged: a case-sensitive runtime loads the first exact match.
        for any_case in (False, True):
            for route in routes:
                if path := self.follow(route.folder, route.parts, any_case):
                    return FileReference(
                        href=href,
                        path=path,
                        absolute=absolute and route not in remapped,
                        wrong_case=any_case,
                        by_name=route.by_name and (absolute or not route.configured),
                        local=route.folder == folders[0] and not (any_case or route.by_name or route.configured),
                    )
        return FileReference(href=href, absolute=absolute)

    def follow(self, folder: Path, parts: list[str], any_case: bool) -> Path | None:
        """The regular file at the end of the route. Folders, pipes and devices do not count."""
        path = folder
        for part in parts:
            if part == "..":
                path = Path(os.path.realpath(path)).parent if os.path.islink(path) else _above(path)
            elif entry := self._entry(path, part, any_case):
                path /= entry
            else:
                return None
        return path if self.witness.is_file(str(path)) else None

    def _entry(self, folder: Path, name: str, any_case: bool) -> str | None:
        for spelling in spellings(name):
            entries = self.witness.entries(str(folder), spelling)
            if entries is None:  # a folder may be passable without being listable
                return name
            for entry in entries:
                if any_case or unicodedata.normalize("NFC", entry) == unicodedata.normalize("NFC", spelling):
                    return entry
        return None


def _above(folder: Path) -> Path:
    return folder / ".." if folder.name == ".." else folder.parent
