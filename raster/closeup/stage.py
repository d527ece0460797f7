"""A scene in the level of detail and the switch states that hold some node."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...geometry.levels import Levels, lod_of
from ...geometry.states import is_selector, masks_showing
from ...geometry.vectors import box_diagonal
from ...schema.base import Array
from ...schema.nodes import Geometry
from ...schema.scene import Scene
from ...schema.settings import MOST_LEVELS
from ..marks import ERROR, Marks
from ..options import Options
from ..scene.assembly import assemble
from ..scene.backdrop import without_backdrop
from ..scene.mesh import Mesh
from ..scene.selection import Selection

_MOST_EXTERNALS = 50


class State(NamedTuple):
    level: int
    forced: frozenset[int]  # the nodes that this level and the switches' current masks would leave out
    marked: frozenset[int]  # the nodes whose faults are on features or externals, which have no rows


def state_showing(scene: Scene, path: list[int], marked: frozenset[int]) -> tuple[State, list[str]]:
    """`path` has the nodes from a top downwards. Also returns what is to be said of that state."""
    nodes, levels = scene.nodes, Levels(scene.nodes)
    parents = [None, *(nodes[index] for index in path[:-1])]
    siblings = [scene.roots if parent is None else parent.children for parent in parents]
    choices = [(index, among) for index, among in zip(path, siblings, strict=True) if lod_of(nodes[index])]
    count = min(max((levels.count(among) for _, among in choices), default=0) + 1, MOST_LEVELS)
    level = max(range(count), key=lambda level: sum(index in levels.shown(among, level) for index, among in choices))
    selection, forced = Selection(scene, Options(lod=level)), set()
    notes = [f"level of detail {level}"] if level else []
    for index, among, parent in zip(path, siblings, parents, strict=True):
        if index in selection.shown(among, parent):
            continue
        forced.add(index)
        if is_selector(parent):
            notes.append(_choice(parent, among.index(index)))
    return State(level, frozenset(forced), marked), notes


def _choice(parent: Geometry, child: int) -> str:
    if parent.switch is None:
        return f"frame {child} of {parent.name or 'an animation'}"
    name = f"switch {parent.name}" if parent.name else "a switch"
    if numbers := masks_showing(parent.switch, child):
        return f"{name} at mask {parent.switch.masks[numbers[0]].name or numbers[0]}"
    return f"a child that no mask of {name} shows"


def has_too_many_externals(scene: Scene) -> bool:
    """Then only those at fault are drawn, or each finding of a master would load a whole terrain."""
    return len({external.file.href for external in scene.externals.values()}) > _MOST_EXTERNALS


@dataclass
class Stage:
    mesh: Mesh  # with the hidden polygons too
    overviews: dict[object, Image.Image] = field(default_factory=dict)

    @classmethod
    def of(cls, scene: Scene, state: State) -> "Stage | None":
        if has_too_many_externals(scene):
            left_out = scene.externals.keys() - state.marked
            nodes = [Geometry() if index in left_out else node for index, node in enumerate(scene.nodes)]
            scene = scene.model_copy(update={"nodes": tuple(nodes)})
        marks = Marks(np.zeros(0, np.int8), dict.fromkeys(state.marked, ERROR))
        options, unmarked = Options(lod=state.level), Marks(marks.rows)
        mesh = assemble(scene, options, lambda each: marks if each is scene else unmarked, [], state.forced)
        if mesh is None:
            return None
        # Billboards stand as they were modelled, which is where their findings say that they are.
        return cls(replace(mesh, billboards=mesh.billboards[:0], billboard_frames=mesh.billboard_frames[:0]))

    @cached_property
    def is_visible(self) -> Array:
        return ~self.mesh.of_shader("is_hidden", np.arange(len(self.mesh.count)))

    @cached_property
    def visible(self) -> Mesh:
        return self.mesh if self.is_visible.all() or not self.is_visible.any() else self.mesh.only(self.is_visible)

    @cached_property
    def model(self) -> Mesh:
        return without_backdrop(self.visible)

    @cached_property
    def model_size(self) -> float:
        return box_diagonal(self.model.position) or 1.0
