"""Which levels of detail stand for one and the same thing. No format says so outright."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ...schema.nodes import LevelOfDetail
from ..engine.context import RuleContext, cached_view
from ..engine.node_kinds import kinds_of

_ROUNDING = 1e-6  # relative: ranges that were meant to touch have often been through single precision
_SAME_PLACE = 0.05  # of the shortest switching distance


class Level(NamedTuple):
    node: int
    lod: LevelOfDetail

    @property
    def is_ranged(self) -> bool:
        """Levels that do not go by distance leave both ends at 0."""
        return bool(self.lod.near or self.lod.far)

    def __str__(self) -> str:
        return f"{self.lod.near:g} to {self.lod.far:g}" if self.is_ranged else f"size {self.lod.significant_size:g}"


def is_beyond(distance: float, other: float) -> bool:
    return distance > other + _ROUNDING * abs(other)


def ranged_levels(context: RuleContext) -> dict[int, Level]:
    """By node."""
    levels = [Level(node, lod) for node, lod in kinds_of(context).levels.items()]
    return {level.node: level for level in levels if level.is_ranged}


@cached_view
def sibling_levels(context: RuleContext) -> list[list[Level]]:
    """Those of each parent that shows its children together."""
    scene, kinds = context.scene, kinds_of(context)
    if not kinds.levels:
        return []
    groups = [node.children for index, node in enumerate(scene.nodes) if node.children and index not in kinds.selectors]
    found = []
    for siblings in (scene.roots, *groups):
        if not kinds.levels.keys().isdisjoint(siblings):
            nodes = [node for node in dict.fromkeys(siblings) if node in kinds.levels]
            found.append([Level(node, kinds.levels[node]) for node in nodes])
    return found


@cached_view
def families(context: RuleContext) -> list[list[Level]]:
    """The ranged levels of each thing: siblings with one centre, nearest first."""
    found: list[list[Level]] = []
    for siblings in sibling_levels(context):
        levels = [level for level in siblings if level.is_ranged]
        levels.sort(key=lambda level: (level.lod.near, -level.lod.far))
        by_centre: dict[object, list[Level]] = {}
        for level in levels:
            by_centre.setdefault(level.lod.centre, []).append(level)
        is_one_thing = len(by_centre) > 1 and not context.follows_sedris and _are_close(levels)
        if is_one_thing:
            found.append(levels)
        else:
            found.extend(by_centre.values())
    return found


def _are_close(levels: list[Level]) -> bool:
    """OpenFlight editors work out each level's centre from its own geometry, so they differ a little."""
    reach = _SAME_PLACE * min(max(level.lod.near, level.lod.far) for level in levels)
    return all(math.dist(level.lod.centre, levels[0].lod.centre) <= reach for level in levels)


def overlapping_pairs(family: list[Level]) -> Iterator[tuple[Level, Level]]:
    """Pairs of an earlier level and a later one that starts before it has ended."""
    farthest = None
    for level in family:
        if level.lod.near < level.lod.far and not level.lod.additive:
            if farthest and is_beyond(farthest.lod.far, level.lod.near):
                yield farthest, level
            if not farthest or level.lod.far > farthest.lod.far:
                farthest = level
