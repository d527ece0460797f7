"""A temporary folder that holds another version of part of the disk, such as a Git revision of a working tree."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from ...loader.resolve.path_resolver import PathResolver, Search
from ...loader.resolve.storage import member_path
from .names import is_below
from .project import Flags, Project


class Mirror(NamedTuple):
    """`folder` stands for the top of the drive, so that a relative path can climb as far in it as on the disk."""

    folder: str
    replaced: str  # the folder or file that it has another version of

    def copy_of(self, path: str) -> str:
        anchor = PurePath(self.replaced).anchor
        return str(PurePath(self.folder, PurePath(path).relative_to(anchor))) if is_below(path, anchor) else path

    def original(self, path: str) -> str:
        anchor = PurePath(self.replaced).anchor
        return str(PurePath(anchor, PurePath(path).relative_to(self.folder))) if is_below(path, self.folder) else path

    def place_of(self, path: str) -> str:
        """Where to look: in the mirror for what it replaces, however the path leads there, and else on the disk."""
        original = self.original(path)
        for spelling in (original, os.path.realpath(original)):
            if is_below(spelling, self.replaced):
                return self.copy_of(spelling)
        return original


class MirroredProject(Project):
    def __init__(self, paths: Iterable[Path], flags: Flags, mirror: Mirror) -> None:
        super().__init__(paths, flags)
        self.mirror = mirror


class MirrorResolver(PathResolver):
    """An absolute path into the working tree finds the revision's file. One that leads out finds the disk's."""

    def __init__(self, search_in: Callable[[Path], Search], mirror: Mirror) -> None:
        super().__init__(search_in)
        self._mirror, self._place_of = mirror, cache(mirror.place_of)

    def __reduce__(self) -> tuple[object, ...]:
        return MirrorResolver, (self.search_in.__wrapped__, self._mirror)

    def _follow(self, folder: Path, parts: list[str], any_case: bool, encoding: str) -> Path | None:
        path = self._reached(str(folder))
        for part in parts:
            if part == "..":
                path = self._reached(os.path.dirname(os.path.realpath(path) if os.path.islink(path) else path))
            elif entry := self._entry(path, part, any_case, encoding):
                path = self._reached(member_path(path, entry))
            else:
                return None
        return Path(path) if self._is_file(path) else None

    def _reached(self, path: str) -> str:
        return self._place_of(path)
