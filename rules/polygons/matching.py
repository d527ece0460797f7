"""Telling which polygons are drawn together, and which look alike."""

import numpy as np

from ...geometry.digests import digests, mixed
from ...schema.arrays import distinct
from ...schema.base import Array
from ..engine.context import RuleContext


def companies(context: RuleContext, chosen: Array) -> Array:
    """A number that facets share if they always show together, in one space, and nothing says which goes on top."""
    facets = context.facets
    numbers: dict[object, int] = {}
    of_scope = np.zeros(len(facets.looks), np.int64)
    for scope, look in facets.looks_in_use.items():
        sensors: set[str] = set()
        for function in look.functions:
            sensors.update(function.domain or look.domain or ())
        is_marker = bool({"footprint", "roofline", "shadow"}.intersection(look.roles or ()))
        other_sensors = frozenset(sensors - {"OTW"})
        key = look.priority or 0, look.billboard, look.hide_at or (), other_sensors, is_marker
        of_scope[scope] = numbers.setdefault(key, len(numbers))
    base = context.scene.primitives.parent[facets.row[chosen]]
    space = context.frames.space[facets.nodes(chosen)]
    _, group = distinct((space, of_scope[facets.scope[chosen]], base), len(chosen))
    return group


def paints(context: RuleContext) -> Array:
    """By facet: a digest of its colour, and of what else in its appearance decides the colour that is drawn."""
    facets = context.facets
    numbers: dict[object, int] = {}
    of_scope = np.zeros(len(facets.looks), np.uint64)
    for scope, look in facets.looks_in_use.items():
        textures = tuple(function.model_copy(update={"position": None}) for function in look.functions)
        key = textures, look.colour, look.material, look.interior, look.transparency or 0, look.lit is False
        of_scope[scope] = numbers.setdefault(key, len(numbers))
    return mixed(digests(context.scene.primitives.colour)[facets.row], of_scope[facets.scope])
