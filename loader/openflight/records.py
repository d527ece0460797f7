"""A file's records as columns, and the reading of fields out of many of them at once."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...schema.arrays import is_among
from ...schema.base import Array
from ...schema.faults import Fault, Place
from ...schema.fixes import Fix, NoFix
from ...schema.settings import DEFAULT_TEXT_ENCODING
from .batches import in_batches, is_one_batch, rows_where
from .layouts import Layout
from .opcodes import NAMES, Op, name_of

PADDING = 2048  # zeros after the data, so that a whole layout can be fetched for a short record at the very end
REPAIR_HELP = "restore the file from a good copy, or export it again"
NO_ROWS = np.zeros(0, np.int64)


def text(raw: bytes | bytearray, encoding: str) -> str:
    """The format says ASCII, and editors on Windows wrote their own code page. Junk may follow the NUL."""
    return raw.partition(b"\0")[0].decode(encoding, "replace")  # a short field may end inside a character


@lru_cache(maxsize=256)
def _with_raw_type(dtype: np.dtype[np.void] | str) -> tuple[np.dtype[Any], np.dtype[np.void]]:
    """Values are fetched as raw bytes: one copy each, where NumPy would otherwise go field by field."""
    kind = np.dtype(dtype)
    return kind, np.dtype((np.void, kind.itemsize))


@dataclass
class Records:
    """A row per record. A continued record is one row, whose joined bytes lie past the end of the file's own."""

    data: memoryview
    opcode: Array
    offset: Array  # in the file
    start: Array  # in `data`
    length: Array  # 16 bits, unless some record is continued
    opcode_counts: dict[int, int]  # of the whole file, the records that have no row included
    faults: list[Fault] = field(default_factory=list)
    complete: bool = True
    text_encoding: str = DEFAULT_TEXT_ENCODING
    garbled: bool = False  # the records end in junk, so the last ones may hold some too

    def __len__(self) -> int:
        return len(self.opcode)

    def text(self, raw: bytes | bytearray) -> str:
        return text(raw, self.text_encoding)

    def as_fields(self, record: Array) -> dict[str, Any]:
        """One structured value as plain Python, with its strings decoded."""
        return self.all_as_fields(np.asarray(record).reshape(1))[0]

    def all_as_fields(self, values: Array) -> list[dict[str, Any]]:
        if not len(values):
            return []
        names = values.dtype.names or ()
        columns = [
            map(self.text, column.tolist()) if column.dtype.kind == "S" else column.tolist()
            for column in map(values.__getitem__, names)
        ]
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]

    def texts(self, rows: Array) -> list[str]:
        """Of records that hold nothing else."""
        spans = zip(self.start[rows].tolist(), self.length[rows].tolist(), strict=True)
        return [text(bytes(self.data[start + 4 : start + length]), self.text_encoding) for start, length in spans]

    def keep(self, rows: Array | slice) -> None:
        self.opcode, self.length = self.opcode[rows], self.length[rows]
        self.offset, self.start = self.offset[rows], self.start[rows]

    def has(self, *opcodes: int) -> bool:
        """Whether the file has any, if only in a private block."""
        return not self.opcode_counts.keys().isdisjoint(opcodes)

    def rows(self, *opcodes: int, start: int = 0) -> Array:
        present = self.opcode_counts.keys() & opcodes
        if not present:
            return NO_ROWS
        rows = rows_where(is_among(self.opcode[start:], present))
        return rows + start if start else rows

    @cached_property
    def first_push(self) -> int:
        """Its row, or else the number of rows."""
        is_push = self.opcode == Op.PUSH_LEVEL.value
        first = int(is_push.argmax())
        return first if is_push[first] else len(self)

    def by_name(self, rows: Array) -> dict[str, Array]:
        """Some rows, by the name of their kind of record."""
        if not len(rows):
            return {}
        opcodes = self.opcode[rows]
        names = {opcode: name_of(opcode) for opcode in set(opcodes.tolist())}
        return {
            name: rows[np.isin(opcodes, [opcode for opcode in names if names[opcode] == name])]
            for name in sorted(set(names.values()))
        }

    def gather(self, dtype: np.dtype[np.void] | str, positions: Array) -> Array:
        """The values that begin at some byte positions, aligned or not."""
        kind, raw = _with_raw_type(dtype)
        every_position = np.ndarray(len(self.data) - raw.itemsize + 1, raw, self.data, 0, (1,))
        values: Array = every_position[positions.astype(np.intp, copy=False)].view(kind)
        return values

    def read_at(self, layout: Layout, positions: Array, lengths: Array) -> Array:
        if not len(positions):
            return np.zeros(0, layout.dtype)
        fields = self.gather(layout.dtype, positions)
        shortest = int(lengths[lengths.argmin()])
        if shortest < layout.dtype.itemsize:
            for name, end in layout.ends.items():
                if end > shortest:
                    fields[name][lengths < end] = layout.defaults[name]
        return fields

    def read(self, layout: Layout, rows: Array) -> Array:
        if not len(rows):
            return np.zeros(0, layout.dtype)
        return self.read_at(layout, self.start.take(rows), self.length.take(rows))

    def read_columns(self, layout: Layout, positions: Array, lengths: Array, *names: str) -> dict[str, Array]:
        """As `read_at`, for very many records: the fields named, or all, each together in native byte order."""
        if is_one_batch(len(positions)):
            whole = self.read_at(layout, positions, lengths)
            return {name: whole[name].astype(layout.native[name].base) for name in names or layout.native}
        columns = {name: np.empty(len(positions), layout.native[name]) for name in names or layout.native}

        def read(batch: slice) -> None:
            fields = self.read_at(layout, positions[batch], lengths[batch])
            for name, column in columns.items():
                column[batch] = fields[name]

        in_batches(read, len(positions))
        return columns

    def read_one(self, layout: Layout, row: int) -> tuple[Any, ...]:
        if self.length[row] < layout.dtype.itemsize:
            fields = self.read(layout, np.array([row]))
        else:
            fields = np.frombuffer(self.data, layout.dtype, 1, int(self.start[row]))
        values: tuple[Any, ...] = fields.item()
        return values

    def body(self, row: int, skip: int = 4) -> bytes:
        start = int(self.start[row])
        return bytes(self.data[start + skip : start + int(self.length[row])])

    def place(self, row: int, node: int | None = None) -> Place:
        return Place(position=int(self.offset[row]), length=self.stored_length(row), node=node)

    def stored_length(self, row: int) -> int:
        """Without continuations."""
        offset = int(self.offset[row])
        return int.from_bytes(self.data[offset + 2 : offset + 4])

    def stored_lengths(self, rows: Array) -> Array:
        if Op.CONTINUATION in self.opcode_counts:
            return self.gather(">u2", self.offset[rows] + 2).astype(np.uint16)
        lengths: Array = self.length[rows]
        return lengths

    def report(
        self,
        rule: str,
        rows: Array | list[int],
        message: str,
        help: str,
        *,
        cause: str,
        nodes: Array | None = None,
        fix: Fix | NoFix | None = None,
    ) -> None:
        """Note a fault at some records. `nodes` has the node that each is part of."""
        owners = [None] * len(rows) if nodes is None else nodes.tolist()
        places = tuple(map(self.place, map(int, rows), owners))
        self.faults.append(Fault(rule=rule, cause=cause, message=message, help=help, places=places, fix=fix))

    def report_damage(self, rows: Array, complaint: str, *, cause: str) -> None:
        """Note that records of one kind are wrong inside, though the file can be read on."""
        if len(rows):
            kind = name_of(self.opcode[rows[0]])
            message = f"{kind} record {complaint}"
            self.report("damaged-record", rows, message, REPAIR_HELP, cause=f"{kind} record {cause}")

    @property
    def is_well_formed(self) -> bool:
        """If not, where a record stands says nothing of where its author put it."""
        return self.complete and all(fault.rule != "unbalanced-hierarchy" for fault in self.faults)

    @property
    def counts_by_name(self) -> dict[str, int]:
        counts: dict[str, int] = {}
        for opcode, count in self.opcode_counts.items():
            if name := NAMES.get(opcode):
                counts[name] = counts.get(name, 0) + count
        return counts
