"""Where the borders of a database stand, and a few neighbours at a time, their edges."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.polygon_batch import length, unit
from ...geometry.visibility import ALWAYS, Visibility, too_many_placements
from ...schema import limits
from ...schema.arrays import grouped
from ...schema.base import Array
from ..engine.database import Database, DatabaseFile
from .borders import Border, Reference
from .edges import LEAST_GROUND_METRES, Edges, joined, require_few_edges
from .upwards import are_upright, level_axes

_EDGES_AT_ONCE = 50_000
_WORTHWHILE = 0.9  # a cut must leave at most this share of a cell's edges on each side


class Pieces(NamedTuple):
    """A column for each placement of each border. Vectors are (axis, piece)."""

    border: Array  # an index into `Layout.borders`
    placement: Array  # the same for the borders of one placement of a file
    matrix: Array  # (4, 4, piece)
    visibility: Array  # (field, piece)
    low: Array
    high: Array
    area: Array
    way: Array
    edge_count: Array
    has_ground: Array
    is_raised: Array
    is_thin: Array

    def only(self, chosen: Array) -> "Pieces":
        return Pieces(*(column[..., chosen] for column in self))


class Cell(NamedTuple):
    """A part of the map, with the pieces that come near it."""

    axes: Array  # the two that are level
    low: Array  # along those
    high: Array
    pieces: Pieces


class Layout:
    def __init__(self, database: Database) -> None:
        self.borders: list[tuple[DatabaseFile, Border]] = []
        self._pieces: list[Pieces] = []
        count = 0
        for file, borders, visibility, matrices in _placed_files(database):
            for border in borders:
                if both := Visibility(*border.visibility).within(visibility):
                    self._add(file, border, both, matrices, count)
            count += len(matrices)

    def _add(self, file: DatabaseFile, border: Border, visibility: Visibility, matrices: Array, first: int) -> None:
        count, low, high = len(matrices), np.array(border.low), np.array(border.high)
        centre = (low + high) / 2 @ matrices[:, :3, :3] + matrices[:, 3, :3]
        half = (high - low) / 2 @ np.abs(matrices[:, :3, :3])
        alike = border.way, border.edge_count, border.has_ground, border.is_raised, border.is_thin
        self._pieces.append(
            Pieces(
                np.full(count, len(self.borders)),
                np.arange(first, first + count),
                matrices.transpose(1, 2, 0),
                np.full((count, len(visibility)), visibility).T,
                (centre - half).T,
                (centre + half).T,
                _placed_area(np.array(border.area), matrices[:, :3, :3]),
                *(np.full(count, value) for value in alike),
            )
        )
        self.borders.append((file, border))

    def cells(self, margin: float) -> Iterator[Cell]:
        """They cover the map between them. Each has all the pieces that come within `margin` of it."""
        if not self._pieces:
            return
        pieces = Pieces(*(np.concatenate(column, axis=-1) for column in zip(*self._pieces, strict=True)))
        spans = np.linalg.norm(pieces.high - pieces.low, axis=0)
        pieces = pieces.only(np.isfinite(spans) & (spans >= LEAST_GROUND_METRES))
        pieces = pieces.only(are_upright(pieces.way, pieces.placement, (pieces.low + pieces.high) / 2, pieces.area))
        require_few_edges(pieces.edge_count.sum(), "in the database", limits.DATABASE_BORDER_EDGES)
        waiting = [Cell(level_axes(pieces.area.sum(axis=1)), np.full(2, -np.inf), np.full(2, np.inf), pieces)]
        while waiting:
            cell = waiting.pop()
            if len(np.unique(cell.pieces.placement[cell.pieces.has_ground])) < 2:
                continue
            if halves := _halves(cell, margin):
                waiting += halves
            else:
                yield cell

    def edges_of(self, pieces: Pieces) -> tuple[Edges, Array]:
        """And the piece that each is on."""
        require_few_edges(pieces.edge_count.sum(), "around one spot")
        borders, number = np.unique(pieces.border, return_inverse=True)
        members = grouped(np.arange(len(number)), number)
        parts = [
            Edges.unpacked(self.borders[border][1].edges).placed(pieces.matrix[..., some].transpose(2, 0, 1))
            for border, some in zip(borders.tolist(), members, strict=True)
        ]
        order = np.concatenate(members)
        return joined(parts), np.repeat(order, pieces.edge_count[order])


def _placed_area(area: Array, linear: Array) -> Array:
    up = (unit(area) @ linear).T
    placed: Array = unit(up) * length(area) * np.abs(np.linalg.det(linear)) / length(up)
    return np.nan_to_num(placed, posinf=0, neginf=0)


def _placed_files(database: Database) -> Iterator[tuple[DatabaseFile, list[Border], Visibility, Array]]:
    """Each file that has borders or leads to some, with the matrices that place it at certain times."""
    leading: set[DatabaseFile] = set()
    for file in database.files:
        has_borders = file.summary and any(borders for borders, _ in file.summary["parts"].values())
        if has_borders or (file.summary and not leading.isdisjoint(file.externals.values())):
            leading.add(file)
    incoming: dict[DatabaseFile, dict[tuple[str, Visibility], list[Array]]] = defaultdict(lambda: defaultdict(list))
    incoming[database.master]["", ALWAYS].append(np.eye(4)[None])
    count = 0
    for file in (file for file in reversed(database.files) if file in leading):
        for (node, visibility), some in incoming.pop(file, {}).items():
            borders, references = file.summary["parts"].get(node, ((), ()))
            worlds = np.concatenate(some)
            if len(worlds) > 1:  # a reference that is repeated in one place adds no border
                worlds = np.unique(worlds, axis=0)
            yield file, [Border(*border) for border in borders], visibility, worlds
            for reference in (Reference(*values) for values in references):
                child, both = file.externals.get(reference.key), Visibility(*reference.visibility).within(visibility)
                if child in leading and both:
                    matrices = np.reshape(reference.matrices, (-1, 1, 4, 4))
                    count += len(matrices) * len(worlds)
                    if count > limits.BORDER_PLACEMENTS:
                        raise too_many_placements()
                    incoming[child][reference.node, both].append((matrices @ worlds).reshape(-1, 4, 4))


def _halves(cell: Cell, margin: float) -> list[Cell]:
    """None if the cell is small enough, or its pieces lie on top of each other."""
    pieces, total = cell.pieces, cell.pieces.edge_count.sum()
    if total <= _EDGES_AT_ONCE:
        return []
    low, high = pieces.low[cell.axes], pieces.high[cell.axes]
    centres = (low + high) / 2
    for axis in np.argsort(-np.ptp(centres, axis=1)):
        order = np.argsort(centres[axis])
        middle = np.searchsorted(np.cumsum(pieces.edge_count[order]), total / 2)
        cut = np.clip(centres[axis, order[middle]], cell.low[axis], cell.high[axis])
        sides = low[axis] - margin <= cut, high[axis] + margin >= cut
        if max(pieces.edge_count[side].sum() for side in sides) <= _WORTHWHILE * total:
            is_cut = np.arange(2) == axis
            before = Cell(cell.axes, cell.low, np.where(is_cut, cut, cell.high), pieces.only(sides[0]))
            return [before, Cell(cell.axes, np.where(is_cut, cut, cell.low), cell.high, pieces.only(sides[1]))]
    return []
