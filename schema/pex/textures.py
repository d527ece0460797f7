"""An entry of the texture mapping table: one map, and one set of controls for it."""

from typing import Annotated, Self

from pydantic import Field

from ..frozen import Frozen
from . import words
from .colours import BLACK, PexColour


class TextureMatrix(Frozen):
    """Row by row, for column vectors as in PEX: the translation is the last column."""

    values: Annotated[tuple[float, ...], Field(min_length=16, max_length=16)]
    hints: str = ""

    @property
    def is_identity(self) -> bool:
        return self.values == (1, 0, 0, 0, 0) * 3 + (1,)


class TextureMapping(Frozen):
    index: int
    image: str | None = None
    rendering_control: Annotated[str, words.RENDERING_CONTROLS.spelling] = "post-light"
    parameterization: Annotated[str, words.PARAMETERIZATIONS.spelling] = "reflection-sphere-vrc"
    fp_data_index: int = 0
    reflection_matrix: TextureMatrix | None = None
    orientation_matrix: TextureMatrix | None = None
    composition: Annotated[str, words.COMPOSITIONS.spelling] = "replace"
    channel_selector: int | None = None
    environment_colour: PexColour = BLACK
    background_colour: PexColour = BLACK
    min_sample: Annotated[str, words.SAMPLE_METHODS.spelling] = "single-base"
    mag_sample: Annotated[str, words.SAMPLE_METHODS.spelling] = "single-base"
    t0_boundary: Annotated[str, words.BOUNDARIES.spelling] = "wrap"
    t1_boundary: Annotated[str, words.BOUNDARIES.spelling] = "wrap"
    t2_boundary: Annotated[str, words.BOUNDARIES.spelling] = "wrap"
    clamp_method: Annotated[str, words.CLAMP_METHODS.spelling] = "discontinue"
    clamp_colour: PexColour = BLACK
    depth_bias: float = 0.0
    t0_frequency: float = 1.0
    t1_frequency: float = 1.0
    t2_frequency: float = 1.0
    position: int | None = None

    @property
    def boundaries(self) -> tuple[str, str, str]:
        return self.t0_boundary, self.t1_boundary, self.t2_boundary

    @property
    def is_reflection(self) -> bool:
        return self.parameterization.startswith("reflection-sphere")

    def supported(self) -> Self:
        """With the fallback in place of each unsupported value."""
        fields = type(self).model_fields
        return self.model_copy(update={n: fields[n].default for n, value in self if not words.is_supported(n, value)})
