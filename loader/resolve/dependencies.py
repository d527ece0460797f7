"""What loading a scene learnt from the file system, so that a cache can tell whether that still holds."""

import os
import stat
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from .storage import on_disk

_Value = TypeVar("_Value")


class Stamp(NamedTuple):
    """It changes when a file does. A member of an archive has the archive's."""

    size: int
    modified: int
    changed: int
    inode: int


class Lookup(NamedTuple):
    """A search of one folder for one name."""

    folder: str
    name: str
    any_case: bool
    any_kind: bool = False  # a folder or a dangling link counts too


def stamp_of(path: str) -> Stamp | None:
    """None unless it is a regular file."""
    try:
        status = os.stat(on_disk(path))
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


@dataclass
class Dependencies:
    files: dict[str, Stamp | None] = field(default_factory=dict)  # each as it was before it was read
    lookups: dict[Lookup, str | None] = field(default_factory=dict)  # the name that each found
    is_cacheable: bool = True  # not after an error that may pass, such as a failing drive's

    def update(self, other: "Dependencies") -> None:
        self.files.update(other.files)
        self.lookups.update(other.lookups)
        self.is_cacheable &= other.is_cacheable


class DependencyTracker:
    def __init__(self) -> None:
        self._unrecorded = Dependencies()
        self._recordings: ContextVar[Dependencies] = ContextVar("dependencies")  # as checks take turns
        self._remembered: dict[Hashable, tuple[Any, Dependencies]] = {}

    @property
    def current(self) -> Dependencies:
        return self._recordings.get(self._unrecorded)

    @contextmanager
    def recording(self) -> Iterator[Dependencies]:
        token = self._recordings.set(Dependencies())
        try:
            yield self.current
        finally:
            self._recordings.reset(token)

    def will_read(self, path: str) -> None:
        self.current.files.setdefault(path, stamp_of(path))

    def once(self, key: Hashable, work: Callable[[], _Value]) -> _Value:
        """Does the work only the first time, but records its dependencies every time."""
        if key not in self._remembered:
            with self.recording() as dependencies:
                self._remembered[key] = work(), dependencies
        value: _Value
        value, dependencies = self._remembered[key]
        self.current.update(dependencies)
        return value
