"""Which of a scene's alternatives are drawn: levels of detail, switch states, frames, times of day, named nodes."""

from collections.abc import Iterator, Sequence

from ...geometry.levels import Levels, lod_of
from ...geometry.states import numbers_shown, states_of
from ...schema.nodes import Geometry, Node, Switch, SwitchMask
from ...schema.scene import Scene
from ...schema.settings import MOST_LEVELS
from ...schema.visits import Visits
from ..options import Options


def is_switched_off(node: Node) -> bool:
    system = node.light_system if isinstance(node, Geometry) else None
    return system is not None and (system.state == "off" or not system.enabled)


class Selection:
    def __init__(self, scene: Scene, options: Options) -> None:
        self._nodes, self._options, self._levels = scene.nodes, options, Levels(scene.nodes)
        self.switches_set: set[str] = set()  # the keys of `options.switch` that had an effect
        self.forced: frozenset[int] = frozenset()  # nodes that are shown whatever the options say

    def shown(self, siblings: Sequence[int], parent: Node | None = None) -> list[int]:
        nodes = self._nodes
        if self.forced and not self.forced.isdisjoint(siblings):
            return self._shown_with(min(self.forced.intersection(siblings)), siblings, parent)
        if isinstance(parent, Geometry):
            if is_switched_off(parent):
                return []
            if parent.switch:
                siblings = [siblings[n] for n in numbers_shown(self._mask(parent.name, parent.switch), len(siblings))]
            if parent.animation:
                siblings = siblings[-1:] if parent.animation.direction == "backward" else siblings[:1]
        at_level, time = self._levels.shown(siblings, self._options.lod), self._options.time
        return [index for index in at_level if time not in (nodes[index].appearance.hide_at or ())]

    def _shown_with(self, wanted: int, siblings: Sequence[int], parent: Node | None) -> list[int]:
        """The first state and level that have one of the siblings."""
        states = states_of(parent) if parent else [siblings]
        state = next((state for state in states if wanted in state), [wanted])
        for level in (self._options.lod, *range(min(self._levels.count(state), MOST_LEVELS))):
            if wanted in (shown := self._levels.shown(state, level)):
                return shown
        return [index for index in state if index == wanted or not lod_of(self._nodes[index])]

    def _mask(self, name: str, switch: Switch) -> SwitchMask:
        """A switch that lacks the mask asked for keeps its current one."""
        number = switch.current
        key = name if name in self._options.switch else ""
        if key in self._options.switch:
            wanted = str(self._options.switch[key])
            for candidate, mask in enumerate(switch.masks):
                if wanted in (str(candidate), mask.name):
                    number = candidate
                    self.switches_set.add(key)
        return switch.masks[number] if 0 <= number < len(switch.masks) else SwitchMask()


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
        on_found_face = base in found
        if not (on_found_face or name.endswith(own or "/")):  # a quick test, as paths are slow to build
            continue
        visit = visits.first_to.get(int(primitives.node[row]), -1)
        if visit < 0:
            continue
        if on_found_face or matches(f"{visits.path(visit)}/{scene.primitive_label(row)}"):
            found.add(row)
            rows_at.setdefault(visit, []).append(row)
    for visit, rows in rows_at.items():
        yield visit, tuple(rows)
