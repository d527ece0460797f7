"""The flat pieces that a scene fills: its polygons, and the triangles and polygons of its meshes."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from ..schema.appearance import Appearance
from ..schema.arrays import grouped, spread, starts_of
from ..schema.base import Array
from ..schema.faults import Fault
from ..schema.primitives import Kind, Primitives, Shape
from ..schema.scene import Scene
from ..schema.visits import Visits
from .digests import digests
from .polygon_batch import Rings

_CORNERS_AT_ONCE = 1 << 15  # few enough to stay in the processor's cache
_FARTHEST = 1e30  # beyond this, products of coordinates overflow


class Facets:
    """Columns with a row for each facet. What is hidden, drawn as lines or reported as damaged is left out.

    A primitive that inherits different things along different paths is taken as it is first drawn.
    """

    def __init__(self, scene: Scene, visits: Visits) -> None:
        self.scene, primitives, uses = scene, scene.primitives, visits.uses
        self.looks = [scope.appearance for scope in visits.scopes]
        self._uses = uses
        filled = np.array([not look.hidden and look.style in (None, "solid", "outlined") for look in self.looks])
        use = filled.take(uses.scope).nonzero()[0].astype(np.int32)
        if len(visits.first_to) < len(visits.node):
            use = use[np.sort(np.unique(uses.primitive[use], return_index=True)[1])]
        damaged = _damaged(scene)
        self.are_complete = damaged is None  # if not, how facets lie to each other cannot be judged
        if damaged is not None:
            use = use[~damaged[uses.primitive[use]]]

        rows, start = uses.primitive.take(use), primitives.corners.start
        first = start.take(rows)
        count = start[1:].take(rows) - first
        is_polygon = (primitives.kind.take(rows) == Kind.POLYGON.value) & (count > 2)
        columns = [use[is_polygon], first[is_polygon], count[is_polygon]]
        self._corner: Array | None = None  # what `first` points into, if not the corners themselves
        self.in_strip = np.zeros(len(columns[0]), bool)
        if len(primitives.parts.primitive):
            use_of_row = np.full(len(primitives), -1, np.int32)
            use_of_row[rows] = use
            self._corner, part, *more = _mesh_facets(primitives, use_of_row[primitives.parts.primitive] >= 0)
            more = [use_of_row[primitives.parts.primitive[part]], *more]
            columns = [np.concatenate(pair) for pair in zip(columns, more, strict=True)]
            shape = primitives.parts.shape[part]
            self.in_strip = np.append(self.in_strip, (shape == Shape.TRIANGLE_STRIP) | (shape == Shape.QUAD_STRIP))
        self._use, self._first, self.count = columns
        self.row: Array = uses.primitive.take(self._use)
        self.scope: Array = uses.scope.take(self._use)

    def __len__(self) -> int:
        return len(self.row)

    def nodes(self, chosen: Array) -> Array:
        return self.scene.primitives.node.take(self.row.take(chosen))

    @cached_property
    def _scopes_in_use(self) -> list[int]:
        numbers: list[int] = np.bincount(self.scope).nonzero()[0].tolist()
        return numbers

    @property
    def looks_in_use(self) -> dict[int, Appearance]:
        """By scope."""
        return {number: self.looks[number] for number in self._scopes_in_use}

    def mask(self, test: Callable[[Appearance], object]) -> Array:
        """Whether each facet's appearance passes a test."""
        passes = np.zeros(len(self.looks), bool)
        passes[[number for number in self._scopes_in_use if test(self.looks[number])]] = True
        return passes.take(self.scope)

    def having(self, test: Callable[[Appearance], object]) -> Array:
        """The facets whose appearance passes a test."""
        return self.mask(test).nonzero()[0]

    @cached_property
    def with_shared_corners(self) -> Array:
        """The facets whose corners are in the places of another's, in any order."""
        place = digests(self.scene.primitives.vertices.location)
        sums = np.empty(len(self), np.uint64)
        for rings in self.rings(np.arange(len(self))):
            sums[rings.facets] = place.take(rings.vertices).sum(axis=0)
        ordered = np.sort(sums)
        if not (same := ordered[1:] == ordered[:-1]).any():
            return np.zeros(0, np.int64)
        return np.sort(np.argsort(sums)[np.append(same, False) | np.append(False, same)])

    def rings(self, chosen: Array) -> Iterator[Rings]:
        """Some facets, in batches that have one number of corners."""
        if not len(chosen):
            return
        counts = self.count.take(chosen)
        alike = [chosen] if counts.min() == counts.max() else grouped(chosen, counts)
        for members in filter(len, alike):
            sides = int(self.count[members[0]])
            step = max(_CORNERS_AT_ONCE // sides, 1)
            for begin in range(0, len(members), step):
                batch = members[begin : begin + step]
                corners = self._first.take(batch) + np.arange(sides)[:, None]
                yield Rings(self.scene.primitives, batch, corners if self._corner is None else self._corner[corners])

    def where(self, chosen: Array, test: Callable[[Rings], Array | np.bool_]) -> Array:
        """Those of some facets that a test picks, which gives a truth value for each of a batch."""
        found = [rings.facets[test(rings)] for rings in self.rings(chosen)]
        return np.concatenate(found) if found else chosen

    def faults(self, found: Array, message: str, help: str, *, cause: str) -> Iterator[Fault]:
        """One for the polygons and one for the meshes, which fold together. The message follows the word for each."""
        if not len(found):
            return
        in_mesh = self.scene.primitives.kind[self.row[found]] == Kind.MESH
        polygon = self.scene.source.format.polygon
        for members, what in ((found[~in_mesh], polygon), (found[in_mesh], f"a {polygon} of a mesh")):
            if len(members):
                rows, visits = self.row[members], self._uses.visit[self._use[members]]
                yield Fault(cause=cause, message=f"{what} {message}", help=help, primitives=rows, visits=visits)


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
        # A short vertex pool is reported at its record, and takes corners out of a mesh that it does not name.
        damaged[primitives.kind == Kind.MESH if fault.primitives is None else fault.primitives] = True
    return damaged if losses or damaged.any() else None


def _mesh_facets(primitives: Primitives, wanted: Array) -> tuple[Array, Array, Array, Array]:
    """All corners followed by those of the triangles; and each facet's part, first entry in that, and corner count."""
    parts, start = primitives.parts, primitives.corners.start
    counts = parts.count.astype(np.int64)
    before = starts_of(counts)[:-1]
    first = start[parts.primitive] + before - before[np.searchsorted(parts.primitive, parts.primitive)]
    is_polygon = parts.shape == Shape.POLYGON
    polygons = np.flatnonzero(wanted & is_polygon & (counts > 2))

    # A quad strip lists its corners in the order of a triangle strip.
    whole = np.where(parts.shape == Shape.QUAD_STRIP, counts // 2 * 2, counts)
    part, nth = spread(np.zeros_like(counts), np.maximum(whole - 2, 0) * (wanted & ~is_polygon))
    in_fan = (parts.shape == Shape.TRIANGLE_FAN)[part]
    triangles = np.empty((len(part), 3), np.int32)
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
