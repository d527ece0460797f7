"""Which surface is in front at each pixel, without shading it. What is translucent counts as solid."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from ..scene.mesh import Mesh
from ..scene.shaders import Faces
from .camera import Camera
from .coverage import SUBPIXELS
from .screen import Screen


class Front(NamedTuple):
    """By row and column."""

    triangle: Array  # -1 for none
    depth: Array  # infinite for none


def two_sided(mesh: Mesh) -> Mesh:
    return replace(mesh, shaders=[replace(shader, faces=Faces.BOTH) for shader in mesh.shaders])


def front_of(mesh: Mesh, camera: Camera) -> Front:
    width, height = camera.size
    if not len(mesh.triangles):
        return Front(np.full((height, width), -1, np.int32), np.full((height, width), np.inf))
    if len(mesh.segments) or len(mesh.points):
        mesh = replace(mesh, segments=mesh.segments[:0], points=mesh.points[:0])
    screen, centres = Screen(mesh, camera, ()), (width, 0, height, SUBPIXELS // 2, SUBPIXELS // 2)
    triangle, depth = screen.front(screen.pieces_in(0, height), centres)
    return Front(triangle.reshape(height, width), depth.reshape(height, width))
