"""The facts that belong to a file and its format rather than to the scene in it."""

from pathlib import Path
from typing import NamedTuple

from pydantic import Field, InstanceOf

from .base import Array
from .faults import Place
from .files import FileReference
from .formats import Format
from .frozen import Frozen
from .nodes import Library

# OpenFlight's palettes that are checked, but are no part of a scene.
UNDRAWN_LIBRARIES: tuple[Library, ...] = ("light-point-animations", "light-sources", "shaders")
ANY_INDEX = None  # the one key of a palette whose entries are not known


class PaletteEntry(NamedTuple):
    files: tuple[FileReference, ...] = ()  # a shader's programs
    position: int | None = None
    length: int | None = None


UndrawnPalette = dict[int | None, PaletteEntry]


class ShaderFile(NamedTuple):
    """A program of a shader that is in use."""

    file: FileReference
    place: Place  # of its palette entry
    primitives: Array  # the rows that use it
    owner: str | None  # the name of the file that holds the palette, if it is inherited


class Source(Frozen):
    path: Path
    format: Format
    revision: int
    complete: bool = True  # False if damage cut the reading short
    records: dict[str, int] = {}
    objects: dict[str, int] = {}  # STF's distinct objects, by class name
    unknown_records: dict[int, int] = {}
    folders: tuple[Path, ...] = ()  # where references were looked for, nearest first
    inherited: dict[Library, Path] = {}  # the file that each inherited library belongs to
    converted_from: str | None = None  # a format's name, in XML that `convert` wrote
    images_used_elsewhere: frozenset[str] = frozenset()  # published, or used by what the scene leaves out
    undrawn_palettes: InstanceOf[dict[Library, UndrawnPalette]] = Field(default={}, exclude=True, repr=False)
    shader_files: InstanceOf[tuple[ShaderFile, ...]] = Field(default=(), exclude=True, repr=False)
    padded_paths: dict[int, str] = {}  # by position: externals' paths as stored, where white space was stripped

    @property
    def origin(self) -> str:
        """The name of the format that the scene was made in, which decides the conventions that it must follow."""
        return self.converted_from or self.format.name
