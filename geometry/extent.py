"""How many triangles a scene draws and the box around them, without expanding its instances."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..schema import limits
from ..schema.base import Array
from ..schema.faults import Fault, LoadError, Place
from ..schema.primitives import Kind, Primitives
from ..schema.scene import Scene
from ..schema.settings import MOST_LEVELS
from ..schema.visits import Visits
from .face_table import is_filled
from .levels import Levels
from .mesh_parts import part_triangles
from .states import states_of
from .transforms import copies_of
from .world_transforms import MAX_PLACEMENTS, WORLD, box_around, extremes_of, place


class Extent(NamedTuple):
    triangles: int
    box: tuple[list[float], list[float]] | None  # None if there is no triangle, or the box would take too long
    cut_short: bool  # it would take too long


def triangle_counts(primitives: Primitives) -> Array:
    """For each primitive, the triangles that filling it takes."""
    counts = np.where(primitives.kind == Kind.POLYGON, np.maximum(np.diff(primitives.corners.start) - 2, 0), 0)
    np.add.at(counts, primitives.parts.primitive, part_triangles(primitives.parts))
    return counts


@np.errstate(all="ignore")
def measure(scene: Scene) -> Extent:
    """Counts the filled geometry of every level of detail, switch state and frame. Externals are not followed."""
    visits = Visits(scene)
    triangles, per_visit = filled_triangles(scene, visits)
    times, transforms = place(scene, visits, [(visits.of(root), WORLD) for root in scene.roots])
    total = sum(count * per_visit[visit] for visit, count in times.items())
    extremes = extremes_of(scene.primitives, visits.uses, triangles, transforms)
    return Extent(total, box_around(extremes or []), extremes is None)


def filled_triangles(scene: Scene, visits: Visits) -> tuple[Array, list[int]]:
    """By use of a primitive, and by visit."""
    uses = visits.uses
    filled = np.array([is_filled(scope.appearance) for scope in visits.scopes])
    triangles = np.where(filled[uses.scope], triangle_counts(scene.primitives)[uses.primitive], 0)
    return triangles, np.bincount(uses.visit, triangles, len(visits.node)).astype(np.int64).tolist()


def triangles_by_node(scene: Scene, visits: Visits) -> dict[int, int]:
    """Those that each node holds itself, without its children's."""
    per_visit = filled_triangles(scene, visits)[1]
    return {node: per_visit[visit] for node, visit in visits.first_to.items()}


def triangles_by_level(scene: Scene, visits: Visits) -> list[int]:
    """At each level of detail, finest first, with instances and copies placed and every switch state and frame."""
    per_visit = filled_triangles(scene, visits)[1]
    levels, order = Levels(scene.nodes), scene.parents_first()
    totals: list[int] = []
    before = None
    for level in range(MOST_LEVELS):
        times: dict[int, Counter[int]] = defaultdict(Counter)  # by node, then by visit
        for root in levels.shown(scene.roots, level):
            times[root][visits.of(root)] += 1
        total = 0
        for index in order:
            if index not in times:
                continue
            node = scene.nodes[index]
            for visit, count in times[index].items():
                count = min(count * copies_of(node), MAX_PLACEMENTS)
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
    levels = Levels(scene.nodes)
    for level, totals in enumerate(most_triangles_by_visit(scene, visits)):
        yield sum(totals[visits.of(root)] for root in levels.shown(scene.roots, level))


def most_triangles_by_visit(scene: Scene, visits: Visits) -> Iterator[list[int]]:
    """As `most_triangles`, for what is at and below each visit."""
    per_visit = filled_triangles(scene, visits)[1]
    levels, order = Levels(scene.nodes), scene.parents_first()
    visits_to = defaultdict(list)
    for visit, index in enumerate(visits.node):
        visits_to[index].append(visit)
    states = {index: states_of(scene.nodes[index]) for index in order}
    count = max(map(levels.count, [scene.roots, *(scene.nodes[index].children for index in order)]))
    for level in range(count):
        if (level - MOST_LEVELS) * len(visits.node) > limits.LEVEL_NODES:
            message = f"there are {count:,} levels of detail, among {len(scene.nodes):,} nodes"
            help = "let the levels switch at fewer different distances"
            raise LoadError(Fault(rule="limit-exceeded", cause="levels", message=message, help=help, places=(Place(),)))
        totals = list(per_visit)
        for index in reversed(order):
            copies = copies_of(scene.nodes[index])
            shown = [levels.shown(state, level) for state in states[index]]
            for visit in visits_to[index]:
                below = max(sum(totals[visits.of(child, visit)] for child in state) for state in shown)
                totals[visit] = min((per_visit[visit] + below) * copies, MAX_PLACEMENTS)
        yield totals
