"""Working on long columns a part at a time: temporary arrays then stay in the cache, and two cores share the work."""

from collections.abc import Callable
from contextvars import copy_context
from typing import TypeVar

import numpy as np

from ...schema.arrays import slices_of
from ...schema.base import Array

BATCH_ROWS = 2**16
_FEWEST_TO_SHARE = 4  # batches; a second thread does not pay for fewer, and a third would wait for the interpreter

_Result = TypeVar("_Result")


def is_one_batch(count: int) -> bool:
    return count <= BATCH_ROWS


def batches_of(count: int) -> list[slice]:
    return slices_of(count, BATCH_ROWS)


def in_batches(work: Callable[[slice], _Result], count: int) -> list[_Result]:
    """The results for consecutive slices of `count` rows, at least one. `work` may write only to its own rows."""
    if is_one_batch(count):
        return [work(slice(0, count))]
    batches = batches_of(count)
    return [*map(work, batches)] if len(batches) < _FEWEST_TO_SHARE else on_two_threads(work, batches)


def on_two_threads(work: Callable[[slice], _Result], parts: list[slice]) -> list[_Result]:
    """The results in order. Each thread takes the next part when it is free."""
    if len(parts) < 2:
        return [*map(work, parts)]
    from concurrent.futures import ThreadPoolExecutor

    waiting = enumerate(parts)

    def take_parts() -> dict[int, _Result]:
        return {number: work(part) for number, part in waiting}

    with ThreadPoolExecutor(1) as thread:
        other = thread.submit(copy_context().run, take_parts)  # with NumPy's error state
        results = take_parts() | other.result()
    return [results[number] for number in range(len(parts))]


def joined_batches(work: Callable[[slice], tuple[Array, ...]], count: int) -> tuple[Array, ...]:
    """The columns that `work` gives for each batch, joined."""
    parts = in_batches(work, count)
    return parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))


def rows_where(mask: Array) -> Array:
    """As `np.flatnonzero`, but in 32 bits if there are many."""
    rows = mask.nonzero()[0]
    return rows if is_one_batch(len(rows)) else rows.astype(np.int32)


def running_index(mask: Array) -> Array:
    """For each row, the index among the true rows of the last at or before it."""
    index = mask.astype(np.int32)
    np.add.accumulate(index, dtype=np.int32, out=index)
    index -= 1
    return index


def look_up(table: Array, indices: Array) -> Array:
    """`table[indices]`, without widening all the indices to 64 bits first."""
    if is_one_batch(len(indices)):
        return table.take(indices, axis=0)
    values = np.empty((len(indices), *table.shape[1:]), table.dtype)
    in_batches(lambda batch: table.take(indices[batch], axis=0, out=values[batch], mode="wrap"), len(indices))
    return values
