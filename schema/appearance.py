"""What a node, a primitive or a property set says about how it looks."""

from typing import Any, Literal, SupportsIndex

from pydantic import Field

from .base import Colour, Vector
from .frozen import Frozen
from .mapping import Domain, ImageMappingFunction
from .pex.interiors import Interior


class Material(Frozen):
    id: str
    name: str = ""
    ambient: Vector = (1.0, 1.0, 1.0)
    diffuse: Vector = (1.0, 1.0, 1.0)
    specular: Vector = (0.0, 0.0, 0.0)
    emissive: Vector = (0.0, 0.0, 0.0)
    shininess: float = 0.0
    alpha: float = 1.0
    # An extended material samples images of its own, with coordinates that no function accounts for.
    images: tuple[str, ...] = ()
    layers: tuple[int, ...] = ()
    # Of an extended material too. They are checked, but neither drawn nor converted.
    reflection_tint: Vector = Field(default=(1.0, 1.0, 1.0), exclude=True)
    light_map_intensity: float = Field(default=1.0, exclude=True)
    shadow_map_intensity: float = Field(default=1.0, exclude=True)


class LightPointStyle(Frozen):
    id: str
    name: str = ""
    directions: Literal["all", "one", "two"] = "all"
    intensity: float = 1.0
    min_pixels: float = 1.0
    max_pixels: float = 1024.0
    size: float = 0.0
    image: str | None = None


class Appearance(Frozen):
    """None means "as inherited". Primitives that look alike share one Appearance."""

    functions: tuple[ImageMappingFunction, ...] = ()
    # Those of a union that nests this primitive in another, where its own replace them. Only STF has such unions.
    overridden: tuple[ImageMappingFunction, ...] = Field(default=(), exclude=True)
    property_sets: tuple[str, ...] = ()
    inherit: bool = True
    unresolved: bool = False  # some of its parts could not be had, and they may be functions or coordinates
    domain: tuple[Domain, ...] | None = None
    colour: Colour | None = None  # a primitive keeps its own in a column, since these vary the most
    blend_colour: Colour | None = None
    alternate_colour: Colour | None = None
    interior: Interior | None = None
    material: str | None = None
    detail_image: str | None = None
    light_point_style: str | None = None
    style: Literal["solid", "outlined", "closed-line", "open-line", "light-points"] | None = None
    billboard: Literal["axis", "point"] | None = None
    direction: Vector | None = None
    two_sided: bool | None = None
    lit: bool | None = None
    flat_shaded: bool | None = None
    vertex_colours: bool | None = None
    blended: bool | None = None
    transparency: float | None = None
    priority: int | None = None
    hidden: bool | None = None
    hide_at: tuple[Literal["day", "dusk", "night"], ...] | None = None
    roles: tuple[Literal["terrain", "footprint", "roofline", "shadow"], ...] | None = None

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """PLAIN is told by its identity, so it is pickled by name."""
        return "PLAIN" if self is PLAIN else super().__reduce_ex__(protocol)


PLAIN = Appearance()
