"""The palettes that a file can lend to the files that it refers to."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from blake3 import blake3

from ..schema.appearance import LightPointStyle, Material
from ..schema.base import Vector
from ..schema.images import Image
from ..schema.nodes import Library
from ..schema.source import ANY_INDEX, UNDRAWN_LIBRARIES, PaletteEntry, UndrawnPalette
from .scan import ExternalReference, FileScan

# Scene XML does not hold these palettes, though the file that it was converted from may have.
UNKNOWN_PALETTES: dict[Library, UndrawnPalette] = {
    library: {ANY_INDEX: PaletteEntry()} for library in UNDRAWN_LIBRARIES
}


class Palettes(NamedTuple):
    images: dict[str, Image]
    materials: dict[str, Material]
    light_point_styles: dict[str, LightPointStyle]
    colours: tuple[Vector, ...]
    undrawn: dict[Library, UndrawnPalette] = UNKNOWN_PALETTES

    def of(self, library: Library) -> Any:
        if library in UNDRAWN_LIBRARIES:
            return self.undrawn[library]
        return getattr(self, library.replace("-", "_"))

    def digest(self, library: Library) -> str:
        """Equal for equal entries, wherever they stand in their files. It leaves out the paths of images."""
        entries = self.of(library)
        if library == "images":
            unplaced = {"file": None, "position": None, "length": None}
            entries = [(image.file is None, vars(image) | unplaced) for image in entries.values()]
        elif library in UNDRAWN_LIBRARIES:
            entries = [(index, [file.href for file in entry.files]) for index, entry in entries.items()]
        return blake3(ascii(entries).encode()).hexdigest(16)


def scan_of_parent(units: str, palettes: Palettes, externals: Iterable[ExternalReference]) -> FileScan:
    references = tuple(dict.fromkeys(externals))
    inherited = sorted({library for reference in references for library in reference.inherits})
    return FileScan(
        units=units,
        images=tuple(image.file.href for image in palettes.images.values() if image.file),
        externals=references,
        palettes={library: palettes.digest(library) for library in inherited if palettes.of(library)},
        shaders=tuple(file.href for entry in palettes.undrawn["shaders"].values() for file in entry.files),
    )
