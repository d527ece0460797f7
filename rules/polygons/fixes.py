"""Dividing the faces at fault into those that can be fixed and those that cannot, and the fixes that delete some."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...geometry.shells import joints_of, sides_of
from ...schema.arrays import starts_of
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.fixes import DeleteFaces, Fix, NoFix
from ...schema.primitives import Kind
from ..engine.context import RuleContext
from ..engine.node_kinds import kinds_of
from .matching import draw_groups

IN_STRIP = "the triangle is part of a strip or fan"


class Repair(NamedTuple):
    fix_of: Callable[[Array], Fix]  # it takes the faces that are left
    refusals: Mapping[str, Array]  # by reason: rows of the primitives


def fixable_faults(
    context: RuleContext, found: Array, message: str, help: str, repair: Repair, others: Array | None = None
) -> Iterator[Fault]:
    """As `face_faults`, with a fix or the first reason against one. A mesh is fixed whole or not at all."""

    def faults(chosen: Array, fix: Fix | NoFix) -> Iterator[Fault]:
        paired = None if others is None else others[chosen]
        for fault in context.face_faults(found[chosen], message, help, cause="", others=paired):
            yield fault.model_copy(update={"fix": fix})

    rows, is_left = context.faces.row[found], np.ones(len(found), bool)
    for reason, refused in repair.refusals.items():
        is_refused = is_left & np.isin(rows, refused)
        yield from faults(is_refused, NoFix(reason=reason))
        is_left &= ~is_refused
    if is_left.any():
        yield from faults(is_left, repair.fix_of(found[is_left]))


def morphing_rows(context: RuleContext) -> Array:
    return np.flatnonzero(np.diff(context.scene.primitives.morphs.start))


def in_meshes(context: RuleContext, chosen: Array) -> Array:
    result: Array = chosen[context.scene.primitives.kind[context.faces.row[chosen]] == Kind.MESH]
    return result


def first_corners(context: RuleContext, chosen: Array) -> Array:
    """In the order of the chosen faces."""
    first = np.zeros(len(context.faces), np.int64)
    for batch in context.faces.batches(chosen):
        first[batch.faces] = batch.corners[0]
    result: Array = first[chosen]
    return result


def partly_chosen_meshes(context: RuleContext, chosen: Array) -> Array:
    """The rows of those with a strip or fan that has both chosen triangles and others that show."""
    faces, primitives = context.faces, context.scene.primitives
    chosen = in_meshes(context, chosen)
    if not len(chosen):
        return chosen
    others = np.setdiff1d(np.flatnonzero(np.isin(faces.row, faces.row[chosen])), chosen)
    others = faces.where(others, lambda batch: batch.has_area)
    parts, before = primitives.parts, starts_of(primitives.parts.count)[:-1]
    starts = primitives.corners.start[parts.primitive] + before - before[parts.primitive.searchsorted(parts.primitive)]
    own, other = (starts.searchsorted(first_corners(context, some), side="right") - 1 for some in (chosen, others))
    result: Array = parts.primitive[np.intersect1d(own, other)]
    return result


def deletion_of_empty(context: RuleContext, found: Array) -> Repair:
    faces = context.faces
    everything = np.arange(len(faces))
    refusals = {}
    if len(sides_of(faces, found, np.zeros(len(found))).face):  # some are lines, and not mere points
        joints = joints_of(faces, sides_of(faces, everything, draw_groups(context, everything)))
        is_between = np.isin(joints.one, found) != np.isin(joints.other, found)
        neighbours = np.bincount(np.append(joints.one[is_between], joints.other[is_between]), minlength=len(faces))
        refusals["the face closes the gap at a T-junction"] = faces.row[found[neighbours[found] > 2]]
    return _deletion(context, found, refusals, originals={})


def deletion_of_copies(context: RuleContext, found: Array, originals: Array) -> Repair:
    faces, morphing = context.faces, morphing_rows(context)
    two_sided = faces.mask(lambda appearance: appearance.two_sided)
    rows = faces.row[found]
    refusals = {
        "the copy is two-sided, and the earlier face is not": rows[two_sided[found] & ~two_sided[originals]],
        "the copy or the earlier face morphs": rows[np.isin(rows, morphing) | np.isin(faces.row[originals], morphing)],
    }
    return _deletion(context, found, refusals, dict(zip(rows.tolist(), faces.row[originals].tolist(), strict=True)))


def _deletion(context: RuleContext, found: Array, refusals: dict[str, Array], originals: dict[int, int]) -> Repair:
    scene, rows = context.scene, context.faces.row[found]
    refusals["the face has subfaces"] = scene.primitives.parent
    refusals[IN_STRIP] = partly_chosen_meshes(context, found)
    if "linkage palette" in scene.source.records:
        refusals["the file's linkage palette may name the face"] = rows
    left = found[~np.isin(rows, np.concatenate(list(refusals.values())))]
    refusals["its node would be left empty; delete that in the editor"] = _all_in_their_nodes(context, left)
    return Repair(lambda some: DeleteFaces(corners=first_corners(context, some), originals=originals), refusals)


def _all_in_their_nodes(context: RuleContext, chosen: Array) -> Array:
    """The rows of the chosen faces that are all that their node holds. A state of a switch may be blank."""
    scene, faces, primitives = context.scene, context.faces, context.scene.primitives
    rows = np.setdiff1d(faces.row[chosen], np.delete(faces.row, chosen))
    emptied = np.setdiff1d(primitives.node[rows], np.delete(primitives.node, rows))
    states = {child for index in kinds_of(context).selectors for child in scene.nodes[index].children}
    # A face with a matrix is given a node of its own, which goes with it.
    positions = set(primitives.position[rows].tolist())
    nodes = ((index, scene.nodes[index]) for index in emptied.tolist() if index not in states)
    bare = [index for index, node in nodes if not node.children and node.position not in positions]
    result: Array = rows[np.isin(primitives.node[rows], bare)]
    return result
