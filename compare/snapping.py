"""Moving new vertices on to old ones that lie within the tolerance, so that their digests agree."""

import numpy as np

from ..geometry.digests import digests
from ..schema.base import Array

_GRIDS = 4  # shifted along the diagonal. In three dimensions, two close points share a cell in one of four
_MOST_CANDIDATES = 8  # in a cell. A vertex that is missed here is still compared with the tolerance later


@np.errstate(all="ignore")
def snapped(new: Array, old: Array, tolerance: float) -> Array:
    old_digests, first = np.unique(digests(old), return_index=True)
    old = old[first]
    moved = np.flatnonzero(~np.isin(digests(new), old_digests))
    points, result = new[moved], new.copy()
    nearest = np.full(len(moved), np.inf)
    for shift in np.arange(_GRIDS) / _GRIDS if len(old) else ():
        old_cells, cells = (digests(np.floor(each / (_GRIDS * tolerance) + shift)) for each in (old, points))
        order = np.argsort(old_cells)
        low, high = (np.searchsorted(old_cells[order], cells, side) for side in ("left", "right"))
        for step in range(_MOST_CANDIDATES):
            rows = np.flatnonzero(low + step < high)
            candidates = old[order[low[rows] + step]]
            distances = np.linalg.norm(candidates - points[rows], axis=1)
            better = (distances <= tolerance) & (distances < nearest[rows])
            nearest[rows[better]], result[moved[rows[better]]] = distances[better], candidates[better]
    return result
