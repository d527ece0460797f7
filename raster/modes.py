"""The modes that show a scene's mapping or its edges in place of its textures."""

from dataclasses import replace

import numpy as np

from ..schema.base import Array
from .options import Options
from .scene import maps
from .scene.shaders import Shader

# Texels per metre; each is four times the one before.
DENSITY_COLOURS = {
    0.25: (68, 1, 84),
    1: (65, 68, 135),
    4: (42, 120, 142),
    16: (34, 168, 132),
    64: (122, 209, 81),
    256: (253, 231, 37),
    1024: (250, 140, 30),
    4096: (215, 30, 30),
}

_UNTEXTURED = (0.55, 0.55, 0.55, 1.0)
_WIRE, _BEHIND_WIRE = (0.85, 0.92, 1.0, 1.0), (0.09, 0.11, 0.14, 1.0)


def in_mode(shader: Shader, options: Options, metres_per_unit: float) -> list[Shader]:
    if options.mode == "textured" or shader.draw == "points":
        return [shader]
    plain = replace(shader.in_colour(_UNTEXTURED), opacity=1.0, blended=None, is_pex=False)
    if options.mode == "wireframe":
        wire = replace(plain, reflectance=None).in_colour(_WIRE)
        return [wire.in_colour(_BEHIND_WIRE), wire.as_outline()] if shader.draw == "fill" else [wire]
    if plain.reflectance:
        plain = replace(plain, reflectance=plain.reflectance.matt())
    base = next((layer for layer in shader.layers if layer.source in ("entry", "function")), None)
    if base is None or shader.draw != "fill":
        return [plain]
    if options.mode == "checker":
        return [replace(plain, layers=(base.showing(maps.coordinate_checker()),))]
    return [replace(plain, layers=(base,), density_scale=None if base.is_stand_in else 1 / metres_per_unit)]


def density_colours(density: Array) -> Array:
    """Red, green and blue rows."""
    steps, colours = np.log2(list(DENSITY_COLOURS)), np.array(list(DENSITY_COLOURS.values())) / 255
    level = np.log2(np.nan_to_num(density))
    return np.array([np.interp(level, steps, channel) for channel in colours.T])
