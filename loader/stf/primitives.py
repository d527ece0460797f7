"""The table of primitives: a row for each use of one by a node, or by the primitive that it is nested in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...schema.appearance import PLAIN, Appearance
from ...schema.arrays import distinct, starts_of
from ...schema.base import Array
from ...schema.primitives import Corners, Kind, MeshParts, Primitives, Shape
from ...schema.visits import merged
from .appearances import AppearanceReader
from .classes import CODE_COUNT, CODES, LOCATION, NAMES, PRIMITIVE, SOLID, kinds
from .colours import Colours
from .corners import CornerReader
from .locations import Locations
from .objects import Objects
from .slots import NOTHING
from .transformations import TRANSFORMATION

# Each class's kind, and the least number of vertices that it must have.
_CLASSES = {
    "Polygon": (Kind.POLYGON, 3),
    "Line": (Kind.LINE, 2),
    "Arc": (Kind.LINE, 2),
    "Point": (Kind.POINT, 1),
    "Ellipse": (Kind.ELLIPSE, 3),
    "Finite Element Mesh": (Kind.MESH, 3),
    "Polyhedron": (Kind.MESH, 0),
    "Volume Object": (Kind.MESH, 0),
}
_KIND, _LEAST_VERTICES = np.array([_CLASSES.get(NAMES.get(code, ""), (0, 0)) for code in range(CODE_COUNT)], np.uint8).T


class _Rows(NamedTuple):
    id: Array
    node: Array
    parent: Array
    union: Array  # the one that nests it in its parent, or NOTHING
    ordinal: Array  # among the primitives of its union, from 1


@dataclass(frozen=True)
class _Names(Sequence[str]):
    """Primitives have no names, so each is called by its class and its place in its union."""

    code: Array
    ordinal: Array

    def __len__(self) -> int:
        return len(self.code)

    def __getitem__(self, row: Any) -> Any:
        return f"{NAMES[self.code[row]]} {self.ordinal[row]}"


def read_primitives(
    objects: Objects,
    locations: Locations,
    colours: Colours,
    appearance_reader: AppearanceReader,
    holders: dict[int, int],
) -> Primitives:
    """`holders` gives the node of each object that may hold primitives."""
    rows = _uses(objects, np.array(list(holders), np.int64), np.array(list(holders.values()), np.int64))
    rows = _with_solid_tack_points(objects, rows, holders)
    property_sets = appearance_reader.property_sets
    ids, which = np.unique(rows.id, return_inverse=True)
    reader = CornerReader(objects, locations, colours, ids)
    _check_vertex_counts(objects, ids, reader.counts)
    _check_arcs(objects, locations, ids[objects.code[ids] == CODES["Arc"]])
    appearances, appearance_index = appearance_reader.of_primitives(ids, reader.unresolved)
    rows, which = _placed_only(rows, which, reader.placed)
    vertices, corners, tack_points = reader.read(which)
    appearances, appearance_index = _below_unions(appearance_reader, rows.union, appearances, appearance_index[which])
    code = objects.code[rows.id]
    colour = _inherited_colours(colours.of(ids)[which], rows.parent, property_sets, appearances, appearance_index)
    # The faces of a mesh are not decoded. Its vertices still count, and are drawn as points.
    meshes = np.flatnonzero(_KIND[code] == Kind.MESH)
    owners = np.repeat(meshes, reader.counts[which[meshes]]).astype(np.int32)
    return Primitives(
        kind=_KIND[code],
        node=rows.node.astype(np.int32),
        parent=rows.parent.astype(np.int32),
        appearance=appearance_index.astype(np.int32),
        colour=colour,
        position=objects.address[rows.id],
        names=_Names(code, rows.ordinal),
        appearances=tuple(appearances),
        vertices=vertices,
        corners=corners,
        morphs=Corners.none(len(code)),
        tack_points=tack_points,
        parts=MeshParts(primitive=owners, shape=np.full_like(owners, Shape.POLYGON), count=np.ones_like(owners)),
    )


def _uses(objects: Objects, unions: Array, node: Array) -> _Rows:
    """Level by level, so that a nested primitive comes after the one that it lies on."""
    parts, total = objects.components, 0
    levels: list[tuple[Array, ...]] = []
    parent = np.full(len(unions), -1)
    while not levels or len(unions):
        owner, ids, _ = parts.of(unions, PRIMITIVE)
        ordinal = np.arange(1, len(ids) + 1) - starts_of(np.bincount(owner))[owner]
        levels.append((ids, node[owner], parent[owner], np.where(parent < 0, NOTHING, unions)[owner], ordinal))
        base, unions, _ = parts.of(ids, kinds("Union Of Primitive Geometry"))
        node, parent = node[owner[base]], total + base
        total += len(ids)
        parts.require_few(total)
        solids = parts.of(np.unique(unions), SOLID).target
        message = "{} is nested in a primitive"
        cause = "{} is nested in a primitive"
        objects.add_fault("invalid-nesting", message, "move it to a union in the hierarchy", solids, cause=cause)
        moved = unions[parts.first(unions, TRANSFORMATION) != NOTHING]
        message = "the transformation of a union that is nested in a primitive is not applied"
        cause = "the transformation of a union that is nested in a primitive is not applied"
        objects.skip(message, moved, cause=cause)
    return _Rows(*map(np.concatenate, zip(*levels, strict=True)))


def _with_solid_tack_points(objects: Objects, rows: _Rows, holders: dict[int, int]) -> _Rows:
    """A solid is a node, which cannot hold tack points, so they go on an empty mesh within it."""
    ids = np.array(list(holders), np.int64)
    ids = ids[SOLID[objects.code[ids]]]
    ids = ids[objects.components.first(ids, kinds("Tack Point")) != NOTHING]
    if not len(ids):
        return rows
    added = ids, [holders[id] for id in ids.tolist()], *(np.full(len(ids), value) for value in (-1, NOTHING, 1))
    return _Rows(*map(np.append, rows, added))


def _inherited_colours(
    colour: Array, parent: Array, property_sets: dict[str, Appearance], appearances: list[Appearance], which: Array
) -> Array:
    """A nested primitive takes the colour of its base, unless it, its union or a property set gives another."""
    for row in np.flatnonzero((parent >= 0) & np.isnan(colour[:, 0])).tolist():
        own = appearances[which[row]]
        if not own.colour and not any(property_sets[name].colour for name in own.property_sets):
            colour[row] = colour[parent[row]]
    return colour


def _placed_only(rows: _Rows, which: Array, placed: Array) -> tuple[_Rows, Array]:
    """Leaves out the primitives that lack a location, and those that lie on them."""
    kept = placed[which]
    if kept.all():
        return rows, which
    for row in np.flatnonzero(rows.parent >= 0).tolist():
        kept[row] &= kept[rows.parent[row]]
    renumbered = np.append(np.cumsum(kept) - 1, -1)
    return _Rows(*(column[kept] for column in rows._replace(parent=renumbered[rows.parent]))), which[kept]


def _below_unions(
    appearance_reader: AppearanceReader, union: Array, own: list[Appearance], appearance_index: Array
) -> tuple[list[Appearance], Array]:
    """The scene has nothing between a primitive and those nested in it, so they take on what their union states."""
    unions, which = np.unique(union, return_inverse=True)
    outer = appearance_reader.of_groups(unions)
    numbers: dict[int, int] = {}
    outer_number = np.array([numbers.setdefault(id(each), len(numbers)) for each in outer], np.int64)
    first, group = distinct((outer_number[which], appearance_index), len(appearance_index))
    combined = []
    for row in first.tolist():
        above, inner = outer[which[row]], own[appearance_index[row]]
        combined.append(inner if above is PLAIN else merged(above, inner, appearance_reader.property_sets))
    return combined, group


def _check_vertex_counts(objects: Objects, ids: Array, counts: Array) -> None:
    least = _LEAST_VERTICES[objects.code[ids]]
    what = "the two vertices that it must have at least"
    cause = "the two vertices that it must have at least"
    objects.require(ids[(least == 2) & (counts < 2)], what, cause=cause)
    what = "the three vertices that it must have at least"
    cause = "the three vertices that it must have at least"
    objects.require(ids[(least == 3) & (counts < 3)], what, cause=cause)


def _check_arcs(objects: Objects, locations: Locations, arcs: Array) -> None:
    parts = objects.components
    owner, vertices, _ = parts.of(arcs, kinds("Vertex"))
    centres, ends = parts.first(arcs, LOCATION), parts.first(vertices, LOCATION)
    objects.require(arcs[centres == NOTHING], "a location for its centre", cause="a location for its centre")
    both = (centres[owner] != NOTHING) & (ends != NOTHING)
    centre, end = (locations.points[locations.rows(ids[both])] for ids in (centres[owner], ends))
    at_centre = arcs[owner[both][(centre == end).all(axis=1)]]
    message = "{} has a vertex at its centre"
    cause = "{} has a vertex at its centre"
    objects.add_fault("repeated-line-vertex", message, "move one of them", at_centre, cause=cause)
