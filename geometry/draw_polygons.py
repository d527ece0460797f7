"""A scene's primitives and features, reduced to plain polygons, polylines and points."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

import numpy as np

from ..schema.arrays import ranges, spread, starts_of
from ..schema.base import Array
from ..schema.nodes import Feature
from ..schema.primitives import Kind, Primitives, Shape
from ..schema.scene import Scene
from .mesh_parts import part_starts
from .vectors import PolygonRanges, dot

_ELLIPSE_SIDES = 96
_MIN_OFFSET, _MAX_GAP = 1e-6, 1e-2  # of the size of the face that a subface lies on


class Form(IntEnum):
    SURFACE = 0
    LINE = 1
    POINTS = 2
    LIGHTS = 3
    AREA = 4  # a feature's surface, which has no front and back


_FORM_OF_KIND = {Kind.LINE: Form.LINE, Kind.POINT: Form.POINTS, Kind.LIGHT_POINTS: Form.LIGHTS}
_FORM_OF_FEATURE = {"areal": Form.AREA, "linear": Form.LINE, "point": Form.POINTS}


class DrawPolygons:
    """Row r has the polygons `first[r]` to `first[r + 1]`, and polygon p the items `start[p]` to `start[p + 1]`.

    Rows are the primitives, then the features. An item is a `corner` and a `vertex` of the scene. Those that are
    generated here, for features and ellipses, are numbered on from the scene's own.
    """

    def __init__(self, scene: Scene) -> None:
        primitives = self._primitives = scene.primitives
        features = {i: node for i, node in enumerate(scene.nodes) if type(node) is Feature and node.kind}
        self.row_of_feature = {index: len(primitives) + number for number, index in enumerate(features)}
        ellipses = np.flatnonzero(primitives.kind == Kind.ELLIPSE)
        generated = [
            *_ellipse_outlines(primitives, ellipses),
            *(np.reshape(f.locations, (-1, 3)) for f in features.values()),
        ]
        generated_rows = np.array([*ellipses, *self.row_of_feature.values()], np.int64)
        generated_counts = np.array([len(outline) for outline in generated], np.int64)
        added = np.arange(generated_counts.sum())

        is_plain = (primitives.kind != Kind.MESH.value) & (primitives.kind != Kind.ELLIPSE.value)
        counts = np.diff(primitives.corners.start)
        blocks = [
            (np.flatnonzero(is_plain), counts[is_plain], np.flatnonzero(is_plain.repeat(counts))),
            *_mesh_pieces(primitives),
            (generated_rows, generated_counts, len(primitives.corners.vertex) + added),
        ]
        columns = (_joined(*column).astype(np.int64, copy=False) for column in zip(*blocks, strict=True))
        self.row, self.count, self.corner = _in_order(*columns)
        self.first = starts_of(np.bincount(self.row, minlength=len(primitives) + len(features)))
        self.start = starts_of(self.count)
        self.vertex = _joined(primitives.corners.vertex, len(primitives.vertices.location) + added)[self.corner]
        self.location = _joined(primitives.vertices.location, *generated)

        of_kind = np.array([_FORM_OF_KIND.get(kind, Form.SURFACE) for kind in Kind], np.int8)
        of_feature = np.array([_FORM_OF_FEATURE[str(feature.kind)] for feature in features.values()], np.int8)
        self.form = np.concatenate([of_kind[primitives.kind], of_feature])[self.row]
        self.form[(self.count == 2) & np.isin(self.form, (Form.SURFACE, Form.AREA))] = Form.LINE
        self.form[(self.count == 1) & (self.form != Form.LIGHTS)] = Form.POINTS

    @cached_property
    def node(self) -> Array:
        """By polygon."""
        result: Array = np.concatenate([self._primitives.node, np.array([*self.row_of_feature], np.int64)])[self.row]
        return result

    def holding(self, corners: Array) -> Array:
        """The first polygon that ends at or after each corner."""
        order, last_corners = self._by_last_corner
        result: Array = order[np.searchsorted(last_corners, corners)]
        return result

    @cached_property
    def _by_last_corner(self) -> tuple[Array, Array]:
        last_corners = np.maximum.reduceat(self.corner, self.start[:-1])
        order = np.argsort(last_corners)
        return order, last_corners[order]

    def points(self, chosen: PolygonRanges) -> Array:
        result: Array = self.location[self.vertex[chosen.items]]
        return result

    def depth_offsets(self, parent: Array, least: float = _MIN_OFFSET) -> Array:
        """How far each polygon must count as raised off its plane, for a subface to clear all that it lies on."""
        depth_offset = np.zeros(len(self.row))
        if not (parent >= 0).any():
            return depth_offset
        base, level = subface_stacks(parent)
        families = np.isin(base, base[level > 0]) & (np.diff(self.first)[base] > 0)
        members = np.flatnonzero(np.isin(self.row, np.flatnonzero(families)))
        bases, family = np.unique(self.first[base[self.row[members]]], return_inverse=True)
        member_ranges, base_ranges = PolygonRanges(self.start, members), PolygonRanges(self.start, bases)
        outline = self.points(base_ranges)
        size = base_ranges.diagonals(outline)
        of_item = member_ranges.repeat(family)
        from_centre = self.points(member_ranges) - base_ranges.mean(outline)[of_item]
        heights = dot(from_centre, base_ranges.normals(outline)[of_item])
        gap = np.zeros(len(bases))
        np.fmax.at(gap, of_item, 2 * np.abs(heights))
        step = np.nan_to_num(np.minimum(gap, size * _MAX_GAP) + size * least)
        depth_offset[members] = level[self.row[members]] * step[family]
        return depth_offset


def _joined(first: Array, *others: Array) -> Array:
    """Most scenes have nothing but plain faces, whose columns then need no copy."""
    return np.concatenate([first, *others]) if any(map(len, others)) else first


def _in_order(rows: Array, counts: Array, corners: Array) -> tuple[Array, Array, Array]:
    """Polygons sorted by row, less the empty ones."""
    if counts.all() and (rows[:-1] <= rows[1:]).all():
        return rows, counts, corners
    order = np.argsort(rows, kind="stable")
    order = order[counts[order] > 0]
    return rows[order], counts[order], corners[ranges(starts_of(counts)[order], counts[order])]


def subface_stacks(parent: Array) -> tuple[Array, Array]:
    """By primitive: the face at the bottom of its stack of subfaces, and how many levels above that it lies."""
    base = np.where(parent < 0, np.arange(len(parent)), parent)
    level = np.where(parent < 0, 0, 1)
    while (base[base] != base).any():  # each round doubles the distance
        base, level = base[base], level + level[base]
    return base, level


def _ellipse_outlines(primitives: Primitives, rows: Array) -> Array:
    corners = primitives.corners.start[rows, None] + np.arange(3)
    points = primitives.vertices.location[primitives.corners.vertex[corners]]
    turns = np.linspace(0, 2 * np.pi, _ELLIPSE_SIDES, endpoint=False)
    result: Array = points[:, :1] + np.stack([np.cos(turns), np.sin(turns)], 1) @ (points[:, 1:] - points[:, :1])
    return result


def _mesh_pieces(primitives: Primitives) -> Iterator[tuple[Array, Array, Array]]:
    """For each shape: the row and the corner count of each piece, and all their corners."""
    parts = primitives.parts
    counts = parts.count.astype(np.int64)
    first = part_starts(primitives)
    for shape in Shape:
        chosen = np.flatnonzero(parts.shape == shape)
        if shape == Shape.POLYGON:
            yield parts.primitive[chosen], counts[chosen], ranges(first[chosen], counts[chosen])
            continue
        pieces = counts[chosen] // 2 - 1 if shape == Shape.QUAD_STRIP else counts[chosen] - 2
        part, k = spread(np.zeros(len(chosen), np.int64), np.maximum(pieces, 0))
        offsets = {
            Shape.TRIANGLE_STRIP: (k + k % 2, k + 1 - k % 2, k + 2),
            Shape.TRIANGLE_FAN: (np.zeros_like(k), k + 1, k + 2),
            Shape.QUAD_STRIP: (2 * k, 2 * k + 1, 2 * k + 3, 2 * k + 2),
        }[shape]
        corners = first[chosen[part], None] + np.stack(offsets, axis=1)
        yield parts.primitive[chosen[part]], np.full(len(k), len(offsets)), corners.ravel()
