"""A Scene to scene XML. Reading the result gives the same scene."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TextIO, TypeVar

from ...loader.xml.appearances import COLOUR_FIELDS
from ...loader.xml.document import VERSION
from ...loader.xml.primitives import KINDS, SHAPES
from ...schema.appearance import Appearance
from ...schema.base import Vector
from ...schema.formats import XML
from ...schema.images import Image
from ...schema.mapping import ImageAnchor, ImageMappingFunction, TextureCoordinate
from ...schema.nodes import External, Feature, Geometry, Instance, Node
from ...schema.primitives import Kind, Vertex
from ...schema.scene import Scene
from .markup import Markup
from .pex import write_nested, write_tables

T = TypeVar("T")
Layered = TypeVar("Layered", ImageMappingFunction, TextureCoordinate)

_KIND_TAGS = {kind: tag for tag, kind in KINDS.items()}
_SHAPE_NAMES = {shape: name for name, shape in SHAPES.items()}
_DEEPEST_NODE = 100  # deeper ones go to the node library, leaving room for subfaces within XML's limit


def write_scene(scene: Scene, out: TextIO, href_of: Callable[[Image | External], str]) -> None:
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    _Writer(scene, Markup(out), href_of).write()


def _xyz(vector: Vector) -> dict[str, float]:
    return dict(zip("xyz", vector, strict=True))


def _with_stated_layers(items: Iterable[Layered]) -> Iterator[tuple[Layered, int | None]]:
    """A layer needs stating only where it is not the one after the previous."""
    expected = 0
    for item in items:
        yield item, None if item.layer == expected else item.layer
        expected = item.layer + 1


class _Writer:
    def __init__(self, scene: Scene, xml: Markup, href_of: Callable[[Image | External], str]) -> None:
        self.scene, self.xml, self.href_of = scene, xml, href_of
        self.node_rows: dict[int, list[int]] = {}
        self.subface_rows: dict[int, list[int]] = {}
        primitives = scene.primitives
        for row, (node, parent) in enumerate(zip(primitives.node.tolist(), primitives.parent.tolist(), strict=True)):
            if parent < 0:
                self.node_rows.setdefault(node, []).append(row)
            else:
                self.subface_rows.setdefault(parent, []).append(row)
        uses = Counter([*scene.roots, *(child for node in scene.nodes for child in node.children)])
        models = set(scene.models.values())
        self.shared = {index for index in range(len(scene.nodes)) if uses[index] != 1 and index not in models}
        self.node_library = sorted(self.shared)

    def write(self) -> None:
        scene, xml = self.scene, self.xml
        units = None if scene.units == "metres" else scene.units
        origin = None if scene.source.origin == XML.name else scene.source.origin
        with xml.element("Scene", version=VERSION, units=units, converted_from=origin):
            for image in self._library("ImageLibrary", list(scene.images.values())):
                with xml.element("Image", image, href=self.href_of(image)):
                    self._anchor(image.anchor)
            write_tables(xml, scene.tables)
            for light in self._library("LightLibrary", scene.lights):
                xml.leaf("Light", light)
            for material in self._library("MaterialLibrary", list(scene.materials.values())):
                xml.leaf("Material", material)
            for style in self._library("LightPointStyleLibrary", list(scene.light_point_styles.values())):
                xml.leaf("LightPointStyle", style)
            for r, g, b in self._library("ColourTable", scene.colours):
                xml.leaf("Colour", r=r, g=g, b=b)
            for id, appearance in self._library("PropertySetLibrary", list(scene.property_sets.items())):
                with xml.element("PropertySet", appearance, id=id):
                    self._appearance_parts(appearance)
            for index in self._library("ModelLibrary", list(scene.models.values())):
                self._node(index)
            for index in scene.roots:
                self._child(index)
            for index in self._library("NodeLibrary", self.node_library):  # grows while it is being written
                self._node(index, id=f"n{index}")

    def _library(self, tag: str, members: Sequence[T]) -> Iterator[T]:
        if members:
            with self.xml.element(tag):
                yield from members

    def _child(self, index: int) -> None:
        if self.xml.depth >= _DEEPEST_NODE and index not in self.shared:
            self.shared.add(index)
            self.node_library.append(index)
        if index in self.shared:
            self.xml.leaf("Use", ref=f"n{index}")
        else:
            self._node(index)

    def _node(self, index: int, **fields: str) -> None:
        nodes, node = self.scene.nodes, self.scene.nodes[index]
        if isinstance(node, External):
            fields["href"] = self.href_of(node)
        with self.xml.element(type(node).__name__, node, node.appearance, **fields):
            self._appearance_parts(node.appearance)
            self._node_parts(node)
            positions = self.scene.primitives.position
            children = () if isinstance(node, Instance) else node.children
            for _, write, item in heapq.merge(
                ((positions[row], self._primitive, row) for row in self.node_rows.get(index, ())),
                ((nodes[child].position or 0, self._child, child) for child in children),
                key=lambda entry: entry[0],
            ):
                write(item)

    def _node_parts(self, node: Node) -> None:
        xml = self.xml
        if node.transform:
            with xml.element("Transform", node.transform):
                xml.leaf("Matrix", values=node.transform.matrix)
        if isinstance(node, Geometry | Feature) and node.lod:
            xml.leaf("LevelOfDetail", node.lod)
        if isinstance(node, Feature):
            self._locations(node.locations)
        if not isinstance(node, Geometry):
            return
        if node.switch:
            with xml.element("Switch", node.switch):
                for mask in node.switch.masks:
                    xml.leaf("Mask", mask)
        if node.dof:
            with xml.element("DegreeOfFreedom", node.dof):
                for motion in node.dof.motions:
                    xml.leaf("Motion", motion)
        if node.animation:
            xml.leaf("Animation", node.animation)
        if node.light_system:
            xml.leaf("LightPointSystem", node.light_system)
        for table in node.tables:
            with xml.element("TextureCoordinateTable", table):
                for entry in table.entries:
                    with self._set_unless_single(entry.coordinates):
                        self._coordinates(entry.coordinates)

    @contextmanager
    def _set_unless_single(self, coordinates: Sequence[TextureCoordinate]) -> Iterator[None]:
        if len(coordinates) == 1:
            yield
        else:
            with self.xml.element("TextureCoordinateSet"):
                yield

    def _primitive(self, row: int) -> None:
        xml, primitive = self.xml, self.scene.primitives[row]
        point = primitive.vertices[0] if primitive.kind == Kind.POINT else None
        fields = {**_xyz(point.location), "texture_coordinate_index": point.table_index} if point else {}
        names = {"name": primitive.name or None, "comment": primitive.comment or None}
        with xml.element(_KIND_TAGS[primitive.kind], primitive.appearance, **names, **fields):
            self._appearance_parts(primitive.appearance)
            vertices = iter(primitive.vertices)
            if point:
                self._vertex_parts(point)
            elif primitive.kind == Kind.ELLIPSE:
                self._locations(vertex.location for vertex in vertices)
            elif primitive.kind == Kind.MESH:
                for shape, count in primitive.parts:
                    with xml.element("MeshPart", shape=_SHAPE_NAMES[shape]):
                        self._vertices(islice(vertices, count))
            else:
                self._vertices(vertices)
            for tack_point in primitive.tack_points:
                with xml.element("TackPoint", **_xyz(tack_point.location)):
                    self._coordinates(tack_point.coordinates)
            for subface in self.subface_rows.get(row, ()):
                self._primitive(subface)

    def _vertices(self, vertices: Iterable[Vertex], tag: str = "Vertex") -> None:
        for vertex in vertices:
            rare = {"texture_coordinate_index": vertex.table_index, "uv": vertex.uv, "float_data": vertex.float_data}
            with self.xml.element(tag, **_xyz(vertex.location), **rare):
                self._vertex_parts(vertex)

    def _vertex_parts(self, vertex: Vertex) -> None:
        self._coordinates(vertex.coordinates)
        if vertex.normal:
            self.xml.leaf("Normal", **_xyz(vertex.normal))
        if vertex.colour:
            self.xml.leaf("Colour", vertex.colour)
        if vertex.morph:
            self._vertices([vertex.morph], "MorphVertex")

    def _coordinates(self, coordinates: Iterable[TextureCoordinate]) -> None:
        for coordinate, layer in _with_stated_layers(coordinates):
            self.xml.leaf("TextureCoordinate", s=coordinate.s, t=coordinate.t, layer=layer)

    def _appearance_parts(self, appearance: Appearance) -> None:
        for function, layer in _with_stated_layers(appearance.functions):
            with self.xml.element("ImageMappingFunction", function, layer=layer):
                self._anchor(function.anchor)
        for tag, name in COLOUR_FIELDS.items():
            if colour := getattr(appearance, name):
                self.xml.leaf(tag, colour)
        if appearance.interior:
            write_nested(self.xml, "Interior", appearance.interior)

    def _anchor(self, anchor: ImageAnchor | None) -> None:
        if anchor:
            with self.xml.element("ImageAnchor"):
                self._locations(anchor.locations)

    def _locations(self, locations: Iterable[Vector]) -> None:
        for location in locations:
            self.xml.leaf("Location", **_xyz(location))
