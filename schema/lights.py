"""The lights that a preview shades a scene with."""

from typing import Literal

from .base import Vector
from .frozen import Frozen


class Light(Frozen):
    """In the scene's world coordinates."""

    kind: Literal["ambient", "directional", "point", "spot"]
    colour: Vector = (1.0, 1.0, 1.0)
    location: Vector = (0.0, 0.0, 0.0)
    direction: Vector = (0.0, 0.0, -1.0)  # in which the light travels
    attenuation: tuple[float, float] = (1.0, 0.0)
    concentration: float = 0.0
    spread: float = 90.0  # degrees off the axis
