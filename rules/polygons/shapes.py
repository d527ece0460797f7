"""The shape of each polygon by itself, and of a subface on its parent."""

from collections.abc import Iterator

import numpy as np

from ...geometry.polygon_batch import Rings, dot, following, length
from ...schema.base import Array
from ...schema.faults import Fault
from ..engine.context import RuleContext
from ..engine.registry import rule


def _meant_to_show(context: RuleContext) -> Array:
    """Not the triangles of strips, which are stitched with empty ones, nor what opens up as it morphs."""
    facets = context.facets
    morphs = np.diff(context.scene.primitives.morphs.start)[facets.row] > 0
    return np.flatnonzero(~facets.in_strip & ~morphs & ~context.outlines.crosses)


@rule("warning", family="polygons", profile="strict")
def zero_area_polygon(context: RuleContext) -> Iterator[Fault]:
    """A polygon has no area: its vertices lie on one line or at one point.

    It draws nothing, but costs as much as any other, and has no normal for lighting, collision or height queries.
    The empty triangles that join strips, and polygons that morph, are not reported.

    Delete it, or weld its vertices.
    """
    found = context.facets.where(_meant_to_show(context), lambda rings: ~rings.has_area)
    return context.face_faults(found, "has no area", "delete it, or weld its vertices", cause="")


@rule("note", family="polygons", profile="strict")
def repeated_vertex(context: RuleContext) -> Iterator[Fault]:
    """Two vertices in a row of a polygon are at one position.

    The edge between them has no direction, which trips triangulators and tools that take a normal from the first three
    vertices. Often the first vertex is given again at the end. An outline may come back to a vertex later, as it does
    around a hole.

    Remove one of the two.
    """

    def repeats(rings: Rings) -> Array:
        shortest = length(following(rings.spokes) - rings.spokes).min(axis=0)
        result: Array = rings.has_area & (shortest <= rings.tolerance)
        return result

    facets, chosen = context.facets, _meant_to_show(context)
    found = facets.where(chosen[facets.count[chosen] > 3], repeats)
    return context.face_faults(found, "has two vertices in a row at one position", "remove one of them", cause="")


@rule("warning", family="polygons")
def self_crossing_polygon(context: RuleContext) -> Iterator[Fault]:
    """The outline of a polygon crosses itself.

    It has no clear inside or front, so every runtime fills it differently, and part of it is usually missing. A
    four-sided bow tie comes from two vertices in the wrong order. An outline that only touches itself is not reported.

    Put the vertices in order around the outline, or split the polygon.
    """
    help = "put its vertices in order around the outline, or split it"
    found = context.outlines.crosses.nonzero()[0]
    return context.face_faults(found, "has edges that cross each other", help, cause="")


@rule("warning", family="polygons", profile="strict")
def warped_polygon(context: RuleContext, *, ratio: float = 0.02) -> Iterator[Fault]:
    """The vertices of a polygon do not lie in one plane.

    Its shape then depends on how a runtime cuts it into triangles, so the picture, the shadows and the height of the
    ground can disagree. It is reported if its thickness is more than `ratio` times its size. Quad strips are exempt.

    Cut it into triangles along the fold that you mean, or flatten it.
    """
    warp = context.outlines.warp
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
    found = (context.outlines.dent > max(degrees, 0.01)).nonzero()[0]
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
    facets = context.facets
    parent = primitives.parent[facets.row]
    is_whole = np.bincount(facets.row)[facets.row] == 1  # a mesh has no one plane
    origin, normal = np.zeros((2, 3, len(primitives)))
    low, high = np.zeros((2, len(primitives)))
    for rings in facets.rings(np.flatnonzero(np.isin(facets.row, parent) & is_whole)):
        rows = facets.row[rings.facets]
        origin[:, rows] = rings.points[:, 0]
        normal[:, rows] = np.where(rings.has_area, rings.normal, 0)
        low[rows] = rings.heights.min(axis=0) - rings.tolerance
        high[rows] = rings.heights.max(axis=0) + rings.tolerance

    def is_off(rings: Rings) -> Array:
        base = parent[rings.facets]
        heights = dot(rings.points - origin[:, None, base], normal[:, None, base])
        gap = np.maximum(heights - high[base], low[base] - heights).max(axis=0)
        result: Array = gap * context.frames.metres_per_unit[facets.nodes(rings.facets)] > metres
        return result

    found = facets.where(np.flatnonzero(parent >= 0), is_off)
    help = "project it onto its parent, or move it up beside its parent"
    yield from context.face_faults(found, "is a subface, but does not lie in its parent's plane", help, cause="")
