"""How faces hang together: the edges that they share, and the surfaces that they make up."""

from typing import NamedTuple

import numpy as np

from ..schema.base import Array
from .digests import digests, mixed
from .face_table import FaceTable
from .polygon_batch import dot, following, length


class Sides(NamedTuple):
    """A row for each edge of each face."""

    key: Array  # the same for the edges that join the same two places in one group, in either direction
    face: Array
    start: Array  # a vertex
    end: Array


def sides_of(faces: FaceTable, chosen: Array, groups: Array) -> Sides:
    """`groups` has a number for each chosen face."""
    place = digests(faces.scene.primitives.vertices.location)
    group = np.zeros(len(faces), np.uint64)
    group[chosen] = groups
    keys, edges = [np.zeros(0, np.uint64)], [np.zeros((3, 0), np.int32)]
    for batch in faces.batches(chosen):
        here = place[batch.vertices]
        # A triangle without area may plug a T-junction; one with a repeated corner has one edge twice and plugs none.
        real = here != following(here)
        real &= real.sum(axis=0) > 2
        keys.append(mixed(here + following(here), group[batch.faces])[real])
        owner = np.broadcast_to(batch.faces, here.shape)
        edges.append(np.array([owner[real], batch.vertices[real], following(batch.vertices)[real]], np.int32))
    return Sides(np.concatenate(keys), *np.concatenate(edges, axis=1))


def components(count: int, first: Array, second: Array) -> Array:
    """For each of `count` things, the lowest that a chain of the given pairs leads to."""
    label = np.arange(count)
    while len(first):
        np.minimum.at(label, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(shortcut := label[label], label):
            label = shortcut
        first, second = label[first], label[second]
        first, second = first[first != second], second[first != second]
    return label


class Joints(NamedTuple):
    """The edges that exactly two faces share."""

    one: Array
    other: Array
    agree: Array  # they run along it in opposite directions, so their fronts are on the same side
    length: Array

    def only(self, chosen: Array) -> "Joints":
        return Joints(*(column[chosen] for column in self))


def joints_of(faces: FaceTable, sides: Sides) -> Joints:
    order = np.argsort(sides.key)
    is_same = np.concatenate([[False], np.diff(sides.key[order]) == 0, [False]])
    pairs = np.flatnonzero(is_same[1:-1] & ~is_same[:-2] & ~is_same[2:])
    one, other = order[pairs], order[pairs + 1]
    location = faces.scene.primitives.vertices.location
    start = location.take(sides.start[one], 0).T
    agree = (start != location.take(sides.start[other], 0).T).any(axis=0)
    return Joints(sides.face[one], sides.face[other], agree, length(location.take(sides.end[one], 0).T - start))


class Measures:
    """Columns by face, which are 0 for those not chosen."""

    def __init__(self, faces: FaceTable, chosen: Array) -> None:
        self.area_vector, self.centre = np.zeros((2, 3, len(faces)))
        self.perimeter = np.zeros(len(faces))
        for batch in faces.batches(chosen):
            self.area_vector[:, batch.faces] = batch.area_vector / 2
            self.centre[:, batch.faces] = batch.points.mean(axis=1)
            self.perimeter[batch.faces] = batch.edge_lengths.sum(axis=0)
        self.area = length(self.area_vector)

    def volumes(self, shell: Array) -> Array:
        """By face: that of the cone from the middle of its shell. It is negative if the face looks at the middle."""
        area = np.maximum(total(shell, self.area), 1e-300)
        middle = np.array([total(shell, axis * self.area) / area for axis in self.centre])
        return dot(self.centre - middle, self.area_vector) / 3

    def is_closed(self, shell: Array, joints: Joints) -> Array:
        """By face: whether every edge of its shell is shared."""
        joined = np.bincount(shell[joints.one], 2 * joints.length, len(shell))[shell]
        result: Array = joined >= (1 - 1e-9) * total(shell, self.perimeter)
        return result


def total(label: Array, values: Array) -> Array:
    """For each row, the sum over the rows that have its label."""
    result: Array = np.bincount(label, values)[label]
    return result
