"""Splitting a file into records, and saying where and why that stopped working."""

from functools import reduce
from pathlib import Path

import numpy as np

from ...schema import limits
from ...schema.base import Array
from ...schema.faults import Fault, Place, refusal
from ...schema.fixes import DeleteTrailingBytes
from ..files import read_scene_file
from .batches import in_batches, look_up
from .offsets import SWAPPED_POP_OPCODE, follow_records
from .opcodes import LEAST_LENGTHS, NAMES, ROLES, Op, Role, name_of
from .records import PADDING, REPAIR_HELP, Records
from .text_mode import TEXT_MODE_HELP, Transfer, changed_line_ends

_LEAST_HEADER_BYTES = 16
_PRIVATE_BLOCKS = {Op.PUSH_EXTENSION.value: Op.POP_EXTENSION, Op.PUSH_ATTRIBUTE.value: Op.POP_ATTRIBUTE}
# Every runtime joins the continuations of these, or has no use for them. The numbers are of the linkage palette, the
# extension, the convex hull, the name table, adaptive terrain data, the histogram and the extension's strings.
_SAFE_TO_CONTINUE = (Op.LOCAL_VERTEX_POOL, Op.MESH_PRIMITIVE, 90, 100, 107, 114, 116, 119, 153, 154)


def read_padded(path: Path) -> memoryview:
    """A file's bytes, followed by PADDING."""
    # Unlike a bytearray, a large array is not cleared first, and gets huge pages where the system has them.
    return read_scene_file(path, limits.OPENFLIGHT_BYTES, lambda size: np.zeros(size + PADDING, np.uint8).data)


def split_records(data: memoryview) -> Records:
    """`data` is the file followed by PADDING. Continuations are joined, and editors' private blocks left out."""
    size = len(data) - PADDING
    _require_header(data, size)
    offsets, opcodes, stop = follow_records(data, size)
    lengths = _lengths_between(offsets, stop)
    swapped = (opcodes == SWAPPED_POP_OPCODE).nonzero()[0]
    if len(swapped):
        opcodes[swapped[lengths[swapped] == 4]] = Op.POP_LEVEL.value
    records = Records(data, opcodes, offsets, offsets, lengths, opcode_counts={})
    transfer = changed_line_ends(records, stop, size)
    headers = (opcodes == Op.HEADER.value).nonzero()[0]
    if len(headers) > 1 and lengths[headers[1]] >= _LEAST_HEADER_BYTES:
        message = "a second header record follows; two files may have been joined, and only the first is read"
        _give_up(records, "damaged-record", message, records.place(headers[1]))
        records.keep(slice(headers[1]))
    elif stop < size:
        _explain_stop(records, stop, size)
    if transfer:
        _blame_transfer(records, transfer)
    records.opcode_counts = _count_opcodes(records.opcode)
    if stop == size and records.complete:
        _check_vertex_palette_is_whole(records, size)
    _join_continuations(records)
    _drop_private_blocks(records)
    if Op.CONTINUATION in records.opcode_counts:
        _report_continued(records)
    too_short = (records.length < look_up(LEAST_LENGTHS, records.opcode)).nonzero()[0]
    for opcode in set(records.opcode[too_short].tolist()):
        complaint = "is too short to hold its fields"
        cause = "is too short to hold its fields"
        records.report_damage(too_short[records.opcode[too_short] == opcode], complaint, cause=cause)
    return records


def _lengths_between(offsets: Array, stop: int) -> Array:
    lengths = np.empty(len(offsets), np.uint16)
    np.subtract(offsets[1:], offsets[:-1], out=lengths[:-1], casting="unsafe")
    lengths[-1] = stop - offsets[-1]
    return lengths


def _count_opcodes(opcodes: Array) -> dict[int, int]:
    size = int(opcodes.max()) + 1
    counts = reduce(np.add, in_batches(lambda batch: np.bincount(opcodes[batch], minlength=size), len(opcodes)))
    present = counts.nonzero()[0]
    return dict(zip(present.tolist(), counts[present].tolist(), strict=True))


def _require_header(data: memoryview, size: int) -> None:
    opcode, length = int.from_bytes(data[:2]), int.from_bytes(data[2:4])
    if opcode != Op.HEADER or length < _LEAST_HEADER_BYTES:
        message = f"this is not an OpenFlight file: it starts with bytes {data[: min(size, 4)].hex(' ')}, not a header"
        help = "scenelint reads OpenFlight (.flt), SEDRIS STF (.stf) and its own scene XML (.xml)"
        raise refusal("unreadable-file", message, help)
    if length > size:
        message = f"the file is cut off inside its header record, after {size} of {length} bytes"
        raise refusal("damaged-record", message, REPAIR_HELP)


def _explain_stop(records: Records, stop: int, size: int) -> None:
    """Drop what cannot be trusted, and record the one cause."""
    data = records.data
    # After a wrong length, the bytes that follow pass for records by chance until one of them fails.
    roles = ROLES[records.opcode]
    valid = (roles != Role.UNKNOWN) & (records.length >= LEAST_LENGTHS[records.opcode])
    last_valid = int(np.flatnonzero(valid)[-1])
    if last_valid + 1 < len(records) and not _opens_a_record(data, stop):
        stop = int(records.offset[last_valid + 1])
        records.keep(slice(last_valid + 1))
    opcode, length = int.from_bytes(data[stop : stop + 2]), int.from_bytes(data[stop + 2 : stop + 4])
    roles = roles[: len(records)]
    pushes, pops = np.count_nonzero(roles == Role.PUSH), np.count_nonzero(roles == Role.POP)
    closed = pops > 0 and pops >= pushes
    if closed and (size - stop < 4 or not _opens_a_record(data, stop)):
        if size - stop >= 4 and np.frombuffer(data[stop:size], np.uint8).any():
            message = f"the {size - stop:,} bytes after the end of the hierarchy are not records"
            places, fix = (Place(position=stop),), DeleteTrailingBytes()
            fault = Fault(rule="trailing-data", cause="", message=message, help=REPAIR_HELP, places=places, fix=fix)
            records.faults.append(fault)
        return
    records.garbled = size - stop >= 4 and (opcode not in NAMES or length < max(4, LEAST_LENGTHS[opcode]))
    if size - stop < 4:
        message = "the file is cut off inside the first four bytes of a record"
    elif opcode not in NAMES:
        before = name_of(records.opcode[-1])
        message = f"the bytes after the last {before} record are not a record (opcode {opcode}, length {length})"
    elif length < max(4, LEAST_LENGTHS[opcode]):
        message = f"{name_of(opcode)} record has an impossible length of {length}, so the rest cannot be read"
    else:
        message = (
            f"the file is cut off inside its last {name_of(opcode)} record, after {size - stop} of its {length} bytes"
        )
    _give_up(records, "damaged-record", message, Place(position=stop, length=min(max(length, 4), size - stop)))


def _opens_a_record(data: memoryview, position: int) -> bool:
    return int.from_bytes(data[position : position + 2]) in NAMES


def _give_up(records: Records, rule: str, message: str, place: Place) -> None:
    records.complete = False
    cause = f"cut short at {place.position}"  # or a baseline that knows a small loss would hide a great one
    records.faults.append(Fault(rule=rule, cause=cause, message=message, help=REPAIR_HELP, places=(place,)))


def _blame_transfer(records: Records, transfer: Transfer) -> None:
    """Whatever the bytes happened to look like after they slipped, this is the one cause."""
    if records.complete:
        records.faults.clear()
        _give_up(records, "damaged-record", transfer.message, records.place(min(transfer.row, len(records) - 1)))
    records.faults[-1] = records.faults[-1].model_copy(update={"message": transfer.message, "help": TEXT_MODE_HELP})
    records.garbled = True
    records.keep(slice(max(transfer.row, 1)))


def _check_vertex_palette_is_whole(records: Records, size: int) -> None:
    """A file cut between or after its vertices has no push yet, and would pass for an empty scene."""
    if Op.PUSH_LEVEL in records.opcode_counts:
        return
    palettes = records.rows(Op.VERTEX_PALETTE)
    if not len(palettes):
        return
    row = int(palettes[0])
    declared, left = int.from_bytes(records.body(row)[:4]), size - int(records.offset[row])
    if declared > left:
        message = f"the file is cut off inside the vertex palette, after {left:,} of its {declared:,} bytes"
        _give_up(records, "damaged-record", message, records.place(row))
    elif declared == left and declared > records.length[row]:
        message = "the file is cut off after the vertex palette: it has vertices, but no node that could use them"
        _give_up(records, "damaged-record", message, records.place(row))


def _join_continuations(records: Records) -> None:
    continuations = records.rows(Op.CONTINUATION)
    if not len(continuations):
        return
    data = bytearray(records.data)
    records.start, records.length = records.start.copy(), records.length.astype(np.uint32)
    for run in np.split(continuations, np.flatnonzero(np.diff(continuations) > 1) + 1):
        head = int(run[0]) - 1
        joined = b"".join([records.body(head, skip=0), *map(records.body, run.tolist())])
        records.start[head], records.length[head] = len(data), len(joined)
        data += joined
    data += bytes(PADDING)
    records.data = memoryview(data)
    records.keep(records.opcode != Op.CONTINUATION)


def _report_continued(records: Records) -> None:
    rows = np.flatnonzero((records.start != records.offset) & (ROLES[records.opcode] != Role.UNKNOWN))
    for name, some in records.by_name(rows[~np.isin(records.opcode[rows], _SAFE_TO_CONTINUE)]).items():
        message = f"{name} record goes on in a continuation record, which some runtimes drop"
        help = "write it as one record, or split what it holds"
        records.report("unportable-continuation", some, message, help, cause=name)


def _drop_private_blocks(records: Records) -> None:
    """Extension and attribute blocks may hold any records, and none of them is part of the scene."""
    brackets = records.rows(*_PRIVATE_BLOCKS, *_PRIVATE_BLOCKS.values())
    if not len(brackets):
        return
    kept = np.ones(len(records), bool)
    first = push = depth = 0
    for row, opcode in zip(brackets.tolist(), records.opcode[brackets].tolist(), strict=True):
        if not depth and opcode in _PRIVATE_BLOCKS:
            first, push, depth = row, opcode, 1
        elif not depth:
            message = f"{name_of(opcode)} record has no push to match"
            cause = f"{name_of(opcode)} record has no push to match"
            place = records.place(row)
            records.faults.append(
                Fault(rule="unbalanced-hierarchy", cause=cause, message=message, help=REPAIR_HELP, places=(place,))
            )
        elif opcode == push:
            depth += 1
        elif opcode == _PRIVATE_BLOCKS[push]:
            depth -= 1
            if not depth:
                kept[first : row + 1] = False
    if depth:
        kept[first:] = False
        if records.complete:
            _give_up(records, "unbalanced-hierarchy", f"{name_of(push)} record is never closed", records.place(first))
    records.keep(kept)
