"""Names and indices that lead nowhere, or in a circle, within one file."""

from collections.abc import Collection, Iterator

import numpy as np

from ..schema.faults import Fault, Place
from ..schema.formats import OPENFLIGHT, STF
from ..schema.nodes import Library
from ..schema.wording import counted, listed, nearest
from .engine.context import RuleContext
from .engine.node_kinds import kinds_of
from .engine.registry import loader_rule, rule
from .palette_fixes import unused_texture_fixes

_MOST_SUGGESTIONS = 100


@loader_rule("error", family="references", formats=(OPENFLIGHT,))
def vertex_not_in_palette() -> None:
    """A face or mesh refers to a vertex that does not exist.

    An OpenFlight vertex list holds byte offsets into the vertex palette, and one of them lands where no vertex
    starts; or a mesh index lies beyond the mesh's pool. Runtimes read whatever is there, and draw spikes or holes.
    The usual cause is a transfer in text mode, which rewrites the bytes that look like line ends.

    Restore the file from a good copy. In Git, mark `*.flt` as `binary` in `.gitattributes`.
    """


@loader_rule("error", family="references", formats=(OPENFLIGHT,))
def texture_not_in_palette() -> None:
    """A face or mesh uses a texture index that the texture palette does not have.

    The layer is drawn untextured. An externally referenced file may take its palette from the file that refers to
    it; check that parent, or a folder that holds both, and the child is judged with the parent's palette.

    Add the texture to the palette under that index, or apply another texture.
    """


@loader_rule("error", family="references")
def undefined_instance() -> None:
    """An instance refers to a definition that does not exist.

    Nothing is drawn in its place. In OpenFlight the definition must come before its first reference. In scene XML
    this is an `<Instance>` or a `<Use>` whose id nothing has.

    Add the definition, or remove the reference.
    """


@loader_rule("error", family="references")
def hierarchy_cycle() -> None:
    """A model, a shared node or an STF object contains itself.

    A runtime that follows the reference never finishes. scenelint cuts the loop and checks the rest.

    Remove the reference that leads back.
    """


@loader_rule("error", family="references")
def undefined_image() -> None:
    """An image id is used that the image library does not have, or an STF function names no image.

    The surface cannot be textured. The function still counts when coordinates are paired off.

    Correct the id, or add the image to the library.
    """


@loader_rule("error", family="references")
def undefined_property_set() -> None:
    """A property set is used that the library does not have.

    The set might have held image mapping functions, so the mapping rules skip whatever depends on it. In STF
    this is a Property Set Index that is 0, or beyond the end of its group's primary table.

    Correct the id, or add the set to the library.
    """


@loader_rule("error", family="references", formats=(OPENFLIGHT, STF))
def undefined_colour_index() -> None:
    """A colour index picks an entry that its colour table or palette does not have.

    In STF the index counts from 1, in the primary table of its group, and what it should colour is drawn in the colour
    that it inherits. In OpenFlight the face or vertex is drawn white; only colours that are shown count, and an
    externally referenced file may take its palette from its parent.

    Correct the index, or add the entry to the palette or to every table of the group.
    """


def _undefined(
    context: RuleContext, library: Library, field: str, what: str, known: Collection[str]
) -> Iterator[Fault]:
    """For each id in one field of the appearances that is not among the known ones."""
    scene, primitives = context.scene, context.scene.primitives
    numbers: dict[str, list[int]] = {}  # of the primitives' appearances
    places: dict[str, list[Place]] = {}
    for number, appearance in enumerate(primitives.appearances):
        id = getattr(appearance, field)
        if id is not None and id not in known and not appearance.hidden:
            numbers.setdefault(id, []).append(number)
    for name, appearance in scene.property_sets.items():
        id = getattr(appearance, field)
        if id is not None and id not in known:
            places.setdefault(id, []).append(Place(label=name))
    for index in kinds_of(context).styled:
        id = getattr(scene.nodes[index].appearance, field)
        if id is not None and id not in known:
            places.setdefault(id, []).append(context.node_place(index))
    owner = scene.source.inherited.get(library)
    for id in numbers | places:
        if scene.source.origin == OPENFLIGHT.name:
            message = f"{what} {id} is not in the {what} palette"
            if owner:
                message += f" inherited from {owner.name}"
            help = "add it to the palette, or apply another; if the palette is inherited, check the parent too"
        else:
            message = f'{what} "{id}" is not defined'
            if owner:
                message += f" in {owner.name}, whose library is inherited"
            meant = nearest(id, list(known)) if len(numbers) + len(places) < _MOST_SUGGESTIONS else None
            help = f'did you mean "{meant}"?' if meant else "add it to the library"
        rows = np.flatnonzero(np.isin(primitives.appearance, numbers[id])) if id in numbers else None
        yield Fault(cause=id, message=message, help=help, places=tuple(places.get(id, ())), primitives=rows)


@rule("warning", family="references")
def undefined_material(context: RuleContext) -> Iterator[Fault]:
    """A material is used that the palette or library does not have.

    Runtimes put a plain white material in its place, so the surface loses its tint, shine and transparency. Index 0
    in an OpenFlight file without any materials is not reported: converters that never set the field leave that in it.

    Add the material, or apply another.
    """
    scene = context.scene
    unset = ("0",) if scene.source.origin == OPENFLIGHT.name else ()
    return _undefined(context, "materials", "material", "material", scene.materials or unset)


@rule("error", family="references")
def undefined_light_point_style(context: RuleContext) -> Iterator[Fault]:
    """Light points use an appearance or style that the palette or library does not have.

    It holds their size, brightness and direction. Without it a runtime has nothing to draw them with, and
    OpenSceneGraph leaves them out.

    Add the entry, or apply another.
    """
    scene = context.scene
    what = "light point appearance" if scene.source.origin == OPENFLIGHT.name else "light point style"
    return _undefined(context, "light-point-styles", "light_point_style", what, scene.light_point_styles)


@loader_rule("warning", family="references", formats=(OPENFLIGHT,))
def undefined_light_point_animation() -> None:
    """Light points use an animation that the light point animation palette does not have.

    Lights that should flash or rotate burn steadily. Index 0 in a file without any animations is not reported:
    converters that never set the field leave that in it. An externally referenced file may take the palette from its
    parent.

    Add the animation to the palette, or apply another.
    """


@loader_rule("warning", family="references", formats=(OPENFLIGHT,))
def undefined_light_source() -> None:
    """An enabled light source names an entry that the light source palette does not have.

    The entry holds its colours, type and cone. OpenSceneGraph puts a default light in its place. An externally
    referenced file may take the palette from its parent.

    Add the entry to the palette, or name another.
    """


@loader_rule("warning", family="references", formats=(OPENFLIGHT,))
def undefined_shader() -> None:
    """A face or mesh uses a shader that the shader palette does not have.

    It is drawn without a shader. The field means nothing before revision 16.0, and index 0 in a file without any
    shaders is not reported: converters that never set the field leave that in it. An externally referenced file may
    take the palette from its parent.

    Add the shader to the palette, or apply another.
    """


@loader_rule("warning", family="references", formats=(OPENFLIGHT,))
def duplicate_palette_index() -> None:
    """Two different textures, materials or light point appearances have the same index in an OpenFlight palette.

    Faces name an entry only by its index, so one of the two is lost, and whatever was meant to use it gets the other.
    scenelint takes the last. It usually comes of merging two databases without renumbering. In scene XML a repeated id
    is `invalid-xml`.

    Give each entry its own index, and apply the right one where it is used.
    """


@rule("error", family="references")
def undefined_table_index(context: RuleContext) -> Iterator[Fault]:
    """A vertex has a texture coordinate index that no table covers.

    An index is looked up in the tables of the geometry above the vertex, nearest first. A table covers as many
    indices as it has entries, from its start index on, which is 1 unless it says otherwise.

    Correct the index, or add the entry.
    """
    for case, primitives, visits in context.uv_bindings.violations("undefined-table-index"):
        primitive = context.scene.word_for(case.kind)
        yield Fault(
            cause="beyond the tables" if case.scope.tables else "no table",
            message=f"texture coordinate index {case.bad_index} is in no table above this {primitive}",
            help="correct the index or add the entry" if case.scope.tables else "add a table to the geometry above it",
            primitives=primitives,
            visits=visits,
        )


@rule("note", family="references", fix="unsafe")
def unused_texture(context: RuleContext) -> Iterator[Fault]:
    """Textures are listed that nothing uses.

    Some runtimes load every texture in the palette, used or not. An unused texture is not looked at any further,
    so it is no error for its file to be missing. A texture counts as used if a face, layer, detail texture or PEX table
    names it, or a material or light point appearance that is in use; here or in a file that inherits this palette.

    Remove the entries, unless they are skins that the simulator switches to at run time.

    The fix deletes the entries, and renumbers nothing. It keeps those that a comment, an unused material or a vendor's
    data may name, and one of a palette that other files inherit.
    """
    words = context.scene.source.format
    unused = [image for image in context.own_images if image.id not in context.used_image_ids]
    if unused and context.scene.source.complete and context.all_users_known:
        names = listed([context.image_label(image.id) for image in unused])
        message = f"nothing uses {counted(len(unused), words.image)}: {names}"
        help = f"remove {'it' if len(unused) == 1 else 'them'} from the {words.image_library}"
        for fix, images in unused_texture_fixes(context, unused):
            yield Fault(cause="", message=message, help=help, places=tuple(map(context.image_place, images)), fix=fix)
