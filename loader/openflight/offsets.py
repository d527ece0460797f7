"""Where the records of a file start. Each length leads to the next record, so this is one long chain."""

import re
from array import array

import numpy as np

from ...schema.arrays import starts_of
from ...schema.base import Array

# Old gallery models end with a little-endian pop, which reads as opcode 2816 and length 1024.
SWAPPED_POP_OPCODE = 0x0B00
_SWAPPED_POP, _SWAPPED_POP_LENGTH = b"\x0b\x00\x04\x00", 1024

# The first four bytes of a push or a palette vertex. They are only a guess at where a record starts.
_LIKELY_RECORD = re.compile(b"\0(?:\x0a\0[\x04\x08]|[\x44-\x47]\0[\x28\x30\x34\x38\x3c\x40])")
CHUNK_BYTES = 2**14
FEWEST_CHUNKS = 32  # below this, a step of NumPy costs more than the plain loop


def record_offsets(data: bytearray, size: int) -> tuple[Array, int]:
    """The offsets of the whole records, and where they end.

    A large file is cut into chunks at guessed record starts, and NumPy follows them all at once. A chunk counts only
    if the true chain arrives exactly at its start, so a wrong guess costs time and never changes the result.
    """
    starts = _guess_chunk_starts(data, size)
    chunk_offsets, arrives = _follow_chunks(data, starts)
    taken = np.zeros(len(starts), bool)
    plain = array("q")
    position = 0
    for chunk, (start, end) in enumerate(zip(starts, [*starts[1:], size], strict=True)):
        if position == start and arrives[chunk]:
            taken[chunk], position = True, end
        else:
            position = _follow(data, position, min(end, size - 3), plain)
    if position > size:
        position = plain.pop()
    if not taken.any():
        return np.frombuffer(plain, np.int64), position
    offsets = np.concatenate([_in_chunk_order(chunk_offsets, taken), plain])
    offsets.sort(kind="stable")  # which only has to merge the two
    return offsets, position


def _in_chunk_order(steps: list[tuple[Array, Array]], taken: Array) -> Array:
    counts = np.zeros(len(taken), np.int64)
    for step, (chunks, _) in enumerate(steps):
        counts[chunks] = step + 1
    starts = starts_of(counts)
    offsets = np.empty(starts[-1], np.int64)
    for step, (chunks, found) in enumerate(steps):
        offsets[starts[chunks] + step] = found
    if not counts[~taken].any():
        return offsets
    return offsets.compress(np.repeat(taken, counts))


def _follow(data: bytearray, position: int, end: int, offsets: "array[int]") -> int:
    while position < end:
        length = data[position + 2] * 256 + data[position + 3]
        if length < 4:
            break
        if length == _SWAPPED_POP_LENGTH and data.startswith(_SWAPPED_POP, position):
            length = 4
        offsets.append(position)
        position += length
    return position


def _guess_chunk_starts(data: bytearray, size: int) -> list[int]:
    if size < CHUNK_BYTES * FEWEST_CHUNKS:
        return [0]
    cuts = range(CHUNK_BYTES, size, CHUNK_BYTES)
    matches = (_LIKELY_RECORD.search(data, cut, min(cut + CHUNK_BYTES, size)) for cut in cuts)
    return [0, *(match.start() for match in matches if match)]


def _follow_chunks(data: bytearray, starts: list[int]) -> tuple[list[tuple[Array, Array]], Array]:
    """For each step, the chunks still running and their offsets; and which end exactly at the next one's start."""
    length_at: Array = np.ndarray(len(data) - 3, ">u2", data, offset=2, strides=(1,))
    chunks, position, end = np.arange(len(starts) - 1, dtype=np.int32), np.array(starts[:-1]), np.array(starts[1:])
    arrives = np.zeros(len(starts), bool)
    steps = []
    while len(chunks) >= FEWEST_CHUNKS:
        steps.append((chunks, position))
        length = length_at[position]
        usual = (length >= 4) & (length != _SWAPPED_POP_LENGTH)  # the plain loop deals with the others
        position = position + length
        running = usual & (position < end)
        if not running.all():
            arrives[chunks[usual & (position == end)]] = True
            chunks, position, end = chunks[running], position[running], end[running]
    return steps, arrives
