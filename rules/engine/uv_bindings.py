"""Binding each primitive's functions to its coordinates, and choosing the one mapping rule that it breaks.

A primitive is boiled down to a few bit masks, so a million of them come to a handful of distinct cases.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ...schema.arrays import distinct_in_runs, grouped, is_constant, ranges, reduce_rows, starts_of
from ...schema.base import Array
from ...schema.mapping import ImageMappingFunction, TextureCoordinateTable
from ...schema.primitives import Corners, Kind
from ...schema.scene import Scene
from ...schema.visits import Scope, Visits, covering_tables

Verdict = Literal[
    "non-planar-without-anchor",
    "non-planar-with-coordinates",
    "tack-points-without-coordinates",
    "anchor-without-coordinates",
    "texture-coordinate-count",
    "undefined-mapping",
    "undefined-table-index",
]

_ENOUGH_TACK_POINTS = 3


class Coverage(NamedTuple):
    """Which layers a primitive's vertices, or its tack points, have coordinates for. One bit per layer."""

    exists: bool
    every: int
    some: int

    def differs_from(self, layers: int) -> bool:
        return self.exists and (self.every != layers or self.some != layers)


@dataclass(frozen=True)
class Case:
    """Primitives that the mapping rules cannot tell apart."""

    scope: Scope
    kind: int
    vertices: Coverage
    tack_points: Coverage
    few_tack_points: bool
    bad_index: int  # one that no table covers, or -1

    @property
    def functions(self) -> tuple[ImageMappingFunction, ...]:
        return self.scope.appearance.functions

    @property
    def layers(self) -> int:
        return sum(1 << function.layer for function in self.functions)


class Violation(NamedTuple):
    """The primitives of a case that breaks a mapping rule."""

    case: Case
    primitives: Array
    visits: Array


def is_anchored(function: ImageMappingFunction, scene: Scene) -> bool:
    image = scene.images.get(function.image)
    return bool(function.anchor or (image and image.anchor))


def lacks_anchor(function: ImageMappingFunction, scene: Scene) -> bool:
    """An undefined or unresolved image may have one; that is reported by itself."""
    image = scene.images.get(function.image)
    return image is not None and not image.unresolved and not is_anchored(function, scene)


def needs_own_anchor(function: ImageMappingFunction) -> bool:
    return function.projection != "planar" and function.anchor is None


def _verdict(case: Case, scene: Scene) -> Verdict | None:
    functions, vertices, tack_points = case.functions, case.vertices, case.tack_points
    if case.bad_index >= 0:
        return "undefined-table-index"
    if case.scope.unknown:
        return None
    if any(map(needs_own_anchor, functions)):
        return "non-planar-without-anchor"
    if case.scope.non_planar and (vertices.some or tack_points.exists):
        return "non-planar-with-coordinates"
    unanchored = any(lacks_anchor(function, scene) for function in functions)
    if functions and vertices.exists and not vertices.some:
        if any(function.projection != "planar" for function in functions):
            return "texture-coordinate-count" if unanchored else None
        if tack_points.exists and not tack_points.differs_from(case.layers):
            return "tack-points-without-coordinates"
        if all(is_anchored(function, scene) for function in functions):
            return "anchor-without-coordinates"
    if vertices.differs_from(case.layers) or tack_points.differs_from(case.layers):
        return "texture-coordinate-count"
    if case.kind == Kind.ELLIPSE and unanchored and case.few_tack_points:
        return "undefined-mapping"
    return None


class UvBindings:
    """Which primitives break which mapping rule."""

    def __init__(self, scene: Scene, visits: Visits) -> None:
        self._scene, self._visits, self._uses = scene, visits, visits.uses
        self._table_layers: dict[int, Array] = {}

    def violations(self, verdict: Verdict) -> list[Violation]:
        return self._violations.get(verdict, [])

    @cached_property
    def _violations(self) -> dict[Verdict, list[Violation]]:
        primitives, uses = self._scene.primitives, self._uses
        rows = uses.primitive
        kind = primitives.kind.take(rows)
        count, every, some, bad_index = self._vertex_coverage()
        columns = [uses.scope, kind, bad_index, (count > 0) & (kind != Kind.ELLIPSE.value), every, some]
        if len(primitives.tack_points.vertex):
            count, every, some = _coverage(primitives.tack_points, rows)
            columns += [np.minimum(count, _ENOUGH_TACK_POINTS), every, some]
        first, group = distinct_in_runs(columns, len(rows))
        cases = [self._case(*row) for row in zip(*(column[first].tolist() for column in columns), strict=True)]
        verdicts = [_verdict(case, self._scene) for case in cases]
        if not any(verdicts):
            return {}
        is_faulty = np.array([verdict is not None for verdict in verdicts], bool)
        faulty = np.flatnonzero(is_faulty[group])
        numbers, group = np.unique(group[faulty], return_inverse=True)
        violations: dict[Verdict, list[Violation]] = {}
        for number, members in zip(numbers.tolist(), grouped(faulty, group), strict=True):
            if verdict := verdicts[number]:
                violations.setdefault(verdict, []).append(Violation(cases[number], rows[members], uses.visit[members]))
        return violations

    def _case(self, scope: int, kind: int, bad_index: int, exists: bool, every: int, some: int, *tacks: int) -> Case:
        tack_count, tack_every, tack_some = tacks or (0, 0, 0)
        return Case(
            scope=self._visits.scopes[scope],
            kind=kind,
            vertices=Coverage(exists, every, some),
            tack_points=Coverage(tack_count > 0, tack_every, tack_some),
            few_tack_points=tack_count < _ENOUGH_TACK_POINTS,
            bad_index=bad_index,
        )

    def _vertex_coverage(self) -> tuple[Array, Array, Array, Array]:
        """For each use: how many vertices, the layers on every one and on some, and an index that no table covers."""
        primitives, rows = self._scene.primitives, self._uses.primitive
        corners = primitives.corners
        count, every, some = _coverage(corners, rows)
        bad_index = np.full(len(rows), -1, np.int32)
        if corners.table_index is not None:
            highest_index = reduce_rows(np.maximum, corners.table_index, corners.start, -1)
            indexed = np.flatnonzero(highest_index[rows] >= 0)
            scopes, group = np.unique(self._uses.scope[indexed], return_inverse=True)
            for scope, members in zip(scopes.tolist(), grouped(indexed, group), strict=True):
                chosen = ranges(corners.start[rows[members]], count[members])
                starts = starts_of(count[members])
                layers, left = self._look_up(
                    self._visits.scopes[scope], corners.layers[chosen], corners.table_index[chosen]
                )
                every[members] = reduce_rows(np.bitwise_and, layers, starts)
                some[members] = reduce_rows(np.bitwise_or, layers, starts)
                bad_index[members] = reduce_rows(np.maximum, left, starts)
        if len(primitives.morphs.vertex):
            morph_count, morph_every, morph_some = _coverage(primitives.morphs, rows)
            every = np.where(morph_count > 0, every & morph_every, every)
            some = some | morph_some
        return count, every, some, bad_index

    def _look_up(self, scope: Scope, layers: Array, index: Array) -> tuple[Array, Array]:
        """Gives indexed corners their layers from the nearest table that covers them, and their index becomes -1."""
        for table, covered in covering_tables(self._scene, scope, index):
            layers[covered] = self._layers_in(table)[index[covered] - table.start_index]
            index[covered] = -1
        return layers, index

    def _layers_in(self, table: TextureCoordinateTable) -> Array:
        if id(table) not in self._table_layers:
            masks = [sum(1 << each.layer for each in entry.coordinates) for entry in table.entries]
            self._table_layers[id(table)] = np.array(masks, np.uint32)
        return self._table_layers[id(table)]


def _coverage(corners: Corners, rows: Array) -> tuple[Array, Array, Array]:
    """For each of these primitives: how many corners, and the layers on every one and on some."""
    layers, start = corners.layers, corners.start
    count = (start[1:] - start[:-1]).take(rows)
    if len(layers) and is_constant(layers):  # as in most files
        every = (count > 0) * layers[0]
        return count, every, every.copy()
    every, some = (reduce_rows(operation, layers, start).take(rows) for operation in (np.bitwise_and, np.bitwise_or))
    return count, every, some
