"""Where the records of a file start. Each length leads to the next record, so this is one long chain.

A large file is cut into chunks at guessed record starts, and NumPy follows many chunks at once. That gives runs of
records that lead to each other. A run counts only if the true chain arrives in it, so a wrong guess costs time and
never changes the result.
"""

import math
import struct
from collections.abc import Generator, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...schema.arrays import slices_of
from ...schema.base import Array
from .batches import batches_of, on_two_threads
from .opcodes import Op

# Old gallery models end with a little-endian pop, which reads as opcode 2816 and length 1024.
SWAPPED_POP_OPCODE = 0x0B00
_SWAPPED_POP = b"\x0b\x00\x04\x00"

CHUNK_BYTES = 2000  # not a power of two, or the chunks would crowd each other out of the cache
SEARCHED_BYTES = 200  # of each chunk, for a record start
WINDOW_BYTES = 2**24  # the chunks that are followed together
PLAIN_BYTES = 2**20  # followed at a time by the plain loop
FEWEST_CHUNKS = 64  # below this, a step of NumPy costs more than the plain loop
FEWEST_IN_A_RUN = 256  # likewise
_CHUNKS_LIKE_ONE_RECORD = 12  # a step through so many takes as long as the plain loop does over one record
_MOST_STEPS = 500  # or a few long chunks would take much memory
_NARROW_BYTES = 2**29  # the offsets in a smaller file fit 32 bits, even with its continued records joined after it


class Run(NamedTuple):
    """Consecutive records."""

    offsets: Array
    opcodes: Array
    end: int


def follow_records(data: memoryview, size: int) -> Run:
    """The whole records of a file of at least four bytes, as far as their lengths lead."""
    runs = list(_runs_on_the_chain(np.frombuffer(data, np.uint8), size))
    offsets, opcodes, end = runs[-1]
    if len(runs) > 1:
        offsets, opcodes = np.concatenate([run.offsets for run in runs]), np.concatenate([run.opcodes for run in runs])
    return Run(offsets[:-1], opcodes[:-1], int(offsets[-1])) if end > size else Run(offsets, opcodes, end)


def _runs_on_the_chain(values: Array, size: int) -> Iterator[Run]:
    dtype = np.int32 if size < _NARROW_BYTES else np.int64
    position, end = 0, size - 3
    if end >= 2 * FEWEST_CHUNKS * CHUNK_BYTES:
        guessed = on_two_threads(lambda window: _runs_in(values, window, dtype), _windows(end))
        for run in chain.from_iterable(guessed):
            start = int(run.offsets[0])
            position = yield from _plain_runs(values, position, start, dtype)
            if position < start:  # the chain is broken
                return
            if position == start:
                yield run
                position = run.end
    yield from _plain_runs(values, position, end, dtype)


def _windows(size: int) -> list[slice]:
    """Equal, and an even number of them if there is enough for two threads."""
    count = 1 if size < WINDOW_BYTES // 2 else 2 * math.ceil(size / (2 * WINDOW_BYTES))
    return slices_of(size, math.ceil(size / count))


def _plain_runs(values: Array, position: int, end: int, dtype: type) -> Generator[Run, None, int]:
    """The records from `position` that start before `end`. Returns where they end."""
    while position < end:
        part = values[position : min(position + PLAIN_BYTES, end) + 3]
        found, reached = _follow(part)
        packed = struct.pack(f"{len(found)}i", *found)  # twice as fast as `np.array`
        offsets: Array = np.frombuffer(packed, np.int32).astype(dtype)
        opcodes = _heads_at(part, offsets)[0].astype(np.uint16)
        yield Run(offsets + position if position else offsets, opcodes, position + reached)
        position += reached
        if reached < len(part) - 3:
            break
    return position


def _follow(values: Array) -> tuple[list[int], int]:
    """The offsets of the records whose first four bytes are here, and where they end."""
    high, low = values[2:-1], values[3:]
    short_lengths = (low * ((high == 0) & (low >= 4)).view(np.uint8)).tobytes() + bytes(256)
    offsets, position, end = [], 0, len(low)
    while position < end:
        while length := short_lengths[position]:  # nearly all records
            offsets.append(position)
            position += length
        if position < end:
            head = values[position : position + 4].tobytes()
            length = 4 if head == _SWAPPED_POP else int.from_bytes(head[2:])
            if length < 4:
                break
            offsets.append(position)
            position += length
    return offsets, position


def _heads_at(values: Array, offsets: Array) -> tuple[Array, Array]:
    """The opcodes and the lengths."""
    every_position = np.ndarray(len(values) - 3, "V4", values, strides=(1,))
    shorts = every_position[offsets.astype(np.intp)].view(">u2")
    return shorts[::2], shorts[1::2]


def _runs_in(values: Array, window: slice, dtype: type) -> list[Run]:
    guesses = _follow_chunks(values, _guess_chunk_starts(values, window), dtype)
    offsets, following = guesses[:-1], guesses[1:]
    opcodes, leads_on = np.empty(len(offsets), np.uint16), np.empty(len(offsets), bool)
    for batch in batches_of(len(offsets)):
        opcodes[batch], lengths = _heads_at(values, offsets[batch])
        steps = following[batch] - offsets[batch]
        leads_on[batch] = (steps == lengths) & (steps >= 4) & (opcodes[batch] != SWAPPED_POP_OPCODE)
    ends = np.append(np.flatnonzero(~leads_on), len(offsets))
    starts = np.append(0, ends[:-1] + 1)
    is_long = ends - starts >= FEWEST_IN_A_RUN
    starts += FEWEST_IN_A_RUN // 32  # the first may be other bytes that happen to lead to a record
    spans = zip(starts[is_long].tolist(), ends[is_long].tolist(), strict=True)
    return [Run(offsets[start:end], opcodes[start:end], int(guesses[end])) for start, end in spans]


def _guess_chunk_starts(values: Array, window: slice) -> Array:
    """What looks like a push or a palette vertex near each cut, and then the end of the window."""
    cuts = np.arange(window.start, window.stop - CHUNK_BYTES + 1, CHUNK_BYTES)
    chunks = values[window.start :][: len(cuts) * CHUNK_BYTES].reshape(-1, CHUNK_BYTES)
    searched = chunks[:, :SEARCHED_BYTES].flatten()
    opcode, length = searched[1:-2], searched[3:]
    is_push = (opcode == Op.PUSH_LEVEL.value) & (length - 4 <= 4)
    is_vertex = (opcode - Op.VERTEX_WITH_COLOUR.value < 4) & (length - 40 <= 24)  # bytes below the range wrap around
    is_likely = np.zeros(len(searched), bool)
    is_likely[:-3] = (is_push | is_vertex) & ((searched[:-3] | searched[2:-1]) == 0)
    by_chunk = is_likely.reshape(-1, SEARCHED_BYTES)[:, :-3]
    return np.append((cuts + by_chunk.argmax(axis=1))[by_chunk.any(axis=1)], window.stop)


def _follow_chunks(values: Array, starts: Array, dtype: type) -> Array:
    """Ascending guesses at offsets. Only the low byte of each length is read, so a long record leads a chunk astray."""
    low_bytes, position, end = values[3:], starts[:-1], starts[1:]
    fewest_moving = max(FEWEST_CHUNKS, len(end) // _CHUNKS_LIKE_ONE_RECORD)
    steps: list[Array] = [position.astype(dtype)]
    while len(steps) < _MOST_STEPS:
        position = np.minimum(position + low_bytes.take(position), end)
        steps.append(position.astype(dtype))
        if len(steps) % 4 == 0 and np.count_nonzero(steps[-1] != steps[-2]) < fewest_moving:
            break
    offsets = np.array(steps).T.ravel()
    is_new = np.ones(len(offsets), bool)
    is_new[1:] = offsets[1:] != offsets[:-1]
    return offsets[is_new]
