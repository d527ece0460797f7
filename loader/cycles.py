"""Cutting the references that would make a node contain itself, so that every walk of a Scene ends."""

from collections.abc import Iterable

from ..schema.faults import Fault, Place
from ..schema.nodes import Instance, Node


def cut_cycles(nodes: list[Node], tops: Iterable[int]) -> list[Fault]:
    """Remove each reference from a node to one of its ancestors, in place. Search from `tops` first."""
    faults = []
    open_nodes: set[int] = set()
    seen: set[int] = set()
    stack = [*tops, *range(len(nodes))][::-1]
    while stack:
        index = stack.pop()
        if index < 0:
            open_nodes.remove(~index)
        elif index not in seen:
            seen.add(index)
            open_nodes.add(index)
            node = nodes[index]
            children = tuple(child for child in node.children if child not in open_nodes)
            for ancestor in sorted(open_nodes.intersection(node.children)):
                faults.append(_cycle(node, index, nodes[ancestor]))
                nodes[index] = node.model_copy(update={"children": children})
            stack.append(~index)
            stack.extend(reversed(children))
    return faults


def _cycle(node: Node, index: int, ancestor: Node) -> Fault:
    name = cause = f"node {ancestor.name or '(unnamed)'}"
    if isinstance(node, Instance):
        name, cause = f"model {ancestor.label}", f"model {node.model}"
    return Fault(
        rule="hierarchy-cycle",
        cause=cause,
        message=f"{name} contains itself, so drawing it would never end",
        help="remove the reference that leads back to it",
        places=(Place(position=node.position, length=node.length, node=index),),
    )
