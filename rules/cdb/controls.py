"""The parts of a model that a simulation controls: switches, articulations and lights."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...geometry.levels import lod_of
from ...schema.faults import Fault, count_in_cause
from ...schema.nodes import DegreeOfFreedom, Geometry, Switch
from ...schema.wording import counted
from .model import CdbModel, cdb_rule

_TRANSITIONS = {
    "Damage_State": ("Damage_Level", "V6-29 damage-transition", "V6-30 damage-order"),
    "Motion_Blur": ("Blurriness", "V6-31 blurring-transition", "V6-31 blurring-transition"),
}
_MOST_DEGREES = {"pitch": 90, "roll": 180, "yaw": 180}
_ROUNDING = 1e-3  # degrees; editors convert from radians


def _switch_of(model: CdbModel, index: int) -> Switch | None:
    node = model.scene.nodes[index]
    return node.switch if isinstance(node, Geometry) else None


def _dofs(model: CdbModel) -> dict[int, DegreeOfFreedom]:
    return {index: node.dof for index, node in enumerate(model.scene.nodes) if isinstance(node, Geometry) and node.dof}


@cdb_rule("error")
def cdb_invalid_switch(model: CdbModel) -> Iterator[Fault]:
    """A CDB switch does not have one named mask for each state, or does not start at the first.

    A simulator selects a state by its mask. In a `Damage_State` or `Motion_Blur` switch every child is a state; in
    others a mask may show any children. Switches without a `<CDB:Switch>` tag are not judged.

    Give each state a mask with a name, and make mask 0 the current one.
    """
    requirement = "V6-27 switch-mask"
    for index, tag in model.tagged("Switch").items():
        switch = _switch_of(model, index)
        if not switch:
            message = f"<CDB:Switch> is on this {model.kind_of(index)}, not on a switch"
            cause = f"<CDB:Switch> is on this {model.kind_of(index)}, not on a switch"
            yield from model.faults(index, message, "V6 §6.9", "move the tag to the switch node", cause=cause)
            continue
        masks, states = len(switch.masks), len(model.scene.nodes[index].children)
        # No masks at all, a mask for a lost child and a current mask that does not exist are `switch-mask-mismatch`.
        fits = masks and all(child < states for mask in switch.masks for child in mask.show)
        if fits and tag.name in _TRANSITIONS and masks != states:
            message = f"the switch has {counted(masks, 'mask')} for {counted(states, 'state')}"
            cause = f"the switch has {count_in_cause(masks, 'mask')} for {count_in_cause(states, 'state')}"
            yield from model.faults(index, message, requirement, "give each state one mask", cause=cause)
        if 0 < switch.current < masks:
            message = f"the current mask is {switch.current}, not 0"
            cause = f"the current mask is {switch.current}, not 0"
            yield from model.faults(index, message, requirement, "select mask 0", cause=cause)
        if not all(mask.name.strip() for mask in switch.masks):
            message = "a mask has no name"
            cause = "a mask has no name"
            yield from model.faults(index, message, "V6-28 switch-mask-name", "name every mask", cause=cause)


@cdb_rule("error")
def cdb_invalid_transitions(model: CdbModel) -> Iterator[Fault]:
    """A damage or motion blur switch does not say when each state gives way to the next.

    For n states, `<Damage_Level>` or `<Blurriness>` lists n - 1 percentages from 0 to 99, in rising order.

    Correct the list. For three states it might be `25 75`.
    """
    for index, tag in model.tagged("Switch").items():
        switch = _switch_of(model, index)
        if tag.name not in _TRANSITIONS or not switch:
            continue
        element, requirement, order = _TRANSITIONS[tag.name]
        words = dict(tag.values).get(element, "").split()
        states = len(model.scene.nodes[index].children)
        help = "list a percentage for each state but the first, in rising order"
        wrong = [word for word in words if not re.fullmatch(r"\+?\d+(\.\d*)?", word) or float(word) > 99]
        if wrong:
            message = f'<{element}> has "{wrong[0][:40]}", not 0 to 99'
            cause = f'<{element}> has "{wrong[0][:40]}", not 0 to 99'
            yield from model.faults(index, message, requirement, help, cause=cause)
        elif states and len(words) + 1 not in (states, len(switch.masks)):
            message = f"<{element}> lists {counted(len(words), 'value')} for {counted(states, 'state')}"
            message += f", not {states - 1}"
            cause = f"<{element}> lists {count_in_cause(len(words), 'value')} for {count_in_cause(states, 'state')}"
            cause += f", not {states - 1}"
            yield from model.faults(index, message, requirement, help, cause=cause)
        elif any(float(earlier) >= float(later) for earlier, later in pairwise(words)):
            message = f"the values of <{element}> do not rise"
            cause = f"the values of <{element}> do not rise"
            yield from model.faults(index, message, order, help, cause=cause)


@cdb_rule("error")
def cdb_invalid_articulation(model: CdbModel) -> Iterator[Fault]:
    """A DOF node limits no motion, or is not the only one in its zone.

    The limit flags tell a simulator which motions a part has, and it addresses the part by its zone. Each level of
    detail or switch state of a zone may have its own DOF node.

    Limit the motions that the part has, and give each part a zone.
    """
    dofs, nodes = _dofs(model), model.scene.nodes
    for index, dof in dofs.items():
        if not any(motion.limited for motion in dof.motions):
            requirement = "V6-33 gimbal-limits, V6-34 articulation-flags"
            message = "the DOF node limits no motion"
            cause = "the DOF node limits no motion"
            yield from model.faults(index, message, requirement, "set the limits that it has", cause=cause)
    if len(dofs) < 2:
        return
    zones = {*model.tagged("Zone"), *model.unreadable_nodes}
    at_once: dict[int, int] = {}  # how many show together at and below a node, short of the next zones
    for index in reversed(model.scene.parents_first()):
        children = [child for child in nodes[index].children if child not in zones]
        exclusive = {child for child in children if _switch_of(model, index) or lod_of(nodes[child])}
        together = sum(at_once[child] for child in children if child not in exclusive)
        own = 1 if index in dofs else 0
        in_one_state = max((at_once[child] for child in exclusive), default=0)
        at_once[index] = min(2, own + together + in_one_state)
        if index in zones and index not in model.unreadable_nodes and at_once[index] > 1:
            message = "the zone has more than one DOF node"
            cause = "the zone has more than one DOF node"
            yield from model.faults(index, message, "V6 §6.10", "give each its own zone", cause=cause)


@cdb_rule("warning")
def cdb_angle_out_of_range(model: CdbModel) -> Iterator[Fault]:
    """A DOF node's angle lies outside the range that CDB gives it.

    Roll and yaw run from -180 to 180 degrees, and pitch from -90 to 90. The current value is checked, and the limits
    if they are in force. It is a warning, since the standard does not say how else a wheel could turn fully.

    Restate the angles, or turn the node's frame so that a full circle is a yaw or a roll.
    """
    for index, dof in _dofs(model).items():
        for motion in dof.motions:
            angles = [motion.current]
            if motion.limited:
                angles += [motion.min, motion.max]
            worst, most = max(angles, key=abs), _MOST_DEGREES.get(motion.kind)
            if most and abs(worst) > most + _ROUNDING:
                message = f"the {motion.kind} reaches {worst:g} degrees, beyond ±{most}"
                help = "restate the angle within that range"
                yield from model.faults(index, message, "V6-10 roll-pitch-yaw", help, cause=motion.kind)


@cdb_rule("error")
def cdb_invalid_light_point(model: CdbModel) -> Iterator[Fault]:
    """An indexed light point has no vertices, or no light type.

    A CDB light is only a position, a direction and a type, which is the name of its appearance. Whether that name is in
    the standard's list of types is not checked.

    Give the light a vertex, and name its appearance after a CDB light type.
    """
    scene, styles = model.scene, model.scene.light_point_styles
    lights = model.with_offset([offset for offset, kind in model.facts.kinds.items() if kind == "indexed light point"])
    if not scene.losses:
        empty = lights & (np.diff(scene.primitives.corners.start) == 0)
        message = "the light point has no vertex"
        cause = "the light point has no vertex"
        yield from model.faults(empty, message, "V6-35 light-vertex-list", "add one", cause=cause)
    nameless = {None, *(id for id, style in styles.items() if not style.name.strip())}
    untyped = lights & model.with_appearance(lambda appearance: appearance.light_point_style in nameless)
    help = "give it an appearance that is named after a CDB light type"
    message = "the light point names no light type"
    cause = "the light point names no light type"
    yield from model.faults(untyped, message, "V6 §6.11", help, cause=cause)
