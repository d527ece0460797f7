"""The places where a scene states PEX values, in the form that the PEX rules read."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...schema.base import Array
from ...schema.faults import Fault, Place
from ...schema.pex.colours import PexColour
from ...schema.pex.interiors import Interior, InteriorBundle, ReflectionAttributes
from ...schema.pex.tables import Pattern
from ...schema.pex.textures import TextureMapping
from ..engine.context import RuleContext, Site, cached_view
from ..engine.registry import precondition

_NOUNS = {InteriorBundle: "interior bundle", TextureMapping: "texture mapping", Pattern: "pattern"}
# As causes spell them. Messages are free to spell them otherwise.
_KEYS = {InteriorBundle: "interior bundle", TextureMapping: "texture mapping", Pattern: "pattern"}


@precondition("pex")
def _has_pex_values(context: RuleContext) -> bool:
    tables = context.scene.tables
    has_entries = tables.bundles or tables.texture_mappings or tables.patterns
    return bool(has_entries) or any(appearance.interior for appearance in context.appearances)


def spelt(field: str) -> str:
    """As scene XML spells it. Causes hold this too, so it must not change."""
    return field.replace("_", "-")


@dataclass(frozen=True)
class PexEntry:
    """A table's entry, or an Interior."""

    key: str  # begins each cause
    label: str  # begins each message
    values: dict[str, Any]
    site: Site

    def fault(self, cause: str, message: str, help: str) -> Fault:
        return self.site.fault(f"{self.label}: {message}", help, cause=f"{self.key} {cause}")

    def colours(self) -> Iterator[tuple[str, PexColour]]:
        """Each with the name of its field. Causes hold that name, so it must not change."""
        for name, value in self.values.items():
            if isinstance(value, ReflectionAttributes):
                yield spelt(name).replace("reflection-attributes", "specular-colour"), value.specular_colour
            elif isinstance(value, PexColour):
                yield spelt(name), value


def entry_of(model: InteriorBundle | TextureMapping | Pattern) -> PexEntry:
    """What a bundle's mask leaves out is never set, so it cannot be at fault."""
    key = f"{_KEYS[type(model)]} {model.index}"
    label = f"{_NOUNS[type(model)]} {model.index}"
    values = model.values if isinstance(model, InteriorBundle) else vars(model)
    return PexEntry(key, label, values, Site(places=(Place(position=model.position, label=label),)))


@cached_view
def table_entries(context: RuleContext) -> list[PexEntry]:
    tables = context.scene.tables
    return [*map(entry_of, tables.bundles), *map(entry_of, tables.texture_mappings)]


@cached_view
def interiors(context: RuleContext) -> list[PexEntry]:
    entries = []
    for appearance, site in context.appearance_uses(lambda appearance: appearance.interior):
        if interior := appearance.interior:
            entries.append(PexEntry("interior", "interior", vars(interior) | interior.stated, site))
    return entries


def states_in_use(context: RuleContext) -> Iterator[tuple[Interior, Array, Array]]:
    """Each pipeline state that primitives are drawn under, with their rows and visits."""
    numbers: dict[Interior, list[int]] = {}
    uses = context.visits.uses
    for number, scope in enumerate(context.visits.scopes):
        if scope.appearance.interior:
            numbers.setdefault(scope.appearance.interior, []).append(number)
    for state, scopes in numbers.items():
        chosen = np.isin(uses.scope, scopes)
        if chosen.any():
            yield state, uses.primitive[chosen], uses.visit[chosen]
