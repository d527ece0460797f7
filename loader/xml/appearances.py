"""Reading an element's Appearance."""

from collections.abc import Iterator
from typing import Any

from ...schema.appearance import PLAIN, Appearance
from ...schema.base import Colour
from ...schema.pex.interiors import Interior
from .pex import read_nested
from .values import ValueReader, build, fields_of
from .vocabulary import Element

_COLOUR_FIELDS = {"Colour": "colour", "BlendColour": "blend_colour", "AlternateColour": "alternate_colour"}
APPEARANCE_TAGS = ("ImageMappingFunction", "Interior", *_COLOUR_FIELDS)
_ATTRIBUTES = {name.replace("_", "-") for name in Appearance.model_fields}


def _spelling(element: Element) -> object:
    return element.tag, *element.items(), *map(_spelling, element[:])


class AppearanceReader:
    def __init__(self, values: ValueReader) -> None:
        self._values = values
        self._read: dict[Any, Appearance] = {(): PLAIN}

    def appearance(self, element: Element, parts: list[Element] | None = None) -> Appearance:
        """Elements that are written alike get the same object.

        A primitive gives its own `parts`, which leave out the colour that it keeps in a column.
        """
        if parts is None:
            parts = list(element.iterchildren(*APPEARANCE_TAGS))
        key = (*[item for item in element.items() if item[0] in _ATTRIBUTES], *map(_spelling, parts))
        appearance = self._read.get(key)
        if appearance is None:
            appearance = self._build(element, parts)
            if not any(function.anchor for function in appearance.functions):  # an anchor knows its own line
                self._read[key] = appearance
        return appearance

    def function_lines(self, element: Element) -> Iterator[int]:
        for function in element.iterchildren("ImageMappingFunction"):
            yield self._values.line_of(function)

    def _build(self, element: Element, parts: list[Element]) -> Appearance:
        fields = {name: value for name, value in fields_of(element).items() if name in Appearance.model_fields}
        for tag in {str(part.tag) for part in parts}.intersection(_COLOUR_FIELDS):
            part = self._values.only(element, tag)
            if part is not None:
                fields[_COLOUR_FIELDS[tag]] = build(Colour, part)
        part = self._values.only(element, "Interior")
        if part is not None:
            fields["interior"] = read_nested(Interior, part, self._values)
        return Appearance(functions=self._values.functions(element), **fields)
