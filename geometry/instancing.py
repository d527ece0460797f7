"""Every place in the world at which one node stands."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..schema import limits
from ..schema.base import Array
from ..schema.faults import refusal
from ..schema.scene import Scene
from .transforms import copies_of, placements

_ABOVE_ROOTS = -1


class Placement(NamedTuple):
    path: str  # from a root, through any instances
    world_transform: Array  # 4 x 4 for row vectors, from the node's coordinates to the world's


class Instancing:
    """Expands only the ways to the node that is asked about, as a whole scene's may be countless."""

    def __init__(self, scene: Scene) -> None:
        self._nodes = scene.nodes
        order = scene.parents_first()
        self._rank = {index: rank for rank, index in enumerate([_ABOVE_ROOTS, *order])}
        self._parents = defaultdict(list)  # by node: each parent, and which of that parent's children it is
        for parent in self._rank:
            children = scene.roots if parent == _ABOVE_ROOTS else scene.nodes[parent].children
            for number, child in enumerate(children):
                self._parents[child].append((parent, number))

    @np.errstate(all="ignore")
    def placements(self, target: int) -> list[Placement]:
        """Depth first. Raises LoadError if there are too many."""
        if target not in self._rank:
            return []
        ways = self._ways_to(target)
        self._require_few(ways, target)
        matrices = {index: placements(self._nodes[index]) for index in ways if index != _ABOVE_ROOTS}
        found: list[Placement] = []
        labels: list[str] = []
        stack = [(_ABOVE_ROOTS, 0, np.eye(4))]
        while stack:
            index, depth, world = stack.pop()
            labels[depth:] = ["" if index == _ABOVE_ROOTS else self._nodes[index].label]
            if index == target:
                found.append(Placement("/".join(filter(None, labels)), world.copy()))
            for child in reversed(ways[index]):
                own = matrices[child]
                stack += [(child, depth + 1, each) for each in ([world] if own is None else own[::-1] @ world)]
        return found

    def _ways_to(self, target: int) -> dict[int, list[int]]:
        """For it and each node above it, parents first: the children that lead to it."""
        numbered: dict[int, list[tuple[int, int]]] = {target: []}
        stack = [target]
        while stack:
            child = stack.pop()
            for parent, number in self._parents[child]:
                if parent not in numbered:
                    numbered[parent] = []
                    stack.append(parent)
                numbered[parent].append((number, child))
        order = sorted(numbered, key=self._rank.__getitem__)
        return {index: [child for _, child in sorted(numbered[index])] for index in order}

    def _require_few(self, ways: dict[int, list[int]], target: int) -> None:
        paths, lengths = defaultdict(int, {_ABOVE_ROOTS: 1}), defaultdict[int, int](int)
        for parent, children in ways.items():
            for child in children:
                copies = copies_of(self._nodes[child])
                paths[child] += paths[parent] * copies
                lengths[child] += (lengths[parent] + paths[parent]) * copies
                if lengths[child] > limits.PLACED_NODES:
                    name = self._nodes[target].label or f"node {target}"
                    message = f"the paths to {name} pass through more than {limits.PLACED_NODES:,} nodes in all"
                    raise refusal("limit-exceeded", message, "nest fewer instances")
