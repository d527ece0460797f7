"""Finding the boxes that overlap, without trying every pair."""

from collections.abc import Iterator

import numpy as np

from ..schema.base import Array

_PAIRS_AT_ONCE = 1 << 14
# Sound geometry needs a few dozen for each box. The search ends early in a heap where nearly everything overlaps.
_PAIRS_PER_BOX, _PAIRS_AT_LEAST = 40, 4_000_000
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


def overlapping_boxes(group: Array, low: Array, high: Array) -> Iterator[tuple[Array, Array]]:
    """Batches of the pairs within a group that overlap or touch, each pair once. Bounds are shaped (axis, box)."""
    if len(group) < 2:
        return
    order = _curve_order(group, low + high)
    # A binary tree over that order, with the group as one more axis. Node n has the children 2n and 2n + 1.
    levels = [(np.vstack([low, group]).take(order, 1), np.vstack([high, group]).take(order, 1))]
    while levels[-1][0].shape[1] > 1:
        lows, highs = levels[-1]
        levels.append((_halved(lows, np.minimum), _halved(highs, np.maximum)))

    allowance = _PAIRS_AT_LEAST + _PAIRS_PER_BOX * len(group)
    root = np.zeros(1, np.int64)
    stack = [(len(levels) - 1, root, root)]
    while stack and allowance > 0:
        level, first, second = stack.pop()
        allowance -= len(first)
        if level == 0:
            different = first != second
            yield order[first[different]], order[second[different]]
            continue
        lows, highs = levels[level - 1]
        # Each pair of nodes gives four pairs of children.
        first = (2 * first[:, None] + (0, 0, 1, 1)).ravel()
        second = (2 * second[:, None] + (0, 1, 0, 1)).ravel()
        meet = (first <= second) & (second < lows.shape[1])
        for below, above in zip(lows, highs, strict=True):
            first, second = first[meet], second[meet]
            meet = (below.take(first) <= above.take(second)) & (below.take(second) <= above.take(first))
        first, second = first[meet], second[meet]
        for begin in range(0, len(first), _PAIRS_AT_ONCE):
            part = slice(begin, begin + _PAIRS_AT_ONCE)
            stack.append((level - 1, first[part], second[part]))
