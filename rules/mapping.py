"""The SEDRIS constraint "Image Mapping Functions and Texture Coordinates". `UvBindings` decides which rule applies."""

from collections.abc import Iterator, Sequence

from ..schema.appearance import Appearance
from ..schema.arrays import bits_of
from ..schema.faults import Fault
from ..schema.mapping import ImageMappingFunction
from ..schema.nodes import Feature
from ..schema.primitives import Kind
from ..schema.wording import counted, listed
from .engine.context import RuleContext
from .engine.registry import rule
from .engine.uv_bindings import Case, Violation, lacks_anchor, needs_own_anchor


def _fault(violation: Violation, cause: str, message: str, help: str) -> Fault:
    return Fault(cause=cause, message=message, help=help, primitives=violation.primitives, visits=violation.visits)


def _first_wrong_corner(context: RuleContext, violation: Violation, on_vertices: bool, allowed_layers: int) -> str:
    """Names the first vertex or tack point of the first primitive that has other layers than those."""
    primitives = context.scene.primitives
    corners = primitives.corners if on_vertices else primitives.tack_points
    if corners.position is None or (on_vertices and violation.case.kind == Kind.POINT):
        return ""
    own = corners.of(violation.primitives.min())
    corner = next((corner for corner in own if corners.layers[corner] != allowed_layers), own[0])
    return context.address_note("vertex" if on_vertices else "tack point", int(corners.position[corner]))


def _images(context: RuleContext, functions: Sequence[ImageMappingFunction]) -> str:
    return listed([context.image_label(function.image) for function in functions], most=8)


def _key(context: RuleContext, functions: Sequence[ImageMappingFunction]) -> str:
    """Their images as causes spell them. Messages are free to spell them otherwise."""
    return listed([context.image_label(function.image) for function in functions], most=8)


@rule("error", family="mapping")
def texture_coordinate_count(context: RuleContext) -> Iterator[Fault]:
    """Texture coordinates do not pair off with the textures.

    Each vertex, point and tack point needs exactly one coordinate for each image mapping function in force, in
    all presentation domains together. A texture without coordinates is drawn as one flat colour, or with another
    layer's coordinates; a coordinate without a texture usually means that a layer was lost.

    In OpenFlight, the base texture and each multitexture layer is a function, and it pairs with the UV set of the
    same layer number. The UVs of palette vertices are not counted on an untextured face, since faces share them.

    Map the missing layer, or remove the texture or the spare coordinates.
    """
    for violation in context.uv_bindings.violations("texture-coordinate-count"):
        case = violation.case
        if any(function.projection != "planar" for function in case.functions):
            yield _fault(violation, *_planar_beside_non_planar(context, case))
        else:
            cause, message, help = _miscount(context, case)
            on_vertices = case.vertices.differs_from(case.layers)
            message += _first_wrong_corner(context, violation, on_vertices, case.layers)
            yield _fault(violation, cause, message, help)


def _miscount(context: RuleContext, case: Case) -> tuple[str, str, str]:
    words, primitive = context.scene.source.format, context.scene.word_for(case.kind)
    on_vertices = case.vertices.differs_from(case.layers)
    coverage = case.vertices if on_vertices else case.tack_points
    complete_layers = bits_of(coverage.every)
    missing = [function for function in case.functions if function.layer not in complete_layers]
    spare_layers = bits_of(coverage.some & ~case.layers)
    spare = [f"layer {layer}" for layer in spare_layers]
    found = (coverage.every if missing else coverage.some).bit_count()
    who_has = "its vertices have" if on_vertices else "its tack points have"
    if case.kind == Kind.POINT and on_vertices:
        who_has = "it has"
    elif coverage.every != coverage.some:
        who_has = f"some of {who_has}"

    clauses, helps = [], []
    if missing:
        layers = [f"layer {function.layer} ({context.image_label(function.image)})" for function in missing]
        clauses.append(f"{listed(layers, most=8)} {'has' if len(missing) == 1 else 'have'} none")
        numbers = listed([f"layer {function.layer}" for function in missing], most=8)
        noun = "layer" if len(missing) == 1 else "layers"
        helps.append(f"map {numbers} onto the {primitive}, or remove the {noun}")
    if spare:
        clauses.append(f"{listed(spare, most=8)} {'has' if len(spare) == 1 else 'have'} no {words.function}")
        helps.append(f"give {listed(spare, most=8)} an image, or remove the spare {words.coordinate}s")
    wanted, has = counted(len(case.functions), words.function), counted(found, words.coordinate)
    joint = "and" if found == len(case.functions) else "but"
    message = f"{primitive} has {wanted} {joint} {who_has} {has}; {', and '.join(clauses)}"
    cause = f"{len(case.functions)} {found} {on_vertices} {_unpaired_key(context, missing, spare_layers)}"
    return cause, message, "; ".join(helps)


def _unpaired_key(context: RuleContext, missing: list[ImageMappingFunction], spare: list[int]) -> str:
    """Part of a cause. It reads like the message, but baselines hold its hash, brackets and quotes included."""
    parts = []
    if missing:
        layers = [f"layer {function.layer} ({context.image_label(function.image)})" for function in missing]
        verb = "has" if len(missing) == 1 else "have"
        parts.append(f"{listed(layers, most=8)} {verb} none")
    if spare:
        layers = [f"layer {layer}" for layer in spare]
        verb = "has" if len(spare) == 1 else "have"
        parts.append(f"{listed(layers, most=8)} {verb} no {context.scene.source.format.function}")
    return repr(parts)


def _planar_beside_non_planar(context: RuleContext, case: Case) -> tuple[str, str, str]:
    unanchored = [function for function in case.functions if lacks_anchor(function, context.scene)]
    images = _images(context, unanchored)
    projection = next(function.projection for function in case.functions if function.projection != "planar")
    message = (
        f"{context.scene.word_for(case.kind)} has a planar function ({images}) that needs texture coordinates, "
        f"and a {projection} function that forbids them"
    )
    cause = f"beside non-planar {_key(context, unanchored)}"
    return cause, message, "give the planar function an anchor, or move it to other geometry"


@rule("error", family="mapping")
def anchor_without_coordinates(context: RuleContext) -> Iterator[Fault]:
    """Geometry relies on a planar anchor, and its vertices have no texture coordinates.

    The constraint asks for one coordinate per function on every vertex, and excuses only non-planar functions.
    The SEDRIS class descriptions drape terrain with an anchor alone, so the standard disagrees with itself; the
    official checker rejects it.

    Give the vertices coordinates, or ignore this rule if everything that reads your data evaluates anchors.
    """
    for violation in context.uv_bindings.violations("anchor-without-coordinates"):
        images, primitive = _images(context, violation.case.functions), context.scene.word_for(violation.case.kind)
        message = f"{primitive} has no texture coordinates; only an anchor places {images}"
        cause = _key(context, violation.case.functions)
        yield _fault(violation, cause, message, "give every vertex one texture coordinate per function")


@rule("error", family="mapping")
def tack_points_without_coordinates(context: RuleContext) -> Iterator[Fault]:
    """Geometry relies on tack points, and its vertices have no texture coordinates.

    The constraint asks for coordinates on vertices and tack points alike. Yet tack points take effect only when the
    vertices have none, and the SEDRIS examples use them so; the official checker rejects it.

    Give the vertices coordinates, or ignore this rule if everything that reads your data evaluates tack points.
    """
    for violation in context.uv_bindings.violations("tack-points-without-coordinates"):
        images, primitive = _images(context, violation.case.functions), context.scene.word_for(violation.case.kind)
        message = f"{primitive} has no texture coordinates on its vertices; only tack points place {images}"
        cause = _key(context, violation.case.functions)
        yield _fault(violation, cause, message, "give every vertex one texture coordinate per function")


def _nodes_with_functions(context: RuleContext) -> Iterator[tuple[int, tuple[ImageMappingFunction, ...], bool]]:
    """Each node that has functions in force, once per group of them, and whether it is a primitive feature."""
    visits, seen = context.visits, set()
    for index, number in zip(visits.node, visits.scope, strict=True):
        scope = visits.scopes[number]
        functions = scope.appearance.functions
        if functions and not scope.unknown and (index, functions) not in seen:
            seen.add((index, functions))
            node = context.scene.nodes[index]
            yield index, functions, isinstance(node, Feature) and node.kind is not None


def _where_in_effect_or_else_topmost(faults: list[tuple[Fault, bool]]) -> Iterator[Fault]:
    """A function is reported where it takes effect; if that is nowhere, at the topmost node that has it."""
    reported = {fault.cause for fault, in_effect in faults if in_effect}
    for fault, in_effect in faults:
        if in_effect or fault.cause not in reported:
            reported.add(fault.cause)
            yield fault


@rule("error", family="mapping")
def feature_without_anchor(context: RuleContext) -> Iterator[Fault]:
    """A feature's image mapping function has no anchor, and neither has its image.

    A feature has no vertices or tack points to hold texture coordinates, so only an anchor can say where the image
    goes. This holds for inherited functions too, and for those that come from a property set.

    Add an image anchor to the function or to the image.
    """
    faults = []
    for index, functions, is_primitive in _nodes_with_functions(context):
        if isinstance(context.scene.nodes[index], Feature) and not any(map(needs_own_anchor, functions)):
            unanchored = {
                context.image_label(function.image): function
                for function in functions
                if lacks_anchor(function, context.scene)
            }
            for image, function in unanchored.items():
                note = context.address_note("function", function.position)
                fault = Fault(
                    cause=image,
                    message=f"feature uses {image}, but neither the function nor the image has an anchor{note}",
                    help="add an image anchor to the function or to the image",
                    places=(context.node_place(index),),
                )
                faults.append((fault, is_primitive))
    return _where_in_effect_or_else_topmost(faults)


@rule("error", family="mapping")
def non_planar_without_anchor(context: RuleContext) -> Iterator[Fault]:
    """A cylindrical or spherical function has no anchor of its own.

    The anchor gives the centre, the axis and the seam of the projection. An anchor on the image does not do:
    that one always means three corners of the image.

    Add an image anchor to the function.
    """

    def unanchored(functions: Sequence[ImageMappingFunction]) -> Iterator[Fault]:
        distinct = {(each.projection, each.image): each for each in functions if needs_own_anchor(each)}
        for (projection, id), function in distinct.items():
            image, label = context.scene.images.get(id), context.image_label(id)
            note = "; its image's anchor marks three corners and cannot serve" if image and image.anchor else ""
            note += context.address_note("function", function.position)
            yield Fault(
                cause=f"{projection} {label}",
                message=f"{projection} function ({label}) has no anchor of its own{note}",
                help="give the function an anchor: the centre, the top or pole, and a point on the seam",
            )

    faults = []
    for violation in context.uv_bindings.violations("non-planar-without-anchor"):
        for fault in unanchored(violation.case.functions):
            placed = fault.model_copy(update={"primitives": violation.primitives, "visits": violation.visits})
            faults.append((placed, True))
    for index, functions, is_primitive in _nodes_with_functions(context):
        for fault in unanchored(functions):
            placed = fault.model_copy(update={"places": (context.node_place(index),)})
            faults.append((placed, is_primitive))
    for appearance, site in context.appearance_uses(lambda appearance: appearance.overridden):
        for fault in unanchored(appearance.overridden):
            faults.append((fault.model_copy(update={"primitives": site.rows}), False))
    return _where_in_effect_or_else_topmost(faults)


@rule("error", family="mapping")
def non_planar_with_coordinates(context: RuleContext) -> Iterator[Fault]:
    """There are texture coordinates or tack points below a cylindrical or spherical function.

    Coordinates and tack points take precedence over an anchor, so they would silently replace the projection.
    The ban covers everything below the geometry that holds the function, even a child with functions of its own.

    Remove the coordinates and tack points, or move the geometry that needs them out from under the function.
    """
    for violation in context.uv_bindings.violations("non-planar-with-coordinates"):
        case = violation.case
        if function := case.scope.non_planar:
            what = "texture coordinates" if case.vertices.some else "tack points"
            label = context.image_label(function.image)
            source = f"{function.projection} function ({label})"
            primitive = context.scene.word_for(case.kind)
            help = f"remove the {what}, or move the {primitive} out from under that function"
            note = _first_wrong_corner(context, violation, on_vertices=bool(case.vertices.some), allowed_layers=0)
            message = f"{primitive} has {what} below a {source}{note}"
            if case.vertices.some:
                cause = f"texture coordinates {function.projection} function ({label})"
            else:
                cause = f"tack points {function.projection} function ({label})"
            yield _fault(violation, cause, message, help)


@rule("warning", family="mapping")
def undefined_mapping(context: RuleContext) -> Iterator[Fault]:
    """Nothing says where the image goes on an ellipse.

    An ellipse has no vertices to hold texture coordinates. Without an anchor or three tack points it meets the
    constraint, but each consumer has to guess the image's place, size and direction.

    Add an anchor or three tack points.
    """
    for violation in context.uv_bindings.violations("undefined-mapping"):
        unanchored = [function for function in violation.case.functions if lacks_anchor(function, context.scene)]
        message = f"ellipse uses {_images(context, unanchored)} with no anchor and fewer than three tack points"
        yield _fault(violation, _key(context, unanchored), message, "add an image anchor, or three tack points")


@rule("warning", family="mapping")
def conflicting_property_sets(context: RuleContext) -> Iterator[Fault]:
    """Several property sets offer image mapping functions to one object.

    SEDRIS does not say which set wins. scenelint takes the first, and the official checker takes the last.

    Keep the functions in one of the sets.
    """
    sets = context.scene.property_sets

    def offering(appearance: Appearance) -> list[str]:
        return [id for id in dict.fromkeys(appearance.property_sets) if id in sets and sets[id].functions]

    def has_conflict(appearance: Appearance) -> bool:
        return not appearance.functions and len(offering(appearance)) > 1

    for appearance, site in context.appearance_uses(has_conflict):
        ids = offering(appearance)
        message = f"property sets {listed(ids)} each hold functions; only those of {ids[0]} are used"
        yield site.fault(message, "keep the functions in one set", cause=" ".join(ids))
