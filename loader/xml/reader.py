"""A scene XML file to a Scene."""

from collections.abc import Callable
from typing import TypeVar

from ...schema.faults import refusal
from ...schema.formats import XML
from ...schema.lights import Light
from ...schema.scene import Scene
from ...schema.source import Source
from ..context import Context
from .appearances import AppearanceReader
from .diagnosis import diagnose
from .document import VERSION, read_document
from .libraries import library, palettes_in_force
from .pex import read_tables
from .tree import NodeBuilder
from .values import ValueReader, build, fields_of
from .vocabulary import Element

_Part = TypeVar("_Part")


def read_scene(context: Context) -> Scene:
    return read_part(context, _read)


def read_part(context: Context, read: Callable[[Element, Context, ValueReader], _Part]) -> _Part:
    root, line_of = read_document(context.path)
    try:
        return read(root, context, ValueReader(line_of))
    except ValueError as error:
        # libxml2 passes a few malformed numbers, such as "1e". The diagnosis finds their lines.
        complaints = ValueReader(line_of).complaints
        diagnose(root, complaints)
        complaints.raise_any()
        raise refusal("invalid-xml", f"a value cannot be read: {error}", "correct it", 1) from error


def _read(root: Element, context: Context, values: ValueReader) -> Scene:
    materials, styles, sets = (library(root, tag, values) for tag in ("Material", "LightPointStyle", "PropertySet"))
    palettes = palettes_in_force(root, context, values, materials, styles)
    appearance_reader = AppearanceReader(values, palettes.images, sets)
    for id, element in [*materials.items(), *styles.items()]:
        for name in [*element.get("images", "").split(), element.get("image")]:
            appearance_reader.require("image", name, element, None, id)
    for element in (*root.iterfind("TextureMappingTable/*"), *root.iterfind("PatternTable/*")):
        appearance_reader.require("image", element.get("image"), element, None, "")
    tables = read_tables(root, values)
    property_sets = {id: appearance_reader.appearance(element, None, id) for id, element in sets.items()}
    builder = NodeBuilder(context, values, appearance_reader)
    nodes, roots = builder.read(root)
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
        models=builder.models,
        primitives=builder.primitives.finish(),
        images=palettes.images,
        materials=palettes.materials,
        light_point_styles=palettes.light_point_styles,
        property_sets=property_sets,
        colours=palettes.colours,
        tables=tables,
        lights=tuple(build(Light, element) for element in root.iterfind("LightLibrary/Light")),
        faults=(*appearance_reader.faults(), *builder.faults),
    )
