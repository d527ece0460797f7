"""The part of OpenFlight that CDB supports: the header, and the kinds of record and their fields."""

from collections.abc import Iterator

from ...schema.faults import Fault, Place
from ...schema.formats import OPENFLIGHT
from ...schema.primitives import Kind
from ..engine.context import RuleContext
from ..engine.registry import rule
from .model import GEODETIC, CdbModel, cdb_rule

_ANNEX = "Volume 6, OpenFlight annex"
_HEADER = 0
_FLAT_EARTH = _WGS_84 = 0
# Of the records that readers skip, those that someone would miss. Editors write the others unasked.
_IGNORED = {
    "adaptive terrain",
    "clip region",
    "curve",
    "light point",
    "light point system",
    "light source",
    "road construction",
    "road path",
    "road segment",
    "sound",
    "text",
}


@rule("error", family="cdb", profile="cdb")
def cdb_not_openflight(context: RuleContext) -> Iterator[Fault]:
    """A scene is not in OpenFlight, the format of CDB models.

    The other `cdb` rules skip such a file.

    Export the model as OpenFlight 16.0, or exclude the file if it is not part of the datastore.
    """
    format = context.scene.source.format
    if format != OPENFLIGHT:
        message = f"an {format.name.upper()} scene is not a CDB model, and is not checked as one (CDB Volume 6)"
        yield Fault(cause="", message=message, help="export it as OpenFlight 16.0", places=(Place(),))


@cdb_rule("error")
def cdb_unsupported_revision(model: CdbModel) -> Iterator[Fault]:
    """A model's OpenFlight revision is earlier than 16.0.

    That is the standard's minimal version, and a simulator ignores data of an earlier one. Later revisions, such as the
    16.1 and 16.2 of real datastores, meet it.

    Save the model as OpenFlight 16.0.
    """
    revision = model.scene.source.revision
    if revision is not None and revision < 1600:
        message = f"the format revision is {revision}, and CDB readers ignore those before 1600"
        yield from model.faults(_HEADER, message, "Volume 1, file formats", "save it as OpenFlight 16.0", cause="")


@cdb_rule("error")
def cdb_wrong_units(model: CdbModel) -> Iterator[Fault]:
    """A model's units are not metres.

    A CDB reader takes every coordinate as metres, so a model in feet comes out over three times too large.

    Scale the model to metres, and set the header's units to match.
    """
    if code := model.facts.units:
        if model.scene.units == "metres":  # what the loader makes of a code that it does not know
            message = f"the units are of unknown code {code}, not metres"
            cause = f"the units are of unknown code {code}, not metres"
        else:
            message = f"the units are {model.scene.units.replace('-', ' ')}, not metres"
            cause = f"the units are {model.scene.units.replace('-', ' ')}, not metres"
        yield from model.faults(_HEADER, message, "V1-7 uom", "convert the model to metres", cause=cause)


@cdb_rule("error")
def cdb_wrong_projection(model: CdbModel) -> Iterator[Fault]:
    """The projection or ellipsoid in a model's header is not the one for its kind.

    A 3D model is flat earth (0). A tiled 2D model is geodetic (5), on WGS 84 (0).

    Correct the header.
    """
    facts, requirement = model.facts, "V6-1 header-crs"
    if not model.is_2d and facts.projection != _FLAT_EARTH:
        message = f"the projection is {facts.projection}, but a 3D model's must be 0, flat earth"
        cause = f"the projection is {facts.projection}, but a 3D model's must be 0, flat earth"
        help = "set the header's projection to flat earth"
        yield from model.faults(_HEADER, message, requirement, help, cause=cause)
    elif model.is_2d and facts.projection != GEODETIC:
        message = f"the projection is {facts.projection}, but a tiled 2D model's must be 5, geodetic"
        cause = f"the projection is {facts.projection}, but a tiled 2D model's must be 5, geodetic"
        yield from model.faults(_HEADER, message, requirement, "set the header's projection to geodetic", cause=cause)
    elif model.is_2d and facts.ellipsoid != _WGS_84:
        message = f"the ellipsoid is {facts.ellipsoid}, but a tiled 2D model's must be 0, WGS 84"
        cause = f"the ellipsoid is {facts.ellipsoid}, but a tiled 2D model's must be 0, WGS 84"
        yield from model.faults(_HEADER, message, requirement, "set the header's ellipsoid to WGS 84", cause=cause)


@cdb_rule("error")
def cdb_nonzero_significance(model: CdbModel) -> Iterator[Fault]:
    """A group or object has a significance other than 0.

    The standard reserves every other value. This field is not the significant size of an LOD node.

    Set it to 0.
    """
    for index, node in enumerate(model.scene.nodes):
        if value := model.facts.significance.get(node.position or 0):
            message = f"{model.kind_of(index)} has significance {value}, and only 0 is allowed"
            cause = f"{model.kind_of(index)} has significance {value}, and only 0 is allowed"
            yield from model.faults(index, message, "V6 §6.8", "set the significance to 0", cause=cause)


@cdb_rule("warning")
def cdb_unsupported_drawing(model: CdbModel) -> Iterator[Fault]:
    """A face or mesh has a draw type or a multitexture effect that CDB does not support.

    Only solid faces are supported, one-sided or two-sided, and only the effects 0 (the texture's own) and 1 (bump).
    What a simulator makes of the others is undefined.

    Model wires as solid faces and lights as indexed light points, and set the effect to 0.
    """
    for draw_type, offsets in model.facts.draw_types.items():
        if draw_type > 1:
            message = f"draw type {draw_type} is not supported; only the solid types 0 and 1 are"
            cause = f"draw type {draw_type} is not supported; only the solid types 0 and 1 are"
            yield from model.faults(model.with_offset(offsets), message, _ANNEX, "make the face solid", cause=cause)
    for (layer, effect), offsets in model.facts.effects.items():
        if effect not in (0, 1):
            message = f"layer {layer} has multitexture effect {effect}; only 0 and 1 are supported"
            cause = f"layer {layer} has multitexture effect {effect}; only 0 and 1 are supported"
            yield from model.faults(model.with_offset(offsets), message, _ANNEX, "set the effect to 0", cause=cause)


@cdb_rule("note")
def cdb_ignored_content(model: CdbModel) -> Iterator[Fault]:
    """A model has content that CDB readers skip.

    Text, sounds, light sources, roads, curves, clip regions, light points that are not indexed, and a face's detail
    texture are allowed, but have no effect. Palettes and editing history that nobody would miss are not reported.

    Model it with faces, indexed light points or texture layers, or delete it.
    """
    help = "model it in another way if it is meant to show"
    ignored = {offset: kind for offset, kind in model.facts.kinds.items() if kind in _IGNORED}
    for index, node in enumerate(model.scene.nodes):
        kind = ignored.get(node.position or 0)
        if kind and kind != "light point":
            message = f"{kind} records are ignored by CDB readers"
            cause = f"{kind} records are ignored by CDB readers"
            yield from model.faults(index, message, _ANNEX, help, cause=cause)
    lights = model.with_offset(list(ignored))
    message = "light points that are not indexed are ignored by CDB readers"
    cause = "light points that are not indexed are ignored by CDB readers"
    yield from model.faults(lights, message, _ANNEX, help, cause=cause)
    # Converters leave 0 in this field when they mean none.
    detailed = model.with_appearance(lambda appearance: appearance.detail_image not in (None, "0"))
    message = "a face's detail texture is ignored by CDB readers"
    cause = "a face's detail texture is ignored by CDB readers"
    yield from model.faults(detailed, message, _ANNEX, help, cause=cause)


@cdb_rule("warning")
def cdb_disputed_mesh(model: CdbModel) -> Iterator[Fault]:
    """A model has meshes, which the standard both recommends and lists as ignored.

    V6-11 and the annex's table of the mesh record support them, while the annex's list of opcodes marks them as
    ignored. That is probably a misprint, but a reader that was written from the list would draw nothing.

    Ignore this rule once you know that your simulator draws meshes.
    """
    meshes = model.scene.primitives.kind == Kind.MESH
    message = "the standard contradicts itself on meshes: it recommends them, yet lists their opcode as ignored"
    cause = "the standard contradicts itself on meshes: it recommends them, yet lists their opcode as ignored"
    help = "make sure that your simulator draws meshes, then ignore this rule"
    return model.faults(meshes, message, "V6-11 geometry, and the OpenFlight annex", help, cause=cause)
