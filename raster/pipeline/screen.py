"""A mesh as one camera sees it: projected, clipped, snapped and culled, ready for any band of the picture."""

import numpy as np

from ...geometry.vectors import Rings, dot, length
from ...schema.base import Array
from ...schema.lights import Light
from ..scene.mesh import Mesh
from .billboards import turned_to
from .camera import DEPTH, Camera, W, X, Y
from .clipping import clip_triangles
from .coverage import GUARD_PIXELS, SUBPIXELS, survey
from .shading import Stage
from .strokes import Lines, Points

_MOST_LIFT = 0.5  # of the depth
_STEEPEST = 1e-3  # cosine


def _snapped(clip: Array) -> Array:
    screen = np.empty((len(clip), 2), np.int32)
    scale = SUBPIXELS / clip[:, W]
    screen[:, X], screen[:, Y] = np.rint(clip[:, X] * scale), np.rint(clip[:, Y] * scale)
    return screen


class Screen:
    """A piece is a triangle, or a part of one that clipping left. Pieces are in drawing order."""

    def __init__(self, mesh: Mesh, camera: Camera, lights: tuple[Light, ...]) -> None:
        position = turned_to(camera, mesh)
        self.mesh, self.camera, self.stage = mesh, camera, Stage(camera, position, lights)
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
        survey(self.snapped, self.pieces, faces, camera.size[0], self.top, self.bottom)

        self.facet_lift = self._lifts(position)
        self.lift = self.facet_lift[mesh.triangle_facet] if self.facet_lift.any() else np.zeros(len(mesh.triangles))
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
        fresh = len(self.snapped) + np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3)
        self.snapped = np.concatenate([self.snapped, _snapped(corners.reshape(-1, 4))])
        triangle_of = np.concatenate([np.flatnonzero(whole), cut[source]])
        order = np.argsort(triangle_of, kind="stable")
        self.pieces = np.concatenate([self.pieces[whole], fresh])[order]
        self.triangle_of = triangle_of[order].astype(np.int32)

    def _lifts(self, position: Array) -> Array:
        """How much nearer its offset brings each facet: in perspective as a share of its depth, else in units."""
        mesh, camera = self.mesh, self.camera
        lifts, lifted = np.zeros(len(mesh.lift)), np.flatnonzero(mesh.lift)
        rings = Rings(mesh.start, lifted)
        points = position[mesh.vertex[rings.items]]
        normal, centre = rings.normals(points), rings.mean(points)
        cosine = np.where(normal.any(axis=1), np.abs(dot(normal, camera.towards_eye(centre))), 1)
        if camera.perspective:
            lifts[lifted] = np.fmin(mesh.lift[lifted] / (cosine * length(camera.eye - centre)), _MOST_LIFT)
        else:
            lifts[lifted] = mesh.lift[lifted] / np.maximum(cosine, _STEEPEST)
        return lifts
