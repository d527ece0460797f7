"""Narrow gaps between the polygons of the ground."""

from collections.abc import Iterator

import numpy as np

from ...geometry.polygon_batch import dot, length, unit
from ...schema.appearance import Appearance
from ...schema.base import Array
from ...schema.faults import Fault
from ..engine.context import RuleContext
from ..engine.registry import rule
from .seams import LEAST_RUN, TOUCHING, Edges, Seams, edges_of, nearby_pairs, open_edges, seams_among, shared_stretch

# Shares of the longer edge's length.
_WIDEST_CRACK = 0.01
_TALLEST_CRACK = 0.25

_LEVEL = 0.7  # the upward part of the normal of ground, up to a slope of 45 degrees
_NOT_UPRIGHT = 0.01  # the same for what is marked as terrain
_LEAST_GROUND_METRES = 5.0


def _joined(parts: list[Edges]) -> Edges:
    columns = [np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)]
    return Edges(*columns)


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


def _gaps(context: RuleContext, edges: Edges, metres: float, cut_short: Array) -> Seams | None:
    """The narrow gaps between edges of the ground, but for those whose longer edge touches other ground."""
    faces = context.faces
    marked = faces.mask(_is_terrain)[edges.face]
    most = metres / context.node_transforms.metres_per_unit[faces.nodes(edges.face)]
    reach = np.minimum(np.outer((_WIDEST_CRACK, _WIDEST_CRACK, _TALLEST_CRACK), length(edges.end - edges.start)), most)
    sealed = np.zeros(len(edges.face), bool)
    found = []
    for seams in seams_among(context, edges, reach, cut_short):
        x, y, z = seams.offsets
        span, touch = seams.span, seams.touch
        # The inside of a polygon that faces up is to the left of its edges, so a gap is to the right.
        rightwards = x * seams.direction[1] - y * seams.direction[0]
        is_narrow = ((rightwards >= -TOUCHING * span) & (rightwards <= _WIDEST_CRACK * span)).all(axis=0)
        may_be_tall = touch.any(axis=0) | (marked[seams.longer] & marked[seams.shorter])
        is_narrow &= np.abs(z).max(axis=0) <= np.where(may_be_tall, _TALLEST_CRACK, _WIDEST_CRACK) * span
        is_narrow &= length(seams.offsets).max(axis=0) <= most[seams.longer]
        is_shut = touch.all(axis=0)
        sealed[seams.longer[is_shut]] = sealed[seams.shorter[is_shut]] = True
        found.append(seams.only(is_narrow & ~is_shut))
    if not found:
        return None
    gaps = Seams(*(np.concatenate(column, axis=-1) for column in zip(*found, strict=True)))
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


def _closed_by_walls(context: RuleContext, ground: Edges, gaps: Seams, cut_short: Array) -> Array:
    """By gap: whether the edges of other faces, in any number and either direction, line it from end to end."""
    count = len(gaps.longer)
    on_longer = ground.start[:, None, gaps.longer] + gaps.direction[:, None] * gaps.stretch
    on_shorter = on_longer + gaps.offsets
    # A wall may stand on either side of a gap, and a skirt hangs from only one.
    sides = [
        Edges(ground.face[gaps.longer], on_longer[:, 0], on_longer[:, 1]),
        Edges(ground.face[gaps.shorter], on_shorter[:, 0], on_shorter[:, 1]),
    ]
    not_ground = np.flatnonzero(~_is_ground(context, np.arange(len(context.faces))))
    edges = _joined([*sides, ground, edges_of(context, not_ground, only_open=False)])
    directions, spans = unit(edges.end - edges.start), length(edges.end - edges.start)
    tolerance = TOUCHING * np.concatenate([gaps.span, gaps.span, spans[2 * count :]])

    owners, stretches = [np.zeros(0, np.int64)], [np.zeros((2, 0))]
    for first, second in nearby_pairs(context, edges, tolerance, cut_short, np.arange(len(spans)) < 2 * count):
        side, wall = np.minimum(first, second), np.maximum(first, second)  # the sides come first in `edges`
        wanted = (side < 2 * count) & (wall >= 2 * count) & (edges.face[side] != edges.face[wall])
        side, wall = side[wanted], wall[wanted]
        ends = np.stack([edges.start[:, wall], edges.end[:, wall]], axis=1) - edges.start[:, None, side]
        is_opposed = dot(directions[:, side], directions[:, wall]) < 0
        ends = np.where(is_opposed, ends[:, ::-1], ends)
        stretch, offsets = shared_stretch(directions[:, side], spans[side], ends)
        touches = (length(offsets) <= np.maximum(tolerance[side], tolerance[wall])).all(axis=0)
        owners.append(side[touches] % count)
        stretches.append(stretch[:, touches] / spans[side[touches]])
    begin, end = np.concatenate(stretches, axis=1)
    return _covered_share(np.concatenate(owners), begin, end, count) >= 1 - LEAST_RUN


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
    edges = open_edges(context)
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
