"""Polygons that have the same vertices as another."""

from collections.abc import Iterator

import numpy as np

from ...geometry.digests import digests, mixed
from ...schema.base import Array
from ...schema.faults import Fault
from ..engine.context import RuleContext
from ..engine.registry import rule
from .deletion_fixes import deletion_of_copies
from .facing import outline_digests
from .fixes import fixable_faults
from .matching import draw_groups, inherited_colours, material_keys, uses_vertex_colours

LAYER_HELP = "delete one, or make the upper one a subface or give it a higher priority"


def copied_faces(context: RuleContext) -> tuple[Array, Array]:
    """The faces that have the outline of an earlier one and are seen from the same side; and those earlier ones."""
    faces, chosen = context.faces, context.faces.with_shared_corners
    if not len(chosen) or not faces.are_complete:
        return chosen[:0], chosen[:0]
    place = digests(context.scene.primitives.vertices.location)
    # For the front and the back of each face: a digest of its edges as seen from there, and whether it is drawn.
    sides, shows = np.zeros((len(faces), 2), np.uint64), np.zeros((len(faces), 2), bool)
    for batch in faces.batches(chosen):
        sides[batch.faces, 0], sides[batch.faces, 1] = outline_digests(place[batch.vertices])
        shows[batch.faces, 0] = batch.has_area
    two_sided = faces.having(lambda appearance: appearance.two_sided)
    shows[two_sided, 1] = shows[two_sided, 0]
    face = shows.nonzero()[0]
    keys = mixed(sides[shows], draw_groups(context, face).astype(np.uint64))
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    original = face[first[group]]
    return face[face != original], original[face != original]


def _appearance_keys(context: RuleContext, chosen: Array) -> Array:
    """By face: a digest of the material, colours and texture coordinates of the chosen ones."""
    faces, primitives = context.faces, context.scene.primitives
    corners, vertices = primitives.corners, primitives.vertices
    colour_keys = mixed(digests(primitives.colour)[faces.row], digests(inherited_colours(context))[faces.scope])
    keys = mixed(colour_keys, material_keys(context))
    coloured = uses_vertex_colours(context)
    for batch in faces.batches(chosen):
        vertex, corner = batch.vertices, batch.corners
        columns = [vertices.location[vertex], *(values[corner] for values in corners.coordinates.values())]
        if vertices.colour is not None:
            columns.append(np.where(coloured[batch.faces, None], vertices.colour[vertex], 0))
        if corners.table_index is not None:
            columns.append(corners.table_index[corner, None])
        keys[batch.faces] += digests(np.concatenate(columns, axis=2)).sum(axis=0)
    return keys


def _copies_by_appearance(context: RuleContext, alike: bool) -> tuple[Array, Array]:
    """The copies, each once, and their originals."""
    copy, original = copied_faces(context)
    if not len(copy):
        return copy, original
    # Coordinates that are reported as missing or wrong say nothing about the appearance that was meant.
    is_known = context.texture_layers.is_sound[copy] & context.texture_layers.is_sound[original]
    keys = _appearance_keys(context, np.union1d(copy, original))
    is_different = is_known & (keys[copy] != keys[original])
    wanted = is_known & ~np.isin(copy, copy[is_different]) if alike else is_different
    found, first = np.unique(copy[wanted], return_index=True)
    return found, original[wanted][first]


@rule("warning", family="polygons")
def coincident_polygon(context: RuleContext) -> Iterator[Fault]:
    """A polygon has the same vertices as another that is drawn with it, but another appearance.

    The depth buffer cannot tell which is in front, so they flicker, or one hides the other, depending on the runtime.

    These are not reported: one-sided polygons that stand back to back, a subface and its parent, polygons of different
    priority, and those under different levels of detail, switch states, frames or transforms.

    Delete one. To draw one over the other, make it a subface or give it a higher priority.
    """
    message = "has the vertices of an earlier one but another appearance, so they will flicker"
    found, originals = _copies_by_appearance(context, alike=False)
    return context.face_faults(found, message, LAYER_HELP, cause="", others=originals)


@rule("warning", family="polygons", profile="strict", fix="unsafe")
def duplicate_polygon(context: RuleContext) -> Iterator[Fault]:
    """A polygon is an exact copy of another that is drawn with it.

    It does not flicker, but it costs time and makes anything transparent denser. It comes from pasting twice, or from
    doubling a polygon that is two-sided already. The exemptions of `coincident-polygon` hold here too.

    Delete the copy. If it is there for collisions or picking, hide it.

    The fix deletes the copy, unless it has subfaces or is all that its node holds.
    """
    found, originals = _copies_by_appearance(context, alike=True)
    if len(found):
        repair = deletion_of_copies(context, found, originals)
        yield from fixable_faults(context, found, "is a copy of an earlier one", "delete it", repair, originals)
