"""A Scene to scene XML. Reading the result gives the same scene."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import TextIO, TypeVar

from ...loader.xml.document import VERSION
from ...schema.formats import XML
from ...schema.images import Image
from ...schema.mapping import TextureCoordinateSet
from ...schema.nodes import External, Feature, Geometry, Instance, Node
from ...schema.scene import Scene
from . import values
from .markup import Document, attributes, branch, element, leaf
from .pex import pex_tables
from .primitives import PrimitiveWriter

T = TypeVar("T")

_DEEPEST_NODE = 100  # deeper ones go to the node library, leaving room for subfaces within XML's limit


def write_scene(scene: Scene, out: TextIO, href_of: Callable[[Image | External], str]) -> None:
    out.write('<?xml version="1.0" encoding="UTF-8"?>')
    _Writer(scene, Document(out), href_of).write()
    out.write("\n")


def _table_entry(entry: TextureCoordinateSet) -> str:
    coordinates = values.texture_coordinates((each.layer, (each.s, each.t)) for each in entry.coordinates)
    return coordinates if len(entry.coordinates) == 1 else element("TextureCoordinateSet", "", coordinates)


def _node_parts(node: Node) -> Iterator[str]:
    yield values.appearance_parts(node.appearance)
    if node.transform:
        yield branch("Transform", leaf("Matrix", values=node.transform.matrix), node.transform)
    if isinstance(node, Geometry | Feature) and node.lod:
        yield leaf("LevelOfDetail", node.lod)
    if isinstance(node, Feature):
        yield values.locations(node.locations)
    if not isinstance(node, Geometry):
        return
    if node.switch:
        yield branch("Switch", "".join(leaf("Mask", mask) for mask in node.switch.masks), node.switch)
    if node.dof:
        yield branch("DegreeOfFreedom", "".join(leaf("Motion", motion) for motion in node.dof.motions), node.dof)
    if node.animation:
        yield leaf("Animation", node.animation)
    if node.light_system:
        yield leaf("LightPointSystem", node.light_system)
    for table in node.tables:
        yield branch("TextureCoordinateTable", "".join(map(_table_entry, table.entries)), table)


class _Writer:
    def __init__(self, scene: Scene, xml: Document, href_of: Callable[[Image | External], str]) -> None:
        self.scene, self.xml, self.href_of = scene, xml, href_of
        self.primitive_writer = PrimitiveWriter(scene.primitives, xml)
        self.node_rows: dict[int, list[int]] = {}
        primitives = scene.primitives
        for row, (node, parent) in enumerate(zip(primitives.node.tolist(), primitives.parent.tolist(), strict=True)):
            if parent < 0:
                self.node_rows.setdefault(node, []).append(row)
        uses = Counter([*scene.roots, *(child for node in scene.nodes for child in node.children)])
        models = set(scene.models.values())
        self.shared = {index for index in range(len(scene.nodes)) if uses[index] != 1 and index not in models}
        self.node_library = sorted(self.shared)

    def write(self) -> None:
        scene, xml = self.scene, self.xml
        units = None if scene.units == "metres" else scene.units
        origin = None if scene.source.origin == XML.name else scene.source.origin
        with xml.element("Scene", attributes("Scene", version=VERSION, units=units, converted_from=origin)):
            for image in self._library("ImageLibrary", list(scene.images.values())):
                xml.write(branch("Image", values.anchor(image.anchor), image, href=self.href_of(image)))
            for table in pex_tables(scene.tables):
                xml.write(table)
            for light in self._library("LightLibrary", scene.lights):
                xml.write(leaf("Light", light))
            for material in self._library("MaterialLibrary", list(scene.materials.values())):
                xml.write(leaf("Material", material))
            for style in self._library("LightPointStyleLibrary", list(scene.light_point_styles.values())):
                xml.write(leaf("LightPointStyle", style))
            for r, g, b in self._library("ColourTable", scene.colours):
                xml.write(leaf("Colour", r=r, g=g, b=b))
            for id, appearance in self._library("PropertySetLibrary", list(scene.property_sets.items())):
                xml.write(branch("PropertySet", values.appearance_parts(appearance), appearance, id=id))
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
            self.xml.write(leaf("Use", ref=f"n{index}"))
        else:
            self._node(index)

    def _node(self, index: int, **fields: str) -> None:
        nodes, node = self.scene.nodes, self.scene.nodes[index]
        if isinstance(node, External):
            fields["href"] = self.href_of(node)
        tag = type(node).__name__
        with self.xml.element(tag, attributes(tag, node, node.appearance, **fields)):
            self.xml.write("".join(_node_parts(node)))
            positions = self.scene.primitives.position
            children = () if isinstance(node, Instance) else node.children
            for _, write, item in heapq.merge(
                ((positions[row], self.primitive_writer.write, row) for row in self.node_rows.get(index, ())),
                ((nodes[child].position or 0, self._child, child) for child in children),
                key=itemgetter(0),
            ):
                write(item)
