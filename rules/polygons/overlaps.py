"""Polygons that overlap in one plane."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...geometry.digests import mixed
from ...geometry.hulls import Hulls
from ...geometry.pair_search import PairSearch
from ...geometry.polygon_batch import cross, dot, following, length, unit
from ...schema.base import Array
from ...schema.faults import Fault
from ..engine.context import RuleContext
from ..engine.registry import rule
from .copies import LAYER_HELP, copied_faces
from .matching import draw_groups, material_keys, uniform_colours

_SHRUNK = 0.99  # so that neighbours, and polygons that overlap by a hair, are apart
_PARALLEL = 0.9999
_SLACK = 1e-9
_FINEST = 1e-3  # of a triangle's size: the parts of a small model may be closer than any fixed distance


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
    judged[copied_faces(context)[0]] = False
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
    yield from context.face_faults(found, message, LAYER_HELP, cause="", others=overlapped[found])
    context.require_searched(face[search.cut_short])
