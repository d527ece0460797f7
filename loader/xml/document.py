"""Handing a scene XML file to a reader, as a stream that has the right shape, or saying why it has not."""

import io
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from lxml import etree

from ...schema import limits
from ...schema.faults import LoadError, refusal
from ..files import read_scene_file
from .detection import OFFLINE, opening_elements
from .diagnosis import correct_case, diagnose
from .lines import DECLARED_ENCODING, start_lines
from .stream import Stream
from .vocabulary import Element, validator

VERSION = 1

_Part = TypeVar("_Part")


def read_document(path: Path, read: Callable[[Stream], _Part]) -> _Part:
    """`read` walks the stream to its end before it does anything else. It may be stopped there, and called again."""
    data = bytes(read_scene_file(path, limits.XML_BYTES, bytearray))
    try:
        _check_opening(next(opening_elements(io.BytesIO(data))))
    except etree.XMLSyntaxError as error:
        raise _not_well_formed(error, data) from error
    try:
        return _read_valid(data, read)
    except etree.XMLSyntaxError as error:
        raise _not_well_formed(_in_full(error, data), data) from error


def _read_valid(data: bytes, read: Callable[[Stream], _Part]) -> _Part:
    lines = start_lines(data)
    try:
        with suppress(etree.XMLSyntaxError), Stream(data, lines, schema=validator()) as stream:
            return read(stream)
        diagnose(data, lines)
        with Stream(data, lines, correct_case) as stream:
            return read(stream)
    except ValueError as error:
        diagnose(data, lines)  # libxml2 passes a few malformed numbers, such as "1e". This finds their lines
        raise refusal("invalid-xml", f"a value cannot be read: {error}", "correct it", 1) from error


class _NoTree:
    def close(self) -> None:
        pass


def _in_full(error: etree.XMLSyntaxError, data: bytes) -> etree.XMLSyntaxError:
    """libxml2 describes a mistake better when it has the whole file. Some, it notices only when it builds a tree."""
    target: Any = _NoTree()
    try:
        if "Excessive depth" not in error.msg:
            etree.fromstring(data, etree.XMLParser(target=target, **OFFLINE))
    except etree.XMLSyntaxError as fuller:
        return fuller
    return error


def _check_opening(root: Element) -> None:
    line = root.sourceline
    dtd = root.getroottree().docinfo.internalDTD
    if dtd is not None and (entities := dtd.entities()):
        message = f"the file declares an entity ({entities[0].name}), and scene XML expands none"
        raise refusal("unreadable-file", message, "write the text out, or refer to another scene with <External>", 1)
    if root.tag != "Scene":
        message = f"this is not scene XML: its root element is <{root.tag!s}>, not <Scene>"
        raise refusal("unreadable-file", message, "scene XML has the root <Scene>, in no namespace", line)
    version = root.get("version", "").strip()
    if version.isascii() and version.isdigit() and float(version) > VERSION:
        message = f"the file is scene XML version {version}, and this scenelint reads up to version {VERSION}"
        raise refusal("unreadable-file", message, "upgrade scenelint", line)


def _not_well_formed(error: etree.XMLSyntaxError, data: bytes) -> LoadError | MemoryError:
    if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
        return MemoryError()
    line = error.lineno or 1
    if "Excessive depth" in error.msg:
        message = f"elements are nested more than {limits.XML_DEPTH} deep"
        return refusal("limit-exceeded", message, "move the inner nodes to a <NodeLibrary> and <Use> them", line)
    reason, help = error.msg, "correct the XML there"
    declared = DECLARED_ENCODING.match(data)
    if declared and declared[1].upper().startswith((b"UTF-16", b"UTF-32")):
        reason = f"it declares the encoding {declared[1].decode()}, but is not saved in it"
    elif data.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        reason = "its encoding is UTF-32"
    if "encoding" in reason.lower():
        help = "save it as UTF-8, or declare the encoding that it has by its standard name, such as ISO-8859-1"
    return refusal("unreadable-file", f"the XML is not well formed: {reason}", help, line)
