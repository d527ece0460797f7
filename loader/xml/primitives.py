"""Reading polygons and the other primitives into columns."""

from array import array
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...schema import limits
from ...schema.appearance import PLAIN, Appearance
from ...schema.base import Array
from ...schema.faults import refusal
from ...schema.primitives import Corners, Kind, MeshParts, Primitives, Shape, Vertices
from .appearances import APPEARANCE_TAGS, AppearanceReader
from .references import References
from .stream import Stream
from .values import ValueReader, vector
from .vocabulary import Element

KINDS = {kind.name.title().replace("_", ""): kind for kind in Kind}
SHAPES = {shape.name.lower().replace("_", "-"): shape for shape in Shape}
_XYZ, _ST = ["x", "y", "z"], ["s", "t"]  # with just these attributes, one call gets the values, which is quicker
_CORNER_TAGS = ("Vertex", "Location", "TackPoint", "MeshPart")


def _rgba(element: Element) -> list[float]:
    get = element.get
    return [float(get("r", 1)), float(get("g", 1)), float(get("b", 1)), float(get("a", 1))]


class _SparseColumn:
    """Numbers for some of the rows."""

    def __init__(self) -> None:
        self.rows, self._widths, self._numbers = array("i"), array("b"), array("d")

    def set(self, row: int, numbers: list[float]) -> None:
        self.rows.append(row)
        self._widths.append(len(numbers))
        self._numbers.fromlist(numbers)

    def finish(self, count: int, fill: float) -> Array | None:
        if not self.rows:
            return None
        widths = np.asarray(self._widths)
        given = np.full((len(widths), widths.max()), fill)
        given[np.arange(widths.max()) < widths[:, None]] = self._numbers
        column = np.full((count, widths.max()), fill)
        column[self.rows] = given
        return column


class _CornerDraft:
    def __init__(self) -> None:
        self.start, self.vertex, self.layers = array("q", [0]), array("i"), array("I")
        self.coordinates: dict[int, array[float]] = {}  # by layer: corner, s, t, corner, s, t ...
        self.indexed, self.table_index = array("i"), array("i")

    def finish(self, morph_of: Sequence[int] | None = None) -> Corners:
        count = len(self.vertex)
        coordinates = {}
        for layer, values in self.coordinates.items():
            rows = np.reshape(values, (-1, 3))
            coordinates[layer] = np.zeros((count, 2))
            coordinates[layer][rows[:, 0].astype(np.int64)] = rows[:, 1:]
        table_index = None
        if self.table_index:
            table_index = np.full(count, -1, np.int32)
            table_index[self.indexed] = self.table_index
        return Corners(
            start=np.array(self.start),
            vertex=np.array(self.vertex),
            layers=np.array(self.layers),
            coordinates=coordinates,
            table_index=table_index,
            morph_of=np.array(morph_of, np.int64) if morph_of else None,
        )


class PrimitiveReader:
    """Primitives are read as they stream by, and placed in their nodes afterwards, in the same order."""

    def __init__(self, stream: Stream, values: ValueReader, appearance_reader: AppearanceReader) -> None:
        self._stream, self._values, self._appearance_reader = stream, values, appearance_reader
        self._kinds, self._nodes, self._parents, self._lines = array("B"), array("i"), array("i"), array("i")
        self._names: list[str] = []
        self._comments: dict[int, str] = {}
        self._colours = _SparseColumn()
        self._appearance_of = array("i")
        self._appearances: list[Appearance] = []
        self._appearance_indices: dict[int, int] = {}  # by id
        self._function_lines = array("i")
        self._coming_function_lines = iter(self._function_lines)
        self._parts = array("i")  # row, shape and count of each
        self._locations = array("d")
        self._normals, self._vertex_colours = _SparseColumn(), _SparseColumn()
        self._vertex_data = {"uv": _SparseColumn(), "float-data": _SparseColumn()}
        self._corners, self._morphs, self._tack_points = _CornerDraft(), _CornerDraft(), _CornerDraft()
        self._morph_of = array("i")

    def __len__(self) -> int:
        return len(self._names)

    def unplaced(self, stop: int) -> range:
        return range(len(self._nodes), stop)

    def is_subface(self, row: int) -> bool:
        return self._parents[row] >= 0

    def line(self, row: int) -> int:
        return self._lines[row]

    def place(self, row: int, node: int, references: References) -> None:
        self._nodes.append(node)
        appearance = self._appearances[self._appearance_of[row]]
        if appearance is not PLAIN:
            references.require_all(appearance, self._coming_function_lines, self._lines[row], node, self._names[row])

    def read(self, element: Element, parent: int = -1) -> None:
        row, kind = len(self._names), KINDS[str(element.tag)]
        self._names.append(element.get("name", ""))
        if comment := element.get("comment"):
            self._comments[row] = comment
        if kind == Kind.POINT:
            self._stream.complete(element)
            self._corner(element, self._corners)
        subfaces, appearance_parts, has_colour = [], [], False
        for child in self._children(element):
            tag = child.tag
            if tag == "Vertex" or tag == "Location":
                self._corner(child, self._corners)
            elif tag == "TackPoint":
                self._corner(child, self._tack_points)
            elif tag == "Colour":
                if has_colour:
                    self._values.only(element, "Colour")
                has_colour = True
                self._colours.set(row, _rgba(child))
            elif tag == "MeshPart":
                self._mesh_part(child, row)
            elif tag in KINDS:
                subfaces.append(child)
            elif tag in APPEARANCE_TAGS:
                appearance_parts.append(child)
        appearance = self._appearance_reader.appearance(element, appearance_parts)
        if id(appearance) not in self._appearance_indices:
            self._appearance_indices[id(appearance)] = len(self._appearances)
            self._appearances.append(appearance)
        self._appearance_of.append(self._appearance_indices[id(appearance)])
        for part in appearance_parts:
            if part.tag == "ImageMappingFunction":
                self._function_lines.append(self._stream.line_of(part))
        self._kinds.append(kind)
        self._parents.append(parent)
        self._lines.append(self._stream.line_of(element))
        for draft in (self._corners, self._morphs, self._tack_points):
            draft.start.append(len(draft.vertex))
        if kind == Kind.ELLIPSE and self._corners.start[-1] - self._corners.start[-2] != 3:
            help = "give its centre and the ends of its two axes"
            message = "<Ellipse> does not have exactly 3 <Location> elements"
            cause = "<Ellipse> does not have exactly 3 <Location> elements"
            self._values.complaints.add(element, message, help, cause=cause)
        for subface in subfaces:
            self.read(subface, row)

    def _children(self, element: Element) -> Iterable[Element]:
        return self._coming_children(element) if self._stream.is_open(element) else element[:]

    def _coming_children(self, element: Element) -> Iterator[Element]:
        """One mesh may be the whole file."""
        for child in self._stream.children(element, _CORNER_TAGS):
            if child.tag != "MeshPart":
                self._stream.complete(child)
            yield child

    def _mesh_part(self, element: Element, row: int) -> None:
        first = len(self._corners.vertex)
        for vertex in self._children(element):
            self._corner(vertex, self._corners)
        if count := len(self._corners.vertex) - first:
            self._parts.fromlist([row, SHAPES[element.attrib["shape"].strip()], count])

    def _corner(self, element: Element, draft: _CornerDraft) -> None:
        vertex, corner = len(self._locations) // 3, len(draft.vertex)
        is_plain = element.keys() == _XYZ
        x, y, z = element.values() if is_plain else vector(element)
        self._locations.fromlist([float(x), float(y), float(z)])
        layers = self._corner_parts(element, draft, vertex, corner) if len(element) else 0
        draft.vertex.append(vertex)
        draft.layers.append(layers)
        if not is_plain:
            self._rare_attributes(element, draft)

    def _corner_parts(self, element: Element, draft: _CornerDraft, vertex: int, corner: int) -> int:
        """A bit for each layer that it has a coordinate for."""
        layer, layers, has_normal, has_colour = -1, 0, False, False
        for child in element[:]:  # a slice is quicker than an iterator
            tag = child.tag
            if tag == "TextureCoordinate":
                is_plain = child.keys() == _ST
                layer = 0 if is_plain and layer < 0 else self._values.layer(child, layer, layers)
                s, t = child.values() if is_plain else (child.attrib["s"], child.attrib["t"])
                layers |= 1 << layer
                if layer not in draft.coordinates:
                    draft.coordinates[layer] = array("d")
                draft.coordinates[layer].fromlist([corner, float(s), float(t)])
            elif tag == "Normal":
                if has_normal:
                    self._values.only(element, "Normal")
                has_normal = True
                x, y, z = child.values() if child.keys() == _XYZ else vector(child)
                self._normals.set(vertex, [float(x), float(y), float(z)])
            elif tag == "Colour" and element.tag != "Point":
                if has_colour:
                    self._values.only(element, "Colour")
                has_colour = True
                self._vertex_colours.set(vertex, _rgba(child))
            elif tag == "MorphVertex":
                self._values.only(element, "MorphVertex")
                self._morph_of.append(corner)
                self._corner(child, self._morphs)
        return layers

    def _rare_attributes(self, element: Element, draft: _CornerDraft) -> None:
        for name, column in self._vertex_data.items():
            numbers = list(map(float, element.get(name, "").split()))
            if len(numbers) > limits.FLOAT_DATA:
                message = f"a vertex has more than {limits.FLOAT_DATA} numbers of float-data"
                raise refusal("limit-exceeded", message, "keep those that textures read", self._values.line_of(element))
            if numbers:
                column.set(draft.vertex[-1], numbers)
        if (index := element.get("texture-coordinate-index")) is not None:
            draft.indexed.append(len(draft.vertex) - 1)
            draft.table_index.append(int(index))
            if draft.layers[-1]:
                message = f"<{element.tag!s}> has both a texture-coordinate-index and a <TextureCoordinate>"
                cause = f"<{element.tag!s}> has both a texture-coordinate-index and a <TextureCoordinate>"
                help = "keep one; a table entry can be a set of coordinates"
                self._values.complaints.add(element, message, help, cause=cause)

    def finish(self) -> Primitives:
        part_row, part_shape, part_count = np.array(self._parts, np.int32).reshape(-1, 3).T.copy()
        location = np.reshape(self._locations, (-1, 3))
        count = len(location)
        vertices = Vertices(
            location=location,
            normal=self._normals.finish(count, 0.0),
            has_normal=np.bincount(self._normals.rows, minlength=count) > 0 if self._normals.rows else None,
            colour=self._vertex_colours.finish(count, np.nan),
            uv=self._vertex_data["uv"].finish(count, np.nan),
            float_data=self._vertex_data["float-data"].finish(count, np.nan),
        )
        colour = self._colours.finish(len(self), np.nan)
        return Primitives(
            kind=np.array(self._kinds),
            node=np.array(self._nodes),
            parent=np.array(self._parents),
            appearance=np.array(self._appearance_of),
            colour=np.full((len(self), 4), np.nan) if colour is None else colour,
            position=np.array(self._lines),
            names=self._names,
            comments=self._comments,
            appearances=tuple(self._appearances),
            vertices=vertices,
            corners=self._corners.finish(),
            morphs=self._morphs.finish(self._morph_of),
            tack_points=self._tack_points.finish(),
            parts=MeshParts(primitive=part_row, shape=part_shape, count=part_count),
        )
