"""How many triangles go out, and how many come in, where one level of detail gives way to the next."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...geometry.extent import triangles_by_node
from ...geometry.levels import OVERLAP
from ...geometry.states import states_of
from ...geometry.transforms import copies_of
from ...schema.formats import STF
from ...schema.nodes import External
from ..engine.context import RuleContext
from ..engine.node_kinds import kinds_of
from .families import Level, families, sibling_levels

_CEILING = 1e100  # nested instances multiply


class Step(NamedTuple):
    finer: Level
    coarser: Level
    before: float  # at most; infinite if some are in another file
    after: float  # at least


class _Transition(NamedTuple):
    going: list[Level]
    coming: list[Level]


def steps(context: RuleContext) -> Iterator[Step]:
    if len(kinds_of(context).levels) < 2 or context.scene.losses or context.scene.omissions:
        return
    transitions: list[_Transition] = [*_by_size(context)]
    last_levels: list[Level] = []
    for family in families(context):
        own = _by_distance(family)
        transitions += own
        replaced = {level.node for transition in own for level in transition.going}
        last_levels += [level for level in family if level.node not in replaced]
    if not transitions:
        return
    least, most = _bounds(context)
    # One coarse level may also replace fine parts in other groups, which end at the same distance.
    elsewhere: dict[float, float] = defaultdict(float)
    for level in last_levels:
        elsewhere[level.lod.far] += most[level.node]
    for going, coming in transitions:
        before = sum(most[level.node] for level in going)
        if before:
            before += elsewhere[going[0].lod.far]
            yield Step(going[0], coming[0], before, sum(least[level.node] for level in coming))


def _by_distance(family: list[Level]) -> list[_Transition]:
    """Each level hands over to those that start nearest to its end."""
    levels = [level for level in family if level.lod.near < level.lod.far]
    by_start: dict[float, _Transition] = {}
    for level in levels:
        if not level.lod.additive:
            by_start.setdefault(level.lod.near, _Transition([], [])).coming.append(level)
    starts = sorted(by_start)
    for level in levels:
        near, far = level.lod.near, level.lod.far
        slot = bisect_left(starts, far)
        around = starts[max(slot - 1, 0) : slot + 1]
        later = [start for start in around if start > near and far <= start * OVERLAP + level.lod.transition]
        if later:
            nearest = min(later, key=lambda start: abs(start - far))
            by_start[nearest].going.append(level)
    return [transition for transition in by_start.values() if transition.going]


def _by_size(context: RuleContext) -> Iterator[_Transition]:
    """Each level without distances hands over to those of the next larger significant size."""
    if context.scene.source.origin == STF.name:  # it does not say which way its indices and scales run
        return
    for siblings in sibling_levels(context):
        by_size: dict[float, list[Level]] = {}
        for level in siblings:
            if not (level.is_ranged or level.lod.additive) and level.lod.significant_size > 0:
                by_size.setdefault(level.lod.significant_size, []).append(level)
        for fine, coarse in pairwise(sorted(by_size)):
            yield _Transition(by_size[fine], by_size[coarse])


def _bounds(context: RuleContext) -> tuple[dict[int, float], dict[int, float]]:
    """By node, two bounds on the triangles that it draws in its heaviest state. Nested levels make them differ."""
    scene, kinds = context.scene, kinds_of(context)
    own = triangles_by_node(scene, context.visits)
    least: dict[int, float] = dict.fromkeys(kinds.levels, 0)
    most = dict(least)

    def at_least(children: Sequence[int]) -> float:
        heaviest_level = max((least[child] for child in children if child in kinds.levels), default=0)
        return heaviest_level + sum(least[child] for child in children if child not in kinds.levels)

    for index in reversed(scene.parents_first(with_models=True)):
        node = scene.nodes[index]
        low: float = own[index]
        high = math.inf if type(node) is External else low
        if node.children:
            states = states_of(node)
            low += max(map(at_least, states))
            high += max(sum(most[child] for child in state) for state in states)
        copies = copies_of(node)
        least[index] = min(low * copies, _CEILING)
        most[index] = high * float(copies)
    return least, most
