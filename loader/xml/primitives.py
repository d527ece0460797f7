"""Reading polygons and the other primitives into columns."""

from array import array
from itertools import chain

import numpy as np

from ...schema import limits
from ...schema.appearance import Appearance
from ...schema.base import Array
from ...schema.faults import refusal
from ...schema.primitives import Corners, Kind, MeshParts, Primitives, Shape, Vertices
from .appearances import APPEARANCE_TAGS, AppearanceReader
from .values import ValueReader, vector
from .vocabulary import Element

KINDS = {kind.name.title().replace("_", ""): kind for kind in Kind}
SHAPES = {shape.name.lower().replace("_", "-"): shape for shape in Shape}


def _rgba(element: Element) -> tuple[float, ...]:
    get = element.get
    return float(get("r", 1)), float(get("g", 1)), float(get("b", 1)), float(get("a", 1))


def _scattered(rows: int, values: dict[int, tuple[float, ...]], width: int, fill: float) -> Array:
    column = np.full((rows, width), fill)
    column[list(values)] = np.fromiter(chain.from_iterable(values.values()), float).reshape(-1, width)
    return column


def _padded(rows: int, values: dict[int, tuple[float, ...]]) -> Array | None:
    width = max(map(len, values.values()), default=0)
    padded = {row: numbers + (np.nan,) * (width - len(numbers)) for row, numbers in values.items()}
    return _scattered(rows, padded, width, np.nan) if width else None


class _CornerDraft:
    def __init__(self) -> None:
        self.start, self.vertex, self.layers = array("q", [0]), array("i"), array("I")
        self.coordinates: dict[int, array[float]] = {}  # by layer: corner, s, t, corner, s, t ...
        self.table_index: dict[int, int] = {}

    def finish(self, morph_of: list[int] | None = None) -> Corners:
        count = len(self.vertex)
        coordinates = {}
        for layer, values in self.coordinates.items():
            rows = np.reshape(values, (-1, 3))
            coordinates[layer] = np.zeros((count, 2))
            coordinates[layer][rows[:, 0].astype(np.int64)] = rows[:, 1:]
        table_index = None
        if self.table_index:
            table_index = np.full(count, -1, np.int32)
            table_index[list(self.table_index)] = list(self.table_index.values())
        return Corners(
            start=np.array(self.start),
            vertex=np.array(self.vertex),
            layers=np.array(self.layers),
            coordinates=coordinates,
            table_index=table_index,
            morph_of=np.array(morph_of) if morph_of else None,
        )


class PrimitiveReader:
    def __init__(self, values: ValueReader, appearance_reader: AppearanceReader) -> None:
        self._values, self._appearance_reader = values, appearance_reader
        self._rows = array("i")  # kind, node, parent, appearance and line of each primitive
        self._names: list[str] = []
        self._comments: dict[int, str] = {}
        self._colours: dict[int, tuple[float, ...]] = {}
        self._appearances: dict[int, tuple[int, Appearance]] = {}
        self._parts: list[tuple[int, int, int]] = []
        self._locations = array("d")
        self._normals: dict[int, tuple[float, ...]] = {}
        self._vertex_colours: dict[int, tuple[float, ...]] = {}
        self._vertex_data: dict[str, dict[int, tuple[float, ...]]] = {"uv": {}, "float-data": {}}
        self._corners, self._morphs, self._tack_points = _CornerDraft(), _CornerDraft(), _CornerDraft()
        self._morph_of: list[int] = []

    def read(self, element: Element, node: int, parent: int = -1) -> None:
        row, kind, name = len(self._names), KINDS[str(element.tag)], element.get("name", "")
        self._names.append(name)
        if comment := element.get("comment"):
            self._comments[row] = comment
        if kind == Kind.POINT:
            self._corner(element, self._corners)
        subfaces, appearance_parts = [], []
        for child in element[:]:
            tag = child.tag
            if tag == "Vertex" or tag == "Location":
                self._corner(child, self._corners)
            elif tag == "TackPoint":
                self._corner(child, self._tack_points)
            elif tag == "Colour":
                if row in self._colours:
                    self._values.only(element, "Colour")
                self._colours[row] = _rgba(child)
            elif tag == "MeshPart" and len(child):
                self._parts.append((row, SHAPES[child.attrib["shape"].strip()], len(child)))
                for vertex in child:
                    self._corner(vertex, self._corners)
            elif tag in KINDS:
                subfaces.append(child)
            elif tag in APPEARANCE_TAGS:
                appearance_parts.append(child)
        appearance = self._appearance_reader.appearance(element, node, name, appearance_parts)
        if id(appearance) not in self._appearances:
            self._appearances[id(appearance)] = len(self._appearances), appearance
        appearance_index, _ = self._appearances[id(appearance)]
        self._rows.fromlist([kind, node, parent, appearance_index, self._values.line_of(element)])
        for draft in (self._corners, self._morphs, self._tack_points):
            draft.start.append(len(draft.vertex))
        if kind == Kind.ELLIPSE and self._corners.start[-1] - self._corners.start[-2] != 3:
            help = "give its centre and the ends of its two axes"
            message = "<Ellipse> does not have exactly 3 <Location> elements"
            cause = "<Ellipse> does not have exactly 3 <Location> elements"
            self._values.complaints.add(element, message, help, cause=cause)
        for subface in subfaces:
            self.read(subface, node, row)

    def _corner(self, element: Element, draft: _CornerDraft) -> None:
        vertex, corner = len(self._locations) // 3, len(draft.vertex)
        self._locations.extend(vector(element))
        layer, layers = -1, 0
        for child in element[:]:  # a slice is quicker than an iterator
            tag = child.tag
            if tag == "TextureCoordinate":
                is_usual = layer < 0 and child.get("layer") is None  # worth sparing the call
                layer = 0 if is_usual else self._values.layer(child, layer, layers)
                layers |= 1 << layer
                if layer not in draft.coordinates:
                    draft.coordinates[layer] = array("d")
                draft.coordinates[layer].fromlist([corner, float(child.get("s", "")), float(child.get("t", ""))])
            elif tag == "Normal":
                if vertex in self._normals:
                    self._values.only(element, "Normal")
                self._normals[vertex] = vector(child)
            elif tag == "Colour" and element.tag != "Point":
                if vertex in self._vertex_colours:
                    self._values.only(element, "Colour")
                self._vertex_colours[vertex] = _rgba(child)
            elif tag == "MorphVertex":
                self._values.only(element, "MorphVertex")
                self._morph_of.append(corner)
                self._corner(child, self._morphs)
        draft.vertex.append(vertex)
        draft.layers.append(layers)
        if len(element.attrib) > 3:
            self._rare_attributes(element, draft)

    def _rare_attributes(self, element: Element, draft: _CornerDraft) -> None:
        for name, column in self._vertex_data.items():
            numbers = tuple(map(float, element.get(name, "").split()))
            if numbers:
                column[draft.vertex[-1]] = numbers
            if len(numbers) > limits.FLOAT_DATA:
                message = f"a vertex has more than {limits.FLOAT_DATA} numbers of float-data"
                raise refusal("limit-exceeded", message, "keep those that textures read", self._values.line_of(element))
        if (index := element.get("texture-coordinate-index")) is not None:
            draft.table_index[len(draft.vertex) - 1] = int(index)
            if draft.layers[-1]:
                message = f"<{element.tag!s}> has both a texture-coordinate-index and a <TextureCoordinate>"
                cause = f"<{element.tag!s}> has both a texture-coordinate-index and a <TextureCoordinate>"
                help = "keep one; a table entry can be a set of coordinates"
                self._values.complaints.add(element, message, help, cause=cause)

    def finish(self) -> Primitives:
        kind, node, parent, appearance, line = np.reshape(self._rows, (-1, 5)).T.copy()
        part_row, part_shape, part_count = np.array(self._parts, np.int32).reshape(-1, 3).T.copy()
        location = np.reshape(self._locations, (-1, 3))
        count = len(location)
        vertices = Vertices(
            location=location,
            normal=_scattered(count, self._normals, 3, 0.0) if self._normals else None,
            has_normal=np.bincount(list(self._normals), minlength=count) > 0 if self._normals else None,
            colour=_scattered(count, self._vertex_colours, 4, np.nan) if self._vertex_colours else None,
            uv=_padded(count, self._vertex_data["uv"]),
            float_data=_padded(count, self._vertex_data["float-data"]),
        )
        return Primitives(
            kind=kind.astype(np.uint8),
            node=node,
            parent=parent,
            appearance=appearance,
            colour=_scattered(len(kind), self._colours, 4, np.nan),
            position=line,
            names=self._names,
            comments=self._comments,
            appearances=tuple(appearance for _, appearance in self._appearances.values()),
            vertices=vertices,
            corners=self._corners.finish(),
            morphs=self._morphs.finish(self._morph_of),
            tack_points=self._tack_points.finish(),
            parts=MeshParts(primitive=part_row, shape=part_shape, count=part_count),
        )
