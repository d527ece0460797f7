"""The lines of elements. libxml2 keeps them in 16 bits and guesses past that, so a long file's are counted here."""

import codecs
import json
import re
from array import array
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

DECLARED_ENCODING = re.compile(rb"""[^<]{0,4}<\?xml[^<>]*encoding=["']([\w-]+)""")
_LAST_LINE_LIBXML2_STORES = 65534
_NOT_TAGS = re.compile(rb"<(?:!--.*?-->|!\[CDATA\[.*?]]>|\?.*?\?>)", re.DOTALL)
_BLOCK_BYTES = 2**18


def start_lines(data: bytes) -> Sequence[int] | None:
    """The line on which each element starts, in the order of the file. None for a short file."""
    if data.count(b"\n") < _LAST_LINE_LIBXML2_STORES:
        return None
    text = np.frombuffer(_NOT_TAGS.sub(lambda match: b"\n" * match[0].count(b"\n"), _in_utf8(data)), np.uint8)
    lines, line = array("i"), 1
    for start in range(0, len(text), _BLOCK_BYTES):
        block = text[start : start + _BLOCK_BYTES + 1]
        breaks, brackets = (np.flatnonzero(block[:-1] == ord(character)) for character in "\n<")
        following = block[brackets + 1]
        tags = brackets[(following != ord("/")) & (following != ord("!"))]
        lines.frombytes((line + np.searchsorted(breaks, tags)).astype(np.intc).tobytes())
        line += len(breaks)
    return lines


def encoding_of(data: bytes) -> str:
    """A codec that takes a byte order mark for a character, so that offsets in the text can be counted in bytes."""
    if declared := DECLARED_ENCODING.match(data):
        return declared[1].decode()
    detected = json.detect_encoding(data)  # JSON tells UTF-16 as XML does
    if detected == "utf-16":
        return "utf-16-le" if data.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    return detected.removesuffix("-sig")


def _in_utf8(data: bytes) -> bytes:
    encoding = encoding_of(data)
    if not encoding.lower().startswith("utf-8"):
        with suppress(LookupError):  # Python knows fewer encodings
            return data.decode(encoding, "replace").encode()
    return data
