"""Edges that run along each other without being shared."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.boxes import overlapping_boxes
from ...geometry.digests import digests, mixed
from ...geometry.polygon_batch import dot, following, length, unit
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
_LEAST_GROUND_METRES = 5.0


class _Edges(NamedTuple):
    face: Array
    start: Array  # (axis, edge)
    end: Array


class _Seams(NamedTuple):
    """Pairs of edges. The offsets, from the longer to the shorter, are at both ends of the stretch that they share."""

    longer: Array
    shorter: Array
    direction: Array
    span: Array  # the length of the longer
    offsets: Array  # (axis, end, pair)
    is_split: Array  # the shorter has an end part of the way along the longer

    @property
    def touch(self) -> Array:
        result: Array = length(self.offsets) <= _TOUCHING * self.span
        return result


def _open_edges(context: RuleContext) -> _Edges:
    """Those that no other face in the same draw group has."""
    faces, location = context.faces, context.scene.primitives.vertices.location
    everything = np.arange(len(faces) if faces.are_complete else 0)
    place, draw_group = digests(location), draw_groups(context, everything).astype(np.uint64)
    keys, edges = [np.zeros(0, np.uint64)], [np.zeros((3, 0), np.int32)]
    for batch in faces.batches(everything):
        here = place[batch.vertices]
        # A triangle without area may plug a T-junction; one with a repeated corner has one edge twice and plugs none.
        real = here != following(here)
        real &= real.sum(axis=0) > 2
        keys.append(mixed(here + following(here), draw_group[batch.faces])[real])
        owner = np.broadcast_to(batch.faces, here.shape)
        edges.append(np.array([owner[real], batch.vertices[real], following(batch.vertices)[real]], np.int32))
    _, first, count = np.unique(np.concatenate(keys), return_index=True, return_counts=True)
    face, start, end = np.concatenate(edges, axis=1)[:, first[count == 1]]
    return _Edges(face, location.T.take(start, 1), location.T.take(end, 1))


def _seams(context: RuleContext, edges: _Edges, reach: Array) -> Iterator[_Seams]:
    """The edges of different faces that run side by side in opposite directions, as those of neighbours do."""
    face, start, end = edges
    direction, span = unit(end - start), length(end - start)
    inset = (end - start) * _LEAST_RUN / 2  # edges that merely meet at their ends need not be tried
    low, high = np.minimum(start + inset, end - inset) - reach, np.maximum(start + inset, end - inset) + reach
    for a, b in overlapping_boxes(draw_groups(context, face), low, high):
        opposed = (face[a] != face[b]) & (dot(direction.take(a, 1), direction.take(b, 1)) < -0.8)
        a, b = a[opposed], b[opposed]
        a, b = np.where(span[a] >= span[b], (a, b), (b, a))
        along, ends = direction[:, a], np.stack([end[:, b], start[:, b]], axis=1) - start[:, None, a]
        stations = dot(ends, along[:, None])
        shared, run = np.clip(stations, 0, span[a]), np.maximum(stations[1] - stations[0], 1e-150)
        points = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * ((shared - stations[0]) / run)
        is_split = (np.minimum(stations, span[a] - stations) > _LEAST_RUN * span[a]).any(axis=0)
        seams = _Seams(a, b, along, span[a], points - along[:, None] * shared, is_split)
        yield _Seams(*(column[..., shared[1] - shared[0] > _LEAST_RUN * span[a]] for column in seams))


@rule("note", family="polygons", profile="strict")
def t_junction(context: RuleContext) -> Iterator[Fault]:
    """A vertex lies part of the way along an edge of the neighbouring polygon.

    The long edge and the short ones are rounded differently, so single pixels of the background sparkle through the
    seam, and the shading jumps across it. The polygon with the long edge is reported. Polygons under different levels
    of detail, switch states or transforms are not compared.

    Split the long edge at that vertex.
    """
    edges, found = _open_edges(context), np.zeros(len(context.faces), bool)
    for seams in _seams(context, edges, _TOUCHING * length(edges.end - edges.start)):
        found[edges.face[seams.longer[seams.touch.all(axis=0) & seams.is_split]]] = True
    message = "has a neighbour's vertex part of the way along an edge"
    return context.face_faults(np.flatnonzero(found), message, "split the edge at that vertex", cause="")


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
    faces, edges = context.faces, _open_edges(context)
    marked, is_ground = faces.mask(lambda appearance: "terrain" in (appearance.roles or ())), np.zeros(len(faces), bool)
    scale = context.node_transforms.metres_per_unit[faces.nodes(np.arange(len(faces)))]
    for batch in faces.batches(np.unique(edges.face)):
        is_level = (batch.normal[2] > _LEVEL) & (batch.size * scale[batch.faces] >= _LEAST_GROUND_METRES)
        is_ground[batch.faces] = is_level | marked[batch.faces] & (batch.normal[2] > 0.01)
    edges = _Edges(*(column[..., is_ground[edges.face]] for column in edges))

    most = metres / scale[edges.face]
    reach = np.minimum(np.outer((_WIDEST_CRACK, _WIDEST_CRACK, _TALLEST_CRACK), length(edges.end - edges.start)), most)
    gapes, sealed = np.zeros((2, len(edges.face)), bool)
    for seams in _seams(context, edges, reach):
        (x, y, z), span, touch = seams.offsets, seams.span, seams.touch
        gap = length(seams.offsets).max(axis=0)
        # The inside of a polygon that faces up is to the left of its edges, so a gap is to the right.
        note = x * seams.direction[1] - y * seams.direction[0]
        narrow = ((note >= -_TOUCHING * span) & (note <= _WIDEST_CRACK * span)).all(axis=0)
        may_be_tall = touch.any(axis=0) | marked[edges.face[seams.longer]] & marked[edges.face[seams.shorter]]
        narrow &= np.abs(z).max(axis=0) <= np.where(may_be_tall, _TALLEST_CRACK, _WIDEST_CRACK) * span
        gapes[seams.longer[narrow & (gap <= most[seams.longer])]] = True
        sealed[seams.longer[touch.all(axis=0)]] = sealed[seams.shorter[touch.all(axis=0)]] = True
    help = "weld the vertices along the seam"
    return context.face_faults(edges.face[gapes & ~sealed], "does not quite meet the ground beside it", help, cause="")
