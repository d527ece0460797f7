"""Zones and points, and the comments that declare them."""

import re
from collections.abc import Iterator

from ...geometry.levels import lod_of
from ...schema.faults import Fault
from ...schema.nodes import Geometry
from ...schema.visits import Visits
from ...schema.wording import listed
from .model import CdbModel, cdb_rule
from .naming import INTERIORS

_VALUES = {
    "Temperature": (r"[+-]?\d+", "a whole number of degrees Celsius", "V6-16 hot-spot-temperature"),
    "Material": (r"\+?0*[1-9]\d*", "a positive whole number", "V6 §6.5"),
}
_VALUES_IN_CAUSES = {"Temperature": "a whole number of degrees Celsius", "Material": "a positive whole number"}
_CONFORMAL_MODES = ("Absolute", "Point", "Vertex", "Line", "Plane", "Surface")


@cdb_rule("error")
def cdb_invalid_comment(model: CdbModel) -> Iterator[Fault]:
    """A comment with CDB tags is not well-formed XML, or a node has several comment records.

    A simulator then misses the zone, point or switch. A comment without any CDB tag may say what it likes. A
    vendor's prefix, as in `<Acme:Attribute>`, need not be declared.

    Correct the XML, and keep it in one comment.
    """
    for at, comment in model.all_comments:
        if comment.error:
            message = f"the comment's XML cannot be read: {comment.error}"
            cause = f"the comment's XML cannot be read: {comment.cause}"
            yield from model.faults(at, message, "V6 §6.2", "correct the XML", cause=cause)
    if several := model.facts.with_several_comments:
        faces = model.with_offset(list(several))
        of_faces = set(model.scene.primitives.position[faces].tolist())  # a face with a matrix is a node as well
        words = "the node has more than one comment record", "V6 §6.2", "join them into one"
        cause = "the node has more than one comment record"
        yield from model.faults(faces, *words, cause=cause)
        for index, node in enumerate(model.scene.nodes):
            if node.position in several and node.position not in of_faces:
                yield from model.faults(index, *words, cause=cause)


def _top_nodes(model: CdbModel) -> list[int]:
    """The nodes below the header that hold something. The header, node 0, is among them if it has faces of its own."""
    nodes = model.scene.nodes
    with_primitives = set(model.scene.primitives.node.tolist())
    tops = [0] if 0 in with_primitives else []
    for index in nodes[0].children:
        if nodes[index].children or index in with_primitives or type(nodes[index]) is not Geometry:
            tops.append(index)
    return tops


@cdb_rule("error")
def cdb_missing_global_zone(model: CdbModel) -> Iterator[Fault]:
    """A model does not lie wholly under one zone.

    The node below the header must be a zone that holds everything; in an interior's file it must be named `Interior`.
    Simulators find every component by its path from there. An entry file needs none.

    Put the model under one group with a bounding box and the comment `<CDB:Zone name="..."/>`.
    """
    zones = model.tagged("Zone")
    tops = [0] if 0 in zones else _top_nodes(model)
    if model.is_entry or not tops or not {0, *tops}.isdisjoint(model.unreadable_nodes):
        return
    outside = [index for index in tops if index not in zones] or tops[1:]
    if outside:
        message = "there is no zone that encloses the whole model"
        cause = "there is no zone that encloses the whole model"
        help = 'put everything under one group with a bounding box and the comment <CDB:Zone name="..."/>'
        yield from model.faults(outside[0], message, "V6-2 model-global-zone, V6-15 global-zone", help, cause=cause)
    elif model.name.dataset in INTERIORS and zones[tops[0]].name not in ("Interior", ""):
        message = f'the global zone of an interior is named "{zones[tops[0]].name}", not "Interior"'
        cause = f'the global zone of an interior is named "{zones[tops[0]].name}", not "Interior"'
        yield from model.faults(tops[0], message, "V6-22 model-interior-zone", "rename the zone", cause=cause)


@cdb_rule("error")
def cdb_invalid_zone(model: CdbModel) -> Iterator[Fault]:
    """A zone is not a group with a bounding box and a name.

    Simulators take a component's extent from the box, and address it by the name. If `volume` is given, it must be
    `closed` or `open`.

    Put the tag on a group, give the group a bounding box, and name the zone.
    """
    requirement = "V6-13 model-zone-bounding-box"
    for index, zone in model.tagged("Zone").items():
        kind = model.kind_of(index)
        if kind != "group":
            message = f"a zone must be a group, not this {kind}"
            cause = f"a zone must be a group, not this {kind}"
            yield from model.faults(index, message, requirement, "tag a group", cause=cause)
        elif model.scene.nodes[index].position not in model.facts.boxed:
            message = "the zone has no bounding box"
            cause = "the zone has no bounding box"
            yield from model.faults(index, message, requirement, "give its group one", cause=cause)
        if not zone.name:
            message = "the zone has no name"
            cause = "the zone has no name"
            yield from model.faults(index, message, "V6-14 zone-name", 'add name="..." to its tag', cause=cause)
        volume = zone.attributes.get("volume", "closed")
        if volume not in ("closed", "open"):
            message = f'the zone\'s volume is "{volume}"'
            cause = f'the zone\'s volume is "{volume}"'
            yield from model.faults(index, message, "V6 §6.5", 'use "closed" or "open"', cause=cause)


@cdb_rule("error")
def cdb_invalid_attribute(model: CdbModel) -> Iterator[Fault]:
    """A `<Temperature>` or `<Material>` in a comment is not a number of the right kind.

    A temperature is a whole number of degrees Celsius. A material is an index, from 1, into the model's composite
    material table. Sensor simulations read both.

    Correct the value.
    """
    for at, comment in model.all_comments:
        values = [(name, text) for tag in comment.tags for name, text in tag.values if name in _VALUES]
        for name, text in values:
            expression, wanted, requirement = _VALUES[name]
            if not re.fullmatch(expression, text):
                message = f'<{name}> is "{text[:40]}", not {wanted}'
                cause = f'<{name}> is "{text[:40]}", not {_VALUES_IN_CAUSES[name]}'
                yield from model.faults(at, message, requirement, "correct it", cause=cause)


@cdb_rule("error")
def cdb_invalid_conformal_mode(model: CdbModel) -> Iterator[Fault]:
    """A `<Conformal>` tag does not name one of the six modes.

    The mode says how a simulator fits the model to the terrain. With one that it does not know, a fence or a road may
    float or sink. The modes are `Absolute`, `Point`, `Vertex`, `Line`, `Plane` and `Surface`, in that letter case.

    Correct the mode, or remove the tag to get the default.
    """
    help = f"use {listed(_CONFORMAL_MODES, 6, joint='or')}"
    for at, comment in model.all_comments:
        for mode in (mode for tag in comment.tags for mode in tag.conformal_modes):
            if mode.strip() not in _CONFORMAL_MODES:
                message = f'there is no conformal mode "{mode[:40]}"' if mode else "<Conformal> has no mode"
                yield from model.faults(at, message, "V6 §6.7, Table 6-24", help, cause=mode[:40])


@cdb_rule("error")
def cdb_invalid_point(model: CdbModel) -> Iterator[Fault]:
    """A point is not a group with a matrix and a name, or the DIS origin is not the same for the whole model.

    The matrix gives the point's position and orientation. There may be one `DIS_Origin`, and it must not come and go
    with a level of detail or a damage state.

    Complete the point, and keep one DIS origin above the LOD and switch nodes.
    """
    nodes, points = model.scene.nodes, model.tagged("Point")
    for index, point in points.items():
        kind = model.kind_of(index)
        if kind != "group":
            message = f"a point must be a group, not this {kind}"
            cause = f"a point must be a group, not this {kind}"
            yield from model.faults(index, message, "V6 §6.6", "tag a group", cause=cause)
        elif not nodes[index].transform:
            message = "the point has no matrix"
            cause = "the point has no matrix"
            yield from model.faults(index, message, "V6 §6.6", "give its group one", cause=cause)
        if not point.name:
            message = "the point has no name"
            cause = "the point has no name"
            yield from model.faults(index, message, "V6 §6.6", 'add name="..." to its tag', cause=cause)
    origins = [index for index, point in points.items() if point.name == "DIS_Origin"]
    requirement = "V6-23 model-point-damage-states"
    for index in origins[1:]:
        message = "DIS_Origin is defined more than once"
        cause = "DIS_Origin is defined more than once"
        yield from model.faults(index, message, requirement, "keep one for all states", cause=cause)
    if len(origins) == 1 and _has_alternatives_above(model, model.context.visits, origins[0]):
        message = "DIS_Origin is defined for only one level of detail or state"
        cause = "DIS_Origin is defined for only one level of detail or state"
        help = "move it above the LOD and switch nodes"
        yield from model.faults(origins[0], message, requirement, help, cause=cause)


def _has_alternatives_above(model: CdbModel, visits: Visits, index: int) -> bool:
    """A level of detail without siblings, or a switch with one child, gives way to nothing else."""
    nodes, visit = model.scene.nodes, visits.first_to.get(index, -1)
    while visit >= 0 and visits.parent[visit] >= 0:
        above = visits.parent[visit]
        node, parent = nodes[visits.node[visit]], nodes[visits.node[above]]
        if isinstance(parent, Geometry) and parent.switch and len(parent.children) > 1:
            return True
        if lod_of(node) and len([child for child in parent.children if lod_of(nodes[child])]) > 1:
            return True
        visit = above
    return False


@cdb_rule("error")
def cdb_invalid_footprint(model: CdbModel) -> Iterator[Fault]:
    """Footprint or cut-out geometry lies outside its zone, or lacks the flags that mark it.

    Such faces lie under a zone named `Footprint` or `Cutout`, and have both the hidden and the terrain cut-out flag.
    CDB readers go by the zone and other readers by the flags, so one without the other is drawn or missed.

    Move the faces into such a zone, and set both flags.
    """
    node_of, zones = model.scene.primitives.node, model.tagged("Zone")
    flagged = model.with_appearance(lambda appearance: "footprint" in (appearance.roles or ()))
    hidden = model.with_appearance(lambda appearance: appearance.hidden)
    strays = flagged & ~model.below(model.unreadable_nodes)[node_of]
    for name, requirement in ("Footprint", "V6-17 model-footprint-zones"), ("Cutout", "V6-19 model-cutout-zones"):
        inside = model.below(index for index, zone in zones.items() if zone.name == name)[node_of]
        strays &= ~inside
        help = "set the hidden and cut-out flags"
        message = f"geometry in a {name} zone does not have the hidden flag"
        cause = f"geometry in a {name} zone does not have the hidden flag"
        yield from model.faults(inside & ~hidden, message, requirement, help, cause=cause)
        message = f"geometry in a {name} zone does not have the terrain cut-out flag"
        cause = f"geometry in a {name} zone does not have the terrain cut-out flag"
        yield from model.faults(inside & hidden & ~flagged, message, requirement, help, cause=cause)
    message = "geometry with the terrain cut-out flag is not in a zone named Footprint or Cutout"
    cause = "geometry with the terrain cut-out flag is not in a zone named Footprint or Cutout"
    requirement = "V6-18 model-footprint-hierarchy, V6-20 model-cutout-geometry"
    yield from model.faults(strays, message, requirement, "move it there, or clear the flag", cause=cause)
