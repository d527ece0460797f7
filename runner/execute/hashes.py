"""The content hashes of files. A file is read again only if its size, times or inode have changed."""

import time
from collections.abc import Iterable

from blake3 import blake3

from ...loader.resolve.dependencies import Stamp, stamp_of
from ...loader.resolve.storage import open_file, split
from ...schema import limits
from ..project.names import relative_name
from .cache import Cache, cache_key

_CHUNK_BYTES = 2**18
_CLOCK_TICK_NS = 20_000_000
_COARSE_CLOCK_TICK_NS = 2_000_000_000  # FAT, and some network file systems


class ContentHashes:
    def __init__(self, cache: Cache | None, root: str) -> None:
        self._cache, self._root = cache, root
        self._hashes: dict[str, str | None] = {}
        self._just_written: set[str] = set()
        self.stamps: dict[str, Stamp | None] = {}  # from before each file was hashed

    def of(self, paths: Iterable[str]) -> dict[str, str | None]:
        """Those of at least these files. None for what is not a regular file."""
        new = (path for path in dict.fromkeys(paths) if path not in self._hashes)
        keys = {path: cache_key("stamp", relative_name(path, self._root)) for path in new}
        stored = self._cache.get(keys.values()) if self._cache else {}
        for path, key in keys.items():
            stamp = self.stamps[path] = stamp_of(path)
            match stored.get(key):
                case [[*old_stamp], str(old_hash)] if tuple(old_stamp) == stamp:
                    self._hashes[path] = old_hash
                case _:
                    self._hashes[path] = stamp and self._hash(path, stamp, key)
        return self._hashes

    def unreliable_files(self) -> set[str]:
        """Those that may no longer hold what was hashed, so that a worker may have read something else."""
        return self._just_written | {path for path, stamp in self.stamps.items() if stamp_of(path) != stamp}

    def _hash(self, path: str, stamp: Stamp, key: str) -> str:
        # A file written within this tick of its clock could be written again and keep the same times.
        tick = _CLOCK_TICK_NS if stamp.modified % 10**9 else _COARSE_CLOCK_TICK_NS
        if abs(time.time_ns() - stamp.modified) < tick:
            self._just_written.add(path)
        if stamp.size > limits.OPENFLIGHT_BYTES and not split(path):
            return str(stamp)  # it is to be refused quickly
        hasher = blake3()
        try:
            with open_file(path) as file:
                while chunk := file.read(_CHUNK_BYTES):
                    hasher.update(chunk)
        except OSError:
            return str(stamp)
        if self._cache:
            self._cache.put(key, [stamp, hasher.hexdigest(16)], [path])
        return hasher.hexdigest(16)
