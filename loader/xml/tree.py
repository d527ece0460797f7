"""Reading the node elements, and joining up the ones that name each other."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...schema.faults import Fault, Place
from ...schema.nodes import (
    Animation,
    External,
    Feature,
    Geometry,
    Instance,
    LevelOfDetail,
    LightPointSystem,
    Model,
    Node,
)
from ..context import Context
from ..cycles import cut_cycles
from .appearances import AppearanceReader
from .outline import NODE_LIBRARIES, Outline
from .primitives import PrimitiveReader
from .references import References
from .values import ValueReader, build, fields_of, read_dof, read_switch, read_transform, vector
from .vocabulary import Element

_NODES: dict[str, type[Node]] = {node.__name__: node for node in (Geometry, Feature, Model, Instance, External)}
_PARTS: dict[str, tuple[str, Callable[[Element], Any]]] = {
    "Transform": ("transform", read_transform),
    "LevelOfDetail": ("lod", partial(build, LevelOfDetail)),
    "Switch": ("switch", read_switch),
    "DegreeOfFreedom": ("dof", read_dof),
    "Animation": ("animation", partial(build, Animation)),
    "LightPointSystem": ("light_system", partial(build, LightPointSystem)),
}


class NodeBuilder:
    """A child is held as its index, or as its <Use> element until every id is known."""

    def __init__(
        self,
        context: Context,
        values: ValueReader,
        appearance_reader: AppearanceReader,
        references: References,
        outline: Outline,
        primitives: PrimitiveReader,
    ) -> None:
        self._context, self._values, self._appearance_reader = context, values, appearance_reader
        self._references, self._outline, self._primitives = references, outline, primitives
        self.models: dict[str, int] = {}
        self.faults: list[Fault] = []
        self._shared: dict[str, int] = {}
        self._drafts: list[tuple[type[Node], dict[str, Any]]] = []

    def read(self, root: Element) -> tuple[list[Node], list[int]]:
        """All the nodes, and the roots."""
        tops: list[int | Element] = []
        for element in root:
            if element.tag in NODE_LIBRARIES:
                for member in element:
                    if member.get("id") is None:
                        message = f'<{member.tag!s}> in a <NodeLibrary> lacks the attribute "id"'
                        cause = f'<{member.tag!s}> in a <NodeLibrary> lacks the attribute "id"'
                        help = "add one, so that a <Use> can name it"
                        self._values.complaints.add(member, message, help, cause=cause)
                    self._node(member)
            elif element.tag in _NODES or element.tag == "Use":
                tops.append(self._node(element))
        self._drafts.reverse()  # to let go of each as its node is made
        nodes = [self._finish(index, *self._drafts.pop()) for index in range(len(self._drafts))]
        roots = self._resolved(tops, None)
        if self.models or self._shared:
            self.faults += cut_cycles(nodes, [*roots, *self.models.values()])
        return nodes, roots

    def _node(self, element: Element) -> int | Element:
        if element.tag == "Use":
            return element
        index, kind, attributes = len(self._drafts), _NODES[str(element.tag)], fields_of(element)
        fields = {name: value for name, value in attributes.items() if name in kind.model_fields}
        line, appearance = self._values.line_of(element), self._appearance_reader.appearance(element)
        self._references.require_all(appearance, self._appearance_reader.function_lines(element), line, index)
        fields |= {"position": line, "appearance": appearance}
        self._drafts.append((kind, fields))
        if id := attributes.get("id"):
            ids = self.models if kind is Model else self._shared
            if ids.setdefault(id, index) != index:
                message = f'the id "{id}" is used twice'
                cause = f'the id "{id}" is used twice'
                self._values.complaints.add(element, message, "give each its own id", cause=cause)
        if kind is External:
            fields["file"] = self._context.find(attributes["href"])
        for part in element.iterchildren(*_PARTS):
            name, read = _PARTS[str(part.tag)]
            if name in fields:
                self._values.only(element, str(part.tag))
            fields[name] = read(part)
        if kind is Geometry:
            fields["tables"] = [self._values.table(table) for table in element.iterchildren("TextureCoordinateTable")]
        elif kind is Feature:
            fields["locations"] = [vector(location) for location in element.iterchildren("Location")]
        fields["children"] = self._children(element, index, counted="switch" in fields or "animation" in fields)
        return index

    def _children(self, element: Element, index: int, counted: bool) -> list[int | Element]:
        children: list[int | Element] = []
        for child in element.iterchildren("Use", *_NODES):
            children += self._place_primitives(index, counted)
            children.append(self._node(child))
        return [*children, *self._place_primitives(index, counted)]

    def _place_primitives(self, index: int, counted: bool) -> list[int]:
        """Those up to the next child node. If children are counted, each gets a node; these are returned."""
        first = len(self._drafts)
        for row in self._primitives.unplaced(self._outline.next_count()):
            if counted and not self._primitives.is_subface(row):
                index = len(self._drafts)
                self._drafts.append((Geometry, {"position": self._primitives.line(row), "children": []}))
            self._primitives.place(row, index, self._references)
        return list(range(first, len(self._drafts)))

    def _finish(self, index: int, kind: type[Node], fields: dict[str, Any]) -> Node:
        fields["children"] = self._resolved(fields["children"], index)
        if kind is Instance:
            if fields["model"] in self.models:
                fields["children"] = [self.models[fields["model"]]]
            else:
                id = fields["model"]
                self._undefined(f'model "{id}"', "ModelLibrary", fields["position"], index, cause=f'model "{id}"')
        return kind(**fields)

    def _resolved(self, children: list[int | Element], parent: int | None) -> list[int]:
        indices = []
        for child in children:
            if isinstance(child, int):
                indices.append(child)
            elif (id := child.attrib["ref"].strip()) in self._shared:
                indices.append(self._shared[id])
            else:
                line = self._values.line_of(child)
                self._undefined(f'node "{id}"', "NodeLibrary", line, parent, cause=f'node "{id}"')
        return indices

    def _undefined(self, what: str, library: str, line: int, node: int | None, *, cause: str) -> None:
        fault = Fault(
            rule="undefined-instance",
            cause=cause,
            message=f"{what} is not defined",
            help=f"correct the id, or add it to the <{library}>",
            places=(Place(position=line, node=node),),
        )
        self.faults.append(fault)
