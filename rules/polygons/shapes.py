"""The shape of each polygon by itself, and of a subface on its parent."""

from collections.abc import Iterator

import numpy as np

from ...geometry.polygon_batch import PolygonBatch, dot
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.fixes import DeleteCorners
from ..engine.context import RuleContext
from ..engine.registry import rule
from .deletion_fixes import deletion_of_empty
from .fixes import Repair, fixable_faults


def _meant_to_show(context: RuleContext) -> Array:
    """Not the triangles of strips, which are stitched with empty ones, nor what opens up as it morphs."""
    faces = context.faces
    morphs = np.diff(context.scene.primitives.morphs.start)[faces.row] > 0
    return np.flatnonzero(~faces.in_strip & ~morphs & ~context.defects.crosses)


@rule("warning", family="polygons", profile="strict", fix="unsafe")
def zero_area_polygon(context: RuleContext) -> Iterator[Fault]:
    """A polygon has no area: its vertices lie on one line or at one point.

    It draws nothing, but costs as much as any other, and has no normal for lighting, collision or height queries.
    The empty triangles that join strips, and polygons that morph, are not reported.

    Delete it, or weld its vertices.

    The fix deletes it, unless it has subfaces, closes a T-junction or is all that its node holds. Under a switch or an
    animation an empty group takes its place.
    """
    found = context.faces.where(_meant_to_show(context), lambda batch: ~batch.has_area)
    if len(found):
        repair = deletion_of_empty(context, found)
        yield from fixable_faults(context, found, "has no area", "delete it, or weld its vertices", repair)


def _repeats_in(batch: PolygonBatch) -> Array:
    """Which corners to delete. The first stays, so those at the end that repeat it go."""
    is_as_next = batch.edge_lengths <= batch.tolerance
    is_as_first = np.logical_and.accumulate(is_as_next[::-1])[::-1]
    result: Array = is_as_first | np.roll(is_as_next & ~is_as_first, 1, axis=0)
    return result


@rule("note", family="polygons", profile="strict", fix="unsafe")
def repeated_vertex(context: RuleContext) -> Iterator[Fault]:
    """Two vertices in a row of a polygon are at one position.

    The edge between them has no direction, which trips triangulators and tools that take a normal from the first three
    vertices. Often the first vertex is given again at the end. An outline may come back to a vertex later, as it does
    around a hole.

    Remove one of the two.

    The fix deletes the later of the two from the polygon, with its UVs.
    """

    def repeats(batch: PolygonBatch) -> Array:
        result: Array = batch.has_area & (batch.edge_lengths.min(axis=0) <= batch.tolerance)
        return result

    def deletion(some: Array) -> DeleteCorners:
        corners = [batch.corners[_repeats_in(batch)] for batch in context.faces.batches(some)]
        return DeleteCorners(corners=np.concatenate(corners))

    faces, chosen = context.faces, _meant_to_show(context)
    found = faces.where(chosen[faces.count[chosen] > 3], repeats)
    message = "has two vertices in a row at one position"
    return fixable_faults(context, found, message, "remove one of them", Repair(deletion, {}))


@rule("warning", family="polygons")
def self_crossing_polygon(context: RuleContext) -> Iterator[Fault]:
    """The outline of a polygon crosses itself.

    It has no clear inside or front, so every runtime fills it differently, and part of it is usually missing. A
    four-sided bow tie comes from two vertices in the wrong order. An outline that only touches itself is not reported.

    Put the vertices in order around the outline, or split the polygon.
    """
    help = "put its vertices in order around the outline, or split it"
    found = context.defects.crosses.nonzero()[0]
    yield from context.face_faults(found, "has edges that cross each other", help, cause="")
    context.require_searched(context.defects.cut_short.nonzero()[0])


@rule("warning", family="polygons", profile="strict")
def warped_polygon(context: RuleContext, *, ratio: float = 0.02) -> Iterator[Fault]:
    """The vertices of a polygon do not lie in one plane.

    Its shape then depends on how a runtime cuts it into triangles, so the picture, the shadows and the height of the
    ground can disagree. It is reported if its thickness is more than `ratio` times its size. Quad strips are exempt.

    Cut it into triangles along the fold that you mean, or flatten it.
    """
    warp = context.defects.warp
    found = np.flatnonzero(warp > max(ratio, 1e-6))
    if len(found):
        message = f"is not flat: it is out of plane by up to {100 * warp[found].max():.2g}% of its size"
        yield from context.face_faults(found, message, "cut it into triangles, or flatten it", cause="")


@rule("warning", family="polygons", profile="strict")
def concave_polygon(context: RuleContext, *, degrees: float = 1.0) -> Iterator[Fault]:
    """A polygon is concave.

    The formats allow it, but a runtime that draws polygons as triangle fans fills in the dent. A corner counts if it
    turns inwards by more than `degrees`.

    Cut it into convex pieces.
    """
    found = (context.defects.dent > max(degrees, 0.01)).nonzero()[0]
    return context.face_faults(found, "is concave", "cut it into convex pieces", cause="")


@rule("warning", family="polygons")
def subface_off_plane(context: RuleContext, *, metres: float = 0.05) -> Iterator[Fault]:
    """A subface does not lie in the plane of its parent.

    Runtimes draw a subface over its parent with a depth offset or a stencil, trusting that the two are in one plane.
    One that is not floats, shows through what is in front of it, or is cut off. It is reported if a vertex is more than
    `metres` away, beyond any warp of the parent.

    Project it onto its parent, or make it an ordinary polygon.
    """
    primitives = context.scene.primitives
    if primitives.parent.max(initial=-1) < 0:
        return
    faces = context.faces
    parent = primitives.parent[faces.row]
    is_whole = np.bincount(faces.row)[faces.row] == 1  # a mesh has no one plane
    origin, normal = np.zeros((2, 3, len(primitives)))
    low, high = np.zeros((2, len(primitives)))
    for batch in faces.batches(np.flatnonzero(np.isin(faces.row, parent) & is_whole)):
        rows = faces.row[batch.faces]
        origin[:, rows] = batch.points[:, 0]
        normal[:, rows] = np.where(batch.has_area, batch.normal, 0)
        low[rows] = batch.heights.min(axis=0) - batch.tolerance
        high[rows] = batch.heights.max(axis=0) + batch.tolerance

    def is_off(batch: PolygonBatch) -> Array:
        base = parent[batch.faces]
        heights = dot(batch.points - origin[:, None, base], normal[:, None, base])
        gap = np.maximum(heights - high[base], low[base] - heights).max(axis=0)
        result: Array = gap * context.node_transforms.metres_per_unit[faces.nodes(batch.faces)] > metres
        return result

    found = faces.where(np.flatnonzero(parent >= 0), is_off)
    help = "project it onto its parent, or move it up beside its parent"
    yield from context.face_faults(found, "is a subface, but does not lie in its parent's plane", help, cause="")
