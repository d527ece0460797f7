"""Telling which polygons are drawn together, and which look alike."""

import numpy as np

from ...geometry.digests import digests, mixed
from ...schema.arrays import distinct
from ...schema.base import Array
from ..engine.context import RuleContext


def draw_groups(context: RuleContext, chosen: Array) -> Array:
    """A number that faces share if they always show together, in one space, and nothing says which goes on top."""
    faces = context.faces
    numbers: dict[object, int] = {}
    of_scope = np.zeros(len(faces.appearances), np.int64)
    for scope, appearance in faces.appearances_in_use.items():
        sensors: set[str] = set()
        for function in appearance.functions:
            sensors.update(function.domain or appearance.domain or ())
        is_marker = bool({"footprint", "roofline", "shadow"}.intersection(appearance.roles or ()))
        other_sensors = frozenset(sensors - {"OTW"})
        key = appearance.priority or 0, appearance.billboard, appearance.hide_at or (), other_sensors, is_marker
        of_scope[scope] = numbers.setdefault(key, len(numbers))
    base = context.scene.primitives.parent[faces.row[chosen]]
    space = context.node_transforms.space[faces.nodes(chosen)]
    _, group = distinct((space, of_scope[faces.scope[chosen]], base), len(chosen))
    return group


def material_keys(context: RuleContext) -> Array:
    """By face: a digest of its colour, and of what else in its appearance decides the colour that is drawn."""
    faces = context.faces
    numbers: dict[object, int] = {}
    of_scope = np.zeros(len(faces.appearances), np.uint64)
    for scope, appearance in faces.appearances_in_use.items():
        textures = tuple(function.model_copy(update={"position": None}) for function in appearance.functions)
        key = (
            textures,
            appearance.colour,
            appearance.material,
            appearance.interior,
            appearance.transparency or 0,
            appearance.lit is False,
        )
        of_scope[scope] = numbers.setdefault(key, len(numbers))
    return mixed(digests(context.scene.primitives.colour)[faces.row], of_scope[faces.scope])
