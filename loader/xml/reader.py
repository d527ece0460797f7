"""A scene XML file to a Scene."""

from ...schema.appearance import LightPointStyle, Material
from ...schema.base import Colour
from ...schema.faults import refusal
from ...schema.formats import XML
from ...schema.images import Image
from ...schema.lights import Light
from ...schema.scene import Scene
from ...schema.source import Source
from ..context import Context
from .appearances import LookReader
from .diagnosis import diagnose
from .document import VERSION, read_document
from .pex import read_tables
from .tree import TreeReader
from .values import ValueReader, build, fields_of
from .vocabulary import Element


def read_scene(context: Context) -> Scene:
    root, line_of = read_document(context.path)
    try:
        return _read(root, context, ValueReader(line_of))
    except ValueError as error:
        # libxml2 passes a few malformed numbers, such as "1e". The diagnosis finds their lines.
        complaints = ValueReader(line_of).complaints
        diagnose(root, complaints)
        complaints.raise_any()
        raise refusal("invalid-xml", f"a value cannot be read: {error}", "correct it", 1) from error


def _read(root: Element, context: Context, values: ValueReader) -> Scene:
    def library(tag: str) -> dict[str, Element]:
        members: dict[str, Element] = {}
        for element in root.iterfind(f"{tag}Library/{tag}"):
            id = element.attrib["id"].strip()
            if members.setdefault(id, element) is not element:
                message = f'the id "{id}" is used by two <{tag}> elements'
                cause = f'the id "{id}" is used by two <{tag}> elements'
                values.complaints.add(element, message, "give each its own id", cause=cause)
        return members

    def image(element: Element) -> Image:
        fields = fields_of(element)
        fields |= {"anchor": values.anchor(element), "position": values.line_of(element)}
        href = fields.pop("href")
        has_no_file = not href and fields.get("unresolved") in ("true", "1")
        return Image(**fields) if has_no_file else context.image(href, **fields)

    images = context.images or {id: image(element) for id, element in library("Image").items()}
    materials, styles, sets = library("Material"), library("LightPointStyle"), library("PropertySet")
    looks = LookReader(values, images, sets)
    for id, element in [*materials.items(), *styles.items()]:
        for name in [*element.get("images", "").split(), element.get("image")]:
            looks.require("image", name, element, None, id)
    for element in (*root.iterfind("TextureMappingTable/*"), *root.iterfind("PatternTable/*")):
        looks.require("image", element.get("image"), element, None, "")
    tables = read_tables(root, values)
    property_sets = {id: looks.appearance(element, None, id) for id, element in sets.items()}
    colours = [build(Colour, element) for element in root.iterfind("ColourTable/Colour")]
    tree = TreeReader(context, values, looks)
    nodes, roots = tree.read(root)
    values.complaints.raise_any()
    return Scene(
        source=Source(
            path=context.path,
            format=XML,
            revision=VERSION,
            folders=context.folders,
            inherited=context.owners,
            converted_from=fields_of(root).get("converted_from"),
        ),
        units=fields_of(root).get("units", "metres"),
        nodes=tuple(nodes),
        roots=tuple(roots),
        models=tree.models,
        primitives=tree.primitives.finish(),
        images=images,
        materials=context.materials or {id: build(Material, element) for id, element in materials.items()},
        light_point_styles=context.light_point_styles
        or {id: build(LightPointStyle, element) for id, element in styles.items()},
        property_sets=property_sets,
        colours=context.colours or tuple((colour.r, colour.g, colour.b) for colour in colours),
        tables=tables,
        lights=tuple(build(Light, element) for element in root.iterfind("LightLibrary/Light")),
        faults=(*looks.faults(), *tree.faults),
    )
