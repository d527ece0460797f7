"""The vertex normals of lit polygons."""

import math
from collections.abc import Iterator

import numpy as np

from ...geometry.polygon_batch import PolygonBatch, dot, gather, length
from ...schema.appearance import Appearance
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.formats import XML
from ..engine.context import RuleContext
from ..engine.registry import rule
from .fixes import fixable_faults
from .flips import flipped_faces
from .normal_fixes import flipping, negation, recalculation, scaling_to_unit

SHORTEST = 1e-6


def _is_lit(appearance: Appearance) -> bool:
    return appearance.lit is not False


def _is_lit_from_one_side(appearance: Appearance) -> bool:
    return _is_lit(appearance) and not appearance.two_sided and not appearance.billboard


def _with_area(context: RuleContext, chosen: Array) -> Array:
    """Nothing is lit on a polygon without area, and no tool can give it a normal."""
    return context.faces.where(chosen, lambda batch: batch.has_area | context.defects.crosses[batch.faces])


@rule("warning", family="polygons")
def missing_normal(context: RuleContext) -> Iterator[Fault]:
    """A lit polygon has vertices without normals.

    An OpenFlight runtime then uses whichever normal came last, or straight up, so the shading is wrong and can change
    with the view. In scene XML and STF a polygon without any normals is shaded flat. It is reported there only if some
    of its vertices have one, or if XML says `lit="true"` and not `flat-shaded`.

    Calculate the normals, or make the polygon unlit.
    """
    faces, has_normal = context.faces, context.scene.primitives.vertices.has_normal
    if has_normal is not None and has_normal.all():
        return
    is_xml = context.scene.source.origin == XML.name

    def needs_normals(appearance: Appearance) -> bool:
        if context.follows_sedris:
            return bool(is_xml and appearance.lit and not appearance.flat_shaded)
        return _is_lit(appearance)

    found = faces.having(needs_normals)
    if has_normal is not None:
        smooth = faces.having(lambda appearance: _is_lit(appearance) and not appearance.flat_shaded)
        with_some = faces.where(smooth, lambda batch: has_normal.take(batch.vertices).any(axis=0))
        found = np.union1d(found, with_some)
        found = faces.where(found, lambda batch: ~has_normal.take(batch.vertices).all(axis=0))
    help = "calculate its normals, or make it unlit"
    message = "is lit, but has vertices without normals"
    yield from context.face_faults(_with_area(context, found), message, help, cause="")


@rule("warning", family="polygons", fix="unsafe")
def zero_normal(context: RuleContext) -> Iterator[Fault]:
    """A vertex of a lit polygon has a normal of no length.

    It gets no diffuse light, so the polygon is dark there; a shader that normalises it divides by zero.

    Calculate the normals again. Normals cancel out where a vertex is shared by polygons that stand back to back.

    The fix gives the vertex the normal of the polygon. A vertex that other polygons share is copied first.
    """
    faces, vertices = context.faces, context.scene.primitives.vertices
    if vertices.normal is None or vertices.has_normal is None:
        return
    lit = faces.having(_is_lit)
    if not len(lit):
        return
    is_tiny = np.abs(vertices.normal) < SHORTEST
    is_zero = is_tiny[:, 0] & is_tiny[:, 1] & is_tiny[:, 2] & vertices.has_normal  # far quicker than `all`
    if is_zero.any():
        found = _with_area(context, faces.where(lit, lambda batch: is_zero[batch.vertices].any(axis=0)))
        if len(found):
            message, repair = "is lit, but has a normal of no length", recalculation(context, found, is_zero)
            yield from fixable_faults(context, found, message, "calculate its normals again", repair)


@rule("warning", family="polygons", profile="strict", fix="unsafe")
def unscaled_normal(context: RuleContext, *, percent: float = 5.0) -> Iterator[Fault]:
    """A vertex of a lit polygon has a normal that is not one unit long.

    A runtime need not rescale it, and then the polygon is too dark if it is short, or washed out if it is long. It
    comes from scaling the normals with the model, or from adding them up. A length is reported if it is off by more
    than `percent`. A normal of no length is left to `zero-normal`.

    Divide the normal by its length, or calculate the normals again.

    The fix scales it to length 1, for all the polygons that share it.
    """
    faces, vertices = context.faces, context.scene.primitives.vertices
    if vertices.normal is None or vertices.has_normal is None:
        return
    with np.errstate(all="ignore"):
        lengths = length(vertices.normal.T.astype(np.float64))
    is_off = (np.abs(lengths - 1) > max(percent / 100, SHORTEST)) & np.isfinite(lengths) & vertices.has_normal
    if is_off.any():
        is_off &= (np.abs(vertices.normal) >= SHORTEST).any(axis=1)
        found = faces.where(faces.having(_is_lit), lambda batch: is_off[batch.vertices].any(axis=0))
        message = "is lit, but has a normal that is not one unit long"
        repair = scaling_to_unit(context, is_off)
        yield from fixable_faults(context, _with_area(context, found), message, "scale its normals to length 1", repair)


@rule("warning", family="polygons", fix="unsafe")
def reversed_normals(context: RuleContext, *, degrees: float = 120.0) -> Iterator[Fault]:
    """The normals of a lit polygon point out of its back.

    The order of the vertices decides from which side a polygon is seen, and the normals decide how it is lit. If they
    disagree, it is dark in the sun and bright in the shade, or it is missing from the side where it should show. It is
    reported if every normal is more than `degrees` from its front. Two-sided polygons, billboards, slivers and what is
    only ever drawn mirrored are not judged.

    Reverse the order of the vertices if it faces the wrong way, or else calculate the normals again.

    The fix reverses the vertices of a polygon that is wound the other way from its neighbours, and the normals of any
    other. A vertex that other polygons share is copied first.
    """
    faces, column = context.faces, context.scene.primitives.vertices.normal
    if column is None:
        return
    cosine = math.cos(math.radians(min(degrees, 180)))

    @np.errstate(all="ignore")
    def point_back(batch: PolygonBatch, corners: int | None) -> Array:
        normals = gather(column, batch.vertices[:corners])
        norms = length(normals)
        is_backwards = (dot(normals, batch.normal[:, None]) < cosine * norms) & (norms > SHORTEST)
        return np.asarray(is_backwards.all(axis=0))

    one_sided = faces.having(_is_lit_from_one_side)
    suspects = faces.where(one_sided, lambda batch: point_back(batch, 1))  # one corner clears most
    found = faces.where(suspects, lambda batch: point_back(batch, None) & batch.is_broad)
    if len(found):
        found = found[~context.defects.crosses[found] & ~context.node_transforms.is_mirrored[faces.nodes(found)]]
        help = "reverse its vertices if it faces the wrong way, or else calculate its normals again"
        is_flipped = np.isin(found, flipped_faces(context))
        for some, repair in ((found[is_flipped], flipping), (found[~is_flipped], negation)):
            if len(some):
                message = "has normals that point out of its back"
                yield from fixable_faults(context, some, message, help, repair(context, some))
