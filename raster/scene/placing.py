"""Where each part of a scene, and of the files that it refers to, stands in the world."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.transforms import placements, scaling
from ...schema import limits
from ...schema.arrays import starts_of
from ...schema.base import Array
from ...schema.faults import LoadError, refusal
from ...schema.nodes import External, Feature
from ...schema.scene import Scene
from ...schema.visits import Visits
from ...schema.wording import nearest
from ..diagnostics import NO_MARK, Marks, MarksOf
from ..options import OptionError, Options
from .selection import Choice, is_switched_off, named

# A placement is three matrices. They lead from a node's own coordinates to those of:
WORLD = 0
FILE = 1  # where an image's anchor lies
HOLDER = 2  # the node that holds the functions in force, where their anchors lie


class Standing(NamedTuple):
    visit: int
    rows: tuple[int, ...] | None  # None: all that the node holds
    placements: Array  # (n, 3, 4, 4)
    mark: int  # the gravest on the nodes that lead here


@dataclass(eq=False)
class PlacedFile:
    scene: Scene
    choice: Choice
    visits: Visits
    corners_at: list[int]  # by visit
    marks: Marks | None
    standings: list[Standing] = field(default_factory=list)

    def stop_at(self, visit: int, rows: tuple[int, ...] | None = None, mark_above: int = NO_MARK) -> "_Stop":
        own = self.marks.nodes.get(self.visits.node[visit], NO_MARK) if self.marks else NO_MARK
        return _Stop(self, visit, rows, max(own, mark_above))


class _Stop(NamedTuple):
    """A node of the graph of what is drawn, which spans all the files."""

    file: PlacedFile
    visit: int
    rows: tuple[int, ...] | None
    mark: int  # so that only those placements of a shared part are painted that lie below a marked node


class _Step(NamedTuple):
    stop: _Stop
    entry: Array | None = None  # on entering a file: the matrix from its units to those outside


def place(scene: Scene, options: Options, marks_of: MarksOf | None, warnings: list[str]) -> list[PlacedFile]:
    """The first file is `scene`. A scene past the limits is refused before anything is expanded."""
    walk = _Walk(options, marks_of, warnings)
    top = walk.add_file(scene, (os.path.realpath(scene.source.path),))
    starts = _starts(top, options.node)
    steps = walk.parents_first([stop for stop, _ in starts])
    for key, mask in options.switch.items():
        if not any(key in file.choice.switches_set for file in walk.files.values() if file):
            which = f'named "{key}" ' if key else ""
            raise OptionError(f'switch: no switch {which}that is drawn has the mask "{mask}"')
    _refuse_if_too_many([stop for stop, _ in starts], steps)
    _hand_down(starts, steps)
    return [file for file in walk.files.values() if file]


def _starts(file: PlacedFile, name: str | None) -> list[tuple[_Stop, Array]]:
    scene, visits = file.scene, file.visits
    if name is None:  # a file of nothing but models shows those
        tops = file.choice.shown(scene.roots) if scene.roots else scene.models.values()
        return [(file.stop_at(visits.of(top)), np.eye(4)) for top in tops]
    starts = []
    for visit, rows in named(scene, visits, name):
        matrix, mark = np.eye(4), NO_MARK
        above = visits.parent[visit]
        while above >= 0:
            mark = file.stop_at(above, None, mark).mark
            own = placements(scene.nodes[visits.node[above]])
            if own is not None:
                matrix = matrix @ own[0]
            above = visits.parent[above]
        starts.append((file.stop_at(visit, rows, mark), matrix))
    if not starts:
        meant = nearest(name.rpartition("/")[2], sorted({node.label for node in scene.nodes}))
        hint = f'did you mean "{meant}"?' if meant else "`scenelint info --tree` lists them"
        raise OptionError(f'node: there is no node "{name}"; {hint}')
    return starts


class _Walk:
    def __init__(self, options: Options, marks_of: MarksOf | None, warnings: list[str]) -> None:
        self._options, self._marks_of, self._warnings = options, marks_of, warnings
        self.files: dict[tuple[object, ...], PlacedFile | None] = {}

    def add_file(self, scene: Scene, key: tuple[object, ...]) -> PlacedFile:
        visits = Visits(scene)
        corners = np.diff(scene.primitives.corners.start)[visits.uses.primitive]
        corners_at = np.bincount(visits.uses.visit, corners, len(visits.node)).astype(np.int64).tolist()
        for visit, index in enumerate(visits.node):
            node = scene.nodes[index]
            if type(node) is Feature:
                corners_at[visit] += len(node.locations)
            elif is_switched_off(node):
                corners_at[visit] = 0
        self._warnings += (f"{scene.source.path.name}: {f.message}; what was read is drawn" for f in scene.losses)
        self._warnings += (f"{scene.source.path.name}: {fault.message}" for fault in scene.omissions)
        marks = self._marks_of(scene) if self._marks_of else None
        file = self.files[key] = PlacedFile(scene, Choice(scene, self._options), visits, corners_at, marks)
        return file

    def parents_first(self, starts: list[_Stop]) -> dict[_Stop, list[_Step]]:
        """Every node that is drawn, with the edges to its children."""
        open_stops: dict[_Stop, list[_Step]] = {}
        finished: dict[_Stop, list[_Step]] = {}
        stack = [(stop, False) for stop in reversed(starts)]
        while stack:
            stop, leaving = stack.pop()
            if leaving:
                finished[stop] = open_stops.pop(stop)
            elif stop not in finished:
                steps: list[_Step] = []
                open_stops[stop] = steps
                for step in self._steps_from(stop):
                    if any(step.stop._replace(mark=mark) in open_stops for mark in range(step.stop.mark + 1)):
                        self._warnings.append(f"{step.stop.file.scene.source.path.name} leads back to itself")
                    else:
                        steps.append(step)
                stack += [(stop, True), *((step.stop, False) for step in reversed(steps))]
        return dict(reversed(finished.items()))

    def _steps_from(self, stop: _Stop) -> Iterator[_Step]:
        file, visit, rows, mark = stop
        node = file.scene.nodes[file.visits.node[visit]]
        if type(node) is External:
            yield from self._steps_into(file.scene, node, mark)
        elif node.children and rows is None:
            for child in file.choice.shown(node.children, node):
                yield _Step(file.stop_at(file.visits.of(child, visit), None, mark))

    def _steps_into(self, parent: Scene, external: External, mark: int) -> list[_Step]:
        owners = [(library, parent.source.inherited.get(library, parent.source.path)) for library in external.inherits]
        key = (os.path.realpath(external.file.path or external.file.href), *owners)
        if key not in self.files:
            self.files[key] = None
            try:
                self.add_file(parent.load_external(external), key)
            except LoadError as error:
                self._warnings.append(f"external {external.file.href} is left out: {error.faults[0].message}")
        file = self.files[key]
        if file is None:
            return []
        scene, visits = file.scene, file.visits
        if external.node is None:
            stops = [file.stop_at(visits.of(root), None, mark) for root in file.choice.shown(scene.roots)]
        else:
            found = next(named(scene, visits, external.node), None)
            if found is None:
                self._warnings.append(f'external {external.file.href} is left out: it has no node "{external.node}"')
                return []
            stops = [file.stop_at(*found, mark)]
        units = scaling([scene.metres_per_unit / parent.metres_per_unit] * 3)
        return [_Step(stop, units) for stop in stops]


def _refuse_if_too_many(starts: list[_Stop], steps: dict[_Stop, list[_Step]]) -> None:
    times = dict.fromkeys(steps, 0) | dict.fromkeys(starts, 1)
    placed = corners = 0
    for stop, onward in steps.items():
        transform = stop.file.scene.nodes[stop.file.visits.node[stop.visit]].transform
        count = times[stop] * (1 + (transform.copies if transform else 0))
        placed, corners = placed + count, corners + count * stop.file.corners_at[stop.visit]
        for total, limit, what in (
            (placed, limits.PLACED_NODES, "nodes"),
            (corners, limits.PLACED_CORNERS, "vertices"),
        ):
            if total > limit:
                message = f"with its instances placed the scene has more than {limit:,} {what}, the limit for a preview"
                raise refusal("limit-exceeded", message, "preview a part with --node, or a coarser level with --lod")
        for step in onward:
            times[step.stop] += count


def _entering(outside: Array, matrix: Array) -> Array:
    inside = np.empty_like(outside)
    inside[:] = np.eye(4)
    inside[:, WORLD] = matrix @ outside[:, WORLD]
    return inside


def _holds_anchors(visits: Visits, visit: int) -> bool:
    functions = visits.scopes[visits.scope[visit]].appearance.functions
    parent = visits.parent[visit]
    inherited = visits.scopes[visits.scope[parent]].appearance.functions if parent >= 0 else ()
    return any(function.anchor for function in functions) and functions != inherited


def _hand_down(starts: list[tuple[_Stop, Array]], steps: dict[_Stop, list[_Step]]) -> None:
    """A node without a transform shares its parent's array, so its vertices can be shared too."""
    arrivals = {stop: [np.array([[matrix] * 3])] for stop, matrix in starts}
    for stop, onward in steps.items():
        file, ways = stop.file, arrivals.pop(stop)
        here = ways[0] if len(ways) == 1 else np.concatenate(ways)
        own = placements(file.scene.nodes[file.visits.node[stop.visit]])
        if own is not None:
            here = (own[:, None, None] @ here).reshape(-1, 3, 4, 4)
        if _holds_anchors(file.visits, stop.visit):
            here = here.copy()
            here[:, HOLDER] = np.eye(4)
        if file.corners_at[stop.visit]:
            file.standings.append(Standing(stop.visit, stop.rows, here, stop.mark))
        for step in onward:
            arrivals.setdefault(step.stop, []).append(here if step.entry is None else _entering(here, step.entry))


def placement_table(standings: list[Standing]) -> tuple[Array, Array, Array]:
    """The distinct placements, and for each placed node its first one and how many it has."""
    arrays = {id(each.placements): each.placements for each in standings}
    starts = starts_of(np.array([len(array) for array in arrays.values()]))
    first = dict(zip(arrays, starts.tolist(), strict=False))
    spans = np.array([(first[id(each.placements)], len(each.placements)) for each in standings])
    return np.concatenate(list(arrays.values())), spans[:, 0], spans[:, 1]
