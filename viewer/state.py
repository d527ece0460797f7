"""What the user has chosen: a level of detail, switch masks and the values of DOFs; and what is then drawn where."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from ..geometry.levels import level_count, lod_of
from ..geometry.states import masks_showing
from ..geometry.transforms import placements
from ..raster.options import Options
from ..raster.scene.draw_graph import PlacedFile
from ..raster.scene.selection import Selection
from ..schema.base import Array
from ..schema.nodes import DegreeOfFreedom, External, Geometry, Switch
from ..writers.gltf.axes import in_gltf
from ..writers.gltf.tree import TreeNode
from .checked import Checked
from .motions import all_motions

_Key = tuple[PlacedFile, int]  # a node of a file, wherever it is placed


class State:
    """Switches and DOFs go by their labels, so that a choice outlasts a reload."""

    def __init__(self, checked: Checked, before: "State | None" = None) -> None:
        self._checked, self.nodes = checked, checked.model.nodes
        self.switches: dict[str, Switch] = {}
        self.dofs: dict[str, DegreeOfFreedom] = {}
        self._labels: dict[_Key, str] = {}
        self._label_nodes()
        with_levels = dict.fromkeys(each.drawn.file for each in self.nodes if lod_of(each.node))
        self.level_count = max((level_count(file.scene, file.scene.roots) for file in with_levels), default=1)
        self.level: int = min(before.level, self.level_count - 1) if before else 0
        self.masks: dict[str, int] = {}
        self.motions: dict[str, dict[str, float]] = {}
        self.forced: set[_Key] = set()  # shown for a finding, though no choice shows them
        if before:  # but for what the new file has changed
            self.masks = {k: v for k, v in before.masks.items() if self.switches.get(k) == before.switches[k]}
            self.motions = {k: v for k, v in before.motions.items() if self.dofs.get(k) == before.dofs[k]}

    def _label_nodes(self) -> None:
        """Namesakes that are alike share a control, as a turret does across the levels of detail."""
        shared: dict[object, str] = {}
        times: Counter[str] = Counter()
        for placed in self.nodes:
            node, file = placed.node, placed.drawn.file
            if not isinstance(node, Geometry) or not (node.switch or node.dof):
                continue
            name = node.name or ("switch" if node.switch else "DOF")
            if file.scene is not self._checked.scene:
                name += f" in {file.scene.source.path.name}"
            likeness = file, node.name or placed.number, node.switch, node.dof and node.dof.motions
            if likeness not in shared:
                times[name] += 1
                shared[likeness] = name if times[name] == 1 else f"{name} ({times[name]})"
            label = self._labels[file, placed.number] = shared[likeness]
            if node.switch:
                self.switches[label] = node.switch
            if node.dof:
                self.dofs[label] = node.dof

    def label_of(self, placed: TreeNode) -> str | None:
        return self._labels.get((placed.drawn.file, placed.number))

    def mask_of(self, label: str) -> int:
        return self.masks.get(label, self.switches[label].current)

    def visible(self) -> Array:
        """By node of the tree."""
        selections: dict[PlacedFile, Selection] = {}
        for file in self._checked.model.files:
            selections[file] = Selection(file.scene, Options(lod=self.level))
            selections[file].forced = frozenset(number for owner, number in self.forced if owner is file)

        @cache
        def left_out(file: PlacedFile, number: int | None) -> set[int]:
            if number is None:
                return set(file.scene.roots).difference(selections[file].shown(file.scene.roots))
            node = file.scene.nodes[number]
            mask = self.masks.get(self._labels.get((file, number), ""))
            if isinstance(node, Geometry) and node.switch and mask is not None:
                node = node.model_copy(update={"switch": node.switch.model_copy(update={"current": mask})})
            return set(node.children).difference(selections[file].shown(node.children, node))

        visible: list[bool] = []
        for placed in self.nodes:
            above = self.nodes[placed.parent] if placed.parent >= 0 else None
            parent = None if above is None or type(above.node) is External else above.number
            is_in_sight = above is None or visible[placed.parent]
            visible.append(is_in_sight and placed.number not in left_out(placed.drawn.file, parent))
        return np.array(visible, bool)

    def worlds(self) -> Array:
        """By node of the tree: the matrix to the browser's coordinates."""
        worlds: list[Array] = []
        for placed in self.nodes:
            above = worlds[placed.parent] if placed.parent >= 0 else self._checked.from_gltf
            worlds.append(above if placed.matrix is None else self._matrix(placed, placed.matrix) @ above)
        return np.array(worlds).reshape(-1, 4, 4)

    def _matrix(self, placed: TreeNode, stored: Array) -> Array:
        node, values = placed.node, self.motions.get(self.label_of(placed) or "")
        if not (values and isinstance(node, Geometry) and node.dof):
            return stored
        motions = [m.model_copy(update={"current": values.get(m.kind, m.current)}) for m in all_motions(node.dof)]
        moved = placements(node.model_copy(update={"dof": node.dof.model_copy(update={"motions": motions})}))
        return stored if moved is None else in_gltf(moved[placed.copy], placed.drawn.file.scene)

    def show(self, number: int) -> None:
        """Changes the masks and the level so that this node of the tree is drawn."""
        self.forced = set()
        if self.visible()[number]:
            return
        path = list(self._upwards(number))
        for child, parent in pairwise(path):
            label = self.label_of(parent)
            if label in self.switches:
                showing = masks_showing(self.switches[label], parent.node.children.index(child.number))
                if showing and self.mask_of(label) not in showing:
                    self.masks[label] = showing[0]
        for level in [self.level, *range(self.level_count), self.level]:
            self.level = level
            if self.visible()[number]:
                return
        self.forced = {(placed.drawn.file, placed.number) for placed in path}

    def _upwards(self, number: int) -> Iterator[TreeNode]:
        while number >= 0:
            yield self.nodes[number]
            number = self.nodes[number].parent
