"""A scene's PEX tables, and the look-ups that give a surface its attributes."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeVar

from ..frozen import Frozen
from .interiors import FALLBACKS, Interior, InteriorBundle, aspects_named
from .textures import TextureMapping
from .words import is_supported

T = TypeVar("T")

INDICES = range(1, 65536)
FALLBACK_ENTRY = 1
HATCH_STYLES = range(1, 7)


class Pattern(Frozen):
    index: int
    image: str
    position: int | None = None


class Side(Frozen):
    """What is in force on the front or on the back of a surface."""

    aspects: dict[str, Any]  # the six of one side, without "back_"
    active_textures: tuple[int, ...] | None


class Tables(Frozen):
    """Entries are kept as they were written, in order."""

    phigs_mode: bool = False
    bundles: tuple[InteriorBundle, ...] = ()
    texture_mappings: tuple[TextureMapping, ...] = ()
    patterns: tuple[Pattern, ...] = ()

    @cached_property
    def bundle_at(self) -> dict[int, dict[str, Any]]:
        entries: dict[int, dict[str, Any]] = {}
        for bundle in self.bundles:
            entries[bundle.index] = entries.get(bundle.index, FALLBACKS) | bundle.values
        return entries

    @cached_property
    def texture_mapping_at(self) -> dict[int, TextureMapping]:
        return {entry.index: entry.supported() for entry in self.texture_mappings}

    @cached_property
    def pattern_at(self) -> dict[int, Pattern]:
        return {entry.index: entry for entry in self.patterns}

    def index_field(self, aspect: str) -> str:
        """Which of the pipeline state's five indices picks the entry for a bundled aspect."""
        if not self.phigs_mode:
            return "bundle_index"
        if aspect in ("surface_approximation", "surface_characteristics"):
            return "surface_bundle_index"
        side = "back_" if aspect.startswith("back_") else ""
        return f"{side}reflectance_bundle_index" if "reflection" in aspect else f"{side}bundle_index"

    def bundle_indices(self, state: Interior) -> dict[str, int]:
        """The index in force for each bundled aspect."""
        bundled = aspects_named(state.bundled or ())
        stated = {aspect: getattr(state, self.index_field(aspect)) for aspect in FALLBACKS if aspect in bundled}
        return {aspect: FALLBACK_ENTRY if index is None else index for aspect, index in stated.items()}

    def resolve(self, state: Interior) -> dict[str, Any]:
        """All 14 aspects. An unsupported value becomes the fallback."""
        values = FALLBACKS | state.stated
        for aspect, index in self.bundle_indices(state).items():
            values[aspect] = (look_up(self.bundle_at, index) or FALLBACKS)[aspect]
        return {
            a: value if is_supported(a.removeprefix("back_"), value) else FALLBACKS[a] for a, value in values.items()
        }

    def sides(self, state: Interior) -> tuple[Side, Side]:
        """The front and the back. Unless the state distinguishes them, they are one object."""
        values = self.resolve(state)
        names = [aspect.removeprefix("back_") for aspect in values if aspect.startswith("back_")]
        front = Side(aspects={name: values[name] for name in names}, active_textures=state.active_textures)
        if not state.distinguish:
            return front, front
        back = {name: values[f"back_{name}"] for name in names}
        return front, Side(aspects=back, active_textures=state.back_active_textures)

    def pattern_on(self, side: Side) -> Pattern | None:
        if side.aspects["style"] != "pattern":
            return None
        return look_up(self.pattern_at, side.aspects["style_index"])

    def textures_on(self, side: Side) -> list[TextureMapping]:
        """In order. One without an image stands for the default checkerboard."""
        if side.aspects["style"] != "texture":
            return []
        fallback = TextureMapping(index=FALLBACK_ENTRY)
        if side.active_textures is None:
            return [fallback]
        return [look_up(self.texture_mapping_at, index) or fallback for index in side.active_textures]


def look_up(entries: Mapping[int, T], index: int) -> T | None:
    return entries.get(index if index in entries and index in INDICES else FALLBACK_ENTRY)
