"""The plainest alpha mode that draws each polygon rightly.

Viewers do not sort the blended faces of a mesh, so one window in a texture would otherwise turn a vehicle inside out.
"""

from enum import IntEnum
from functools import cache

import numpy as np

from ...geometry.vectors import PolygonRanges
from ...raster.scene.layers import Layer
from ...raster.scene.maps import TextureMap
from ...raster.scene.mesh import Mesh
from ...schema.arrays import grouped_by
from ...schema.base import Array

_CLEAR, _SOLID = 4, 251  # of 255; compression leaves noise at both ends
_MOST_CELLS = 512  # along a side of a texture


class AlphaMode(IntEnum):
    OPAQUE = 0
    MASK = 1
    BLEND = 2


def alpha_modes(mesh: Mesh) -> Array:
    """By polygon."""
    modes = np.zeros(len(mesh.translucent), np.int64)
    translucent, counts_in = np.flatnonzero(mesh.translucent), cache(_running_counts)
    if not len(translucent):
        return modes
    for number, polygons in grouped_by(translucent, mesh.shader[translucent]).items():
        shader, ranges = mesh.shaders[number], PolygonRanges(mesh.start, polygons)
        is_blended = (mesh.colour[polygons, 3] < 1) | (shader.opacity < 1)
        if shader.vertex_colours:
            is_blended |= ranges.reduce(np.logical_or, mesh.vertex_colour[mesh.vertex[ranges.items], 3] < 1)
        needed = np.where(is_blended, AlphaMode.BLEND, AlphaMode.OPAQUE)
        for slot, layer in enumerate(shader.layers):
            if layer.translucent:
                coordinates = mesh.coordinates[slot][ranges.items]
                needed = np.maximum(needed, _for_texels(layer, counts_in(layer.map), coordinates, ranges))
        modes[polygons] = needed.clip(max=AlphaMode.MASK) if shader.blended is False else needed
    return modes


def _running_counts(texture: TextureMap) -> Array:
    """Summed-area tables of the cells that need at least MASK, and BLEND."""
    alpha = texture.base[..., 3]
    cells = (alpha < _SOLID).astype(np.uint8) + ((alpha > _CLEAR) & (alpha < _SOLID))
    for axis, size in enumerate(alpha.shape):
        if size > _MOST_CELLS:
            starts = np.arange(_MOST_CELLS) * size // _MOST_CELLS
            cells = np.maximum.reduceat(cells, starts, axis)
    needs = np.stack([cells >= AlphaMode.MASK, cells >= AlphaMode.BLEND])
    return np.pad(needs.cumsum(axis=1, dtype=np.int32).cumsum(axis=2, dtype=np.int32), ((0, 0), (1, 0), (1, 0)))


def _for_texels(layer: Layer, counts: Array, coordinates: Array, ranges: PolygonRanges) -> Array:
    """What the texels in the box around each polygon's coordinates need."""
    low, high = (ranges.reduce(end, coordinates[:, :2]) for end in (np.minimum, np.maximum))
    tile = np.where([each == "wrap" for each in layer.entry.boundaries[:2]], np.floor(low), 0)
    low, high = low - tile, high - tile
    is_planar = layer.function is None or layer.function.projection == "planar"
    is_inside = (low >= 0) & (high <= 1) & is_planar
    size = np.array(counts.shape[:0:-1]) - 1
    first = np.where(is_inside, np.minimum(np.floor(low * size), size - 1), 0)
    last = np.where(is_inside, np.maximum(np.ceil(high * size), first + 1), size)
    (left, bottom), (right, top) = first.astype(np.int64).T, last.astype(np.int64).T
    found = counts[:, top, right] - counts[:, top, left] - counts[:, bottom, right] + counts[:, bottom, left]
    result: Array = np.count_nonzero(found, axis=0)
    return result
