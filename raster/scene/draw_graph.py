"""The graph of what is drawn, through all the files that a scene refers to. Instances are not expanded yet."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.transforms import copies_of, placements, scaling
from ...schema import limits
from ...schema.base import Array
from ...schema.faults import LoadError, refusal
from ...schema.nodes import External, Feature, Node
from ...schema.scene import Scene
from ...schema.visits import Visits
from ...schema.wording import nearest
from ..marks import NO_MARK, Marks, MarksOf
from ..options import OptionError, Options
from .externals import Externals, Folders
from .selection import Selection, is_switched_off, named


class PlacedNode(NamedTuple):
    visit: int
    rows: tuple[int, ...] | None  # None: all that the node holds
    placements: Array  # (n, 3, 4, 4)
    mark: int  # the most severe on the nodes that lead here


@dataclass(eq=False)
class PlacedFile:
    scene: Scene
    selection: Selection
    visits: Visits
    corners_at: list[int]  # by visit
    marks: Marks | None
    above_externals: set[int]  # the nodes that are externals or lead to one
    placed_nodes: list[PlacedNode] = field(default_factory=list)

    def node_at(self, visit: int, rows: tuple[int, ...] | None, mark_above: int, folders: Folders) -> "DrawNode":
        index = self.visits.node[visit]
        own = self.marks.nodes.get(index, NO_MARK) if self.marks else NO_MARK
        return DrawNode(self, visit, rows, max(own, mark_above), folders if index in self.above_externals else ())


_Part = tuple[PlacedFile, int, tuple[int, ...] | None]  # a drawn node, however it was reached


class DrawNode(NamedTuple):
    """A node of the graph of what is drawn, which spans all the files."""

    file: PlacedFile
    visit: int
    rows: tuple[int, ...] | None
    mark: int  # so that only those placements of a shared part are painted that lie below a marked node
    folders: Folders  # for the externals below it; empty if there are none, so that every chain shares the node

    @property
    def node(self) -> Node:
        return self.file.scene.nodes[self.file.visits.node[self.visit]]

    @property
    def part(self) -> _Part:
        return self.file, self.visit, self.rows


class Edge(NamedTuple):
    child: DrawNode
    entry: Array | None = None  # on entering a file: the matrix from its units to those outside


class DrawGraph(NamedTuple):
    files: list[PlacedFile]
    starts: list[tuple[DrawNode, Array]]
    edges: dict[DrawNode, list[Edge]]  # parents first

    def times_placed(self) -> Iterator[tuple[DrawNode, int]]:
        """Parents first, so that a caller can stop before the numbers grow huge."""
        times = dict.fromkeys(self.edges, 0) | {start: 1 for start, _ in self.starts}
        for drawn, outgoing in self.edges.items():
            count = times[drawn] * copies_of(drawn.node)
            yield drawn, count
            for edge in outgoing:
                times[edge.child] += count


def draw_graph(
    scene: Scene,
    options: Options,
    marks_of: MarksOf | None,
    warnings: list[str],
    selection: type[Selection] = Selection,
    forced: frozenset[int] = frozenset(),
) -> DrawGraph:
    traversal = _Traversal(Externals(scene, warnings), options, marks_of, warnings, selection)
    top = traversal.file_of(scene)
    top.selection.forced = forced
    starts = _starts(top, options.node)
    edges = traversal.parents_first([start for start, _ in starts])
    for key, mask in options.switch.items():
        if not any(key in file.selection.switches_set for file in traversal.files.values()):
            which = f'named "{key}" ' if key else ""
            raise OptionError(f'switch: no switch {which}that is drawn has the mask "{mask}"')
    return DrawGraph(list(traversal.files.values()), starts, edges)


def _starts(file: PlacedFile, name: str | None) -> list[tuple[DrawNode, Array]]:
    scene, visits, folders = file.scene, file.visits, file.scene.source.folders
    if name is None:  # a file of nothing but models shows those
        tops = file.selection.shown(scene.roots) if scene.roots else scene.models.values()
        tops = [model for model in scene.models.values() if model in file.selection.forced] or tops
        return [(file.node_at(visits.of(top), None, NO_MARK, folders), np.eye(4)) for top in tops]
    starts = []
    for visit, rows in named(scene, visits, name):
        matrix, mark = np.eye(4), NO_MARK
        above = visits.parent[visit]
        while above >= 0:
            mark = file.node_at(above, None, mark, folders).mark
            own = placements(scene.nodes[visits.node[above]])
            if own is not None:
                matrix = matrix @ own[0]
            above = visits.parent[above]
        starts.append((file.node_at(visit, rows, mark, folders), matrix))
    if not starts:
        meant = nearest(name.rpartition("/")[2], sorted({node.label for node in scene.nodes}))
        hint = f'did you mean "{meant}"?' if meant else "`scenelint info --tree` lists them"
        raise OptionError(f'node: there is no node "{name}"; {hint}')
    return starts


class _Traversal:
    def __init__(
        self,
        externals: Externals,
        options: Options,
        marks_of: MarksOf | None,
        warnings: list[str],
        selection: type[Selection],
    ) -> None:
        self._options, self._marks_of, self._warnings = options, marks_of, warnings
        self._externals, self._selection = externals, selection
        self.files: dict[int, PlacedFile] = {}  # by the id of the scene

    def file_of(self, scene: Scene) -> PlacedFile:
        if id(scene) not in self.files:
            self.files[id(scene)] = self._new_file(scene)
        return self.files[id(scene)]

    def _new_file(self, scene: Scene) -> PlacedFile:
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
        selection = self._selection(scene, self._options)
        return PlacedFile(scene, selection, visits, corners_at, marks, _above_externals(scene))

    def parents_first(self, starts: list[DrawNode]) -> dict[DrawNode, list[Edge]]:
        """Every node that is drawn, with the edges to its children."""
        ancestors: dict[_Part, list[Edge]] = {}
        finished: dict[DrawNode, list[Edge]] = {}
        stack = [(drawn, False) for drawn in reversed(starts)]
        while stack:
            drawn, leaving = stack.pop()
            if leaving:
                finished[drawn] = ancestors.pop(drawn.part)
                if len(finished) > limits.PLACED_NODES:  # each is placed at least once
                    raise too_many(limits.PLACED_NODES, "nodes")
            elif drawn not in finished:
                edges: list[Edge] = []
                ancestors[drawn.part] = edges
                for edge in self._edges_from(drawn):
                    if edge.child.part in ancestors:
                        self._warnings.append(f"{edge.child.file.scene.source.path.name} leads back to itself")
                    else:
                        edges.append(edge)
                stack += [(drawn, True), *((edge.child, False) for edge in reversed(edges))]
        return dict(reversed(finished.items()))

    def _edges_from(self, drawn: DrawNode) -> Iterator[Edge]:
        file, visit, rows, mark, folders = drawn
        node = drawn.node
        if type(node) is External:
            yield from self._edges_into(file.scene, node, mark, folders)
        elif node.children and rows is None:
            for child in file.selection.shown(node.children, node):
                yield Edge(file.node_at(file.visits.of(child, visit), None, mark, folders))

    def _edges_into(self, parent: Scene, external: External, mark: int, parent_folders: Folders) -> list[Edge]:
        scene, folders = self._externals.load(parent, parent_folders, external)
        if scene is None:
            return []
        file = self.file_of(scene)
        visits = file.visits
        if external.node is None:
            roots = file.selection.shown(scene.roots)
            children = [file.node_at(visits.of(root), None, mark, folders) for root in roots]
        else:
            found = next(named(scene, visits, external.node), None)
            if found is None:
                self._warnings.append(f'external {external.file.href} is left out: it has no node "{external.node}"')
                return []
            children = [file.node_at(*found, mark, folders)]
        units = scaling([scene.metres_per_unit / parent.metres_per_unit] * 3)
        return [Edge(child, units) for child in children]


def _above_externals(scene: Scene) -> set[int]:
    found = set(scene.externals)
    if found:
        for index in reversed(scene.parents_first(with_models=True)):
            if not found.isdisjoint(scene.nodes[index].children):
                found.add(index)
    return found


def too_many(limit: int, what: str) -> LoadError:
    message = f"with its instances placed the scene has more than {limit:,} {what}, the limit for a preview"
    return refusal("limit-exceeded", message, "preview a part with --node, or a coarser level with --lod")
