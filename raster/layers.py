"""Every kind of texturing as an entry of the PEX texture mapping table, so that one sampler draws them all."""

from dataclasses import dataclass, replace
from typing import Literal

from ..schema.appearance import Appearance
from ..schema.base import Colour
from ..schema.images import Image, TextureAttributes
from ..schema.mapping import ImageAnchor, ImageMappingFunction
from ..schema.pex.colours import BLACK, PexColour
from ..schema.pex.textures import TextureMapping
from ..schema.scene import Scene
from . import maps
from .maps import Maps, TextureMap
from .options import Options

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
_TEXEL_FOR_TEXEL = TextureMapping(index=1, rendering_control="pre-light")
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

    def showing(self, stand_in: TextureMap) -> "Layer":
        """The same coordinates, with a map of the previewer's that hides whatever is below it."""
        plain = {"composition": "replace", "rendering_control": "pre-light", "depth_bias": 0.0, **_SMOOTH}
        entry = self.entry.model_copy(update=plain)
        return replace(self, entry=entry, map=stand_in, intensity=1.0, gain=0.0, is_stand_in=True)


def entry_for(function: ImageMappingFunction, image: Image | None, blend: Colour | None) -> TextureMapping:
    attributes = (image and image.attributes) or TextureAttributes()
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


def on_screen(map: TextureMap, composition: str) -> Layer:
    """A texel to a pixel, for hatches and patterns."""
    return Layer(_TEXEL_FOR_TEXEL.model_copy(update={"composition": composition}), map, "screen")


class Layers:
    def __init__(self, scene: Scene, options: Options, maps: Maps) -> None:
        self._scene, self._options, self._maps = scene, options, maps

    def map_of(self, id: str) -> TextureMap | None:
        """The modes that show no images read none."""
        if self._options.mode in ("checker", "wireframe"):
            return maps.coordinate_checker()
        return self._maps.of(id, self._scene.images.get(id))

    def of_functions(self, look: Appearance) -> tuple[Layer, ...]:
        layers = []
        for function in sorted(look.functions, key=lambda function: function.layer):
            image = self._scene.images.get(function.image)
            domain = function.domain or look.domain or (image and image.domain)
            if not (function.detail or function.bump) and self._options.domain in (domain or [self._options.domain]):
                layer = self._layer(entry_for(function, image, look.blend_colour), function.image)
                tone = {} if layer.is_stand_in else {"intensity": function.intensity, "gain": function.gain}
                anchor = image.anchor if image else None
                layers.append(replace(layer, source="function", function=function, image_anchor=anchor, **tone))
        return tuple(layers)

    def of_entry(self, entry: TextureMapping) -> Layer:
        if entry.image is not None:
            return self._layer(entry, entry.image)
        return Layer(_TEXEL_FOR_TEXEL, maps.solid_checkerboard(), "grid")

    def _layer(self, entry: TextureMapping, image: str) -> Layer:
        table = self._scene.colours
        constant = entry.background_colour if entry.composition == "decal-background" else entry.environment_colour
        map = self.map_of(image)
        layer = Layer(
            entry, map or maps.placeholder(), constant=constant.rgba(table), clamp=entry.clamp_colour.rgba(table)
        )
        return layer if map else layer.showing(layer.map)
