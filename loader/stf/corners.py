"""The vertices and tack points of some primitives, with their locations, coordinates, normals and colours."""

import numpy as np

from ...schema import limits
from ...schema.arrays import ranges, starts_of
from ...schema.base import Array
from ...schema.primitives import Corners, Vertices
from .appearances import too_many_layers
from .classes import CODES, LOCATION, UNKNOWNS, kinds
from .colours import Colours
from .locations import Locations
from .objects import Objects
from .slots import NOTHING

VECTOR = kinds("Reference Vector")
_COORDINATE = kinds("Texture Coordinate")
_FACE_NORMAL, _MAJOR_AXIS, _MINOR_AXIS, _RENDERING_NORMAL = 5, 8, 9, 16


class CornerReader:
    """Reads each object once, however many primitives share it. A Point is its own corner, and an Ellipse three."""

    def __init__(self, objects: Objects, locations: Locations, colours: Colours, primitives: Array) -> None:
        self._objects, self._locations, self._colours = objects, locations, colours
        parts, code = objects.components, objects.code[primitives]
        self._is_ellipse = code == CODES["Ellipse"]
        own = np.select([self._is_ellipse, code == CODES["Point"]], [3, 1], 0)  # corners that are no Vertex
        listed = parts.of(np.where(own, NOTHING, primitives), kinds("Vertex"))
        tacks = parts.of(primitives, kinds("Tack Point"))
        owner = np.concatenate([listed.owner, np.repeat(np.arange(len(primitives)), own)])
        ids = np.concatenate([listed.target, np.repeat(primitives, own)])[np.argsort(owner, kind="stable")]
        self.counts = np.bincount(owner, minlength=len(primitives))
        self._ids, rows = np.unique(np.concatenate([ids, tacks.target]), return_inverse=True)
        self._rows, self._tack_rows = rows[: len(ids)], rows[len(ids) :]
        self._tack_counts = np.bincount(tacks.owner, minlength=len(primitives))
        self._primitives = primitives

        self._location = parts.first(self._ids, LOCATION)
        objects.require(self._ids[self._location == NOTHING], "a location", cause="a location")
        self.placed = ~self._any(self._location == NOTHING)
        self.unresolved = self._any(parts.first(self._ids, UNKNOWNS) != NOTHING)
        self.unresolved |= parts.first(primitives, UNKNOWNS) != NOTHING
        self._read_coordinates()

    def _any(self, by_row: Array) -> Array:
        """For each primitive, whether it holds for any vertex or tack point."""
        result = np.zeros(len(self.counts), bool)
        for rows, counts in ((self._rows, self.counts), (self._tack_rows, self._tack_counts)):
            result[np.repeat(np.arange(len(counts)), counts)[by_row[rows]]] = True
        return result

    def _read_coordinates(self) -> None:
        objects = self._objects
        holders = np.where(objects.code[self._ids] == CODES["Ellipse"], NOTHING, self._ids)
        owner, ids, _ = objects.components.of(holders, _COORDINATE)
        self._layer_counts = counts = np.bincount(owner, minlength=len(holders))
        if len(counts) and counts.max() > limits.LAYERS:
            raise too_many_layers(objects, holders[counts.argmax()], "texture coordinates")
        self._first_coordinate = starts_of(counts)
        with objects.columns(ids) as fields:
            self._coordinates = fields.f64s(2)

    def read(self, chosen: Array) -> tuple[Vertices, Corners, Corners]:
        """The vertices, corners and tack points of one row for each of the `chosen` primitives."""
        self._objects.components.require_few(self.counts[chosen].sum() + self._tack_counts[chosen].sum())
        corners = self._corners(self._rows, self.counts, chosen)
        ellipses = np.flatnonzero(self._is_ellipse[chosen])
        location = np.zeros((len(self._ids), 3))
        placed = self._location != NOTHING
        location[placed] = self._locations.points[self._locations.rows(self._location[placed])]
        centres = location[corners.vertex[corners.start[ellipses]]]
        ends = centres[:, None] + self._half_axes(self._primitives[chosen[ellipses]])
        added = np.arange(2 * len(ellipses))
        corners.vertex[ranges(corners.start[ellipses] + 1, np.full(len(ellipses), 2))] = len(location) + added

        holders = np.where(self._objects.code[self._ids] == CODES["Vertex"], self._ids, NOTHING)
        holders = np.concatenate([holders, np.full(len(added), NOTHING)])
        normal, kind = self._vectors(self._objects.components.first(holders, VECTOR))
        has_normal = (kind == _RENDERING_NORMAL) | (kind == _FACE_NORMAL)
        colour = self._colours.of(holders)
        vertices = Vertices(
            location=np.concatenate([location, ends.reshape(-1, 3)]),
            normal=np.where(has_normal[:, None], normal, 0.0) if has_normal.any() else None,
            has_normal=has_normal if has_normal.any() else None,
            colour=None if np.isnan(colour[:, 0]).all() else colour,
        )
        return vertices, corners, self._corners(self._tack_rows, self._tack_counts, chosen)

    def _corners(self, rows: Array, counts: Array, chosen: Array) -> Corners:
        rows = rows[ranges(starts_of(counts)[chosen], counts[chosen])]
        layers, coordinates = self._layer_counts[rows], {}
        for layer in range(layers.max(initial=0)):
            has = np.flatnonzero(layers > layer)
            coordinates[layer] = np.zeros((len(rows), 2))
            coordinates[layer][has] = self._coordinates[self._first_coordinate[rows[has]] + layer]
        return Corners(
            start=starts_of(counts[chosen]),
            vertex=rows.astype(np.int32),
            layers=((1 << layers) - 1).astype(np.uint32),
            coordinates=coordinates,
            position=self._objects.address[self._ids[rows]],
        )

    def _vectors(self, ids: Array) -> tuple[Array, Array]:
        """The directions and types of reference vectors; zeros for NOTHING."""
        direction, kind, present = np.zeros((len(ids), 3)), np.zeros(len(ids), np.int64), ids != NOTHING
        with self._objects.columns(ids[present]) as fields:
            direction[present], kind[present] = fields.f64s(3), fields.uvar()
        return direction, kind

    def _half_axes(self, ellipses: Array) -> Array:
        objects = self._objects
        ids = [objects.components.nth(ellipses, VECTOR, np.full(len(ellipses), number)) for number in (1, 2)]
        what = "the two reference vectors of its axes"
        cause = "the two reference vectors of its axes"
        objects.require(ellipses[ids[1] == NOTHING], what, cause=cause)
        (first, first_kind), (second, second_kind) = map(self._vectors, ids)
        swapped = ((first_kind == _MINOR_AXIS) | (second_kind == _MAJOR_AXIS))[:, None]
        axes = np.stack([np.where(swapped, second, first), np.where(swapped, first, second)], axis=1)
        with objects.columns(ellipses) as fields:
            half_axes: Array = axes * fields.f64s(2)[:, :, None] / 2
        return half_axes
