"""Writing indented XML one element at a time, so that a large scene never exists as a tree."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO
from xml.sax.saxutils import quoteattr

from ...loader.xml.vocabulary import vocabulary
from ...schema import limits
from ...schema.faults import refusal
from ...schema.frozen import Frozen

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SPECIAL_NUMBERS = {"nan": "NaN", "inf": "INF", "-inf": "-INF"}


def _stand_in(match: re.Match[str]) -> str:
    """XML cannot hold control characters, but Unicode has a picture of each."""
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def _spelt(value: Any) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return _SPECIAL_NUMBERS.get(text, text)
    if isinstance(value, tuple):
        return " ".join(map(_spelt, value))
    return str(value).lower() if isinstance(value, bool) else _FORBIDDEN.sub(_stand_in, str(value))


def _stated(model: Frozen) -> Iterator[tuple[str, Any]]:
    values = vars(model)  # cached properties are among these too
    return ((name, values[name]) for name, field in type(model).model_fields.items() if values[name] != field.default)


class Markup:
    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._start_tag_is_open = False
        self.depth = 0

    def leaf(self, tag: str, *models: Frozen, **fields: Any) -> None:
        self._start(tag, models, fields)
        self._out.write("/>\n")

    @contextmanager
    def element(self, tag: str, *models: Frozen, **fields: Any) -> Iterator[None]:
        """The attributes are `fields`, and the models' fields that the XSD gives this tag; defaults are left out."""
        self._start(tag, models, fields)
        self._start_tag_is_open = True
        self.depth += 1
        yield
        self.depth -= 1
        self._out.write("/>\n" if self._start_tag_is_open else f"{'  ' * self.depth}</{tag}>\n")
        self._start_tag_is_open = False

    def _start(self, tag: str, models: tuple[Frozen, ...], fields: dict[str, Any]) -> None:
        if self.depth >= limits.XML_DEPTH:
            message = f"the scene needs elements nested more than {limits.XML_DEPTH} deep"
            raise refusal("limit-exceeded", message, "nest fewer subfaces")
        if self._start_tag_is_open:
            self._out.write(">\n")
            self._start_tag_is_open = False
        if models:
            stated = {name: value for model in models for name, value in _stated(model)} | fields
            fields = {name: stated.get(name.replace("-", "_")) for name in vocabulary()[tag].attributes}
        text = f"{'  ' * self.depth}<{tag}"
        for name, value in fields.items():
            if value is not None:
                spelt = f'"{_spelt(value)}"' if isinstance(value, float) else quoteattr(_spelt(value))
                text += f" {name.replace('_', '-')}={spelt}"
        self._out.write(text)
