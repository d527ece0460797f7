"""A file's polygons, lines and points as NumPy columns, and the models made from one row on demand."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Self

import numpy as np
from pydantic import Field, SkipValidation, model_validator

from .appearance import Appearance
from .arrays import bits_of, only_zeros
from .base import Array, Colour, Vector
from .frozen import Frozen
from .mapping import TextureCoordinate


class Kind(IntEnum):
    POLYGON = 0
    MESH = 1
    LINE = 2
    POINT = 3
    LIGHT_POINTS = 4
    ELLIPSE = 5  # its three corners are the centre and the ends of two axes, and are not vertices


class Shape(IntEnum):
    TRIANGLE_STRIP = 1
    TRIANGLE_FAN = 2
    QUAD_STRIP = 3
    POLYGON = 4


class Vertex(Frozen):
    location: Vector
    normal: Vector | None = None
    colour: Colour | None = None
    coordinates: tuple[TextureCoordinate, ...] = ()
    table_index: int | None = None
    uv: tuple[float, ...] | None = None  # the surface's parameters, which PEX can use as texture coordinates
    float_data: tuple[float, ...] | None = None
    morph: "Vertex | None" = None


class TackPoint(Frozen):
    location: Vector
    coordinates: tuple[TextureCoordinate, ...] = ()


class Primitive(Frozen):
    kind: Kind
    name: str
    comment: str
    appearance: Appearance
    vertices: tuple[Vertex, ...]
    tack_points: tuple[TackPoint, ...]
    parts: tuple[tuple[Shape, int], ...]  # a mesh's vertices, divided into runs of one shape and count
    row: int = Field(default=-1, exclude=True)  # in `Scene.primitives`
    node: int = Field(default=-1, exclude=True)  # in `Scene.nodes`


class Polygon(Primitive):
    """With one or two vertices it is drawn as a point or a line."""


def _require_rows(rows: int, **columns: Array | None) -> None:
    for name, column in columns.items():
        if column is not None and len(column) != rows:
            raise ValueError(f"column {name} has {len(column)} rows, not {rows}")


def require_indices(name: str, column: Array, size: int, least: int = 0) -> None:
    # For a short column, these take a fraction of the time of `min` and `max`.
    if len(column) and not (column[column.argmin()] >= least and column[column.argmax()] < size):
        raise ValueError(f"column {name} points outside its table")


def colour_of(row: Array) -> Colour | None:
    r, g, b, a = row.tolist()
    return None if np.isnan(r) else Colour(r=r, g=g, b=b, a=a)


def _numbers_at(column: Array | None, row: int) -> tuple[float, ...] | None:
    if column is None:
        return None
    numbers = column[row]
    return tuple(numbers[~np.isnan(numbers)].tolist()) or None


class Vertices(Frozen):
    """Points in space, which corners share. An optional column is None when no row needs it."""

    location: Array  # (n, 3)
    normal: Array | None = None  # (n, 3)
    has_normal: Array | None = None
    colour: Array | None = None  # (n, 4); NaN for none
    uv: Array | None = None  # (n, 2); NaN for none
    float_data: Array | None = None  # each row is filled up with NaN

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _require_rows(len(self.location), **vars(self))
        return self


class Corners(Frozen):
    """Uses of a vertex, with their texture coordinates. Primitive p owns `start[p]` to `start[p + 1]`."""

    start: Array
    vertex: Array
    layers: Array  # bit n is set where the corner has a coordinate for layer n
    coordinates: dict[int, Array] = Field(default_factory=dict)  # layer: (n, 2); zero where the bit is clear
    table_index: Array | None = None  # -1 where the corner holds its own coordinates
    morph_of: Array | None = None  # morph targets only: the corner that moves here, ascending
    position: Array | None = None  # only where corners have addresses of their own

    @classmethod
    def none(cls, primitives: int) -> Self:
        return cls(
            start=only_zeros(primitives + 1, np.int32), vertex=np.zeros(0, np.int32), layers=np.zeros(0, np.uint8)
        )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        columns = {f"coordinates[{layer}]": column for layer, column in self.coordinates.items()}
        _require_rows(int(self.start[-1]), vertex=self.vertex, layers=self.layers, **columns)
        _require_rows(len(self.vertex), table_index=self.table_index, morph_of=self.morph_of, position=self.position)
        return self

    def of(self, row: int) -> range:
        return range(self.start[row], self.start[row + 1])

    def owners(self, corners: Array) -> Array:
        return np.searchsorted(self.start, corners, side="right") - 1

    def coordinates_at(self, corner: int) -> tuple[TextureCoordinate, ...]:
        pairs = ((layer, self.coordinates[layer][corner]) for layer in bits_of(int(self.layers[corner])))
        return tuple(TextureCoordinate(s=float(s), t=float(t), layer=layer) for layer, (s, t) in pairs)


class MeshParts(Frozen):
    """The strips, fans and polygons of the meshes. Each takes the next `count` corners of its primitive."""

    primitive: Array  # ascending
    shape: Array
    count: Array


class Primitives(Frozen):
    """One row per face, mesh, line, point, string of lights or ellipse, in file order."""

    kind: Array
    node: Array
    parent: Array  # the earlier row that a subface lies on, or -1
    appearance: Array
    colour: Array  # (n, 4); NaN for none
    position: Array
    length: Array | None = None
    names: SkipValidation[Sequence[str]]
    comments: dict[int, str] = {}
    appearances: tuple[Appearance, ...]
    vertices: Vertices
    corners: Corners
    morphs: Corners
    tack_points: Corners
    parts: MeshParts

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        rows = len(self.kind)
        _require_rows(rows, node=self.node, parent=self.parent, appearance=self.appearance, colour=self.colour)
        _require_rows(rows, position=self.position, length=self.length)
        require_indices("parent", self.parent, rows, least=-1)
        require_indices("appearance", self.appearance, len(self.appearances))
        require_indices("parts.primitive", self.parts.primitive, rows)
        for corners in self.corner_tables:
            _require_rows(rows + 1, start=corners.start)
            require_indices("vertex", corners.vertex, len(self.vertices.location))
        return self

    @property
    def corner_tables(self) -> tuple[Corners, Corners, Corners]:
        return self.corners, self.morphs, self.tack_points

    def __len__(self) -> int:
        return len(self.kind)

    def __iter__(self) -> Iterator[Primitive]:  # type: ignore[override]  # pydantic's own yields the fields
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: int) -> Primitive:
        row = range(len(self))[row]
        kind = Kind(self.kind[row])
        appearance = self.appearances[self.appearance[row]]
        if colour := colour_of(self.colour[row]):
            appearance = appearance.model_copy(update={"colour": colour})
        morph_of = self.morphs.morph_of
        morphs = {} if morph_of is None else {morph_of[m]: self._vertex(self.morphs, m) for m in self.morphs.of(row)}
        tacks = (self._vertex(self.tack_points, corner) for corner in self.tack_points.of(row))
        parts = range(*np.searchsorted(self.parts.primitive, np.array([row, row + 1], self.parts.primitive.dtype)))
        return (Polygon if kind == Kind.POLYGON else Primitive)(
            kind=kind,
            name=self.names[row],
            comment=self.comments.get(row, ""),
            appearance=appearance,
            vertices=tuple(self._vertex(self.corners, corner, morphs.get(corner)) for corner in self.corners.of(row)),
            tack_points=tuple(TackPoint(location=tack.location, coordinates=tack.coordinates) for tack in tacks),
            parts=tuple((Shape(self.parts.shape[part]), int(self.parts.count[part])) for part in parts),
            row=row,
            node=int(self.node[row]),
        )

    def _vertex(self, corners: Corners, corner: int, morph: Vertex | None = None) -> Vertex:
        vertices, index = self.vertices, corners.vertex[corner]
        has_normal = vertices.has_normal is not None and vertices.has_normal[index]
        table_index = -1 if corners.table_index is None else int(corners.table_index[corner])
        return Vertex(
            location=vertices.location[index].tolist(),
            normal=vertices.normal[index].tolist() if has_normal and vertices.normal is not None else None,
            colour=None if vertices.colour is None else colour_of(vertices.colour[index]),
            coordinates=corners.coordinates_at(corner),
            table_index=None if table_index < 0 else table_index,
            uv=_numbers_at(vertices.uv, index),
            float_data=_numbers_at(vertices.float_data, index),
            morph=morph,
        )
