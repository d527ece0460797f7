"""Writing polygons and the other primitives straight from their columns, as models of them take far longer to make."""

import math
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...loader.xml.primitives import KINDS, SHAPES
from ...schema.arrays import bits_of, distinct
from ...schema.base import Array
from ...schema.primitives import Corners, Kind, Primitives
from . import values
from .markup import Document, attribute, attributes, element, number

_KIND_TAGS = {kind: tag for tag, kind in KINDS.items()}
_SHAPE_NAMES = {shape: name for name, shape in SHAPES.items()}
_TEXTS_KEPT = 2**14  # the polygons that share a vertex are seldom far apart in the file
_layers_in = cache(bits_of)


class _AppearanceText(NamedTuple):
    attributes: str
    before_colour: str
    colour: str
    after_colour: str


def _bits(table: Array) -> list[Array]:
    """A table of floats as integer columns, which tell 0 from -0 and find NaN equal to itself."""
    return list(np.ascontiguousarray(table).view(np.int32).T)


def _first_alike(columns: list[Array]) -> Array:
    """For each row, the first that is the same in all the columns."""
    first, group = distinct(columns, len(columns[0]))
    result: Array = first[group]
    return result


def _same_corners(corners: Corners, morph: Array) -> Array:
    columns = [corners.vertex, corners.layers, morph]
    for table in corners.coordinates.values():
        columns += _bits(table)
    return _first_alike(columns if corners.table_index is None else [*columns, corners.table_index])


def _colour(column: Array, row: int) -> str:
    r, g, b, a = column[row].tolist()
    if math.isnan(r):
        return ""
    alpha = "" if a == 1 else f' a="{number(a)}"'
    return element("Colour", f' r="{number(r)}" g="{number(g)}" b="{number(b)}"{alpha}')


def _numbers(name: str, column: Array | None, row: int) -> str:
    if column is None:
        return ""
    return attribute(name, tuple(value for value in column[row].tolist() if not math.isnan(value)) or None)


def _coordinates(corners: Corners, corner: int) -> str:
    columns = corners.coordinates
    layers = _layers_in(corners.layers.item(corner))
    return values.texture_coordinates([(layer, columns[layer][corner].tolist()) for layer in layers])


def _table_index(corners: Corners, corner: int) -> str:
    if corners.table_index is None or corners.table_index[corner] < 0:
        return ""
    return attribute("texture-coordinate-index", corners.table_index.item(corner))


class PrimitiveWriter:
    """Appearances, colours and corners that are alike are spelt once."""

    def __init__(self, primitives: Primitives, document: Document) -> None:
        self._primitives, self._document = primitives, document
        self._appearance = cache(self._spell_appearance)
        corners, morph_of = primitives.corners, primitives.morphs.morph_of
        self._morph = np.full(len(corners.vertex), -1)
        if morph_of is not None:
            self._morph[morph_of] = np.arange(len(morph_of))
        self._same_colour = _first_alike(_bits(primitives.colour))
        self._same_corner = _same_corners(corners, self._morph)
        self._colour = lru_cache(_TEXTS_KEPT)(partial(_colour, primitives.colour))
        self._vertex = lru_cache(_TEXTS_KEPT)(partial(self._corner, "Vertex", corners))
        self._subfaces: dict[int, list[int]] = {}
        for row in np.flatnonzero(primitives.parent >= 0).tolist():
            self._subfaces.setdefault(primitives.parent.item(row), []).append(row)

    def write(self, row: int) -> None:
        """With the subfaces that lie on it."""
        primitives = self._primitives
        kind = primitives.kind.item(row)
        tag = _KIND_TAGS[kind]
        appearance = self._appearance(tag, primitives.appearance.item(row))
        stated = attribute("name", primitives.names[row] or None)
        stated += attribute("comment", primitives.comments.get(row) or None) + appearance.attributes
        if kind == Kind.POINT:
            corner = primitives.corners.of(row)[0]
            stated = self._location(primitives.corners, corner) + _table_index(primitives.corners, corner) + stated
        colour = self._colour(self._same_colour.item(row)) or appearance.colour
        content = appearance.before_colour + colour + appearance.after_colour
        content += self._corners(row, kind) + self._tack_points(row)
        if row not in self._subfaces:
            self._document.write(element(tag, stated, content))
            return
        with self._document.element(tag, stated):
            self._document.write(content)
            for subface in self._subfaces[row]:
                self.write(subface)

    def _corners(self, row: int, kind: int) -> str:
        corners = self._primitives.corners
        own = corners.of(row)
        if kind == Kind.POINT:
            return self._corner_content(corners, own[0])
        if kind == Kind.ELLIPSE:
            return "".join(element("Location", self._location(corners, corner)) for corner in own)
        vertices = list(map(self._vertex, self._same_corner[own.start : own.stop].tolist()))
        return self._mesh_parts(row, vertices) if kind == Kind.MESH else "".join(vertices)

    def _mesh_parts(self, row: int, vertices: list[str]) -> str:
        parts = self._primitives.parts
        texts, start = [], 0
        for part in range(bisect_left(parts.primitive, row), bisect_right(parts.primitive, row)):
            shape, stop = _SHAPE_NAMES[parts.shape.item(part)], start + parts.count.item(part)
            texts.append(element("MeshPart", attribute("shape", shape), "".join(vertices[start:stop])))
            start = stop
        return "".join(texts)

    def _tack_points(self, row: int) -> str:
        tacks = self._primitives.tack_points
        return "".join(element("TackPoint", self._location(tacks, n), _coordinates(tacks, n)) for n in tacks.of(row))

    def _location(self, corners: Corners, corner: int) -> str:
        return values.xyz(self._primitives.vertices.location[corners.vertex[corner]].tolist())

    def _corner(self, tag: str, corners: Corners, corner: int) -> str:
        vertices, vertex = self._primitives.vertices, corners.vertex.item(corner)
        stated = self._location(corners, corner) + _table_index(corners, corner)
        stated += _numbers("uv", vertices.uv, vertex) + _numbers("float-data", vertices.float_data, vertex)
        return element(tag, stated, self._corner_content(corners, corner))

    def _corner_content(self, corners: Corners, corner: int) -> str:
        vertices, vertex = self._primitives.vertices, corners.vertex.item(corner)
        content = _coordinates(corners, corner)
        if vertices.normal is not None and vertices.has_normal is not None and vertices.has_normal[vertex]:
            content += element("Normal", values.xyz(vertices.normal[vertex].tolist()))
        if vertices.colour is not None:
            content += _colour(vertices.colour, vertex)
        if corners is self._primitives.corners and (morph := self._morph.item(corner)) >= 0:
            content += self._corner("MorphVertex", self._primitives.morphs, morph)
        return content

    def _spell_appearance(self, tag: str, index: int) -> _AppearanceText:
        appearance = self._primitives.appearances[index]
        return _AppearanceText(
            attributes(tag, appearance),
            values.parts_before_colour(appearance),
            values.colour("Colour", appearance.colour),
            values.parts_after_colour(appearance),
        )
