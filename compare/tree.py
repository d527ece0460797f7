"""One version's nodes: their names, their fields, and digests of all that lies below each."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..schema.appearance import PLAIN
from ..schema.diff import ChangeKind
from ..schema.diff_details import Details, Fields
from ..schema.hierarchy import Hierarchy, kind_of
from ..schema.nodes import External, Feature, Geometry, Instance, Node
from .faces import Faces
from .names import chosen_name
from .palettes import Palettes
from .values import digest_of, fields_of, plain

TOP = -1  # the parent of the roots and the models
_SAMPLE = 32
_WORDS = {
    "dof": "degree of freedom",
    "lod": "level of detail",
    "external": "external reference",
    "lights": "light point system",
}


class Tree:
    """A shared node belongs to its first parent. To its other parents it is a link, as a model is to an instance."""

    def __init__(self, palettes: Palettes, details: Details, faces: Faces, asked: Collection[str]) -> None:
        self.scene, self.palettes, self.details, self.faces = palettes.scene, palettes, details, faces
        self.nodes, self.hierarchy = self.scene.nodes, Hierarchy(self.scene)
        self.parent = self.hierarchy.first_parents
        self.children: dict[int, list[int]] = {TOP: [], **{index: [] for index in self.parent}}
        for index, parent in self.parent.items():
            self.children[parent].append(index)
        self.names = [chosen_name(self.scene, node, asked) for node in self.nodes]
        self.kinds = [kind_of(node) for node in self.nodes]
        self._samples: dict[int, list[int]] = {}

    def path(self, index: int) -> str:
        return self.hierarchy.path(index)

    def label(self, index: int) -> str:
        """Its own, or else that of the nearest node above it that has one."""
        while index != TOP and not self.nodes[index].label:
            index = self.parent[index]
        return "the scene" if index == TOP else self.nodes[index].label

    def title(self, index: int) -> str:
        """As in "degree of freedom turret"."""
        node, kind = self.nodes[index], self.kinds[index]
        word = self._details_of(node).get("record") or _WORDS.get(kind, kind)
        if node.label:
            return node.label if kind == "model" and not self.names[index] else f"{word} {node.label}"
        if kind == "instance" and node.children:
            return f"a placement of {self.label(node.children[0])}"
        return f"{'an' if word[0] in 'aeiou' else 'a'} {word} in {self.label(index)}"

    def _details_of(self, node: Node) -> Fields:
        return self.details.nodes.get(-1 if node.position is None else node.position, {})

    def stated_fields(self, index: int) -> dict[ChangeKind, Fields]:
        """By the kind of change that an edit to them is. A switch's masks are not here, as they name children."""
        node = self.nodes[index]
        groups: dict[ChangeKind, Fields] = {}
        if node.transform:
            groups["transform"] = fields_of(node.transform)
        if node.comment:
            groups["comment"] = {"comment": node.comment}
        if node.appearance is not PLAIN and node.appearance != PLAIN:
            groups["appearance"] = self.palettes.fields_of_appearance(node.appearance)
        if details := self._details_of(node):
            groups["attributes"] = details
        if self.kinds[index] == "group" and not (isinstance(node, Geometry) and node.tables):
            return groups
        if isinstance(node, Geometry | Feature) and node.lod:
            groups["lod"] = fields_of(node.lod)
        if isinstance(node, External):
            groups["external"] = {
                "path": node.file.href,
                "node": node.node,
                "inherited palettes": sorted(node.inherits),
            }
        if isinstance(node, Instance) and not node.children:
            groups["instance"] = {"undefined model": node.model}
        if isinstance(node, Geometry):
            groups |= _fields_of_group(node)
            if node.light_system:
                groups["appearance"] = groups.get("appearance", {}) | fields_of(node.light_system)
        return groups

    def fields(self, index: int) -> dict[ChangeKind, Fields]:
        return {kind: self.palettes.resolved(fields) for kind, fields in self.stated_fields(index).items()}

    @cached_property
    def field_digests(self) -> list[int]:
        known: dict[str, int] = {}  # most nodes state nothing, or all the same
        digests = []
        for index, kind in enumerate(self.kinds):
            stated = f"{kind} {self.stated_fields(index)}"
            if stated not in known:
                known[stated] = digest_of(kind, self.fields(index))
            digests.append(known[stated])
        return digests

    @cached_property
    def contents(self) -> dict[int, int]:
        """Of all that a node holds but its own name, with its children in any order."""
        contents: dict[int, int] = {}
        for index in reversed(self.scene.parents_first(with_models=True)):
            # The hash of some integers is the same in every process.
            contents[index] = hash((self.field_digests[index], self.faces.node_digests[index]))
            if children := self.nodes[index].children:
                below = sorted((self.names[child], contents[child]) for child in children)
                contents[index] = digest_of(contents[index], below)
        return contents

    def links(self, index: int) -> Sequence[int]:
        return self.scene.roots if index == TOP else self.nodes[index].children

    def below(self, index: int) -> Iterator[int]:
        """It and its descendants, each before its children."""
        stack = [index]
        while stack:
            yield (index := stack.pop())
            stack += self.children[index]

    def sample(self, index: int) -> list[int]:
        """The least digests of the locations at and below a node. Similar subtrees share most of theirs."""
        order, stack = [], [index]
        while stack:
            if (each := stack.pop()) not in self._samples:
                order.append(each)
                stack += self.children[each]
        for each in reversed(order):
            found = {digest for child in self.children[each] for digest in self._samples[child]}
            if self.faces.node_digests[each]:
                items = self.faces.outlines(self.faces.of_nodes([each])).items
                found.update(np.unique(self.faces.location_digests(items))[:_SAMPLE].tolist())
            self._samples[each] = sorted(found)[:_SAMPLE]
        return self._samples[index]


def _fields_of_group(node: Geometry) -> dict[ChangeKind, Fields]:
    groups: dict[ChangeKind, Fields] = {}
    if node.dof:
        groups["dof"] = fields_of(node.dof, without=("motions",))
        for motion in node.dof.motions:
            word = motion.kind.replace("-", " ")
            groups["dof"] |= {word: motion.current, f"{word} step": motion.step}
            groups["dof"] |= {f"{word} range": [motion.min, motion.max], f"{word} limit": motion.limited}
    if node.switch:
        groups["switch"] = {"current mask": node.switch.current}
    if node.animation:
        groups["animation"] = fields_of(node.animation)
    if node.tables:
        groups["texture-coordinates"] = {"table of texture coordinates": plain(node.tables)}
    return groups
