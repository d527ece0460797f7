"""How the inside of a surface is drawn: a bundle table's entry, and the pipeline state."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from ..base import Vector
from ..frozen import Frozen
from . import words
from .colours import FALLBACK_COLOUR, PexColour


class ReflectionAttributes(Frozen):
    ambient: float = 1.0
    diffuse: float = 1.0
    specular: float = 1.0
    concentration: float = 0.0
    transmission: float = 0.0
    specular_colour: PexColour = FALLBACK_COLOUR


class SurfaceApproximation(Frozen):
    method: Annotated[str, words.APPROXIMATIONS.spelling] = "implementation-dependent"
    u_tolerance: float = 1.0
    v_tolerance: float = 1.0


class SurfaceCharacteristics(Frozen):
    """The fields after `type` are its data record."""

    type: Annotated[str, words.CHARACTERISTICS.spelling] = "none"
    u_curves: int | None = None
    v_curves: int | None = None
    placement: Annotated[str | None, words.PLACEMENTS.spelling] = None
    origin: Vector | None = None
    direction: Vector | None = None
    parameters: tuple[float, ...] | None = None


class FaceAttributes(Frozen):
    """The six attributes that each side has. None means "not stated"."""

    style: Annotated[str | None, words.STYLES.spelling] = None
    style_index: int | None = None
    reflection_model: Annotated[str | None, words.REFLECTION_MODELS.spelling] = None
    interpolation: Annotated[str | None, words.INTERPOLATIONS.spelling] = None
    surface_colour: PexColour | None = None
    reflection_attributes: ReflectionAttributes | None = None


_FACE_FALLBACKS: dict[str, Any] = {
    "style": "hollow",
    "style_index": 1,
    "reflection_model": "none",
    "interpolation": "none",
    "surface_colour": FALLBACK_COLOUR,
    "reflection_attributes": ReflectionAttributes(),
}
# An aspect is one of the 14 attributes. The last is the one that PEX 5.2 added.
FALLBACKS: dict[str, Any] = {
    **_FACE_FALLBACKS,
    **{f"back_{name}": value for name, value in _FACE_FALLBACKS.items()},
    "surface_approximation": SurfaceApproximation(),
    "surface_characteristics": SurfaceCharacteristics(),
}
_GROUPS = {"none": [], "all": list(FALLBACKS), "all-5-2": list(FALLBACKS), "all-5-1": list(FALLBACKS)[:-1]}


def aspects_named(names: Iterable[str]) -> set[str]:
    return {aspect for name in names for aspect in _GROUPS.get(name, [name.replace("-", "_")])}


class InteriorAttributes(FaceAttributes):
    back_face: FaceAttributes | None = None
    surface_approximation: SurfaceApproximation | None = None
    surface_characteristics: SurfaceCharacteristics | None = None

    @property
    def stated(self) -> dict[str, Any]:
        """By aspect."""
        back = {f"back_{name}": value for name, value in self.back_face or ()}
        return {name: value for name, value in (vars(self) | back).items() if name in FALLBACKS and value is not None}


class InteriorBundle(InteriorAttributes):
    """Sets the aspects in `mask` of entry `index`; those that it does not state, to their fallbacks."""

    index: int
    mask: tuple[str, ...] = ("all-5-2",)
    position: int | None = None

    @property
    def values(self) -> dict[str, Any]:
        masked = aspects_named(self.mask)
        return {name: value for name, value in (FALLBACKS | self.stated).items() if name in masked}


class Interior(InteriorAttributes):
    """Changes to the pipeline state. The attributes that it states are the individual ones."""

    bundled: tuple[str, ...] | None = None
    bundle_index: int | None = None
    back_bundle_index: int | None = None
    reflectance_bundle_index: int | None = None
    back_reflectance_bundle_index: int | None = None
    surface_bundle_index: int | None = None
    distinguish: bool | None = None
    culling: Literal["none", "back-faces", "front-faces"] | None = None
    active_textures: tuple[int, ...] | None = None
    back_active_textures: tuple[int, ...] | None = None

    def changed_by(self, below: "Interior") -> Self:
        changes = _given(below)
        if self.back_face and below.back_face:
            changes["back_face"] = self.back_face.model_copy(update=_given(below.back_face))
        return self.model_copy(update=changes)


def _given(model: Frozen) -> dict[str, Any]:
    return {name: value for name, value in model if value is not None}
