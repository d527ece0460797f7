"""A mesh as one camera sees it: projected, clipped, snapped and culled, ready for any band of the picture."""

from collections.abc import Iterator

import numpy as np

from ...geometry.vectors import PolygonRanges, dot, length
from ...schema.base import Array
from ...schema.lights import Light
from ..scene.mesh import Mesh
from .billboards import face_billboards
from .camera import DEPTH, Camera
from .clipping import clip_triangles
from .coverage import GUARD_PIXELS, Grid, find_row_bounds, rasterize, snap
from .jit import kernel
from .shading import ShadingContext
from .strokes import Lines, Points

_MAX_OFFSET = 0.5  # of the depth
_STEEPEST = 1e-3  # cosine


@kernel("void(f8[:, ::1], f8[::1], f8[:, ::1], f8[::1], f8[:, ::1])")
def _project(world: Array, eye: Array, matrix: Array, shift: Array, clip: Array) -> None:
    for n in range(len(world)):
        x, y, z = world[n, 0] - eye[0], world[n, 1] - eye[1], world[n, 2] - eye[2]
        for column in range(4):
            clip[n, column] = x * matrix[column, 0] + z * matrix[column, 2] + y * matrix[column, 1] + shift[column]


def projected(world: Array, camera: Camera) -> Array:
    """As `Camera.project`, which does without Numba, but in one pass."""
    clip = np.empty((len(world), 4))
    _project(np.ascontiguousarray(world, np.float64), camera.eye.astype(np.float64), *camera.projection, clip)
    return clip


def _snapped(clip: Array, near: float) -> tuple[Array, Array]:
    """Each point's place in subpixels; and whether that is safe, being ahead of the eye and near the picture."""
    screen, safe = np.empty((len(clip), 2), np.int32), np.empty(len(clip), bool)
    snap(clip, near, screen, safe)
    return screen, safe


class Screen:
    """A piece is a triangle, or a part of one that clipping left. Pieces are in drawing order.

    `clip` and `snapped` are by vertex, and `pieces` indexes the latter. `triangle_of`, `translucent`, and the `top`
    and `bottom` rows are by piece. `depth_offset` is by triangle.
    """

    def __init__(self, mesh: Mesh, camera: Camera, lights: tuple[Light, ...]) -> None:
        position = face_billboards(camera, mesh)
        self.mesh, self.camera, self.context = mesh, camera, ShadingContext(camera, position, lights)
        self.clip = projected(position, camera)
        self.snapped, safe = _snapped(self.clip, camera.near)
        self.pieces = mesh.triangle_vertices
        self.triangle_of = np.arange(len(self.pieces), dtype=np.int32)
        faces, self.translucent = mesh.triangle_faces, mesh.triangle_translucent
        if not safe.all():
            self._clip_pieces(safe)
            faces, self.translucent = faces[self.triangle_of], self.translucent[self.triangle_of]
        self.top, self.bottom = np.empty((2, len(self.pieces)), np.int32)
        find_row_bounds(self.snapped, self.pieces, faces, camera.size[0], self.top, self.bottom)

        self.polygon_depth_offset = self._depth_offsets(position)
        self.depth_offset = (
            self.polygon_depth_offset[mesh.triangle_polygon]
            if self.polygon_depth_offset.any()
            else np.zeros(len(mesh.triangles))
        )
        self.strokes: list[Lines | Points] = []
        if len(mesh.segments):
            self.strokes.append(Lines(mesh, camera, position, self.clip))
        if len(mesh.points):
            self.strokes.append(Points(mesh, camera, position, self.clip))

    def pieces_in(self, first_row: int, rows: int) -> Array:
        return np.flatnonzero((self.bottom >= first_row) & (self.top < first_row + rows))

    def front(self, pieces: Array, grid: Grid) -> tuple[Array, Array]:
        """At each sample, the triangle of the nearest of these pieces and its depth; or -1 and infinity."""
        width, _, rows, _, _ = grid
        triangles, nearest = np.full(width * rows, -1, np.int32), np.full(width * rows, np.inf)
        self._rasterize(pieces, grid, nearest, triangles, np.empty(0, np.int64), np.empty(0))
        return triangles, nearest

    def samples_in_front(self, pieces: Array, grid: Grid, nearest: Array) -> Iterator[tuple[Array, Array, Array]]:
        """The triangle, pixel and depth of each sample of these pieces that `nearest` does not hide, in batches."""
        room = 2 * len(nearest)
        while len(pieces):
            triangles, pixels, depths = np.empty(room, np.int32), np.empty(room, np.int64), np.empty(room)
            done, count = self._rasterize(pieces, grid, nearest, triangles, pixels, depths)
            pieces = pieces[done:]
            yield triangles[:count], pixels[:count], depths[:count]

    def _rasterize(
        self, pieces: Array, grid: Grid, nearest: Array, triangles: Array, pixels: Array, depths: Array
    ) -> tuple[int, int]:
        geometry = self.snapped, self.pieces, self.triangle_of, pieces, self.clip, self.mesh.triangle_vertices
        rules = self.camera.depth_rules
        return rasterize(*geometry, self.depth_offset, rules, grid, nearest, triangles, pixels, depths)

    def _clip_pieces(self, safe: Array) -> None:
        whole = safe[self.pieces].all(axis=1)
        ahead = (self.clip[:, DEPTH] >= self.camera.near)[self.pieces].any(axis=1)
        cut = np.flatnonzero(ahead & ~whole)
        corners, source = clip_triangles(self.clip[self.pieces[cut]], self.camera, GUARD_PIXELS)
        added = len(self.snapped) + np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3)
        self.snapped = np.concatenate([self.snapped, _snapped(corners.reshape(-1, 4), self.camera.near)[0]])
        triangle_of = np.concatenate([np.flatnonzero(whole), cut[source]])
        order = np.argsort(triangle_of, kind="stable")
        self.pieces = np.concatenate([self.pieces[whole], added])[order]
        self.triangle_of = triangle_of[order].astype(np.int32)

    def _depth_offsets(self, position: Array) -> Array:
        """How much nearer its offset brings each polygon: in perspective as a share of its depth, else in units."""
        mesh, camera = self.mesh, self.camera
        depth_offsets, raised = np.zeros(len(mesh.depth_offset)), np.flatnonzero(mesh.depth_offset)
        ranges = PolygonRanges(mesh.start, raised)
        points = position[mesh.vertex[ranges.items]]
        normal, centre = ranges.normals(points), ranges.mean(points)
        cosine = np.where(normal.any(axis=1), np.abs(dot(normal, camera.towards_eye(centre))), 1)
        if camera.perspective:
            depth_offsets[raised] = np.fmin(
                mesh.depth_offset[raised] / (cosine * length(camera.eye - centre)), _MAX_OFFSET
            )
        else:
            depth_offsets[raised] = mesh.depth_offset[raised] / np.maximum(cosine, _STEEPEST)
        return depth_offsets
