"""Which scene files may refer to which, told by the file names among their bytes. That is far quicker than loading."""

import os
import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from operator import eq

from ...loader.kinds import SCENE_SUFFIXES
from ...loader.resolve.dependencies import Witness, folded, spellings
from ...loader.resolve.storage import open_file
from ..execute.cache import Cache

_SUFFIX = re.compile(b"|".join(re.escape(suffix.encode()) for suffix in SCENE_SUFFIXES))
_BACK_TO_A_FOLDER = re.compile(rb"[^\0/\\:]*")
_BACK_WHILE_PLAIN = re.compile(rb"[a-z0-9_.() -]*")
_NAME_BYTES = 255
_CHUNK_BYTES = 2**24


class Mentions:
    """It errs only by taking files of one name for the same file."""

    def __init__(self, files: Iterable[str], cache: Cache) -> None:
        self._mentioned_in: dict[str, list[str]] = {}
        for file in sorted(files):
            for name in _names_in(file, cache):
                self._mentioned_in.setdefault(name, []).append(file)
        cache.save()

    def nearest_parent(self, file: str, other_than: Container[str]) -> str | None:
        candidates: list[str] = []
        for parents in (self._mentioned_in.get(name, []) for name in _names_of(file)):
            middle = bisect_left(parents, file)  # in sorted order, the nearest path is a neighbour
            for side in (range(middle - 1, -1, -1), range(middle, len(parents))):
                candidates += islice((parents[at] for at in side if parents[at] not in other_than), 1)
        return max(candidates, key=lambda other: sum(takewhile(bool, map(eq, file, other))), default=None)

    def ancestors(self, files: Iterable[str]) -> set[str]:
        found: set[str] = set()
        seen = {name for file in files for name in _names_of(file)}
        names = list(seen)
        for name in names:
            found.update(parents := self._mentioned_in.get(name, ()))
            names += (new := {name for parent in parents for name in _names_of(parent)} - seen)
            seen |= new
        return found


def _names_in(path: str, cache: Cache) -> list[str]:
    if stored := cache.get(path):
        return list(stored[0])
    witness, is_xml = Witness(), path.lower().endswith(".xml")
    names: set[str] = set()
    if witness.is_file(path):
        with suppress(OSError), open_file(path) as file:
            data = b""
            while chunk := file.read(_CHUNK_BYTES):
                start = min(len(data), _NAME_BYTES)
                data = (
                    data[-_NAME_BYTES:] + (chunk.replace(b"\0", b"") if is_xml else chunk).lower()
                )  # XML may be UTF-16
                for end in (match.end() for match in _SUFFIX.finditer(data) if match.end() > start):
                    text = data[max(end - _NAME_BYTES, 0) : end]
                    names.update([_plain_end(text)] if is_xml else _readings(text))
            cache.put(path, sorted(names), witness.evidence)
    return sorted(names)


def _names_of(path: str) -> tuple[str, str]:
    name = os.path.basename(path)
    return folded(name).strip(), _plain_end(os.fsencode(name).lower())


def _readings(text: bytes) -> Iterator[str]:
    """In a binary file, the byte before a name may be part of its record's length."""
    name = _last(_BACK_TO_A_FOLDER, text)
    for start in (0, 1) if text[-len(name) - 1 :].startswith(b"\0") else (0,):
        yield from (folded(spelling).strip() for spelling in spellings(name[start:].decode("latin-1")))


def _plain_end(text: bytes) -> str:
    """The part of a name that XML spells alike in every encoding."""
    return "/" + _last(_BACK_WHILE_PLAIN, text).decode().strip()


def _last(backwards: re.Pattern[bytes], text: bytes) -> bytes:
    match = backwards.match(text[::-1])
    return match[0][::-1] if match else b""
