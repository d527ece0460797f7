"""Inheritance. A shared node is visited once for each distinct thing that it inherits, not once per path."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from . import limits
from .appearance import PLAIN, Appearance
from .arrays import distinct_in_runs, ranges, starts_of
from .base import Array
from .faults import LoadError, refusal
from .mapping import ImageMappingFunction, TextureCoordinateTable
from .nodes import Feature, Geometry, Instance, Model, Node
from .scene import Scene


class Scope(NamedTuple):
    """What is in force at a node or a primitive."""

    appearance: Appearance = PLAIN
    # The nearest non-planar function at or above it. Its ban on coordinates holds even where it is overridden.
    non_planar: ImageMappingFunction | None = None
    tables: tuple[int, ...] = ()  # the nodes that hold coordinate tables, nearest first
    unknown: bool = False  # an undefined property set, or an unresolved part, may hold the functions


@dataclass
class Uses:
    """A row for each primitive under each visit to its node."""

    primitive: Array
    visit: Array
    scope: Array


def _too_many(what: str, limit: int) -> LoadError:
    message = f"shared nodes inherit so many different things that over {limit:,} {what} would be checked again"
    return refusal("limit-exceeded", message, "make the shared nodes models, which inherit nothing")


class Visits:
    """Visit v is to node `node[v]`, was first reached from visit `parent[v]`, and has `scopes[scope[v]]` in force."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.scopes = [Scope()]
        self._scope_numbers = {Scope(): 0}
        self._applied: dict[tuple[int, int], int] = {}
        self._numbers: dict[tuple[int, int], int] = {}
        self.node: list[int] = []
        self.parent: list[int] = []
        self.scope: list[int] = []
        stack = [(top, -1) for top in reversed([*scene.roots, *scene.models.values()])]
        while stack:
            index, parent = stack.pop()
            key = index, self._scope_at(index, parent)
            if key in self._numbers:
                continue
            visit = self._numbers[key] = len(self.node)
            if visit > len(scene.nodes) + limits.REVISITED_NODES:
                raise _too_many("nodes", limits.REVISITED_NODES)
            self.node.append(index)
            self.parent.append(parent)
            self.scope.append(key[1])
            node = scene.nodes[index]
            if node.children and type(node) is not Instance:
                stack.extend((child, visit) for child in reversed(node.children))

    def of(self, node: int, parent: int = -1) -> int:
        """The visit to a node from a visit to its parent; without one, to a root or a model."""
        return self._numbers[node, self._scope_at(node, parent)]

    @cached_property
    def first_to(self) -> dict[int, int]:
        """By node."""
        return dict(zip(reversed(self.node), range(len(self.node) - 1, -1, -1), strict=True))

    def path(self, visit: int) -> str:
        """Names from a root or a model downwards. Groups without a name are left out."""
        labels = []
        while visit >= 0:
            labels.append(self._scene.nodes[self.node[visit]].label)
            visit = self.parent[visit]
        return "/".join(filter(None, reversed(labels)))

    def _scope_at(self, index: int, parent: int) -> int:
        nodes = self._scene.nodes
        node = nodes[index]
        scope = self.scope[parent] if parent >= 0 else 0
        if scope and _starts_afresh(node, nodes[self.node[parent]]):
            scope = 0
        if node.appearance is not PLAIN:
            scope = self._apply(scope, node.appearance)
        if type(node) is Geometry and node.tables:
            scope = self._number(self.scopes[scope]._replace(tables=(index, *self.scopes[scope].tables)))
        return scope

    def _number(self, scope: Scope) -> int:
        number = self._scope_numbers.setdefault(scope, len(self.scopes))
        if number == len(self.scopes):
            self.scopes.append(scope)
        return number

    def _apply(self, number: int, own: Appearance) -> int:
        key = number, id(own)
        if key not in self._applied:
            self._applied[key] = self._number(_below(self.scopes[number], own, self._scene.property_sets))
        return self._applied[key]

    @cached_property
    def uses(self) -> Uses:
        primitives = self._scene.primitives
        counts = per_node = np.bincount(primitives.node, minlength=len(self._scene.nodes))
        rows = by_node = primitives.node.argsort(kind="stable").astype(np.int32)
        if self.node != list(range(len(per_node))):  # most scenes are plain trees, with their nodes in order
            visited = np.array(self.node, np.int64)
            counts = per_node[visited]
            if counts.sum() > len(primitives) + limits.REVISITED_PRIMITIVES:
                raise _too_many("primitives", limits.REVISITED_PRIMITIVES)
            rows = by_node.take(ranges(starts_of(per_node)[visited], counts))
        visit = np.arange(len(counts), dtype=np.int32).repeat(counts)
        above, own = np.array(self.scope, np.int32).repeat(counts), primitives.appearance.take(rows)
        first, group = distinct_in_runs((above, own), len(rows))
        pairs = zip(above[first].tolist(), own[first].tolist(), strict=True)
        scope = np.array([self._apply(a, primitives.appearances[b]) for a, b in pairs], np.int32).take(group)

        # A subface inherits from its base, which is an earlier use of the same visit.
        subfaces = (primitives.parent >= 0).take(rows).nonzero()[0]
        if len(subfaces):
            rank = np.argsort(by_node)
            bases = subfaces - rank[rows[subfaces]] + rank[primitives.parent[rows[subfaces]]]
            for use, base, index in zip(subfaces.tolist(), bases.tolist(), own[subfaces].tolist(), strict=True):
                scope[use] = self._apply(int(scope[base]), primitives.appearances[index])
        return Uses(rows, visit, scope)


def covering_tables(scene: Scene, scope: Scope, index: Array) -> Iterator[tuple[TextureCoordinateTable, Array]]:
    """Each coordinate table in force, with a mask of the indices for which it is the nearest that covers them."""
    left = np.ones(len(index), bool)
    for holder in scope.tables:
        node = scene.nodes[holder]
        if not isinstance(node, Geometry):
            continue
        for table in node.tables:
            covered = left & (index >= table.start_index) & (index - table.start_index < len(table.entries))
            left &= ~covered
            yield table, covered


def _starts_afresh(node: Node, parent: Node) -> bool:
    """Nothing passes into a model, or between a geometry tree and a feature tree."""
    return type(node) is Model or {type(node), type(parent)} == {Geometry, Feature}


def merged(outer: Appearance, inner: Appearance, property_sets: dict[str, Appearance]) -> Appearance:
    """One appearance that has the effect of `inner` standing below `outer`."""
    above = _below(Scope(), outer, property_sets)
    scope = _below(above, inner, property_sets)
    overridden = tuple(each for each in above.appearance.functions if each not in scope.appearance.functions)
    return scope.appearance.model_copy(update={"unresolved": scope.unknown, "overridden": overridden})


def _below(above: Scope, own: Appearance, property_sets: dict[str, Appearance]) -> Scope:
    """Own values beat those of property sets, the first set first, and those beat what is inherited."""
    if not own.inherit:
        above = Scope(tables=above.tables)
    fields: dict[str, object] = {}
    functions: tuple[ImageMappingFunction, ...] = ()
    unknown, interior = above.unknown, above.appearance.interior
    for source in reversed([own, *map(property_sets.get, own.property_sets)]):
        if source is None:
            functions, unknown = (), True
            continue
        fields |= {name: value for name, value in vars(source).items() if value is not None}
        if source.interior:
            interior = interior.changed_by(source.interior) if interior else source.interior
        if source.functions:
            functions, unknown = source.functions, False
        unknown |= source.unresolved
    fields |= {"functions": functions or above.appearance.functions, "interior": interior}
    fields |= {"property_sets": (), "inherit": True, "unresolved": False, "overridden": ()}
    stated = (*functions, *own.overridden)
    non_planar = next((function for function in stated if function.projection != "planar"), above.non_planar)
    return Scope(above.appearance.model_copy(update=fields), non_planar, above.tables, unknown)
