"""Finding the boxes that overlap, without trying every pair."""

from collections.abc import Iterator

import numpy as np

from ..schema.base import Array

_PAIRS_AT_ONCE = 1 << 14
# Sound geometry needs a few dozen for each box. The search ends early in a heap where nearly everything overlaps.
_PAIRS_PER_BOX, _PAIRS_AT_LEAST = 40, 4_000_000
_BITS = 20
_SPREAD = sum((np.arange(1024) >> bit & 1) << 3 * bit for bit in range(10))


def _curve_order(group: Array, centre: Array) -> Array:
    """By group, and then along a Z-order curve, on which neighbours in space mostly stay neighbours."""
    centre = centre - centre.min(axis=1, keepdims=True)
    cells = (centre / max(centre.max(), 1e-150) * (2**_BITS - 1)).astype(np.int64)
    code = np.zeros(len(group), np.int64)
    for axis, cell in enumerate(cells):
        code |= (np.take(_SPREAD, cell >> 10) << 30 | np.take(_SPREAD, cell & 1023)) << axis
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
        levels.append((_halved(levels[-1][0], np.minimum), _halved(levels[-1][1], np.maximum)))

    allowance = _PAIRS_AT_LEAST + _PAIRS_PER_BOX * len(group)
    root = np.zeros(1, np.int64)
    stack = [(len(levels) - 1, root, root)]
    while stack and allowance > 0:
        level, a, b = stack.pop()
        allowance -= len(a)
        if level == 0:
            yield order[a[a != b]], order[b[a != b]]
            continue
        lows, highs = levels[level - 1]
        a, b = (2 * a[:, None] + (0, 0, 1, 1)).ravel(), (2 * b[:, None] + (0, 1, 0, 1)).ravel()
        meet = (a <= b) & (b < lows.shape[1])
        for below, above in zip(lows, highs, strict=True):
            a, b = a[meet], b[meet]
            meet = (below.take(a) <= above.take(b)) & (below.take(b) <= above.take(a))
        a, b = a[meet], b[meet]
        for begin in range(0, len(a), _PAIRS_AT_ONCE):
            stack.append((level - 1, a[begin : begin + _PAIRS_AT_ONCE], b[begin : begin + _PAIRS_AT_ONCE]))
