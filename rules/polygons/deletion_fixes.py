"""The fixes that delete faces."""

import numpy as np

from ...geometry.shells import joints_of, sides_of
from ...schema.base import Array
from ...schema.fixes import DeleteFaces
from ..engine.context import RuleContext
from ..engine.node_kinds import kinds_of
from .fixes import IN_STRIP, Repair, first_corners, morphing_rows, partly_chosen_meshes
from .matching import draw_groups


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
