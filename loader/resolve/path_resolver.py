"""Finding the file that a path in a scene means, wherever that path was typed."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...schema.files import FileReference
from ...schema.settings import DEFAULT_TEXT_ENCODING
from .dependencies import DependencyTracker, Lookup
from .spelling import folded, spellings
from .storage import exists, is_file, member_path, names_in, split
from .tiles import in_sibling_archive, through_archive

_DRIVE = re.compile(r"[A-Za-z]:")


class Search(NamedTuple):
    """What a project's settings add to the search."""

    folders: tuple[Path, ...] = ()
    remap: tuple[tuple[str, Path], ...] = ()  # a prefix of paths, and the folder that it stands for
    text_encoding: str = DEFAULT_TEXT_ENCODING  # of the paths in OpenFlight files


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


def _plain_search(folder: Path) -> Search:
    return Search()


class PathResolver:
    """Looks names up in folder listings, so that wrong letter case shows on every operating system."""

    def __init__(self, search_in: Callable[[Path], Search] = _plain_search) -> None:
        self.tracker = DependencyTracker()
        self.search_in = cache(search_in)
        self._found = cache(self._find)
        self._is_file = cache(is_file)
        self._listing = cache(_listing_of)

    def __reduce__(self) -> tuple[object, ...]:
        """A copy looks at the folders afresh."""
        return type(self), (self.search_in.__wrapped__,)

    def find(self, href: str, folders: tuple[Path, ...]) -> FileReference:
        """Try the path itself if absolute, or else below each folder; then the bare name in each folder."""
        in_own_folder = self._found(href, folders[:1])
        if in_own_folder.local:
            return in_own_folder
        # Many chains of referring folders differ only in folders that do not have the file, and can share one search.
        promising = (folder for folder in folders[1:] if self._found(href, (folder,)).path)
        return self._found(href, (folders[0], *promising))

    def beside(self, path: Path, name: str, any_case: bool = False, any_kind: bool = False) -> Path | None:
        """The file of that name in the same folder. A cached result depends on the answer."""
        lookup = Lookup(str(path.parent), name, any_case, any_kind)
        found = self.tracker.current.lookups[lookup] = self.look_up(*lookup)
        return None if found is None else path.parent / found

    def look_up(self, folder: str, name: str, any_case: bool, any_kind: bool = False) -> str | None:
        entry = self._entry(folder, name, any_case, DEFAULT_TEXT_ENCODING)
        is_there = exists if any_kind else self._is_file
        return entry if entry and is_there(os.path.join(folder, entry)) else None

    def attr_of(self, image: Path) -> Path | None:
        name = image.name + ".attr"
        return self.beside(image, name, any_kind=True) or self.beside(image, name, any_case=True, any_kind=True)

    def _find(self, href: str, folders: tuple[Path, ...]) -> FileReference:
        search, text = self.search_in(folders[0]), href.strip().replace("\\", "/")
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
        routes += [route._replace(parts=inner) for route in routes for inner in through_archive(route.parts)]
        if absolute or len(parts) > 1:
            routes += [_Route(folder, parts[-1:], by_name=True) for folder in folders]
            routes += [_Route(folder, parts[-1:], by_name=True, configured=True) for folder in search.folders]
        for folder, route_to_tile in in_sibling_archive(folders[0], parts[-1]) if parts else ():
            routes.append(_Route(folder, route_to_tile, by_name=True, configured=True))
        # The search is repeated, not merged: a case-sensitive runtime loads the first exact match.
        for any_case in (False, True):
            for route in routes:
                if path := self._follow(route.folder, route.parts, any_case, search.text_encoding):
                    return FileReference(
                        href=href,
                        path=path,
                        absolute=absolute and route not in remapped,
                        wrong_case=any_case,
                        by_name=route.by_name and (absolute or not route.configured),
                        local=route.folder == folders[0] and not (any_case or route.by_name or route.configured),
                    )
        return FileReference(href=href, absolute=absolute)

    def _follow(self, folder: Path, parts: list[str], any_case: bool, encoding: str) -> Path | None:
        """The regular file at the end of the route. Folders, pipes and devices do not count."""
        path = folder
        for part in parts:
            if part == "..":
                path = Path(os.path.realpath(path)).parent if os.path.islink(path) else _above(path)
            elif entry := self._entry(str(path), part, any_case, encoding):
                path = Path(member_path(path, entry))
            else:
                return None
        return path if self._is_file(str(path)) else None

    def _entry(self, folder: str, name: str, any_case: bool, encoding: str) -> str | None:
        listing = self._listing(folder)
        if listing is None:  # a folder may be passable without being listable
            return name
        for spelling in spellings(name, encoding, in_archive=not name.isascii() and split(folder) is not None):
            for entry in listing.get(folded(spelling), ()):
                if any_case or unicodedata.normalize("NFC", entry) == unicodedata.normalize("NFC", spelling):
                    return entry
        return None


class NullResolver(PathResolver):
    """Finds nothing, for reading what a file says whatever lies around it."""

    def find(self, href: str, folders: tuple[Path, ...]) -> FileReference:
        return FileReference(href=href)


def _listing_of(folder: str) -> dict[str, list[str]] | None:
    """The entries, by their folded names."""
    with suppress(OSError, ValueError):
        listing: dict[str, list[str]] = {}
        for entry in sorted(names_in(folder)):
            listing.setdefault(folded(entry), []).append(entry)
        return listing
    return None


def _above(folder: Path) -> Path:
    return folder / ".." if folder.name == ".." else folder.parent
