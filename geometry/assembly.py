"""A model that is made of several files, as one tree of nodes."""

import os
from collections.abc import Sequence

from ..schema import limits
from ..schema.faults import LoadError
from ..schema.formats import OPENFLIGHT
from ..schema.hierarchy import Hierarchy
from ..schema.nodes import External, Geometry, Model, Node
from ..schema.scene import Scene
from .levels import level_count


class Assembly:
    """What an external refers to stands beside that external, so paths hold neither the file's name nor its header."""

    def __init__(self, master: Scene, with_externals: bool) -> None:
        self.levels = 1  # of detail: the most that any of the files has
        self.unread: list[str] = []  # the externals that could not be followed, or not read to the end
        self.origins: list[tuple[str, int]] = []  # by node: the external that holds it, or "", and its index there
        self.nodes: list[Node] = []
        self._with_externals = with_externals
        self._added: dict[tuple[str, str | None], list[int]] = {}  # the tops, by file and by the node asked for
        self._added[os.path.realpath(master.source.path), None] = []
        roots = self._add(master, master.roots, "", depth=0)
        models = {str(index): index for index, node in enumerate(self.nodes) if type(node) is Model}
        tree = {"nodes": tuple(self.nodes), "roots": tuple(roots), "models": models}
        self.scene = master.model_copy(update=tree)  # whose primitives are of no use
        self.hierarchy = Hierarchy(self.scene)

    def _add(self, scene: Scene, tops: Sequence[int], href: str, depth: int) -> list[int]:
        """Gives the new indices of the tops."""
        self.levels = max(self.levels, level_count(scene, tops))
        reached = sorted(scene.at_and_below(tops))
        new = {index: len(self.nodes) + number for number, index in enumerate(reached)}
        for index in reached:
            node = scene.nodes[index]
            self.nodes.append(node.model_copy(update={"children": tuple(new[child] for child in node.children)}))
            self.origins.append((href, index))
        libraries: dict[str, Scene] = {}
        for index in reached if self._with_externals else ():
            external = scene.nodes[index]
            if type(external) is External and (below := self._follow(scene, external, libraries, depth)):
                self.nodes.append(external)
                self.origins.append((href, index))
                self.nodes[new[index]] = Geometry(children=(len(self.nodes) - 1, *below))
        return [new[top] for top in tops]

    def _follow(self, parent: Scene, external: External, libraries: dict[str, Scene], depth: int) -> list[int]:
        """`libraries` keeps the files from which single nodes are taken. Any other is loaded only once anyway."""
        file = external.file
        if file.path is None or depth >= limits.EXTERNAL_DEPTH:
            self.unread.append(file.name)
            return []
        key = os.path.realpath(file.path), external.node
        if key not in self._added:
            self._added[key] = []  # which is all that a file gets that leads back to itself
            try:
                scene = libraries.get(key[0]) or parent.load_external(external)
            except LoadError:
                self.unread.append(file.name)
                return []
            if not scene.source.complete:
                self.unread.append(file.name)
            if external.node is not None:
                libraries[key[0]] = scene
            self._added[key] = self._add(scene, _tops(scene, external.node), file.name, depth + 1)
        return self._added[key]


def _tops(scene: Scene, name: str | None) -> Sequence[int]:
    if name is not None:
        return [index for index, node in enumerate(scene.nodes) if node.name == name][:1]
    if scene.source.origin == OPENFLIGHT.name:
        return [child for header in scene.roots for child in scene.nodes[header].children]
    return scene.roots
