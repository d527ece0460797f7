"""What a node is beyond a group, for its `extras`. Lengths and points are in glTF's coordinates, as its mesh is."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from ...geometry.levels import Levels, lod_of
from ...geometry.states import is_selector, numbers_shown
from ...raster.scene.draw_graph import PlacedFile
from ...schema.base import Array, Vector
from ...schema.hierarchy import kind_of
from ...schema.nodes import DegreeOfFreedom, External, Geometry, Instance
from .axes import Json, to_gltf
from .tree import EveryState, TreeNode

_MOST_LEVELS = 64  # that are told apart among siblings


class Extras:
    def __init__(self, nodes: list[TreeNode]) -> None:
        self._nodes = nodes
        self._levels = cache(lambda file: Levels(file.scene.nodes))
        self._marks = cache(self._marks_of_children)

    def of(self, placed: TreeNode, origin: Array) -> Json:
        """`origin` is where the glTF node's own lies, in the coordinates that the file gives the node."""
        node, file = placed.node, placed.drawn.file
        metres = file.scene.metres_per_unit

        def point(vector: Vector) -> list[float | None]:
            return [_number(each) for each in (np.array(vector) @ to_gltf(file.scene)[:3, :3] - origin).tolist()]

        extras: Json = {}
        if (kind := kind_of(node)) != "group":
            extras["kind"] = kind
        if node.comment:
            extras["comment"] = node.comment
        if node.transform and node.transform.copies:
            extras["copy"] = placed.copy
        if lod := lod_of(node):
            lengths = {name: getattr(lod, name) for name in ("near", "far", "transition", "significant_size")}
            extras["lod"] = {name: _number(value * metres) for name, value in lengths.items()}
            extras["lod"] |= {"centre": point(lod.centre), "additive": lod.additive}
        if isinstance(node, Geometry):
            if node.switch:
                extras["switch"] = node.switch.model_dump()
            if node.animation:
                extras["animation"] = {name: _number(value) for name, value in node.animation}
            if node.dof:
                points = {name: point(getattr(node.dof, name)) for name in ("origin", "x_axis_point", "xy_plane_point")}
                extras["dof"] = points | {"motions": _motions(node.dof, metres)}
        elif isinstance(node, External):
            extras["external"] = {"file": node.file.href, "node": node.node}
        elif isinstance(node, Instance):
            extras["model"] = node.model
        above = self._nodes[placed.parent] if placed.parent >= 0 else None
        is_top = above is None or isinstance(above.node, External)
        return extras | self._marks(file, None if is_top or above is None else above.number).get(placed.number, {})

    def _marks_of_children(self, file: PlacedFile, index: int | None) -> dict[int, Json]:
        """The states that each child belongs to. None stands for the top of the file."""
        scene = file.scene
        parent = None if index is None else scene.nodes[index]
        children = parent.children if parent else scene.roots
        marks: dict[int, Json] = {child: {"level": level} for child, level in self._finest(file, children).items()}
        if is_selector(parent):
            for number, child in enumerate(children):
                marks.setdefault(child, {}).update({"child": number} | ({"masks": []} if parent.switch else {}))
            for number, mask in enumerate(parent.switch.masks if parent.switch else ()):
                for shown in numbers_shown(mask, len(children)):
                    marks[children[shown]]["masks"].append(number)
        if isinstance(file.selection, EveryState):
            for child in children:
                is_shown = (id(parent), child) not in file.selection.left_out
                if child in marks or not is_shown:
                    marks.setdefault(child, {})["shown"] = is_shown
        return marks

    def _finest(self, file: PlacedFile, siblings: Sequence[int]) -> dict[int, int | None]:
        """For each LOD node, the first value of `--lod` that shows it."""
        finest: dict[int, int | None] = {index: None for index in siblings if lod_of(file.scene.nodes[index])}
        levels, candidates = self._levels(file), list(finest)
        for level in reversed(range(min(levels.count(candidates), _MOST_LEVELS))):
            finest.update(dict.fromkeys(levels.shown(candidates, level), level))
        return finest


def _motions(dof: DegreeOfFreedom, metres: float) -> Json:
    motions: Json = {}
    for motion in dof.motions:
        unit = metres if motion.kind.startswith("translate") else 1
        values = {name: _number(getattr(motion, name) * unit) for name in ("current", "min", "max", "step")}
        motions[motion.kind] = values | {"limited": motion.limited}
    return motions


def _number(value: float) -> float | None:
    """JSON has no infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
