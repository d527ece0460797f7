"""Parsing a scene XML file into a tree that is known to have the right shape."""

import io
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from lxml import etree

from ...schema import limits
from ...schema.faults import LoadError, refusal
from ..files import read_scene_file
from .detection import OFFLINE, opening_elements
from .diagnosis import Complaints, diagnose
from .lines import line_finder
from .vocabulary import Element, xsd

VERSION = 1
_DECLARED_ENCODING = re.compile(rb"""[^<]{0,4}<\?xml[^<>]*encoding=["']([\w-]+)""")


@cache
def _schema() -> etree.XMLSchema:
    return etree.XMLSchema(xsd())


def read_document(path: Path) -> tuple[Element, Callable[[Element], int]]:
    """The root, and a function that gives an element's line."""
    data = bytes(read_scene_file(path, limits.XML_BYTES))
    try:
        _check_opening(next(opening_elements(io.BytesIO(data))))
        with ThreadPoolExecutor(1) as pool:  # lxml lets go of the GIL while it parses
            is_valid = pool.submit(_is_valid, data, _schema())
            root = etree.fromstring(data, etree.XMLParser(**OFFLINE))
            line_of = line_finder(data, root)
    except etree.XMLSyntaxError as error:
        raise _not_well_formed(error, data) from error
    if is_valid.result():
        return root, line_of
    complaints = Complaints(line_of)
    diagnose(root, complaints)
    complaints.raise_any()
    if not _schema().validate(root):
        first = next(iter(_schema().error_log))
        raise refusal("invalid-xml", first.message, "correct the element", first.line)
    return root, line_of  # only letter case was off, and the diagnosis has put that right


class _NoTree:
    def close(self) -> None:
        pass


def _is_valid(data: bytes, schema: etree.XMLSchema) -> bool:
    """Validated as a stream: on a tree, libxml2 takes time in proportion to the file for each complaint."""
    target: Any = _NoTree()
    parser = etree.XMLParser(schema=schema, target=target, **OFFLINE)
    with suppress(etree.XMLSyntaxError):
        etree.fromstring(data, parser)
        return not parser.error_log
    return False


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


def _not_well_formed(error: etree.XMLSyntaxError, data: bytes) -> LoadError:
    line = error.lineno or 1
    if "Excessive depth" in error.msg:
        message = f"elements are nested more than {limits.XML_DEPTH} deep"
        return refusal("limit-exceeded", message, "move the inner nodes to a <NodeLibrary> and <Use> them", line)
    reason, help = error.msg, "correct the XML there"
    declared = _DECLARED_ENCODING.match(data)
    if declared and declared[1].upper().startswith((b"UTF-16", b"UTF-32")):
        reason = f"it declares the encoding {declared[1].decode()}, but is not saved in it"
    elif data.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        reason = "its encoding is UTF-32"
    if "encoding" in reason.lower():
        help = "save it as UTF-8, or declare the encoding that it has by its standard name, such as ISO-8859-1"
    return refusal("unreadable-file", f"the XML is not well formed: {reason}", help, line)
