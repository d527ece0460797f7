"""Whether a file that ends with pushes open lacks only its last pops. Adding them must not hide a greater loss."""

import numpy as np

from ...schema.faults import Fault
from ...schema.fixes import AppendPops, NoFix
from . import layouts
from .database import Database
from .opcodes import REFERENCES, ROLES, Op, Role, name_of
from .vertices import listed_offsets

_BLOCK_BYTES = 4096  # a copy that is interrupted stops after a whole block
_LISTS = (Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST)
_LAST_RECORDS = (Op.POP_LEVEL, Op.POP_SUBFACE, *_LISTS, Op.UV_LIST, *layouts.OLD_VERTICES)
_LEAVES = (Op.EXTERNAL_REFERENCE, *REFERENCES)
# What is drawn depends on whether a node is inside one of these or beside it.
_CONTROLS = (Op.LEVEL_OF_DETAIL, Op.OLD_LEVEL_OF_DETAIL, Op.DEGREE_OF_FREEDOM, Op.SWITCH)


def with_fix_for_pops(fault: Fault, database: Database) -> Fault:
    if (fault.rule, fault.cause) != ("unbalanced-hierarchy", "open push"):
        return fault
    records, pushes = database.records, database.hierarchy.open_pushes
    fix: AppendPops | NoFix
    if sign := _sign_of_cut(database):
        fix = NoFix(reason=f"the file seems to be cut off: {sign}")
    elif sign := _sign_of_earlier_loss(database):
        fix = NoFix(reason=f"a pop seems to be missing in the middle of the file: {sign}")
    else:
        opcodes = tuple(int(records.opcode[row]) + 1 for row in reversed(pushes))
        fix = AppendPops(opcodes=opcodes, length=8 if records.length[pushes[0]] == 8 else 4)
    return fault.model_copy(update={"fix": fix})


def _sign_of_cut(database: Database) -> str | None:
    records, hierarchy = database.records, database.hierarchy
    last = int(records.opcode[-1])
    ends_in_leaf = hierarchy.opcode[hierarchy.owner[-1]] in _LEAVES and ROLES[last] != Role.PUSH
    if last not in _LAST_RECORDS and not ends_in_leaf:
        return f"it ends after the {name_of(last)} record"
    if len(database.primitives) < np.count_nonzero(hierarchy.is_primitive):
        return "its last face is not whole"
    if (records.offset[-1] + records.stored_length(len(records) - 1)) % _BLOCK_BYTES == 0:
        return f"its size is a multiple of {_BLOCK_BYTES:,} bytes"
    if _has_vertices_without_faces(database):
        return "it has vertices that no face uses"
    return None


def _has_vertices_without_faces(database: Database) -> bool:
    records = database.records
    heads, rows = records.rows(Op.VERTEX_PALETTE), records.rows(*layouts.VERTICES)
    if not len(heads):
        return False
    in_lists, _ = listed_offsets(records, records.rows(*_LISTS))
    is_used = np.isin(records.offset[rows] - records.offset[heads[0]], in_lists)
    used, unused = rows[is_used], rows[~is_used]
    # Spare vertices without UVs or normals, say, in the places of those in use are not what is left of other faces.
    if np.isin(records.opcode[unused], records.opcode[used]).any():
        return True
    unused_places, used_places = (records.gather("S24", records.start[some] + 8) for some in (unused, used))
    return not np.isin(unused_places, used_places).all()


def _sign_of_earlier_loss(database: Database) -> str | None:
    """A node that lacks its pop takes its later siblings for children, and so do all the nodes above it."""
    records, hierarchy = database.records, database.hierarchy
    parent, is_primitive = hierarchy.parent, hierarchy.is_primitive
    subface_pushes = np.cumsum(records.opcode == Op.PUSH_SUBFACE) - np.cumsum(records.opcode == Op.POP_SUBFACE)
    depth = subface_pushes[hierarchy.row]
    if (is_primitive[parent] & (depth == depth[parent])).any():
        return "a face holds other nodes"
    if ((hierarchy.opcode[parent] == Op.OBJECT) & ~is_primitive).any():
        return "an object holds more than faces"
    with_matrix = set(hierarchy.owner[records.rows(Op.MATRIX)].tolist())
    last_nodes, primary = set(), len(parent) - 1
    while primary := int(parent[primary]):
        # Groups within a plain group are usual, unless they follow its faces or objects.
        holds_geometry = is_primitive[primary + 1] or hierarchy.opcode[primary + 1] == Op.OBJECT
        if hierarchy.opcode[primary] in _CONTROLS or primary in with_matrix or holds_geometry:
            last_nodes.add(primary)
    is_of_same_kind = (hierarchy.opcode == hierarchy.opcode[parent]) & ~is_primitive
    is_first_child = parent == np.arange(len(parent)) - 1
    suspects = np.flatnonzero(np.isin(parent, list(last_nodes)) & is_of_same_kind & ~is_first_child)
    if len(suspects):
        kind = name_of(hierarchy.opcode[suspects[0]])
        return f"a {kind} near the end may belong beside the {kind} that holds it"
    return None
