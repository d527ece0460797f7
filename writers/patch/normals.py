"""Changing the normals of some corners, without changing those of other faces that share their vertices."""

import struct
from collections import Counter

from ...loader.openflight import layouts
from ...loader.openflight.opcodes import Op
from ...loader.openflight.vertices import listed_offsets, pool_dtype
from ...schema.base import Vector
from .edits import CannotFixError, Edit
from .palettes import vertex_palette_length
from .records import HEAD, Record, RecordIndex, record_at
from .stored_face import CornerList, StoredFace

_NORMAL, _OLD_NORMAL = struct.Struct(">3f"), struct.Struct(">3i")
# Offsets in a record's body.
_FLAGS, _NORMAL_OFFSET, _OLD_NORMAL_OFFSET, _POOL_VERTICES = 2, 28, 16, 8
_FROZEN = 0x40  # in the first byte of the flags
_MOST_PALETTE_BYTES = 2**31 - 1


class NormalEditor:
    """It changes the entries of the faces' lists, which are to be written only after `edits` has been called."""

    def __init__(self, index: RecordIndex, suits_all_users: bool) -> None:
        self._index, self._suits_all_users = index, suits_all_users
        self._palette = index.offsets[index.vertex_palette[0]] if len(index.vertex_palette) else 0  # its offset
        self._pools: list[Edit] = []
        # By a palette vertex's offset, and then by the normal that they want: corners, each in its list.
        self._wishes: dict[int, dict[bytes, list[tuple[CornerList, int]]]] = {}

    def set(self, face: StoredFace, normals: dict[int, Vector]) -> None:
        """By corner, counted through all the lists. Raises CannotFixError, and then changes nothing."""
        if not normals:
            return
        corners = [(each, number) for each in face.lists for number in range(len(each.entries))]
        wishes = [(*corners[corner], normal) for corner, normal in normals.items()]
        if pool := face.record(Op.LOCAL_VERTEX_POOL):
            self._set_in_pool(pool, wishes)
            return
        listed = [wish for wish in wishes if wish[0].record.opcode not in layouts.OLD_VERTICES]
        offsets = [int.from_bytes(owner.entries[number][:4]) for owner, number, _ in listed]
        flags = (self._index.data[self._palette + offset + HEAD.size + _FLAGS] for offset in offsets)
        if not self._suits_all_users and any(each & _FROZEN for each in flags):
            raise CannotFixError("the normal is frozen")
        for offset, (owner, number, normal) in zip(offsets, listed, strict=True):
            self._wishes.setdefault(offset, {}).setdefault(_NORMAL.pack(*normal), []).append((owner, number))
        for owner, _, normal in wishes:
            if owner.record.opcode in layouts.OLD_VERTICES:
                stored = _OLD_NORMAL.pack(*(min(round(value * 2**30), 2**31 - 1) for value in normal))
                owner.entries[0] = _with(owner.entries[0], _OLD_NORMAL_OFFSET, stored)

    def _set_in_pool(self, pool: Record, wishes: list[tuple[CornerList, int, Vector]]) -> None:
        body = bytearray(pool.body)
        dtype = pool_dtype(int.from_bytes(body[4:8]))
        if not dtype.fields or "normal" not in dtype.fields:
            raise CannotFixError("the mesh has more than one vertex pool")
        first = _POOL_VERTICES + dtype.fields["normal"][1]
        for owner, number, normal in wishes:
            _NORMAL.pack_into(body, first + dtype.itemsize * int.from_bytes(owner.entries[number]), *normal)
        self._pools.append(pool.replaced_by(pool.with_body(body)))

    def edits(self) -> list[Edit]:
        """Those of the pools and the palette. A copy goes after the last vertex, so that no offset changes."""
        if not self._wishes:
            return self._pools
        index, uses = self._index, self._uses()
        last = index.record(int(index.vertex_palette[-1]))
        length = last.end - self._palette
        edits, copies = list(self._pools), []
        for offset, by_normal in self._wishes.items():
            vertex = record_at(index.data, self._palette + offset)
            is_free = self._suits_all_users or uses[offset] == sum(map(len, by_normal.values()))
            for normal, corners in by_normal.items():
                changed = vertex.with_body(_with(vertex.body, _NORMAL_OFFSET, normal))
                if is_free:
                    edits.append(vertex.replaced_by(changed))
                    is_free = False
                    continue
                for owner, number in corners:
                    owner.entries[number] = _with(owner.entries[number], 0, length.to_bytes(4))
                copies.append(changed)
                length += len(changed)
        if length > _MOST_PALETTE_BYTES:
            raise CannotFixError("the vertex palette would be too long")
        if copies:
            edits.append(Edit(last.end, b"", b"".join(copies)))
        # Even if it stays the same: two patches that both change vertices must overlap, so that they take turns.
        return [*edits, vertex_palette_length(index.data, record_at(index.data, self._palette), length)]

    def _uses(self) -> Counter[int]:
        """By offset. Light points and morph targets count."""
        records = self._index.records
        offsets, _ = listed_offsets(records, records.rows(Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST))
        return Counter(offsets.tolist())


def _with(data: bytes, offset: int, new: bytes) -> bytes:
    return data[:offset] + new + data[offset + len(new) :]
