"""The libraries of a scene XML file, whose entries other elements name by id."""

from ...schema.appearance import LightPointStyle, Material
from ...schema.base import Colour
from ...schema.images import Image
from ..context import Context
from ..palettes import Palettes
from .values import ValueReader, build, fields_of
from .vocabulary import Element


def library(root: Element, tag: str, values: ValueReader) -> dict[str, Element]:
    members: dict[str, Element] = {}
    for element in root.iterfind(f"{tag}Library/{tag}"):
        id = element.attrib["id"].strip()
        if members.setdefault(id, element) is not element:
            message = f'the id "{id}" is used by two <{tag}> elements'
            cause = f'the id "{id}" is used by two <{tag}> elements'
            values.complaints.add(element, message, "give each its own id", cause=cause)
    return members


def palettes_in_force(
    root: Element, context: Context, values: ValueReader, materials: dict[str, Element], styles: dict[str, Element]
) -> Palettes:
    """Each is the inherited one if there is one, and otherwise the file's own."""
    colours = [build(Colour, element) for element in root.iterfind("ColourTable/Colour")]
    return Palettes(
        context.images or {id: _image(each, context, values) for id, each in library(root, "Image", values).items()},
        context.materials or {id: build(Material, element) for id, element in materials.items()},
        context.light_point_styles or {id: build(LightPointStyle, element) for id, element in styles.items()},
        context.colours or tuple((colour.r, colour.g, colour.b) for colour in colours),
    )


def _image(element: Element, context: Context, values: ValueReader) -> Image:
    fields = fields_of(element)
    fields |= {"anchor": values.anchor(element), "position": values.line_of(element)}
    href = fields.pop("href")
    has_no_file = not href and fields.get("unresolved") in ("true", "1")
    return Image(**fields) if has_no_file else context.image(href, **fields)
