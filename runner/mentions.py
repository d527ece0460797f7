"""Which scene files may refer to which, told by the file names among their bytes. That is far quicker than loading."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from ..loader.kinds import SCENE_SUFFIXES
from ..loader.storage import open_file
from ..loader.witness import Witness
from .cache import Cache

_SUFFIX = re.compile(b"|".join(re.escape(suffix.encode()) for suffix in SCENE_SUFFIXES))
_PLAIN_END = re.compile(rb"[a-z0-9_.-]*\Z")
_NAME_BYTES = 64
_CHUNK_BYTES = 2**24


class Mentions:
    """It never misses a reference, but it takes files of one name for the same file."""

    def __init__(self, files: Iterable[str], cache: Cache) -> None:
        self._mentioned_in: dict[str, list[str]] = {}
        for file in files:
            for name in _names_in(file, cache):
                self._mentioned_in.setdefault(name, []).append(file)
        cache.save()

    def parents(self, file: str) -> list[str]:
        return [other for other in self._mentioned_in.get(_name_of(file), ()) if other != file]

    def ancestors(self, files: Iterable[str]) -> set[str]:
        found: set[str] = set()
        names = list({_name_of(file): None for file in files})
        seen = set(names)
        for name in names:
            found.update(parents := self._mentioned_in.get(name, ()))
            names += (new := set(map(_name_of, parents)) - seen)
            seen |= new
        return found


def _names_in(path: str, cache: Cache) -> list[str]:
    if stored := cache.get(path):
        return list(stored[0])
    witness = Witness()
    names: set[str] = set()
    if witness.is_file(path):
        with suppress(OSError), open_file(path) as file:
            data = b""
            while chunk := file.read(_CHUNK_BYTES):
                if path.lower().endswith(".xml"):
                    chunk = chunk.replace(b"\0", b"")  # it may be UTF-16
                start, data = min(len(data), _NAME_BYTES), data[-_NAME_BYTES:] + chunk.lower()
                ends = (match.end() for match in _SUFFIX.finditer(data) if match.end() > start)
                names.update(_plain_end(data[max(end - _NAME_BYTES, 0) : end]) for end in ends)
            cache.put(path, sorted(names), witness.evidence)
    return sorted(names)


def _name_of(path: str) -> str:
    return _plain_end(os.fsencode(os.path.basename(path)).lower())


def _plain_end(name: bytes) -> str:
    """The part of a name that is spelt alike in every encoding."""
    match = _PLAIN_END.search(name[-_NAME_BYTES:])
    return match[0].decode() if match else ""
