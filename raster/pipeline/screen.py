"""A mesh as one camera sees it: projected, clipped, snapped and culled, ready for any band of the picture."""

import numpy as np

from ...geometry.vectors import PolygonRanges, dot, length
from ...schema.base import Array
from ...schema.lights import Light
from ..scene.mesh import Mesh
from .billboards import face_billboards
from .camera import DEPTH, Camera, W, X, Y
from .clipping import clip_triangles
from .coverage import GUARD_PIXELS, SUBPIXELS, find_row_bounds
from .shading import ShadingContext
from .strokes import Lines, Points

_MAX_OFFSET = 0.5  # of the depth
_STEEPEST = 1e-3  # cosine


def _snapped(clip: Array) -> Array:
    screen = np.empty((len(clip), 2), np.int32)
    scale = SUBPIXELS / clip[:, W]
    screen[:, X], screen[:, Y] = np.rint(clip[:, X] * scale), np.rint(clip[:, Y] * scale)
    return screen


class Screen:
    """A piece is a triangle, or a part of one that clipping left. Pieces are in drawing order."""

    def __init__(self, mesh: Mesh, camera: Camera, lights: tuple[Light, ...]) -> None:
        position = face_billboards(camera, mesh)
        self.mesh, self.camera, self.context = mesh, camera, ShadingContext(camera, position, lights)
        self.clip = camera.project(position)
        self.snapped, self.pieces = _snapped(self.clip), mesh.triangle_vertices
        self.triangle_of = np.arange(len(self.pieces), dtype=np.int32)
        faces, self.translucent = mesh.triangle_faces, mesh.triangle_translucent
        guard = GUARD_PIXELS * self.clip[:, W]
        safe = (self.clip[:, DEPTH] >= camera.near) & (abs(self.clip[:, X]) <= guard) & (abs(self.clip[:, Y]) <= guard)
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

    def _clip_pieces(self, safe: Array) -> None:
        whole = safe[self.pieces].all(axis=1)
        ahead = (self.clip[:, DEPTH] >= self.camera.near)[self.pieces].any(axis=1)
        cut = np.flatnonzero(ahead & ~whole)
        corners, source = clip_triangles(self.clip[self.pieces[cut]], self.camera, GUARD_PIXELS)
        added = len(self.snapped) + np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3)
        self.snapped = np.concatenate([self.snapped, _snapped(corners.reshape(-1, 4))])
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
