"""What is drawn flat on a close-up, so that nothing hides it: outlines, rings, the overview and the key."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image, ImageDraw

from ...geometry.vectors import box_centre
from ...schema.base import Array
from ..pipeline.camera import Camera
from ..scene.mesh import Mesh
from .focus import Focus, centres_of, points_of
from .painting import SUPERSAMPLING, Rgb, dimmed, supersampled
from .stage import Stage
from .viewpoint import camera_along

_MOST_OUTLINED, _MOST_DOTTED, _MOST_SPOTS = 150, 12, 500
_TINY = 0.03  # of the picture's height
_GREY = 100  # the most saturation, of 255, in the background and the dimmed model
_OVERVIEW = 0.27  # of the picture's sides
_FRAME: Rgb = (205, 210, 218)


@contextmanager
def _pen(picture: Image.Image, colour: Rgb) -> Iterator[ImageDraw.ImageDraw]:
    """It draws in samples, for smooth edges."""
    mask = Image.new("L", (picture.width * SUPERSAMPLING, picture.height * SUPERSAMPLING))
    yield ImageDraw.Draw(mask)
    picture.paste(colour, mask=mask.reduce(SUPERSAMPLING))


def _around(centre: Array, radius: float | Array) -> list[float]:
    return [*(centre - radius), *(centre + radius)]


def _lighter(colour: Rgb) -> Rgb:
    red, green, blue = (part + (255 - part) // 4 for part in colour)
    return red, green, blue


def outline(picture: Image.Image, mesh: Mesh, polygons: Array, camera: Camera, colour: Rgb, rings: bool) -> None:
    """A face without area, a line and a light have nothing else to show for them."""
    fine, pixel = supersampled(camera), max(min(camera.size) / 540, 0.6) * SUPERSAMPLING
    draws = mesh.of_shader("draw", polygons)
    if len(polygons) > _MOST_OUTLINED:  # the paint shows so many well enough
        polygons, draws = (column[draws != "fill"][: 20 * _MOST_OUTLINED] for column in (polygons, draws))
    are_few = len(polygons) <= _MOST_DOTTED
    with _pen(picture, _lighter(colour)) as pen:
        for polygon, draw in zip(polygons, draws, strict=True):
            corners = fine.pixels(points_of(mesh, polygon[None]))
            if not (np.abs(corners) < 20 * max(fine.size)).all():
                continue
            if draw != "points":
                path = corners if draw == "line" else np.concatenate([corners, corners[:1]])
                pen.line(path.ravel().tolist(), 255, round((1.6 if are_few else 1) * pixel), "curve")
            if draw == "points" or are_few:
                for corner in corners[:1000]:
                    pen.ellipse(_around(corner, 3.5 * pixel), 255)
            if rings and are_few and np.ptp(corners, axis=0).max() < _TINY * fine.size[1]:
                pen.ellipse(_around(corners.mean(axis=0), 18 * pixel), outline=255, width=round(2.5 * pixel))


def ring(picture: Image.Image, point: Array, camera: Camera, colour: Rgb) -> None:
    """For a fault whose faces cannot be drawn."""
    centre, radius = supersampled(camera).pixels(point[None])[0], min(camera.size) / 10 * SUPERSAMPLING
    with _pen(picture, colour) as pen:
        pen.ellipse(_around(centre, radius), outline=255, width=round(radius / 8) + 1)
        pen.ellipse(_around(centre, radius / 6), 255)


def add_overview(picture: Image.Image, stage: Stage, faulty: Array, focus: Focus, camera: Camera, colour: Rgb) -> None:
    """The whole model from the same side, with a ring around the focus and a dot on each other place."""
    size = max(round(picture.width * _OVERVIEW), 1), max(round(picture.height * _OVERVIEW), 1)
    mesh, far = stage.model, camera_along(camera.axes[2], stage.model.position, size)
    centre = far.pixels(focus.centre[None])[0]
    if not ((centre > 0) & (centre < size)).all():  # the fault is on the sky or far out on the ground
        mesh, points = stage.visible, np.concatenate([stage.model.position, focus.points])
        far = camera_along(camera.axes[2], points, size).reaching(mesh.position)
    key = size, far.eye.tobytes()
    if key not in stage.overviews:
        stage.overviews[key] = dimmed(mesh, far, textured=False)
    overview, fine = stage.overviews[key].copy(), supersampled(far)
    with _pen(overview, colour) as pen:
        for spot in fine.pixels(centres_of(stage.mesh, faulty[:: len(faulty) // _MOST_SPOTS + 1])):
            if (np.abs(spot) < 2 * max(fine.size)).all():
                pen.ellipse(_around(spot, 1.8 * SUPERSAMPLING), 255)
    pixels = np.nan_to_num(fine.pixels(focus.points))
    radius = np.clip(np.ptp(pixels, axis=0) * 0.6, fine.size[1] / 14, np.divide(fine.size, 2.1))
    with _pen(overview, (255, 255, 255)) as pen:
        pen.ellipse(_around(box_centre(pixels), radius), outline=255, width=3)
    ImageDraw.Draw(overview).rectangle((0, 0, size[0] - 1, size[1] - 1), outline=_FRAME)
    picture.paste(overview, _emptiest_corner(picture, size))


def _emptiest_corner(picture: Image.Image, size: tuple[int, int]) -> tuple[int, int]:
    """Where the least paint would be covered. All else is grey."""
    is_paint = np.asarray(picture.convert("HSV").getchannel("S")) > _GREY
    (width, height), gap = size, min(picture.size) // 70
    left, top, right, bottom = gap, gap, picture.width - width - gap, picture.height - height - gap
    corners = (right, top), (left, top), (right, bottom)  # a key may be at the bottom left
    return min(corners, key=lambda at: is_paint[at[1] : at[1] + height, at[0] : at[0] + width].sum())
