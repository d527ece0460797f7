"""Edges that run along each other without being shared."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.hulls import Hulls
from ...geometry.pair_search import PairSearch
from ...geometry.polygon_batch import dot, length, unit
from ...geometry.shells import sides_of
from ...schema.appearance import Appearance
from ...schema.base import Array
from ...schema.faults import Fault
from ..engine.context import RuleContext
from ..engine.registry import rule
from .matching import draw_groups

# Shares of the longer edge's length.
_TOUCHING = 1e-5
_WIDEST_CRACK = 0.01
_TALLEST_CRACK = 0.25
_LEAST_RUN = 1e-3

_LEVEL = 0.7  # the upward part of the normal of ground, up to a slope of 45 degrees
_NOT_UPRIGHT = 0.01  # the same for what is marked as terrain
_LEAST_GROUND_METRES = 5.0


class _Edges(NamedTuple):
    face: Array
    start: Array  # (axis, edge)
    end: Array

    def only(self, chosen: Array) -> "_Edges":
        return _Edges(self.face[chosen], self.start[:, chosen], self.end[:, chosen])


def _joined(parts: list[_Edges]) -> _Edges:
    columns = [np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)]
    return _Edges(*columns)


class _Seams(NamedTuple):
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
        result: Array = length(self.offsets) <= _TOUCHING * self.span
        return result

    def only(self, chosen: Array) -> "_Seams":
        return _Seams(*(column[..., chosen] for column in self))


def _edges_of(context: RuleContext, chosen: Array, *, only_open: bool) -> _Edges:
    """The edges of some faces, each once. An open one belongs to no other of them in the same draw group."""
    location = context.scene.primitives.vertices.location
    sides = sides_of(context.faces, chosen, draw_groups(context, chosen))
    _, first, count = np.unique(sides.key, return_index=True, return_counts=True)
    if only_open:
        first = first[count == 1]
    face, start, end = sides.face[first], sides.start[first], sides.end[first]
    return _Edges(face, location.T.take(start, 1), location.T.take(end, 1))


def _open_edges(context: RuleContext) -> _Edges:
    """None if some faces were lost, since their neighbours' edges would all seem open."""
    count = len(context.faces) if context.faces.are_complete else 0
    return _edges_of(context, np.arange(count), only_open=True)


def _nearby(
    context: RuleContext, edges: _Edges, reach: Array, cut_short: Array, wanted: Array | None = None
) -> Iterator[tuple[Array, Array]]:
    """Batches of the pairs of edges in one draw group that may come within reach of each other.

    The faces whose edges were not compared in full are marked in `cut_short`.
    """
    inset = (edges.end - edges.start) * _LEAST_RUN / 2  # edges that merely meet at their ends need not be tried
    ends = np.stack([edges.start + inset, edges.end - inset], axis=1)
    search = PairSearch(draw_groups(context, edges.face), Hulls(ends, np.eye(3)[:, :, None] * reach), wanted)
    yield from search
    cut_short[edges.face[search.cut_short]] = True


def _shared_stretch(direction: Array, span: Array, ends: Array) -> tuple[Array, Array]:
    """Where another edge runs beside an edge, as two distances along it; and the offsets to the other at those two.

    `ends` are those of the other edge, relative to the start of this one and in its direction: (axis, end, pair).
    """
    distances = dot(ends, direction[:, None])
    stretch = np.clip(distances, 0, span)
    run = np.maximum(distances[1] - distances[0], 1e-150)
    points = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * ((stretch - distances[0]) / run)
    return stretch, points - direction[:, None] * stretch


def _seams(context: RuleContext, edges: _Edges, reach: Array, cut_short: Array) -> Iterator[_Seams]:
    """The edges of different faces that run side by side in opposite directions, as those of neighbours do."""
    face, start, end = edges
    directions, spans = unit(end - start), length(end - start)
    for first, second in _nearby(context, edges, reach, cut_short):
        opposed = (face[first] != face[second]) & (dot(directions.take(first, 1), directions.take(second, 1)) < -0.8)
        first, second = first[opposed], second[opposed]
        longer, shorter = np.where(spans[first] >= spans[second], (first, second), (second, first))
        direction, span = directions[:, longer], spans[longer]
        ends = np.stack([end[:, shorter], start[:, shorter]], axis=1) - start[:, None, longer]
        stretch, offsets = _shared_stretch(direction, span, ends)
        is_split = (np.minimum(stretch, span - stretch) > _LEAST_RUN * span).any(axis=0)
        seams = _Seams(longer, shorter, direction, span, stretch, offsets, is_split)
        yield seams.only(stretch[1] - stretch[0] > _LEAST_RUN * span)


@rule("note", family="polygons", profile="strict")
def t_junction(context: RuleContext) -> Iterator[Fault]:
    """A vertex lies part of the way along an edge of the neighbouring polygon.

    The long edge and the short ones are rounded differently, so single pixels of the background sparkle through the
    seam, and the shading jumps across it. The polygon with the long edge is reported. Polygons under different levels
    of detail, switch states or transforms are not compared.

    Split the long edge at that vertex.
    """
    edges = _open_edges(context)
    neighbour, cut_short = np.full(len(context.faces), -1), np.zeros(len(context.faces), bool)
    for seams in _seams(context, edges, _TOUCHING * length(edges.end - edges.start), cut_short):
        is_junction = seams.touch.all(axis=0) & seams.is_split
        neighbour[edges.face[seams.longer[is_junction]]] = edges.face[seams.shorter[is_junction]]
    found = np.flatnonzero(neighbour >= 0)
    message = "has a neighbour's vertex part of the way along an edge"
    yield from context.face_faults(found, message, "split the edge at that vertex", cause="", others=neighbour[found])
    context.require_searched(np.flatnonzero(cut_short))


def _is_terrain(appearance: Appearance) -> bool:
    return "terrain" in (appearance.roles or ())


def _is_ground(context: RuleContext, chosen: Array) -> Array:
    """By face. Only the chosen ones are judged."""
    faces = context.faces
    marked, is_ground = faces.mask(_is_terrain), np.zeros(len(faces), bool)
    for batch in faces.batches(chosen):
        metres = batch.size * context.node_transforms.metres_per_unit[faces.nodes(batch.faces)]
        upwards = batch.normal[2]
        is_level = (upwards > _LEVEL) & (metres >= _LEAST_GROUND_METRES)
        is_ground[batch.faces] = is_level | (marked[batch.faces] & (upwards > _NOT_UPRIGHT))
    return is_ground


def _gaps(context: RuleContext, edges: _Edges, metres: float, cut_short: Array) -> _Seams | None:
    """The narrow gaps between edges of the ground, but for those whose longer edge touches other ground."""
    faces = context.faces
    marked = faces.mask(_is_terrain)[edges.face]
    most = metres / context.node_transforms.metres_per_unit[faces.nodes(edges.face)]
    reach = np.minimum(np.outer((_WIDEST_CRACK, _WIDEST_CRACK, _TALLEST_CRACK), length(edges.end - edges.start)), most)
    sealed = np.zeros(len(edges.face), bool)
    found = []
    for seams in _seams(context, edges, reach, cut_short):
        x, y, z = seams.offsets
        span, touch = seams.span, seams.touch
        # The inside of a polygon that faces up is to the left of its edges, so a gap is to the right.
        rightwards = x * seams.direction[1] - y * seams.direction[0]
        is_narrow = ((rightwards >= -_TOUCHING * span) & (rightwards <= _WIDEST_CRACK * span)).all(axis=0)
        may_be_tall = touch.any(axis=0) | (marked[seams.longer] & marked[seams.shorter])
        is_narrow &= np.abs(z).max(axis=0) <= np.where(may_be_tall, _TALLEST_CRACK, _WIDEST_CRACK) * span
        is_narrow &= length(seams.offsets).max(axis=0) <= most[seams.longer]
        is_shut = touch.all(axis=0)
        sealed[seams.longer[is_shut]] = sealed[seams.shorter[is_shut]] = True
        found.append(seams.only(is_narrow & ~is_shut))
    if not found:
        return None
    gaps = _Seams(*(np.concatenate(column, axis=-1) for column in zip(*found, strict=True)))
    gaps = gaps.only(~sealed[gaps.longer])
    return gaps if len(gaps.longer) else None


def _covered_share(owner: Array, begin: Array, end: Array, count: int) -> Array:
    """For each of `count` owners, how much of the range 0 to 1 its intervals cover between them."""
    # With the ranges laid out apart on one line, a single sort serves them all.
    order = np.argsort(begin + 2 * owner)
    owner = owner[order]
    begin, end = begin[order] + 2 * owner, end[order] + 2 * owner
    reached = np.maximum.accumulate(np.append(0, end))[:-1]
    added = np.maximum(end - np.maximum(begin, reached), 0)
    return np.bincount(owner, added, count)


def _closed_by_walls(context: RuleContext, ground: _Edges, gaps: _Seams, cut_short: Array) -> Array:
    """By gap: whether the edges of other faces, in any number and either direction, line it from end to end."""
    count = len(gaps.longer)
    on_longer = ground.start[:, None, gaps.longer] + gaps.direction[:, None] * gaps.stretch
    on_shorter = on_longer + gaps.offsets
    # A wall may stand on either side of a gap, and a skirt hangs from only one.
    sides = [
        _Edges(ground.face[gaps.longer], on_longer[:, 0], on_longer[:, 1]),
        _Edges(ground.face[gaps.shorter], on_shorter[:, 0], on_shorter[:, 1]),
    ]
    not_ground = np.flatnonzero(~_is_ground(context, np.arange(len(context.faces))))
    edges = _joined([*sides, ground, _edges_of(context, not_ground, only_open=False)])
    directions, spans = unit(edges.end - edges.start), length(edges.end - edges.start)
    tolerance = _TOUCHING * np.concatenate([gaps.span, gaps.span, spans[2 * count :]])

    owners, stretches = [np.zeros(0, np.int64)], [np.zeros((2, 0))]
    for first, second in _nearby(context, edges, tolerance, cut_short, np.arange(len(spans)) < 2 * count):
        side, wall = np.minimum(first, second), np.maximum(first, second)  # the sides come first in `edges`
        wanted = (side < 2 * count) & (wall >= 2 * count) & (edges.face[side] != edges.face[wall])
        side, wall = side[wanted], wall[wanted]
        ends = np.stack([edges.start[:, wall], edges.end[:, wall]], axis=1) - edges.start[:, None, side]
        is_opposed = dot(directions[:, side], directions[:, wall]) < 0
        ends = np.where(is_opposed, ends[:, ::-1], ends)
        stretch, offsets = _shared_stretch(directions[:, side], spans[side], ends)
        touches = (length(offsets) <= np.maximum(tolerance[side], tolerance[wall])).all(axis=0)
        owners.append(side[touches] % count)
        stretches.append(stretch[:, touches] / spans[side[touches]])
    begin, end = np.concatenate(stretches, axis=1)
    return _covered_share(np.concatenate(owners), begin, end, count) >= 1 - _LEAST_RUN


@rule("warning", family="polygons", profile="strict")
def terrain_crack(context: RuleContext, *, metres: float = 2.0) -> Iterator[Fault]:
    """There is a narrow gap between two polygons of the ground.

    The sky shows through it, and a height query or a wheel can fall in. It opens where neighbours are cut differently
    or their heights were rounded apart. A gap of more than `metres`, or one that a skirt or a wall closes, is taken to
    be meant.

    Ground is what is marked as terrain. Without the mark, it is what faces up and is at least 5 metres across, and a
    difference in height then counts only if the edges meet at one end or it is under a hundredth of their length. Other
    files, levels of detail and transforms are not compared.

    Weld the vertices along the seam, and split the longer edge where the shorter ones meet.
    """
    edges = _open_edges(context)
    ground = edges.only(_is_ground(context, np.unique(edges.face))[edges.face])
    cut_short = np.zeros(len(context.faces), bool)
    gaps = _gaps(context, ground, metres, cut_short)
    if gaps is not None:
        gaps = gaps.only(~_closed_by_walls(context, ground, gaps, cut_short))
        cracks, first = np.unique(gaps.longer, return_index=True)
        message, help = "does not quite meet the ground beside it", "weld the vertices along the seam"
        beside = ground.face[gaps.shorter[first]]
        yield from context.face_faults(ground.face[cracks], message, help, cause="", others=beside)
    context.require_searched(np.flatnonzero(cut_short))
