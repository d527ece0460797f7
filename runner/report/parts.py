"""From the faults of one finding to the faces that a close-up paints."""

import numpy as np

from ...raster.marks import FaceSet, FaultyParts
from ...rules import RULES
from ...rules.engine.context import RuleContext
from ...rules.engine.locations import is_header, positions_in
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.findings import Finding
from ...schema.nodes import External
from ...schema.scene import Scene


def is_about_a_file(finding: Finding) -> bool:
    """Such as a missing shader, which is not the fault of the faces that use it."""
    return finding.rule in RULES and RULES[finding.rule].family == "files"


def faulty_parts(context: RuleContext, finding: Finding, faults: list[Fault], mark: int) -> FaultyParts:
    if is_about_a_file(finding):
        return FaultyParts(mark, _joined([]), _joined([]), (), None)
    scene, positions = context.scene, positions_in(context)
    faces = [_faces(context, fault.faces) for fault in faults if fault.faces is not None]
    others = [_faces(context, fault.other_faces) for fault in faults if fault.other_faces is not None]
    whole = [fault.primitives for fault in faults if fault.primitives is not None and fault.faces is None]
    nodes: list[int] = []
    rows = []
    for place in (place for fault in faults for place in fault.places):
        if place.node is None:
            continue
        if place.label:
            rows.append(positions.primitive_at(place.node, place.position or 0) if positions else None)
        elif not is_header(scene, place.node) and type(scene.nodes[place.node]) is not External:  # not a file's fault
            nodes += place.children or [place.node]
    whole.append(np.array([row for row in rows if row is not None], np.int64))
    if nodes:
        whole.append(np.flatnonzero(np.isin(scene.primitives.node, scene.at_and_below(nodes))))
    if not faults:
        whole.append(_listed_rows(scene, finding))
    faces += [FaceSet(each, np.full(len(each), -1)) for each in whole]
    point = next((location.position for location in finding.locations if location.position), None)
    return FaultyParts(mark, _joined(faces), _joined(others), tuple(dict.fromkeys(nodes)), point)


def _faces(context: RuleContext, chosen: Array) -> FaceSet:
    batches = context.faces.batches(chosen)
    return _joined([FaceSet(context.faces.row[batch.faces], batch.corners.max(axis=0)) for batch in batches])


def _joined(sets: list[FaceSet]) -> FaceSet:
    none = np.zeros(0, np.int64)
    return FaceSet(*(np.concatenate(column) for column in zip((none, none), *sets, strict=True)))


def _listed_rows(scene: Scene, finding: Finding) -> Array:
    """For a rule that cannot be run again on this file alone, or that a merge's settings leave out."""
    positions = []
    for location in finding.locations:
        if location.position and location.address:
            file, block, slot = map(int, location.address.split(","))
            positions.append(file << 32 | block << 16 | slot)
        elif location.position:
            positions.append(location.offset or location.line or 0)
    return np.flatnonzero(np.isin(scene.primitives.position, positions))
