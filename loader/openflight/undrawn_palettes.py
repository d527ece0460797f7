"""The shader, light source and light point animation palettes, which are checked but not drawn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...schema.arrays import grouped
from ...schema.base import Array
from ...schema.faults import Fault, Place
from ...schema.nodes import Library, Node
from ...schema.source import ANY_INDEX, PaletteEntry, ShaderFile, UndrawnPalette
from .colours import HIDDEN
from .database import Database
from .faces import Faces
from .layouts import PALETTE_ENTRY, Layout
from .opcodes import Op
from .shaders import SHADER_PALETTE, shader_paths


class _Kind(NamedTuple):
    opcode: int
    layout: Layout
    rule: str
    word: str


_KINDS: dict[Library, _Kind] = {
    "shaders": _Kind(SHADER_PALETTE, PALETTE_ENTRY, "undefined-shader", "shader"),
    "light-sources": _Kind(102, PALETTE_ENTRY, "undefined-light-source", "light source"),
    "light-point-animations": _Kind(
        129, Layout(index=(264, "i4")), "undefined-light-point-animation", "light point animation"
    ),
}
_LIGHT_SOURCE = 101
_LIGHT_SOURCE_FIELDS = Layout(index=(16, "i4", -1), flags=(24, "u4"))
_INDEXED_LIGHT_POINT_FIELDS = Layout(animation=(16, "i4", -1))
_ENABLED = 0x80000000
_FIRST_REVISION_WITH_SHADERS = 1600
_NO_INDEX = -1


def read_own_palettes(database: Database) -> dict[Library, UndrawnPalette]:
    return {library: _read_palette(database, kind) for library, kind in _KINDS.items()}


def _read_palette(database: Database, kind: _Kind) -> UndrawnPalette:
    records = database.records
    palette: UndrawnPalette = {}
    rows = records.rows(kind.opcode)
    if not len(rows):
        return palette
    for row, (index,) in zip(rows.tolist(), records.read(kind.layout, rows).tolist(), strict=True):
        paths = shader_paths(records.body(row, skip=0), records.text_encoding) if kind.opcode == SHADER_PALETTE else []
        files = tuple(map(database.context.find, paths))
        palette[index] = PaletteEntry(files, int(records.offset[row]), records.stored_length(row))
    return palette


class UndrawnPalettes(NamedTuple):
    in_force: dict[Library, UndrawnPalette]
    shader_files: tuple[ShaderFile, ...]  # those in use
    faults: list[Fault]  # one for each index that leads nowhere


def read_undrawn_palettes(database: Database, nodes: Sequence[Node], faces: Faces) -> UndrawnPalettes:
    uses = _Uses(nodes, database)
    shaders = uses.shaders(faces)
    faults = [*uses.undefined_light_sources(), *uses.undefined("shaders", shaders)]
    faults += uses.undefined("light-point-animations", uses.animations())
    return UndrawnPalettes(uses.palettes, tuple(uses.shader_files(shaders)), faults)


def _by_index(primitives: Array, indices: Array) -> dict[int, Array]:
    if not len(primitives):
        return {}
    values, group = np.unique(indices, return_inverse=True)
    return dict(zip(values.tolist(), grouped(primitives, group), strict=True))


class _Uses:
    def __init__(self, nodes: Sequence[Node], database: Database) -> None:
        self._nodes, self._database, self._records = nodes, database, database.records
        self.palettes = read_own_palettes(database)
        self._owners: dict[Library, str] = {}
        for library, lent in database.context.undrawn_palettes.items():
            if ANY_INDEX not in lent or not self.palettes[library]:
                self.palettes[library] = lent
                self._owners[library] = database.context.owners[library].name

    def shaders(self, faces: Faces) -> dict[int, Array]:
        """The faces and meshes that are drawn with each index."""
        if self._database.revision < _FIRST_REVISION_WITH_SHADERS:
            return {}
        indices = faces.fields["shader"]
        is_set = self._is_set("shaders", indices)
        if not is_set.any():
            return {}
        users = faces.primitives_of(is_set & (faces.fields["flags"] & HIDDEN == 0))
        return _by_index(users, indices[faces.run[users]])

    def animations(self) -> dict[int, Array]:
        """The light points that have each index."""
        rows, owners = self._database.owned_by_primitives(Op.INDEXED_LIGHT_POINT)
        if not len(rows):
            return {}
        indices = self._records.read(_INDEXED_LIGHT_POINT_FIELDS, rows)["animation"]
        is_set = self._is_set("light-point-animations", indices)
        return _by_index(owners[is_set], indices[is_set])

    def _is_set(self, library: Library, indices: Array) -> Array:
        """A converter that knows nothing of a palette writes none, and leaves 0 in the field."""
        palette = self.palettes[library]
        is_set: Array = indices != _NO_INDEX
        if 0 not in palette and (not palette or library in self._owners):
            is_set &= indices != 0
        return is_set

    def undefined(self, library: Library, uses: dict[int, Array]) -> Iterator[Fault]:
        for index, primitives in uses.items():
            if self._lacks(library, index):
                yield self._fault(library, index, primitives=primitives)

    def undefined_light_sources(self) -> Iterator[Fault]:
        records, rows = self._records, self._records.rows(_LIGHT_SOURCE)
        if not len(rows):
            return
        undefined: dict[int, list[int]] = {}
        for row, (index, flags) in zip(rows.tolist(), records.read(_LIGHT_SOURCE_FIELDS, rows).tolist(), strict=True):
            if flags & _ENABLED and index != _NO_INDEX and self._lacks("light-sources", index):
                undefined.setdefault(index, []).append(row)
        if undefined:
            node_at = {node.position: number for number, node in enumerate(self._nodes)}
            for index, lights in undefined.items():
                places = tuple(records.place(row, node_at.get(int(records.offset[row]))) for row in lights)
                yield self._fault("light-sources", index, places=places)

    def _lacks(self, library: Library, index: int) -> bool:
        return index not in self.palettes[library] and ANY_INDEX not in self.palettes[library]

    def _fault(
        self, library: Library, index: int, places: tuple[Place, ...] = (), primitives: Array | None = None
    ) -> Fault:
        kind, owner = _KINDS[library], self._owners.get(library)
        inherited = f" inherited from {owner}" if owner else ""
        alone = "" if owner else "; if this file inherits its palette, check it with its parent"
        return Fault(
            rule=kind.rule,
            cause=str(index),
            message=f"{kind.word} {index} is not in the {kind.word} palette{inherited}",
            help=f"add it to the palette, or apply another{alone}",
            places=places,
            primitives=primitives,
        )

    def shader_files(self, uses: dict[int, Array]) -> Iterator[ShaderFile]:
        for index, primitives in uses.items():
            entry = self.palettes["shaders"].get(index)
            if entry is None:
                continue
            place = Place(position=entry.position, length=entry.length, label=f"shader {index}")
            for file in entry.files:
                yield ShaderFile(file, place, primitives, self._owners.get("shaders"))
