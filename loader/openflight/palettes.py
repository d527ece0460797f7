"""The texture, material and light point palettes. An entry's id is its index, in decimal."""

from typing import Any

import numpy as np

from ...schema.appearance import LightPointStyle, Material
from ...schema.base import Array
from ...schema.images import Image
from ..context import Context
from . import layouts
from .opcodes import EXTENDED_MATERIAL_PARTS, Op
from .records import Records, text

_DIRECTIONS = {1: "one", 2: "two"}


def as_fields(record: Array) -> dict[str, Any]:
    """One structured value as plain Python, with its strings decoded."""
    fields = {name: record[name].tolist() for name in record.dtype.names or ()}
    return {name: text(value) if isinstance(value, bytes) else value for name, value in fields.items()}


def read_images(records: Records, context: Context) -> dict[str, Image]:
    images = {}
    rows = records.rows(Op.TEXTURE_PALETTE)
    for row, old, new in zip(
        rows.tolist(), records.read(layouts.OLD_TEXTURE, rows), records.read(layouts.TEXTURE, rows), strict=True
    ):
        entry = new if records.length[row] >= layouts.TEXTURE.dtype.itemsize else old
        index, place = str(entry["index"]), records.place(row)
        images[index] = context.image(text(entry["path"]), id=index, position=place.position, length=place.length)
    return images


def read_materials(records: Records) -> dict[str, Material]:
    entries: dict[int, dict[str, Any]] = {}
    for row in records.rows(Op.OLD_MATERIAL_TABLE).tolist():
        size = layouts.OLD_MATERIAL_BYTES
        count = min(64, (int(records.length[row]) - 4) // size)
        table = records.gather(layouts.OLD_MATERIAL.dtype, records.start[row] + 4 + size * np.arange(count))
        entries.update(enumerate(map(as_fields, table)))
    rows = records.rows(Op.MATERIAL_PALETTE)
    indices = records.read(layouts.PALETTE_ENTRY, rows)["index"].tolist()
    entries.update(zip(indices, map(as_fields, records.read(layouts.MATERIAL, rows)), strict=True))
    entries.update(_extended_materials(records))
    return {str(index): Material(id=str(index), **fields) for index, fields in entries.items()}


def _extended_materials(records: Records) -> dict[int, dict[str, Any]]:
    entries: dict[int, dict[str, Any]] = {}
    entry: dict[str, Any] = {"images": [], "layers": []}
    for row in records.rows(Op.EXTENDED_MATERIAL, *EXTENDED_MATERIAL_PARTS):
        layout = layouts.EXTENDED_MATERIAL_PARTS.get(int(records.opcode[row]), layouts.EXTENDED_MATERIAL)
        fields = as_fields(records.read(layout, np.array([row]))[0])
        if layout is layouts.EXTENDED_MATERIAL:
            entry = entries[fields.pop("index")] = {"images": [], "layers": []}
        maps = [*fields.pop("maps", []), (fields.pop("environment", -1), -1)]
        maps = [(texture, layer) for texture, layer in maps if texture >= 0]
        layers = [*(layer for _, layer in maps), *fields.pop("tangent_sets", [])]
        entry["images"] += [str(texture) for texture, _ in maps]
        entry["layers"] += [layer for layer in layers if 0 <= layer < 8]
        entry.update(fields)
    return entries


def light_point_style(id: str, fields: dict[str, Any]) -> LightPointStyle:
    return LightPointStyle(id=id, **fields | {"directions": _DIRECTIONS.get(fields["directions"], "all")})


def read_light_point_styles(records: Records, revision: int) -> dict[str, LightPointStyle]:
    styles = {}
    for entry in records.read(layouts.LIGHT_POINT_APPEARANCE, records.rows(Op.LIGHT_POINT_APPEARANCE)):
        fields = as_fields(entry)
        index, texture = str(fields.pop("index")), fields.pop("texture")
        if revision >= 1600 and texture >= 0:
            fields["image"] = str(texture)
        styles[index] = light_point_style(index, fields)
    return styles
