"""Fixes to the end of an OpenFlight file."""

import numpy as np

from ...loader.openflight.opcodes import LINKAGE_PALETTE, ROLES, Op, Role
from ...loader.openflight.order import PALETTES
from ...schema.faults import Fault
from ...schema.fixes import AppendPops, DeleteTrailingBytes, DeleteTrailingNodes
from ...schema.wording import counted
from .edits import CannotFixError, Edit, Patch
from .original import Original
from .records import HEAD


def append_pops(fix: AppendPops, fault: Fault, original: Original) -> Patch:
    pops = b"".join(HEAD.pack(opcode, fix.length).ljust(fix.length, b"\0") for opcode in fix.opcodes)
    return Patch(f"add {counted(len(fix.opcodes), 'pop')} at the end", [Edit(len(original.data), b"", pops)])


def delete_trailing_bytes(fix: DeleteTrailingBytes, fault: Fault, original: Original) -> Patch:
    start = fault.places[0].position or 0
    edit = Edit(start, original.data[start:], b"")
    return Patch(f"delete the {len(edit.old):,} bytes after the end of the hierarchy", [edit])


def delete_trailing_nodes(fix: DeleteTrailingNodes, fault: Fault, original: Original) -> Patch:
    index, scene, position = original.index, original.scene, fault.places[0].position or 0
    records, first_node = index.records, index.row_at(position)
    roles = ROLES[records.opcode]
    depth = np.cumsum(roles == Role.PUSH) - np.cumsum(roles == Role.POP)
    first = int(np.flatnonzero(depth[:first_node] == 0)[-1]) + 1  # a second hierarchy starts with its push
    if len(records.rows(*PALETTES, LINKAGE_PALETTE, start=first)):
        raise CannotFixError("a palette follows the trailing nodes")
    is_trailing = index.hierarchy.row >= first
    is_drawn = index.hierarchy.is_primitive | (index.hierarchy.opcode == Op.EXTERNAL_REFERENCE)
    if np.count_nonzero(is_drawn & is_trailing) > np.count_nonzero(is_drawn & ~is_trailing):
        raise CannotFixError("most of the model follows the last pop, so it is the pop that is in the wrong place")
    names = {node.name for node in scene.nodes if (node.position or 0) >= position}
    names.update(scene.primitives.names[row] for row in np.flatnonzero(scene.primitives.position >= position).tolist())
    if wanted := names & original.wanted_nodes:
        raise CannotFixError(f'another file asks for the trailing node "{min(wanted)}"')
    start, nodes = index.offsets[first], counted(int(np.count_nonzero(is_trailing)), "node")
    return Patch(f"delete {nodes} after the end of the hierarchy", [Edit(start, original.data[start:], b"")])
