"""Which children of a node are drawn at the same time."""

from collections.abc import Sequence

from ..schema.nodes import Geometry, Node


def states_of(node: Node) -> list[Sequence[int]]:
    """The children that each mask of a switch or frame of an animation shows. Any other node has one state."""
    children = node.children
    if type(node) is not Geometry or not children or not (node.switch or node.animation):
        return [children]
    # Without masks it is up to the simulator, which as a rule shows one child.
    if node.switch is None or not node.switch.masks:
        return [[child] for child in children]
    states: list[Sequence[int]] = [
        [children[number] for number in sorted(set(mask.show)) if 0 <= number < len(children)]
        for mask in node.switch.masks
    ]
    return states
