"""Choosing the side from which some faces are best seen."""

import numpy as np

from ...geometry.vectors import dot, length, unit
from ...schema.base import Array
from ..options import Options
from ..pipeline.camera import Camera, aim
from ..pipeline.visibility import front_of, two_sided
from ..scene.mesh import Mesh
from ..scene.shaders import Faces
from .focus import Focus

# By elevation: how natural the view is. Models are known from a little above, and seldom from below.
_ELEVATIONS = {28: 1.0, 55: 0.93, 8: 0.85, -22: 0.6, -55: 0.5}
_AZIMUTHS = (-55, -20, -125, 35, -160, 70, 160, 125)  # the nearest to the usual iso view first
_TRIAL_SIZE = (96, 72)
_MAX_TRIALS, _MAX_TRIANGLES_TRIED = 24, 2_000_000
_MAX_SAMPLES = 64
_IN_TRIANGLE = np.array([(2, 2, 2), (4, 1, 1), (1, 4, 1), (1, 1, 4)]) / 6
_SQUARE_ENOUGH = 0.62  # cosine; a view a little from the side shows the shape better than one from straight ahead
_FROM_BEHIND, _HIDDEN = 0.85, 0.15  # what a face is worth when it is seen so


def _views() -> tuple[Array, Array]:
    """The direction in which each looks, and what it is worth."""
    up, around = np.meshgrid(np.radians(list(_ELEVATIONS)), np.radians(_AZIMUTHS), indexing="ij")
    towards_eye = np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)], axis=2)
    worth = np.outer(list(_ELEVATIONS.values()), 1 - 0.015 * np.arange(len(_AZIMUTHS)))
    return -towards_eye.reshape(-1, 3), worth.ravel()


def area_vectors(mesh: Mesh, triangles: Array | slice) -> Array:
    """Out of the front of each, and twice as long as its area."""
    a, b, c = (mesh.position.take(vertices, axis=0) for vertices in mesh.triangle_vertices[triangles].T)
    result: Array = np.cross(b - a, c - a)
    return result


def camera_along(direction: Array, points: Array, size: tuple[int, int]) -> Camera:
    return aim(Options(size=size), points, direction)


def best_direction(around: Mesh, faces: Mesh, focus: Focus) -> Array:
    """`faces` are those in focus, and `around` is all that may hide them. The most promising sides are tried first."""
    directions, worth = _views()
    points, normals, weights = _samples(faces, focus)
    cosines = np.where(normals.any(axis=1), -directions @ normals.T, 1)
    shown = weights * np.minimum(np.abs(cosines) / _SQUARE_ENOUGH, 1) * np.where(cosines > 0, 1, _FROM_BEHIND)
    shown *= worth[:, None]
    solid, best, best_score = two_sided(around), 0, -1.0
    trials = np.clip(_MAX_TRIANGLES_TRIED // max(len(around.triangles), 1), 3, _MAX_TRIALS)
    framed = focus.framed[:: len(focus.framed) // 10_000 + 1]
    for view in np.argsort(-shown.sum(axis=1), kind="stable")[:trials].tolist():
        if shown[view].sum() <= best_score:
            break
        camera = camera_along(directions[view], framed, _TRIAL_SIZE)
        triangle = front_of(solid, camera).triangle
        is_hidden = _is_hidden(around, camera, triangle, points, focus.size / 200)
        score = shown[view] @ np.where(is_hidden, _HIDDEN, 1) * (0.4 + 0.6 * _share_of_fronts(around, camera, triangle))
        if score > best_score:
            best, best_score = view, score
    result: Array = directions[best]
    return result


def _samples(faces: Mesh, focus: Focus) -> tuple[Array, Array, Array]:
    """Points on the faces, each with a normal and a weight. What has no area is seen equally well from all sides."""
    chosen = np.arange(0, len(faces.triangles), len(faces.triangles) // _MAX_SAMPLES + 1)
    areas = area_vectors(faces, chosen)
    if length(areas).sum() <= 1e-6 * focus.size**2:
        points = focus.points[:: len(focus.points) // _MAX_SAMPLES + 1]
        return points, np.zeros_like(points), np.ones(len(points))
    points = (_IN_TRIANGLE @ faces.position[faces.triangle_vertices[chosen]]).reshape(-1, 3)
    normals, weights = (np.repeat(column, len(_IN_TRIANGLE), axis=0) for column in (unit(areas), length(areas) ** 0.5))
    return points, normals, weights


def _is_hidden(mesh: Mesh, camera: Camera, triangle: Array, points: Array, margin: float) -> Array:
    """Whether each point lies behind the plane of the triangle at its pixel. Depths would be too coarse to tell."""
    x, y = np.clip(np.nan_to_num(camera.pixels(points)), 0, np.subtract(camera.size, 1)).astype(np.int64).T
    is_hidden: Array = triangle[y, x] >= 0
    front = triangle[y, x][is_hidden]
    normals, corners = unit(area_vectors(mesh, front)), mesh.position[mesh.triangle_vertices[front, 0]]
    normals *= np.sign(dot(camera.eye - corners, normals))[:, None]
    is_hidden[is_hidden] = dot(points[is_hidden] - corners, normals) < -margin
    return is_hidden


def _share_of_fronts(mesh: Mesh, camera: Camera, triangle: Array) -> float:
    """Of the pixels. Where the eye sees the backs of faces, it is inside a solid or under the ground."""
    seen = triangle[triangle >= 0]
    facing = dot(area_vectors(mesh, seen), camera.eye - mesh.position[mesh.triangle_vertices[seen, 0]])
    is_back = (facing < 0) & (mesh.triangle_faces[seen] == Faces.FRONT)
    return 1 - float(is_back.sum()) / max(len(seen), 1)
