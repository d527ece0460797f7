"""The images and externals that a scene XML file names."""

from contextlib import suppress
from pathlib import Path

from lxml import etree

from ...schema import limits
from ..context import Context
from ..files import read_scene_file
from ..palettes import Palettes, scan_of_parent
from ..scan import ExternalReference, FileScan
from .detection import OFFLINE
from .libraries import library, palettes_in_force
from .reader import read_part
from .values import ValueReader, fields_of
from .vocabulary import Element

_HEAD_BYTES = 2**16


def scan(path: Path) -> FileScan:
    data = read_scene_file(path, limits.XML_BYTES)
    is_wide = b"\0" in data[:4]  # UTF-16, whose bytes cannot be searched for a name
    if is_wide or b"<External" in data:
        return read_part(Context.without_files(path), _scan_document)
    return _scan_head(bytes(data[: data.rfind(b"ImageLibrary") + _HEAD_BYTES]))


def read_palettes(context: Context) -> Palettes:
    return read_part(context, _palettes)


def _palettes(root: Element, context: Context, values: ValueReader) -> Palettes:
    materials, styles = library(root, "Material", values), library(root, "LightPointStyle", values)
    return palettes_in_force(root, context, values, materials, styles)


def _scan_document(root: Element, context: Context, values: ValueReader) -> FileScan:
    externals = [
        ExternalReference(fields["href"], fields.get("node"), tuple(fields.get("inherits", ())))
        for fields in map(fields_of, root.iter("External"))
    ]
    palettes = _palettes(root, context, values)
    values.complaints.raise_any()
    return scan_of_parent(fields_of(root).get("units", "metres"), palettes, externals)


def _scan_head(head: bytes) -> FileScan:
    """The libraries usually come first, so the rest of a large file is not parsed."""
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(head, etree.XMLParser(recover=True, resolve_entities=False, **OFFLINE))
        if root is not None:
            images = (image.get("href", "") for image in root.iterfind("ImageLibrary/Image"))
            return FileScan(root.get("units", "metres").strip().lower(), tuple(dict.fromkeys(images)))
    return FileScan()
