"""The triangles at and below any one node, and the box around them."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from ..schema.base import Array
from ..schema.faults import refusal
from ..schema.scene import Scene
from ..schema.visits import Visits
from .extent import filled_triangles
from .transforms import copies_of
from .world_transforms import WORLD, WorldTransforms, box_around, extremes_of, place


class Subtrees:
    """They count what `measure` counts: the filled geometry of every level of detail, switch state and frame."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self.visits = scene, Visits(scene)
        self._by_use, self._by_visit = filled_triangles(scene, self.visits)
        self._visits_to = defaultdict(list)
        for visit, index in enumerate(self.visits.node):
            self._visits_to[index].append(visit)

    def triangles(self, index: int) -> int:
        """In one placement. A shared node may inherit being hidden in some, so this is the heaviest."""
        return max((self._totals[visit] for visit in self._visits_to[index]), default=0)

    def scene_triangles(self) -> int:
        nodes = self._scene.nodes
        return sum(self._totals[self.visits.of(root)] * copies_of(nodes[root]) for root in self._scene.roots)

    @np.errstate(all="ignore")
    def bounds(self, index: int) -> Array | None:
        """In the world, around all its placements."""
        own = {visit: self._placed[visit] for visit in self._visits_to[index] if visit in self._placed}
        children = self._scene.nodes[index].children
        tops = [(self.visits.of(child, visit), transforms) for visit, transforms in own.items() for child in children]
        return self._box(own | place(self._scene, self.visits, tops)[1])

    @np.errstate(all="ignore")
    def scene_bounds(self) -> Array | None:
        return self._box(self._placed)

    @cached_property
    def _totals(self) -> list[int]:
        """By visit."""
        nodes, totals = self._scene.nodes, list(self._by_visit)
        for index in reversed(self._scene.parents_first(with_models=True)):
            for visit in self._visits_to[index]:
                for child in nodes[index].children:
                    totals[visit] += totals[self.visits.of(child, visit)] * copies_of(nodes[child])
        return totals

    @cached_property
    def _placed(self) -> dict[int, WorldTransforms | None]:
        return place(self._scene, self.visits, [(self.visits.of(root), WORLD) for root in self._scene.roots])[1]

    def _box(self, transforms: dict[int, WorldTransforms | None]) -> Array | None:
        extremes = extremes_of(self._scene.primitives, self.visits.uses, self._by_use, transforms)
        if extremes is None:
            message = "the geometry is placed in too many different orientations to work out its bounds"
            raise refusal("limit-exceeded", message, "nest fewer instances")
        box = box_around(extremes)
        return None if box is None else np.array(box)
