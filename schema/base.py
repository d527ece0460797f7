"""The small value types that every model shares."""

from typing import Any

from numpy.typing import NDArray

from .frozen import Frozen

Array = NDArray[Any]
Vector = tuple[float, float, float]


class Colour(Frozen):
    r: float
    g: float
    b: float
    a: float = 1.0
