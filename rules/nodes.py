"""Nodes that choose among their children or move them, and nodes that hold nothing."""

import math
from collections.abc import Iterator

import numpy as np

from ..schema.faults import Fault
from ..schema.nodes import DegreeOfFreedom, Feature, Geometry, Node, Switch, SwitchMask
from ..schema.wording import listed
from .engine.context import RuleContext
from .engine.node_kinds import kinds_of
from .engine.registry import rule

_MASK_WORD = 32  # OpenFlight stores masks in words of this many bits
_SINGLE_PRECISION = 1e-7
_LIMIT_ROUNDING = 1e-6
_UNPLACED = (-1e8, -1e8, -1e8)  # what an editor stores for a point of a DOF that was never picked
# OpenFlight records that have a purpose without children, and that a scene cannot tell from groups.
_LEAF_RECORDS = {"light source", "sound", "text", "clip region", "curve", "extension", "adaptive terrain"}
_LEAF_RECORDS |= {"road segment", "road path", "road construction"}


def _has_all_nodes(context: RuleContext) -> bool:
    """If some were lost, that is the one fault."""
    scene = context.scene
    return not (scene.losses or scene.omissions or any(context.loader_faults("undefined-instance")))


def _switches(context: RuleContext) -> Iterator[tuple[int, Switch, int]]:
    """Each with the number of its children. One without any has nothing to get wrong."""
    switches = kinds_of(context).switches
    if not switches or not _has_all_nodes(context):
        return
    for index, switch in switches.items():
        count = len(context.scene.nodes[index].children)
        if count:
            yield index, switch, count


def _round_up(count: int, multiple: int) -> int:
    return math.ceil(count / multiple) * multiple


def _missing_children(mask: SwitchMask, count: int) -> list[int]:
    """The children that it shows and that do not exist. A writer may fill the rest of the last word with ones."""
    missing = sorted({child for child in mask.show if not 0 <= child < count})
    padding = list(range(count, _round_up(count, _MASK_WORD)))
    return [] if missing == padding else missing


def _mask_mismatches(switch: Switch, count: int) -> Iterator[tuple[str, str]]:
    """For each, a cause and the end of a message."""
    if not switch.masks:
        yield "no masks", "has children, but no mask to show them"
    elif not 0 <= switch.current < len(switch.masks):
        yield "current mask", f"starts with mask {switch.current}, but its masks are 0 to {len(switch.masks) - 1}"
    is_first = True  # baselines know the first mask that does not fit by a cause without its number
    for number, mask in enumerate(switch.masks):
        if missing := _missing_children(mask, count):
            cause = "children" if is_first else f"children of mask {number}"
            shown = f"{'child' if len(missing) == 1 else 'children'} {listed([str(child) for child in missing])}"
            yield cause, f"shows {shown} in mask {number}, but its children are 0 to {count - 1}"
            is_first = False


@rule("warning", family="nodes")
def switch_mask_mismatch(context: RuleContext) -> Iterator[Fault]:
    """The masks of a switch do not fit its children.

    It has no masks, its current mask does not exist, or a mask shows a child that is not there. Masks go by the order
    of the children, so after one is deleted by a script the others appear in the wrong states, or not at all.

    Set each mask again, and choose the current one.
    """
    for index, switch, count in _switches(context):
        for cause, detail in _mask_mismatches(switch, count):
            yield context.node_fault(index, f"switch {detail}", "set its masks again", cause=cause)


@rule("note", family="nodes", profile="strict")
def unreachable_switch_child(context: RuleContext) -> Iterator[Fault]:
    """No mask of a switch shows one of its children.

    It is loaded and never drawn, unless the simulator sets masks of its own. Often it was added after the masks were
    made.

    Show the child in a mask, or delete it.
    """
    for index, switch, count in _switches(context):
        shown = {child for mask in switch.masks for child in mask.show}
        unshown = [child for child in range(count) if child not in shown]
        if unshown and not any(_mask_mismatches(switch, count)):
            numbers = listed([str(child) for child in unshown], joint="or")
            message = f"no mask of the switch shows child {numbers}, counted from 0"
            children = tuple(context.scene.nodes[index].children[child] for child in unshown)
            place = context.node_place(index).model_copy(update={"children": children})
            yield Fault(cause="", message=message, help="show it in a mask, or delete it", places=(place,))


@rule("warning", family="nodes")
def dof_outside_limits(context: RuleContext) -> Iterator[Fault]:
    """A degree of freedom stands outside its own limits, or its minimum is above its maximum.

    The part jumps to the limit when the simulator first moves it, or is stuck there. Only motions that are marked as
    limited count.

    Correct the limits, or the current value.
    """
    for index, dof in kinds_of(context).dofs.items():
        for motion in dof.motions:
            if not motion.limited or not math.isfinite(motion.current):
                continue
            slack = _LIMIT_ROUNDING * max(abs(motion.current), 1)
            limits = f"{motion.min:g} to {motion.max:g}"
            if motion.min > motion.max + slack:
                message = f"the {motion.kind} limits of the degree of freedom run backwards, from {limits}"
                help = "swap the minimum and the maximum"
                yield context.node_fault(index, message, help, cause=f"{motion.kind} limits")
            elif motion.current < motion.min - slack or motion.current > motion.max + slack:
                message = f"the {motion.kind} of the degree of freedom is {motion.current:g}, outside {limits}"
                yield context.node_fault(index, message, "correct the limits, or the current value", cause=motion.kind)


def _frame_flaw(dof: DegreeOfFreedom) -> tuple[str, str] | None:
    """A cause, and the end of a message."""
    points = dof.origin, dof.x_axis_point, dof.xy_plane_point
    if _UNPLACED in points:
        return "were never placed", "were never placed"
    ax, ay, az = (end - start for start, end in zip(dof.origin, dof.x_axis_point, strict=True))
    bx, by, bz = (end - start for start, end in zip(dof.origin, dof.xy_plane_point, strict=True))
    lengths = math.hypot(ax, ay, az) * math.hypot(bx, by, bz)
    area = math.hypot(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
    if math.isfinite(lengths) and area <= _SINGLE_PRECISION * lengths:
        if len(set(points)) == len(points):
            return "lie on one line", "lie on one line"
        return "are not three different points", "are not three different points"
    return None


@rule("warning", family="nodes")
def degenerate_dof_frame(context: RuleContext) -> Iterator[Fault]:
    """The three points that define the frame of a degree of freedom coincide, lie on one line, or were never placed.

    They give no axes, so runtimes fall back on those of the parent. The model looks right at rest, but the part swings
    about the wrong point or axis once it moves.

    Place the origin at the hinge, the second point along its x axis, and the third off that axis.
    """
    for index, dof in kinds_of(context).dofs.items():
        if flaw := _frame_flaw(dof):
            cause, detail = flaw
            message = f"the origin, x-axis point and xy-plane point of the degree of freedom {detail}"
            yield context.node_fault(index, message, "place them so that they form a triangle", cause=cause)


@rule("warning", family="nodes")
def singular_matrix(context: RuleContext) -> Iterator[Fault]:
    """A transform squashes what is below it into a plane, a line or a point.

    Such a matrix has no inverse, which runtimes need for lighting, level-of-detail ranges and collision tests. The
    part turns black, vanishes or cannot be hit. A matrix that is merely very small is not reported.

    Replace a scale of 0 with a small one. To make a flat shadow, flatten the vertices themselves.
    """
    transforms = kinds_of(context).transforms
    if not transforms:
        return
    matrices = np.array([transform.matrix for transform in transforms.values()]).reshape(-1, 4, 4)
    finite = np.isfinite(matrices).all(axis=(1, 2))
    nodes, matrices = np.array(list(transforms))[finite], matrices[finite]
    linear = matrices[:, :3, :3]
    largest = np.abs(linear).max(axis=(1, 2), keepdims=True)
    linear = linear / np.maximum(largest, np.finfo(float).tiny)
    ranks = np.full(len(nodes), 3)
    doubtful = np.abs(np.linalg.det(linear)) < 100 * _SINGLE_PRECISION  # far quicker than the rank
    if doubtful.any():
        ranks[doubtful] = np.linalg.matrix_rank(linear[doubtful], tol=_SINGLE_PRECISION)
    for index, rank in zip(nodes[ranks < 3].tolist(), ranks[ranks < 3].tolist(), strict=True):
        cause = ("point", "line", "plane")[rank]
        shape = ("a point", "a line", "a plane")[rank]
        message = f"the transform squashes its node into {shape}"
        yield context.node_fault(index, message, "scale no axis to 0", cause=cause)
    for index in nodes[(ranks == 3) & ~matrices[:, :, 3].any(axis=1)].tolist():
        message = "the last column of the matrix is all 0"
        yield context.node_fault(index, message, "make it 0, 0, 0, 1", cause="last column")


def _is_bare(node: Node) -> bool:
    """With a position or a comment it is a marker, such as a point to attach something to."""
    if node.children or node.transform or node.comment:
        return False
    if type(node) is Feature:
        return not (node.kind or node.locations)
    return type(node) is Geometry and not node.dof


@rule("note", family="nodes", profile="strict")
def empty_node(context: RuleContext) -> Iterator[Fault]:
    """A group, object or level of detail holds nothing.

    It is left over from editing, or its content was lost in an export. Not reported: a blank state of a switch or frame
    of an animation, and a marker, which has a transform or a comment. OpenFlight files with light sources, sounds, text
    or roads are skipped.

    Delete it, unless the simulator looks it up by name.
    """
    scene = context.scene
    if not _has_all_nodes(context) or _LEAF_RECORDS & scene.source.records.keys():
        return
    blanks = {child for index in kinds_of(context).selectors for child in scene.nodes[index].children}
    faulty = {place.position for fault in scene.faults for place in fault.places}
    without_primitives = np.flatnonzero(np.bincount(scene.primitives.node, minlength=len(scene.nodes)) == 0)
    for index in without_primitives.tolist():
        node = scene.nodes[index]
        if _is_bare(node) and index not in blanks and node.position not in faulty:
            message = "the node holds nothing"
            yield context.node_fault(index, message, "delete it, unless the simulator looks it up", cause="")
