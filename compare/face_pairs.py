"""Finding what each face has become, and which of its corners is which."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..geometry.digests import mixed
from ..geometry.vectors import PolygonRanges
from ..schema.arrays import spread
from ..schema.base import Array
from .faces import Faces
from .values import digest_of

_SHIFTS = 4  # all that a quadrilateral has; a larger polygon is also tried at the corners nearest two old ones
Key = Callable[[Faces, Array], Array]  # a digest for each of some faces


class FacePairs(NamedTuple):
    """Indices of faces, less those that are the same in all respects."""

    old: Array
    new: Array
    removed: Array
    added: Array


def pair_faces(old: Faces, new: Faces, old_nodes: list[int], new_nodes: list[int]) -> FacePairs:
    """The nodes are in pairs, and a face is looked for only in its own node's partner."""
    partner = np.zeros(len(old.scene.nodes), np.uint64)
    partner[old_nodes] = new_nodes
    before, after = old.of_nodes(old_nodes), new.of_nodes(new_nodes)
    found: list[tuple[Array, Array]] = []

    def keys(key: Key) -> tuple[Array, Array]:
        old_keys = mixed(key(old, before), partner[old.node[before]])
        return old_keys, mixed(key(new, after), new.node[after].astype(np.uint64))

    def by_edge() -> tuple[Array, Array]:
        old_face, old_edges = _edges(old, before)
        new_face, new_edges = _edges(new, after)
        old_keys = mixed(old_edges, partner[old.node[before[old_face]]])
        i, j = _equal_and_unique(old_keys, mixed(new_edges, new.node[after[new_face]].astype(np.uint64)))
        i, j = old_face[i], new_face[j]
        once = np.unique(i, return_index=True)[1]
        once = once[np.unique(j[once], return_index=True)[1]]
        return i[once], j[once]

    # From the surest sign to the least sure.
    passes: list[Callable[[], tuple[Array, Array]]] = [
        lambda: _equal(*keys(lambda faces, some: faces.digests[some])),
        lambda: _equal_and_unique(*keys(_chosen_name)),
        lambda: _equal(*keys(lambda faces, some: faces.outline_digests(some, with_channels=True))),
        lambda: _equal(*keys(lambda faces, some: faces.outline_digests(some) + faces.column("appearance", some))),
        lambda: _equal(*keys(Faces.outline_digests)),
        lambda: _equal(*keys(_corners_in_any_order)),
        by_edge,
        lambda: _equal_and_unique(*keys(_all_but_location)),
        lambda: _equal_and_unique(*keys(_any_name)),
        lambda: _equal(*map(_with_counts, keys(_all_but_location))),
        lambda: _equal(*map(_with_counts, keys(lambda faces, some: faces.count[some].astype(np.uint64)))),
    ]
    for find in passes:
        if len(before) and len(after):
            i, j = find()
            found.append((before[i], after[j]))
            before, after = np.delete(before, i), np.delete(after, j)
    empty = before[:0]
    old_faces, new_faces = (np.concatenate([empty, *(pair[side] for pair in found[1:])]) for side in (0, 1))
    return FacePairs(old_faces, new_faces, before, after)


def _chosen_name(faces: Faces, some: Array) -> Array:
    """A face without one gets a key that nothing in the other version has."""
    names = faces.column("name", some)
    return np.where(names == 0, faces.digests[some], names)


def _corners_in_any_order(faces: Faces, some: Array) -> Array:
    outlines = faces.outlines(some)
    return outlines.sum(faces.location_digests(outlines.items))


def _all_but_location(faces: Faces, some: Array) -> Array:
    outlines = faces.outlines(some)
    corners = outlines.sum(faces.channel_digests(outlines.items) + np.uint64(1))
    return mixed(corners, faces.column("appearance", some))


def _any_name(faces: Faces, some: Array) -> Array:
    """An automatic name counts for nothing, but most saves keep it."""
    names = faces.scene.primitives.names
    rows, of_face = np.unique(faces.row[some], return_inverse=True)
    keys = np.array([digest_of(names[row] if row < len(names) else "") for row in rows.tolist()], np.uint64)
    return mixed(keys[of_face], faces.count[some].astype(np.uint64))


def _edges(faces: Faces, some: Array) -> tuple[Array, Array]:
    outlines = faces.outlines(some)
    edges = faces.edges(faces.location_digests(outlines.items), outlines.start, faces.is_closed[some])
    return np.repeat(np.arange(len(some)), outlines.counts), edges


def _with_counts(keys: Array) -> Array:
    """Faces that share such a key are paired in order only if there are as many as before."""
    _, group, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return mixed(keys, counts[group].astype(np.uint64))


def _equal(old: Array, new: Array) -> tuple[Array, Array]:
    """The indices of equal keys. Several of one key are paired in order."""
    _, i, j = np.intersect1d(_numbered(old), _numbered(new), assume_unique=True, return_indices=True)
    return i, j


def _numbered(keys: Array) -> Array:
    order = np.argsort(keys, kind="stable")
    ordered, rank = keys[order], np.zeros(len(keys), np.uint64)
    rank[order] = np.arange(len(keys)) - np.searchsorted(ordered, ordered)
    return mixed(keys, rank)


def _equal_and_unique(old: Array, new: Array) -> tuple[Array, Array]:
    old_keys, old_first, old_counts = np.unique(old, return_index=True, return_counts=True)
    new_keys, new_first, new_counts = np.unique(new, return_index=True, return_counts=True)
    _, i, j = np.intersect1d(old_keys, new_keys, assume_unique=True, return_indices=True)
    once = (old_counts[i] == 1) & (new_counts[j] == 1)
    return old_first[i[once]], new_first[j[once]]


class Alignment(NamedTuple):
    old: PolygonRanges
    new_items: Array  # one for each of the old
    is_reversed: Array  # by face


@np.errstate(all="ignore")
def align(old: Faces, new: Faces, old_faces: Array, new_faces: Array, tolerance: float) -> Alignment:
    """For pairs of faces with as many corners: the start and direction with which the fewest corners differ."""
    before, after = old.outlines(old_faces), new.outlines(new_faces)
    face, corner = spread(np.zeros(len(old_faces), np.int64), before.counts)
    old_points, new_points = old.locations(before.items), new.locations(after.items)
    old_values, new_values = old.channel_digests(before.items), new.channel_digests(after.items)
    is_closed = old.is_closed[old_faces] & new.is_closed[new_faces]
    fewest, shortest = np.full(len(old_faces), np.inf), np.full(len(old_faces), np.inf)
    best, is_reversed = np.arange(len(face)), np.zeros(len(old_faces), bool)
    for step, shift in _candidates(before, face, old_points, new_points):
        shift = np.where(is_closed, shift, 0 if step > 0 else -1)
        order = before.start[face] + (shift[face] + step * corner) % before.counts[face]
        distances = distances_between(old_points, new_points[order])
        # A location weighs more than the rest, and a face is taken for reversed only if that explains more.
        differing = before.sum(2.0 * (distances > tolerance) + (old_values != new_values[order])) + (step < 0) / 2
        total = before.sum(distances**2)
        better = (differing < fewest) | ((differing == fewest) & (total < shortest))
        if step < 0:
            better &= is_closed | (before.sum(1.0 * (distances > tolerance)) == 0)
        fewest[better], shortest[better], is_reversed[better] = differing[better], total[better], step < 0
        best = np.where(better[face], order, best)
    return Alignment(before, after.items[best], is_reversed)


def _candidates(
    outlines: PolygonRanges, face: Array, old_points: Array, new_points: Array
) -> Iterator[tuple[int, Array]]:
    """Each a direction, and for each face the new corner that stands for the first old one."""
    largest = int(outlines.counts.max(initial=0))
    for step in (1, -1):
        for shift in range(min(largest, _SHIFTS)):
            yield step, np.full(len(outlines.counts), shift)
        for anchor in (np.zeros_like(outlines.counts), outlines.counts // 2) if largest > _SHIFTS else ():
            distances = distances_between(old_points[outlines.start[:-1] + anchor][face], new_points)
            nearest = np.lexsort((distances, face))[outlines.start[:-1]] - outlines.start[:-1]
            yield step, nearest - step * anchor


@np.errstate(all="ignore")
def distances_between(old: Array, new: Array) -> Array:
    """Row by row. A number that is not finite is at no distance from itself, and infinitely far from any other."""
    steps = np.abs(new - old)
    if not np.isfinite(steps).all():
        is_same = (old == new) | (np.isnan(old) & np.isnan(new))
        steps = np.where(is_same, 0, np.where(np.isnan(steps), np.inf, steps))
    result: Array = np.sqrt(np.einsum("ij,ij->i", steps, steps, dtype=np.float64))
    return result
