"""Every kind of texturing as an entry of the PEX texture mapping table, so that one sampler draws them all."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from ...schema.appearance import Appearance
from ...schema.base import Colour
from ...schema.images import Image, TextureAttributes
from ...schema.mapping import ImageAnchor, ImageMappingFunction
from ...schema.pex.colours import BLACK, PexColour
from ...schema.pex.textures import TextureMapping
from ...schema.scene import Scene
from ..options import Options
from . import maps
from .maps import Maps, TextureMap

Rgba = tuple[float, float, float, float]

_BOUNDARIES = {"repeat": "wrap", "clamp": "clamp-boundary", "mirror": "mirror"}
_COMPOSITIONS = {"blend": "blend-env-color"}
_SAMPLE_METHODS = {
    "point": "single-base",
    "bilinear": "weighted-base",
    "mipmap-point": "single-in-mipmap",
    "mipmap-linear": "single-between-mipmaps",
    "mipmap-bilinear": "weighted-in-mipmap",
    "mipmap-trilinear": "weighted-between-mipmaps",
}
_SMOOTH = {"min_sample": "weighted-between-mipmaps", "mag_sample": "weighted-base"}
_TEXEL_FOR_TEXEL = TextureMapping(index=1)
_MIXING_CONTROLS = ("rendering_control", "composition", "environment_colour", "background_colour")
_OPAQUE_BLACK = (0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True)
class Layer:
    entry: TextureMapping
    map: TextureMap
    # Where the coordinates come from: the entry's own method, a function, the pixel's place, or the world's grid.
    source: Literal["entry", "function", "screen", "grid"] = "entry"
    function: ImageMappingFunction | None = None
    image_anchor: ImageAnchor | None = None
    constant: Rgba = _OPAQUE_BLACK  # the environment or background colour, whichever the composition reads
    clamp: Rgba = _OPAQUE_BLACK
    intensity: float = 1.0
    gain: float = 0.0
    is_stand_in: bool = False

    @property
    def translucent(self) -> bool:
        return (self.map.translucent or self.clamp[3] < 1) and not self.entry.composition.startswith("decal")

    def showing(self, stand_in: TextureMap, when: str = "pre-light") -> "Layer":
        """The same coordinates, with a map of the previewer's that hides whatever is below it."""
        plain = {"composition": "replace", "rendering_control": when, "depth_bias": 0.0, **_SMOOTH}
        entry = self.entry.model_copy(update=plain)
        return replace(self, entry=entry, map=stand_in, intensity=1.0, gain=0.0, is_stand_in=True)


def stacked(layers: Iterable[Layer]) -> tuple[Layer, ...]:
    """In the order in which they apply. A stand-in is shaded, unless that would put it under a layer that it covers."""
    ordered = sorted(layers, key=lambda layer: layer.entry.rendering_control == "post-light")
    for slot, layer in enumerate(ordered):
        if layer.entry.rendering_control == "post-light":
            if not layer.is_stand_in:
                break
            ordered[slot] = layer.showing(layer.map)
    return tuple(ordered)


def entry_for(function: ImageMappingFunction, image: Image | None, blend: Colour | None) -> TextureMapping:
    attributes = image.attributes if image and image.attributes else TextureAttributes()
    return TextureMapping(
        index=1,
        parameterization="float-data",
        composition=_COMPOSITIONS.get(function.method, function.method),
        environment_colour=PexColour(**vars(blend)) if blend else BLACK,
        min_sample=_SAMPLE_METHODS[attributes.min_filter],
        mag_sample=_SAMPLE_METHODS[attributes.mag_filter],
        t0_boundary=_BOUNDARIES[function.wrap_s],
        t1_boundary=_BOUNDARIES[function.wrap_t],
    )


def on_screen(map: TextureMap, composition: str, when: str) -> Layer:
    """A texel to a pixel, for hatches and patterns."""
    entry = _TEXEL_FOR_TEXEL.model_copy(update={"composition": composition, "rendering_control": when})
    return Layer(entry, map, "screen")


class Layers:
    def __init__(self, scene: Scene, options: Options, maps: Maps) -> None:
        self._scene, self._options, self._maps = scene, options, maps

    def map_of(self, id: str) -> TextureMap | None:
        """The modes that show no images read none."""
        if self._options.mode in ("checker", "wireframe"):
            return maps.coordinate_checker()
        return self._maps.of(id, self._scene.images.get(id))

    def of_functions(self, appearance: Appearance) -> tuple[Layer, ...]:
        layers = []
        for function in sorted(appearance.functions, key=lambda function: function.layer):
            image = self._scene.images.get(function.image)
            if function.detail or function.bump:
                continue
            domain = function.domain or appearance.domain or (image.domain if image else None)
            if domain and self._options.domain not in domain:
                continue
            layer = self._layer(entry_for(function, image, appearance.blend_colour), self.map_of(function.image))
            if not layer.is_stand_in:
                layer = replace(layer, intensity=function.intensity, gain=function.gain)
            anchor = image.anchor if image else None
            layers.append(replace(layer, source="function", function=function, image_anchor=anchor))
        return tuple(layers)

    def of_entry(self, entry: TextureMapping) -> Layer:
        if entry.image is not None:
            return self._layer(entry, self.map_of(entry.image))
        mixing = _TEXEL_FOR_TEXEL.model_copy(update={name: getattr(entry, name) for name in _MIXING_CONTROLS})
        return replace(self._layer(mixing, maps.solid_checkerboard()), source="grid")

    def _layer(self, entry: TextureMapping, map: TextureMap | None) -> Layer:
        if map is None:
            return Layer(entry, maps.placeholder()).showing(maps.placeholder(), entry.rendering_control)
        table = self._scene.colours
        constant = entry.background_colour if entry.composition == "decal-background" else entry.environment_colour
        red, green, blue, alpha = entry.clamp_colour.rgba(table)
        if 3 not in map.channels:  # the clamp colour counts as a texel of this map
            alpha = 1.0
        return Layer(entry, map, constant=constant.rgba(table), clamp=(red, green, blue, alpha))
