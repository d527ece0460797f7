"""The fixes that give polygons other normals, or turn them over."""

from typing import NamedTuple

import numpy as np

from ...geometry.polygon_batch import dot, length, unit
from ...schema.base import Array
from ...schema.fixes import FlipFaces, SetNormals
from ..engine.context import RuleContext
from .facing import side_of_normals
from .fixes import IN_STRIP, Repair, first_corners, in_meshes, morphing_rows, partly_chosen_meshes

_CANCELLED = 0.1  # the length below which a sum of unit vectors has no direction to trust
_BOTH_WAYS = "the mesh uses the vertex for triangles that face both ways"
_MORPHS = "the face morphs"


class _Corners(NamedTuple):
    """Those of some faces. Vectors are shaped (axis, corner)."""

    face: Array
    number: Array
    vertex: Array
    normal: Array
    front: Array  # of its face, or in a mesh of all the faces that share its vertex; zero if they cancel out

    def only(self, chosen: Array) -> "_Corners":
        return _Corners(*(column[..., chosen] for column in self))

    def of(self, faces: Array) -> "_Corners":
        return self.only(np.isin(self.face, faces))


@np.errstate(all="ignore")
def _corners_of(context: RuleContext, chosen: Array, flipped: Array | None = None) -> _Corners:
    """The fronts are as they will be once the `flipped` faces have been turned over."""
    faces, primitives = context.faces, context.scene.primitives
    sign = np.ones(len(faces))
    if flipped is not None:
        sign[flipped] = -1
    whole_meshes = np.flatnonzero(np.isin(faces.row, faces.row[in_meshes(context, chosen)]))
    owners, numbers, fronts = [], [], []
    for batch in faces.batches(np.union1d(chosen, whole_meshes)):
        owners.append(np.tile(batch.faces, len(batch.corners)))
        numbers.append(batch.corners.ravel())
        shows = batch.has_area | context.defects.crosses[batch.faces]
        fronts.append(np.tile(batch.normal * shows * sign[batch.faces], len(batch.corners)))
    face, number, front = np.concatenate(owners), np.concatenate(numbers), np.concatenate(fronts, axis=1)
    vertex, is_shared = primitives.corners.vertex[number], np.isin(face, whole_meshes)
    sums = np.array([np.bincount(vertex[is_shared], axis[is_shared])[vertex[is_shared]] for axis in front])
    front[:, is_shared] = unit(sums) * (length(sums) > _CANCELLED)
    normals = primitives.vertices.normal
    normal = np.zeros_like(front) if normals is None else normals[vertex].T.astype(np.float64)
    return _Corners(face, number, vertex, normal, front).of(chosen)


def _set_to(corners: _Corners, normals: Array, action: str, suits_all_users: bool = False) -> SetNormals:
    # Adding 0 turns -0.0 into 0.0.
    return SetNormals(corners=corners.number, normals=normals.T + 0.0, action=action, suits_all_users=suits_all_users)


def recalculation(context: RuleContext, found: Array, is_zero: Array) -> Repair:
    """`is_zero` is by vertex."""
    corners = _corners_of(context, found)
    corners = corners.only(is_zero[corners.vertex])

    def fix_of(faces: Array) -> SetNormals:
        some = corners.of(faces)
        return _set_to(some, some.front, "calculate the zero normals of")

    return Repair(fix_of, {_BOTH_WAYS: context.faces.row[corners.face[~corners.front.any(axis=0)]]})


def scaling_to_unit(context: RuleContext, is_off: Array) -> Repair:
    """`is_off` is by vertex."""

    def fix_of(faces: Array) -> SetNormals:
        corners = _corners_of(context, faces)
        corners = corners.only(is_off[corners.vertex])
        return _set_to(corners, unit(corners.normal), "scale to length 1 the normals of", suits_all_users=True)

    return Repair(fix_of, {})


def negation(context: RuleContext, found: Array) -> Repair:
    corners = _corners_of(context, found)

    def fix_of(faces: Array) -> SetNormals:
        some = corners.of(faces)
        return _set_to(some, -some.normal, "reverse the normals of")

    in_doubt = context.faces.row[corners.face[dot(corners.normal, corners.front) >= 0]]
    return Repair(fix_of, {_MORPHS: morphing_rows(context), _BOTH_WAYS: in_doubt})


def flipping(context: RuleContext, found: Array) -> Repair:
    """Normals that followed the wrong winding turn with the face."""
    faces, primitives = context.faces, context.scene.primitives
    corners = _corners_of(context, found, flipped=found)
    with np.errstate(all="ignore"):
        point_back = dot(corners.normal, corners.front) < 0
    turning = corners.only(point_back & (side_of_normals(context, found)[corners.face] >= 0))
    turning = turning.of(faces.having(lambda appearance: appearance.lit is not False))

    def fix_of(some: Array) -> FlipFaces:
        own = turning.of(some)
        return FlipFaces(corners=first_corners(context, some), normals=_set_to(own, -own.normal, ""))

    refusals = {
        IN_STRIP: partly_chosen_meshes(context, found),
        _MORPHS: np.intersect1d(faces.row[turning.face], morphing_rows(context)),
    }
    subfaces = np.flatnonzero(np.isin(primitives.parent[faces.row], faces.row[found]))
    if len(subfaces):
        new_fronts = np.zeros((3, len(primitives)))
        new_fronts[:, faces.row[corners.face]] = corners.front
        on_them = _corners_of(context, subfaces)
        parents = primitives.parent[faces.row[on_them.face]]
        refusals["its subfaces would be left on its back"] = parents[dot(on_them.front, new_fronts[:, parents]) < 0]
    return Repair(fix_of, refusals)
