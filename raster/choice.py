"""Which of a scene's alternatives are drawn: levels of detail, switch states, frames, times of day, named nodes."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..schema.nodes import Feature, Geometry, LevelOfDetail, Node, Switch
from ..schema.scene import Scene
from ..schema.visits import Visits
from .options import Options

_OVERLAP = 1.25  # a finer level may reach this far into the range of the next, to fade


def _lod(node: Node) -> LevelOfDetail | None:
    return node.lod if isinstance(node, Geometry | Feature) else None


def _rank(lod: LevelOfDetail) -> tuple[float, float]:
    """CDB models leave both distances 0, and order their levels by significant size."""
    return lod.near, 0.0 if lod.far else lod.significant_size


def is_switched_off(node: Node) -> bool:
    system = node.light_system if isinstance(node, Geometry) else None
    return system is not None and (system.state == "off" or not system.enabled)


class Choice:
    def __init__(self, scene: Scene, options: Options) -> None:
        self._nodes, self._options = scene.nodes, options
        self.switches_set: set[str] = set()  # the keys of `options.switch` that had an effect

    def shown(self, siblings: Sequence[int], parent: Node | None = None) -> list[int]:
        nodes = self._nodes
        if isinstance(parent, Geometry):
            if is_switched_off(parent):
                return []
            if parent.switch:
                siblings = [siblings[n] for n in self._mask(parent.name, parent.switch) if n < len(siblings)]
            if parent.animation:
                siblings = siblings[-1:] if parent.animation.direction == "backward" else siblings[:1]
        levels = {index: lod for index in siblings if (lod := _lod(nodes[index]))}
        left_out = levels.keys() - self._levels_shown(levels) if levels else ()
        time = self._options.time
        return [i for i in siblings if i not in left_out and time not in (nodes[i].appearance.hide_at or ())]

    def _mask(self, name: str, switch: Switch) -> Sequence[int]:
        """A switch that lacks the mask asked for keeps its current one."""
        number, key = switch.current, name if name in self._options.switch else ""
        for candidate, mask in enumerate(switch.masks):
            if key in self._options.switch and str(self._options.switch[key]) in (str(candidate), mask.name):
                number = candidate
                self.switches_set.add(key)
        return sorted(set(switch.masks[number].show)) if 0 <= number < len(switch.masks) else ()

    def _levels_shown(self, levels: dict[int, LevelOfDetail]) -> set[int]:
        """Levels of one thing are usually siblings, but a modeller may put the coarser ones in a group apart."""
        ranks = sorted(set(map(_rank, levels.values())))
        wanted = self._options.lod - (ranks[0][0] * _OVERLAP >= self._first_end > 0)
        if wanted < 0 or (wanted >= len(ranks) and self._is_continued(max(lod.far for lod in levels.values()))):
            return set()
        rank = ranks[min(wanted, len(ranks) - 1)]
        # The scene as it is from the start of that level, or from where the finer ones have faded out.
        fading = (lod.far for lod in levels.values() if lod.near < rank[0] <= lod.far <= rank[0] * _OVERLAP)
        distance = max(fading, default=rank[0])
        return {i for i, lod in levels.items() if _rank(lod) == rank or lod.near <= distance < lod.far}

    @cached_property
    def _first_end(self) -> float:
        """The least distance at which a level that shows from close by goes out."""
        levels = [lod for lod in map(_lod, self._nodes) if lod and lod.far > lod.near]
        closest = min((lod.near for lod in levels), default=0.0)
        return min((lod.far for lod in levels if lod.near == closest), default=0.0)

    @cached_property
    def _late_starts(self) -> list[float]:
        families = ([lod.near for child in node.children if (lod := _lod(self._nodes[child]))] for node in self._nodes)
        return sorted(min(nears) for nears in families if nears and min(nears) > 0)

    def _is_continued(self, far: float) -> bool:
        starts = self._late_starts
        return any(start <= far * _OVERLAP for start in starts[bisect_left(starts, far / _OVERLAP) :][:1])


def named(scene: Scene, visits: Visits, name: str) -> Iterator[tuple[int, tuple[int, ...] | None]]:
    """The visits whose path ends in `name`; or, where it names primitives, those rows and their subfaces."""

    def matches(path: str) -> bool:
        return f"/{path}".endswith(f"/{name}")

    taken: set[int] = set()
    for visit, parent in enumerate(visits.parent):
        node = scene.nodes[visits.node[visit]]
        if parent in taken:
            taken.add(visit)
        elif node.label and name.endswith(node.label) and matches(visits.path(visit)):
            taken.add(visit)
            yield visit, None
    if taken:
        return
    primitives, found = scene.primitives, set()
    rows_at: dict[int, list[int]] = {}
    for row, (own, base) in enumerate(zip(primitives.names, primitives.parent.tolist(), strict=True)):
        visit = visits.first_to.get(int(primitives.node[row]), -1) if base in found or name.endswith(own or "/") else -1
        if visit >= 0 and (base in found or matches(f"{visits.path(visit)}/{scene.primitive_label(row)}")):
            found.add(row)
            rows_at.setdefault(visit, []).append(row)
    yield from ((visit, tuple(rows)) for visit, rows in rows_at.items())
