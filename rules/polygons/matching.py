"""Telling which polygons are drawn together, and which look alike."""

import numpy as np

from ...geometry.digests import digests
from ...schema.arrays import distinct
from ...schema.base import Array
from ..engine.context import RuleContext

_WHITE = (1.0, 1.0, 1.0, 1.0)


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
    """By face: a number for all that decides how it is shaded, apart from its own and its vertices' colours."""
    faces = context.faces
    numbers: dict[object, int] = {}
    of_scope = np.zeros(len(faces.appearances), np.uint64)
    for scope, appearance in faces.appearances_in_use.items():
        textures = tuple(function.model_copy(update={"position": None}) for function in appearance.functions)
        is_unlit = appearance.lit is False
        key = textures, appearance.material, appearance.interior, appearance.transparency or 0, is_unlit
        of_scope[scope] = numbers.setdefault(key, len(numbers))
    return of_scope.take(faces.scope)


def uses_vertex_colours(context: RuleContext) -> Array:
    """By face. Some or all of its vertices may still have no colour."""
    has_colours = context.scene.primitives.vertices.colour is not None
    return context.faces.mask(lambda appearance: has_colours and appearance.vertex_colours is not False)


def inherited_colours(context: RuleContext) -> Array:
    """By scope, as RGBA; NaN for none."""
    colours = np.full((len(context.faces.appearances), 4), np.nan)
    for scope, appearance in context.faces.appearances_in_use.items():
        colour = appearance.colour
        if colour:
            colours[scope] = colour.r, colour.g, colour.b, colour.a
    return colours


def _face_colours(context: RuleContext) -> Array:
    """By face, as RGBA: its own colour, or else the inherited one, or else white. NaN if a PEX interior decides."""
    faces = context.faces
    own = context.scene.primitives.colour[faces.row]
    colours = np.where(np.isnan(own), inherited_colours(context)[faces.scope], own)
    has_interior = faces.mask(lambda appearance: appearance.interior)
    colours[np.isnan(colours[:, 0]) & ~has_interior] = _WHITE
    return colours


@np.errstate(over="ignore")
def uniform_colours(context: RuleContext) -> tuple[Array, Array]:
    """By face: whether all its corners are drawn in one colour, and a digest of that colour, wherever it is stated."""
    faces, vertex_colours = context.faces, context.scene.primitives.vertices.colour
    face_colours = _face_colours(context).astype(np.float32)  # the columns differ in precision
    is_uniform, colour_keys = np.ones(len(faces), bool), digests(face_colours)
    if vertex_colours is None:
        return is_uniform, colour_keys
    # Runtimes ignore the alpha of vertices unless blending is asked for, so files have junk there.
    ignores_alpha = faces.mask(lambda appearance: appearance.blended is None)
    for batch in faces.batches(np.flatnonzero(uses_vertex_colours(context))):
        of_faces = face_colours[batch.faces]
        of_corners = vertex_colours[batch.vertices].astype(np.float32)  # (corner, face, RGBA)
        of_corners[:, ignores_alpha[batch.faces], 3] = np.nan
        keys = digests(np.where(np.isnan(of_corners), of_faces, of_corners))
        is_uniform[batch.faces] = (keys == keys[0]).all(axis=0)
        colour_keys[batch.faces] = keys[0]
    return is_uniform, colour_keys
