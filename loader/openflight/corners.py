"""The corners of every primitive: its vertex lists, inline vertices or mesh indices, joined with their UVs."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product

import numpy as np

from ...schema.arrays import bits_of, is_among, ranges, reduce_rows, starts_of, values_in
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.fixes import TrimUvLists
from ...schema.primitives import Corners, MeshParts, Shape, Vertices
from ...schema.stages import Stages
from . import layouts
from .batches import batches_of, in_batches, look_up
from .database import Database
from .opcodes import Op
from .records import NO_ROWS, REPAIR_HELP
from .text_mode import CHANGED_CRS, TEXT_MODE_HELP, crs_became_lfs
from .vertices import MeshPools, VertexPalette, VertexStore, add_inline_vertices

_LISTS = (Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST, Op.MESH_PRIMITIVE, *layouts.OLD_VERTICES)
_NO_PARTS = MeshParts(primitive=np.zeros(0, np.int32), shape=np.zeros(0, np.uint8), count=np.zeros(0, np.int64))


def layers_of(stored_mask: int) -> list[int]:
    """The layers, 1 to 7, in the mask of a multitexture or UV list record."""
    return [layer for layer in range(1, 8) if stored_mask & (0x80000000 >> (layer - 1))]


@dataclass
class _Draft:
    """Corners while they are being filled in. A vertex of -1 is one that could not be found."""

    vertex: Array
    layers: Array = field(init=False)
    coordinates: dict[int, Array] = field(init=False)

    def take_vertex_uvs(self, layers: Array, uvs: dict[int, Array]) -> None:
        self.layers = look_up(layers, self.vertex) if len(layers) else np.zeros(len(self.vertex), np.uint8)
        self.coordinates = {layer: look_up(values, self.vertex) for layer, values in uvs.items() if len(values)}

    def put(self, layer: int, corners: Array, values: Array) -> None:
        if layer not in self.coordinates:
            self.coordinates[layer] = np.zeros((len(self.vertex), 2), np.float32)
        self.coordinates[layer].view(np.uint64)[:, 0][corners] = values.view(np.uint64)  # a pair in one step
        self.layers[corners] |= 1 << layer

    def finish(self, start: Array, ignored: Array, kept: Array | None, morph_of: Array | None = None) -> Corners:
        """`kept` is None if all are."""
        if ignored.any():
            self.layers &= ~ignored.repeat(start[1:] - start[:-1])
        if kept is not None:
            start, self.vertex, self.layers = starts_of(kept)[start], self.vertex[kept], self.layers[kept]
            self.coordinates = {layer: values[kept] for layer, values in self.coordinates.items()}
        coordinates = {layer: self.coordinates[layer] for layer in bits_of(int(np.bitwise_or.reduce(self.layers)))}
        in_all = int(np.bitwise_and.reduce(self.layers))
        for layer, values in coordinates.items():
            if not in_all & (1 << layer):
                values.view(np.uint64)[(self.layers & (1 << layer)) == 0] = 0
        return Corners(start=start, vertex=self.vertex, layers=self.layers, coordinates=coordinates, morph_of=morph_of)


class CornerReader:
    """A *list* is any record that gives a primitive some corners; they are kept in the order of their primitives."""

    def __init__(self, database: Database) -> None:
        self.database, self.records = database, database.records
        rows, owners = database.owned_by_primitives(*_LISTS)
        if (owners[1:] < owners[:-1]).any():
            order = np.argsort(owners, kind="stable")
            rows, owners = rows[order], owners[order]
        self.rows, self.owners = rows, owners
        self.opcodes = look_up(self.records.opcode, self.rows)
        self.morph_lists = self._lists_of(Op.MORPH_VERTEX_LIST)
        self.mesh_lists = self._lists_of(Op.MESH_PRIMITIVE)
        self.mesh_heads = self.records.read(layouts.MESH_PRIMITIVE, self.rows[self.mesh_lists])
        self.counts = self._count_corners()

    # These are large, and made late, in the memory that reading the palette has given back.
    @cached_property
    def first(self) -> Array:
        return starts_of(self.counts)

    @cached_property
    def corners(self) -> _Draft:
        return _Draft(np.full(self.first[-1], -1, np.int32))

    @cached_property
    def morphs(self) -> _Draft:
        return _Draft(np.full(self.counts[self.morph_lists].sum(), -1, np.int32))

    @cached_property
    def first_morph(self) -> Array:
        return starts_of(np.where(self.opcodes == Op.MORPH_VERTEX_LIST.value, self.counts, 0))

    def _lists_of(self, opcode: int) -> Array:
        return (self.opcodes == int(opcode)).nonzero()[0] if self.records.has(opcode) else NO_ROWS

    def read(self, ignored_layers: Array) -> Stages[tuple[Vertices, Corners, Corners | None, MeshParts]]:
        """Vertices, corners, morph targets and mesh parts. Each primitive's `ignored_layers` lose their UVs."""
        store = VertexStore()
        palette = VertexPalette(self.database, store)
        yield
        self._from_palette(palette)
        del palette
        yield
        for opcode in layouts.OLD_VERTICES.keys() & self.records.opcode_counts:
            lists = self._lists_of(opcode)
            self.corners.vertex[self.first[lists]] = add_inline_vertices(self.database, store, opcode, self.rows[lists])
        if len(self.mesh_lists):
            self._from_pools(MeshPools(self.database, store))
        first_list = self._first_lists(len(ignored_layers))
        vertices, layers, uvs = store.finish()
        self.corners.take_vertex_uvs(layers, uvs)
        if len(self.morph_lists):
            self.morphs.take_vertex_uvs(layers, uvs)
        self._add_uv_lists()

        parts = self._mesh_parts()
        morphs = self._finish_morphs(self.first_morph[first_list], ignored_layers) if len(self.morph_lists) else None
        kept = self.corners.vertex >= 0 if self.corners.vertex.min(initial=0) < 0 else None
        return vertices, self.corners.finish(self.first[first_list], ignored_layers, kept), morphs, parts

    def _first_lists(self, primitives: int) -> Array | slice:
        """Each primitive's first list, and then their number."""
        has_one_list_each = len(self.owners) == primitives and (self.owners[1:] != self.owners[:-1]).all()
        return slice(None) if has_one_list_each else starts_of(np.bincount(self.owners, minlength=primitives))

    def _finish_morphs(self, start: Array, ignored_layers: Array) -> Corners:
        is_found, morph_of = self.corners.vertex >= 0, self._corners_of(self.morph_lists)
        kept = is_found[morph_of] & (self.morphs.vertex >= 0)
        return self.morphs.finish(start, ignored_layers, kept, starts_of(is_found)[morph_of[kept]])

    def _corners_of(self, lists: Array) -> Array:
        return ranges(self.first[lists], self.counts[lists])

    def _count_corners(self) -> Array:
        records = self.records
        lengths = look_up(records.length, self.rows).astype(np.int32)
        is_plain = self.opcodes == Op.VERTEX_LIST.value
        counts = np.where(is_plain, (lengths - 4) >> 2, 1)
        if records.first_push < len(records) and records.length[records.first_push] == 8:
            # This writer pads records to a multiple of 8 bytes, and 0 is never a vertex's offset.
            last = records.gather(">i4", records.start[self.rows] + lengths - 4)
            counts[is_plain & (lengths % 8 == 0) & (last == 0)] -= 1
        if len(self.morph_lists):
            counts[self.morph_lists] = (lengths[self.morph_lists] - 4) // 8
        if len(self.mesh_lists):
            heads, rows = self.mesh_heads, self.rows[self.mesh_lists]
            valid = is_among(heads["width"], (1, 2, 4)) & is_among(heads["shape"], Shape)
            room = np.maximum(lengths[self.mesh_lists] - 12, 0) // np.maximum(heads["width"], 1)
            counts[self.mesh_lists] = np.where(valid, np.minimum(heads["count"], room), 0)
            complaint = "has an unknown shape or index size"
            cause = "has an unknown shape or index size"
            records.report_damage(rows[~valid & (records.length[rows] >= 12)], complaint, cause=cause)
            complaint = "is too short for the indices it announces"
            cause = "is too short for the indices it announces"
            records.report_damage(rows[valid & (heads["count"] > room)], complaint, cause=cause)
        return counts

    def _from_palette(self, palette: VertexPalette) -> None:
        faulty = []
        for opcode, draft, skip, stride in (
            (Op.VERTEX_LIST, self.corners, 4, 4),
            (Op.MORPH_VERTEX_LIST, self.corners, 4, 8),
            (Op.MORPH_VERTEX_LIST, self.morphs, 8, 8),
        ):
            if opcode in self.records.opcode_counts:
                find = partial(self._find_in_palette, palette, opcode, draft, skip, stride)
                faulty += [owners for owners in in_batches(find, len(self.rows)) if len(owners)]
        in_text_mode = crs_became_lfs(self.records, palette.offsets, self._listed_offsets)
        if faulty:
            message, help = "vertex list points where no palette vertex starts", REPAIR_HELP
            if in_text_mode:
                message, help = f"{message}, because {CHANGED_CRS}", TEXT_MODE_HELP
            self._dangling(np.concatenate(faulty), "palette", message, help)
        elif in_text_mode:
            message = f"faces use the wrong vertices, as they do when {CHANGED_CRS}"
            palettes = self.records.rows(Op.VERTEX_PALETTE)
            self.records.report("text-mode-transfer", palettes[:1], message, TEXT_MODE_HELP, cause="")

    def _find_in_palette(
        self, palette: VertexPalette, opcode: Op, draft: _Draft, skip: int, stride: int, batch: slice
    ) -> Array:
        """Fills in the vertices of some lists, and returns the owner of each that is not there."""
        lists = (self.opcodes[batch] == opcode.value).nonzero()[0] + batch.start
        counts, first = self.counts[lists], self.first if draft is self.corners else self.first_morph
        found = palette.find(self._offsets_in(lists, skip, stride))
        span = draft.vertex[first[batch.start] : first[batch.stop]]
        if len(found) == len(span):  # the usual case, which needs no index array
            span[:] = found
        else:
            draft.vertex[ranges(first[lists], counts)] = found
        owners: Array = self.owners[lists].repeat(counts)[found < 0] if found.min(initial=0) < 0 else self.owners[:0]
        return owners

    def _offsets_in(self, lists: Array, skip: int, stride: int) -> Array:
        positions = ranges(self.records.start.take(self.rows[lists]) + skip, self.counts[lists], stride)
        return self.records.gather(">i4", positions).astype(np.int32)

    def _listed_offsets(self) -> Array:
        morphs = [self._offsets_in(self.morph_lists, skip, 8) for skip in (4, 8)]
        return np.concatenate([self._offsets_in(self._lists_of(Op.VERTEX_LIST), 4, 4), *morphs])

    def _from_pools(self, pools: MeshPools) -> None:
        for width in (1, 2, 4):
            lists = self.mesh_lists[self.mesh_heads["width"] == width]
            if not len(lists):
                continue
            counts = self.counts[lists]
            index = self.records.gather(f">u{width}", ranges(self.records.start[self.rows[lists]] + 12, counts, width))
            owner = np.repeat(self.owners[lists], counts)
            self.corners.vertex[self._corners_of(lists)] = np.where(
                index < pools.count[owner], pools.first[owner] + index, -1
            )
            # A pool that is shorter than it claims has been reported already.
            beyond = index >= pools.claimed[owner]
            if beyond.any():
                self._dangling(owner[beyond], "pool", "mesh uses a vertex beyond the end of its pool", REPAIR_HELP)

    def _dangling(self, owners: Array, cause: str, message: str, help: str) -> None:
        self.records.faults.append(
            Fault(rule="vertex-not-in-palette", cause=cause, message=message, help=help, primitives=np.unique(owners))
        )

    def _add_uv_lists(self) -> None:
        records = self.records
        rows, owners = self.database.owned_by_primitives(Op.UV_LIST)
        if not len(rows) or not len(self.rows):
            return
        file_order = np.argsort(self.rows, kind="stable")
        lists = file_order[np.searchsorted(self.rows[file_order], rows) - 1]
        follows_list = (self.rows[lists] < rows) & (self.owners[lists] == owners)
        masks = records.read(layouts.LAYER_MASK, rows)["mask"] & 0xFE000000
        for opcode, entry_bytes in ((Op.VERTEX_LIST, 8), (Op.MORPH_VERTEX_LIST, 16)):
            of_kind = follows_list & (self.opcodes[lists] == opcode.value) & (masks != 0)
            for mask in values_in(masks[of_kind]):
                chosen = of_kind & (masks == mask)
                self._add_uvs(rows[chosen], lists[chosen], layers_of(mask), entry_bytes)

    def _add_uvs(self, rows: Array, lists: Array, layers: list[int], entry_bytes: int) -> None:
        """A UV list runs vertex by vertex, then layer by layer; after a morph list, each entry is two UVs."""
        records = self.records
        entries = (records.length[rows].astype(np.int64) - 8) // entry_bytes
        for batch, (slot, layer) in product(batches_of(len(rows)), enumerate(layers)):
            some, first = lists[batch], records.start[rows[batch]] + 8 + slot * entry_bytes
            counts = np.minimum(self.counts[some], (entries[batch] - slot + len(layers) - 1) // len(layers))
            positions = ranges(first, counts, entry_bytes * len(layers))
            self.corners.put(layer, ranges(self.first[some], counts), self._uvs_at(positions))
            if entry_bytes == 16:
                self.morphs.put(layer, ranges(self.first_morph[some], counts), self._uvs_at(positions + 8))
        surplus = entries > self.counts[lists] * len(layers)
        if surplus.any():
            fault = Fault(
                rule="uv-list-too-long",
                cause="",
                message="UV list has more entries than the face has vertices and layers",
                help="check the face's layers in the editor and save it again",
                primitives=self.owners[lists[surplus]],
                fix=TrimUvLists(),
            )
            records.faults.append(fault)

    def _uvs_at(self, positions: Array) -> Array:
        """Each s followed by its t."""
        return self.records.gather("V8", positions).view(">f4").astype(np.float32)

    def _mesh_parts(self) -> MeshParts:
        lists = self.mesh_lists
        if not len(lists):
            return _NO_PARTS
        is_found = self.corners.vertex[self._corners_of(lists)] >= 0
        counts = reduce_rows(np.add, is_found.astype(np.int64), starts_of(self.counts[lists]))
        filled = counts > 0
        shapes = self.mesh_heads["shape"][filled].astype(np.uint8)
        return MeshParts(primitive=self.owners[lists[filled]], shape=shapes, count=counts[filled])
