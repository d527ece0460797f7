"""Naming the places of faults: the path of each, where it is in the file, and where it stands in the scene."""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.positions import Positions
from ...schema.base import Array
from ...schema.faults import Fault, LoadError, Place
from ...schema.findings import Location
from ...schema.formats import OPENFLIGHT, Format
from ...schema.scene import Scene
from .context import RuleContext, cached_view

Point = tuple[float, float, float]
_DECIMALS = 6


class Spot(NamedTuple):
    position: int  # in the file
    node: str
    length: int | None
    point: Point | None = None
    other: "Spot | None" = None

    def location(self, format: Format) -> Location:
        other = self.other.location(format) if self.other else None
        return Location(node=self.node, position=self.point, other=other, **format.locate(self.position))


class FaultyRows(NamedTuple):
    """The primitives of some faults, each once and in order. -1 stands for the first visit, or for no face."""

    rows: Array
    visits: Array
    faces: Array
    other_faces: Array

    @classmethod
    def of(cls, faults: list[Fault]) -> "FaultyRows | None":
        parts = [(fault.primitives, fault.visits, fault.faces, fault.other_faces) for fault in faults]
        tables = [
            [np.full(len(rows), -1) if column is None else column for column in (rows, *columns)]
            for rows, *columns in parts
            if rows is not None
        ]
        if not tables:
            return None
        columns = [np.concatenate(column) for column in zip(*tables, strict=True)]
        _, first = np.unique(columns[0], return_index=True)
        return cls(*(column[first] for column in columns))


def start_of_file(format: Format) -> int:
    return 1 if format.unit == "line" else 0


def path_of(context: RuleContext, node: int, label: str, visit: int = -1) -> str:
    return "/".join(filter(None, [context.node_path(node, visit), label]))


def place_path(context: RuleContext | None, place: Place) -> str:
    if context is None or place.node is None:
        return place.label
    return path_of(context, place.node, place.label)


def is_header(scene: Scene, node: int) -> bool:
    """OpenFlight's top node stands for the whole file, which is at no point."""
    return scene.source.origin == OPENFLIGHT.name and scene.roots == (node,)


@cached_view
def positions_in(context: RuleContext) -> Positions | None:
    """None if the scene has too many visits to follow."""
    try:
        return Positions(context.scene, context.visits)
    except LoadError:
        return None


@np.errstate(all="ignore")
def spots_of(
    faults: list[Fault], context: RuleContext | None, format: Format, most: int | None
) -> tuple[int, list[Spot]]:
    """How many places the faults have between them, and the first few."""
    count = sum(len(fault.places) for fault in faults)
    places = (place for fault in faults for place in fault.places)
    spots = [
        Spot(place.position or start_of_file(format), place_path(context, place), place.length, _at(context, place))
        for place in heapq.nsmallest(most or count, places, key=lambda place: place.position or 0)
    ]
    if context and (faulty := FaultyRows.of(faults)):
        count += len(faulty.rows)
        spots += _spots_with_others(context, FaultyRows(*(column[:most] for column in faulty)))
    return count, sorted(spots, key=lambda spot: spot.position)[:most]


def _spots_with_others(context: RuleContext, faulty: FaultyRows) -> list[Spot]:
    spots = list(_primitive_spots(context, faulty.rows, faulty.visits, faulty.faces))
    paired = np.flatnonzero(faulty.other_faces >= 0)
    if len(paired):
        faces, others = context.faces, faulty.other_faces[paired]
        seconds = _primitive_spots(context, faces.row[others], faces.visits(others), others)
        for number, second in zip(paired.tolist(), seconds, strict=True):
            spots[number] = spots[number]._replace(other=second)
    return spots


def _primitive_spots(context: RuleContext, rows: Array, visits: Array, faces: Array) -> Iterator[Spot]:
    scene, primitives = context.scene, context.scene.primitives
    points = np.full((len(rows), 3), np.nan)
    if positions := positions_in(context):
        is_face = faces >= 0
        if is_face.any():
            points[is_face] = positions.of_faces(context.faces, faces[is_face])
        if not is_face.all():
            points[~is_face] = positions.of_primitives(rows[~is_face], visits[~is_face])
    for row, visit, point in zip(rows.tolist(), visits.tolist(), _rounded(points), strict=True):
        path = path_of(context, int(primitives.node[row]), scene.primitive_label(row), visit)
        length = None if primitives.length is None else int(primitives.length[row])
        yield Spot(int(primitives.position[row]), path, length, point)


def _at(context: RuleContext | None, place: Place) -> Point | None:
    if context is None or place.node is None or not (positions := positions_in(context)):
        return None
    if not place.label:
        return None if is_header(context.scene, place.node) else _rounded(positions.of_node(place.node)[None])[0]
    row = positions.primitive_at(place.node, place.position or 0)
    return None if row is None else _rounded(positions.of_primitives(np.array([row]), np.array([-1])))[0]


def _rounded(points: Array) -> list[Point | None]:
    rows = (points.round(_DECIMALS) + 0.0).tolist()  # adding zero turns -0.0 into 0.0
    return [(x, y, z) if math.isfinite(x + y + z) else None for x, y, z in rows]
