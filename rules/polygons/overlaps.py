"""Polygons that are drawn in the same place."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.digests import digests, mixed
from ...geometry.hulls import Hulls
from ...geometry.pair_search import PairSearch
from ...geometry.polygon_batch import cross, dot, following, length, unit
from ...schema.base import Array
from ...schema.faults import Fault
from ..engine.context import RuleContext
from ..engine.registry import rule
from .fixes import deletion_of_copies, fixable_faults
from .matching import draw_groups, inherited_colours, material_keys, uniform_colours, uses_vertex_colours

_LAYER_HELP = "delete one, or make the upper one a subface or give it a higher priority"
_SHRUNK = 0.99  # so that neighbours, and polygons that overlap by a hair, are apart
_PARALLEL = 0.9999
_SLACK = 1e-9
_FINEST = 1e-3  # of a triangle's size: the parts of a small model may be closer than any fixed distance


def _copies(context: RuleContext) -> tuple[Array, Array]:
    """The faces that have the outline of an earlier one and are seen from the same side; and those earlier ones."""
    faces, chosen = context.faces, context.faces.with_shared_corners
    if not len(chosen) or not faces.are_complete:
        return chosen[:0], chosen[:0]
    place = digests(context.scene.primitives.vertices.location)
    # For the front and the back of each face: a digest of its edges as seen from there, and whether it is drawn.
    sides, shows = np.zeros((len(faces), 2), np.uint64), np.zeros((len(faces), 2), bool)
    for batch in faces.batches(chosen):
        here = place[batch.vertices]
        sides[batch.faces, 0] = mixed(here, following(here)).sum(axis=0)
        sides[batch.faces, 1] = mixed(following(here), here).sum(axis=0)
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
    copy, original = _copies(context)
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
    return context.face_faults(found, message, _LAYER_HELP, cause="", others=originals)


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


class _Triangles(NamedTuple):
    face: Array
    points: Array  # (axis, corner, triangle)


def _triangles(context: RuleContext, chosen: Array) -> _Triangles:
    """Fans of convex faces, each triangle drawn in a little towards its middle."""
    owners, fans = [np.zeros(0, np.int64)], [np.zeros((3, 3, 0))]
    for batch in context.faces.batches(chosen):
        points, nth = batch.points[:, :, batch.has_area], np.arange(len(batch.corners) - 2)
        fan = points[:, [np.zeros_like(nth), nth + 1, nth + 2]].reshape(3, 3, -1)
        fans.append(fan + (1 - _SHRUNK) * (fan.mean(axis=1, keepdims=True) - fan))
        owners.append(np.tile(batch.faces[batch.has_area], len(nth)))
    return _Triangles(np.concatenate(owners), np.concatenate(fans, axis=2))


def _clear_of(triangle: Array, normal: Array, other: Array) -> Array:
    """Whether the other triangle lies wholly beyond one of this one's edges."""
    outwards = cross(following(triangle) - triangle, normal[:, None])
    beyond = [dot(other[:, corner, None] - triangle, outwards) >= 0 for corner in range(3)]
    return np.asarray((beyond[0] & beyond[1] & beyond[2]).any(axis=0))


def _overlap(triangle: Array, normal: Array, other: Array, other_normal: Array, most: Array) -> Array:
    """Whether two triangles overlap, with one of them no further than `most` from the plane of the other."""
    gap = np.minimum(
        np.abs(dot(other - triangle[:, :1], normal[:, None])).max(axis=0),
        np.abs(dot(triangle - other[:, :1], other_normal[:, None])).max(axis=0),
    )
    are_apart = _clear_of(triangle, normal, other) | _clear_of(other, other_normal, triangle)
    return np.asarray((gap <= most) & ~are_apart)


@rule("warning", family="polygons", profile="strict")
def coplanar_overlap(context: RuleContext, *, metres: float = 0.001) -> Iterator[Fault]:
    """A polygon overlaps another in the same plane.

    The depth buffer cannot tell which is in front, so they flicker as the eye moves. Typical are markings laid on a
    runway and signs on a wall. Polygons count as in one plane if they are within `metres` of it, and within a
    thousandth of their size.

    The exemptions of `coincident-polygon` hold here too. Also left out are polygons with the very same vertices,
    concave ones, and untextured ones of one colour, whose flicker cannot be seen. Where thousands of polygons are
    heaped on one spot, the search ends early, and `limit-exceeded` says so.

    Make the upper one a subface, give it a higher priority, or cut it into the lower one.
    """
    faces, defects = context.faces, context.defects
    if not faces.are_complete or len(faces) < 2:
        return
    judged = ~defects.crosses & (defects.dent < 1)
    judged[_copies(context)[0]] = False
    face, points = _triangles(context, np.flatnonzero(judged))
    normal = unit(cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]))
    scale = context.node_transforms.metres_per_unit[faces.nodes(face)]
    reach = np.minimum(metres / scale, _FINEST * length(np.ptp(points, axis=1)))

    two_sided = faces.mask(lambda appearance: appearance.two_sided)
    is_uniform, colour_keys = uniform_colours(context)
    is_plain = is_uniform & ~faces.mask(lambda appearance: appearance.functions)
    shade = mixed(colour_keys, material_keys(context))
    overlapped = np.full(len(faces), -1)  # by face: an earlier one that it overlaps
    search = PairSearch(draw_groups(context, face), Hulls(points, (normal * (reach + _SLACK))[:, None]))
    for first, second in search:
        one, other = face[first], face[second]
        later = np.maximum(one, other)
        facing = dot(normal[:, first], normal[:, second])
        is_parallel = np.where(two_sided[one] | two_sided[other], np.abs(facing), facing) > _PARALLEL
        look_alike = is_plain[one] & is_plain[other] & (shade[one] == shade[other])
        suspect = is_parallel & ~look_alike & (one != other) & (overlapped[later] < 0)
        first, second, later = first[suspect], second[suspect], later[suspect]
        most = np.minimum(reach[first], reach[second]) + _SLACK
        overlap = _overlap(points[:, :, first], normal[:, first], points[:, :, second], normal[:, second], most)
        overlapped[later[overlap]] = np.minimum(face[first], face[second])[overlap]
    found = np.flatnonzero(overlapped >= 0)
    message = "overlaps another in the same plane, so they will flicker"
    yield from context.face_faults(found, message, _LAYER_HELP, cause="", others=overlapped[found])
    context.require_searched(face[search.cut_short])
