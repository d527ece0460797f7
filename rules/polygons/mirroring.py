"""One-sided polygons under transforms that mirror them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...geometry.mirrors import Handedness, inherited_handedness, own_handedness
from ...geometry.shells import Measures, components, joints_of, sides_of, total
from ...schema import limits
from ...schema.base import Array
from ...schema.faults import Fault, LoadError
from ...schema.nodes import External
from ...schema.scene import Scene
from ..engine.context import RuleContext
from ..engine.node_kinds import kinds_of
from ..engine.registry import rule
from .facing import is_one_sided, side_of_normals, without_back_to_back
from .matching import draw_groups

# What a unit of area counts for. A face that was wound to suit a mirror counts against.
_SURE, _LIKELY, _UNKNOWN, _SUITED = 10.0, 1.0, 0.01, -1.0
_LEVEL = 0.5  # of a shell's area, seen from above: it is ground or a roof
_FLAT = 1e-4  # a shell's volume, over that of a cube whose side has its area
_CEILING = 1e100  # nested instances multiply


def _votes_by_shape(context: RuleContext, chosen: Array, measures: Measures) -> Array:
    """By face. As a rule a surface is seen from above, or from where it bulges."""
    faces = context.faces
    joints = joints_of(faces, sides_of(faces, chosen, draw_groups(context, chosen)))
    joints = joints.only(joints.agree)
    shell = components(len(faces), joints.one, joints.other)
    area, volume = total(shell, measures.area), total(shell, measures.volumes(shell))
    upwards = total(shell, measures.area_vector[2])
    bulges = np.abs(volume) > _FLAT * area**1.5
    is_level = np.abs(upwards) > _LEVEL * area
    is_solid = measures.is_closed(shell, joints) & (volume > 0)
    cases = [is_solid, is_level & (upwards > 0), is_level, bulges & (volume > 0), bulges]
    return np.select(cases, [_SURE, _LIKELY, _SUITED, _LIKELY, _SUITED], _UNKNOWN)


def _own_votes(context: RuleContext, nodes: Sequence[int]) -> list[float]:
    """By node: above 0 if the faces of a given one are wound to be seen as they are, without a mirror."""
    faces = context.faces
    chosen = faces.having(is_one_sided)
    chosen = without_back_to_back(context, chosen[np.isin(faces.nodes(chosen), nodes)])
    side, measures = side_of_normals(context, chosen), Measures(faces, chosen)
    votes = np.where(side > 0, _SURE, _SUITED)
    if not side[chosen].all():
        votes = np.where(side == 0, _votes_by_shape(context, chosen, measures), votes)
    by_node = np.bincount(faces.nodes(chosen), (votes * measures.area)[chosen], len(context.scene.nodes))
    result: list[float] = by_node.tolist()
    return result


class _Tally:
    """Sums the votes below nodes, external files included: those of faces as they are, and of those mirrored there."""

    def __init__(self) -> None:
        self._externals: dict[tuple[Path | None, str | None], Array] = {}

    def inside(self, context: RuleContext, tops: Sequence[int], depth: int = 0) -> dict[int, Array]:
        """By node, without the node's own transform."""
        scene = context.scene
        order = scene.at_and_below(tops)
        own = _own_votes(context, order)
        sums: dict[int, Array] = {}
        for index in reversed(order):
            node = scene.nodes[index]
            votes = np.array([own[index], 0.0])
            if type(node) is External and depth < limits.EXTERNAL_DEPTH:
                votes += self._of_external(scene, node, depth + 1)
            for child in node.children:
                votes += _outside(scene, child, sums[child])
            sums[index] = votes.clip(-_CEILING, _CEILING)
        return sums

    def _of_external(self, parent: Scene, external: External, depth: int) -> Array:
        key = external.file.path, external.node
        if key not in self._externals:
            self._externals[key] = np.zeros(2)  # which also ends a cycle
            try:
                scene = parent.load_external(external)
                named = [index for index, node in enumerate(scene.nodes) if node.name == external.node]
                tops = scene.roots if external.node is None else named[:1]
                sums = self.inside(RuleContext(scene), tops, depth)
            except LoadError:
                return self._externals[key]  # the reference, or the file's own check, says why
            self._externals[key] = sum((_outside(scene, top, sums[top]) for top in tops), np.zeros(2))
        return self._externals[key]


def _outside(scene: Scene, index: int, inside: Array) -> Array:
    """A node's votes as its parent has them."""
    handedness = own_handedness(scene.nodes[index])
    if handedness is Handedness.BOTH:
        return np.full(2, inside.sum())
    return inside if handedness is Handedness.KEPT else inside[::-1]


@rule("warning", family="polygons")
def mirrored_polygons(context: RuleContext) -> Iterator[Fault]:
    """A transform mirrors one-sided polygons, which turns them inside out.

    A mirror reverses the order in which the vertices appear, so a runtime culls the outside and draws the inside. A
    matrix mirrors if it scales one axis, or all three, by a negative number, and so does a degree of freedom. Instances
    and external files below it count too.

    Not reported: two mirrors that cancel, polygons that are two-sided or stand back to back, and those that are wound
    backwards to suit the mirror. That is told by their normals if they are lit, and otherwise by their shape. A file is
    judged without the transforms of the files above it, so its own mirror is reported even if a parent's cancels it.

    Mirror the vertices themselves and reverse their order, in a copy if the part is shared. Or make it two-sided.
    """
    scene, kinds = context.scene, kinds_of(context)
    moving = sorted({*kinds.transforms, *kinds.dofs})
    mirrors = [index for index in moving if own_handedness(scene.nodes[index]) is not Handedness.KEPT]
    if not mirrors:
        return
    inherited = inherited_handedness(scene)
    mirrors = [index for index in mirrors if inherited.get(index, Handedness.MIRRORED) is not Handedness.MIRRORED]
    votes = _Tally().inside(context, mirrors)
    polygon = scene.source.format.polygon
    for index in mirrors:
        if votes[index][0] > 0:
            message = f"the transform mirrors one-sided {polygon}s, so they are drawn inside out"
            help = f"mirror the vertices instead and reverse their order, or make the {polygon}s two-sided"
            yield context.node_fault(index, message, help, cause="")
