"""The SEDRIS constraints on how primitives, models and environment roots are put together."""

from collections.abc import Iterator

import numpy as np

from ..schema.arrays import spread
from ..schema.faults import Fault
from ..schema.formats import STF, XML
from ..schema.primitives import Kind
from .engine.context import RuleContext
from .engine.registry import loader_rule, rule

_POINTS = (Kind.POINT, Kind.LIGHT_POINTS)
# Polygons and ellipses may hold anything.
_MAY_NEST = {Kind.LINE: (Kind.LINE, *_POINTS), Kind.POINT: _POINTS, Kind.MESH: ()}


@rule("error", family="structure", formats=(STF, XML))
def invalid_nesting(context: RuleContext) -> Iterator[Fault]:
    """A primitive is nested in one that it cannot lie on.

    Nested geometry is drawn on its parent's surface. So a line may hold only lines and points, a point only points,
    and a mesh nothing. OpenFlight has no such limit, and is not judged.

    Move the inner primitive up beside its parent.
    """
    yield from context.loader_faults("invalid-nesting")
    scene, primitives = context.scene, context.scene.primitives
    rows = np.flatnonzero(primitives.parent >= 0)
    if not len(rows):
        return
    inner, outer = primitives.kind[rows], primitives.kind[primitives.parent[rows]]
    for base, allowed in _MAY_NEST.items():
        for kind in Kind:
            if kind in allowed:
                continue
            found = rows[(outer == base) & (inner == kind)]
            if len(found):
                yield Fault(
                    cause=f"{scene.word_for(kind)} is nested in a {scene.word_for(base)}, which it cannot lie on",
                    message=f"{scene.word_for(kind)} is nested in a {scene.word_for(base)}, which it cannot lie on",
                    help="move it up beside its parent",
                    primitives=found,
                )


@rule("error", family="structure", formats=(STF, XML))
def repeated_line_vertex(context: RuleContext) -> Iterator[Fault]:
    """Two vertices of a line are at one position.

    SEDRIS requires them all to differ, so a line cannot even close on itself; and an arc's ends must differ from its
    centre. A segment of no length has no direction to space lights or texture along.

    Remove the repeated vertex. Draw a loop as two lines.
    """
    yield from context.loader_faults("repeated-line-vertex")
    primitives = context.scene.primitives
    lines = np.flatnonzero(primitives.kind == Kind.LINE)
    if not len(lines):
        return
    start = primitives.corners.start
    line, corners = spread(start[lines], start[lines + 1] - start[lines])
    points = np.column_stack([line, primitives.vertices.location[primitives.corners.vertex[corners]]])
    points = points[np.lexsort(points.T[::-1])]
    is_repeat = (points[1:] == points[:-1]).all(axis=1)
    if is_repeat.any():
        repeats = points[1:][is_repeat, 0]
        yield Fault(
            cause="",
            message="line has two vertices at one position",
            help="remove one of them; draw a loop as two lines",
            primitives=lines[repeats.astype(np.int64)],
        )


@rule("error", family="structure", formats=(STF, XML))
def empty_model(context: RuleContext) -> Iterator[Fault]:
    """A model has no content.

    Its instances draw nothing. In STF, a model needs a geometry model or a feature model, and each of those a
    hierarchy. The exception is a placeholder: empty throughout, classified, and usable as both root and component.

    Give the model content, or remove it and its instances.
    """
    yield from context.loader_faults("empty-model")
    scene = context.scene
    if scene.source.origin != XML.name:  # the scene cannot tell a placeholder from a mistake
        return
    childless = [index for index in scene.models.values() if not scene.nodes[index].children]
    if not childless:
        return
    faulty = {place.node for fault in scene.faults for place in fault.places}  # its content may be what is at fault
    for index in np.setdiff1d(childless, scene.primitives.node).tolist():
        if index not in faulty:
            label = scene.nodes[index].label
            cause = f'model "{label}" holds nothing'
            message = f'model "{label}" holds nothing'
            yield context.node_fault(index, message, "give it content, or remove it", cause=cause)


@loader_rule("error", family="structure", formats=(STF,))
def empty_environment_root() -> None:
    """An Environment Root has neither a geometry hierarchy nor a feature hierarchy.

    It then describes no environment. A transmittal that holds only libraries needs no such root.

    Add the hierarchy, or remove the root.
    """
