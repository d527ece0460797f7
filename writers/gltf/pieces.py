"""Keeping positions precise in 32 bits, by storing each mesh around an origin of its own."""

import numpy as np

from ...raster.scene.mesh import Mesh
from ...schema.arrays import distinct
from ...schema.base import Array

# Metres. Origins are multiples of the step, so 32 bits hold them exactly, and a model near its own origin keeps that.
_STEP = 2.0**11
_WIDEST = 2.0**15  # 32 bits hold half of this to half a millimetre
_LARGE_POLYGON = _WIDEST / 16  # cutting between such polygons would give each a mesh of its own


def origin_near(low: Array, high: Array) -> Array:
    """For boxes. It is zero along an axis if moving it would gain little."""
    centre = (low + high) / 2
    is_far = np.abs(centre) > np.maximum(_STEP, (high - low) / 2)
    return np.where(is_far, np.round(centre / _STEP) * _STEP, 0.0)


def cut(mesh: Mesh, part: Array) -> tuple[Array, Array]:
    """Each polygon's piece, given its part; and each piece's origin. Only a very wide part has several pieces."""
    _, piece = distinct([part], len(part))
    of_vertex = np.zeros(len(mesh.position), np.int64)  # parts share no vertex
    of_vertex[mesh.vertex] = piece[mesh.polygon]
    least, most = _boxes(mesh.position.T, mesh.position.T, of_vertex)
    is_wide = (most - least).max(axis=1) > _WIDEST
    if is_wide.any():
        points, starts = [column[mesh.vertex] for column in mesh.position.T], mesh.start[:-1]
        low = np.array([np.minimum.reduceat(column, starts) for column in points])
        high = np.array([np.maximum.reduceat(column, starts) for column in points])
        is_cut = is_wide[piece] & ((high - low).max(axis=0) < _LARGE_POLYGON)
        cells = np.where(is_cut, np.floor(low / _WIDEST).clip(-(2**19), 2**19), 0).astype(np.int64)
        _, piece = distinct([piece, is_cut, *cells], len(part))
        least, most = _boxes(low, high, piece)
    return piece, origin_near(least, most)


def _boxes(low: Array, high: Array, group: Array) -> tuple[Array, Array]:
    least, most = np.full((3, group.max() + 1), np.inf), np.full((3, group.max() + 1), -np.inf)
    for axis in range(3):
        np.minimum.at(least[axis], group, low[axis])
        np.maximum.at(most[axis], group, high[axis])
    return least.T, most.T
