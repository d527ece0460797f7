"""Fixes to OpenFlight's palettes."""

import numpy as np

from ...loader.openflight import layouts
from ...loader.openflight.opcodes import EXTENDED_MATERIAL_PARTS, ROLES, Op, Role, name_of
from ...schema.faults import Fault
from ...schema.fixes import DeleteTextures, MovePalettes, SetVertexPaletteLength
from ...schema.wording import counted, listed
from .edits import CannotFixError, Edit, Patch
from .original import Original
from .records import HEAD, Record, RecordIndex, overwritten, record_at

_EXTENDED_MATERIAL = (Op.EXTENDED_MATERIAL, *EXTENDED_MATERIAL_PARTS)
_WHOLE_PALETTES = (Op.COLOUR_PALETTE, Op.OLD_MATERIAL_TABLE)


def vertex_palette_length(data: bytes, palette: Record, length: int) -> Edit:
    if len(palette.pieces[0]) < 4:
        raise CannotFixError("the vertex palette record is too short to hold its length")
    return overwritten(data, palette.offset + HEAD.size, length.to_bytes(4))


def set_vertex_palette_length(fix: SetVertexPaletteLength, fault: Fault, original: Original) -> Patch:
    edit = vertex_palette_length(original.data, record_at(original.data, fault.places[0].position or 0), fix.length)
    old = int.from_bytes(edit.old, signed=True)
    return Patch(f"change the length of the vertex palette from {old:,} to {fix.length:,} bytes", [edit])


def move_palettes(fix: MovePalettes, fault: Fault, original: Original) -> Patch:
    index = original.index
    # Not after a node that stands before the first push, whose ancillaries they would split.
    target = 1 + int(np.argmax(ROLES[index.records.opcode[1:]] >= Role.PUSH))
    rows = [index.row_at(place.position or 0) for place in fault.places]
    opcode = index.opcodes[rows[0]]
    what = counted(len(rows), f"{name_of(opcode)} record")
    if opcode == Op.VERTEX_PALETTE:
        rows, what = index.vertex_palette.tolist(), "the vertex palette"
    elif opcode in _EXTENDED_MATERIAL:  # a part belongs to the material before it
        rows = index.records.rows(*_EXTENDED_MATERIAL, start=target).tolist()
        what = counted(len(rows), "extended material record")
    if _redefines(index, opcode, original):
        raise CannotFixError(f"a late {name_of(opcode)} record replaces an earlier one for the faces after it")
    records = [index.record(row) for row in rows]
    insertion = Edit(index.offsets[target], b"", b"".join(record.stored for record in records))
    return Patch(f"move {what} before the first push", [insertion, *(record.replaced_by(b"") for record in records)])


def _redefines(index: RecordIndex, opcode: int, original: Original) -> bool:
    if opcode in _WHOLE_PALETTES:
        return len({index.record(row).body for row in index.records.rows(opcode).tolist()}) > 1
    clashes = [fault for fault in original.scene.faults if fault.rule == "duplicate-palette-index"]
    clashing = {index.opcodes[index.row_at(fault.places[0].position or 0)] for fault in clashes}
    return (Op.EXTENDED_MATERIAL if opcode in _EXTENDED_MATERIAL else opcode) in clashing


def delete_textures(fix: DeleteTextures, fault: Fault, original: Original) -> Patch:
    index, images = original.index, [original.scene.images[place.image or ""] for place in fault.places]
    ids = {image.id for image in images}
    # An index may have several entries, of which the scene has the last.
    rows = index.records.rows(Op.TEXTURE_PALETTE)
    old, new = (index.records.read(layout, rows)["index"] for layout in (layouts.OLD_TEXTURE, layouts.TEXTURE))
    indices = np.where(index.records.length[rows] >= layouts.TEXTURE.dtype.itemsize, new, old)
    unused = [row for row, number in zip(rows.tolist(), indices.tolist(), strict=True) if str(number) in ids]
    names = listed([(image.file and image.file.name) or f"texture {image.id}" for image in images])
    return Patch(f"delete {names} from the texture palette", [index.record(row).replaced_by(b"") for row in unused])
