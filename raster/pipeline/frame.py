"""One view of a mesh, as pixels."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ...schema.base import Array
from ...schema.lights import Light
from ..options import Options
from ..scene.backdrop import without_backdrop
from ..scene.mesh import Mesh
from .band import Band
from .billboards import face_billboards
from .camera import Camera, aim
from .coverage import SUBPIXELS
from .screen import Screen

_BAND_PIXELS = 2**16  # fixed, so that the picture does not depend on the number of cores
_MAX_THREADS = 8


def sample_offsets(count: int) -> list[tuple[int, int]]:
    """Hammersley's points: one in each row and each column of a grid over the pixel. In subpixels."""
    rows = sorted(range(count), key=lambda number: f"{number:016b}"[::-1])
    return [(int((x + 0.5) / count * SUBPIXELS), int((y + 0.5) / count * SUBPIXELS)) for x, y in enumerate(rows)]


@np.errstate(all="ignore")
def camera_for(mesh: Mesh, options: Options, beside: Sequence[Mesh] = ()) -> Camera:
    """Left to itself, it frames them all but for a sky box or a huge ground plane."""
    framed = meshes = [mesh, *beside]
    if options.eye is None and options.ortho is None:
        framed = [without_backdrop(each) for each in meshes]
    camera = aim(options, np.concatenate([each.position for each in framed]))
    if any(len(each.billboards) for each in framed):
        camera = aim(options, np.concatenate([face_billboards(camera, each) for each in framed]))
    for whole, part in zip(meshes, framed, strict=True):
        if part is not whole:
            camera = camera.reaching(whole.position)
    return camera


@np.errstate(all="ignore")
def draw_frame(mesh: Mesh, camera: Camera, lights: tuple[Light, ...], options: Options) -> tuple[Array, bool]:
    """RGBA bytes, top row first; and whether anything is in sight."""
    screen, offsets = Screen(mesh, camera, lights), sample_offsets(options.samples)
    width, height = camera.size
    picture = np.empty((height, width, 4), np.uint8)
    rows = max(_BAND_PIXELS // width, 1)
    *background, opacity = options.background_rgba
    behind = np.array([*background, 1], np.float32)[:, None] * np.float32(opacity)

    @np.errstate(all="ignore")
    def draw_band(first_row: int) -> bool:
        part = picture[first_row : first_row + rows]
        band = Band(screen, first_row, len(part))
        colours = band.draw(offsets[0])
        for offset in offsets[1:]:
            colours += band.draw(offset)
        colours /= len(offsets)
        seen = bool(colours[3].any())
        colours += behind * (1 - colours[3])
        if opacity < 1:
            colours[:3] /= np.maximum(colours[3], 1e-9)
        for channel, values in enumerate(colours):
            part[..., channel] = (values * 255 + 0.5).reshape(len(part), width)
        return seen

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        seen_by_band = list(pool.map(draw_band, range(0, height, rows)))
    return picture, any(seen_by_band)
