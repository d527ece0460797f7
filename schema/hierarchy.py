"""Nodes as users know them: by the kinds that `info --tree` shows, and by the paths that findings show."""

from functools import cache

from .nodes import External, Feature, Geometry, Instance, Model, Node
from .patterns import NODE_KINDS, NodeKind, NodePattern
from .scene import Scene

_KINDS_OF_CLASSES: dict[type[Node], NodeKind] = {
    Feature: "feature",
    Model: "model",
    Instance: "instance",
    External: "external",
}


def kind_of(node: Node) -> NodeKind:
    if not isinstance(node, Geometry):
        return _KINDS_OF_CLASSES[type(node)]
    if node.lod:
        return "lod"
    if node.switch:
        return "switch"
    if node.dof:
        return "dof"
    if node.animation:
        return "animation"
    return "lights" if node.light_system else "group"


class Hierarchy:
    """A shared node is known by the first path to it, and what is in a model by its path from that model."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        # By node, depth first; -1 at the top. The order is that of `Visits`, so the paths are the same as theirs.
        self.first_parents: dict[int, int] = {}
        stack = [(top, -1) for top in reversed([*scene.roots, *scene.models.values()])]
        while stack:
            index, parent = stack.pop()
            if index in self.first_parents:
                continue
            self.first_parents[index] = parent
            node = scene.nodes[index]
            if type(node) is not Instance:
                stack.extend((child, index) for child in reversed(node.children))

    def path(self, index: int) -> str:
        """Groups without a name are left out."""
        labels = []
        while index >= 0:
            labels.append(self._scene.nodes[index].label)
            index = self.first_parents.get(index, -1)
        return "/".join(filter(None, reversed(labels)))

    def primitive_path(self, row: int) -> str:
        above = self.path(int(self._scene.primitives.node[row]))
        return "/".join(filter(None, [above, self._scene.primitive_label(row)]))

    def find(self, kind: str = "any", pattern: str = "*") -> list[int]:
        """Node indices, in the order of `info --tree`. Raises ValueError for an unknown kind or a bad pattern."""
        if kind != "any" and kind not in NODE_KINDS:
            raise ValueError(f'there is no kind of node "{kind}"; the kinds are any, {", ".join(NODE_KINDS)}')
        matched = self.first_parents if pattern == "*" else self._matching(NodePattern(pattern))
        nodes = self._scene.nodes
        return [index for index in self.first_parents if index in matched and kind in ("any", kind_of(nodes[index]))]

    def _matching(self, pattern: NodePattern) -> set[int]:
        """Any path to a node counts, also one through an instance."""
        scene, after = self._scene, cache(pattern.after)
        states = dict.fromkeys(scene.roots, pattern.start)
        matched = set()
        for index in scene.parents_first(with_models=True):
            node, above = scene.nodes[index], states.pop(index, frozenset())
            is_model = type(node) is Model  # paths also start there
            state = after(above | pattern.start if is_model else above, node.label)
            if pattern.accepts(state):
                matched.add(index)
            if not node.label:  # paths leave it out
                state = above
            elif is_model:  # a pattern through an instance may leave it out, as OpenFlight gives it only a number
                state |= above
            for child in node.children:
                states[child] = states[child] | state if child in states else state
        return matched
