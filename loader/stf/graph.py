"""Walks along what objects own: their components, and the link objects of all their entries."""

import numpy as np

from ...schema.arrays import spread
from ...schema.base import Array
from ..cycles import back_references
from .lists import Lists
from .slots import NOTHING

_PRUNING_PASSES = 8


class Graph:
    def __init__(self, components: Lists, associates: Lists, along_associations: bool = False) -> None:
        self._components, self._associates = components, associates
        self._size = len(components.start) - 1
        self._columns = [(components.start, components.target)]
        self._columns += [(lists.start, lists.link) for lists in (components, associates) if lists.link.any()]
        if along_associations:
            self._columns.append((associates.start, associates.target))

    def parents(self, starts: Array | list[int], through: Array | None = None) -> Array:
        """For each object, the one from which it is first reached, or NOTHING. A start is its own parent.

        With the mask `through`, the other objects are reached but not entered.
        """
        parent = np.full(self._size, NOTHING, np.int32)
        level = np.asarray(starts, np.int64)
        parent[level] = level
        while len(level):
            if through is not None:
                level = level[through[level]]
            below = []
            for start, column in self._columns:
                owner, entry = spread(start[level], start[level + 1] - start[level])
                target = column[entry]
                new = np.flatnonzero((parent[target] == NOTHING) & (target != NOTHING))
                target, first = np.unique(target[new], return_index=True)
                parent[target] = level[owner[new[first]]]
                below.append(target)
            level = np.concatenate(below)
        return parent

    def has_unknown_part(self, ids: Array, unknown: Array) -> Array:
        result = np.zeros(len(ids), bool)
        for lists in (self._components, self._associates):
            owner, entry = spread(lists.start[ids], lists.start[ids + 1] - lists.start[ids])
            result[owner[unknown[lists.target[entry]]]] = True
        return result

    def cut_cycles(self, top: int) -> list[tuple[int, int]]:
        """Blank each reference from an object to one of its ancestors. Returns those pairs."""
        below: dict[int, list[tuple[int, int, int]]] = {}
        for source, target, column, entry in zip(*(column.tolist() for column in self._upper_edges()), strict=True):
            below.setdefault(source, []).append((target, column, entry))

        def targets(id: int) -> list[int]:
            return [target for target, _, _ in below.get(id, ())]

        cuts = []
        for id, ancestors in back_references([top, *reversed(below)], targets):
            for target, column, entry in reversed(below[id]):
                if target in ancestors:
                    self._columns[column][1][entry] = NOTHING
                    cuts.append((id, target))
        return cuts

    def _upper_edges(self) -> list[Array]:
        """The source, target, column and entry of each edge that may be in a cycle.

        An edge to an object with no edges cannot be. Dropping those a few times over leaves only the upper hierarchy.
        """
        parts = []
        for number, (start, column) in enumerate(self._columns):
            source = np.repeat(np.arange(self._size, dtype=np.int32), np.diff(start))
            entry = np.flatnonzero(column)
            parts.append((source[entry], column[entry], np.full(len(entry), number, np.int8), entry))
        edges = [np.concatenate(column) for column in zip(*parts, strict=True)]
        for _ in range(_PRUNING_PASSES):
            has_edges = np.zeros(self._size, bool)
            has_edges[edges[0]] = True
            kept = has_edges[edges[1]]
            edges = [column[kept] for column in edges]
        return edges
