"""How an image is put on a surface: functions, anchors and texture coordinates."""

from typing import Annotated, Literal

from pydantic import Field

from . import limits
from .base import Vector
from .frozen import Frozen

Domain = Literal[
    "OTW", "IR_Hi_Band", "IR_Low_Band", "NVG", "Day_TV_Colour", "Day_TV_BW", "Radar", "SAR", "Thermal", "Low_Light_TV"
]
Method = Literal["replace", "decal", "modulate", "blend", "add"]
Wrap = Literal["repeat", "clamp", "mirror"]
Layer = Annotated[int, Field(ge=0, lt=limits.LAYERS)]


class ImageAnchor(Frozen):
    """Planar: lower left, upper left, upper right. Otherwise: centre, top or pole, and a point at s = 0."""

    locations: tuple[Vector, Vector, Vector]
    position: int | None = None


class ImageMappingFunction(Frozen):
    image: str
    layer: Layer = 0
    projection: Literal["planar", "cylindrical", "spherical"] = "planar"
    method: Method = "modulate"
    wrap_s: Wrap = "repeat"
    wrap_t: Wrap = "repeat"
    intensity: float = 1.0
    gain: float = 0.0
    detail: bool = False
    bump: bool = False
    domain: tuple[Domain, ...] | None = None
    anchor: ImageAnchor | None = None
    position: int | None = None  # where it has an address of its own, that of the first one with these values


class TextureCoordinate(Frozen):
    s: float
    t: float
    layer: Layer = 0


class TextureCoordinateSet(Frozen):
    coordinates: tuple[TextureCoordinate, ...]


class TextureCoordinateTable(Frozen):
    """Coordinates that the vertices below a Geometry name by index. A lone coordinate is a set of one."""

    start_index: int = 1
    entries: tuple[TextureCoordinateSet, ...] = ()
    position: int | None = None
