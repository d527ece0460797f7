"""The slots of every block of a transmittal, numbered in one run: their classes, and where their bytes lie.

A slot's number is the id of its object. The first few ids stand for what a reference may lead to instead.
"""

import numpy as np

from ...schema import limits
from ...schema.arrays import ranges, spread, starts_of
from ...schema.base import Array
from ...schema.faults import Fault, Place, refusal
from .blocks import BlockError, ContentFile, opened
from .classes import ABSENT, FIRST_STORAGE, UNKNOWN
from .cursors import PADDING, BatchCursor, Cursor, MalformedError
from .root import RESTORE, Root

NOTHING = 0
LOST = 1  # in a block that could not be read
DANGLING = 2  # an empty slot, or none at all
FIRST_FOREIGN = 3  # then one id for each entry of the root's foreign object list

_DATA_AT = 293  # in a block, after its header and its class table
_CLASS_WORDS, _CODE_BITS = 72, 9
_CODE_MASK = 2**_CODE_BITS - 1
_CONTINUING = bytes(range(0x80, 0x100))


class Slots:
    def __init__(self, root: Root, files: list[ContentFile]) -> None:
        self.order, self.first_object = root.order, FIRST_FOREIGN + len(root.foreign)
        self.stored = [block for file in files for block in file.blocks]
        self.faults: list[Fault] = []
        self.data = bytearray()  # the blocks that hold objects, end to end
        self._first_block = starts_of(np.array([len(file.blocks) for file in files], np.int64))
        self._class_tables, self._slot_tables = bytearray(), bytearray()
        rows = [row for number, file in enumerate(files) for row in self._read_file(number, file)]
        block_address, self._counts, self.block_at, data_end, table_at = np.array(rows, np.int64).reshape(-1, 5).T
        self.data += bytes(PADDING)
        self.bytes = np.frombuffer(self.data, np.uint8)
        self._first_slot = starts_of(self._counts) + self.first_object
        if self._first_slot[-1] > limits.STF_OBJECTS:
            message = f"the transmittal has more than {limits.STF_OBJECTS:,} objects"
            raise refusal("limit-exceeded", message, "divide it into several transmittals")

        block, slot = spread(np.zeros(len(rows), np.int64), self._counts)
        start = self._offsets(table_at)
        code = np.where(start < _DATA_AT, ABSENT, np.maximum(self._codes(block, slot), UNKNOWN))
        end = _ends(block, start, data_end[block])
        shift = self.block_at[block]
        self.code, self.address, self.start, self.end = (
            np.concatenate([np.zeros(self.first_object, column.dtype), column])
            for column in (code.astype(np.int16), block_address[block] | slot, start + shift, end + shift)
        )
        self.code[LOST : self.first_object] = UNKNOWN

    def _read_file(self, number: int, file: ContentFile) -> list[tuple[int, ...]]:
        rows: list[tuple[int, ...]] = []
        broken: dict[tuple[str, str], list[int]] = {}  # by cause and complaint
        with opened(file.path) as stream:
            for index, block in enumerate(file.blocks):
                address = number << 32 | index << 16
                try:
                    rows.append((address, *self._add_block(block.read(stream))))
                except (BlockError, MalformedError) as error:
                    if isinstance(error, BlockError):
                        cause, complaint = error.cause, str(error)
                    else:
                        cause, complaint = "has no valid slot table", "has no valid slot table"
                    broken.setdefault((cause, complaint), []).append(address)
                    self._class_tables += bytes(4 * _CLASS_WORDS)
                    rows.append((address, 0, 0, 0, 0))
        for (cause, complaint), addresses in broken.items():
            fault = Fault(
                rule="damaged-record",
                cause=f"a block of content file {file.name} {cause}",
                message=f"a block of content file {file.name} {complaint}",
                help=RESTORE,
                places=tuple(Place(position=address, label=file.name) for address in addresses),
            )
            self.faults.append(fault)
        return rows

    def _add_block(self, block: bytes) -> tuple[int, int, int, int]:
        """Its number of slots, where it is kept, where its objects end, and where its slot table is kept."""
        header = Cursor(block, self.order)
        table_at, last_slot = header.integers("IB")
        words = np.frombuffer(header.take(4 * _CLASS_WORDS), f"{self.order}u4").astype(">u4").tobytes()
        count = last_slot + 1
        table = block[table_at : table_at + 5 * count]
        if table_at < _DATA_AT or len(table.translate(None, _CONTINUING)) < count:
            raise MalformedError
        row = count, len(self.data), table_at, len(self._slot_tables)
        self._class_tables += words
        self._slot_tables += table
        if not _is_all_storage(words, count):  # texels are read again if they are wanted, and table cells never
            self.data += memoryview(block)[:table_at]
        if len(self.data) > limits.STF_BYTES:
            message = f"the transmittal's objects take more than {limits.STF_BYTES:,} bytes"
            raise refusal("limit-exceeded", message, "divide it into several transmittals")
        return row

    def _codes(self, block: Array, slot: Array) -> Array:
        bit = slot * _CODE_BITS
        cursor = BatchCursor(
            np.frombuffer(self._class_tables + b"\0\0", np.uint8), ">", block * 4 * _CLASS_WORDS + bit // 8
        )
        shift = 16 - _CODE_BITS - bit % 8
        codes: Array = (cursor.flags(2) >> shift) & _CODE_MASK
        return codes

    def _offsets(self, table_at: Array) -> Array:
        """Each number starts where a table does, or after a byte that ends a number."""
        tables = np.frombuffer(self._slot_tables + bytes(PADDING), np.uint8)
        last_bytes = np.flatnonzero(tables < 0x80)
        nth = ranges(np.searchsorted(last_bytes, table_at), self._counts)
        starts = np.maximum(np.concatenate([[0], last_bytes + 1])[nth], np.repeat(table_at, self._counts))
        return BatchCursor(tables, self.order, starts).uvar()

    def find(self, file: Array, block: Array, slot: Array) -> Array:
        """The ids at some addresses."""
        ids = np.full(len(file), DANGLING, np.int32)
        blocks_in = np.append(np.diff(self._first_block), 0)
        inside = np.flatnonzero((block >= 0) & (block < blocks_in[np.minimum(file, len(blocks_in) - 1)]))
        index, slot = self._first_block[file[inside]] + block[inside], slot[inside]
        count = self._counts[index]
        found = np.where(slot < count, self._first_slot[index] + slot, np.where(count, DANGLING, LOST))
        ids[inside] = np.where(self.code[found] == ABSENT, DANGLING, found)
        return ids

    def block_of(self, id: int) -> int:
        """An index into `stored` and `block_at`."""
        return int(np.searchsorted(self._first_slot, id, side="right")) - 1


def _is_all_storage(class_table: bytes, count: int) -> bool:
    bits, size = int.from_bytes(class_table, "big"), 8 * len(class_table)
    shifts = (size - _CODE_BITS * (slot + 1) for slot in range(count))
    return all(((bits >> shift) & _CODE_MASK) >= FIRST_STORAGE for shift in shifts)


def _ends(block: Array, start: Array, data_end: Array) -> Array:
    """No lengths are stored: an object may take all the room up to the next one in its block."""
    order = np.argsort(block << 32 | start, kind="stable")
    earlier, later = order[:-1], order[1:]
    end = data_end.copy()
    end[earlier] = np.where(block[earlier] == block[later], np.minimum(start[later], end[earlier]), end[earlier])
    return end
