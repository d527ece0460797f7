"""Telling scene XML from other XML. It runs for every XML file in a folder, so it imports no NumPy."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from lxml import etree

from ..resolve.storage import is_lfs_pointer, open_file, size_of, split
from .vocabulary import Element, vocabulary

_OUR_START = re.compile(rb"""[^<]{0,4}(<\?xml[^<>]*>\s*)?<Scene\s+version=["']\d+["']\s*>""")
_CUT_BEFORE_ITS_ROOT = re.compile(rb"[^<]{0,4}<(\?xml[^<>]*(>\s*<?)?)?(S|Sc|Sce|Scen|Scene(\s[^<>]*)?)?")
OFFLINE: dict[str, Any] = {
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
    "remove_blank_text": True,
}


def opening_elements(file: IO[bytes], recover: bool = False) -> Iterator[Element]:
    events = etree.iterparse(file, ("start",), recover=recover, resolve_entities=False, **OFFLINE)
    return (element for _, element in events)


def may_be_scene_xml(path: Path) -> bool:
    """Also true if that cannot be told, so that the file is reported and not skipped in silence."""
    try:
        if not size_of(path):  # a pipe has none, and opening one would block
            return False
        with open_file(path) as file:
            if is_lfs_pointer(file.peek()) or _is_scene(file):
                return True
            is_member = split(path) is not None
            while is_member and file.read(2**20):  # only at its end does a member show that it is corrupt
                pass
            return False
    except OSError:
        return True


def _is_scene(file: io.BufferedReader) -> bool:
    """Other programs call their root Scene too, so it must have a whole-number version, or a first child that we know.

    A scene that is not well formed is still one, or a typo would hide it from the check.
    """
    start = file.peek().replace(b"\0", b"")
    if _OUR_START.match(start):  # even if its encoding is wrongly declared
        return True
    if not start or _CUT_BEFORE_ITS_ROOT.fullmatch(start):  # as a failed copy leaves it
        return True
    with suppress(etree.XMLSyntaxError, StopIteration):
        elements = opening_elements(file, recover=True)
        root = next(elements)
        has_version = root.get("version", "").strip().isdigit()
        return root.tag == "Scene" and (has_version or next(elements).tag in vocabulary())
    return False
