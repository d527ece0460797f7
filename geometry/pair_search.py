"""Finding the edges or triangles that may meet: by their boxes, and where those crowd, by planes between them."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from ..schema import limits
from ..schema.arrays import spread, starts_of
from ..schema.base import Array
from .boxes import PAIRS_AT_ONCE, overlapping_boxes, where_boxes_meet
from .hulls import SMALL_CELL, Cells, Hulls, parted


class PairSearch:
    """Gives batches of the pairs of hulls within a group that may meet. A pair may come more than once.

    Afterwards `cut_short` marks the hulls in heaps, where not every pair was given. No other pair is ever left out,
    unless `wanted` is given and marks neither of the two.
    """

    def __init__(self, group: Array, hulls: Hulls, wanted: Array | None = None) -> None:
        self._group, self._hulls, self._wanted = group, hulls, wanted
        self.cut_short = np.zeros(len(group), bool)

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        low, high = self._hulls.boxes()
        is_crowded = np.zeros(len(self._group), bool)
        yield from overlapping_boxes(self._group, low, high, is_crowded)
        crowd = np.flatnonzero(is_crowded)
        if not len(crowd):
            return
        cell, member = parted(self._group[crowd], self._hulls.only(crowd))
        cells = Cells(cell, crowd[member])
        if self._wanted is not None:
            cells = cells.only(np.isin(cells.cell, cells.cell[self._wanted[cells.hull]]))
        # What shares a cell with a heap, but lies apart from it, is clear of it along one axis at least.
        for axis in range(len(low)):
            cells, followers = _swept(cells, low[axis], high[axis])
            tried = np.minimum(followers, _fair_share(followers))
            for first, second in _pairs(tried):
                yield where_boxes_meet(low, high, cells.hull[first], cells.hull[second])
            cells = cells.only(np.isin(cells.cell, cells.cell[tried < followers]))
            if not len(cells.cell):
                return
        self.cut_short[cells.hull] = True


def _swept(cells: Cells, low: Array, high: Array) -> tuple[Cells, Array]:
    """The rows by cell and then along an axis; and for each, how many of the next ones start before it ends."""
    cells = cells.only(np.lexsort((low[cells.hull], cells.cell)))
    starts = np.sort(low[cells.hull])
    # Ranks in place of coordinates let one search serve all the cells.
    first = cells.cell * (len(starts) + 1) + np.searchsorted(starts, low[cells.hull], "right")
    last = cells.cell * (len(starts) + 1) + np.searchsorted(starts, high[cells.hull], "right")
    return cells, np.searchsorted(first, last, "right") - np.arange(len(first)) - 1


def _fair_share(wanted: Array) -> int:
    """The most pairs that any one row may have. Only those that want the most go short."""
    allowance = limits.HEAPED_PAIRS + 2 * SMALL_CELL * len(wanted)
    shares = range(int(wanted.max(initial=0)) + 1)
    return bisect_right(shares, allowance, key=lambda share: int(np.minimum(wanted, share).sum())) - 1


def _pairs(counts: Array) -> Iterator[tuple[Array, Array]]:
    """Batches that pair each row with so many of the next."""
    starts = starts_of(counts)
    bounds = np.unique(np.searchsorted(starts, np.arange(0, starts[-1], 4 * PAIRS_AT_ONCE)))
    for rows in np.split(np.arange(len(counts)), bounds[1:]):
        owner, second = spread(rows + 1, counts[rows])
        yield rows[owner], second
