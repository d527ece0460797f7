"""Where in the world each node stands, and the box around what it holds, without expanding instances."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..schema import limits
from ..schema.arrays import ranges
from ..schema.base import Array
from ..schema.faults import refusal
from ..schema.primitives import Primitives
from ..schema.scene import Scene
from ..schema.visits import Uses, Visits
from .digests import digests
from .transforms import placements

MAX_PLACEMENTS = 10**100
_MAX_TRANSFORMS = 3 * limits.ORIENTATIONS  # of all the nodes together
_MUCH_OF_A_SCENE = 0.05
_MAX_TRANSFORMED_POINTS = 10**9


@dataclass(frozen=True, eq=False)
class WorldTransforms:
    """A node's transforms to the world: each distinct 3 x 3 part, and the span of its translations."""

    linear: Array
    low: Array
    high: Array

    def below(self, matrices: Array) -> "WorldTransforms | None":
        if len(matrices) * len(self.linear) > limits.ORIENTATIONS:
            return None
        shift = (matrices[:, None, 3:, :3] @ self.linear)[:, :, 0]
        linear = matrices[:, None, :3, :3] @ self.linear
        low, high = (shift + self.low).reshape(-1, 3), (shift + self.high).reshape(-1, 3)
        return _merged([WorldTransforms(linear.reshape(-1, 3, 3), low, high)])


WORLD = WorldTransforms(np.eye(3)[None], np.zeros((1, 3)), np.zeros((1, 3)))


def _merged(all_transforms: list[WorldTransforms | None]) -> WorldTransforms | None:
    known = list(dict.fromkeys(transforms for transforms in all_transforms if transforms))
    if None in all_transforms or sum(len(transforms.linear) for transforms in known) > limits.ORIENTATIONS:
        return None
    if len(known) == 1 and len(known[0].linear) == 1:
        return known[0]
    linear = np.concatenate([transforms.linear for transforms in known])
    _, first, group = np.unique(digests(linear.reshape(-1, 9)), return_index=True, return_inverse=True)
    linear = linear[first]
    low, high = np.full((len(linear), 3), np.inf), np.full((len(linear), 3), -np.inf)
    np.minimum.at(low, group, np.concatenate([transforms.low for transforms in known]))
    np.maximum.at(high, group, np.concatenate([transforms.high for transforms in known]))
    return WorldTransforms(linear, low, high)


def place(
    scene: Scene, visits: Visits, tops: Iterable[tuple[int, WorldTransforms | None]]
) -> tuple[dict[int, int], dict[int, WorldTransforms | None]]:
    """For each visit at or below `tops`: how many times it is drawn, and under which transforms. None past a limit.

    Each of `tops` is a visit, with the transforms of its parent.
    """
    incoming: dict[int, dict[int, list[tuple[int, WorldTransforms | None]]]] = {}  # by node, then by visit
    for top, above in tops:
        incoming.setdefault(visits.node[top], {}).setdefault(top, []).append((1, above))
    times, transforms = {}, {}
    work = 0
    for index in scene.at_and_below(incoming):
        node = scene.nodes[index]
        matrices = placements(node)
        for visit, paths in incoming.pop(index).items():
            if work > _MAX_TRANSFORMS:
                paths = [(count, None) for count, _ in paths]
            if len(paths) == 1:
                count, here = paths[0]
            else:
                count = sum(each for each, _ in paths)
                here = _merged([each for _, each in paths])
            if matrices is not None:
                count *= len(matrices)
                here = here.below(matrices) if here else None
            if here and (len(paths) > 1 or matrices is not None):
                work += len(here.linear) - 1
            if count > MAX_PLACEMENTS:
                raise refusal("limit-exceeded", "a node is placed more than 10^100 times", "nest fewer instances")
            times[visit], transforms[visit] = count, here
            for child in node.children:
                incoming.setdefault(child, {}).setdefault(visits.of(child, visit), []).append((count, here))
    return times, transforms


def _batches(
    uses: Uses, triangles: Array, transforms: dict[int, WorldTransforms | None]
) -> Iterable[tuple[WorldTransforms | None, Array]]:
    """The primitives of those visits that have triangles, gathered by the transforms that they share."""
    sharing: dict[WorldTransforms | None, list[int]] = {}
    for visit, shared in transforms.items():
        sharing.setdefault(shared, []).append(visit)
    for shared, visits in sharing.items():
        wanted = np.array(visits, uses.visit.dtype)
        first = uses.visit.searchsorted(wanted)
        held = ranges(first, uses.visit.searchsorted(wanted, side="right") - first)
        if len(drawn := held[triangles[held] > 0]):
            yield shared, uses.primitive[drawn]


def extremes_of(
    primitives: Primitives, uses: Uses, triangles: Array, by_visit: dict[int, WorldTransforms | None]
) -> list[Array] | None:
    """Corners of boxes around what those visits hold. `triangles` is by use. None past a limit."""
    work = 0
    extremes = []
    for transforms, rows in _batches(uses, triangles, by_visit):
        if transforms is None:
            return None
        points = primitives.vertices.location.take(_vertices_of(primitives, rows), axis=0)
        if not np.isfinite(points).all():
            points = points[np.isfinite(points).all(axis=1)]
        if not len(points):
            continue
        work += len(points) * len(transforms.linear)
        if work > _MAX_TRANSFORMED_POINTS:
            return None
        for linear, low, high in zip(transforms.linear, transforms.low, transforms.high, strict=True):
            world = (points @ linear).T.copy()  # NumPy is slow to reduce three columns at once
            extremes += [world.min(axis=1) + low, world.max(axis=1) + high]
    return extremes


def _vertices_of(primitives: Primitives, rows: Array) -> Array:
    """Each once. For much of a large scene, marking them is several times as fast as sorting."""
    start, vertex = primitives.corners.start, primitives.corners.vertex
    if len(rows) < _MUCH_OF_A_SCENE * len(primitives):
        return np.unique(vertex[ranges(start[rows], start[rows + 1] - start[rows])])
    is_chosen, is_used = np.zeros(len(primitives), bool), np.zeros(len(primitives.vertices.location), bool)
    is_chosen[rows] = True
    is_used[vertex[is_chosen.repeat(np.diff(start))]] = True
    return np.flatnonzero(is_used)


def box_around(extremes: list[Array]) -> tuple[list[float], list[float]] | None:
    finite = np.array([point for point in extremes if np.isfinite(point).all()])
    if not len(finite):
        return None
    return finite.min(axis=0).tolist(), finite.max(axis=0).tolist()
