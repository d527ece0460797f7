"""Polygons that face the other way from the surface that they are part of."""

from collections.abc import Iterator

import numpy as np

from ...geometry.polygon_batch import dot, unit
from ...geometry.shells import Joints, Measures, components, joints_of, sides_of, total
from ...schema.base import Array
from ...schema.faults import Fault
from ..engine.context import RuleContext, cached_view
from ..engine.registry import rule
from .facing import is_one_sided, side_of_normals, without_back_to_back
from .fixes import fixable_faults
from .matching import draw_groups
from .normal_fixes import flipping

_FOLDED = 0.95  # the cosine beyond which two faces on one edge lie on each other
_SMOOTH = 0.7  # the same for one to carry on where the other ends
_LEVEL = 0.999
_LEAST_FLOOR = 10.0  # square metres
_FEW = 0.25  # of the faces of a closed shell: if no more look outwards, it is a room


def _winding_labels(count: int, joints: Joints) -> tuple[Array, Array]:
    """By face: a label for the faces of its shell that are wound as it is, and one for the others.

    The two are the same in a shell that has no front and back, such as a Moebius strip.
    """
    # Each face is there twice, as it is and turned over.
    one, other = 2 * joints.one, 2 * joints.other + ~joints.agree
    label = components(2 * count, np.append(one, one ^ 1), np.append(other, other ^ 1))
    return label[::2], label[1::2]


def _is_wound_wrongly(context: RuleContext, chosen: Array, joints: Joints, measures: Measures) -> Array:
    """By face. The first verdict that tells the two windings of a shell apart decides."""
    own, opposite = _winding_labels(len(context.faces), joints)
    shell = np.minimum(own, opposite) // 2
    sign = np.where(own < opposite, 1, -1)

    def surplus(values: Array) -> Array:
        """By face: the sum over the faces of its shell that are wound as it is, less that over the others."""
        result: Array = sign * total(shell, sign * values)
        return result

    area, ones = total(shell, measures.area), np.ones(len(shell))
    normals = side_of_normals(context, chosen) * measures.area
    is_lit_from_behind = total(own, normals) < -total(own, measures.area) / 2
    outwards = np.sign(surplus(measures.volumes(shell)))
    is_room = outwards * surplus(ones) <= (2 * _FEW - 1) * total(shell, ones)
    verdicts = [
        np.sign(surplus(-1.0 * is_lit_from_behind)) * (total(shell, normals > 0) > 0),
        outwards * (measures.is_closed(shell, joints) & ~is_room),
        np.round(surplus(measures.area / np.maximum(area, 1e-300)) + surplus(ones) / total(shell, ones), 6),
        surplus(measures.area_vector[2]),
        sign,
    ]
    result: Array = (np.select([each != 0 for each in verdicts], verdicts) < 0) & (own != opposite)
    return result


def _is_floor(context: RuleContext, found: Array, patch: Array, joints: Joints, measures: Measures) -> Array:
    """For each found face. A building that is raised from its footprint keeps that as a floor, normals and all."""
    faces, height = context.faces, measures.centre[2]
    shell = components(len(faces), joints.one, joints.other)
    lowest = np.full(len(faces), np.inf)
    np.minimum.at(lowest, shell, height)
    area_vectors = measures.area_vector[:, found]
    areas = context.node_transforms.square_metres(faces.nodes(found), area_vectors.T)
    is_at_bottom = height[found] - lowest[shell[found]] <= 1e-3 * measures.perimeter[found]
    faces_up = (unit(area_vectors)[2] > _LEVEL) & (side_of_normals(context, found, only_lit=False)[found] > 0)
    result: Array = is_at_bottom & faces_up & (total(patch[found], areas) >= _LEAST_FLOOR)
    return result


@cached_view
def flipped_faces(context: RuleContext) -> Array:
    """The faces to reverse. In a mesh, each is one triangle or polygon."""
    faces = context.faces
    if not faces.are_complete or len(faces) < 2:
        return np.zeros(0, np.int64)
    chosen = faces.having(lambda appearance: is_one_sided(appearance) and not appearance.billboard)
    chosen = faces.where(chosen[~context.defects.crosses[chosen]], lambda batch: batch.has_area)
    joints = joints_of(faces, sides_of(faces, chosen, draw_groups(context, chosen)))
    if joints.agree.all():
        return chosen[:0]
    measures = Measures(faces, chosen)
    normal = unit(measures.area_vector)
    cosine = dot(normal[:, joints.one], normal[:, joints.other]) * np.where(joints.agree, 1, -1)
    joints, cosine = joints.only(cosine > -_FOLDED), cosine[cosine > -_FOLDED]
    is_wrong = _is_wound_wrongly(context, chosen, joints, measures)

    # A fin or a shelf also meets its neighbour the wrong way round, but along one sharp edge and not all around.
    patch = components(len(faces), joints.one[joints.agree], joints.other[joints.agree])

    def along(wanted: Array) -> Array:
        """By face: the length of some joints within its patch or around it."""
        ends = np.concatenate([joints.one[wanted], joints.other[wanted]])
        result: Array = np.bincount(patch[ends], np.tile(joints.length[wanted], 2), len(faces))[patch]
        return result

    border = total(patch, measures.perimeter) - along(joints.agree)
    is_let_in = (along(~joints.agree) > 0.501 * border) | (along(~joints.agree & (cosine > _SMOOTH)) > 0)
    found = np.flatnonzero(is_wrong & is_let_in)
    if not len(found):
        return found
    found = found[~_is_floor(context, found, patch, joints, measures)]
    return np.intersect1d(found, without_back_to_back(context, chosen))


@rule("warning", family="polygons", profile="strict", fix="unsafe")
def flipped_polygon(context: RuleContext) -> Iterator[Fault]:
    """A one-sided polygon faces the other way from its neighbours.

    It is culled from the side where they are seen, which leaves a hole in the surface. Neighbours are polygons that
    are drawn together and have an edge to themselves. Where they disagree, those are reported whose normals point out
    of their backs; or else those that look into a closed shape, unless it is a room; or else the smaller part.

    Not reported: polygons that stand back to back, those that only hang on a sharp edge, as a fin does, and the floor
    of a building that faces up, as its normals do.

    Reverse the order of its vertices.

    The fix does so, and reverses the normals that would then point out of its back.
    """
    message = "is wound the other way from its neighbours, which leaves a hole"
    if len(found := flipped_faces(context)):
        repair = flipping(context, found)
        yield from fixable_faults(context, found, message, "reverse the order of its vertices", repair)
