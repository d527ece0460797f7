"""Edges and triangles with some room around them, and the planes that part a crowd of them into small cells.

Boxes cannot tell slanting strips or the triangles of a fan apart, but a plane along one of their edges does.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..schema.arrays import starts_of
from ..schema.base import Array
from .polygon_batch import dot, following, unit

SMALL_CELL = 16
_WORTHWHILE = 0.85  # a cut must leave at most this share of a cell's pairs
_TRIES = 5  # rounds without such a cut, after which a cell is taken for a heap
_MOST_COPIES = 16  # a hull that a plane cuts is in both cells
_ROUNDING = 1e-14


class Hulls(NamedTuple):
    """Each is what lies between its corners, moved by up to each of its margins in either direction."""

    corners: Array  # (axis, corner, hull)
    margins: Array  # (axis, margin, hull)

    def only(self, chosen: Array) -> "Hulls":
        return Hulls(self.corners.take(chosen, 2), self.margins.take(chosen, 2))

    def boxes(self) -> tuple[Array, Array]:
        margin = np.abs(self.margins).sum(axis=1)
        return self.corners.min(axis=1) - margin, self.corners.max(axis=1) + margin

    def spans(self, direction: Array) -> tuple[Array, Array]:
        """From where to where each reaches along its own direction."""
        along = dot(self.corners, direction[:, None])
        margin = np.abs(dot(self.margins, direction[:, None])).sum(axis=0)
        margin += _ROUNDING * np.abs(self.corners[:, 0]).sum(axis=0)
        return along.min(axis=0) - margin, along.max(axis=0) + margin


class Cells(NamedTuple):
    """A row for each hull in each cell. Two hulls that meet have a cell in common."""

    cell: Array
    hull: Array

    def only(self, chosen: Array) -> "Cells":
        return Cells(self.cell[chosen], self.hull[chosen])


def _planes(one: Hulls, other: Hulls) -> Iterator[tuple[Array, Array]]:
    """Planes that may part two hulls, and with them their like: each as a normal and a point."""
    centres = one.corners.mean(axis=1), other.corners.mean(axis=1)
    for corners, target in (one.corners, centres[1]), (other.corners, centres[0]):
        edges = following(corners) - corners
        longest = np.s_[:, dot(edges, edges).argmax(axis=0), np.arange(edges.shape[2])]
        start, direction = corners[longest], unit(edges[longest])
        aside = target - start
        yield aside - direction * dot(aside, direction), start
    midway = (centres[0] + centres[1]) / 2
    yield centres[1] - centres[0], midway
    if one.margins.shape[1]:  # the last is at right angles to a triangle, and upwards from an edge
        yield one.margins[:, -1], midway


def _best_cuts(hulls: Hulls, cells: Cells, sizes: Array, picks: Array) -> tuple[Array, Array]:
    """Which rows are behind their cell's plane and which in front, (2, row); and which cells found a plane."""
    members = hulls.only(cells.hull)
    one, other = (members.only(rows) for rows in starts_of(sizes)[:-1] + (picks * sizes).astype(np.int64))
    fewest, is_cut = _WORTHWHILE * sizes.astype(float) ** 2, np.zeros(len(sizes), bool)
    sides = np.array([np.ones(len(cells.cell), bool), np.zeros(len(cells.cell), bool)])
    for normal, point in _planes(one, other):
        normal = unit(normal)
        low, high = members.spans(normal.take(cells.cell, 1))
        plane = dot(normal, point).take(cells.cell)
        behind, in_front = low <= plane, high > plane
        pairs = np.bincount(cells.cell, behind) ** 2 + np.bincount(cells.cell, in_front) ** 2
        is_better = pairs < fewest
        fewest, is_cut = np.minimum(pairs, fewest), is_cut | is_better
        sides = np.where(is_better.take(cells.cell), (behind, in_front), sides)
    return sides, is_cut


def parted(group: Array, hulls: Hulls) -> Cells:
    """Cuts each group in two again and again, until its cells are small or no plane helps."""
    random = np.random.default_rng(0)  # planes through hulls taken in order would cut off one at a time
    cells, failures = Cells(group, np.arange(len(group))), np.zeros(len(group), np.int8)
    finished: list[Cells] = []
    numbers_used, room = 0, _MOST_COPIES * len(group)
    while len(cells.cell):
        _, cell, sizes = np.unique(cells.cell, return_inverse=True, return_counts=True)
        is_done = (sizes[cell] <= SMALL_CELL) | (failures >= _TRIES) | (len(cell) > room)
        finished.append(Cells(numbers_used + cell[is_done], cells.hull[is_done]))
        numbers_used, room = numbers_used + len(sizes), room - int(is_done.sum())

        left = np.flatnonzero(~is_done)
        left = left[np.argsort(cell[left], kind="stable")]
        _, cell, sizes = np.unique(cell[left], return_inverse=True, return_counts=True)
        cells = Cells(cell, cells.hull[left])
        sides, is_cut = _best_cuts(hulls, cells, sizes, random.random((2, len(sizes))))
        side, rows = sides.nonzero()
        failures = np.where(is_cut[cell], 0, failures[left] + 1)[rows]
        cells = Cells(2 * cell[rows] + side, cells.hull[rows])
    return Cells(*(np.concatenate(column) for column in zip(*finished, strict=True)))
