"""Telling a model from the sky box or the ground plane around it, so that a camera can frame the model."""

import numpy as np

from ...geometry.vectors import PolygonRanges, box_diagonal, dot, length
from ...schema.base import Array
from .mesh import Mesh

_DWARFED = 12  # a backdrop is at least so many times as large as the model
_DWARFED_INSIDE = 50  # the same for one that faces outwards, which may well be a building around a chair
_LEVEL = 0.99
_SAME_HEIGHT = 1e-5  # of the ground's size
_LEAST_HEIGHT, _LEAST_FLAT_POLYGONS = 0.02, 12  # what is flat and simple is a marking on the ground, not a model
_SAMPLE, _SAMPLED_ABOVE = 1000, 20_000


def without_backdrop(mesh: Mesh) -> Mesh:
    """The mesh itself, if it has none."""
    if len(mesh.count) > _SAMPLED_ABOVE and _is_detailed_all_over(mesh):
        return mesh
    low, high = mesh.boxes
    is_filled = mesh.of_shader("draw", np.arange(len(low))) == "fill"
    model = filled = np.flatnonzero(is_filled)
    while (inner := _inside_backdrop(mesh, model)) is not None:  # a sky may lie far around a ground plane
        model = inner
    if (inner := _on_tiled_ground(mesh, model)) is not None:
        model = inner
    if len(model) == len(filled):
        return mesh
    # Lines and lights count where they are near, as an approach's are, and not where they are stars.
    least, most = low[model].min(axis=0), high[model].max(axis=0)
    reach = length(most - least)
    mask: Array = ~is_filled & (low >= least - reach).all(axis=1) & (high <= most + reach).all(axis=1)
    mask[model] = True
    return mesh.only(mask)


def _is_detailed_all_over(mesh: Mesh) -> bool:
    """Spares a large terrain the search."""
    ranges = PolygonRanges(mesh.start, np.linspace(0, len(mesh.count) - 1, _SAMPLE).astype(np.int64))
    points = mesh.points_at(ranges.items)
    low, high = ranges.reduce(np.minimum, points), ranges.reduce(np.maximum, points)
    sizes = length(high - low)
    is_small = (sizes > 0) & (sizes <= np.quantile(sizes, 0.05))
    if not is_small.any():
        return False
    size = box_diagonal(low)
    if np.ptp(low[is_small, 2]) <= _SAME_HEIGHT * size < np.ptp(mesh.position[:, 2]):
        return False  # tiled ground, and something stands on it
    return box_diagonal(low[is_small]) * _DWARFED > size


def _span(mesh: Mesh, polygons: Array) -> Array:
    low, high = mesh.boxes
    result: Array = high[polygons].max(axis=0) - low[polygons].min(axis=0)
    return result


def _is_marking(mesh: Mesh, polygons: Array) -> bool:
    span = _span(mesh, polygons)
    return bool(span[2] < _LEAST_HEIGHT * length(span) and len(polygons) < _LEAST_FLAT_POLYGONS)


def _on_tiled_ground(mesh: Mesh, polygons: Array) -> Array | None:
    """What stands on one plain, level plane, whose polygons may be as small as the model's."""
    if len(polygons) < 2:
        return None
    low, high = (corner[polygons] for corner in mesh.boxes)
    size = length(_span(mesh, polygons))
    height = low[low[:, 0].argmin(), 2]  # the ground is what reaches the rim
    is_ground = np.maximum(high[:, 2] - height, height - low[:, 2]) <= _SAME_HEIGHT * size
    model: Array = polygons[~is_ground]
    if not len(model) or length(_span(mesh, model)) * _DWARFED > size or _is_marking(mesh, model):
        return None
    is_plain = np.ptp(mesh.shader[polygons[is_ground]]) == 0  # unlike a flat airfield with one hut
    return model if is_plain and high[:, 2].max() > height + _SAME_HEIGHT * size else None


def _inside_backdrop(mesh: Mesh, polygons: Array) -> Array | None:
    """The small polygons, if they lie close together and each of the others is about as large as they all are."""
    low, high = mesh.boxes
    sizes = length(high[polygons] - low[polygons])
    polygons, sizes = polygons[sizes > 0], sizes[sizes > 0]
    if len(polygons) < 2:
        return None
    # A sun or a cloud may be small, but hangs far above the model, so it is sorted with the sky.
    whole_size, height = length(_span(mesh, polygons)), low[polygons[np.argpartition(sizes, 1)[:2]], 2].min()
    sizes = np.where(low[polygons, 2] - height > whole_size / _DWARFED, whole_size, sizes)
    order = np.argsort(sizes, kind="stable")
    polygons, sizes = polygons[order], sizes[order]
    least, most = np.minimum.accumulate(low[polygons]), np.maximum.accumulate(high[polygons])
    spans = length(most - least)
    is_gap = (sizes[1:] >= 2 * sizes[:-1]) & (sizes[1:] >= spans[:-1] / 2) & (spans[:-1] * _DWARFED <= spans[-1])
    if not is_gap.any():
        return None
    last = int(np.flatnonzero(is_gap)[-1])
    model, backdrop = polygons[: last + 1], polygons[last + 1 :]
    has_sky = most[-1, 2] > most[last, 2] + spans[last]
    if not has_sky and _is_marking(mesh, model):
        return None
    return model if _surrounds(mesh, backdrop, (least[last] + most[last]) / 2, spans[last], spans[-1]) else None


def _surrounds(mesh: Mesh, polygons: Array, centre: Array, size: float, whole_size: float) -> bool:
    """Whether each is level ground or a far-off sky, unlike the walls of a building with one small door handle."""
    ranges = PolygonRanges(mesh.start, polygons)
    points = mesh.points_at(ranges.items)
    normals = ranges.normals(points)
    offsets = centre - ranges.mean(points)
    distances = dot(offsets, normals)
    is_ground = (np.abs(normals[:, 2]) > _LEVEL) & (offsets[:, 2] > -size)
    is_deep_inside = whole_size > _DWARFED_INSIDE * size and points[:, 2].max() > centre[2] + 2 * size
    is_sky = (np.abs(distances) if is_deep_inside else distances) > 2 * size
    return bool((is_ground | is_sky | ~normals.any(axis=1)).all())
