"""What tells which side of a polygon is meant to be seen."""

import numpy as np

from ...geometry.digests import digests, mixed
from ...geometry.polygon_batch import dot, following, gather, unit
from ...schema.appearance import Appearance
from ...schema.base import Array
from ..engine.context import RuleContext
from .matching import draw_groups

_CLEARLY = 0.2  # the cosine from which a normal counts as on one side of its polygon


def is_one_sided(appearance: Appearance) -> bool:
    """A PEX interior has culling of its own."""
    return not appearance.two_sided and not appearance.interior


@np.errstate(all="ignore")
def side_of_normals(context: RuleContext, chosen: Array, *, only_lit: bool = True) -> Array:
    """By face: 1 if the normals of a chosen one point out of its front, -1 if out of its back, and otherwise 0."""
    faces, column = context.faces, context.scene.primitives.vertices.normal
    side = np.zeros(len(faces), np.int8)
    if column is not None:
        is_lit = faces.mask(lambda appearance: appearance.lit is not False or not only_lit)
        for batch in faces.batches(chosen[is_lit[chosen]]):
            cosine = dot(unit(gather(column, batch.vertices)), batch.normal[:, None]).mean(axis=0)
            side[batch.faces] = np.where(np.abs(cosine) > _CLEARLY, np.sign(cosine), 0)
    return side


def outline_digests(corners: Array) -> tuple[Array, Array]:
    """Of each face's edges as seen from its front, and from its back. `corners` has digests: (corner, face)."""
    return mixed(corners, following(corners)).sum(axis=0), mixed(following(corners), corners).sum(axis=0)


def without_back_to_back(context: RuleContext, chosen: Array) -> Array:
    """Leaves out the faces that stand back to back with another of them, and so show from both sides."""
    faces, place = context.faces, digests(context.scene.primitives.vertices.location)
    outlines = np.zeros((2, len(faces)), np.uint64)
    for batch in faces.batches(chosen):
        outlines[:, batch.faces] = outline_digests(place[batch.vertices])
    front, back = mixed(outlines[:, chosen], draw_groups(context, chosen).astype(np.uint64))
    result: Array = chosen[~np.isin(front, back)]
    return result
