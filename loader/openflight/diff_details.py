"""The fields and records of an OpenFlight file that its Scene leaves out.

What only an editor uses is left out here too: dates, counters, eyepoints, texture mappings, the steps that made a
matrix, and attribute blocks.
"""

from collections.abc import Iterator

import numpy as np
from blake3 import blake3

from ...schema.arrays import distinct_in_runs, is_among
from ...schema.base import Array
from ...schema.diff_details import Details, Fields, PaletteIndex
from ...schema.nodes import Library
from . import layouts
from .batches import look_up
from .database import Database
from .layouts import Layout
from .opcodes import BOUNDING_VOLUMES, NAMES, Op, name_of
from .records import Records
from .shaders import SHADER_PALETTE, shader_paths

_HEADER = {
    "projection": Layout(
        projection=(92, "i4"),
        Lambert_latitudes=(236, "(2,)f8"),
        ellipsoid=(268, "i4"),
        UTM_zone=(276, "i2"),
        ellipsoid_axes=(308, "(2,)f8"),
    ),
    "origin": Layout(
        south_west_corner=(132, "(2,)f8"),
        offset=(148, "(2,)f8"),
        origin=(220, "(2,)f8"),
        offset_in_z=(284, "f8"),
    ),
    "extent": Layout(
        south_west_latitude_and_longitude=(188, "(2,)f8"), north_east_latitude_and_longitude=(204, "(2,)f8")
    ),
}
_WORDS = {
    "projection": dict(
        enumerate(["flat earth", "trapezoidal", "round earth", "Lambert", "UTM", "geodetic", "geocentric"])
    ),
    "ellipsoid": dict(enumerate(["user-defined", "WGS 84", "WGS 72", "Bessel", "Clarke 1866", "NAD 27"], -1)),
}
# Editors leave their defaults in these, so each counts only where another field calls for it.
_USED_WITH = {
    "Lambert latitudes": ("projection", "Lambert"),
    "UTM zone": ("projection", "UTM"),
    "ellipsoid axes": ("ellipsoid", "user-defined"),
}
_LIGHT_SOURCE, _EXTENSION = 101, 100
# By opcode: the fields; and the offset, the bit and the name of each flag.
_NODE_FIELDS = {
    Op.GROUP: Layout(effect_1=(20, "i2"), effect_2=(22, "i2"), significance=(24, "i2"), layer_code=(26, "i1")),
    Op.OBJECT: Layout(transparency=(18, "u2"), effect_1=(20, "i2"), effect_2=(22, "i2"), significance=(24, "i2")),
    Op.LEVEL_OF_DETAIL: Layout(effect_1=(32, "i2"), effect_2=(34, "i2")),
}
_NODE_FLAGS = [
    (Op.GROUP, 16, 0x01000000, "preserve at run time"),
    (Op.OBJECT, 12, 0x02000000, "preserve at run time"),
    (Op.LEVEL_OF_DETAIL, 36, 0x80000000, "use previous range"),
    (Op.EXTERNAL_REFERENCE, 208, 0x10000000, "own line styles"),
    (Op.EXTERNAL_REFERENCE, 208, 0x08000000, "own sounds"),
]
_UNREAD_NODES = (13, 55, 87, 91, 92, 95, 98, _EXTENSION, _LIGHT_SOURCE, 115, 126, 127)
_UNREAD_DATA = (88, 90, 93, 116, *range(148, 155), 103, 104, 110, 117, 118, 120, 121, 124, 125, 134, 144, 146)
_FACE = Layout(
    infrared_colour=(12, "i4"),
    surface_material_code=(32, "i2"),
    feature_ID=(34, "i2"),
    infrared_material=(36, "i4"),
    line_style=(43, "u1"),
    shader=(78, "i2", -1),
)
_LIGHT_INDICES = Layout(light_point_animation=(16, "i4", -1), draw_order=(20, "i4"))
_LIGHT_SOURCE_INDEX = Layout(name=(4, "S8"), index=(16, "i4", -1))
# By what an entry is called: its opcode, the fields that are not compared as bytes, and the library that it is in.
_PALETTES: dict[str, tuple[int, Layout, Library | None]] = {
    "line style": (97, Layout(index=(4, "i2")), None),
    "light source": (102, Layout(index=(4, "i4"), name=(16, "S20")), "light-sources"),
    "light point animation": (129, Layout(name=(8, "S256"), index=(264, "i4")), "light-point-animations"),
    "light point appearance": (Op.LIGHT_POINT_APPEARANCE, layouts.LIGHT_POINT_APPEARANCE, "light-point-styles"),
    "shader": (SHADER_PALETTE, Layout(index=(4, "i4"), type=(8, "i4"), name=(12, "S1024")), "shaders"),
}
_FIRST_REVISION_WITH_SHADERS = 1600


def read_details(database: Database) -> Details:
    records, hierarchy = database.records, database.hierarchy
    palettes = {word: _palette(database, word) for word in _PALETTES}
    by_primary: dict[int, Fields] = {}
    found = [*_node_fields(records), *_unread_records(records), *_light_and_layer_fields(records)]
    owners = hierarchy.owners_of(np.array([row for row, _ in found], np.int64))
    for primary, (_, fields) in zip(owners.tolist(), found, strict=True):
        by_primary.setdefault(primary, {}).update(fields)
    for word, data in _unread_data(database).items():
        for primary, digest in data.items():
            by_primary.setdefault(primary, {})[word] = digest.digest(8)
    on_primitives = {}
    nodes = {}
    for primary, fields in by_primary.items():
        if (row := int(database.row_of_primary[primary])) >= 0:
            on_primitives[row] = fields
        else:
            nodes[int(records.offset[hierarchy.row[primary]])] = fields
    volumes: dict[int, bytes] = {}
    rows = records.rows(*BOUNDING_VOLUMES)
    for row, primary in zip(rows.tolist(), hierarchy.owners_of(rows).tolist(), strict=True):
        position = int(records.offset[hierarchy.row[primary]])
        volumes[position] = _digest(volumes.get(position, b"") + records.body(row, skip=0))
    primitive_fields, group = _primitive_fields(database, on_primitives, palettes)
    return Details(_header(records), nodes, volumes, palettes, primitive_fields, group, _name_shapes(database))


def _digest(data: bytes | bytearray) -> bytes:
    """A later revision adds fields at the end, which say nothing while they are zero."""
    return blake3(data.rstrip(b"\0")).digest(8)


def _rest(records: Records, row: int, known: Layout) -> bytes:
    """A digest of a record, less some of its fields."""
    data = bytearray(records.body(row, skip=0))
    for name, end in known.ends.items():
        start = end - known.dtype[name].itemsize
        data[start:end] = bytes(len(data[start:end]))
    return _digest(data[4:])


def _in_words(records: Records, record: Array) -> Fields:
    return {name.replace("_", " "): value for name, value in records.as_fields(record).items()}


def _header(records: Records) -> dict[str, Fields]:
    header = {
        subject: _in_words(records, records.read(layout, np.array([0]))[0]) for subject, layout in _HEADER.items()
    }
    projection = header["projection"]
    for name, words in _WORDS.items():
        projection[name] = words.get(projection[name], projection[name])
    for name, (other, value) in _USED_WITH.items():
        if projection[other] != value:
            del projection[name]
    return header


def _palette(database: Database, word: str) -> dict[str, Fields]:
    records, (opcode, layout, library) = database.records, _PALETTES[word]
    if library in database.context.owners:  # the file that lends it speaks for it
        return {}
    rows = records.rows(opcode)
    entries = {}
    for row, record in zip(rows.tolist(), records.read(layout, rows), strict=True):
        stated = records.as_fields(record)
        fields: Fields = {name: stated[name] for name in ("name", "type") if name in stated}
        if opcode == SHADER_PALETTE:
            fields["programs"] = shader_paths(records.body(row, skip=0), records.text_encoding)
        else:
            fields["other settings"] = _rest(records, row, layout)
        entries[str(stated["index"])] = fields
    return entries


def _node_fields(records: Records) -> Iterator[tuple[int, Fields]]:
    for opcode, layout in _NODE_FIELDS.items():
        rows = records.rows(opcode)
        names = [name.replace("_", " ") for name in layout.ends]
        for row, values in zip(rows.tolist(), records.read(layout, rows).tolist(), strict=True):
            if any(values):
                yield row, {name: value for name, value in zip(names, values, strict=True) if value}
    for opcode, offset, bit, name in _NODE_FLAGS:
        rows = records.rows(opcode)
        flags = records.read(Layout(flags=(offset, "u4")), rows)["flags"]
        yield from ((row, {name: True}) for row in rows[flags & bit != 0].tolist())
    yield from ((row, {"record": "object"}) for row in records.rows(Op.OBJECT).tolist())


def _unread_records(records: Records) -> Iterator[tuple[int, Fields]]:
    """The nodes that a Scene takes for plain groups."""
    for row in records.rows(*_UNREAD_NODES).tolist():
        opcode = int(records.opcode[row])
        word, known = name_of(opcode), _LIGHT_SOURCE_INDEX if opcode == _LIGHT_SOURCE else layouts.NAME
        yield row, {"record": word, f"{word} data": _rest(records, row, known)}
        if opcode == _LIGHT_SOURCE:
            yield row, {word: PaletteIndex(word, str(records.read(known, np.array([row]))["index"][0]))}


def _light_and_layer_fields(records: Records) -> Iterator[tuple[int, Fields]]:
    known = Layout(name=(4, "S8"), intensity=(24, "f4"), sizes=(56, "(3,)f4"), directions=(96, "i4"))
    for row in records.rows(Op.LIGHT_POINT).tolist():
        yield row, {"light point data": _rest(records, row, known)}
    rows = records.rows(Op.INDEXED_LIGHT_POINT)
    for row, (animation, order) in zip(rows.tolist(), records.read(_LIGHT_INDICES, rows).tolist(), strict=True):
        entry = None if animation == -1 else PaletteIndex("light point animation", str(animation))
        yield row, {"light point animation": entry, "draw order": order or None}
    rows = records.rows(Op.MULTITEXTURE)
    lengths = records.length[rows].astype(np.int64)
    for slot in range((int(lengths.max(initial=8)) - 8) // 8 if len(rows) else 0)[:7]:
        skip = 8 + 8 * slot
        entries = records.read_at(Layout(effect=(2, "u2"), data=(6, "u2")), records.start[rows] + skip, lengths - skip)
        for at in np.flatnonzero((entries["effect"] > 1) | (entries["data"] != 0)).tolist():
            yield int(rows[at]), {f"effect and data of extra texture {slot + 1}": entries[at].tolist()}


def _unread_data(database: Database) -> dict[str, dict[int, blake3]]:
    """Digests of the records that are skipped or unknown, by what they are called and then by their primary."""
    records, hierarchy = database.records, database.hierarchy
    unknown = [opcode for opcode in records.opcode_counts if opcode not in NAMES]
    found: dict[str, dict[int, blake3]] = {}

    def add(word: str, row: int, data: bytes | bytearray) -> None:
        found.setdefault(word, {}).setdefault(int(hierarchy.owner[row]), blake3()).update(data)

    for row in records.rows(*_UNREAD_DATA, *unknown).tolist():
        add(f"{name_of(int(records.opcode[row]))} data", row, records.body(row, skip=0))
    if Op.PUSH_EXTENSION in records.opcode_counts:
        # Extension blocks have no rows, so they lie in the gaps between those of other records.
        ends = records.offset + records.gather(">u2", records.offset + 2)
        for row in np.flatnonzero(ends[:-1] < records.offset[1:]).tolist():
            at, depth = int(ends[row]), 0
            while at < records.offset[row + 1]:
                opcode, length = (int.from_bytes(records.data[start : start + 2]) for start in (at, at + 2))
                depth += (opcode == Op.PUSH_EXTENSION) - (opcode == Op.POP_EXTENSION)
                if depth:
                    add("extension data", row, bytes(records.data[at : at + length]))
                at += max(length, 4)
    return found


def _primitive_fields(
    database: Database, rare: dict[int, Fields], palettes: dict[str, dict[str, Fields]]
) -> tuple[list[Fields], Array]:
    records = database.records
    rows = database.primitive_records
    opcodes = records.opcode[rows]
    shift = (opcodes == Op.MESH.value) * np.int32(layouts.MESH_SHIFT)
    lengths = np.where(is_among(opcodes, (Op.FACE, Op.MESH)), records.length[rows] - shift, 0)
    starts = records.start[rows] + shift
    columns = {name.replace("_", " "): column for name, column in records.read_columns(_FACE, starts, lengths).items()}
    if database.revision < _FIRST_REVISION_WITH_SHADERS:
        del columns["shader"]
    if not len(database.colours.entries):  # as in a file that inherits its palette, and is compared alone
        index = records.read_columns(layouts.FACE, starts, lengths, "index")["index"]
        columns["colour index"] = np.maximum(index, 0)
    numbers = {"": 0}
    rare_number = np.zeros(len(rows), np.int32)
    for row, fields in rare.items():
        rare_number[row] = numbers.setdefault(repr(fields), len(numbers))
    first, group = distinct_in_runs([*columns.values(), rare_number], len(rows))
    result = []
    for row in first.tolist():
        fields = {name: int(column[row]) or None for name, column in columns.items()}
        for word in palettes.keys() & columns.keys():
            # Converters that know nothing of a palette leave 0 in the field.
            id = str(columns[word][row])
            is_set = id in palettes[word] or columns[word][row] > 0
            fields[word] = PaletteIndex(word, id) if is_set else None
        result.append(fields | rare.get(row, {}))
    return result, group


def _name_shapes(database: Database) -> tuple[list[str], Array]:
    records = database.records
    rows = database.primitive_records
    letters = records.gather("V8", records.start[rows] + 4).view(np.uint8)
    with_zeros = np.arange(256, dtype=np.uint8)
    with_zeros[ord("0") : ord("9") + 1] = ord("0")
    stored = look_up(with_zeros, letters).view(np.uint32).reshape(-1, 2)
    first, shape = distinct_in_runs(stored.T, len(rows))
    shapes = [records.text(each.tobytes()) for each in stored[first]]
    for primary, name in database.long_names.items():
        if name and (row := database.row_of_primary[primary]) >= 0:
            shape[row] = len(shapes)
            shapes.append(name)
    return shapes, shape
