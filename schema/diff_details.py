"""What a file holds beyond its Scene. No rule needs it, but a simulator may read it, so a comparison does."""

from typing import Any, NamedTuple

from .base import Array

Fields = dict[str, Any]  # by the words for each; a value of type bytes is a digest of something not decoded


class PaletteIndex(NamedTuple):
    """The value of a field that names an entry of a palette."""

    palette: str
    id: str


class Details(NamedTuple):
    header: dict[str, Fields] = {}  # by subject, such as "projection"
    nodes: dict[int, Fields] = {}  # by position in the file
    bounding_volumes: dict[int, bytes] = {}  # likewise
    palettes: dict[str, dict[str, Fields]] = {}  # by what an entry is called, and then by id
    primitive_fields: list[Fields] = [{}]
    primitive_group: Array | None = None  # for each primitive, an index into those
    name_shapes: tuple[list[str], Array] | None = None  # the names with 0 for each digit, and each primitive's index
    map_projection: Any = None  # on which a transmittal's longitudes and latitudes were laid out
