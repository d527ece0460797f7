"""The layers of a close-up: the dimmed model, the paint, and a window through whatever is in the way."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from ...geometry.vectors import unit
from ...schema.base import Array
from ..marks import GREEN, MARK_COLOURS
from ..options import Options
from ..pipeline.camera import DEPTH, Camera
from ..pipeline.frame import draw_frame
from ..pipeline.visibility import Front, front_of, two_sided
from ..scene.mesh import Mesh
from .focus import Focus
from .viewpoint import area_vectors

Rgb = tuple[int, int, int]
BACKGROUND: Rgb = (30, 35, 43)
SUPERSAMPLING = 2
_DARKEST, _LIGHTEST = (44, 49, 58), (163, 170, 182)  # of the dimmed model
_TEXTURE_SHARE = 0.45  # the rest is plain shading, which shows the shape of a black or an unlit model too
_FAINTEST = 70  # the opacity of what is transparent
_LIGHT = np.array([-0.35, 0.55, -0.76])  # right, up and forward of the eye
_EDGE_SHADE, _MOST_EDGES = 0.5, 0.3  # past that share of the pixels, edges would only be noise
_SEEN, _SEEN_THROUGH, _BEHIND = 0.84, 0.72, 0.3  # the opacity of paint
_MOSTLY_HIDDEN = 0.3
_WINDOW_OPACITY = 200
_STRIPE = 14  # samples; where two faces lie in one plane


class Layers(NamedTuple):
    rest: Mesh  # all that is not painted
    faulty: Mesh
    others: Mesh
    whole: Mesh  # the three together


def colour_of(mark: int) -> Rgb:
    red, green, blue = (round(255 * part) for part in MARK_COLOURS[mark])
    return red, green, blue


def supersampled(camera: Camera) -> Camera:
    width, height = camera.size
    return replace(camera, size=(width * SUPERSAMPLING, height * SUPERSAMPLING), scale=camera.scale * SUPERSAMPLING)


def _shades(mesh: Mesh, camera: Camera, front: Front) -> Array:
    """A byte for each sample: how well it is lit, and darker along the edges of polygons. 0 where there is none."""
    shade = 60 + 195 * np.abs(unit(area_vectors(mesh, slice(None))) @ unit(_LIGHT @ camera.axes))
    shades: Array = np.append(shade, 0).astype(np.uint8).take(front.triangle)
    polygon = np.append(mesh.triangle_polygon, np.int32(-1)).take(front.triangle)
    is_edge = np.zeros(polygon.shape, bool)
    is_edge[1:] = polygon[1:] != polygon[:-1]
    is_edge[:, 1:] |= polygon[:, 1:] != polygon[:, :-1]
    if np.count_nonzero(is_edge) < _MOST_EDGES * np.count_nonzero(shades):
        shades[is_edge] = shades[is_edge] * _EDGE_SHADE
    return shades


def _in_greys(brightness: Image.Image) -> Image.Image:
    ramps = np.linspace(_DARKEST, _LIGHTEST, 256).round().astype(int).T
    return Image.merge("RGB", [brightness.point(ramp.tolist()) for ramp in ramps])


def dimmed(mesh: Mesh, camera: Camera, front: Front | None = None, textured: bool = True) -> Image.Image:
    """The mesh in greys. `front` is supersampled."""
    shades = _shades(mesh, camera, front or front_of(mesh, supersampled(camera)))
    brightness = Image.fromarray(shades).reduce(SUPERSAMPLING)
    cover = Image.fromarray((shades > 0) * np.uint8(255)).reduce(SUPERSAMPLING)
    if textured and len(mesh.count):
        options = Options(size=camera.size, samples=1, background="transparent")
        drawn = Image.fromarray(draw_frame(mesh, camera, (), options)[0])
        texture, alpha = drawn.convert("L").point(lambda value: 255 * (value / 255) ** 0.7), drawn.getchannel("A")
        # Leaves keep their cut-out shape, and lines and lights have no shading at all.
        brightness = Image.composite(Image.blend(brightness, texture, _TEXTURE_SHARE), texture, cover)
        faint = ImageChops.darker(cover, alpha.point(lambda value: max(value, _FAINTEST)))
        cover = ImageChops.lighter(faint, alpha) if len(mesh.segments) or len(mesh.points) else faint
    return Image.composite(_in_greys(brightness), Image.new("RGB", camera.size, BACKGROUND), cover)


def painted(layers: Layers, camera: Camera, focus: Focus, mark: int) -> tuple[Image.Image, bool]:
    """Also returns whether something had to be made see-through."""
    fine = supersampled(camera)
    layers = Layers(*map(two_sided, layers))  # or a face inside a solid would hang in the void
    whole, faulty = front_of(layers.whole, fine), front_of(layers.faulty, fine)
    picture = dimmed(layers.whole, camera, whole)
    margin = focus.size / 250 + 50 * camera.depth_tolerance
    is_covered = faulty.triangle >= 0
    is_hidden = is_covered & (whole.depth < faulty.depth - margin)
    sees_through = bool(np.count_nonzero(is_hidden) > _MOSTLY_HIDDEN * np.count_nonzero(is_covered))
    if sees_through:
        _open_window(picture, layers.rest, camera, focus)
    behind = _SEEN_THROUGH if sees_through else _BEHIND
    shades = _shades(layers.faulty, camera, faulty)
    if len(layers.others.triangles):
        others = front_of(layers.others, fine)
        _lay(picture, _shades(layers.others, camera, others), GREEN, whole.depth < others.depth - margin, behind)
        rows, columns = np.nonzero(np.abs(others.depth - faulty.depth) <= margin)
        is_stripe = (rows + columns) % (3 * _STRIPE) < _STRIPE
        shades[rows[is_stripe], columns[is_stripe]] = 0
    _lay(picture, shades, mark, is_hidden, behind)
    return picture, sees_through


def _lay(picture: Image.Image, shades: Array, mark: int, is_hidden: Array, hidden: float) -> None:
    """Paints where there is a shade. `hidden` is the opacity where something lies in front."""
    opacity = np.where(is_hidden, np.uint8(255 * hidden), np.uint8(255 * _SEEN)) * (shades > 0)
    light = Image.fromarray(np.where(shades > 0, shades, np.uint8(160))).reduce(SUPERSAMPLING)
    ramp = np.minimum(0.62 + 0.45 * np.arange(256) / 255, 1)
    paint = Image.merge("RGB", [light.point((ramp * part).astype(int).tolist()) for part in colour_of(mark)])
    picture.paste(paint, mask=Image.fromarray(opacity).reduce(SUPERSAMPLING))


def _open_window(picture: Image.Image, rest: Mesh, camera: Camera, focus: Focus) -> None:
    """Around the focus, what is nearer to the eye fades to a ghost."""
    nearest = float(camera.project(focus.points)[:, DEPTH].min())
    behind = dimmed(rest, replace(camera, cut=nearest - focus.size / 100), textured=False)
    pixels = camera.pixels(focus.points)
    low, high, soft = np.nanmin(pixels, axis=0), np.nanmax(pixels, axis=0), min(camera.size) / 30
    reach = (high - low) * 0.25 + 3 * soft
    window = Image.new("L", camera.size)
    ImageDraw.Draw(window).ellipse([*(low - reach), *(high + reach)], _WINDOW_OPACITY)
    picture.paste(behind, mask=window.filter(ImageFilter.GaussianBlur(soft)))
