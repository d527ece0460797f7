"""What a file refers to, found without building its scene. The types here import no NumPy."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..schema import formats
from ..schema.settings import DEFAULT_TEXT_ENCODING
from .kinds import format_of

if TYPE_CHECKING:
    from ..schema.nodes import Library


class ExternalReference(NamedTuple):
    href: str
    node: str | None
    inherits: tuple["Library", ...]


class FileScan(NamedTuple):
    """It depends only on the bytes, format and text encoding. A file whose palettes cannot be read names nothing."""

    units: str | None = None
    images: tuple[str, ...] = ()  # the paths in its own palette
    externals: tuple[ExternalReference, ...] = ()
    palettes: dict["Library", str] = {}  # a digest of each of its own that an external inherits
    shaders: tuple[str, ...] = ()  # the paths in its own shader palette

    @classmethod
    def from_json(cls, values: list[Any]) -> "FileScan":
        units, images, externals, palettes, shaders = values
        references = (ExternalReference(href, node, tuple(inherits)) for href, node, inherits in externals)
        return cls(units, tuple(images), tuple(references), palettes, tuple(shaders))


def scan_file(path: Path, text_encoding: str = DEFAULT_TEXT_ENCODING) -> FileScan:
    """Raises OSError if the file cannot be read."""
    from ..schema.faults import LoadError

    if format_of(path) is formats.STF:  # a transmittal names only files in its own folder
        return FileScan(units="metres")
    try:
        if format_of(path) is formats.XML:
            from .xml import scan as xml

            return xml.scan(path)
        from .openflight import scan as openflight

        return openflight.scan(path, text_encoding)
    except LoadError as error:
        if isinstance(error.__cause__, OSError):
            raise error.__cause__ from None
        return FileScan()
