"""Finding the boxes that overlap, without trying every pair."""

from collections.abc import Iterator

import numpy as np

from ..schema.base import Array

PAIRS_AT_ONCE = 1 << 14
_CROWD = 64  # ordinary geometry has a few dozen neighbours at most
_BITS = 20
# Each number of 10 bits with two zeros between its bits, so that three of them can be interleaved.
_SPREAD = sum(((np.arange(1024) >> bit) & 1) << (3 * bit) for bit in range(10))


def _curve_order(group: Array, centre: Array) -> Array:
    """By group, and then along a Z-order curve, on which neighbours in space mostly stay neighbours."""
    centre = centre - centre.min(axis=1, keepdims=True)
    cells = (centre / max(centre.max(), 1e-150) * (2**_BITS - 1)).astype(np.int64)
    code = np.zeros(len(group), np.int64)
    for axis, cell in enumerate(cells):
        high_bits, low_bits = np.take(_SPREAD, cell >> 10), np.take(_SPREAD, cell & 1023)
        code |= ((high_bits << 30) | low_bits) << axis
    return np.lexsort((code, group))


def _halved(bounds: Array, combine: np.ufunc) -> Array:
    result: Array = combine.reduceat(bounds, np.arange(0, bounds.shape[1], 2), axis=1)
    return result


def where_boxes_meet(low: Array, high: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """Those of some pairs that overlap or touch."""
    for below, above in zip(low, high, strict=True):
        meet = (below.take(first) <= above.take(second)) & (below.take(second) <= above.take(first))
        first, second = first[meet], second[meet]
    return first, second


def _pairs_of_children(low: Array, high: Array, parents: Array) -> Iterator[tuple[Array, Array]]:
    """Each pair of nodes gives four pairs of children, whose bounds these are. Batches of those that meet."""
    for begin in range(0, parents.shape[1], PAIRS_AT_ONCE):
        first, second = parents[:, begin : begin + PAIRS_AT_ONCE]
        first = (2 * first[:, None] + (0, 0, 1, 1)).ravel()
        second = (2 * second[:, None] + (0, 1, 0, 1)).ravel()
        exists = (first <= second) & (second < low.shape[1])
        yield where_boxes_meet(low, high, first[exists], second[exists])


def overlapping_boxes(
    group: Array, low: Array, high: Array, crowded: Array | None = None
) -> Iterator[tuple[Array, Array]]:
    """Batches of the pairs within a group that overlap or touch, each pair once. Bounds are shaped (axis, box).

    If `crowded` is given, boxes with very many neighbours are marked in it, and a pair of those may be left out. The
    work then grows only with the number of boxes.
    """
    if len(group) < 2:
        return
    order = _curve_order(group, low + high)
    # A binary tree over that order, with the group as one more axis. Node n has the children 2n and 2n + 1.
    levels = [(np.vstack([low, group]).take(order, 1), np.vstack([high, group]).take(order, 1))]
    while levels[-1][0].shape[1] > 2:
        lows, highs = levels[-1]
        levels.append((_halved(lows, np.minimum), _halved(highs, np.maximum)))

    pairs = np.zeros((2, 1), np.int32)
    for level in range(len(levels) - 1, 0, -1):
        pairs = np.hstack([np.array(batch, np.int32) for batch in _pairs_of_children(*levels[level], pairs)] or [pairs])
        if crowded is not None and pairs.shape[1] > PAIRS_AT_ONCE:
            neighbours = np.bincount(pairs.ravel(), minlength=levels[level][0].shape[1])
            in_crowd = (neighbours > _CROWD)[pairs].all(axis=0)
            if in_crowd.any():
                crowded[order[np.isin(np.arange(len(order)) >> level, pairs[:, in_crowd])]] = True
                pairs = pairs[:, ~in_crowd]
    for first, second in _pairs_of_children(*levels[0], pairs):
        different = first != second
        yield order[first[different]], order[second[different]]
