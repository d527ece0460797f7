"""A scene XML file to a Scene."""

from functools import partial

from ...schema.formats import XML
from ...schema.lights import Light
from ...schema.scene import Scene
from ...schema.source import Source
from ..context import Context
from .appearances import AppearanceReader
from .document import VERSION, read_document
from .libraries import library, palettes_in_force
from .outline import Outline
from .pex import read_tables
from .primitives import PrimitiveReader
from .references import References
from .stream import Stream
from .tree import NodeBuilder
from .values import ValueReader, build, fields_of


def read_scene(context: Context) -> Scene:
    return read_document(context.path, partial(_read, context))


def _read(context: Context, stream: Stream) -> Scene:
    root, values = stream.root, ValueReader(stream.line_of)
    appearance_reader = AppearanceReader(values)
    primitives = PrimitiveReader(stream, values, appearance_reader)
    outline = Outline(stream, primitives)
    materials, styles, sets = (library(root, tag, values) for tag in ("Material", "LightPointStyle", "PropertySet"))
    palettes = palettes_in_force(root, context, values, materials, styles)
    references = References(palettes.images, sets)
    for id, element in [*materials.items(), *styles.items()]:
        for name in [*element.get("images", "").split(), element.get("image")]:
            references.require("image", name, values.line_of(element), None, id)
    for element in (*root.iterfind("TextureMappingTable/*"), *root.iterfind("PatternTable/*")):
        references.require("image", element.get("image"), values.line_of(element), None, "")
    tables = read_tables(root, values)
    property_sets = {id: appearance_reader.appearance(element) for id, element in sets.items()}
    for id, element in sets.items():
        function_lines = appearance_reader.function_lines(element)
        references.require_all(property_sets[id], function_lines, values.line_of(element), None, id)
    builder = NodeBuilder(context, values, appearance_reader, references, outline, primitives)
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
        primitives=primitives.finish(),
        images=palettes.images,
        materials=palettes.materials,
        light_point_styles=palettes.light_point_styles,
        property_sets=property_sets,
        colours=palettes.colours,
        tables=tables,
        lights=tuple(build(Light, element) for element in root.iterfind("LightLibrary/Light")),
        faults=(*references.faults(), *builder.faults),
    )
