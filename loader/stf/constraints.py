"""The constraints of the data model on what the scene does not keep."""

import numpy as np

from .appearances import RENDERING, SET_INDEX
from .classes import COLOUR, DOMAIN, HIERARCHY, UNKNOWNS, kinds
from .frames import read_frame
from .objects import Objects
from .slots import NOTHING
from .tree import MODEL_PART, model_name

_CONTENT = HIERARCHY | kinds("Property Grid Hook Point") | UNKNOWNS
_ATTACHMENTS = kinds("Attachment Point", "Contact Point", "LSR Transformation")
_ROOT_AND_COMPONENT = 2  # a model's reference type


def check_emptiness(objects: Objects) -> None:
    roots = objects.every(kinds("Environment Root"))
    empty = roots[objects.components.first(roots, _CONTENT) == NOTHING]
    message = "{} has neither a geometry hierarchy nor a feature hierarchy"
    cause = "{} has neither a geometry hierarchy nor a feature hierarchy"
    objects.add_fault("empty-environment-root", message, "add one, or remove the root", empty, cause=cause)
    for model in objects.every(kinds("Model")).tolist():
        _check_model(objects, model)


def _check_model(objects: Objects, model: int) -> None:
    components = objects.components
    parts = components.all(model, MODEL_PART)
    empty_parts = [part for part in parts if not components.one(part, _CONTENT)]
    if components.one(model, UNKNOWNS) or (parts and not empty_parts):
        return
    name, help = model_name(objects, model), "give it content, or remove what is empty"
    if not parts:
        message = f'model "{name}" has neither a geometry model nor a feature model'
        cause = f'model "{name}" has neither a geometry model nor a feature model'
        objects.add_fault("empty-model", message, help, [model], cause=cause)
        return
    with objects.fields(model) as fields:
        _, _, reference_type = fields.string(), read_frame(fields), fields.uvar()
    # SEDRIS allows one kind of empty model: a placeholder that is classified as a mere object.
    is_placeholder = (
        empty_parts == parts
        and reference_type == _ROOT_AND_COMPONENT
        and components.one(model, kinds("Classification Data"))
        and not any(components.one(part, _ATTACHMENTS) for part in parts)
    )
    if not is_placeholder:
        message = f'model "{name}" has a {objects.name(empty_parts[0])} with no hierarchy'
        cause = f'model "{name}" has a {objects.name(empty_parts[0])} with no hierarchy'
        objects.add_fault("empty-model", message, help, [model], cause=cause)


def check_domains(objects: Objects) -> None:
    """The scene keeps no domain for colours and rendering properties. Those of functions are left to the rules."""
    needing = objects.every(COLOUR | RENDERING)
    if not len(needing):
        return
    components = objects.components
    without = np.ones(len(objects.code), bool)
    may_supply = np.flatnonzero((DOMAIN | SET_INDEX | UNKNOWNS)[objects.code[components.target]])
    without[np.searchsorted(components.start, may_supply, side="right") - 1] = False
    needing = needing[without[needing]]
    if len(needing):
        uncovered = objects.graph.parents(objects.every(kinds("Environment Root", "Model")), through=without)
        message = "{} has no presentation domain, and inherits none"
        cause = "{} has no presentation domain, and inherits none"
        help = "add one to it, or to a union above it"
        lacking = needing[uncovered[needing] != NOTHING]
        objects.add_fault("missing-presentation-domain", message, help, lacking, cause=cause)
    domains = objects.components.first(objects.every(COLOUR), DOMAIN)
    with objects.columns(domains) as fields:
        empty = domains[(fields.flags(2) == 0) & (domains != NOTHING)]
    message = "a colour's presentation domain is empty"
    cause = "a colour's presentation domain is empty"
    objects.add_fault("empty-presentation-domain", message, "name a domain in it", empty, cause=cause)
