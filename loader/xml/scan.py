"""The images and externals that a scene XML file names."""

from functools import partial
from pathlib import Path

from lxml import etree

from ...schema import limits
from ..context import Context
from ..files import read_scene_file
from ..palettes import Palettes, scan_of_parent
from ..scan import ExternalReference, FileScan
from .document import read_document
from .libraries import library, palettes_in_force
from .outline import Outline
from .stream import Stream
from .values import ValueReader, fields_of

_HEAD_BYTES = 2**16


def scan(path: Path) -> FileScan:
    data = read_scene_file(path, limits.XML_BYTES, bytearray)
    is_wide = b"\0" in data[:4]  # UTF-16, whose bytes cannot be searched for a name
    if is_wide or b"<External" in data:
        del data  # or it would be in memory twice
        return read_document(path, partial(_scan_document, Context.without_files(path)))
    return _scan_head(bytes(data[: data.rfind(b"ImageLibrary") + _HEAD_BYTES]))


def read_palettes(context: Context) -> Palettes:
    return read_document(context.path, lambda stream: _palettes(context, stream, ValueReader(stream.line_of)))


def _palettes(context: Context, stream: Stream, values: ValueReader) -> Palettes:
    Outline(stream)
    materials, styles = library(stream.root, "Material", values), library(stream.root, "LightPointStyle", values)
    return palettes_in_force(stream.root, context, values, materials, styles)


def _scan_document(context: Context, stream: Stream) -> FileScan:
    values = ValueReader(stream.line_of)
    palettes = _palettes(context, stream, values)
    values.complaints.raise_any()
    externals = [
        ExternalReference(fields["href"], fields.get("node"), tuple(fields.get("inherits", ())))
        for fields in map(fields_of, stream.root.iter("External"))
    ]
    return scan_of_parent(fields_of(stream.root).get("units", "metres"), palettes, externals)


def _scan_head(head: bytes) -> FileScan:
    """The libraries usually come first, so the rest of a large file is not parsed."""
    try:
        with Stream(head, recover=True, resolve_entities=False) as stream:
            images: list[str] = []
            for element in stream.children(stream.root):
                if element.tag == "ImageLibrary":
                    stream.complete(element)
                    images += (image.get("href", "") for image in element.iterchildren("Image"))
                stream.skip(element)
            return FileScan(stream.root.get("units", "metres").strip().lower(), tuple(dict.fromkeys(images)))
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        return FileScan()
