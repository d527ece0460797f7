"""Reading an element's Appearance, and noting the images and property sets that it names but are undefined."""

from collections.abc import Collection
from typing import Any

from ...schema.appearance import PLAIN, Appearance
from ...schema.base import Colour
from ...schema.faults import Fault, Place
from ...schema.pex.interiors import Interior
from ...schema.wording import nearest
from .pex import read_nested
from .values import ValueReader, build, fields_of
from .vocabulary import Element

COLOUR_FIELDS = {"Colour": "colour", "BlendColour": "blend_colour", "AlternateColour": "alternate_colour"}
APPEARANCE_TAGS = ("ImageMappingFunction", "Interior", *COLOUR_FIELDS)
_ATTRIBUTES = {name.replace("_", "-") for name in Appearance.model_fields}
_MOST_SUGGESTIONS = 100


def _spelling(element: Element) -> object:
    tag = element.tag
    if tag == "ImageAnchor":  # it knows its own line, so it is like no other
        return element
    return tag, *element.items(), *map(_spelling, element[:])


class AppearanceReader:
    def __init__(self, values: ValueReader, images: Collection[str], property_sets: Collection[str]) -> None:
        self._values = values
        self._defined = {"image": images, "property set": property_sets}
        self._undefined: dict[tuple[str, str], list[Place]] = {}
        self._read: dict[Any, Appearance] = {(): PLAIN}

    def appearance(
        self, element: Element, node: int | None, label: str = "", parts: list[Element] | None = None
    ) -> Appearance:
        """Elements that are written alike get the same object. `node` and `label` say where this one is.

        A primitive gives its own `parts`, which leave out the colour that it keeps in a column.
        """
        if parts is None:
            parts = list(element.iterchildren(*APPEARANCE_TAGS))
        key = (*[item for item in element.items() if item[0] in _ATTRIBUTES], *map(_spelling, parts))
        if key not in self._read:
            fields = {name: value for name, value in fields_of(element).items() if name in Appearance.model_fields}
            for tag in {str(part.tag) for part in parts}.intersection(COLOUR_FIELDS):
                part = self._values.only(element, tag)
                if part is not None:
                    fields[COLOUR_FIELDS[tag]] = build(Colour, part)
            part = self._values.only(element, "Interior")
            if part is not None:
                fields["interior"] = read_nested(Interior, part, self._values)
            self._read[key] = Appearance(functions=self._values.functions(element), **fields)
        appearance = self._read[key]
        for part in parts:
            self.require("image", part.get("image"), part, node, label)
        self.require("image", appearance.detail_image, element, node, label)
        for name in appearance.property_sets:
            self.require("property set", name, element, node, label)
        return appearance

    def require(self, kind: str, id: str | None, element: Element, node: int | None, label: str) -> None:
        if id is not None and id.strip() not in self._defined[kind]:
            image = id.strip() if kind == "image" else None
            place = Place(position=self._values.line_of(element), node=node, label=label, image=image)
            self._undefined.setdefault((kind, id.strip()), []).append(place)

    def faults(self) -> list[Fault]:
        faults: list[Fault] = []
        for (kind, id), places in self._undefined.items():
            meant = nearest(id, list(self._defined[kind])) if len(faults) < _MOST_SUGGESTIONS else None
            library = f"<{kind.title().replace(' ', '')}Library>"
            fault = Fault(
                rule=f"undefined-{kind.replace(' ', '-')}",
                cause=id,
                message=f'{kind} "{id}" is not defined',
                help=f'did you mean "{meant}"?' if meant else f"add it to the {library}",
                places=tuple(places),
            )
            faults.append(fault)
        return faults
