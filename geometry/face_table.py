"""The flat pieces that a scene fills: its polygons, and the triangles and polygons of its meshes."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ..schema.appearance import Appearance
from ..schema.arrays import grouped, is_constant, spread
from ..schema.base import Array
from ..schema.primitives import Kind, Primitives, Shape
from ..schema.scene import Scene
from ..schema.visits import Visits
from .digests import digests
from .mesh_parts import part_starts, part_triangles
from .polygon_batch import PolygonBatch

_CORNERS_AT_ONCE = 1 << 15  # few enough to stay in the processor's cache
_FARTHEST = 1e30  # beyond this, products of coordinates overflow


class FaceTable:
    """Columns with a row for each face. What is hidden, drawn as lines or reported as damaged is left out.

    A primitive that inherits different things along different paths is taken as it is first drawn.
    """

    def __init__(self, scene: Scene, visits: Visits) -> None:
        primitives, uses = scene.primitives, visits.uses
        self.scene, self._uses = scene, uses
        self.appearances = [scope.appearance for scope in visits.scopes]
        filled = np.array([is_filled(appearance) for appearance in self.appearances])
        use = filled.take(uses.scope).nonzero()[0].astype(np.int32)
        if len(visits.first_to) < len(visits.node):  # some nodes are visited more than once
            _, first_use = np.unique(uses.primitive[use], return_index=True)
            use = use[np.sort(first_use)]
        damaged = _damaged(scene)
        self.are_complete = damaged is None  # if not, how faces lie to each other cannot be judged
        if damaged is not None:
            use = use[~damaged[uses.primitive[use]]]

        rows, start = uses.primitive.take(use), primitives.corners.start
        first = start.take(rows)
        count = start[1:].take(rows) - first
        is_polygon = (primitives.kind.take(rows) == Kind.POLYGON.value) & (count > 2)
        columns = [use, first, count] if is_polygon.all() else [use[is_polygon], first[is_polygon], count[is_polygon]]
        self._corner: Array | None = None  # what `first` points into, if not the corners themselves
        self.in_strip = np.zeros(len(columns[0]), bool)
        if len(primitives.parts.primitive):
            use_of_row = np.full(len(primitives), -1, np.int32)
            use_of_row[rows] = use
            use_of_part = use_of_row[primitives.parts.primitive]
            self._corner, part, mesh_first, mesh_count = _mesh_faces(primitives, use_of_part >= 0)
            mesh_columns = [use_of_part[part], mesh_first, mesh_count]
            columns = [np.concatenate(pair) for pair in zip(columns, mesh_columns, strict=True)]
            shape = primitives.parts.shape[part]
            self.in_strip = np.append(self.in_strip, (shape == Shape.TRIANGLE_STRIP) | (shape == Shape.QUAD_STRIP))
        self._use, self._first, self.count = columns
        are_all_uses = self._use is use and len(use) == len(uses.scope)
        self.row: Array = uses.primitive if are_all_uses else uses.primitive.take(self._use)
        self.scope: Array = uses.scope if are_all_uses else uses.scope.take(self._use)

    def __len__(self) -> int:
        return len(self.row)

    def nodes(self, chosen: Array) -> Array:
        return self.scene.primitives.node.take(self.row.take(chosen))

    def visits(self, chosen: Array) -> Array:
        result: Array = self._uses.visit[self._use[chosen]]
        return result

    @cached_property
    def _scopes_in_use(self) -> list[int]:
        numbers: list[int] = np.bincount(self.scope).nonzero()[0].tolist()
        return numbers

    @property
    def appearances_in_use(self) -> dict[int, Appearance]:
        """By scope."""
        return {number: self.appearances[number] for number in self._scopes_in_use}

    def mask(self, test: Callable[[Appearance], object]) -> Array:
        """Whether each face's appearance passes a test."""
        passes = np.zeros(len(self.appearances), bool)
        passes[[number for number in self._scopes_in_use if test(self.appearances[number])]] = True
        return passes.take(self.scope)

    def having(self, test: Callable[[Appearance], object]) -> Array:
        """The faces whose appearance passes a test."""
        if not any(test(self.appearances[number]) for number in self._scopes_in_use):
            return np.zeros(0, np.int64)
        return self.mask(test).nonzero()[0]

    @cached_property
    def with_shared_corners(self) -> Array:
        """The faces whose corners are in the places of another's, in any order."""
        place = digests(self.scene.primitives.vertices.location)
        sums = np.empty(len(self), np.uint64)
        for batch in self.batches(np.arange(len(self))):
            sums[batch.faces] = place.take(batch.vertices).sum(axis=0)
        ordered = np.sort(sums)
        same = ordered[1:] == ordered[:-1]
        if not same.any():
            return np.zeros(0, np.int64)
        equals_a_neighbour = np.append(same, False) | np.append(False, same)
        return np.sort(np.argsort(sums)[equals_a_neighbour])

    def batches(self, chosen: Array) -> Iterator[PolygonBatch]:
        """Some faces, in batches that have one number of corners."""
        if not len(chosen):
            return
        counts = self.count.take(chosen)
        alike = [chosen] if is_constant(counts) else grouped(chosen, counts)
        for members in filter(len, alike):
            sides = int(self.count[members[0]])
            step = max(_CORNERS_AT_ONCE // sides, 1)
            for begin in range(0, len(members), step):
                faces = members[begin : begin + step]
                corners = self._first.take(faces) + np.arange(sides)[:, None]
                if self._corner is not None:
                    corners = self._corner[corners]
                yield PolygonBatch(self.scene.primitives, faces, corners)

    def where(self, chosen: Array, test: Callable[[PolygonBatch], Array | np.bool_]) -> Array:
        """The chosen faces that pass a test. The test takes a batch, and gives a truth value for each face."""
        found = [batch.faces[test(batch)] for batch in self.batches(chosen)]
        return np.concatenate(found) if found else chosen


def is_filled(appearance: Appearance) -> bool:
    return not appearance.hidden and appearance.style in (None, "solid", "outlined")


def _damaged(scene: Scene) -> Array | None:
    """Which primitives have lost corners, or have corners that are nowhere. None for a sound scene."""
    primitives, losses = scene.primitives, scene.losses
    location = primitives.vertices.location
    if not losses and location.min(initial=0) > -_FARTHEST and location.max(initial=0) < _FARTHEST:
        return None
    damaged = np.zeros(len(primitives), bool)
    nowhere = np.logical_not((np.abs(location) < _FARTHEST).all(axis=1))
    damaged[primitives.corners.owners(np.flatnonzero(nowhere[primitives.corners.vertex]))] = True
    for fault in losses:
        if fault.primitives is None:
            # A short vertex pool is reported at its record, and takes corners out of a mesh that it does not name.
            damaged[primitives.kind == Kind.MESH] = True
        else:
            damaged[fault.primitives] = True
    return damaged if losses or damaged.any() else None


def _mesh_faces(primitives: Primitives, wanted: Array) -> tuple[Array, Array, Array, Array]:
    """All corners followed by those of the triangles; and each face's part, first entry in that, and corner count."""
    parts, start = primitives.parts, primitives.corners.start
    counts = parts.count.astype(np.int64)
    first = part_starts(primitives)
    is_polygon = parts.shape == Shape.POLYGON
    polygons = np.flatnonzero(wanted & is_polygon & (counts > 2))

    # A quad strip lists its corners in the order of a triangle strip.
    triangle_counts = np.where(wanted & ~is_polygon, part_triangles(parts), 0)
    part, nth = spread(np.zeros_like(counts), triangle_counts)
    in_fan = (parts.shape == Shape.TRIANGLE_FAN)[part]
    triangles = np.empty((len(part), 3), np.int32)
    # Every second triangle of a strip has its first two corners swapped, so that all face the same way.
    triangles[:, 0] = np.where(in_fan, 0, nth + nth % 2)
    triangles[:, 1] = np.where(in_fan, nth + 1, nth + 1 - nth % 2)
    triangles[:, 2] = nth + 2
    triangles += first.astype(np.int32)[part, None]
    return (
        np.concatenate([np.arange(start[-1], dtype=np.int32), triangles.ravel()]),
        np.concatenate([polygons, part]),
        np.concatenate([first[polygons], start[-1] + 3 * np.arange(len(part))]),
        np.concatenate([counts[polygons], np.full(len(part), 3)]),
    )
