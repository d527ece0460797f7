"""Reading a file a second time, for the fields that only a standard's rules ask about."""

from pathlib import Path

import numpy as np

from ...schema import limits
from ...schema.base import Array
from ...schema.inspection import RecordFacts
from ..files import read_scene_file
from . import layouts
from .corners import layers_of
from .framing import split_records
from .hierarchy import read_hierarchy
from .layouts import Layout
from .opcodes import Op, name_of
from .records import PADDING, Records

_HEADER = Layout(units=(62, "u1"), projection=(92, "i4"), ellipsoid=(268, "i4"))
_GROUP_OR_OBJECT = Layout(significance=(24, "i2"))
_EXTERNAL = Layout(as_box=(212, "i2"))
_SURFACES = {Op.FACE: Layout(draw_type=(18, "u1")), Op.MESH: Layout(draw_type=(22, "u1"))}
_BOUNDING_BOX = 74


def read_record_facts(path: Path) -> RecordFacts:
    records = split_records(read_scene_file(path, limits.OPENFLIGHT_BYTES, PADDING))
    hierarchy = read_hierarchy(records)

    def owners(rows: Array) -> Array:
        offsets: Array = records.offset[hierarchy.row[hierarchy.owner[rows]]]
        return offsets

    def nonzero(layout: Layout, *opcodes: int) -> dict[int, int]:
        rows = records.rows(*opcodes)
        pairs = zip(records.offset[rows].tolist(), records.read(layout, rows).tolist(), strict=True)
        return {offset: value for offset, (value,) in pairs if value}

    units, projection, ellipsoid = records.read(_HEADER, np.array([0]))[0].tolist()
    others = hierarchy.row[~np.isin(hierarchy.opcode, list(_SURFACES))]
    commented, comments = np.unique(owners(records.rows(Op.COMMENT)), return_counts=True)
    layered = records.rows(Op.MULTITEXTURE)
    return RecordFacts(
        units=units,
        projection=projection,
        ellipsoid=ellipsoid,
        kinds=dict(zip(records.offset[others].tolist(), map(name_of, records.opcode[others].tolist()), strict=True)),
        boxed=frozenset(owners(records.rows(_BOUNDING_BOX)).tolist()),
        shown_as_box=frozenset(nonzero(_EXTERNAL, Op.EXTERNAL_REFERENCE)),
        significance=nonzero(_GROUP_OR_OBJECT, Op.GROUP, Op.OBJECT),
        with_several_comments=frozenset(commented[comments > 1].tolist()),
        draw_types=_draw_types(records),
        effects=_effects(records, layered, owners(layered)),
    )


def _draw_types(records: Records) -> dict[int, Array]:
    rows = {opcode: records.rows(opcode) for opcode in _SURFACES}
    types = np.concatenate([records.read(layout, rows[opcode])["draw_type"] for opcode, layout in _SURFACES.items()])
    offsets = records.offset[np.concatenate(list(rows.values()))]
    return {value: offsets[types == value] for value in np.unique(types).tolist()}


def _effects(records: Records, rows: Array, owners: Array) -> dict[tuple[int, int], Array]:
    masks = records.read(layouts.LAYER_MASK, rows)["mask"] & 0xFE000000
    found: dict[tuple[int, int], list[Array]] = {}
    for mask in np.unique(masks).tolist():
        some, their_owners = rows[masks == mask], owners[masks == mask]
        for slot, layer in enumerate(layers_of(mask)):
            skip = 8 + 8 * slot
            entries = records.read_at(
                layouts.LAYER, records.start[some] + skip, records.length[some].astype(int) - skip
            )
            textured = entries["texture"] != -1
            for effect in np.unique(entries["effect"][textured]).tolist():
                found.setdefault((layer, effect), []).append(their_owners[textured & (entries["effect"] == effect)])
    return {key: np.concatenate(parts) for key, parts in found.items()}
