"""Gathering the three kinds of stored vertex (palette, inline, mesh pool) into one table."""

from dataclasses import dataclass, field

import numpy as np

from ...schema.arrays import ranges, starts_of, values_in
from ...schema.base import Array
from ...schema.primitives import Vertices
from . import layouts
from .batches import rows_where
from .colours import HIDDEN, VERTEX_COLOUR_MODES, unpack
from .database import Database
from .opcodes import Op
from .records import Records

_NO_COLOUR, _PACKED = 0x2000, 0x1000
_ALPHA_SINCE = 1580  # before this, the byte holds junk
_STRETCH_BITS = 5  # no two sound vertex records start in the same 32 bytes
_POOL_FIELDS = (
    ("location", "(3,)f8"),
    ("index", "u4"),
    ("packed", "u4"),
    ("normal", "(3,)f4"),
    *((f"uv{layer}", "(2,)f4") for layer in range(8)),
)


@dataclass
class Block:
    """Vertices that have the same attributes."""

    location: Array
    normal: Array | None = None
    colour: Array | None = None
    uvs: dict[int, Array] = field(default_factory=dict)
    layers: Array | None = None  # only if some of them lack a layer of `uvs`


class VertexStore:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._count = 0

    def add(self, block: Block) -> Array:
        """Returns the new vertices' indices."""
        self._blocks.append(block)
        self._count += len(block.location)
        return np.arange(self._count - len(block.location), self._count, dtype=np.int32)

    def finish(self) -> tuple[Vertices, Array, dict[int, Array]]:
        """The table; and for each vertex the layers that it has UVs for, and those UVs. It empties the store."""
        blocks, self._blocks = self._blocks, []
        counts = [len(block.location) for block in blocks]

        def joined(parts: list[Array | None], width: int, dtype: type, missing: float = 0) -> Array:
            filled: list[Array] = [
                np.full((count, width), missing, dtype) if part is None else np.ascontiguousarray(part, dtype)
                for part, count in zip(parts, counts, strict=True)
            ]
            return filled[0] if len(filled) == 1 else np.concatenate([np.zeros((0, width), dtype), *filled])

        columns = {"location": joined([block.location for block in blocks], 3, np.float64)}
        if any(block.normal is not None and len(block.normal) for block in blocks):
            columns["normal"] = joined([block.normal for block in blocks], 3, np.float32)
            columns["has_normal"] = np.array([block.normal is not None for block in blocks]).repeat(counts)
        if any(block.colour is not None for block in blocks):
            columns["colour"] = joined([block.colour for block in blocks], 4, np.float32, np.nan)
        layers, end = np.zeros(self._count, np.uint8), 0
        for block, count in zip(blocks, counts, strict=True):
            layers[end : end + count] = sum(1 << layer for layer in block.uvs) if block.layers is None else block.layers
            end += count
        used = {layer for block in blocks for layer in block.uvs}
        uvs = {layer: joined([block.uvs.get(layer) for block in blocks], 2, np.float32) for layer in used}
        return Vertices(**columns), layers, uvs


class VertexPalette:
    """Finds a vertex by its byte offset from the start of the palette."""

    def __init__(self, database: Database, store: VertexStore) -> None:
        records = database.records
        heads = records.rows(Op.VERTEX_PALETTE)
        rows = records.rows(*layouts.VERTICES) if len(heads) else heads
        # One extra entry, beyond any offset, takes the look-ups that fall off the end.
        self._offsets = np.full(len(rows) + 1, np.iinfo(records.offset.dtype).max, records.offset.dtype)
        self._offsets[:-1] = records.offset.take(rows) - records.offset[heads[:1]]
        self._indices = np.full(len(rows) + 1, -1, np.int32)
        opcodes = records.opcode.take(rows)
        for opcode, layout in layouts.VERTICES.items():
            if opcode in records.opcode_counts and len(chosen := rows_where(opcodes == opcode)):
                self._indices[chosen] = store.add(_palette_block(database, layout, rows[chosen]))
        stretches = np.maximum(self.offsets, 0) >> _STRETCH_BITS
        self._slot_in_stretch = np.zeros(stretches[-1] + 1 if len(rows) else 1, np.int32)
        self._slot_in_stretch[stretches] = np.arange(len(rows), dtype=np.int32)

    @property
    def offsets(self) -> Array:
        return self._offsets[:-1]

    def find(self, offsets: Array) -> Array:
        """Vertex indices; -1 where no vertex record starts."""
        slots = self._slot_in_stretch.take(offsets >> _STRETCH_BITS, mode="clip").astype(np.intp)
        indices: Array = self._indices.take(slots)
        missed = (self._offsets.take(slots) != offsets).nonzero()[0]
        if len(missed):
            slots = self._offsets.searchsorted(offsets[missed])
            indices[missed] = np.where(self._offsets[slots] == offsets[missed], self._indices[slots], -1)
        return indices


def _palette_block(database: Database, layout: layouts.Layout, rows: Array) -> Block:
    starts, lengths = database.records.start.take(rows), database.records.length.take(rows)
    names = [name for name in ("location", "normal", "uv", "flags") if name in layout.ends]
    fields = database.records.read_columns(layout, starts, lengths, *names)
    block = Block(fields["location"], fields.get("normal"))
    if "uv" in layout.ends:
        block.uvs[0] = fields["uv"]
    colourless = (fields["flags"] & _NO_COLOUR) != 0
    if not colourless.all():
        fields |= database.records.read_columns(layout, starts, lengths, "packed", "index", "old_index")
        is_packed = (fields["flags"] & _PACKED) != 0
        index = np.where(lengths >= layout.ends["index"], fields["index"], fields["old_index"])
        block.colour = database.colours.choose(is_packed, fields["packed"], index)
        if database.revision >= _ALPHA_SINCE:
            block.colour[is_packed] = unpack(fields["packed"][is_packed])
        block.colour[colourless | (~is_packed & (index == -1))] = np.nan
        indexed = np.flatnonzero(~(colourless | is_packed))
        lacking = indexed[database.colours.lacks(index[indexed])]
        if len(lacking):
            _report_users(database, rows[lacking], index[lacking])
    return block


def listed_offsets(records: Records, lists: Array) -> tuple[Array, Array]:
    """All the offsets in some vertex or morph lists, and how many each has."""
    counts = (records.length[lists].astype(np.int64) - 4) // 4
    return records.gather(">i4", ranges(records.start[lists] + 4, counts, 4)), counts


def _report_users(database: Database, rows: Array, index: Array) -> None:
    """Of some palette vertices whose colours are undefined."""
    records = database.records
    offsets = records.offset[rows] - records.offset[records.rows(Op.VERTEX_PALETTE)[0]]
    lists, owners = database.owned_by_primitives(Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST)
    used, counts = listed_offsets(records, lists)
    hits = np.isin(used, offsets)
    _report_colours(database, np.repeat(owners, counts)[hits], index[np.searchsorted(offsets, used[hits])])


def _report_colours(database: Database, primitives: Array, index: Array) -> None:
    """Vertices often hold junk in a colour that nothing shows, which is no fault."""
    lacking = database.colours.lacks(index)
    if not lacking.any():
        return
    records, primitives, index = database.records, primitives[lacking], index[lacking]
    rows = database.primitive_records[primitives]
    shift = np.where(records.opcode[rows] == Op.MESH, 4, 0)
    faces = records.read_at(layouts.FACE, records.start[rows] + shift, records.length[rows] - shift)
    shown = np.isin(faces["light_mode"], VERTEX_COLOUR_MODES) & ((faces["flags"] & HIDDEN) == 0)
    shown |= np.isin(records.opcode[rows], (Op.LIGHT_POINT, Op.INDEXED_LIGHT_POINT))
    database.report_undefined_colours("vertex", primitives[shown], index[shown])


def add_inline_vertices(database: Database, store: VertexStore, opcode: int, rows: Array) -> Array:
    layout = layouts.OLD_VERTICES[opcode]
    fields = database.records.read(layout, rows)
    has_uv = database.records.length[rows] >= layout.ends["uv"]
    block = Block(fields["location"] * float(database.integer_scale), uvs={0: fields["uv"]}, layers=has_uv)
    if "normal" in layout.ends:
        block.normal = fields["normal"] / 2**30
    if "index" in layout.ends:
        block.colour = database.colours.look_up(fields["index"])
        block.colour[fields["index"] == -1] = np.nan
    return store.add(block)


def pool_dtype(mask: int) -> np.dtype[np.void]:
    """Of one vertex of a mesh's pool."""
    return np.dtype([part for bit, part in enumerate(_POOL_FIELDS) if mask & (0x80000000 >> bit)])


class MeshPools:
    """For each primitive: where its pool begins in the table, how many vertices it claims, and how many it has."""

    def __init__(self, database: Database, store: VertexStore) -> None:
        records = database.records
        self.first, self.claimed, self.count = np.zeros((3, len(database.primitives)), np.int64)
        all_rows, all_owners = database.owned_by_primitives(Op.LOCAL_VERTEX_POOL)
        heads = records.read(layouts.POOL, all_rows)
        self.claimed[all_owners] = heads["count"]
        for mask in values_in(heads["mask"]):
            chosen = heads["mask"] == mask
            rows, owners, claimed = all_rows[chosen], all_owners[chosen], heads["count"][chosen]
            if not mask & 0x80000000:
                complaint = "has vertices without positions"
                cause = "has vertices without positions"
                records.report_damage(rows[claimed > 0], complaint, cause=cause)
                continue
            dtype = pool_dtype(mask)
            counts = np.minimum(claimed, np.maximum(records.length[rows].astype(np.int64) - 12, 0) // dtype.itemsize)
            complaint = "is too short for the vertices that it announces"
            cause = "is too short for the vertices that it announces"
            records.report_damage(rows[counts < claimed], complaint, cause=cause)
            positions = ranges(records.start[rows] + 12, counts, dtype.itemsize)
            fields = records.gather(dtype.newbyteorder(">"), positions)
            indices = store.add(_pool_block(database, fields))
            names = dtype.names or ()
            if "index" in names and "packed" not in names:
                _report_colours(database, np.repeat(owners, counts), fields["index"] & 0xFFFFFF)
            self.count[owners] = counts
            self.first[owners] = starts_of(counts)[:-1] + (indices[0] if len(indices) else 0)


def _pool_block(database: Database, fields: Array) -> Block:
    names = fields.dtype.names or ()
    uvs = {layer: fields[f"uv{layer}"] for layer in range(8) if f"uv{layer}" in names}
    block = Block(fields["location"], fields["normal"] if "normal" in names else None, uvs=uvs)
    if "packed" in names:
        block.colour = unpack(fields["packed"])
    elif "index" in names:
        block.colour = database.colours.look_up(fields["index"] & 0xFFFFFF)
        block.colour[:, 3] = unpack(fields["index"])[:, 3]
    if block.colour is not None and database.revision < _ALPHA_SINCE:
        block.colour[:, 3] = 1
    return block
