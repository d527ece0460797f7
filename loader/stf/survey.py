"""What only the objects themselves can show: content that the scene leaves out, and constraints on what it drops."""

import numpy as np

from .classes import ANCHOR, COLOUR, DOMAIN, HIERARCHY, UNKNOWNS, kinds
from .frames import Frames, read_frame
from .looks import RENDERING, SET_INDEX
from .objects import Objects
from .slots import NOTHING
from .tree import MODEL_PART, model_name

_PASSED_OVER = {
    ("Property Grid", "Property Table"): "data tables are not read",
    ("Finite Element Mesh",): "the faces of finite element meshes are not read; their vertices are checked",
    ("Volume Object", "Volumetric Feature"): "volumes are not drawn",
    ("Continuous LOD Related Geometry",): "continuous levels of detail are all drawn together",
    ("Arc",): "arcs are drawn as straight lines",
    ("* Control Link",): "control links are not evaluated; the stored values are used",
    ("Infinite Light", "Positional Light", "Spot Light"): "light sources are not used in previews",
    ("* Light Behaviour", "* Directional Light"): "the behaviours of lights are not drawn",
    ("Stamp Behaviour", "Conformal Behaviour"): "stamps are not turned to the eye, and nothing is conformed to terrain",
    ("Reference Surface",): "locations without a height are placed at height 0, not on their reference surface",
    ("Label", "Symbol", "Sound"): "labels, symbols and sounds are not read",
}
_CONTENT = HIERARCHY | kinds("Property Grid Hook Point") | UNKNOWNS
_FITTINGS = kinds("Attachment Point", "Contact Point", "LSR Transformation")
_ROOT_AND_COMPONENT = 2  # a model's reference type


def note_omissions(objects: Objects, frames: Frames) -> None:
    present = np.bincount(objects.code[objects.reached], minlength=len(UNKNOWNS)) > 0
    for names, message in _PASSED_OVER.items():
        if (present & kinds(*names)).any():
            objects.pass_over(message, objects.every(kinds(*names)))
    spaces = objects.every(kinds("Environment Root", "Model")).tolist()
    other_units = [id for id in spaces if not frames.of(id).in_metres]
    objects.pass_over("lengths in another unit than the metre are taken as metres", other_units)
    placed = objects.every(kinds("Environment Root")).tolist()
    placed += objects.components.of(objects.every(kinds("Image")), ANCHOR).target.tolist() if placed else []
    apart = [id for id in placed if frames.of(id).identity != frames.of(placed[0]).identity]
    objects.pass_over("{} is in another reference frame than the first environment root, and is not converted", apart)


def check_emptiness(objects: Objects) -> None:
    roots = objects.every(kinds("Environment Root"))
    empty = roots[objects.components.first(roots, _CONTENT) == NOTHING]
    message = "{} has neither a geometry hierarchy nor a feature hierarchy"
    objects.remark("empty-environment-root", message, "add one, or remove the root", empty)
    for model in objects.every(kinds("Model")).tolist():
        if complaint := _model_complaint(objects, model):
            message = f'model "{model_name(objects, model)}" {complaint}'
            objects.remark("empty-model", message, "give it content, or remove what is empty", [model])


def _model_complaint(objects: Objects, model: int) -> str | None:
    """SEDRIS allows one kind of empty model: a placeholder that is classified as a mere object."""
    components = objects.components
    parts = components.all(model, MODEL_PART)
    hollow = [part for part in parts if not components.one(part, _CONTENT)]
    if components.one(model, UNKNOWNS) or (parts and not hollow):
        return None
    if not parts:
        return "has neither a geometry model nor a feature model"
    with objects.fields(model) as fields:
        _, _, reference_type = fields.string(), read_frame(fields), fields.uvar()
    is_placeholder = (
        hollow == parts
        and reference_type == _ROOT_AND_COMPONENT
        and components.one(model, kinds("Classification Data"))
        and not any(components.one(part, _FITTINGS) for part in parts)
    )
    return None if is_placeholder else f"has a {objects.name(hollow[0])} with no hierarchy"


def check_domains(objects: Objects) -> None:
    """The scene keeps no domain for colours and rendering properties. Those of functions are left to the rules."""
    needing = objects.every(COLOUR | RENDERING)
    if not len(needing):
        return
    components = objects.components
    without = np.ones(len(objects.code), bool)
    may_supply = np.flatnonzero((DOMAIN | SET_INDEX | UNKNOWNS)[objects.code[components.target]])
    without[np.searchsorted(components.start, may_supply, side="right") - 1] = False
    if len(needing := needing[without[needing]]):
        uncovered = objects.graph.parents(objects.every(kinds("Environment Root", "Model")), through=without)
        message, help = "{} has no presentation domain, and inherits none", "add one to it, or to a union above it"
        objects.remark("missing-presentation-domain", message, help, needing[uncovered[needing] != NOTHING])
    domains = objects.components.first(objects.every(COLOUR), DOMAIN)
    with objects.columns(domains) as fields:
        empty = domains[(fields.flags(2) == 0) & (domains != NOTHING)]
    objects.remark("empty-presentation-domain", "a colour's presentation domain is empty", "name a domain in it", empty)
