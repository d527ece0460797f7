"""What the later stages of reading share: the records, who owns them, the header and the palettes in force."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.nodes import Library
from ...schema.scene import Units
from ...schema.stages import Stages, finished
from ..context import Context
from ..scan import ExternalReference
from . import layouts
from .batches import look_up, rows_where
from .colours import ColourPalette, read_colour_palette
from .framing import read_padded, split_records
from .hierarchy import Hierarchy, read_hierarchy
from .opcodes import Op
from .palettes import is_synthetic, read_images, read_light_point_styles, read_materials
from .records import Records

_UNITS: dict[int, Units] = {1: "kilometres", 4: "feet", 5: "inches", 8: "nautical-miles"}
# A palette's bit in an external reference, and the first revision that heeds it.
_PALETTE_FLAGS: dict[Library, tuple[int, int]] = {
    "images": (0x20000000, 1420),
    "materials": (0x40000000, 1420),
    "colours": (0x80000000, 1420),
    "light-point-styles": (0x02000000, 1580),
    "light-point-animations": (0x02000000, 1580),
    "light-sources": (0x04000000, 1510),
    "shaders": (0x01000000, 1600),
}
_REVISION_WITH_BAD_FLAGS = 1541


def read_database(context: Context) -> "Database":
    return finished(database_in_stages(context))


def database_in_stages(context: Context) -> Stages["Database"]:
    data = read_padded(context.path)
    yield
    records = split_records(data)
    records.text_encoding = context.text_encoding
    yield
    hierarchy = read_hierarchy(records)
    yield
    return Database(context, records, hierarchy)


def units_in_header(start_of_file: bytes) -> Units:
    header = start_of_file[: int.from_bytes(start_of_file[2:4])]
    end = layouts.HEADER.ends["units"]
    return _UNITS.get(int.from_bytes(header[end - 1 : end]), "metres")


@dataclass
class Database:
    context: Context
    records: Records
    hierarchy: Hierarchy

    def __post_init__(self) -> None:
        context, records = self.context, self.records
        stated, multiplier, units = records.read_one(layouts.HEADER, 0)
        self.stated_revision: int = stated
        self.revision: int = stated * 100 if stated < 100 else stated
        self.units = _UNITS.get(units, "metres")
        self.integer_scale: float = 1.0
        if self.revision < 1300 and multiplier:
            self.integer_scale = multiplier if multiplier > 0 else -1 / multiplier
        colours = np.array(context.colours) if context.colours else read_colour_palette(records, self.revision)
        self.colours = ColourPalette(colours, self.revision)
        self.images = context.images or read_images(records, context)
        self.materials = context.materials or read_materials(records)
        self.light_point_styles = dict(context.light_point_styles)
        if all(map(is_synthetic, self.light_point_styles)):  # the parent has no palette, whatever lights it has
            self.light_point_styles |= read_light_point_styles(records, self.revision)

        self.primitives = rows_where(self.hierarchy.is_primitive)
        if self._last_primitive_is_half_read():
            self.primitives = self.primitives[:-1]
        self.primitive_records = look_up(self.hierarchy.row, self.primitives)
        self.row_of_primary = np.full(len(self.hierarchy.row), -1, np.int32)
        self.row_of_primary[self.primitives] = np.arange(len(self.primitives), dtype=np.int32)

    def _last_primitive_is_half_read(self) -> bool:
        """Such a primitive is left out, or the loss of its UVs would be reported as a second fault."""
        hierarchy = self.hierarchy
        if hierarchy.cut_off is None or not hierarchy.is_primitive[hierarchy.cut_off]:
            return False
        if self.records.garbled:
            return True
        read = self.records.opcode[hierarchy.row[hierarchy.cut_off] :].tolist()
        if Op.MESH_PRIMITIVE in read or read[-1] == Op.UV_LIST:
            return False
        return Op.MULTITEXTURE in read or not {Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST}.intersection(read)

    def owned_by_primitives(self, *opcodes: int) -> tuple[Array, Array]:
        """The records of some kinds that belong to a primitive, and the row of that primitive."""
        rows = self.records.rows(*opcodes)
        if not len(rows):
            return rows, np.zeros(0, np.int32)
        owners = look_up(self.row_of_primary, self.hierarchy.owners_of(rows))
        is_owned = owners >= 0
        return (rows, owners) if is_owned.all() else (rows[is_owned], owners[is_owned])

    def report_undefined_colours(
        self, whose: Literal["face", "alternate", "vertex"], primitives: Array, index: Array
    ) -> None:
        """For each of the primitives, a colour index that it is drawn with and that the palette lacks.

        `whose` is the cause, so it must not be reworded.
        """
        if not len(primitives):
            return
        count, owner = len(self.colours.entries), self.context.owners.get("colours")
        palette = f"the colour palette inherited from {owner.name}" if owner else "the colour palette"
        problem = (
            f"is beyond the {count:,} entries of {palette}" if count else "is used, but there is no colour palette"
        )
        alone = "" if owner or count else "; if this file inherits its palette, check it with its parent"
        fault = Fault(
            rule="undefined-colour-index",
            cause=whose,
            message=f"{whose} colour index {index[primitives.argmin()]} {problem}",
            help=f"apply a colour from the palette, or a packed colour{alone}",
            primitives=primitives,
        )
        self.records.faults.append(fault)

    def external_reference(self, row: int) -> ExternalReference:
        stored, own_palettes = self.records.read_one(layouts.EXTERNAL, row)
        href, node = self.records.text(stored).strip(), ""
        if href.endswith(">") and "<" in href:
            href, _, node = href[:-1].rpartition("<")
        inherits = tuple(
            library
            for library, (flag, since) in _PALETTE_FLAGS.items()
            if not own_palettes & flag and self.revision >= since and self.revision != _REVISION_WITH_BAD_FLAGS
        )
        return ExternalReference(href, node or None, inherits)

    def by_primary(self, opcode: int) -> list[tuple[int, int]]:
        """Each record of a kind, after the primary that it belongs to."""
        rows = self.records.rows(opcode)
        return list(zip(self.hierarchy.owners_of(rows).tolist(), rows.tolist(), strict=True))

    def _texts(self, opcode: int) -> Iterable[tuple[int, str]]:
        rows = self.records.rows(opcode)
        return zip(self.hierarchy.owners_of(rows).tolist(), self.records.texts(rows), strict=True) if len(rows) else ()

    @cached_property
    def long_names(self) -> dict[int, str]:
        return dict(self._texts(Op.LONG_ID))

    @cached_property
    def comments(self) -> dict[int, str]:
        pieces: dict[int, list[str]] = {}
        for primary, comment in self._texts(Op.COMMENT):
            pieces.setdefault(primary, []).append(comment)
        return {
            primary: "\n".join(texts).replace("\r\n", "\n").replace("\r", "\n") for primary, texts in pieces.items()
        }
