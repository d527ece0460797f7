"""Deleting faces and meshes, with all the records that belong to them."""

from functools import cached_property

from ...geometry.states import is_selector
from ...loader.openflight.opcodes import SEPARATING_PLANE, Op
from ...schema.faults import Fault
from ...schema.fixes import DeleteFaces
from .edits import CannotFixError, Edit, Patch
from .faces import chosen_by_list, corners_by_row, each_face, named
from .original import Original
from .records import HEAD, record_at
from .stored_face import StoredFace

_GROUP_BYTES, _NAME = 44, slice(4, 12)
# Of a face. A mesh has them 4 bytes later.
_FLAGS, _TERRAIN = slice(44, 48), 0x80000000
_CODES = {
    "an infrared colour": slice(12, 16),
    "a surface material code": slice(32, 34),
    "a feature ID": slice(34, 36),
    "an infrared material": slice(36, 40),
}


def delete_faces(fix: DeleteFaces, fault: Fault, original: Original) -> Patch:
    deleter = _Deleter(fix, original)
    edits = each_face(fault, original, deleter.edits)
    what = named(original.scene, list(edits))
    if deleter.has_cut_a_mesh:
        description = f"delete the {'copied' if fix.originals else 'empty'} parts of {what}"
    else:
        description = f"delete {what} {'copied from others' if fix.originals else 'without area'}"
    return Patch(description, [edit for some in edits.values() for edit in some] + deleter.empty_subface_brackets())


class _Deleter:
    def __init__(self, fix: DeleteFaces, original: Original) -> None:
        self._fix, self._scene, self._index = fix, original.scene, original.index
        self._wanted, self._corners = original.wanted_nodes, corners_by_row(original.scene, fix.corners)
        self._ends: dict[int, int] = {}  # of the rows of the faces that leave nothing behind, by their first
        self.has_cut_a_mesh = False

    def edits(self, row: int, face: StoredFace) -> list[Edit]:
        primitives, index = self._scene.primitives, self._index
        if self._wanted and primitives.names[row] in self._wanted:
            raise CannotFixError(f'another file asks for the face "{primitives.names[row]}"')
        if self._fix.originals and (name := self._wanted_above.get(int(primitives.node[row]))):
            raise CannotFixError(f'another file asks for the node "{name}", and would lose the copy in it')
        if self._fix.originals and (what := self._only_in_copy(row)):
            raise CannotFixError(f"the copy has {what} that the earlier face lacks")
        if face.opcodes[0] == Op.MESH:
            parts = [each for each, chosen in chosen_by_list(face, self._corners[row]) if chosen]
            if len(parts) < len(face.lists):
                self.has_cut_a_mesh = True
                return [each.replaced_by(b"") for each in parts]
        if face.has_subfaces:
            raise CannotFixError("the face has subfaces")
        if face.holds_palettes:
            raise CannotFixError("a palette stands among the records of the face")
        deletion = index.deletion(face.first, face.end)
        if self._parent_of(face) in self._counting_children:
            group = HEAD.pack(Op.GROUP, _GROUP_BYTES) + deletion.old[_NAME]
            return [deletion._replace(new=group.ljust(_GROUP_BYTES, b"\0"))]
        self._ends[face.first] = face.end
        return [deletion]

    def empty_subface_brackets(self) -> list[Edit]:
        """The deletions of the pushes and pops that have no subface left between them."""
        index, edits = self._index, []
        for first, end in self._ends.items():
            if index.opcodes[first - 1] == Op.PUSH_SUBFACE:
                pop = end
                while pop in self._ends:
                    pop = self._ends[pop]
                if index.opcodes[pop] == Op.POP_SUBFACE:
                    edits += [index.record(row).replaced_by(b"") for row in (first - 1, pop)]
        return edits

    def _only_in_copy(self, row: int) -> str | None:
        own, kept = self._undrawn_data(row), self._undrawn_data(self._fix.originals[row])
        return next((what for what, value in own.items() if value and value != kept[what]), None)

    def _undrawn_data(self, row: int) -> dict[str, int | str]:
        """What sensors and the simulation read from a face."""
        primitives = self._scene.primitives
        record = record_at(self._index.data, int(primitives.position[row]))
        fields = record.stored[4:] if record.opcode == Op.MESH else record.stored
        return {
            **{what: int.from_bytes(fields[place]) for what, place in _CODES.items()},
            "a terrain flag": int.from_bytes(fields[_FLAGS]) & _TERRAIN,
            "a comment": primitives.comments.get(row, ""),
        }

    def _parent_of(self, face: StoredFace) -> int:
        """Its offset."""
        hierarchy = self._index.hierarchy
        return self._index.offsets[int(hierarchy.row[hierarchy.parent[hierarchy.owner[face.first]]])]

    @cached_property
    def _counting_children(self) -> set[int | None]:
        """The offsets of the nodes that know a child by its number: by a mask's bit, a frame, or a side of a plane."""
        records = self._index.records
        nodes = filter(is_selector, self._scene.nodes)
        return {*(node.position for node in nodes), *records.offset[records.rows(SEPARATING_PLANE)].tolist()}

    @cached_property
    def _wanted_above(self) -> dict[int, str]:
        """By node: the name of one that holds it, or is it, and that another file asks for."""
        found: dict[int, str] = {}
        for index in self._scene.parents_first() if self._wanted else ():
            node = self._scene.nodes[index]
            if node.name in self._wanted:
                found[index] = node.name
            if index in found:
                found.update(dict.fromkeys(node.children, found[index]))
        return found
