"""Cutting the references that would make a node contain itself, so that every walk of a Scene ends."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ..schema.faults import Fault, Place
from ..schema.nodes import Instance, Node


def back_references(
    starts: Sequence[int], children_of: Callable[[int], Sequence[int]]
) -> Iterator[tuple[int, set[int]]]:
    """Depth first: each node that has some of its own ancestors among its children, with those ancestors."""
    open_nodes: set[int] = set()
    seen: set[int] = set()
    stack = [*reversed(starts)]
    while stack:
        index = stack.pop()
        if index < 0:
            open_nodes.remove(~index)
        elif index not in seen:
            seen.add(index)
            open_nodes.add(index)
            children = children_of(index)
            if ancestors := open_nodes.intersection(children):
                yield index, ancestors
            stack.append(~index)
            stack.extend(reversed(children))


def cut_cycles(nodes: list[Node], tops: Iterable[int]) -> list[Fault]:
    """Remove each reference from a node to one of its ancestors, in place. Search from `tops` first."""
    faults = []
    for index, ancestors in back_references([*tops, *range(len(nodes))], lambda index: nodes[index].children):
        node = nodes[index]
        faults += [_cycle(node, index, nodes[ancestor]) for ancestor in sorted(ancestors)]
        children = tuple(child for child in node.children if child not in ancestors)
        nodes[index] = node.model_copy(update={"children": children})
    return faults


def _cycle(node: Node, index: int, ancestor: Node) -> Fault:
    name = f"node {ancestor.name or '(unnamed)'}"
    cause = f"node {ancestor.name or '(unnamed)'}"
    if isinstance(node, Instance):
        name, cause = f"model {ancestor.label}", f"model {node.model}"
    return Fault(
        rule="hierarchy-cycle",
        cause=cause,
        message=f"{name} contains itself, so drawing it would never end",
        help="remove the reference that leads back to it",
        places=(Place(position=node.position, length=node.length, node=index),),
    )
