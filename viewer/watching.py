"""Noticing that files have been saved. Polling works alike on every system, and on network drives."""

import time
from collections.abc import Iterable

from ..loader.resolve.dependencies import Stamp, stamp_of

_PAUSE = 0.3  # seconds between looks
_MOST_BUSY = 0.05  # the share of the time that looking may take, which for many files makes the pause longer


class Watcher:
    def __init__(self) -> None:
        self._known: dict[str, Stamp | None] = {}
        self._latest = self._known
        self._due = 0.0

    def watch(self, paths: Iterable[str]) -> None:
        """A file that was watched already keeps its stamp, so that a save during a reload is not missed."""
        self._known = self._latest = {path: self._known.get(path) or stamp_of(path) for path in paths}

    def has_changed(self) -> bool:
        """Only once two looks agree, as an editor may still be writing."""
        if (started := time.monotonic()) < self._due:
            return False
        before, self._latest = self._latest, {path: stamp_of(path) for path in self._known}
        self._due = started + max(_PAUSE, (time.monotonic() - started) / _MOST_BUSY)
        if self._latest == self._known or self._latest != before:
            return False
        self._known = self._latest
        return True
