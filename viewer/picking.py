"""Which face a ray meets first."""

from typing import NamedTuple

import numpy as np

from ..geometry.vectors import dot
from ..raster.scene.shaders import Faces
from ..schema.base import Array
from ..writers.gltf.model import Model
from ..writers.gltf.surfaces import Surface

_SLACK = 1e-6  # so that a ray does not slip between two triangles, or past a flat box


class Hit(NamedTuple):
    distance: float  # in lengths of the direction
    node: int  # of the tree
    polygon: int  # of its file's `DrawPolygons`


class Picker:
    @np.errstate(all="ignore")
    def __init__(self, model: Model, visible: Array, worlds: Array) -> None:
        self._model = model
        self._nodes = [n for n in np.flatnonzero(visible).tolist() if model.nodes[n].part in model.pieces]
        self._inverses = np.linalg.pinv(worlds[self._nodes, :3, :3])
        self._offsets = worlds[self._nodes, 3, :3]
        boxes = np.array([model.boxes[model.nodes[n].part] for n in self._nodes]).reshape(-1, 8, 3)
        slack = _SLACK * (1 + np.abs(boxes).max(axis=1))
        self._low, self._high = boxes[:, 0] - slack, boxes[:, -1] + slack

    @np.errstate(all="ignore")
    def first_hit(self, start: Array, direction: Array) -> Hit | None:
        """It passes through the backs of one-sided faces, which are not drawn."""
        starts = np.einsum("ni,nij->nj", start - self._offsets, self._inverses)
        directions = direction @ self._inverses
        ends = (np.array([self._low, self._high]) - starts) / directions
        enters, leaves = np.fmax.reduce(ends.min(axis=0), axis=1), np.fmin.reduce(ends.max(axis=0), axis=1)
        candidates = np.flatnonzero((enters <= leaves) & (leaves > 0))
        best = Hit(np.inf, -1, -1)
        for n in candidates[np.argsort(enters[candidates])].tolist():
            if enters[n] > best.distance:
                break
            for piece in self._model.pieces[self._model.nodes[self._nodes[n]].part]:
                for surface in piece.surfaces:
                    distances = _distances(surface, starts[n] - piece.origin, directions[n])
                    nearest = int(distances.argmin())
                    if distances[nearest] < best.distance:
                        best = Hit(float(distances[nearest]), self._nodes[n], int(surface.polygon[nearest]))
        return best if best.node >= 0 else None


def _distances(surface: Surface, start: Array, direction: Array) -> Array:
    """By Möller and Trumbore's method; infinite for a miss."""
    if surface.indices.shape[1] < 3:
        return np.array([np.inf])
    a, b, c = (surface.attributes["POSITION"].take(corners, axis=0).astype(float) for corners in surface.indices.T)
    across, up = np.cross(direction, c - a), np.cross(start - a, b - a)
    facing = dot(b - a, across)
    u, v, distance = dot(start - a, across) / facing, dot(direction, up) / facing, dot(c - a, up) / facing
    is_hit = (u >= -_SLACK) & (v >= -_SLACK) & (u + v <= 1 + _SLACK) & (distance > 0)
    if surface.look.shader.faces != Faces.BOTH:
        is_hit &= facing > 0
    return np.where(is_hit, distance, np.inf)
