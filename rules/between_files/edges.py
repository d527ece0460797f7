"""The open edges of ground and of walls, as a table that can be placed, and packed for a summary."""

import base64
import zlib
from typing import NamedTuple

import numpy as np

from ...geometry.polygon_batch import dot, length
from ...schema import limits
from ...schema.base import Array
from ...schema.faults import Fault, LoadError, Place

WALL, GROUND, MARKED_GROUND = range(3)
LEAST_GROUND_METRES = 5.0


class Edges(NamedTuple):
    """Vectors are (axis, edge). Seen from above, the ground is to the left of its edges."""

    start: Array
    end: Array
    up: Array  # a unit vector
    below: Array  # how far a wall reaches down from the edge
    above: Array
    aside: Array  # how far it leans out of the upright
    kind: Array
    face: Array  # these three say what a fault is on
    row: Array
    visit: Array

    @property
    def level_run(self) -> Array:
        """From start to end, seen from above."""
        run = self.end - self.start
        level: Array = run - self.up * dot(run, self.up)
        return level

    def only(self, chosen: Array) -> "Edges":
        return Edges(*(column[..., chosen] for column in self))

    def placed(self, matrices: Array) -> "Edges":
        """All of them under the first matrix, then all under the second, and so on."""
        linear, count = matrices[:, :3, :3], len(self.kind)
        start, end, up = (np.einsum("ie,mij->jme", vectors, linear).reshape(3, -1) for vectors in self[:3])
        shift = np.repeat(matrices[:, 3, :3].T, count, axis=1)
        is_mirrored = np.repeat(np.linalg.det(linear) < 0, count)
        start, end = np.where(is_mirrored, (end, start), (start, end)) + shift
        scale = np.maximum(length(up), 1e-150)
        below, above, aside, *rest = np.tile(self[3:], len(matrices))
        return Edges(start, end, up / scale, below * scale, above * scale, aside * scale, *rest)

    def packed(self) -> str:
        # Edge by edge, so that the repeated corners and the constant columns compress.
        return base64.b64encode(zlib.compress(np.vstack(self).T.astype("<f8").tobytes(), 1)).decode()

    @classmethod
    def unpacked(cls, text: str) -> "Edges":
        rows = np.frombuffer(zlib.decompress(base64.b64decode(text)), "<f8").reshape(-1, 16).T
        return cls(rows[0:3], rows[3:6], rows[6:9], *rows[9:])


def joined(parts: list[Edges]) -> Edges:
    return Edges(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))


def require_few_edges(count: int, where: str, most: int | None = None) -> None:
    most = most or limits.BORDER_EDGES
    if count > most:
        message = f"there are more than {most:,} open edges {where}"
        help = "weld the vertices of the ground, or check the parts by themselves"
        raise LoadError(Fault(rule="limit-exceeded", cause="edges", message=message, help=help, places=(Place(),)))
