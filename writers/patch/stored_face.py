"""The records of one face or mesh, with its corners in a form that can be changed and written back."""

from dataclasses import dataclass, field
from functools import cached_property

from ...loader.openflight import layouts
from ...loader.openflight.opcodes import LINKAGE_PALETTE, ROLES, Op, Role
from ...loader.openflight.order import PALETTES
from .edits import CannotFixError, Edit
from .records import Record, RecordIndex, record_at

_ROLES: list[int] = ROLES.tolist()
_LISTS = frozenset((Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST, Op.MESH_PRIMITIVE, *layouts.OLD_VERTICES))
_NOT_PARTS = frozenset((*PALETTES, *layouts.VERTICES, LINKAGE_PALETTE))
_BRACKETS = {Op.PUSH_LEVEL.value: 1, Op.POP_LEVEL.value: -1}
_VERTEX_FIELDS = {Op.PUSH_EXTENSION.value: 22, Op.POP_EXTENSION.value: 22, Op.PUSH_ATTRIBUTE.value: 4}
_NO_VERTEX = b"\xff\xff"
_MESH_HEAD, _LAYER_MASK, _UV = 8, 4, 8  # in bytes


def layer_bits(record: Record) -> int:
    """Of a multitexture or UV list record."""
    return record.body[0] & 0xFE


@dataclass
class CornerList:
    """A vertex list, a morph list, a part of a mesh, or an old vertex that stands in its face; and its UV list."""

    record: Record
    uv_record: Record | None
    entries: list[bytes] = field(init=False)  # for each corner; an old vertex is its own entry

    def __post_init__(self) -> None:
        body, self._start = self.record.body, 0
        if self.record.opcode == Op.MESH_PRIMITIVE:
            self._start, size, count = _MESH_HEAD, int.from_bytes(body[2:4]), int.from_bytes(body[4:8])
        elif self.record.opcode in layouts.OLD_VERTICES:
            if not body:
                raise CannotFixError("the face has an empty vertex record")
            size, count = len(body), 1
        else:
            size = 8 if self.record.opcode == Op.MORPH_VERTEX_LIST else 4
            count = len(body) // size
            if size == 4 and count and not any(body[4 * count - 4 :]):
                count -= 1  # padding, as 0 is never a vertex's offset
        self._end = self._start + count * size
        self.entries = [body[at : at + size] for at in range(self._start, self._end, size)]

    @property
    def shape(self) -> int | None:
        return int.from_bytes(self.record.body[:2]) if self.record.opcode == Op.MESH_PRIMITIVE else None

    @property
    def uv_bytes(self) -> int:
        """For each corner."""
        layers = layer_bits(self.uv_record).bit_count() if self.uv_record else 0
        return layers * (2 * _UV if self.record.opcode == Op.MORPH_VERTEX_LIST else _UV)

    @property
    def stored(self) -> bytes:
        return self.record.stored + (self.uv_record.stored if self.uv_record else b"")

    def replaced_by(self, new: bytes) -> Edit:
        return Edit(self.record.offset, self.stored, new)

    def written(self, order: list[int] | None = None) -> bytes:
        """Its records, with the corners that `order` picks from the entries. Nothing, if it picks none."""
        if order is not None and not order:
            return b""
        entries = self.entries if order is None else [self.entries[corner] for corner in order]
        body = self.record.body
        head, tail = body[: self._start], body[self._end :]
        if len(entries) != len(self.entries):
            head, tail = head and head[:4] + len(entries).to_bytes(4), bytes(-len(b"".join(entries)) % 4)
        return self.record.with_body(head + b"".join(entries) + tail) + self._uvs(order)

    def _uvs(self, order: list[int] | None) -> bytes:
        if self.uv_record is None:
            return b""
        body, size = self.uv_record.body, self.uv_bytes
        if order is None or not size:
            return self.uv_record.stored
        end = _LAYER_MASK + size * len(self.entries)
        if len(body) < end:
            raise CannotFixError("the face's UV list is too short")
        uvs = (body[_LAYER_MASK + size * corner : _LAYER_MASK + size * (corner + 1)] for corner in order)
        return self.uv_record.with_body(body[:_LAYER_MASK] + b"".join(uvs) + body[end:])


class StoredFace:
    """Its rows run from its own record to the pop after its vertices."""

    def __init__(self, index: RecordIndex, offset: int) -> None:
        self._index, opcodes = index, index.opcodes
        self.first = index.row_at(offset)
        self.end, depth = self.first + 1, 0
        while self.end < len(opcodes):
            opcode = opcodes[self.end]
            if _ROLES[opcode] >= Role.PUSH and not depth and opcode != Op.PUSH_LEVEL:
                break
            if _ROLES[opcode] >= Role.PUSH and opcode not in _BRACKETS:
                raise CannotFixError("the face holds other nodes")
            depth += _BRACKETS.get(opcode, 0)
            self.end += 1
            if opcode == Op.POP_LEVEL and not depth:
                break
        self.opcodes = opcodes[self.first : self.end]
        following = self.end
        while following < len(opcodes) and (opcodes[following] in _NOT_PARTS or not _ROLES[opcodes[following]]):
            following += 1
        self._next_opcode = opcodes[following] if following < len(opcodes) else Op.POP_LEVEL
        is_stray = _ROLES[self._next_opcode] == Role.DATA or self._next_opcode == Op.PUSH_LEVEL
        if is_stray and _NOT_PARTS.issuperset(opcodes[self.end : following]):  # an unknown record may be a node
            raise CannotFixError("the face has records after its pop")

    @property
    def has_subfaces(self) -> bool:
        return self._next_opcode == Op.PUSH_SUBFACE

    @property
    def holds_palettes(self) -> bool:
        return not _NOT_PARTS.isdisjoint(self.opcodes)

    def record(self, opcode: int) -> Record | None:
        return self._index.record(self.first + self.opcodes.index(opcode)) if opcode in self.opcodes else None

    @cached_property
    def lists(self) -> list[CornerList]:
        lists: list[CornerList] = []
        for row, opcode in enumerate(self.opcodes, start=self.first):
            if opcode in _LISTS:
                lists.append(CornerList(self._index.record(row), None))
            elif opcode == Op.UV_LIST:
                uvs = self._index.record(row)
                if not lists or lists[-1].record.end != uvs.offset:
                    raise CannotFixError("the face has a UV list that does not follow a vertex list")
                lists[-1].uv_record = uvs
        return lists

    def require_no_vertex_data(self) -> None:
        """Raises CannotFixError if something else may count on the order of its vertices."""
        index = self._index
        if Op.PUSH_LEVEL in self.opcodes:
            inside = self.opcodes[self.opcodes.index(Op.PUSH_LEVEL) :]
            if any(_ROLES[opcode] == Role.UNKNOWN for opcode in inside):
                raise CannotFixError("the face has an unknown record among its vertices")
        if _VERTEX_FIELDS.keys().isdisjoint(index.records.opcode_counts):
            return
        offset = index.offsets[self.first]
        while offset < index.offsets[self.end] and (record := record_at(index.data, offset)).stored:
            at = _VERTEX_FIELDS.get(record.opcode)
            if at and record.stored[at : at + 2] not in (_NO_VERTEX, b""):
                raise CannotFixError("a vendor's data names one of the face's vertices")
            offset = record.end
