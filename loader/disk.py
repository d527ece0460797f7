"""Finding the file that a path in a scene means, wherever that path was typed."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..schema.images import FileReference

_DRIVE = re.compile(r"[A-Za-z]:")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _spellings(name: str) -> Iterator[str]:
    """A name, and those that its bytes spell: OpenFlight text is read as Latin-1, but runtimes open the bytes."""
    yield name
    if not name.isascii():
        with suppress(UnicodeError):
            yield os.fsdecode(name.encode("latin-1"))
        with suppress(UnicodeError):
            yield name.encode("latin-1").decode("cp1252")  # as Windows does


class Disk:
    """Looks names up in folder listings, so that wrong letter case shows on every operating system."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self.image_facts: dict[Path, dict[str, Any]] = {}

    def find(self, href: str, folders: tuple[Path, ...]) -> FileReference:
        """Try the path itself if absolute, or else below each folder; then the bare name in each folder."""
        text = href.strip().replace("\\", "/")
        drive = _DRIVE.match(text)
        absolute = bool(drive) or text.startswith("/")
        parts = [part for part in posixpath.normpath(text[2:] if drive else text).split("/") if part]
        if not absolute:
            routes = [(folder, parts, False) for folder in folders]
        elif text.startswith("//") or (drive and os.name != "nt"):  # a network share is never opened
            routes = []
        else:
            routes = [(Path(f"{drive[0]}/" if drive else folders[0].anchor), parts, False)]
        if absolute or len(parts) > 1:
            routes += [(folder, parts[-1:], True) for folder in folders]
        # The search is repeated, not merged: a case-sensitive runtime loads the first exact match.
        for any_case in (False, True):
            for folder, route, by_name in routes:
                if path := self.follow(folder, route, any_case):
                    local = folder == folders[0] or folder not in folders
                    return FileReference(
                        href=href, path=path, absolute=absolute, wrong_case=any_case, by_name=by_name, local=local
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
        return path if os.path.isfile(path) else None

    def _entry(self, folder: Path, name: str, any_case: bool) -> str | None:
        listing = self._listing(folder)
        if not listing:  # a folder may be passable without being listable
            return name if os.path.exists(folder / name) else None
        for spelling in _spellings(name):
            for entry in listing.get(_folded(spelling), ()):
                if any_case or unicodedata.normalize("NFC", entry) == unicodedata.normalize("NFC", spelling):
                    return entry
        return None

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            with suppress(OSError):
                for entry in sorted(os.listdir(folder)):
                    listing.setdefault(_folded(entry), []).append(entry)
        return self._listings[folder]


def _above(folder: Path) -> Path:
    return folder / ".." if folder.name == ".." else folder.parent
