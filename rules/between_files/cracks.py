"""Neighbouring tiles whose shared border does not meet."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...schema.faults import Fault, LoadError, Place
from ..engine.database import Database, DatabaseFile, DatabaseScope
from ..engine.registry import rule
from .borders import summarise_borders
from .gaps import GapSearch
from .layout import Cell, Layout


@dataclass
class _Crack:
    """All the gaps between one file and another."""

    widest: tuple[float, ...] = ()  # the size, and then the point
    faces: set[tuple[int, ...]] = field(default_factory=set)  # each with its row and its visit


_Cracks = dict[tuple[DatabaseFile, str], _Crack]  # by the file that is reported, and the name of the other


@rule("warning", family="between-files", profile="strict", scope=DatabaseScope(summarise_borders, between_files=True))
def crack_between_files(
    database: Database, *, metres: float = 2.0, tolerance: float = 0.005
) -> Iterator[tuple[DatabaseFile, Fault]]:
    """The ground of two files does not meet along the border that they share.

    The sky shows through, and a height query or a wheel can fall in. Tiles are compared where their master places them,
    so the master must be among the files that are checked. Of the two files, the one whose path sorts last is reported.
    The message names the other, and gives the widest gap with its place in the master's coordinates.

    Ground is what faces up or is marked as terrain, in a file that is at least 5 metres across. Tiles that belong to
    different levels of detail or switch states are not compared. A gap of up to `tolerance` metres is rounding. One
    that a skirt, a wall or other ground closes is taken to be meant. So is one that is wider than `metres` when seen
    from above, a step that is higher than its edges are long, and a gap between roofs, or slabs on other ground.

    Give both tiles the same vertices along the border, or correct the transform that places one of them.
    """
    cracks: _Cracks = {}
    with np.errstate(all="ignore"):
        layout = Layout(database)
        are_cut_short = [_search(layout, cell, tolerance, metres, cracks) for cell in layout.cells(metres + tolerance)]
    for (file, other), crack in cracks.items():
        yield file, _fault(file, other, crack, database.master)
    if any(are_cut_short):
        message = "thousands of edges are heaped on one spot"
        help = "delete the references that were piled up by mistake, or spread them out"
        raise LoadError(Fault(rule="limit-exceeded", cause="heap", message=message, help=help, places=(Place(),)))


def _search(layout: Layout, cell: Cell, least: float, most: float, cracks: _Cracks) -> bool:
    """Adds the cracks whose middles are in the cell. True if the search was cut short."""
    edges, piece = layout.edges_of(cell.pieces)
    search = GapSearch(edges, piece, cell, least, most)
    gaps = search.cracks()
    middle = gaps.middle[cell.axes]
    is_within = (cell.low[:, None] <= middle) & (middle < cell.high[:, None])
    gaps = gaps.only(is_within[0] & is_within[1])
    borders = cell.pieces.border[piece]
    for *pair, size, point in zip(gaps.longer, gaps.shorter, gaps.size.tolist(), gaps.widest.T.tolist(), strict=True):
        # By name, so that the finding stays with one file as the tiles are edited.
        other, edge = sorted(pair, key=lambda each: layout.borders[borders[each]][0].name)
        crack = cracks.setdefault((layout.borders[borders[edge]][0], layout.borders[borders[other]][0].name), _Crack())
        crack.widest = max(crack.widest, (round(size, 9), *point))
        crack.faces.add((int(edges.face[edge]), int(edges.row[edge]), int(edges.visit[edge])))
    return search.is_cut_short


def _fault(file: DatabaseFile, other: str, crack: _Crack, master: DatabaseFile) -> Fault:
    size, *point = crack.widest
    place = ", ".join(f"{round(value / master.summary['metres_per_unit'], 3) + 0.0:.12g}" for value in point)
    neighbour = "another placement of this file" if other == file.name else other
    faces, rows, visits = np.array(sorted(crack.faces)).T
    return Fault(
        # Without its folders, which depend on where the master is.
        cause=posixpath.basename(other),
        message=f"the ground does not meet that of {neighbour}: a gap of {size:.3g} m at ({place}) in {master.name}",
        help="give both the same vertices along the border, or correct the transform that places one",
        primitives=rows,
        visits=visits,
        faces=faces,
    )
