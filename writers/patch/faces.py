"""Fixes to the corners of faces and meshes. A face that cannot be fixed is left out, and the others are fixed."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from ...loader.openflight.opcodes import Op
from ...schema.base import Array, Vector
from ...schema.faults import Fault
from ...schema.fixes import DeleteCorners, FlipFaces, SetNormals, TrimUvLists
from ...schema.primitives import Kind, Shape
from ...schema.scene import Scene
from ...schema.wording import counted, listed
from .edits import CannotFixError, Edit, Patch
from .normals import NormalEditor
from .original import Original
from .stored_face import CornerList, StoredFace, layer_bits

_Result = TypeVar("_Result")


def each_face(fault: Fault, original: Original, work: Callable[[int, StoredFace], _Result]) -> dict[int, _Result]:
    """By row of the primitives. Raises the first CannotFixError if no face is left."""
    assert fault.primitives is not None
    rows, index = np.unique(fault.primitives), original.index
    results: dict[int, _Result] = {}
    refusal = None
    for row, position in zip(rows.tolist(), original.scene.primitives.position[rows].tolist(), strict=True):
        try:
            results[row] = work(row, StoredFace(index, position))
        except CannotFixError as error:
            refusal = refusal or error
    if refusal and not results:
        raise refusal
    return results


def named(scene: Scene, rows: list[int]) -> str:
    """Such as "2 faces (p1 and p7)"."""
    is_mesh = scene.primitives.kind[rows] == Kind.MESH
    what = counted(len(rows), "mesh" if is_mesh.all() else "face")
    names = [name for name in map(scene.primitives.names.__getitem__, rows) if name]
    return f"{what} ({listed(names)})" if names else what


def corners_by_row(scene: Scene, corners: Array) -> dict[int, list[int]]:
    """Each counted from the first of its primitive."""
    found: dict[int, list[int]] = {}
    for row, corner in _with_rows(scene, corners):
        found.setdefault(row, []).append(corner)
    return found


def chosen_by_list(face: StoredFace, corners: list[int]) -> Iterator[tuple[CornerList, set[int]]]:
    """Each list, with those of some corners that it has, counted from its own first."""
    chosen, start = set(corners), 0
    for each in face.lists:
        yield each, {number for number in range(len(each.entries)) if start + number in chosen}
        start += len(each.entries)


def _with_rows(scene: Scene, corners: Array) -> Iterator[tuple[int, int]]:
    table = scene.primitives.corners
    rows = table.owners(corners)
    return zip(rows.tolist(), (corners - table.start[rows]).tolist(), strict=True)


def _normals_by_row(scene: Scene, fix: SetNormals) -> dict[int, dict[int, Vector]]:
    found: dict[int, dict[int, Vector]] = {}
    for (row, corner), normal in zip(_with_rows(scene, fix.corners), fix.normals.tolist(), strict=True):
        found.setdefault(row, {})[corner] = normal
    return found


def _patch(action: str, scene: Scene, edits: dict[int, list[Edit]], more: list[Edit] | None = None) -> Patch:
    changes = [edit for some in edits.values() for edit in some if edit.new != edit.old]
    return Patch(f"{action} {named(scene, list(edits))}", changes + (more or []))


def trim_uv_lists(fix: TrimUvLists, fault: Fault, original: Original) -> Patch:
    def trim(row: int, face: StoredFace) -> list[Edit]:
        edits, layers = [], face.record(Op.MULTITEXTURE)
        for each in face.lists:
            if each.uv_record and each.uv_bytes:
                if layers and layer_bits(layers) & ~layer_bits(each.uv_record):
                    raise CannotFixError("the surplus UVs may be those of a layer that has none")
                body = each.uv_record.body[: 4 + each.uv_bytes * len(each.entries)]
                edits.append(each.uv_record.replaced_by(each.uv_record.with_body(body)))
        return edits

    return _patch("delete the surplus UVs of", original.scene, each_face(fault, original, trim))


def delete_corners(fix: DeleteCorners, fault: Fault, original: Original) -> Patch:
    corners = corners_by_row(original.scene, fix.corners)

    def delete(row: int, face: StoredFace) -> list[Edit]:
        face.require_no_vertex_data()
        return [
            each.replaced_by(each.written([number for number in range(len(each.entries)) if number not in chosen]))
            for each, chosen in chosen_by_list(face, corners[row])
            if chosen
        ]

    return _patch("delete the repeated vertices of", original.scene, each_face(fault, original, delete))


def set_normals(fix: SetNormals, fault: Fault, original: Original) -> Patch:
    editor, normals = NormalEditor(original.index, fix.suits_all_users), _normals_by_row(original.scene, fix)

    def set_them(row: int, face: StoredFace) -> list[CornerList]:
        editor.set(face, normals[row])
        return face.lists

    lists = each_face(fault, original, set_them)
    of_vertices = editor.edits()
    edits = {row: [each.replaced_by(each.written()) for each in some] for row, some in lists.items()}
    return _patch(fix.action, original.scene, edits, of_vertices)


def flip_faces(fix: FlipFaces, fault: Fault, original: Original) -> Patch:
    scene, editor = original.scene, NormalEditor(original.index, suits_all_users=False)
    corners, normals = corners_by_row(scene, fix.corners), _normals_by_row(scene, fix.normals)

    def prepare(row: int, face: StoredFace) -> StoredFace:
        face.require_no_vertex_data()
        _flipped(face, corners[row])  # it may refuse, and must do so before any normal is changed
        editor.set(face, normals.get(row, {}))
        return face

    faces = each_face(fault, original, prepare)
    of_vertices = editor.edits()
    edits = {row: _flipped(face, corners[row]) for row, face in faces.items()}
    action = "reverse the vertices and normals of" if of_vertices else "reverse the vertices of"
    return _patch(action, scene, edits, of_vertices)


def _flipped(face: StoredFace, corners: list[int]) -> list[Edit]:
    if face.opcodes[0] == Op.MESH:
        parts = (each for each, chosen in chosen_by_list(face, corners) if chosen)
        return [each.replaced_by(each.written(_other_way_round(each))) for each in parts]
    # The outline runs through all the lists, so they change places too.
    pairs = zip(face.lists, reversed(face.lists), strict=True)
    return [place.replaced_by(each.written(_other_way_round(each))) for place, each in pairs]


def _other_way_round(corners: CornerList) -> list[int]:
    order = list(range(len(corners.entries)))
    if corners.shape == Shape.TRIANGLE_FAN:
        return [0, *order[:0:-1]]
    if corners.shape == Shape.QUAD_STRIP:
        return [number ^ 1 if number ^ 1 < len(order) else number for number in order]
    if corners.shape == Shape.TRIANGLE_STRIP and len(order) % 2 == 0:
        return [0, *order]  # reversed, it would face the same way
    return order[::-1]
