"""The nodes of a transmittal: one for each environment root, model, aggregate, instance and feature."""

from collections import Counter
from typing import Any

import numpy as np

from ...schema.appearance import PLAIN, Appearance
from ...schema.base import Array
from ...schema.nodes import Animation, Feature, Geometry, Instance, Model, Node, Switch, SwitchMask, Transform
from .appearances import AppearanceReader
from .branches import active_branch, read_levels
from .classes import CODES, FEATURE, GEOMETRY_GROUP, HIERARCHY, INSTANCE, UNKNOWNS, kinds
from .frames import SpatialReferenceFrames
from .locations import Locations
from .objects import Objects
from .outlines import FeatureOutlines
from .transformations import TRANSFORMATION, read_matrix

MODEL_PART = kinds("Geometry Model", "Feature Model")  # what an instance names, so each is a Model of the scene
_FEATURE_KINDS = {"Point Feature": "point", "Linear Feature": "linear", "Areal Feature": "areal"}
_ALTERNATIVES = ("State Related", "Time Related", "Alternate Hierarchy Related")
_HIDDEN = Appearance(hidden=True)


def _transform(matrix: Array | None) -> Transform | None:
    return None if matrix is None else Transform(matrix=matrix.ravel().tolist())


class NodeBuilder:
    def __init__(
        self,
        objects: Objects,
        frames: SpatialReferenceFrames,
        locations: Locations,
        appearance_reader: AppearanceReader,
    ) -> None:
        self._objects, self._frames, self._locations = objects, frames, locations
        self._outlines = FeatureOutlines(objects, locations)
        environments = objects.every(kinds("Environment Root")).tolist()
        parts = objects.in_use(MODEL_PART).tolist()
        self._model_ids = {id: f"model-{number}" for number, id in enumerate(parts, 1)}
        self.index: dict[int, int] = {}  # by object
        self._names: dict[int, str] = {}
        self._branches: dict[int, list[tuple[int, int]]] = {}
        self._number([*environments, *parts])
        self._added: list[Node] = []  # nodes that no object stands for, numbered after the others
        appearances = appearance_reader.of_groups(np.array(list(self.index), np.int64))
        nodes = [self._node(id, appearance) for id, appearance in zip(self.index, appearances, strict=True)]
        self.models = {name: self.index[id] for id, name in self._model_ids.items()}
        self.roots = [self.index[id] for id in environments] or self._show_models(nodes)
        self.nodes = nodes + self._added

    @property
    def primitive_holders(self) -> dict[int, int]:
        return {id: index for id, index in self.index.items() if GEOMETRY_GROUP[self._objects.code[id]]}

    def _number(self, tops: list[int]) -> None:
        """Objects have no names, so each is called by its class; and by its place, if it has siblings of that class."""
        stack = self._named(tops)
        while stack:
            id, name = stack.pop()
            if id not in self.index:
                self.index[id], self._names[id] = len(self.index), name
                is_leaf = INSTANCE[self._objects.code[id]]
                self._branches[id] = [] if is_leaf else self._objects.components.linked(id, HIERARCHY)
                stack += self._named([child for child, _ in self._branches[id]])

    def _named(self, siblings: list[int]) -> list[tuple[int, str]]:
        names = list(map(self._objects.name, siblings))
        totals, seen, named = Counter(names), Counter[str](), []
        for id, name in zip(siblings, names, strict=True):
            seen[name] += 1
            named.append((id, f"{name} {seen[name]}" if totals[name] > 1 else name))
        return named[::-1]

    def _add(self, node: Node) -> int:
        self._added.append(node)
        return len(self.index) + len(self._added) - 1

    def _show_models(self, nodes: list[Node]) -> list[int]:
        """With no environment, the scene is an instance of each model that no other one places."""
        placed = {node.model for node in nodes if isinstance(node, Instance)}
        return [
            self._add(Instance(model=name, children=(self.index[id],), transform=self._upright(id)))
            for id, name in self._model_ids.items()
            if name not in placed
        ]

    def _upright(self, id: int) -> Transform | None:
        return _transform(self._frames.of(id).upright)

    def _node(self, id: int, appearance: Appearance) -> Node:
        objects, name = self._objects, self._objects.name(id)
        fields: dict[str, Any] = {"name": self._names[id], "position": int(objects.address[id])}
        if transformation := objects.components.one(id, TRANSFORMATION):
            fields["transform"] = _transform(read_matrix(objects, self._locations, transformation))
        if INSTANCE[objects.code[id]]:
            return self._instance(id, fields)
        fields |= {"appearance": appearance, "children": [self.index[child] for child, _ in self._branches[id]]}
        if id in self._model_ids:
            return Model(**fields | {"id": self._model_ids[id], "name": model_name(objects, int(objects.parent[id]))})
        if name == "Environment Root":  # it can hold no functions, whatever else is missing from it
            return Geometry(**fields | {"transform": self._upright(id), "appearance": PLAIN})
        if name in _FEATURE_KINDS:
            return self._feature(id, fields | {"kind": _FEATURE_KINDS[name]})
        kind = Feature if FEATURE[objects.code[id]] else Geometry
        return kind(**fields | self._organised(id, kind, fields["children"]))

    def _instance(self, id: int, fields: dict[str, Any]) -> Node:
        objects = self._objects
        if model := objects.associates.one(id, MODEL_PART):
            return Instance(model=self._model_ids[model], children=(self.index[model],), **fields)
        if not objects.associates.one(id, UNKNOWNS):
            message = "{} is associated with no model"
            cause = "{} is associated with no model"
            objects.add_fault("undefined-instance", message, "associate it with one", [id], cause=cause)
        return Geometry(**fields)

    def _feature(self, id: int, fields: dict[str, Any]) -> Feature:
        """A feature of the scene has one outline, so any others become its children."""
        first, *others = self._outlines.of(id) or [[]]
        parts = (Feature(kind=fields["kind"], locations=outline, position=fields["position"]) for outline in others)
        return Feature(**fields | {"locations": first, "children": [*fields["children"], *map(self._add, parts)]})

    def _organised(self, id: int, kind: type[Geometry | Feature], children: list[int]) -> dict[str, Any]:
        """What a link says holds for one use of a branch, so it goes on a node between the two."""
        objects, name, links = self._objects, self._objects.name(id), [link for _, link in self._branches[id]]

        def above(child: int, link: int, **fields: Any) -> int:
            return self._add(kind(children=(child,), position=int(objects.address[link or id]), **fields))

        if name.startswith("LOD Related"):
            levels = zip(children, links, read_levels(objects, id, links), strict=True)
            return {"children": [above(child, link, lod=level) for child, link, level in levels]}
        if name.startswith(_ALTERNATIVES):
            shown = active_branch(objects, id, links) if name.startswith("State") else 0
            if kind is Geometry:
                return {"switch": Switch(current=shown, masks=[SwitchMask(show=(n,)) for n in range(len(children))])}
            branches = []
            for number, (child, link) in enumerate(zip(children, links, strict=True)):
                branches.append(child if number == shown else above(child, link, appearance=_HIDDEN))
            return {"children": branches}
        return {"animation": Animation()} if name.startswith("Animation") else {}


def model_name(objects: Objects, model: int) -> str:
    if objects.code[model] != CODES["Model"]:
        return ""
    with objects.fields(model) as fields:
        return fields.string()
