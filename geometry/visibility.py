"""When a node is shown, and where it stands at those times."""

import math
from collections import defaultdict
from collections.abc import Collection, Container, Sequence
from typing import NamedTuple

import numpy as np

from ..schema import limits
from ..schema.base import Array
from ..schema.faults import Fault, LoadError, Place
from ..schema.nodes import Geometry, Node
from ..schema.scene import Scene
from .levels import lod_of
from .states import is_selector, states_of
from .transforms import copies_of, placements

_ANY_SIZE = -1.0
_STATE_BITS = 52  # so that a column of floats holds them


class Visibility(NamedTuple):
    near: float = 0.0  # metres
    far: float = math.inf
    size: float = _ANY_SIZE  # CDB models have no distances, and tell their levels apart by significant size
    # Bit 0 stands for each switch as it was saved, and bit n + 1 for every switch at its mask n.
    states: int = 2**_STATE_BITS - 1

    def within(self, other: "Visibility") -> "Visibility | None":
        """None if that is never."""
        near, far, states = max(self.near, other.near), min(self.far, other.far), self.states & other.states
        size = other.size if self.size == _ANY_SIZE else self.size
        return Visibility(near, far, size, states) if near < far and states else None


ALWAYS = Visibility()
Placements = dict[Visibility, Array]  # matrices, (n, 4, 4)


def are_shown_together(one: Array, other: Array) -> Array:
    """Each has a row for each field of a Visibility. Levels that overlap only to fade do not count."""
    overlap = np.minimum(one[1], other[1]) - np.maximum(one[0], other[0])
    shorter = np.minimum(one[1] - one[0], other[1] - other[0])
    is_same_size = (one[2] == other[2]) | (one[2] == _ANY_SIZE) | (other[2] == _ANY_SIZE)
    share_a_state = one[3].astype(np.int64) & other[3].astype(np.int64) != 0
    result: Array = (overlap >= shorter / 2) & is_same_size & share_a_state
    return result


def tops_of(scene: Scene, names: Collection[str]) -> dict[str, Sequence[int]]:
    """The nodes that a reference draws: the roots for the name "", and for each other the first node that has it."""
    tops: dict[str, Sequence[int]] = {"": scene.roots}
    wanted = set(names)
    for index in sorted(scene.parents_first()) if wanted else ():
        if scene.nodes[index].name in wanted:
            tops.setdefault(scene.nodes[index].name, [index])
    return tops


def nodes_leading_to(scene: Scene, targets: Container[int]) -> list[int]:
    """Those that are drawn, and are among the targets or above one. Parents come first."""
    found: dict[int, None] = {}
    for index in reversed(scene.parents_first()):
        if index in targets or any(child in found for child in scene.nodes[index].children):
            found[index] = None
    return list(found)[::-1]


def too_many_placements() -> LoadError:
    message = f"there are more than {limits.BORDER_PLACEMENTS:,} placements of ground and references"
    help = "nest fewer instances, or check the parts by themselves"
    return LoadError(Fault(rule="limit-exceeded", cause="placements", message=message, help=help, places=(Place(),)))


def placements_below(scene: Scene, tops: Sequence[int], order: list[int], world: Array) -> dict[int, Placements]:
    """By node, for those of `order`, which has parents first. Nodes that stand alike share one object."""
    wanted, start = set(order), {ALWAYS: world[None]}
    incoming: dict[int, list[Placements]] = defaultdict(list)
    for top in tops:
        incoming[top].append(start)
    placed: dict[int, Placements] = {}
    count = 0
    for index in order:
        node, above = scene.nodes[index], incoming.pop(index, [])
        if len(above) == 1 and not (lod_of(node) or node.transform or (isinstance(node, Geometry) and node.dof)):
            placed[index] = above[0]
        elif above:
            count += copies_of(node) * sum(len(matrices) for each in above for matrices in each.values())
            if count > limits.BORDER_PLACEMENTS:
                raise too_many_placements()
            placed[index] = _combined(above, _own_visibility(node, scene.metres_per_unit), placements(node))
        else:
            continue
        for child, visibility in _children_shown(node):
            if child in wanted:
                here = placed[index]
                incoming[child].append(here if visibility is ALWAYS else _combined([here], visibility, None))
    return placed


def _combined(above: list[Placements], own: Visibility, matrices: Array | None) -> Placements:
    parts: dict[Visibility, list[Array]] = defaultdict(list)
    for each in above:
        for visibility, worlds in each.items():
            if both := own.within(visibility):
                parts[both].append(worlds if matrices is None else (matrices[:, None] @ worlds).reshape(-1, 4, 4))
    return {visibility: some[0] if len(some) == 1 else np.concatenate(some) for visibility, some in parts.items()}


def _own_visibility(node: Node, metres_per_unit: float) -> Visibility:
    lod = lod_of(node)
    if lod is None:
        return ALWAYS
    if lod.near == lod.far == 0:
        return Visibility(size=lod.significant_size)
    return Visibility(lod.near * metres_per_unit, lod.far * metres_per_unit)


def _children_shown(node: Node) -> list[tuple[int, Visibility]]:
    if not is_selector(node):
        return [(child, ALWAYS) for child in node.children]
    current = node.switch.current if node.switch else 0
    bits: dict[int, int] = defaultdict(int)
    for number, state in enumerate(states_of(node)):
        for child in state:
            bits[child] |= (number == current) | (2 << number if number + 1 < _STATE_BITS else 0)
    return [(child, Visibility(states=states)) for child, states in bits.items()]
