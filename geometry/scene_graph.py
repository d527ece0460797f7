"""The public view of a scene: its nodes with their paths, transforms and sizes. docs/api.md describes it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ..schema.arrays import starts_of
from ..schema.base import Array
from ..schema.columns import Columns, read_only
from ..schema.hierarchy import Hierarchy, kind_of
from ..schema.nodes import DegreeOfFreedom, Geometry, LevelOfDetail, Node, Switch
from ..schema.patterns import NodeKind
from ..schema.primitives import Primitive
from ..schema.scene import Scene
from .extent import triangles_by_level
from .instancing import Instancing, Placement
from .levels import lod_of
from .states import numbers_shown
from .subtrees import Subtrees
from .transforms import matrix_of


class SceneGraph:
    """Answers questions about one file's scene. It remembers what it works out, so make one and keep it."""

    def __init__(self, scene: Scene) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"SceneGraph takes a Scene, as `scenelint.load` gives, and not a {type(scene).__name__}")
        self.scene = scene

    def __reduce__(self) -> tuple[type["SceneGraph"], tuple[Scene]]:
        return SceneGraph, (self.scene,)

    def find(self, kind: NodeKind | Literal["any"] = "any", pattern: str = "*") -> list["NodeView"]:
        """Each node once, in the order of `info --tree`. Raises ValueError for an unknown kind or a bad pattern."""
        return [NodeView(self, index) for index in self._hierarchy.find(kind, pattern)]

    def node(self, index: int) -> "NodeView":
        """By its index in `scene.nodes`, such as a primitive's `node`."""
        return NodeView(self, range(len(self.scene.nodes))[index])

    def path_of(self, primitive: Primitive | int) -> str:
        """As findings give it. Takes a primitive, or its row in `scene.primitives`."""
        row = primitive.row if isinstance(primitive, Primitive) else range(len(self.scene.primitives))[primitive]
        return self._hierarchy.primitive_path(row)

    @property
    def triangles(self) -> int:
        """Of every level of detail, switch state and frame, with instances placed."""
        return self._subtrees.scene_triangles()

    @property
    def triangles_by_level(self) -> list[int]:
        """At each level of detail, finest first."""
        return triangles_by_level(self.scene, self._subtrees.visits)

    @property
    def bounds(self) -> Array | None:
        """The low and the high corner of the box around the triangles; None if there are none."""
        return self._subtrees.scene_bounds()

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.scene.primitives)

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(self.scene)

    @cached_property
    def _instancing(self) -> Instancing:
        return Instancing(self.scene)

    @cached_property
    def _subtrees(self) -> Subtrees:
        return Subtrees(self.scene)

    @cached_property
    def _rows_by_node(self) -> tuple[Array, Array]:
        """The primitives in the order of their nodes, and where each node's begin."""
        nodes = self.scene.primitives.node
        return np.argsort(nodes, kind="stable"), starts_of(np.bincount(nodes, minlength=len(self.scene.nodes)))


@dataclass(frozen=True)
class NodeView:
    """One node of a SceneGraph, however many times it is placed."""

    _graph: SceneGraph
    index: int  # in `scene.nodes`

    def __repr__(self) -> str:
        return f"<{self.kind} {self.path!r}>"

    @property
    def _node(self) -> Node:
        return self._graph.scene.nodes[self.index]

    @property
    def kind(self) -> NodeKind:
        return kind_of(self._node)

    @property
    def name(self) -> str:
        return self._node.name

    @property
    def comment(self) -> str:
        return self._node.comment

    @property
    def path(self) -> str:
        """As findings give it: the first path to a shared node, and from its model to a node in one."""
        return self._graph._hierarchy.path(self.index)

    @property
    def parent(self) -> "NodeView | None":
        """The one on its `path`."""
        index = self._graph._hierarchy.first_parents.get(self.index, -1)
        return NodeView(self._graph, index) if index >= 0 else None

    @property
    def children(self) -> list["NodeView"]:
        return [NodeView(self._graph, child) for child in self._node.children]

    @property
    def rows(self) -> Array:
        """Of the primitives that it holds itself, in `scene.primitives` and in the columns."""
        rows, starts = self._graph._rows_by_node
        return read_only(rows[starts[self.index] : starts[self.index + 1]])

    @property
    @np.errstate(all="ignore")
    def matrix(self) -> Array:
        """4 x 4 for row vectors, to its parent's coordinates. A degree of freedom is at its current values."""
        return matrix_of(self._node)

    @property
    def placements(self) -> list[Placement]:
        """One for each time that it is drawn. Raises LoadError if they are too many to list."""
        return self._graph._instancing.placements(self.index)

    @property
    def world_transform(self) -> Array:
        """Raises ValueError unless it is placed exactly once."""
        found = self.placements
        if len(found) != 1:
            raise ValueError(f"{self} is placed {len(found):,} times; each of its `placements` has a world transform")
        return found[0].world_transform

    @property
    def triangles(self) -> int:
        """At and below it, in one placement."""
        return self._graph._subtrees.triangles(self.index)

    @property
    def bounds(self) -> Array | None:
        """The box in the world around the triangles at and below it, in all its placements."""
        return self._graph._subtrees.bounds(self.index)

    @property
    def lod(self) -> LevelOfDetail | None:
        return lod_of(self._node)

    @property
    def switch(self) -> Switch | None:
        """Its masks show only children that are there: OpenFlight pads them to whole words, often with ones."""
        node = self._node
        if not (isinstance(node, Geometry) and node.switch):
            return None
        masks = []
        for mask in node.switch.masks:
            shown = numbers_shown(mask, len(node.children))
            masks.append(mask.model_copy(update={"show": tuple(shown)}))
        return node.switch.model_copy(update={"masks": tuple(masks)})

    @property
    def dof(self) -> DegreeOfFreedom | None:
        node = self._node
        return node.dof if isinstance(node, Geometry) else None
