"""A preview's shaders as glTF materials. glTF multiplies a colour by one texture, so other mixes are baked into it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...raster.encoding import as_png, picture_of
from ...raster.pipeline.composition import compose
from ...raster.scene.layers import Layer, Rgba
from ...raster.scene.shaders import WHITE, Faces, Shader
from ...schema.base import Array
from .alpha import AlphaMode
from .axes import Json

_CLAMP_TO_EDGE = 33071
_WRAPS = {"wrap": 10497, "mirror": 33648}
_NEAREST, _LINEAR = 9728, 9729
_MIN_FILTERS = {
    "single-base": _NEAREST,
    "weighted-base": _LINEAR,
    "single-in-mipmap": 9984,
    "weighted-in-mipmap": 9985,
    "single-between-mipmaps": 9986,
    "weighted-between-mipmaps": 9987,
}
_PNG_EFFORT = 3  # of 9; the default of 6 takes three times as long, for a tenth less
_ROWS_AT_ONCE = 256


class Texture(NamedTuple):
    layer: Layer
    name: str
    coordinates: int  # which set


@dataclass(eq=False)
class Look:
    """All that the polygons of one glTF primitive have in common, but for their colour."""

    shader: Shader
    name: str
    textures: list[Texture]
    alpha_mode: AlphaMode
    subface_level: int
    mean_colour: Rgba

    @cached_property
    def base(self) -> Texture | None:
        """The one texture that viewers draw: the last that hides all below it, or else the first."""
        hiding = [texture for texture in self.textures if _hides_colour(texture.layer)]
        return hiding[-1] if hiding else next(iter(self.textures), None)

    @cached_property
    def baked_channels(self) -> list[int]:
        """Those in which the texture takes the place of the colour."""
        if self.base is None or self.base.layer.entry.composition == "modulate":
            return []
        layer = self.base.layer
        has_alpha = layer.entry.composition == "replace"
        return [channel for channel in layer.map.channels if channel < 3 or has_alpha]

    @property
    def bakes_colour(self) -> bool:
        return self.base is not None and 0 in self.baked_channels and not _hides_colour(self.base.layer)

    @property
    def is_lit(self) -> bool:
        layer = self.base.layer if self.base else None
        if layer and _hides_colour(layer) and layer.entry.rendering_control == "post-light":
            return False
        return self.shader.reflectance is not None

    def linear(self, colours: Array) -> Array:
        """What the texture is multiplied by, for rows of face or vertex colours."""
        diffuse = self.shader.reflectance.diffuse if self.shader.reflectance else WHITE[:3]
        result: Array = np.nan_to_num(colours * np.array([*diffuse, self.shader.opacity], np.float32), nan=1).clip(0, 1)
        result[:, :3] = from_srgb(result[:, :3])
        result[:, self.baked_channels] = 1
        if self.alpha_mode == AlphaMode.OPAQUE:
            result[:, 3] = 1
        return result


def _hides_colour(layer: Layer) -> bool:
    method = layer.entry.composition
    hides = method in ("replace", "decal-background") or (method == "decal" and not layer.map.translucent)
    return hides and layer.map.channels[:3] == (0, 1, 2)


def from_srgb(colours: Array) -> Array:
    """The colours of a scene are as the screen shows them, and glTF's are linear."""
    result: Array = np.where(colours <= 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4).clip(0, 1)
    return result


def sampler(layer: Layer) -> Json:
    entry = layer.entry
    return {
        "magFilter": _LINEAR if entry.mag_sample.startswith("weighted") else _NEAREST,
        "minFilter": _MIN_FILTERS[entry.min_sample],
        "wrapS": _WRAPS.get(entry.t0_boundary, _CLAMP_TO_EDGE),
        "wrapT": _WRAPS.get(entry.t1_boundary, _CLAMP_TO_EDGE),
    }


def material(look: Look, colour: Rgba, textures: list[int]) -> Json:
    """`textures` has the document's number for each of the look's."""
    shader, surface = look.shader, look.shader.reflectance
    pbr: Json = {"baseColorFactor": list(colour), "metallicFactor": 0}
    result: Json = {"name": look.name, "pbrMetallicRoughness": pbr}
    extras: Json = {}
    for texture, number in zip(look.textures, textures, strict=True):
        reference = {"index": number, "texCoord": texture.coordinates}
        if texture is look.base:
            pbr["baseColorTexture"] = reference
        else:
            method = texture.layer.function.method if texture.layer.function else texture.layer.entry.composition
            extras.setdefault("layers", []).append(reference | {"method": method})
    if not (surface and look.is_lit):
        result["extensions"] = {"KHR_materials_unlit": {}}
    else:
        # By default every glTF surface has some gloss, which turns a matt black grey.
        gloss = {"specularColorFactor": from_srgb(np.nan_to_num(surface.specular).clip(0, 1)).tolist()}
        result["extensions"] = {"KHR_materials_specular": gloss if max(surface.specular) > 0 else {"specularFactor": 0}}
        if max(surface.specular) > 0 and surface.concentration > 0:
            pbr["roughnessFactor"] = (1 / (2 * surface.concentration + 1)) ** 0.25  # a highlight of the same width
        if max(surface.emissive) > 0:
            result["emissiveFactor"] = from_srgb(np.nan_to_num(surface.emissive).clip(0, 1)).tolist()
            if look.base:
                result["emissiveTexture"] = pbr["baseColorTexture"]
    if look.alpha_mode != AlphaMode.OPAQUE:
        result["alphaMode"] = look.alpha_mode.name
    if shader.faces == Faces.BOTH:
        result["doubleSided"] = True
    if shader.billboard:
        extras["billboard"] = shader.billboard
    if look.subface_level:
        extras["subface"] = look.subface_level
    return result | ({"extras": extras} if extras else {})


class Images:
    """Encodes each picture once."""

    def __init__(self) -> None:
        self._made: dict[object, bytes] = {}

    def png(self, look: Look, texture: Texture) -> bytes:
        layer, below = texture.layer, WHITE
        is_plain = layer.map.channels[:3] == (0, 1, 2) and (layer.intensity, layer.gain) == (1, 0)
        if texture is not look.base or (is_plain and layer.entry.composition in ("modulate", "replace")):
            key: object = layer.map
        else:
            below = (*look.mean_colour[:3], 1.0) if look.bakes_colour else WHITE
            key = layer.map, layer.entry.composition, layer.constant, layer.intensity, layer.gain, below
        if key not in self._made:
            self._made[key] = _encoded(layer.map.base if key is layer.map else _baked(layer, below))
        return self._made[key]


def _baked(layer: Layer, below: Rgba) -> Array:
    result = layer.map.base.copy()
    for top in range(0, len(result), _ROWS_AT_ONCE):
        block = result[top : top + _ROWS_AT_ONCE].reshape(-1, 4)
        colour = np.repeat(np.array(below, np.float32)[:, None], len(block), axis=1)
        compose(layer, colour, block.T / np.float32(255), np.ones(len(block), bool))
        block[:] = (np.nan_to_num(colour.T).clip(0, 1) * 255).round()
    return result


def _encoded(texels: Array) -> bytes:
    picture = picture_of(texels)
    if texels[..., 3].min() == 255:
        picture = picture.convert("RGB")
    return as_png(picture, compress_level=_PNG_EFFORT)
