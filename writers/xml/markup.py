"""Indented XML as text, so that a large scene never exists as a tree.

In such text each line follows a line break, which makes indenting it one replacement. No value holds a line break.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TextIO
from xml.sax.saxutils import quoteattr

from ...loader.xml.vocabulary import vocabulary
from ...schema import limits
from ...schema.faults import refusal
from ...schema.frozen import Frozen

_INDENT = "  "
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SPECIAL_NUMBERS = {"nan": "NaN", "inf": "INF", "-inf": "-INF"}


def number(value: float) -> str:
    text = repr(value).removesuffix(".0")
    return _SPECIAL_NUMBERS.get(text, text)


def _stand_in(match: re.Match[str]) -> str:
    """XML cannot hold control characters, but Unicode has a picture of each."""
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def _spelt(value: Any) -> str:
    if isinstance(value, float):
        return number(value)
    if isinstance(value, tuple):
        return " ".join(map(_spelt, value))
    return str(value).lower() if isinstance(value, bool) else _FORBIDDEN.sub(_stand_in, str(value))


def attribute(name: str, value: Any) -> str:
    """With a space before it. None is left out."""
    return "" if value is None else f" {name}={quoteattr(_spelt(value))}"


@cache
def _defaults(model: type[Frozen]) -> dict[str, Any]:
    return {name: field.default for name, field in model.model_fields.items()}


def _stated(model: Frozen) -> Iterator[tuple[str, Any]]:
    values = vars(model)  # cached properties are among these too
    return ((name, values[name]) for name, default in _defaults(type(model)).items() if values[name] != default)


def attributes(tag: str, *models: Frozen, **fields: Any) -> str:
    """Those of `fields` and of the models' fields that the XSD gives this tag, in its order. Defaults are left out."""
    stated = {name: value for model in models for name, value in _stated(model)} | fields
    return "".join(attribute(name, stated.get(name.replace("-", "_"))) for name in vocabulary()[tag].attributes)


def _indented(text: str, depth: int = 1) -> str:
    return text.replace("\n", "\n" + _INDENT * depth)


def element(tag: str, attributes: str = "", content: str = "") -> str:
    if not content:
        return f"\n<{tag}{attributes}/>"
    return f"\n<{tag}{attributes}>{_indented(content)}\n</{tag}>"


def leaf(tag: str, *models: Frozen, **fields: Any) -> str:
    return element(tag, attributes(tag, *models, **fields))


def branch(tag: str, content: str, *models: Frozen, **fields: Any) -> str:
    return element(tag, attributes(tag, *models, **fields), content)


class Document:
    """Writes as it goes the elements that may hold most of a scene."""

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._start_tag_is_open = False
        self.depth = 0

    def write(self, text: str) -> None:
        if not text:
            return
        if "\n" + _INDENT * (limits.XML_DEPTH - self.depth) in text:
            message = f"the scene needs elements nested more than {limits.XML_DEPTH} deep"
            raise refusal("limit-exceeded", message, "nest fewer subfaces")
        if self._start_tag_is_open:
            self._out.write(">")
            self._start_tag_is_open = False
        self._out.write(_indented(text, self.depth))

    @contextmanager
    def element(self, tag: str, attributes: str = "") -> Iterator[None]:
        self.write(f"\n<{tag}{attributes}")
        self._start_tag_is_open = True
        self.depth += 1
        yield
        self.depth -= 1
        self._out.write("/>" if self._start_tag_is_open else _indented(f"\n</{tag}>", self.depth))
        self._start_tag_is_open = False
