"""Rewriting the path of a texture, a shader or an external reference, in OpenFlight and in scene XML."""

import re
from functools import cached_property
from typing import NamedTuple
from xml.sax.saxutils import escape

from lxml import etree

from ...loader.openflight.opcodes import Op
from ...loader.openflight.records import text as field_text
from ...loader.openflight.shaders import SHADER_PALETTE, SHADER_PATH_BYTES, shader_path_starts
from ...loader.xml.lines import encoding_of
from ...schema.formats import OPENFLIGHT, Format
from .edits import CannotFixError, Edit

_FIELD_START, _FIELD_BYTES, _OLD_FIELD_BYTES = 4, 200, 80
_TEXTURE_BYTES = 208  # a shorter texture record has the old layout
_NODE_SUFFIX = re.compile(rb"<[^<]*>(?=\s*\Z)")
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_OTHER_ATTRIBUTES = rf"(?:\s+[^\s=]+\s*=\s*{_QUOTED})*"
# Comments and the like are matched too, so that a tag inside one is stepped over.
_TAG_WITH_HREF = re.compile(
    r"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>"
    rf"|<(?:Image|External){_OTHER_ATTRIBUTES}?\s+href\s*=\s*(?P<value>{_QUOTED})(?:{_QUOTED}|[^>])*>",
    re.DOTALL,
)
_IN_ATTRIBUTES = {'"': "&quot;", "'": "&apos;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


class _Attribute(NamedTuple):
    """Its value, without the quotes."""

    offset: int
    stored: bytes


class PathEditor:
    def __init__(self, data: bytes, format: Format, text_encoding: str) -> None:
        self._data, self._format, self._text_encoding = data, format, text_encoding

    def edits(self, position: int, old: str, new: str) -> list[Edit]:
        """`position` and `old` are as the scene gives them. In XML, the same path twice on a line is changed twice."""
        if self._format == OPENFLIGHT:
            return self._record_edits(position, old, new)
        try:
            value = escape(new, _IN_ATTRIBUTES).encode(encoding_of(self._data), "xmlcharrefreplace")
            attributes = self._hrefs[position, old]
        except (LookupError, UnicodeError):
            raise CannotFixError(f"the path {old} could not be found in the text of line {position}") from None
        return [Edit(offset, stored, value) for offset, stored in attributes]

    def _record_edits(self, position: int, old: str, new: str) -> list[Edit]:
        data, start = self._data, position + _FIELD_START
        opcode, length = int.from_bytes(data[position : position + 2]), int.from_bytes(data[position + 2 : start])
        if opcode == SHADER_PALETTE:
            return self._shader_edits(position, data[position : position + length], old, new)
        is_old = opcode == Op.TEXTURE_PALETTE and length < _TEXTURE_BYTES
        size = min(_OLD_FIELD_BYTES if is_old else _FIELD_BYTES, length - _FIELD_START)
        return [self._field_edit(start, data[start : start + size], new, opcode == Op.EXTERNAL_REFERENCE)]

    def _shader_edits(self, position: int, record: bytes, old: str, new: str) -> list[Edit]:
        """One entry names several programs, and may name one of them twice."""
        edits = []
        for start in shader_path_starts(record):
            field = record[start : start + SHADER_PATH_BYTES]
            if field_text(field, self._text_encoding) == old:
                edits.append(self._field_edit(position + start, field, new, may_name_node=False))
        if not edits:
            raise CannotFixError(f"the path {old} stands in a continuation of its record")
        return edits

    def _field_edit(self, start: int, field: bytes, new: str, may_name_node: bool) -> Edit:
        stored, size = field.partition(b"\0")[0], len(field)
        try:
            text = new.encode(self._text_encoding)
        except UnicodeError:
            raise CannotFixError(f"{new} cannot be written in {self._text_encoding}; set text-encoding") from None
        if may_name_node and (node := _NODE_SUFFIX.search(stored)):
            text += node[0]
        if len(text) >= size:
            raise CannotFixError(f"the path {new} would take {len(text)} bytes, and its field holds {size - 1}")
        written = max(len(text) + 1, len(stored))  # zeros cover the rest of the old path, and what is beyond it stays
        return Edit(start, field[:written], text.ljust(written, b"\0"))

    @cached_property
    def _hrefs(self) -> dict[tuple[int, str], list[_Attribute]]:
        """By each line of their tags, and their values."""
        encoding = encoding_of(self._data)
        text = self._data.decode(encoding)
        found: dict[tuple[int, str], list[_Attribute]] = {}
        done, offset, line = 0, 0, 1
        for tag in _TAG_WITH_HREF.finditer(text):
            if quoted := tag["value"]:
                before = text[done : tag.start()]
                done, offset, line = tag.start(), offset + len(before.encode(encoding)), line + before.count("\n")
                lead = text[tag.start() : tag.start("value") + 1]
                attribute = _Attribute(offset + len(lead.encode(encoding)), quoted[1:-1].encode(encoding))
                href = etree.fromstring(f"<a href={quoted}/>").attrib["href"]
                for each in range(line, line + tag[0].count("\n") + 1):
                    found.setdefault((each, href), []).append(attribute)
        return found
