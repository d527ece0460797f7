"""The base class and the small value types that every model shares."""

from typing import Any

from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

Array = NDArray[Any]
Vector = tuple[float, float, float]


class Frozen(BaseModel):
    # defer_build: a run pays only for the validators of the models that it meets.
    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True, defer_build=True)


class Colour(Frozen):
    r: float
    g: float
    b: float
    a: float = 1.0
