"""What is drawn, as a tree. glTF lets nodes share a mesh, but not a child."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from ...geometry.transforms import placements
from ...raster.options import FARTHEST, Options
from ...raster.scene.draw_graph import DrawGraph, DrawNode, PlacedFile, PlacedNode, draw_graph
from ...raster.scene.placing import FILE, HOLDER, WORLD, holds_anchors
from ...raster.scene.selection import Selection
from ...schema import limits
from ...schema.appearance import Appearance
from ...schema.base import Array
from ...schema.faults import LoadError, refusal
from ...schema.nodes import Node
from ...schema.scene import Scene
from .axes import in_gltf


class EveryState(Selection):
    """Shows every level, switch child and frame, and remembers which of them a preview would leave out."""

    def __init__(self, scene: Scene, options: Options) -> None:
        super().__init__(scene, options)
        self.left_out: set[tuple[int, int]] = set()  # the id of the parent, and the child

    def shown(self, siblings: Sequence[int], parent: Node | None = None) -> list[int]:
        chosen = set(super().shown(siblings, parent))
        self.left_out |= {(id(parent), index) for index in siblings if index not in chosen}
        return list(siblings)


@dataclass(eq=False)
class Part:
    """The primitives of one node, as all the placements that can share a mesh have them."""

    file: PlacedFile
    placed: PlacedNode
    is_mirrored: bool


class TreeNode(NamedTuple):
    drawn: DrawNode
    parent: int  # an earlier node, or -1
    copy: int
    matrix: Array | None  # this and `world` are in glTF's coordinates
    world: Array
    part: Part | None

    @property
    def number(self) -> int:
        """In its file's `nodes`."""
        return self.drawn.file.visits.node[self.drawn.visit]

    @property
    def node(self) -> Node:
        return self.drawn.node


@dataclass
class Tree:
    """Parents come first."""

    nodes: list[TreeNode] = field(default_factory=list)
    parts: dict[Hashable, Part] = field(default_factory=dict)


def too_many(limit: int, what: str) -> LoadError:
    message = f"the scene has more than {limit:,} {what}, the limit for glTF"
    return refusal("limit-exceeded", message, "take a file that it refers to, or convert one coarser level with --lod")


@np.errstate(all="ignore")
def expand(scene: Scene, options: Options, all_states: bool, warnings: list[str]) -> Tree:
    graph = draw_graph(scene, options, None, warnings, EveryState if all_states else Selection)
    _refuse_if_too_many(graph)
    tree, frames_needed = Tree(), cache(_frames_needed)
    # With each node go the three matrices of its parent's placement, and whether those mirror.
    stack = [(drawn, -1, np.array([matrix] * 3), False) for drawn, matrix in reversed(graph.starts)]
    identity = np.eye(4)
    while stack:
        drawn, parent, outside, is_mirrored_outside = stack.pop()
        file, below = drawn.file, []
        own = placements(drawn.node)
        for copy, in_file in enumerate([None] if own is None else own):
            frames, is_mirrored = outside, is_mirrored_outside
            matrix, world = None, tree.nodes[parent].world if parent >= 0 else identity
            if in_file is not None:
                matrix = in_gltf(in_file, file.scene)
                world, frames = matrix @ world, in_file @ frames
                is_mirrored ^= bool(np.linalg.det(matrix) < 0)
                if not (np.abs([matrix, world]) < FARTHEST).all():
                    warnings.append(f"{file.scene.source.path.name}: nodes whose transform is not finite are left out")
                    continue
            if holds_anchors(file.visits, drawn.visit):
                frames = np.array([frames[WORLD], frames[FILE], identity])
            part = None
            if file.corners_at[drawn.visit]:
                key = drawn.part, is_mirrored, *(frames[n].tobytes() for n in frames_needed(file).get(drawn.visit, ()))
                if key not in tree.parts:
                    tree.parts[key] = Part(file, PlacedNode(drawn.visit, drawn.rows, frames[None], 0), is_mirrored)
                part = tree.parts[key]
            for child, entry in graph.edges[drawn]:
                inside = frames if entry is None else np.array([entry @ frames[WORLD], identity, identity])
                below.append((child, len(tree.nodes), inside, is_mirrored))
            tree.nodes.append(TreeNode(drawn, parent, copy, matrix, world, part))
        stack += reversed(below)
    if sum(part.file.corners_at[part.placed.visit] for part in tree.parts.values()) > limits.PLACED_CORNERS:
        raise too_many(limits.PLACED_CORNERS, "vertices")
    return tree


def _refuse_if_too_many(graph: DrawGraph) -> None:
    total = 0
    for _, count in graph.times_placed():
        total += count
        if total > limits.GLTF_NODES:
            raise too_many(limits.GLTF_NODES, "nodes with its instances placed")


def _frames_needed(file: PlacedFile) -> dict[int, list[int]]:
    """By visit: the matrices that its generated coordinates depend on. Where those differ, a mesh cannot be shared."""
    needed: dict[int, list[int]] = {}
    visits, uses = file.visits, file.visits.uses
    of_scope = [_frames_for(scope.appearance, file.scene) for scope in visits.scopes]
    for frame in (WORLD, FILE, HOLDER):
        needs_it = np.array([frame in frames for frames in of_scope])
        for visit in np.union1d(uses.visit[needs_it[uses.scope]], np.flatnonzero(needs_it[visits.scope])).tolist():
            needed.setdefault(visit, []).append(frame)
    return needed


def _frames_for(appearance: Appearance, scene: Scene) -> set[int]:
    frames = set()
    for function in appearance.functions:
        image = scene.images.get(function.image)
        if function.anchor:
            frames.add(HOLDER)
        elif image and image.anchor:
            frames.add(FILE)
    for side in scene.tables.sides(appearance.interior) if appearance.interior else ():
        if any(entry.parameterization.endswith("wc") for entry in scene.tables.textures_on(side)):
            frames.add(WORLD)
    return frames
