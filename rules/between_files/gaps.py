"""The gaps between the ground of different files, among the edges of one cell of the map."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.digests import digests, mixed
from ...geometry.hulls import Hulls
from ...geometry.pair_search import PairSearch
from ...geometry.polygon_batch import cross, dot, length, unit
from ...geometry.visibility import are_shown_together
from ...schema.base import Array
from .edges import MARKED_GROUND, WALL, Edges
from .layout import Cell

# Shares of the longer edge's length.
_LEAST_SLOT = 5e-4  # skirts are there to hide less, as where a straight edge follows a curved one
_LEAST_RUN = 1e-3
_NARROW = 0.01
_WIDE = 0.25

_OPPOSED = -0.8  # the cosine between two edges
_SLIGHT_OVERLAP = 0.1  # of a step's height, which it does not hide
_PLUMB = 0.01  # of a step's height; two tiles on a globe differ a little in which way is up
_MUCH_LARGER = 1.5
_GAPS_FOR_EACH_EDGE = 4  # more are a heap; a crack along every border gives one
_AXES = np.eye(3)[:, :, None]


class Gaps(NamedTuple):
    """Pairs of edges that run side by side. Vectors are (axis, gap)."""

    longer: Array
    shorter: Array
    middle: Array  # of the stretch that they share, on the longer
    across: Array  # from there to the shorter
    widest: Array  # midway between them, where they are farthest apart
    size: Array  # the distance there
    height: Array  # of the shorter above the longer there
    width: Array  # the most, seen from above
    is_slight: Array  # it would be taken for a crack within one file too

    def only(self, chosen: Array) -> "Gaps":
        return Gaps(*(column[..., chosen] for column in self))


class GapSearch:
    """Afterwards `is_cut_short` says whether some edges lay in a heap, where not every pair was tried."""

    def __init__(self, edges: Edges, piece: Array, cell: Cell, least: float, most: float) -> None:
        self._edges, self._piece, self._pieces = edges, piece, cell.pieces
        self._low, self._high = cell.pieces.low[cell.axes], cell.pieces.high[cell.axes]
        self._least, self._most = least, most
        run, level = edges.end - edges.start, edges.level_run
        self._run, self._along, self._span = run, unit(level), length(level)
        self.is_cut_short = False

    def cracks(self) -> Gaps:
        none = np.zeros(0, np.int64)
        batches, room = [self._gaps(none, none)], _GAPS_FOR_EACH_EDGE * len(self._span)
        for first, second in self._nearby_ground():
            batches.append(self._gaps(first, second))
            room -= len(batches[-1].size)
            if room < 0:
                self.is_cut_short = True
                break
        gaps = Gaps(*(np.concatenate(column, axis=-1) for column in zip(*batches, strict=True)))
        is_unintended, is_between_tiles = self._judged(gaps)
        gaps, is_between_tiles = gaps.only(is_unintended), is_between_tiles[is_unintended]
        if not len(gaps.size):
            return gaps
        least_slot = np.maximum(self._least, _LEAST_SLOT * self._span[gaps.longer]) + _PLUMB * np.abs(gaps.height)
        is_slot = is_between_tiles & (gaps.width > least_slot)
        if is_slot.any():
            is_slot[is_slot] = ~self._have_floors(gaps.only(is_slot))
        return gaps.only(~self._are_closed(gaps, is_slot))

    def _pairs(self, ends: Array, margins: Array, wanted: Array | None = None) -> Iterator[tuple[Array, Array]]:
        search = PairSearch(np.zeros(ends.shape[2], np.int64), Hulls(ends, margins), wanted)
        yield from search
        self.is_cut_short |= bool(search.cut_short.any())

    def _together(self, one: Array, other: Array) -> Array:
        visibility = self._pieces.visibility
        return are_shown_together(visibility[:, self._piece[one]], visibility[:, self._piece[other]])

    def _nearby_ground(self) -> Iterator[tuple[Array, Array]]:
        edges, placement = self._edges, self._pieces.placement[self._piece]
        ground = np.flatnonzero((edges.kind != WALL) & (self._span > 0))
        # In a sound terrain nearly every edge has its exact reverse, and needs no search.
        when = digests(self._pieces.visibility.T)[self._piece[ground]]
        start, end = digests(edges.start.T[ground]), digests(edges.end.T[ground])
        ground = ground[~np.isin(mixed(mixed(start, end), when), mixed(mixed(end, start), when))]
        ends = np.stack([edges.start[:, ground], edges.end[:, ground]], axis=1)
        around, upwards = _AXES * np.minimum(self._span[ground], self._most), (edges.up * self._span)[:, None, ground]
        for first, second in self._pairs(ends, np.concatenate([around, upwards], axis=1)):
            first, second = ground[first], ground[second]
            is_opposed = dot(self._along[:, first], self._along[:, second]) < _OPPOSED
            wanted = is_opposed & (placement[first] != placement[second]) & self._together(first, second)
            yield first[wanted], second[wanted]

    def _gaps(self, first: Array, second: Array) -> Gaps:
        edges, spans = self._edges, self._span
        # The same way round in every cell, however the search came upon them.
        first, second = np.minimum(first, second), np.maximum(first, second)
        longer, shorter = np.where(spans[first] >= spans[second], (first, second), (second, first))
        start, span = edges.start[:, None, longer], spans[longer]
        along, up = self._along[:, None, longer], edges.up[:, None, longer]
        # What follows is (axis, end of the stretch that they share, pair), from the start of the longer.
        ends = np.stack([edges.end[:, shorter], edges.start[:, shorter]], axis=1) - start
        distances = dot(ends, along)
        stretch = np.clip(distances, 0, span)
        on_longer = self._run[:, None, longer] * stretch / span
        share = (stretch - distances[0]) / (distances[1] - distances[0])
        offsets = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * share - on_longer
        sizes, heights, rightwards = length(offsets), dot(offsets, up), dot(offsets, cross(along, up))

        size, tallest, width = sizes.max(axis=0), np.abs(heights).max(axis=0), rightwards.max(axis=0)
        is_wedge, is_narrow = sizes.min(axis=0) <= self._least, width <= _NARROW * span
        is_marked = (edges.kind[longer] == MARKED_GROUND) & (edges.kind[shorter] == MARKED_GROUND)
        is_low = tallest <= np.where(is_wedge | is_marked, _WIDE, _NARROW) * span
        is_gap = (size > self._least) & (stretch[1] - stretch[0] > _LEAST_RUN * span)
        is_gap &= -rightwards.min(axis=0) <= np.maximum(self._least, _SLIGHT_OVERLAP * np.minimum(tallest, self._most))
        is_gap &= width <= np.minimum(_WIDE * span, self._most)
        is_gap &= np.where(is_narrow, is_wedge | (tallest <= span), size <= np.minimum(span, self._most))

        end, pair = sizes.argmax(axis=0), np.arange(len(span))
        points = start + on_longer
        middle, across, widest = points.mean(axis=1), offsets.mean(axis=1), (points + offsets / 2)[:, end, pair]
        is_slight = is_narrow & is_low & (size <= self._most)
        return Gaps(longer, shorter, middle, across, widest, size, heights[end, pair], width, is_slight).only(is_gap)

    def _have_floors(self, gaps: Gaps) -> Array:
        """Whether other ground runs along below the middle of each, as in a ditch."""
        edges, count = self._edges, len(gaps.size)
        ground = np.flatnonzero(edges.kind != WALL)
        points, up, along = gaps.middle + gaps.across / 2, edges.up[:, gaps.longer], self._along[:, gaps.longer]
        ends = np.stack([np.hstack([points, each[:, ground]]) for each in (edges.start, edges.end)], axis=1)
        right, margins = cross(along, up), np.zeros((3, 2, ends.shape[2]))
        margins[:, 0, :count] = right * (gaps.width + self._least)
        margins[:, 1, :count] = up * self._span[gaps.longer]
        is_point, found = np.arange(ends.shape[2]) < count, np.zeros(count, bool)
        for first, second in self._pairs(ends, margins, is_point):
            wanted = is_point[first] != is_point[second]
            gap, edge = np.minimum(first, second)[wanted], ground[np.maximum(first, second)[wanted] - count]
            offset = edges.start[:, edge] - points[:, gap]
            share = -dot(offset, along[:, gap]) / dot(self._run[:, edge], along[:, gap])
            offset += self._run[:, edge] * share
            is_floor = (share >= 0) & (share <= 1) & (edge != gaps.longer[gap]) & (edge != gaps.shorter[gap])
            is_floor &= dot(offset, up[:, gap]) < -np.abs(gaps.height[gap]) / 2 - self._least
            is_floor &= np.abs(dot(offset, right[:, gap])) <= gaps.width[gap] + self._least
            found[gap[is_floor & self._together(edge, gaps.longer[gap])]] = True
        return found

    def _are_closed(self, gaps: Gaps, is_slot: Array) -> Array:
        """Whether other ground meets either side in its middle, or a wall there reaches the other side.

        The walls of a slot must lean across it, each at least half way.
        """
        edges, count = self._edges, 2 * len(gaps.size)
        points = np.hstack([gaps.middle, gaps.middle + gaps.across])
        own, facing = np.append(gaps.longer, gaps.shorter), np.append(gaps.shorter, gaps.longer)
        rise, lean = np.append(gaps.height, -gaps.height), np.tile(is_slot * gaps.width / 2, 2)
        ends = np.stack([np.hstack([points, edges.start]), np.hstack([points, edges.end])], axis=1)
        is_point, tolerance = np.arange(ends.shape[2]) < count, max(self._least, 1e-6)
        is_closed = np.zeros(count, bool)
        for first, second in self._pairs(ends, _AXES * is_point * tolerance, is_point):
            wanted = is_point[first] != is_point[second]
            side, edge = np.minimum(first, second)[wanted], np.maximum(first, second)[wanted] - count
            run, offset = self._run[:, edge], points[:, side] - edges.start[:, edge]
            touches = length(offset - run * np.clip(dot(offset, run) / dot(run, run), 0, 1)) <= tolerance
            cosine = dot(self._along[:, edge], self._along[:, own[side]])
            reaches = (rise[side] >= -edges.below[edge] - tolerance) & (rise[side] <= edges.above[edge] + tolerance)
            reaches &= edges.aside[edge] >= lean[side] - tolerance / 2
            closes = np.where(edges.kind[edge] == WALL, reaches & (np.abs(cosine) > -_OPPOSED), cosine < _OPPOSED)
            is_shown = self._together(edge, own[side]) & self._together(edge, facing[side])
            is_closed[side[touches & closes & is_shown & (edge != facing[side])]] = True
        result: Array = np.logical_or(*np.split(is_closed, 2))
        return result

    def _judged(self, gaps: Gaps) -> tuple[Array, Array]:
        """Which are unintended, and which lie between tiles whose walls can only be skirts.

        Roofs and slabs stand close together on purpose. A gap that is not slight counts only between tiles.
        """
        pieces = self._pieces
        pairs, number = np.unique(self._piece[np.stack([gaps.longer, gaps.shorter])], axis=1, return_inverse=True)
        low, high = self._low[:, pairs], self._high[:, pairs]  # (axis, side, pair)
        shared_area = np.maximum(high.min(axis=1) - low.max(axis=1), 0).prod(axis=0)
        are_side_by_side = shared_area <= (high - low).prod(axis=0).min(axis=0) / 2
        is_raised = pieces.is_raised[pairs].any(axis=0)
        is_on_ground = self._stand_on_other_ground(pairs)
        are_tiles, are_roofs = are_side_by_side & ~is_raised & ~is_on_ground, is_raised & is_on_ground
        are_thin_tiles = are_side_by_side & ~is_on_ground & pieces.is_thin[pairs].all(axis=0)
        pair = number.ravel()
        return np.where(gaps.is_slight, ~are_roofs[pair], (are_tiles | are_thin_tiles)[pair]), are_thin_tiles[pair]

    def _stand_on_other_ground(self, pairs: Array) -> Array:
        """Whether the smaller of each pair has its centre over the ground of a much larger third piece."""
        pieces = self._pieces
        low, high = self._low, self._high
        spans = length(high - low)
        smaller = np.where(spans[pairs[0]] <= spans[pairs[1]], *pairs)
        centre, least_span = (low + high)[:, smaller] / 2, _MUCH_LARGER * spans[smaller]
        visibility, found = pieces.visibility[:, smaller], np.zeros(len(smaller), bool)
        for third in np.flatnonzero(pieces.has_ground & (spans > least_span.min(initial=np.inf))):
            is_over = ((low[:, third, None] < centre) & (centre < high[:, third, None])).all(axis=0)
            is_over &= (spans[third] > least_span) & (pairs != third).all(axis=0)
            found |= is_over & are_shown_together(visibility, pieces.visibility[:, third])
        return found
