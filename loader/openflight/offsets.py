"""Where the records of a file start. Each length leads to the next record, so this is one long chain."""

import re
from array import array
from functools import cache
from itertools import pairwise

import numpy as np

from ...schema.base import Array

# Old gallery models end with a little-endian pop, which reads as opcode 2816 and length 1024.
SWAPPED_POP_OPCODE = 0x0B00
_SWAPPED_POP, _SWAPPED_POP_LENGTH = b"\x0b\x00\x04\x00", 1024

# A guess at a push or a palette vertex. It matches from the second byte, which is rarer than the first.
_LIKELY_RECORD = re.compile(b"[\x0a\x44-\x47](?:(?<=\0\x0a)\0[\x04\x08]|(?<=\0[^\x0a])\0[\x28\x30\x34\x38\x3c\x40])")
CHUNK_BYTES = 4000  # not a power of two, or the chunks would crowd each other out of the cache
WINDOW_BYTES = 2**23  # the chunks that are followed together
FEWEST_CHUNKS = 64  # below this, a step of NumPy costs more than the plain loop
_MOST_STEPS = 1000  # or a few long chunks would take much memory
_NARROW_BYTES = 2**29  # the offsets in a smaller file fit 32 bits, even with its continued records joined after it


def record_offsets(data: bytearray, size: int) -> tuple[Array, int]:
    """The offsets of the whole records, and where they end.

    A large file is cut into chunks at guessed record starts, and NumPy follows many at once. A chunk counts only
    if the true chain arrives exactly at its start, so a wrong guess costs time and never changes the result.
    """
    found, position = array("i" if size < _NARROW_BYTES else "q"), 0
    for start in range(0, size, WINDOW_BYTES):
        end = min(start + WINDOW_BYTES, size - 3)
        if end - position >= CHUNK_BYTES * FEWEST_CHUNKS:
            offsets, position = _follow_window(data, position, end, found.typecode)
            found.frombytes(offsets.tobytes())
        rest: list[int] = []
        position = _follow(data, position, end, rest)
        found.fromlist(rest)
        if position < end:  # the chain is broken
            break
    if position > size:
        position = found.pop()
    return np.frombuffer(found, found.typecode), position


def _follow_window(data: bytearray, position: int, end: int, dtype: str) -> tuple[Array, int]:
    """The offsets of the records from `position` to the last chunk before `end`, and where they end."""
    starts = _guess_chunk_starts(data, position, end)
    steps, counts, reached = _follow_chunks(data, np.array(starts), dtype)
    plain: list[int] = []
    for chunk, (start, next_start) in enumerate(pairwise(starts)):
        if position == start:
            position = reached[chunk]
        else:
            counts[chunk] = 0
        if position < next_start:
            position = _follow(data, position, next_start, plain)
    offsets = np.concatenate([steps[np.arange(steps.shape[1]) < counts[:, None]], np.array(plain, dtype)])
    offsets.sort(kind="stable")  # which only has to merge the two
    return offsets, position


def shorts_at(data: Array, positions: Array) -> Array:
    """Big-endian 16-bit numbers. NumPy fetches two single bytes much faster than one unaligned pair."""
    values: Array = data.take(positions).astype(np.uint16)
    values <<= 8
    values |= data[1:].take(positions)
    return values


def _follow(data: bytearray, position: int, end: int, offsets: list[int]) -> int:
    while position < end:
        length = data[position + 3]
        if data[position + 2] or length < 4:  # which is rare
            length = 4 if data.startswith(_SWAPPED_POP, position) else data[position + 2] * 256 + length
            if length < 4:
                break
        offsets.append(position)
        position += length
    return position


def _guess_chunk_starts(data: bytearray, start: int, end: int) -> list[int]:
    """Where no guess is near a cut the records are long, and a longer chunk takes no more steps."""
    cuts = range(start + CHUNK_BYTES, end, CHUNK_BYTES)
    matches = [_LIKELY_RECORD.search(data, cut, min(cut + CHUNK_BYTES // 4, end)) for cut in cuts]
    return [start, *(match.start() - 1 for match in matches if match)]


@cache
def _step_table() -> Array:
    """By length. One that the plain loop must deal with leads out of any chunk."""
    lengths = np.arange(2**16)
    lengths[(lengths < 4) | (lengths == _SWAPPED_POP_LENGTH)] = 2**40
    return lengths


def _follow_chunks(data: bytearray, starts: Array, dtype: str) -> tuple[Array, Array, list[int]]:
    """The offsets by chunk and step; how many of each chunk's are settled; and where those lead."""
    lengths, step_of = np.frombuffer(data, np.uint8, offset=2), _step_table()
    position, end = starts[:-1], starts[1:]
    steps = [position]
    while len(steps) < _MOST_STEPS and np.count_nonzero(position < end) >= FEWEST_CHUNKS:
        position = np.minimum(position + step_of.take(shorts_at(lengths, position)), end)
        steps.append(position)
    offsets = np.array(steps, dtype).T.copy()
    last_step = np.count_nonzero(offsets < end.astype(dtype)[:, None], axis=1) - 1
    last = offsets[np.arange(len(end)), last_step]
    arrives = last + step_of[shorts_at(lengths, last)] == end
    return offsets, last_step + arrives, np.where(arrives, end, last).tolist()
