"""What a preview is asked to show. docs/preview.md explains each option."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, FiniteFloat, ValidationError, field_validator, model_validator

from ..schema import limits
from ..schema.frozen import Frozen
from ..schema.mapping import Domain
from ..schema.wording import listed

FARTHEST = 1e30  # beyond this a coordinate is damage, and its products would overflow

View = Literal["iso", "top", "front", "side"]
Point = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
Mask = Annotated[int, Field(ge=0)] | str

_SMALLEST_SHEET = 64
_SLATE = "#2b323c"


class OptionError(ValueError):
    pass


class Options(Frozen):
    size: tuple[int, int] = (1024, 768)
    samples: Annotated[int, Field(ge=1, le=limits.SAMPLES)] = 4
    background: str | None = None
    view: View | None = None
    eye: Point | None = None
    target: Point | None = None
    up: Point | None = None
    ortho: Annotated[FiniteFloat, Field(gt=0)] | None = None
    fov: Annotated[float, Field(gt=0, lt=180)] | None = None
    unlit: bool = False
    domain: Domain = "OTW"
    time: Literal["day", "dusk", "night"] = "day"
    lod: Annotated[int, Field(ge=0)] = 0
    switch: dict[str, Mask] = {}  # by the switch's name; "" stands for all the others
    node: str | None = None
    mode: Literal["textured", "checker", "wireframe", "texel-density"] = "textured"
    sheet: bool = False

    @classmethod
    def of(cls, **given: Any) -> Self:
        """None stands for an option's default."""
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            name = f"{first['loc'][0]}: " if first["loc"] else ""
            reason = "there is no such option" if first["type"] == "extra_forbidden" else first["msg"]
            raise OptionError(name + reason.removeprefix("Value error, ").replace("Input should", "it must")) from None

    @property
    def background_rgba(self) -> tuple[float, ...]:
        """Unlit pictures are for comparing with other renderers, which clear to black."""
        from PIL import ImageColor

        name = self.background or ("black" if self.unlit else _SLATE)
        parts = (0, 0, 0, 0) if name.lower() == "transparent" else ImageColor.getrgb(name)
        if len(parts) == 3:
            parts = (*parts, 255)
        return tuple(min(part, 255) / 255 for part in parts)

    @field_validator("size", mode="before")
    @classmethod
    def _square(cls, size: Any) -> Any:
        return (size, size) if isinstance(size, int) else size

    @field_validator("switch", mode="before")
    @classmethod
    def _for_every_switch(cls, switch: Any) -> Any:
        return {"": switch} if isinstance(switch, int | str) else switch

    @field_validator("eye", "target", "up")
    @classmethod
    def _within_reach(cls, point: Point | None) -> Point | None:
        if point and max(map(abs, point)) >= FARTHEST:
            raise ValueError(f"each number must be less than {FARTHEST:g} in size")
        return point

    @field_validator("domain", mode="before")
    @classmethod
    def _in_any_case(cls, domain: Any) -> Any:
        for known in get_args(Domain):
            if known.casefold() == str(domain).casefold():
                return known
        raise ValueError(f"use {listed(get_args(Domain), 12, 'or')}")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        least = _SMALLEST_SHEET if self.sheet else 1
        if not all(least <= side <= limits.PICTURE_SIDE for side in self.size):
            raise ValueError(f"size: the limit is {least} to {limits.PICTURE_SIDE} pixels on each side")
        for first, second in (("ortho", "fov"), ("view", "eye"), ("sheet", "view"), ("sheet", "eye"), ("sheet", "up")):
            if getattr(self, first) and getattr(self, second):
                raise ValueError(f"{first}: it cannot be used with {second}")
        try:
            self.background_rgba  # noqa: B018
        except ValueError:
            raise ValueError("background: use a name such as white, #rrggbb, or transparent") from None
        return self
