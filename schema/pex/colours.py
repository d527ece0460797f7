"""A PEX colour: an index into the colour table, or a direct colour of some type."""

import colorsys
from collections.abc import Sequence
from typing import Annotated

from ..base import Vector
from ..frozen import Frozen
from .words import COLOUR_TYPES

LAST_COLOUR_INDEX = 65534
FALLBACK_COLOUR_INDEX = 1
_FULL_SCALE = {"rgb8": 255, "rgb16": 65535}


class PexColour(Frozen):
    type: Annotated[str | None, COLOUR_TYPES.spelling] = None
    index: int | None = None
    r: float = 0.0
    g: float = 0.0
    b: float = 0.0
    hue: float = 0.0
    saturation: float = 0.0
    value: float | None = None
    lightness: float | None = None
    a: float = 1.0

    @property
    def kind(self) -> str:
        """The stated type, or else the one that the other fields imply."""
        if self.type is not None:
            return self.type
        implied = {"indexed": self.index, "hsv": self.value, "hls": self.lightness}
        return next((kind for kind, field in implied.items() if field is not None), "rgb")

    @property
    def components(self) -> Vector:
        """Of a direct colour, scaled so that 0 to 1 is their range."""
        if self.kind == "hsv":
            return self.hue, self.saturation, self.value or 0.0
        if self.kind == "hls":
            return self.hue, self.lightness or 0.0, self.saturation
        scale = _FULL_SCALE.get(self.kind, 1)
        return self.r / scale, self.g / scale, self.b / scale

    def rgba(self, table: Sequence[Vector]) -> tuple[float, float, float, float]:
        """An undefined index or an unsupported type gives the table's entry 1, and white if there is none."""
        first, second, third, alpha = (min(max(part, 0.0), 1.0) for part in (*self.components, self.a))
        if self.kind == "hsv":
            return *colorsys.hsv_to_rgb(first, second, third), alpha
        if self.kind == "hls":
            return *colorsys.hls_to_rgb(first, second, third), alpha
        if self.kind in ("rgb", *_FULL_SCALE):
            return first, second, third, alpha
        for index in (self.index if self.kind == "indexed" else None, FALLBACK_COLOUR_INDEX):
            if index is not None and 0 <= index < len(table):
                return *table[index], alpha
        return 1.0, 1.0, 1.0, alpha


FALLBACK_COLOUR = PexColour(index=FALLBACK_COLOUR_INDEX)
BLACK = PexColour()
