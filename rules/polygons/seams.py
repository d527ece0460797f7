"""Edges that run along each other without being shared."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.hulls import Hulls
from ...geometry.pair_search import PairSearch
from ...geometry.polygon_batch import dot, length, unit
from ...geometry.shells import sides_of
from ...schema.base import Array
from ...schema.faults import Fault
from ..engine.context import RuleContext
from ..engine.registry import rule
from .matching import draw_groups

# Shares of the longer edge's length.
TOUCHING = 1e-5
LEAST_RUN = 1e-3


class Edges(NamedTuple):
    face: Array
    start: Array  # (axis, edge)
    end: Array

    def only(self, chosen: Array) -> "Edges":
        return Edges(self.face[chosen], self.start[:, chosen], self.end[:, chosen])


class Seams(NamedTuple):
    """Pairs of edges. The offsets, from the longer to the shorter, are at both ends of the stretch that they share."""

    longer: Array
    shorter: Array
    direction: Array
    span: Array  # the length of the longer
    stretch: Array  # (end, pair), as distances along the longer
    offsets: Array  # (axis, end, pair)
    is_split: Array  # the shorter has an end part of the way along the longer

    @property
    def touch(self) -> Array:
        result: Array = length(self.offsets) <= TOUCHING * self.span
        return result

    def only(self, chosen: Array) -> "Seams":
        return Seams(*(column[..., chosen] for column in self))


def edges_of(context: RuleContext, chosen: Array, *, only_open: bool) -> Edges:
    """The edges of some faces, each once. An open one belongs to no other of them in the same draw group."""
    location = context.scene.primitives.vertices.location
    sides = sides_of(context.faces, chosen, draw_groups(context, chosen))
    _, first, count = np.unique(sides.key, return_index=True, return_counts=True)
    if only_open:
        first = first[count == 1]
    face, start, end = sides.face[first], sides.start[first], sides.end[first]
    return Edges(face, location.T.take(start, 1), location.T.take(end, 1))


def open_edges(context: RuleContext) -> Edges:
    """None if some faces were lost, since their neighbours' edges would all seem open."""
    count = len(context.faces) if context.faces.are_complete else 0
    return edges_of(context, np.arange(count), only_open=True)


def nearby_pairs(
    context: RuleContext, edges: Edges, reach: Array, cut_short: Array, wanted: Array | None = None
) -> Iterator[tuple[Array, Array]]:
    """Batches of the pairs of edges in one draw group that may come within reach of each other.

    The faces whose edges were not compared in full are marked in `cut_short`.
    """
    inset = (edges.end - edges.start) * LEAST_RUN / 2  # edges that merely meet at their ends need not be tried
    ends = np.stack([edges.start + inset, edges.end - inset], axis=1)
    search = PairSearch(draw_groups(context, edges.face), Hulls(ends, np.eye(3)[:, :, None] * reach), wanted)
    yield from search
    cut_short[edges.face[search.cut_short]] = True


def shared_stretch(direction: Array, span: Array, ends: Array) -> tuple[Array, Array]:
    """Where another edge runs beside an edge, as two distances along it; and the offsets to the other at those two.

    `ends` are those of the other edge, relative to the start of this one and in its direction: (axis, end, pair).
    """
    distances = dot(ends, direction[:, None])
    stretch = np.clip(distances, 0, span)
    run = np.maximum(distances[1] - distances[0], 1e-150)
    points = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * ((stretch - distances[0]) / run)
    return stretch, points - direction[:, None] * stretch


def seams_among(context: RuleContext, edges: Edges, reach: Array, cut_short: Array) -> Iterator[Seams]:
    """The edges of different faces that run side by side in opposite directions, as those of neighbours do."""
    face, start, end = edges
    directions, spans = unit(end - start), length(end - start)
    for first, second in nearby_pairs(context, edges, reach, cut_short):
        opposed = (face[first] != face[second]) & (dot(directions.take(first, 1), directions.take(second, 1)) < -0.8)
        first, second = first[opposed], second[opposed]
        longer, shorter = np.where(spans[first] >= spans[second], (first, second), (second, first))
        direction, span = directions[:, longer], spans[longer]
        ends = np.stack([end[:, shorter], start[:, shorter]], axis=1) - start[:, None, longer]
        stretch, offsets = shared_stretch(direction, span, ends)
        is_split = (np.minimum(stretch, span - stretch) > LEAST_RUN * span).any(axis=0)
        seams = Seams(longer, shorter, direction, span, stretch, offsets, is_split)
        yield seams.only(stretch[1] - stretch[0] > LEAST_RUN * span)


@rule("note", family="polygons", profile="strict")
def t_junction(context: RuleContext) -> Iterator[Fault]:
    """A vertex lies part of the way along an edge of the neighbouring polygon.

    The long edge and the short ones are rounded differently, so single pixels of the background sparkle through the
    seam, and the shading jumps across it. The polygon with the long edge is reported. Polygons under different levels
    of detail, switch states or transforms are not compared.

    Split the long edge at that vertex.
    """
    edges = open_edges(context)
    neighbour, cut_short = np.full(len(context.faces), -1), np.zeros(len(context.faces), bool)
    for seams in seams_among(context, edges, TOUCHING * length(edges.end - edges.start), cut_short):
        is_junction = seams.touch.all(axis=0) & seams.is_split
        neighbour[edges.face[seams.longer[is_junction]]] = edges.face[seams.shorter[is_junction]]
    found = np.flatnonzero(neighbour >= 0)
    message = "has a neighbour's vertex part of the way along an edge"
    yield from context.face_faults(found, message, "split the edge at that vertex", cause="", others=neighbour[found])
    context.require_searched(np.flatnonzero(cut_short))
