"""Which nodes are drawn mirrored. Two mirrors cancel, and a shared node may be drawn both ways."""

import math
from enum import IntFlag

from ..schema.nodes import Geometry, Node
from ..schema.scene import Scene

_FLAT = 1e-7  # a matrix that flattens has no handedness, whichever way its determinant was rounded


class Handedness(IntFlag):
    KEPT = 1
    MIRRORED = 2
    BOTH = 3

    def then(self, other: "Handedness") -> "Handedness":
        if Handedness.BOTH in (self, other):
            return Handedness.BOTH
        return Handedness.KEPT if self == other else Handedness.MIRRORED


def _mirrors(matrix: tuple[float, ...]) -> bool:
    a, b, c, _, d, e, f, _, g, h, i, _, _, _, _, w = matrix
    determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    if w < 0:
        determinant = -determinant
    return determinant < 0 and -determinant > _FLAT * math.hypot(a, b, c) * math.hypot(d, e, f) * math.hypot(g, h, i)


def own_handedness(node: Node) -> Handedness:
    """What a node's transform and degree of freedom do to it. Every second copy by a mirror is mirrored."""
    is_mirrored = node.transform is not None and _mirrors(node.transform.matrix)
    if is_mirrored and node.transform and node.transform.copies:
        return Handedness.BOTH
    if type(node) is Geometry and node.dof:
        scales = {motion.kind: motion.current for motion in node.dof.motions if motion.kind.startswith("scale")}
        is_mirrored ^= math.prod(scales.values()) < 0
    return Handedness.MIRRORED if is_mirrored else Handedness.KEPT


def inherited_handedness(scene: Scene) -> dict[int, Handedness]:
    """By node, parents first: what the nodes above do to it, along all its paths."""
    from_parents = dict.fromkeys(scene.roots, Handedness.KEPT)
    inherited = {}
    for index in scene.parents_first(with_models=True):
        node = scene.nodes[index]
        inherited[index] = from_parents.get(index, Handedness.KEPT)
        if node.children:
            inside = inherited[index].then(own_handedness(node))
            for child in node.children:
                from_parents[child] = from_parents.get(child, inside) | inside
    return inherited
