"""The texture coordinates of placed polygons, for every method that does not depend on the view."""

from dataclasses import dataclass

import numpy as np

from ...geometry.vectors import PolygonRanges, normal_matrices, transform_points, transform_vectors, unit
from ...schema.arrays import take
from ...schema.base import Array
from ...schema.mapping import ImageMappingFunction
from ...schema.scene import Scene
from ...schema.visits import Scope, covering_tables
from . import projections
from .layers import Layer
from .placing import FILE, HOLDER, WORLD


@dataclass
class Batch:
    """Placed polygons that have one scope and one shader. The arrays have a row for each corner."""

    scene: Scene
    scope: Scope
    ranges: PolygonRanges
    rows: Array  # by polygon: its primitive
    own_functions: Array  # by polygon: the functions are the primitive's, not a node's
    corner: Array
    vertex: Array
    location: Array  # of all vertices
    placement: Array
    placements: Array

    @property
    def local(self) -> Array:
        result: Array = self.location[self.vertex]
        return result

    def in_frame(self, frame: int, points: Array, corners: Array | slice = slice(None)) -> Array:
        """`points` are in the same coordinates as `corners`."""
        moved = transform_points(points, self.placements[:, frame], self.placement[corners])
        if frame != HOLDER:
            return moved
        return np.where(self.ranges.repeat(self.own_functions)[corners, None], points, moved)


def coordinates_of(batch: Batch, layer: Layer) -> Array | None:
    """Three columns, NaN where the mapping is undefined. None if they are worked out while drawing."""
    if layer.function:
        values = _of_function(batch, layer, layer.function)
    elif layer.source == "entry" and not layer.entry.is_reflection:
        values = _of_entry(batch, layer)
    else:
        return None
    return projections.oriented(np.pad(values, ((0, 0), (0, 3 - values.shape[1]))), layer.entry.orientation_matrix)


def _of_entry(batch: Batch, layer: Layer) -> Array:
    method, vertices = layer.entry.parameterization, batch.scene.primitives.vertices
    if method == "nurb-uv":
        return take(vertices.uv, batch.vertex, (np.nan,) * 2)
    if method == "float-data":
        # As many as the image needs, even where another map stands in for it.
        image = batch.scene.images.get(layer.entry.image or "")
        count = image.dimensions if image else layer.map.dimensions
        first, data = layer.entry.fp_data_index, vertices.float_data
        if data is None or not 0 <= first <= data.shape[1] - count:
            return np.full((len(batch.vertex), count), np.nan)
        return take(data[:, first : first + count], batch.vertex, (np.nan,) * count)
    if method.startswith("vertex-coord"):
        return batch.local if method.endswith("mc") else batch.in_frame(WORLD, batch.local)
    normal = unit(take(vertices.normal, batch.vertex, (0.0,) * 3))
    normal = np.where(normal.any(axis=1, keepdims=True), normal, batch.ranges.repeat(batch.ranges.normals(batch.local)))
    if method.endswith("mc"):
        return normal
    used, which = np.unique(batch.placement, return_inverse=True)
    return unit(transform_vectors(normal, normal_matrices(batch.placements[used, WORLD]), which))


def _of_function(batch: Batch, layer: Layer, function: ImageMappingFunction) -> Array:
    """The first of these that exists decides: the vertices' coordinates, tack points, an anchor."""
    anchor, frame = (function.anchor, HOLDER) if function.anchor else (layer.image_anchor, FILE)
    if function.projection != "planar":
        if function.anchor is None:
            return np.full((len(batch.corner), 3), np.nan)
        return projections.in_anchor_frame(function.anchor, batch.in_frame(HOLDER, batch.local))
    values, stated = _stated(batch, function.layer)
    unstated = ~batch.ranges.reduce(np.logical_or, stated)
    if not unstated.any():
        return values
    local = batch.local
    anchored = projections.planar(anchor, batch.in_frame(frame, local)) if anchor else np.full_like(values, np.nan)
    values = np.where(batch.ranges.repeat(unstated)[:, None], anchored, values)

    tacks, vertices = batch.scene.primitives.tack_points, batch.scene.primitives.vertices
    has_tacks = take(np.diff(tacks.start), batch.rows, 0) > 0
    for polygon in np.flatnonzero(unstated & has_tacks).tolist():
        pins = [pin for pin in tacks.of(batch.rows[polygon]) if int(tacks.layers[pin]) & (1 << function.layer)]
        if not pins:
            continue
        own = slice(batch.ranges.start[polygon], batch.ranges.start[polygon + 1])
        points = vertices.location[tacks.vertex[pins]]
        guide = None
        if anchor:
            in_frame = batch.in_frame(frame, points, np.full(len(pins), own.start))
            guide = projections.planar(anchor, in_frame), anchored[own]
        values[own] = projections.from_tack_points(points, tacks.coordinates[function.layer][pins], local[own], guide)
    return values


def _stated(batch: Batch, layer: int) -> tuple[Array, Array]:
    """Each corner's own coordinates or its table's, zero where it has none; and whether it has any."""
    corners = batch.scene.primitives.corners
    values = take(corners.coordinates.get(layer), batch.corner, (0.0, 0.0)).astype(np.float64)
    layer_bits = take(corners.layers, batch.corner, 0).astype(np.uint32)
    stated = (layer_bits & (1 << layer)) != 0
    if corners.table_index is not None:
        index = take(corners.table_index, batch.corner, -1)
        for table, covered in covering_tables(batch.scene, batch.scope, index):
            wanted, which = np.unique(index[covered] - table.start_index, return_inverse=True)
            found = [next((c for c in table.entries[n].coordinates if c.layer == layer), None) for n in wanted.tolist()]
            values[covered] = np.reshape([(each.s, each.t) if each else (0, 0) for each in found], (-1, 2))[which]
            stated[covered] = np.array([each is not None for each in found], bool)[which]
    return values, stated
