"""Texture coordinates that pair off, but put the image on badly."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..geometry.polygon_batch import ROUNDING, PolygonBatch, dot, gather
from ..geometry.shells import Measures, components, joints_of, sides_of, total
from ..schema.base import Array
from ..schema.faults import Fault
from ..schema.mapping import ImageMappingFunction
from .engine.context import RuleContext, cached_view
from .engine.registry import rule
from .engine.texture_layers import TextureLayer
from .polygons.matching import draw_groups

_PRECISE_UP_TO = 8192.0
_CLAMP_MARGIN = 1.0
_COLLAPSED = 1e4  # a stretch beyond this is a line, but for rounding
_POINT = 1e-7
_LEAST_AREA, _LEAST_PERCENT = 1.0, 10.0


def _faults(
    context: RuleContext, layer: TextureLayer, found: Array, what: str, help: str, *, cause: str
) -> Iterator[Fault]:
    """The layer and its image are put before the cause."""
    number, label = layer.function.layer, context.image_label(layer.function.image)
    words = "texture coordinates" if context.follows_sedris else "UVs"
    message = f"has {words} for layer {number} ({label}) {what}"
    return context.face_faults(found, message, help, cause=f"layer {number} ({label}) {cause}".strip())


def _clamped_axes(function: ImageMappingFunction) -> list[int]:
    return [axis for axis, wrap in enumerate((function.wrap_s, function.wrap_t)) if wrap == "clamp"]


def _beyond(context: RuleContext, layer: TextureLayer, axes: list[int], low: float, high: float) -> Array:
    def is_outside(batch: PolygonBatch) -> Array:
        values = gather(layer.coordinates, batch.corners)[axes]
        return np.asarray(((values < low) | (values > high)).any(axis=(0, 1)))

    outside = context.faces.where(layer.faces, is_outside)
    return context.faces.where(outside, lambda batch: batch.has_area)


@rule("warning", family="texturing")
def imprecise_uvs(context: RuleContext, *, limit: float = _PRECISE_UP_TO) -> Iterator[Fault]:
    """Texture coordinates are so large that they lose precision.

    Graphics cards hold them in 32 bits. At 8,192 the smallest step is a whole texel of an image 1,024 wide, so the
    texture swims and turns blocky. It comes from mapping by world coordinates far from the origin. Values further from
    0 than `limit` are reported, unless the image is clamped in that direction.

    Subtract a whole number from the coordinates of each polygon, which does not move a repeating image. Split a polygon
    that repeats its image that often.
    """
    for layer in context.texture_layers.of(lambda function: context.texture_layers.reach(function) > limit):
        axes = [axis for axis in (0, 1) if axis not in _clamped_axes(layer.function)]
        what, help = f"beyond {limit:,g}, where they lose precision", "shift them towards 0 by a whole number"
        yield from _faults(context, layer, _beyond(context, layer, axes, -limit, limit), what, help, cause="")


@rule("warning", family="texturing")
def uvs_outside_clamped_image(context: RuleContext, *, margin: float = _CLAMP_MARGIN) -> Iterator[Fault]:
    """Texture coordinates lie far outside an image that is clamped.

    A clamped image does not repeat: its edge is smeared over everything outside 0 to 1. Coordinates that are more than
    `margin` outside were most likely made for a repeating one. An image with alpha that is a decal or an upper layer is
    exempt, since clamping its clear edge is how it is kept to one spot.

    Make the image repeat, in OpenFlight through its `.attr` file, or map it again.
    """

    def may_smear(function: ImageMappingFunction) -> bool:
        if not _clamped_axes(function):
            return False
        image = context.scene.images.get(function.image)
        header = image.header if image else None
        is_opaque = header and header.channels in (1, 3) and not header.is_alpha_only
        return bool(is_opaque) or (function.layer == 0 and function.method != "decal")

    for layer in context.texture_layers.of(may_smear):
        found = _beyond(context, layer, _clamped_axes(layer.function), -margin, 1 + margin)
        what, help = "far outside the image, which is clamped", "make the image repeat, or map it within 0 to 1"
        yield from _faults(context, layer, found, what, help, cause="")


class _Fit(NamedTuple):
    """How an image lies on some faces."""

    faces: Array
    stretch: Array  # how many times longer than wide a texel is
    is_point: Array
    spot: Array  # the coordinates of the first corner, as a complex number


def _lie_on_a_line(uv: Array) -> Array:
    """By face, to within what single precision does to them."""
    offsets = uv - uv[:, :1]
    s, t = offsets[:, dot(offsets, offsets).argmax(axis=0), np.arange(uv.shape[2])]
    width = np.ptp(s * offsets[1] - t * offsets[0], axis=0)
    result: Array = width <= _POINT * np.abs(uv).max(axis=(0, 1)) * np.hypot(s, t)
    return result


@np.errstate(all="ignore")
def _fit(layer: TextureLayer, batch: PolygonBatch, texels: Array) -> _Fit:
    """By the affine map that comes closest. Leaves out slivers, and what the rules on large coordinates judge."""
    uv = gather(layer.coordinates, batch.corners)
    judged = batch.is_broad & (np.abs(uv) <= _PRECISE_UP_TO).all(axis=(0, 1))
    judged &= (np.abs(uv[_clamped_axes(layer.function)] - 0.5) <= 0.5 + _CLAMP_MARGIN).all(axis=(0, 1))
    x, y = batch.flat - batch.flat.mean(axis=1, keepdims=True)
    s, t = (uv - uv[:, :1]) * texels[:, None, None]
    xx, xy, yy = dot(x, x), dot(x, y), dot(y, y)

    def gradient(values: Array) -> tuple[Array, Array]:
        """By least squares, short of a factor that all values share."""
        along_x, along_y = dot(x, values), dot(y, values)
        return yy * along_x - xy * along_y, xx * along_y - xy * along_x

    ds_dx, ds_dy = gradient(s)
    dt_dx, dt_dy = gradient(t)
    # The singular values of a 2 x 2 matrix are half the sum and half the difference of these two.
    turned = np.hypot(ds_dx + dt_dy, ds_dy - dt_dx)
    mirrored = np.hypot(ds_dx - dt_dy, ds_dy + dt_dx)
    stretch = (turned + mirrored) / np.abs(turned - mirrored)
    is_point = np.ptp(uv, axis=1).max(axis=0) <= _POINT
    spot = uv[0, 0] + 1j * uv[1, 0]
    stretch[_lie_on_a_line(uv)] = np.inf  # no affine map comes close to those that go to and fro
    return _Fit(batch.faces[judged], stretch[judged], is_point[judged], spot[judged])


def _fits(context: RuleContext) -> Iterator[tuple[TextureLayer, _Fit]]:
    for layer in context.texture_layers.of(lambda function: function.image in context.scene.images):
        image = context.scene.images[layer.function.image]
        texels = np.array([image.header.width, image.header.height] if image.header else [2, 2])
        if image.dimensions == 2 and texels.min() > 1:  # a ramp of colours is meant to be drawn out
            chosen = layer.faces[~context.defects.crosses[layer.faces]]
            fits = [_fit(layer, batch, texels) for batch in context.faces.batches(chosen)]
            if fits:
                columns = [np.concatenate(parts) for parts in zip(*fits, strict=True)]
                yield layer, _Fit(*columns)


@cached_view
def _drawn_areas(context: RuleContext) -> Array:
    """By face, in square metres."""
    every = np.arange(len(context.faces))
    area_vectors = Measures(context.faces, every).area_vector
    return context.node_transforms.square_metres(context.faces.nodes(every), area_vectors.T)


def _noticeable(context: RuleContext, found: Array, square_metres: float, percent: float) -> Array:
    """Those in a patch of either size. Fine tessellation does not make a streaked wall any smaller."""
    if not len(found):
        return found
    faces, areas = context.faces, _drawn_areas(context)
    joints = joints_of(faces, sides_of(faces, found, draw_groups(context, found)))
    patch = components(len(faces), joints.one, joints.other)[found]
    least = min(square_metres, areas.sum() * percent / 100)
    result: Array = found[total(patch, areas[found]) >= least * (1 - ROUNDING)]
    return result


@rule("warning", family="texturing", profile="strict")
def collapsed_uvs(
    context: RuleContext, *, square_metres: float = _LEAST_AREA, percent: float = _LEAST_PERCENT
) -> Iterator[Fault]:
    """The texture coordinates of a polygon lie on one line or at one point.

    One row of texels is then drawn out into streaks, or one texel fills the polygon. A line comes from projecting a
    texture onto a polygon that is edge-on to it, and a point from never mapping it. If polygons pick several different
    points of an image, it is taken for a sheet of colour swatches, and only those at (0, 0) are reported.

    Modellers leave bolts and the edges of plates like this on purpose. So a polygon is reported only if, together with
    the neighbours that have the same fault, it covers `square_metres` as it is drawn, or `percent` of the file's whole
    surface. Lower these for what is seen from close by, such as a cockpit.

    Map the polygon, or take the texture off and give it a colour.
    """
    for layer, fit in _fits(context):
        is_swatch = (fit.spot != 0) & (len(np.unique(fit.spot[fit.is_point])) > 1)
        points = _noticeable(context, fit.faces[fit.is_point & ~is_swatch], square_metres, percent)
        lines = _noticeable(context, fit.faces[~fit.is_point & (fit.stretch > _COLLAPSED)], square_metres, percent)
        what, help = "that are all the same", "map it, or give it a plain colour"
        yield from _faults(context, layer, points, what, help, cause="point")
        what, help = "that lie on one line", "map it from the side that it faces"
        yield from _faults(context, layer, lines, what, help, cause="line")


@rule("note", family="texturing", profile="strict")
def stretched_uvs(
    context: RuleContext, *, ratio: float = 20.0, square_metres: float = _LEAST_AREA, percent: float = _LEAST_PERCENT
) -> Iterator[Fault]:
    """An image is stretched far more one way than the other.

    It looks streaked, and blurs early, since the mipmap is chosen for the dense direction. A polygon is reported if its
    texels are over `ratio` times as long as they are wide. Together with the neighbours that have the same fault, it
    must cover `square_metres` as it is drawn, or `percent` of the file's whole surface. Those under a transform that
    scales unevenly are not judged.

    Map it again from the side that it faces, or repeat the image along its length.
    """
    for layer, fit in _fits(context):
        found = fit.faces[~fit.is_point & (fit.stretch > ratio) & (fit.stretch <= _COLLAPSED)]
        if len(found) and context.scene.images[layer.function.image].header:
            found = found[~context.node_transforms.is_squashed[context.faces.nodes(found)]]
            found = _noticeable(context, found, square_metres, percent)
            what = f"that stretch it by more than {ratio:g} to 1"
            help = "map it again, with texels that are nearer to square"
            yield from _faults(context, layer, found, what, help, cause="")
