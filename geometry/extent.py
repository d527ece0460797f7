"""How many triangles a scene draws and the box around them, without expanding its instances."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..schema import limits
from ..schema.arrays import grouped, ranges
from ..schema.base import Array
from ..schema.faults import Fault, LoadError, Place, refusal
from ..schema.primitives import Kind, Primitives, Shape
from ..schema.scene import Scene
from ..schema.visits import Visits
from .levels import Levels
from .states import states_of
from .transforms import placements

_FILLED_STYLES = (None, "solid", "outlined")
_MAX_LEVELS = 32
_MAX_TRANSFORMS = 3 * limits.ORIENTATIONS  # of all the nodes together
_MAX_PLACEMENTS = 10**100
_MAX_TRANSFORMED_POINTS = 10**9


class Extent(NamedTuple):
    triangles: int
    box: tuple[list[float], list[float]] | None  # None if there is no triangle, or the box would take too long
    cut_short: bool  # it would take too long


@dataclass(frozen=True, eq=False)
class _WorldTransforms:
    """A node's transforms to the world: each distinct 3 x 3 part, and the span of its translations."""

    linear: Array
    low: Array
    high: Array

    def below(self, matrices: Array) -> "_WorldTransforms | None":
        if len(matrices) * len(self.linear) > limits.ORIENTATIONS:
            return None
        shift = (matrices[:, None, 3:, :3] @ self.linear)[:, :, 0]
        linear = matrices[:, None, :3, :3] @ self.linear
        low, high = (shift + self.low).reshape(-1, 3), (shift + self.high).reshape(-1, 3)
        return _merged([_WorldTransforms(linear.reshape(-1, 3, 3), low, high)])


def _merged(all_transforms: list[_WorldTransforms | None]) -> _WorldTransforms | None:
    known = list(dict.fromkeys(transforms for transforms in all_transforms if transforms))
    if None in all_transforms or sum(len(transforms.linear) for transforms in known) > limits.ORIENTATIONS:
        return None
    if len(known) == 1 and len(known[0].linear) == 1:
        return known[0]
    linear, group = np.unique(np.concatenate([transforms.linear for transforms in known]), axis=0, return_inverse=True)
    low, high = np.full((len(linear), 3), np.inf), np.full((len(linear), 3), -np.inf)
    np.minimum.at(low, group.ravel(), np.concatenate([transforms.low for transforms in known]))
    np.maximum.at(high, group.ravel(), np.concatenate([transforms.high for transforms in known]))
    return _WorldTransforms(linear, low, high)


def triangle_counts(primitives: Primitives) -> Array:
    """For each primitive, the triangles that filling it takes."""
    counts = np.where(primitives.kind == Kind.POLYGON, np.maximum(np.diff(primitives.corners.start) - 2, 0), 0)
    parts = primitives.parts
    whole = np.where(parts.shape == Shape.QUAD_STRIP, parts.count // 2 * 2, parts.count)
    np.add.at(counts, parts.primitive, np.maximum(whole - 2, 0))
    return counts


@np.errstate(all="ignore")
def measure(scene: Scene) -> Extent:
    """Counts the filled geometry of every level of detail, switch state and frame. Externals are not followed."""
    visits = Visits(scene)
    uses = visits.uses
    triangles, per_visit = _filled_triangles(scene, visits)
    times, transforms = _place(scene, visits)
    total = sum(count * per_visit[visit] for visit, count in times.items())

    shared = {each: number for number, each in enumerate(dict.fromkeys(transforms.values()))}
    transforms_of_visit = np.full(len(visits.node), -1)
    transforms_of_visit[list(transforms)] = [shared[each] for each in transforms.values()]
    drawn = np.flatnonzero((triangles > 0) & (transforms_of_visit[uses.visit] >= 0))
    numbers, group = np.unique(transforms_of_visit[uses.visit[drawn]], return_inverse=True)
    distinct_transforms = list(shared)
    batches = zip((distinct_transforms[n] for n in numbers), grouped(uses.primitive[drawn], group), strict=True)
    extremes = _extremes(scene.primitives, list(batches))
    return Extent(total, _box(extremes or []), extremes is None)


def _filled_triangles(scene: Scene, visits: Visits) -> tuple[Array, list[int]]:
    """By use of a primitive, and by visit."""
    uses = visits.uses
    appearances = [scope.appearance for scope in visits.scopes]
    filled = np.array([not each.hidden and each.style in _FILLED_STYLES for each in appearances])
    triangles = np.where(filled[uses.scope], triangle_counts(scene.primitives)[uses.primitive], 0)
    return triangles, np.bincount(uses.visit, triangles, len(visits.node)).astype(np.int64).tolist()


def triangles_by_node(scene: Scene, visits: Visits) -> dict[int, int]:
    """Those that each node holds itself, without its children's."""
    per_visit = _filled_triangles(scene, visits)[1]
    return {node: per_visit[visit] for node, visit in visits.first_to.items()}


def triangles_by_level(scene: Scene, visits: Visits) -> list[int]:
    """At each level of detail, finest first, with instances and copies placed and every switch state and frame."""
    per_visit = _filled_triangles(scene, visits)[1]
    levels, order = Levels(scene.nodes), scene.parents_first()
    totals: list[int] = []
    before = None
    for level in range(_MAX_LEVELS):
        times: dict[int, Counter[int]] = defaultdict(Counter)  # by node, then by visit
        for root in levels.shown(scene.roots, level):
            times[root][visits.of(root)] += 1
        total = 0
        for index in order:
            if index not in times:
                continue
            node = scene.nodes[index]
            copies = node.transform.copies if node.transform else 0
            for visit, count in times[index].items():
                count = min(count * (1 + copies), _MAX_PLACEMENTS)
                total += count * per_visit[visit]
                for child in levels.shown(node.children, level):
                    times[child][visits.of(child, visit)] += count
        if times.keys() == before:
            break
        totals.append(total)
        before = set(times)
    return totals


def most_triangles(scene: Scene, visits: Visits) -> Iterator[int]:
    """At each level of detail, finest first, with instances and copies placed and each switch at its heaviest."""
    per_visit = _filled_triangles(scene, visits)[1]
    levels, order = Levels(scene.nodes), scene.parents_first()
    visits_to = defaultdict(list)
    for visit, index in enumerate(visits.node):
        visits_to[index].append(visit)
    states = {index: states_of(scene.nodes[index]) for index in order}
    count = max(map(levels.count, [scene.roots, *(scene.nodes[index].children for index in order)]))
    for level in range(count):
        if (level - _MAX_LEVELS) * len(visits.node) > limits.LEVEL_NODES:
            message = f"there are {count:,} levels of detail, among {len(scene.nodes):,} nodes"
            help = "let the levels switch at fewer different distances"
            raise LoadError(Fault(rule="limit-exceeded", cause="levels", message=message, help=help, places=(Place(),)))
        totals = list(per_visit)
        for index in reversed(order):
            transform = scene.nodes[index].transform
            shown = [levels.shown(state, level) for state in states[index]]
            for visit in visits_to[index]:
                below = max(sum(totals[visits.of(child, visit)] for child in state) for state in shown)
                copies = transform.copies if transform else 0
                totals[visit] = min((per_visit[visit] + below) * (1 + copies), _MAX_PLACEMENTS)
        yield sum(totals[visits.of(root)] for root in levels.shown(scene.roots, level))


def _place(scene: Scene, visits: Visits) -> tuple[dict[int, int], dict[int, _WorldTransforms | None]]:
    """For each visit that is drawn: how many times, and under which transforms."""
    world = _WorldTransforms(np.eye(3)[None], np.zeros((1, 3)), np.zeros((1, 3)))
    incoming: dict[int, dict[int, list[tuple[int, _WorldTransforms | None]]]] = {}  # by node, then by visit
    for root in scene.roots:
        incoming.setdefault(root, {}).setdefault(visits.of(root), []).append((1, world))
    times, transforms = {}, {}
    work = 0
    for index in scene.parents_first():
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
            if count > _MAX_PLACEMENTS:
                raise refusal("limit-exceeded", "a node is placed more than 10^100 times", "nest fewer instances")
            times[visit], transforms[visit] = count, here
            for child in node.children:
                incoming.setdefault(child, {}).setdefault(visits.of(child, visit), []).append((count, here))
    return times, transforms


def _extremes(primitives: Primitives, batches: list[tuple[_WorldTransforms | None, Array]]) -> list[Array] | None:
    """Two corners of a box for each batch in each orientation. None past a limit."""
    start, work = primitives.corners.start, 0
    extremes = []
    for transforms, rows in batches:
        if transforms is None:
            return None
        vertices = primitives.corners.vertex[ranges(start[rows], start[rows + 1] - start[rows])]
        points = primitives.vertices.location[np.unique(vertices)]
        points = points[np.isfinite(points).all(axis=1)]
        if not len(points):
            continue
        work += len(points) * len(transforms.linear)
        if work > _MAX_TRANSFORMED_POINTS:
            return None
        for linear, low, high in zip(transforms.linear, transforms.low, transforms.high, strict=True):
            world = points @ linear
            extremes += [world.min(axis=0) + low, world.max(axis=0) + high]
    return extremes


def _box(extremes: list[Array]) -> tuple[list[float], list[float]] | None:
    finite = np.array([point for point in extremes if np.isfinite(point).all()])
    if not len(finite):
        return None
    return finite.min(axis=0).tolist(), finite.max(axis=0).tolist()
