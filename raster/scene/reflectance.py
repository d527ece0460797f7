"""How a surface reflects light."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from ...schema.base import Vector

Rig = Literal["none", "studio", "headlight"]

_NONE = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Reflectance:
    ambient: Vector = (1.0, 1.0, 1.0)
    diffuse: Vector = (1.0, 1.0, 1.0)
    specular: Vector = _NONE
    emissive: Vector = _NONE
    concentration: float = 0.0
    interpolation: str = "color"
    rig: Rig = "studio"  # for a scene without lights

    def matt(self) -> Self:
        return replace(self, ambient=(1.0, 1.0, 1.0), diffuse=(1.0, 1.0, 1.0), specular=_NONE, emissive=_NONE)
