"""Noticing that files have been saved. Polling works alike on every system, and on network drives."""

import os
import time
from collections.abc import Iterable

_Stamp = tuple[int, int] | None

_PAUSE = 0.3  # seconds between looks
_MOST_BUSY = 0.05  # the share of the time that looking may take, which for many files makes the pause longer


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class Watcher:
    def __init__(self) -> None:
        self._known: dict[str, _Stamp] = {}
        self._latest = self._known
        self._due = 0.0

    def watch(self, paths: Iterable[str]) -> None:
        """A file that was watched already keeps its stamp, so that a save during a reload is not missed."""
        self._known = self._latest = {path: self._known.get(path) or _stamp(path) for path in paths}

    def has_changed(self) -> bool:
        """Only once two looks agree, as an editor may still be writing."""
        if (started := time.monotonic()) < self._due:
            return False
        before, self._latest = self._latest, {path: _stamp(path) for path in self._known}
        self._due = started + max(_PAUSE, (time.monotonic() - started) / _MOST_BUSY)
        if self._latest == self._known or self._latest != before:
            return False
        self._known = self._latest
        return True
