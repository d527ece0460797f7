"""The texture, material and light point palettes. An entry's id is its index, in decimal."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...schema.appearance import LightPointStyle, Material
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.images import Image
from ..context import Context
from . import layouts
from .opcodes import EXTENDED_MATERIAL_PARTS, Op
from .records import Records, text

_DIRECTIONS = {1: "one", 2: "two"}
_NO_INDEX = -1
# The fields of an extended material's parts that are checked, but not drawn.
_UNDRAWN_FIELDS = {
    141: layouts.Layout(light_map_intensity=(4, "f4", 1)),
    145: layouts.Layout(shadow_map_intensity=(4, "f4", 1)),
    147: layouts.Layout(reflection_tint=(4, "(3,)f4", 1)),
}


def _report_clashes(records: Records, what: str, rows: Array, entries: Iterable[tuple[object, object]]) -> None:
    """Each row has an index and a content. An entry that merely repeats an earlier one does no harm.

    `what` is a key that goes into the cause, so it must not be reworded.
    """
    contents: dict[object, object] = {}
    for row, (index, content) in zip(rows.tolist(), entries, strict=True):
        if contents.setdefault(index, content) != content and index != _NO_INDEX:
            fault = Fault(
                rule="duplicate-palette-index",
                cause=f"{what} {index}",
                message=f"the {what} palette has different entries with index {index}",
                help="give each its own index, and apply the right one where it is used",
                places=(records.place(row).model_copy(update={"label": f"{what} {index}"}),),
            )
            records.faults.append(fault)


def texture_path(record: bytes, text_encoding: str) -> str:
    """Of one texture palette record, for a scan that has not split the file."""
    layout = layouts.TEXTURE if len(record) >= layouts.TEXTURE.dtype.itemsize else layouts.OLD_TEXTURE
    return text(record[4 : layout.ends["path"]], text_encoding)


def read_images(records: Records, context: Context) -> dict[str, Image]:
    images, paths = {}, []
    rows = records.rows(Op.TEXTURE_PALETTE)
    for row in rows.tolist():
        layout = layouts.TEXTURE if records.length[row] >= layouts.TEXTURE.dtype.itemsize else layouts.OLD_TEXTURE
        stored, index = records.read_one(layout, row)
        path, position, length = records.text(stored), int(records.offset[row]), records.stored_length(row)
        images[str(index)] = context.image(path, id=str(index), position=position, length=length)
        paths.append((index, path))
    _report_clashes(records, "texture", rows, paths)
    return images


def read_materials(records: Records) -> dict[str, Material]:
    if not records.has(Op.OLD_MATERIAL_TABLE, Op.MATERIAL_PALETTE, Op.EXTENDED_MATERIAL):
        return {}
    entries: dict[int, dict[str, Any]] = {}
    for row in records.rows(Op.OLD_MATERIAL_TABLE).tolist():
        size = layouts.OLD_MATERIAL_BYTES
        count = min(64, (int(records.length[row]) - 4) // size)
        table = records.gather(layouts.OLD_MATERIAL.dtype, records.start[row] + 4 + size * np.arange(count))
        entries.update(enumerate(records.all_as_fields(table)))
    rows = records.rows(Op.MATERIAL_PALETTE)
    indices = records.read(layouts.PALETTE_ENTRY, rows)["index"].tolist()
    materials = list(zip(indices, records.all_as_fields(records.read(layouts.MATERIAL, rows)), strict=True))
    if len(set(indices)) < len(indices):
        _report_clashes(records, "material", rows, ((index, fields | {"name": ""}) for index, fields in materials))
    entries.update(materials)
    entries.update(_extended_materials(records))
    return {str(index): Material(id=str(index), **fields) for index, fields in entries.items()}


def _extended_materials(records: Records) -> dict[int, dict[str, Any]]:
    entries: dict[int, dict[str, Any]] = {}
    entry: dict[str, Any] = {"images": [], "layers": []}
    in_order = []
    for row in records.rows(Op.EXTENDED_MATERIAL, *EXTENDED_MATERIAL_PARTS):
        layout = layouts.EXTENDED_MATERIAL_PARTS.get(int(records.opcode[row]), layouts.EXTENDED_MATERIAL)
        fields = records.as_fields(records.read(layout, np.array([row]))[0])
        if undrawn := _UNDRAWN_FIELDS.get(int(records.opcode[row])):
            fields |= records.as_fields(records.read(undrawn, np.array([row]))[0])
        if layout is layouts.EXTENDED_MATERIAL:
            index = fields.pop("index")
            entry = entries[index] = {"images": [], "layers": []}
            in_order.append((index, entry))
        maps = [*fields.pop("maps", []), (fields.pop("environment", -1), -1)]
        maps = [(texture, layer) for texture, layer in maps if texture >= 0]
        layers = [*(layer for _, layer in maps), *fields.pop("tangent_sets", [])]
        entry["images"] += [str(texture) for texture, _ in maps]
        entry["layers"] += [layer for layer in layers if 0 <= layer < 8]
        entry.update(fields)
    _report_clashes(records, "extended material", records.rows(Op.EXTENDED_MATERIAL), in_order)
    return entries


def is_synthetic(style: str) -> bool:
    """Whether an id stands for the fields of a light point record or a face, and not for an entry of a palette."""
    return style.startswith("inline-") or style.endswith("-way")


def light_point_style(id: str, fields: dict[str, Any]) -> LightPointStyle:
    return LightPointStyle(id=id, **fields | {"directions": _DIRECTIONS.get(fields["directions"], "all")})


def read_light_point_styles(records: Records, revision: int) -> dict[str, LightPointStyle]:
    if not records.has(Op.LIGHT_POINT_APPEARANCE):
        return {}
    styles, in_order = {}, []
    rows = records.rows(Op.LIGHT_POINT_APPEARANCE)
    for row, entry in zip(rows.tolist(), records.read(layouts.LIGHT_POINT_APPEARANCE, rows), strict=True):
        fields = records.as_fields(entry)
        index, texture = str(fields.pop("index")), fields.pop("texture")
        if revision >= 1600 and texture >= 0:
            fields["image"] = str(texture)
        styles[index] = light_point_style(index, fields)
        in_order.append((int(index), records.body(row)))
    _report_clashes(records, "light point appearance", rows, in_order)
    return styles
