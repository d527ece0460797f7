"""Records that stand in the wrong place. The scene is read as its author meant it; a runtime is less forgiving."""

import numpy as np

from ...schema.base import Array
from ...schema.fixes import MovePalettes, NoFix, SetVertexPaletteLength
from . import layouts
from .database import Database
from .opcodes import BOUNDING_VOLUMES, EXTENDED_MATERIAL_PARTS, LEAST_LENGTHS, ROLES, Op, Role, name_of
from .records import REPAIR_HELP, Records

# Those that nodes refer to. The numbers are of the sound, line style, light source, mapping, animation and shader ones.
PALETTES = (
    *(Op.COLOUR_PALETTE, Op.TEXTURE_PALETTE, Op.OLD_MATERIAL_TABLE, Op.VERTEX_PALETTE, Op.MATERIAL_PALETTE),
    *(Op.LIGHT_POINT_APPEARANCE, Op.EXTENDED_MATERIAL, *EXTENDED_MATERIAL_PARTS),
    *(93, 97, 102, 112, 129, 133),
)
_DRAWN_ANCILLARIES = (Op.MATRIX, Op.REPLICATE, Op.MULTITEXTURE, Op.VECTOR, Op.LOCAL_VERTEX_POOL)
_ANNOTATIONS = (Op.COMMENT, Op.LONG_ID, Op.INDEXED_STRING, *BOUNDING_VOLUMES)
# The format counts these as nodes, so an annotation may follow one.
_LISTS = (Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST, Op.MESH_PRIMITIVE, *layouts.OLD_VERTICES)


def check_order(database: Database, node_of_primary: Array) -> None:
    records, primaries = database.records, database.hierarchy.row
    first_push = records.first_push
    if len(primaries) == 1 and not records.has(Op.PUSH_LEVEL):
        message = f"the file ends after its {name_of(records.opcode[-1])} record, before any node"
        help = f"if it should not be empty, it was cut off: {REPAIR_HELP}"
        records.report("file-without-nodes", [len(records) - 1], message, help, cause="")
    if len(primaries) > 1 and primaries[1] < first_push:
        message = f"{name_of(records.opcode[primaries[1]])} record stands before the header's push"
        help = "put it and its children inside the header's push and pop"
        records.report("node-before-push", primaries[1:2], message, help, cause="", nodes=node_of_primary[1:2])
    _check_palettes(records, first_push)
    _check_vertex_palette(records, first_push)
    _check_ancillaries(database, first_push, node_of_primary)


def _check_palettes(records: Records, first_push: int) -> None:
    late = records.rows(*PALETTES, start=first_push)
    for name, rows in records.by_name(late).items():
        message = f"{name} record comes after the first push"
        records.report("late-palette", rows, message, "move it before the first push", cause=name, fix=MovePalettes())


def _check_vertex_palette(records: Records, first_push: int) -> None:
    heads = records.rows(Op.VERTEX_PALETTE)
    if len(heads) > 1:
        message = "the file has a second vertex palette, and a vertex list cannot say which it means"
        records.report("split-vertex-palette", heads[1:], message, "merge the two", cause="second palette")
    if len(heads) != 1:
        return
    head = int(heads[0])
    is_vertex = (records.opcode[head:] >= min(layouts.VERTICES)) & (records.opcode[head:] <= max(layouts.VERTICES))
    is_vertex[0] = True
    count = int(np.count_nonzero(is_vertex))  # with the palette record itself
    if is_vertex[:count].all():
        _check_vertex_palette_length(records, head, last=head + count - 1)
        return
    stray = head + int(np.argmin(is_vertex))
    resumed = stray + int(np.argmax(is_vertex[stray - head :]))
    if head < first_push < resumed:
        message = "vertex records come after the first push, apart from their palette"
        help, fix = "move them to the end of the vertex palette", NoFix(reason="the vertex palette is split")
        records.report("late-palette", [resumed], message, help, cause="vertex", fix=fix)
    else:
        message = f"{name_of(records.opcode[stray])} record stands among the vertices of the palette"
        help = "move it before the vertex palette, and correct the offsets in the vertex lists"
        records.report("split-vertex-palette", [stray], message, help, cause="other record")


def _check_vertex_palette_length(records: Records, head: int, last: int) -> None:
    (declared,) = records.read_one(layouts.VERTEX_PALETTE, head)
    actual = int(records.offset[last]) + records.stored_length(last) - int(records.offset[head])
    if declared == actual or (last == head and declared == 0):
        return
    result = "lose the last vertices" if declared < actual else "skip the records that follow it"
    message = f"the vertex palette gives its length as {declared:,} bytes but has {actual:,}, so runtimes {result}"
    help = f"set the length to {actual}, or save the file again from the editor"
    fix = SetVertexPaletteLength(length=actual)
    records.report("wrong-vertex-palette-length", [head], message, help, cause="", fix=fix)


def _check_ancillaries(database: Database, first_push: int, node_of_primary: Array) -> None:
    records, hierarchy = database.records, database.hierarchy
    rows = records.rows(*_DRAWN_ANCILLARIES, *_ANNOTATIONS, start=first_push)
    if not len(rows):
        return
    # Nearly always an unbroken run of them leads back to the primary, and the other records need no look.
    run_starts = np.concatenate([rows[:1], rows[1:][rows[1:] - rows[:-1] > 1]])
    if (hierarchy.row[hierarchy.owners_of(run_starts)] == run_starts - 1).all():
        return
    roles = ROLES[records.opcode]

    def after_a_bracket(chosen: Array, is_landmark: Array) -> Array:
        landmarks = np.flatnonzero(is_landmark)
        before = roles[landmarks[np.searchsorted(landmarks, chosen) - 1]]
        misplaced: Array = chosen[(before == Role.PUSH.value) | (before == Role.POP.value)]
        return misplaced

    rows = rows[records.length[rows] >= LEAST_LENGTHS[records.opcode[rows]]]  # the others are reported as damaged
    is_landmark = roles != Role.DATA.value  # an unknown record may be a node
    is_drawn = np.isin(records.opcode[rows], _DRAWN_ANCILLARIES)
    found = {"misplaced-ancillary": after_a_bracket(rows[is_drawn], is_landmark)}
    is_landmark[records.rows(*_LISTS)] = True
    found["misplaced-annotation"] = after_a_bracket(rows[~is_drawn], is_landmark)
    for rule, misplaced in found.items():
        for name, some in records.by_name(misplaced).items():
            message = f"{name} record follows a push or a pop, so runtimes give it to another node or to none"
            help = "move it to just after the record of its node"
            records.report(rule, some, message, help, cause=name, nodes=node_of_primary[hierarchy.owners_of(some)])
