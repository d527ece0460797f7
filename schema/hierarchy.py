"""Nodes as users know them: by the kinds that `info --tree` shows, and by the paths that findings show."""

from .nodes import External, Feature, Geometry, Instance, Model, Node
from .patterns import NODE_KINDS, NodeKind, node_matcher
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
        matches_path = node_matcher(pattern)
        last_name = pattern.rstrip("/ ").rpartition("/")[2]
        matches_name = node_matcher(f"**/{last_name}")  # a quick test, as paths are slow to build
        found = []
        for index in self.first_parents:
            node = self._scene.nodes[index]
            if kind not in ("any", kind_of(node)) or not matches_name(node.label):
                continue
            # A node without a name has its parent's path, but is not what a pattern for that parent names.
            if pattern == "*" or matches_path(self.path(index) + ("" if node.label else "/")):
                found.append(index)
        return found
