"""Two versions of a scene from one camera, in the levels of detail and the switch states that show their changes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..geometry.draw_polygons import DrawPolygons
from ..geometry.states import is_selector, masks_showing
from ..geometry.vectors import SIX_DIRECTIONS, box_centre, box_diagonal
from ..schema.base import Array
from ..schema.hierarchy import Hierarchy
from ..schema.nodes import Geometry
from ..schema.scene import Scene
from .closeup.stage import state_showing
from .marks import ERROR, GREEN, WARNING, Marks
from .options import Options
from .picture import blank
from .pipeline.camera import Camera, aim
from .pipeline.frame import camera_for, draw_frame
from .scene.assembly import HEADLIGHT, assemble
from .scene.mesh import Mesh
from .scene.selection import Selection

SIZE = (800, 600)
ADDED, REMOVED, CHANGED = GREEN, ERROR, WARNING

_MOST_STATES = 3
_NODES_TRIED = 200
_SMALL = 0.2  # of the model's size; such a change also gets a closer view
_SURROUNDINGS = 1.5  # in sizes of the change, from its centre


class ChangedScene(NamedTuple):
    scene: Scene | None
    only_here: list[Sequence[int]]  # the rows that each change adds, or removes
    changed: list[Sequence[int]]


class ChangeView(NamedTuple):
    title: str
    plain: list[Image.Image]  # the old and the new
    painted: list[Image.Image]  # likewise; none if no face in sight has changed


class _State(NamedTuple):
    level: int = 0
    masks: tuple[tuple[str, int], ...] = ()

    @property
    def title(self) -> str:
        level = [f"level of detail {self.level}"] if self.level else []
        return ", ".join([*level, *(f"switch {name} at mask {mask}".replace("  ", " ") for name, mask in self.masks)])


def change_views(old: ChangedScene, new: ChangedScene, masks: Iterable[tuple[str, int]]) -> Iterator[ChangeView]:
    """`masks` are worth a view too: each is the path of a new switch, and a number.

    Raises LoadError for a scene past the limits.
    """
    scenes = [old.scene, new.scene]
    marks = [_marks(old, REMOVED), _marks(new, ADDED)]
    with_marks = chain(*(_states(scene, each) for scene, each in zip(scenes, marks, strict=True) if scene))
    with_masks = _states_at_masks(new.scene, list(masks)) if new.scene else ()
    states = sorted({*with_marks, *with_masks}) or [_State()]
    for state in states[:_MOST_STATES]:
        yield from _views_in(state, scenes, marks)


def _marks(side: ChangedScene, mark: int) -> Marks:
    if side.scene is None:
        return Marks(np.zeros(0, np.int8))
    polygons, count = DrawPolygons(side.scene), len(side.scene.primitives)
    rows = np.zeros(count + len(polygons.row_of_feature), np.int8)
    for value, lists in ((CHANGED, side.changed), (mark, side.only_here)):
        for some in lists:
            rows[np.asarray(some, np.int64)] = value
    return Marks(rows[:count], {node: int(rows[row]) for node, row in polygons.row_of_feature.items() if rows[row]})


def _states(scene: Scene, marks: Marks) -> Iterator[_State]:
    """One that shows each node with marked faces."""
    parents = Hierarchy(scene).first_parents
    nodes = [*np.unique(scene.primitives.node[marks.rows > 0]).tolist(), *marks.nodes]
    for node in nodes[:: len(nodes) // _NODES_TRIED + 1]:
        yield _state_of(scene, parents, node)


def _states_at_masks(scene: Scene, masks: list[tuple[str, int]]) -> Iterator[_State]:
    if not masks:
        return
    hierarchy = Hierarchy(scene)
    switches = [index for index in hierarchy.first_parents if is_selector(scene.nodes[index])]
    by_path = {hierarchy.path(index): index for index in reversed(switches)}
    for path, number in masks:
        if (index := by_path.get(path)) is not None:
            state = _state_of(scene, hierarchy.first_parents, index)
            yield _State(state.level, (*state.masks, (scene.nodes[index].name, number)))


def _state_of(scene: Scene, parents: dict[int, int], node: int) -> _State:
    """One that shows the node."""
    path = [node]
    while (above := parents.get(path[-1], -1)) >= 0:
        path.append(above)
    state, _ = state_showing(scene, path[::-1], frozenset())
    masks = (_mask_showing(scene, parents[index], index) for index in sorted(state.forced) if parents[index] >= 0)
    return _State(state.level, tuple(filter(None, masks)))


def _mask_showing(scene: Scene, parent: int, child: int) -> tuple[str, int] | None:
    node = scene.nodes[parent]
    if not (isinstance(node, Geometry) and node.switch):
        return None
    numbers = masks_showing(node.switch, node.children.index(child))
    return (node.name, numbers[0]) if numbers else None


def _views_in(state: _State, scenes: list[Scene | None], marks: list[Marks]) -> Iterator[ChangeView]:
    options = Options(size=SIZE)
    plain = [assemble(scene, _options_for(scene, state), None, []) if scene else None for scene in scenes]
    if not (drawn := [mesh for mesh in plain if mesh]):
        return
    _light_alike(drawn)
    painted = []
    if any(each.rows.any() or each.nodes for each in marks):
        painted = [_painted(scene, each, state) if scene else None for scene, each in zip(scenes, marks, strict=True)]
    points = [mesh.points_at(mesh.mark[mesh.polygon] > 0) for mesh in painted if mesh]
    if not any(map(len, points)):
        painted = []

    def view(title: str, camera: Camera) -> ChangeView:
        images = (
            [_image(mesh, scene, camera, options) for mesh, scene in zip(meshes, scenes, strict=False)]
            for meshes in (plain, painted)
        )
        return ChangeView(", ".join(filter(None, [title, state.title])), *images)

    yield view("Whole model", camera_for(drawn[0], options, drawn[1:]))
    if painted and (camera := _closer(np.concatenate(points), drawn, options)):
        yield view("Close up", camera)


def _options_for(scene: Scene, state: _State) -> Options:
    """Without the masks that this version lacks, or whose switches it does not draw. A preview would refuse those."""
    selection = Selection(scene, Options(lod=state.level, switch=dict(state.masks)))
    shown = set(selection.shown(scene.roots) if scene.roots else scene.models.values())
    for index in scene.parents_first(with_models=True) if state.masks else ():
        if index in shown:
            shown.update(selection.shown(scene.nodes[index].children, scene.nodes[index]))
    return Options(lod=state.level, switch={name: mask for name, mask in state.masks if name in selection.switches_set})


def _light_alike(meshes: list[Mesh]) -> None:
    """If one version alone got the headlight of an unlit solid, all its faces would seem to have changed."""
    if any(shader.reflectance is HEADLIGHT for mesh in meshes for shader in mesh.shaders):
        for mesh in meshes:
            mesh.shaders = [
                replace(shader, reflectance=HEADLIGHT) if shader.draw == "fill" and not shader.reflectance else shader
                for shader in mesh.shaders
            ]


def _painted(scene: Scene, marks: Marks, state: _State) -> Mesh | None:
    """Its externals are dimmed. Their changes are their own files'."""
    unmarked = Marks(marks.rows[:0])
    return assemble(scene, _options_for(scene, state), lambda each: marks if each is scene else unmarked, [])


def _closer(points: Array, meshes: list[Mesh], options: Options) -> Camera | None:
    """None unless the change is a small part of the picture."""
    size = box_diagonal(points)
    if not 0 < size < _SMALL * max(mesh.size for mesh in meshes):
        return None
    camera = aim(options, box_centre(points) + SIX_DIRECTIONS * size * _SURROUNDINGS)
    for mesh in meshes:
        camera = camera.reaching(mesh.position)
    return camera


def _image(mesh: Mesh | None, scene: Scene | None, camera: Camera, options: Options) -> Image.Image:
    if mesh is None or scene is None:
        return blank(options)
    return Image.fromarray(draw_frame(mesh, camera, scene.lights, options)[0])
