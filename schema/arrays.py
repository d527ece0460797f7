"""Operations on columns whose rows own a varying number of items."""

from collections.abc import Iterable

import numpy as np

from .base import Array

_SHORT = 4096  # rows; up to here, the cost of a NumPy call is mostly that of starting it


def starts_of(counts: Array) -> Array:
    """Where each row's items begin, followed by the total."""
    starts = np.zeros(len(counts) + 1, np.int64)
    starts[1:] = counts  # or NumPy would widen them in a copy
    return np.add.accumulate(starts, out=starts)


def slices_of(count: int, size: int) -> list[slice]:
    """Consecutive, and of that size but for the last."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def only_zeros(length: int, dtype: type) -> Array:
    """A read-only column that takes no memory."""
    return np.ndarray(length, dtype, bytes(8), strides=(0,))


def run_lengths(starts: Array, total: int) -> Array:
    """How far each start is from the next, and the last from `total`."""
    lengths = np.empty(len(starts), np.int64)
    lengths[:-1], lengths[-1:] = starts[1:], total
    lengths -= starts
    return lengths


def ranges(first: Array, counts: Array, step: Array | int = 1) -> Array:
    """The concatenation of `first[i] + step[i] * arange(counts[i])`."""
    starts = starts_of(counts)
    values = np.arange(starts[-1])
    if isinstance(step, np.ndarray):
        values *= step.repeat(counts)
    elif step != 1:
        values *= step
    values += (first - starts[:-1] * step).repeat(counts)
    return values


def spread(first: Array, counts: Array) -> tuple[Array, Array]:
    """The row that each item belongs to, and the items' `ranges`."""
    return np.arange(len(counts)).repeat(counts), ranges(first, counts)


def take(column: Array | None, rows: Array, missing: float | tuple[float, ...]) -> Array:
    """`missing` stands in for the rows past the column's end, and for all if there is no column."""
    if column is None:
        return np.full((len(rows), *np.shape(missing)), missing)
    if len(rows) and rows.max() >= len(column):
        return np.concatenate([column, [missing]])[np.minimum(rows, len(column))]
    return column.take(rows, axis=0)


def reduce_rows(operation: np.ufunc, items: Array, starts: Array, empty: int = 0) -> Array:
    """Reduce each row's items. Unlike a bare `reduceat`, a row with no items gives `empty`."""
    result = np.full(len(starts) - 1, empty, items.dtype)
    filled = starts[1:] > starts[:-1]
    if len(items):
        result[filled] = operation.reduceat(items, starts[:-1][filled])
    return result


def distinct(columns: Iterable[Array], length: int) -> tuple[Array, Array]:
    """Group the equal rows of some integer columns: the first row of each group, and each row's group."""
    code = np.zeros(length, np.int64)
    if not length:
        return code, code
    span = 1
    for column in columns:
        low = int(column.min())
        width = int(column.max()) - low + 1
        if width == 1:
            continue
        if span * width >= 2**62:
            code = np.unique(code, return_inverse=True)[1]
            span = length
        code = code * width + (column.astype(np.int64) - low)
        span *= width
    if span == 1:
        return code[:1], code
    _, first, group = np.unique(code, return_index=True, return_inverse=True)
    return first, group


def is_constant(column: Array) -> bool:
    """Whether all these integers are equal."""
    if len(column) > _SHORT:
        return bool(column.min() == column.max())
    stored, size = column.tobytes(), column.itemsize
    return stored[size:] == stored[:-size]


def distinct_in_runs(columns: Iterable[Array], length: int) -> tuple[Array, Array]:
    """As `distinct`, and quicker where most rows equal the one before. The groups have 32 bits."""
    if length < 2:
        return np.zeros(length, np.int64), np.zeros(length, np.int32)
    varying = [column for column in columns if not is_constant(column)]
    if not varying:
        return np.zeros(1, np.int64), np.zeros(length, np.int32)
    starts_run = np.zeros(length, bool)
    starts_run[0] = True
    for column in varying:
        starts_run[1:] |= column[1:] != column[:-1]
    starts = starts_run.nonzero()[0]
    first, group = distinct((column[starts] for column in varying), len(starts))
    return starts[first], group.astype(np.int32).repeat(run_lengths(starts, length))


def grouped(values: Array, group: Array) -> list[Array]:
    """Split `values` by their group numbers, which run from 0 without gaps. Order is kept within a group."""
    if not len(values):
        return []
    return np.split(values[np.argsort(group, kind="stable")], np.cumsum(np.bincount(group))[:-1])


def values_in(column: Array) -> list[int]:
    """The different ones, ascending. Unlike `np.unique`, it imports nothing, and is quick where few rows change."""
    return sorted({*column[:1].tolist(), *column[1:][column[1:] != column[:-1]].tolist()})


def is_among(values: Array, few: Iterable[int]) -> Array:
    """As `np.isin`, which takes many times as long for a few numbers. There must be at least one."""
    first, *others = map(int, few)
    found: Array = values == first
    for number in others:
        found |= values == number
    return found


def grouped_by(values: Array, keys: Array) -> dict[int, Array]:
    """As `grouped`, for any integer keys. The least key comes first."""
    distinct_keys, group = np.unique(keys, return_inverse=True)
    return dict(zip(distinct_keys.tolist(), grouped(values, group), strict=True))


def bits_of(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]
