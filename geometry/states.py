"""Which children of a node are drawn at the same time."""

from collections.abc import Sequence
from typing import TypeGuard

from ..schema.nodes import Geometry, Node, Switch, SwitchMask


def is_selector(node: Node | None) -> TypeGuard[Geometry]:
    """A switch or an animation, which knows its children by their numbers."""
    return isinstance(node, Geometry) and bool(node.switch or node.animation)


def numbers_shown(mask: SwitchMask, children: int) -> list[int]:
    """In order, and only those that exist: OpenFlight pads a mask to whole words, often with ones."""
    return sorted({number for number in mask.show if 0 <= number < children})


def masks_showing(switch: Switch, child: int) -> list[int]:
    """Children and masks both go by their numbers."""
    return [number for number, mask in enumerate(switch.masks) if child in mask.show]


def states_of(node: Node) -> list[Sequence[int]]:
    """The children that each mask of a switch or frame of an animation shows. Any other node has one state."""
    children = node.children
    if not children or not is_selector(node):
        return [children]
    # Without masks it is up to the simulator, which as a rule shows one child.
    if node.switch is None or not node.switch.masks:
        return [[child] for child in children]
    return [[children[number] for number in numbers_shown(mask, len(children))] for mask in node.switch.masks]
