"""OpenFlight records as they are stored, and the index that finds them."""

import struct
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...loader.openflight import layouts
from ...loader.openflight.framing import split_records
from ...loader.openflight.hierarchy import read_hierarchy
from ...loader.openflight.opcodes import Op
from ...loader.openflight.records import PADDING
from .edits import CannotFixError, Edit

HEAD = struct.Struct(">HH")  # opcode and length
_CONTINUATION = Op.CONTINUATION.to_bytes(2)
_MOST_BYTES = 0xFFFF


class Record(NamedTuple):
    """With its continuations."""

    offset: int
    opcode: int
    stored: bytes
    pieces: list[bytes]  # the body of the record, and then of each continuation

    @property
    def end(self) -> int:
        return self.offset + len(self.stored)

    @property
    def body(self) -> bytes:
        return b"".join(self.pieces)

    def with_body(self, body: bytes | bytearray) -> bytes:
        """It is continued at the same places as before, as far as it reaches."""
        parts, opcode, start = [], self.opcode, 0
        for number, piece in enumerate(self.pieces, start=1):
            end = len(body) if number == len(self.pieces) else min(start + len(piece), len(body))
            if HEAD.size + end - start > _MOST_BYTES:
                raise CannotFixError("a record would be too long")
            if number == 1 or end > start:
                parts += [HEAD.pack(opcode, HEAD.size + end - start), body[start:end]]
            opcode, start = Op.CONTINUATION, end
        return b"".join(parts)

    def replaced_by(self, new: bytes) -> Edit:
        return Edit(self.offset, self.stored, new)


def record_at(data: bytes, offset: int) -> Record:
    pieces: list[bytes] = []
    end = offset
    while not pieces or data.startswith(_CONTINUATION, end):
        length = int.from_bytes(data[end + 2 : end + 4])
        if length < HEAD.size or end + length > len(data):  # junk after the hierarchy, or a little-endian pop
            break
        pieces.append(data[end + HEAD.size : end + length])
        end += length
    return Record(offset, int.from_bytes(data[offset : offset + 2]), data[offset:end], pieces)


def overwritten(data: bytes, offset: int, new: bytes) -> Edit:
    old = data[offset : offset + len(new)]
    if len(old) < len(new):
        raise CannotFixError("the file changed during the run")
    return Edit(offset, old, new)


class RecordIndex:
    """For the fixes that add, move or delete bytes. Raises CannotFixError if the file is not sound enough for that.

    Rows are those of the loader's Records: continuations and vendors' blocks have none.
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.records = split_records(memoryview(data + bytes(PADDING)))
        self.hierarchy = read_hierarchy(self.records)
        if not self.records.is_well_formed:
            raise CannotFixError("the file's pushes and pops do not match")
        heads = self.records.rows(Op.VERTEX_PALETTE)
        self.vertex_palette = np.append(heads, self.records.rows(*layouts.VERTICES))  # its own row comes first
        # An offset in a vertex list counts whatever stands among the vertices.
        if len(heads) > 1 or (np.diff(self.vertex_palette) != 1).any():
            raise CannotFixError("the vertex palette is split")

    @cached_property
    def opcodes(self) -> list[int]:
        opcodes: list[int] = self.records.opcode.tolist()
        return opcodes

    @cached_property
    def offsets(self) -> list[int]:
        """Of each row, and then of the end of the last."""
        offsets: list[int] = self.records.offset.tolist()
        return [*offsets, offsets[-1] + max(len(record_at(self.data, offsets[-1]).stored), HEAD.size)]

    def row_at(self, offset: int) -> int:
        return bisect_left(self.records.offset, offset)  # NumPy would widen the whole column for each search

    def record(self, row: int) -> Record:
        return record_at(self.data, int(self.records.offset[row]))

    def deletion(self, first: int, end: int) -> Edit:
        """Of some rows, with the vendors' blocks that follow them."""
        return Edit(self.offsets[first], self.data[self.offsets[first] : self.offsets[end]], b"")
