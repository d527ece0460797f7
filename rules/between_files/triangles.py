"""How many triangles a file draws with all that it refers to.

Which state of a switch is heaviest depends on the files below it. So a summary keeps the nodes that lead to references,
and only a count for the rest.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ...geometry.extent import filled_triangles, most_triangles_by_visit
from ...geometry.levels import Levels
from ...geometry.states import states_of
from ...geometry.transforms import copies_of
from ...geometry.visibility import nodes_leading_to, tops_of
from ...geometry.world_transforms import MAX_PLACEMENTS
from ..engine.context import RuleContext
from ..engine.database import Database, DatabaseFile, reference_key

_Sum = list[int]  # a count of triangles, followed by the numbers of the rows that add to it


class _Row(NamedTuple):
    own: int
    copies: int
    states: list[_Sum]
    reference: tuple[str, str] | None  # its key, and the node that it asks for


def summarise_triangles(context: RuleContext, wanted_nodes: Sequence[str]) -> list[Any]:
    """For each level of detail: the rows, children first, and the sum for the whole file and for each wanted node."""
    scene, visits = context.scene, context.visits
    levels, own = Levels(scene.nodes), filled_triangles(scene, visits)[1]
    rank = {index: rank for rank, index in enumerate(reversed(nodes_leading_to(scene, context.externals)))}
    kept = sorted((rank[index], visit) for visit, index in enumerate(visits.node) if index in rank)
    row_of = {visit: row for row, (_, visit) in enumerate(kept)}
    tops = tops_of(scene, wanted_nodes)

    def sum_of(some_visits: list[int], totals: list[int]) -> _Sum:
        count = sum(totals[visit] for visit in some_visits if visit not in row_of)
        return [count, *(row_of[visit] for visit in some_visits if visit in row_of)]

    summary: list[Any] = []
    for level, totals in enumerate(most_triangles_by_visit(scene, visits)):
        rows = []
        for visit in row_of:
            node, external = scene.nodes[visits.node[visit]], context.externals.get(visits.node[visit])
            shown = ([visits.of(child, visit) for child in levels.shown(state, level)] for state in states_of(node))
            reference = (
                (reference_key(external.file.href, external.inherits), external.node or "") if external else None
            )
            rows.append(_Row(own[visit], copies_of(node), [sum_of(each, totals) for each in shown], reference))
        sums = {name: sum_of([visits.first_to[index] for index in tops[name]], totals) for name in tops}
        sums[""] = sum_of([visits.of(root) for root in levels.shown(scene.roots, level)], totals)
        if [rows, sums] not in summary[-1:]:
            summary.append([rows, sums])
    return summary


def total_triangles(database: Database) -> dict[DatabaseFile, int]:
    totals: dict[tuple[DatabaseFile | None, str], int] = {}  # by file and node
    for file in database.files:
        for rows, sums in file.summary or ():
            counts: list[int] = []
            for own, copies, states, reference in rows:
                below = max(_added(state, counts) for state in states)
                if reference:
                    below += totals.get((file.externals.get(reference[0]), reference[1]), 0)
                counts.append(min((own + below) * copies, MAX_PLACEMENTS))
            for node, parts in sums.items():
                totals[file, node] = max(totals.get((file, node), 0), _added(parts, counts))
    return {file: totals.get((file, ""), 0) for file in database.files}


def _added(parts: _Sum, counts: list[int]) -> int:
    return parts[0] + sum(counts[row] for row in parts[1:])
