"""Primitives, and parts of meshes, that have too few vertices to draw."""

from collections.abc import Iterator

import numpy as np

from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.primitives import Kind, Shape
from ..engine.context import RuleContext
from ..engine.registry import rule


def _as_written(context: RuleContext, rows: Array) -> Array:
    """Leaves out the primitives that may have lost their vertices to damage, or to what a loader skipped."""
    scene, primitives = context.scene, context.scene.primitives
    if not len(rows) or any(fault.primitives is None for fault in scene.losses):
        return rows[:0]
    unresolved = np.array([appearance.unresolved for appearance in primitives.appearances])
    rows = rows[~unresolved[primitives.appearance[rows]]]
    for fault in (*scene.losses, *scene.omissions):
        if fault.primitives is not None:
            rows = np.setdiff1d(rows, fault.primitives)
    return rows


@rule("warning", family="polygons", profile="strict")
def empty_primitive(context: RuleContext) -> Iterator[Fault]:
    """A polygon, mesh, line or string of lights has no vertices.

    It draws nothing. It is left over from editing, or its vertices were lost in an export, and tools that take its
    first vertex for granted fail on it.

    Delete it, or give it its vertices again.
    """
    scene, primitives = context.scene, context.scene.primitives
    start = primitives.corners.start
    rows = _as_written(context, np.flatnonzero(start[1:] == start[:-1]))
    for kind in np.unique(primitives.kind[rows]).tolist():
        message, help = f"{scene.word_for(kind)} has no vertices", "delete it, or give it its vertices again"
        yield Fault(
            cause=Kind(kind).name.lower(), message=message, help=help, primitives=rows[primitives.kind[rows] == kind]
        )


@rule("warning", family="polygons", profile="strict")
def incomplete_mesh_part(context: RuleContext) -> Iterator[Fault]:
    """A strip, fan or polygon of a mesh has too few vertices.

    It takes three to draw anything. A quad strip takes four, and two more for each further quad, so a last odd one is
    dropped. Most likely an exporter cut the strip in the wrong place, and the surface has a hole.

    Export the mesh again, or delete that part of it.
    """
    primitives, parts = context.scene.primitives, context.scene.primitives.parts
    is_quads = parts.shape == Shape.QUAD_STRIP
    is_short = parts.count < np.where(is_quads, 4, 3)
    flaws = {
        "short": (is_short, "a strip, fan or polygon with too few vertices to draw anything"),
        "odd": (is_quads & ~is_short & (parts.count % 2 == 1), "a quad strip with an odd number of vertices"),
    }
    for cause, (is_flawed, what) in flaws.items():
        rows = np.unique(parts.primitive[is_flawed])
        rows = _as_written(context, rows[primitives.corners.start[rows + 1] > primitives.corners.start[rows]])
        if len(rows):
            help = "export the mesh again, or delete that part"
            yield Fault(cause=cause, message=f"mesh has {what}", help=help, primitives=rows)
