"""Recognizing a file whose bytes were taken for line ends, as FTP in text mode and Git's `autocrlf` do."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from .opcodes import LEAST_LENGTHS, NAMES, Op
from .records import Records

TEXT_MODE_HELP = "copy the file again in binary mode; in Git, add `*.flt binary` to .gitattributes"
LOST_CRS = "the file was copied in text mode, which took the CR out of each CR LF pair of bytes"
CHANGED_CRS = "the file was copied in text mode, which turned each CR byte into an LF"

_ADDED_CRS = "the file was copied in text mode, which put a CR before each LF byte"
_CR, _LF = 13, 10
_A_CR, _AN_LF = re.compile(b"\r"), re.compile(b"\n")  # a memoryview has no `find`
_PUSH = b"\0\n\0\x04"
_CHANCE_RECORDS = 4  # how many may pass for records after the bytes have slipped
_PROOF_RECORDS = 12  # so many in a row do not
_FEWEST_ORPHANS = 4


class Transfer(NamedTuple):
    row: int  # the first record that it changed
    message: str


def changed_line_ends(records: Records, stop: int, size: int) -> Transfer | None:
    """`records` are all that the lengths lead through, and they end at `stop`."""
    if not (line_feed := _AN_LF.search(records.data)):
        return None
    first, suspects = line_feed.start(), _suspects(records, stop, size)
    if records.data[first - 1] != _CR and not suspects:
        return None
    data = bytes(records.data)
    # The opcode of a push is 00 0A, so every sound file with a node has an LF without a CR.
    if data[first - 1] == _CR and b"\0\r\n\0" in data and data.count(b"\r\n") == data.count(_LF):
        row = int(np.searchsorted(records.offset, first - 1, side="right")) - 1
        return Transfer(row, _ADDED_CRS)
    for row in suspects:
        if _lost_its_crs(data, int(records.offset[row]) if row < len(records) else stop, size):
            return Transfer(row, LOST_CRS)
    return None


def _suspects(records: Records, stop: int, size: int) -> range:
    """The rows just before the first that is no record. One more than the last stands for what is cut off."""
    if stop == size and records.opcode.max() < 256:
        return range(0)
    is_junk = (records.opcode == 0) | (records.opcode >= 256)
    end = int(np.argmax(is_junk)) if is_junk.any() else len(records) + 1
    return range(max(end - _CHANCE_RECORDS, 0), end)


def _length_at(data: bytes, position: int, size: int) -> int:
    """That of the record which starts there, or 0 if none does."""
    opcode, length = int.from_bytes(data[position : position + 2]), int.from_bytes(data[position + 2 : position + 4])
    return length if position + 4 <= size and opcode in NAMES and length >= max(4, LEAST_LENGTHS[opcode]) else 0


def _lost_its_crs(data: bytes, start: int, size: int) -> bool:
    """Whether a record is too short, by at most a byte for each LF in it, and the records go on from there."""
    ends = _possible_ends(data, start, size) - {start + _length_at(data, start, size), size}
    for _ in range(_PROOF_RECORDS):
        if size in ends:
            break
        ends = {end for position in sorted(ends)[-_CHANCE_RECORDS:] for end in _possible_ends(data, position, size)}
    return bool(ends) and data.find(b"\r\n", 0, max(ends)) < 0


def _possible_ends(data: bytes, start: int, size: int) -> set[int]:
    stated_end = start + _length_at(data, start, size)
    if stated_end == start:
        return set()
    ends, line_feeds = set(), data.count(_LF, start + 4, stated_end)
    for lost in range(line_feeds + 1):
        end = stated_end - lost
        if lost <= line_feeds and (end == size or _length_at(data, end, size)):
            ends.add(end)
        line_feeds -= data[end - 1 : end] == b"\n"
    return ends


def swallowed_a_push(records: Records) -> bool:
    """Whether a comment lost just so many CRs that it took in whole records, a push among them."""
    bodies = map(records.body, records.rows(Op.COMMENT).tolist())
    parts = (body.partition(_PUSH) for body in bodies)
    return any(push and _CR not in text and text.count(_LF) >= len(push + rest) for text, push, rest in parts)


def _with_lf_for_cr(offsets: Array) -> Array:
    stored = offsets.astype(">i4").view(np.uint8)
    changed: Array = np.where(stored == _CR, np.uint8(_LF), stored).view(">i4")
    return changed


def crs_became_lfs(records: Records, vertices: Array, listed: Callable[[], Array]) -> bool:
    """Whether the vertex lists once had CR bytes that are now LF. All the arrays hold offsets in the palette.

    Such a change leaves every length right. But the vertices with a CR in their offset are left unused, and their
    faces point at where that offset has an LF instead.
    """
    if not len(vertices) or _A_CR.search(records.data):
        return False
    used, twins = listed(), _with_lf_for_cr(vertices)
    is_orphan = twins != vertices
    twins = np.unique(twins[is_orphan])
    dangling = np.setdiff1d(used, vertices)
    if len(dangling):
        return bool(np.isin(dangling, twins).all())
    uses = np.bincount(np.searchsorted(vertices, used), minlength=len(vertices))
    # Each twin has its own face and the orphan's, and no other vertex is unused.
    shared = vertices[uses > 1]
    return len(twins) >= _FEWEST_ORPHANS and bool(uses[~is_orphan].all() and np.isin(twins, shared).all())
