"""Reading a file a second time, for the fields that no default rule asks about."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...schema.base import Array
from ...schema.inspection import BoundingVolume, RecordFacts
from . import layouts
from .corners import layers_of
from .framing import read_padded, split_records
from .hierarchy import read_hierarchy
from .layouts import Layout
from .opcodes import Op, name_of
from .records import Records

_HEADER = Layout(units=(62, "u1"), projection=(92, "i4"), ellipsoid=(268, "i4"))
_GROUP_OR_OBJECT = Layout(significance=(24, "i2"))
_EXTERNAL = Layout(as_box=(212, "i2"))
_SURFACES = {Op.FACE: Layout(draw_type=(18, "u1")), Op.MESH: Layout(draw_type=(22, "u1"))}
_BOUNDING_BOX, _BOUNDING_SPHERE, _BOUNDING_CYLINDER, _VOLUME_CENTRE, _VOLUME_ORIENTATION = 74, 105, 106, 108, 109
_VOLUME = Layout(first=(8, "(3,)f8"), second=(32, "(3,)f8"))  # corners, a centre or angles
_ROUND_VOLUME = Layout(radius=(8, "f8"), height=(16, "f8"))


def read_record_facts(path: Path) -> RecordFacts:
    records = split_records(read_padded(path))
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


@np.errstate(all="ignore")
def read_bounding_volumes(path: Path) -> list[BoundingVolume]:
    records = split_records(read_padded(path))
    hierarchy = read_hierarchy(records)

    def stored(opcode: int, layout: Layout) -> Iterator[tuple[Array, tuple[int, int, int]]]:
        """The fields of each record; and its position, its length and its owner's position."""
        rows = records.rows(opcode)
        owners = records.offset[hierarchy.row[hierarchy.owner[rows]]]
        places = zip(records.offset[rows].tolist(), records.length[rows].tolist(), owners.tolist(), strict=True)
        return zip(records.read(layout, rows), places, strict=True)

    turned = {place[-1] for angles, place in stored(_VOLUME_ORIENTATION, _VOLUME) if angles["first"].any()}
    centres = {place[-1]: tuple(centre["first"].tolist()) for centre, place in stored(_VOLUME_CENTRE, _VOLUME)}
    volumes = []
    for box, place in stored(_BOUNDING_BOX, _VOLUME):
        size, centre = (box["second"] - box["first"]).tolist(), ((box["first"] + box["second"]) / 2).tolist()
        volumes.append(BoundingVolume("box", tuple(size), None if place[-1] in turned else tuple(centre), *place))
    for sphere, place in stored(_BOUNDING_SPHERE, _ROUND_VOLUME):
        width = 2 * float(sphere["radius"])
        volumes.append(BoundingVolume("sphere", (width, width, width), centres.get(place[-1]), *place))
    for cylinder, place in stored(_BOUNDING_CYLINDER, _ROUND_VOLUME):
        width, height = 2 * float(cylinder["radius"]), float(cylinder["height"])
        centre = None if place[-1] in turned else centres.get(place[-1])
        volumes.append(BoundingVolume("cylinder", (width, width, height), centre, *place))
    return volumes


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
