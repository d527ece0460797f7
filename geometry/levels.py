"""Which LOD nodes make up a scene's finest level of detail, its second finest, and so on."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from ..schema.nodes import Feature, Geometry, LevelOfDetail, Node
from ..schema.scene import Scene
from ..schema.settings import MOST_LEVELS

OVERLAP = 1.25  # a finer level may reach this far into the range of the next, to fade


def lod_of(node: Node) -> LevelOfDetail | None:
    return node.lod if isinstance(node, Geometry | Feature) else None


def fineness(lod: LevelOfDetail) -> tuple[float, float]:
    """CDB models leave both distances 0, and order their levels by significant size."""
    return lod.near, 0.0 if lod.far else lod.significant_size


class Levels:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes

    def shown(self, siblings: Sequence[int], level: int) -> list[int]:
        """Level 0 is the finest."""
        levels = {}
        for index in siblings:
            if lod := lod_of(self._nodes[index]):
                levels[index] = lod
        if not levels:
            return list(siblings)
        left_out = levels.keys() - self._levels_shown(levels, level)
        return [index for index in siblings if index not in left_out]

    def count(self, siblings: Sequence[int]) -> int:
        """No level from this one on shows anything new of them. One is added for siblings that start late."""
        return 1 + len({fineness(lod) for index in siblings if (lod := lod_of(self._nodes[index]))})

    def _levels_shown(self, levels: dict[int, LevelOfDetail], level: int) -> set[int]:
        """Levels of one thing are usually siblings, but a modeller may put the coarser ones in a group apart."""
        ranks = sorted(set(map(fineness, levels.values())))
        starts_late = 0 < self._first_end <= ranks[0][0] * OVERLAP  # so the finest level is in another group
        wanted = level - 1 if starts_late else level
        if wanted < 0:
            return set()
        if wanted >= len(ranks) and self._is_continued(max(lod.far for lod in levels.values())):
            return set()
        rank = ranks[min(wanted, len(ranks) - 1)]
        # The scene as it is from the start of that level, or from where the finer ones have faded out.
        fading = (lod.far for lod in levels.values() if lod.near < rank[0] <= lod.far <= rank[0] * OVERLAP)
        distance = max(fading, default=rank[0])
        return {i for i, lod in levels.items() if fineness(lod) == rank or lod.near <= distance < lod.far}

    @cached_property
    def _first_end(self) -> float:
        """The least distance at which a level that shows from close by goes out."""
        levels = [lod for lod in map(lod_of, self._nodes) if lod and lod.far > lod.near]
        closest = min((lod.near for lod in levels), default=0.0)
        return min((lod.far for lod in levels if lod.near == closest), default=0.0)

    @cached_property
    def _late_starts(self) -> list[float]:
        """Where each group of sibling levels starts to show, if that is not at distance 0."""
        starts = []
        for node in self._nodes:
            levels = [lod_of(self._nodes[child]) for child in node.children]
            start = min((lod.near for lod in levels if lod), default=0.0)
            if start > 0:
                starts.append(start)
        return sorted(starts)

    def _is_continued(self, far: float) -> bool:
        """Whether another group of levels takes over at about this distance."""
        starts = self._late_starts
        index = bisect_left(starts, far / OVERLAP)
        return index < len(starts) and starts[index] <= far * OVERLAP


def level_count(scene: Scene, tops: Sequence[int]) -> int:
    """How many values of `preview --lod` show different nodes. It is 1 where there are no levels."""
    levels, order = Levels(scene.nodes), scene.at_and_below(tops)
    before = None
    for level in range(MOST_LEVELS):
        shown = set(levels.shown(tops, level))
        for index in order:
            if index in shown:
                shown.update(levels.shown(scene.nodes[index].children, level))
        if shown == before:
            return level
        before = shown
    return MOST_LEVELS
