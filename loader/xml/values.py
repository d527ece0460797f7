"""Reading the small elements. An attribute sets the model field of the same name, with _ for -."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from ...geometry import transforms
from ...schema import limits
from ...schema.base import Vector
from ...schema.faults import refusal
from ...schema.frozen import Frozen
from ...schema.mapping import (
    ImageAnchor,
    ImageMappingFunction,
    TextureCoordinate,
    TextureCoordinateSet,
    TextureCoordinateTable,
)
from ...schema.nodes import DegreeOfFreedom, Motion, Switch, SwitchMask, Transform
from .complaints import Complaints
from .vocabulary import Element, vocabulary

M = TypeVar("M", bound=Frozen)


def fields_of(element: Element) -> dict[str, Any]:
    types = vocabulary()[str(element.tag)].attributes
    fields: dict[str, Any] = {}
    for name, value in element.items():
        if kind := types.get(name):
            tidy = value if kind.base == "xs:string" else value.strip()
            fields[name.replace("-", "_")] = value.split() if kind.is_list else tidy
    return fields


def build(model: type[M], element: Element, **more: Any) -> M:
    return model.model_validate(fields_of(element) | more)


def vector(element: Element) -> Vector:
    get = element.get
    return float(get("x", "")), float(get("y", "")), float(get("z", ""))


class ValueReader:
    def __init__(self, line_of: Callable[[Element], int]) -> None:
        self.line_of = line_of
        self.complaints = Complaints(line_of)

    def only(self, parent: Element, tag: str) -> Element | None:
        """The XSD lets children come in any order, at the price of not counting them."""
        found = list(parent.iterchildren(tag))
        for other in found[1:]:
            message = f"<{parent.tag!s}> has more than one <{tag}>"
            cause = f"<{parent.tag!s}> has more than one <{tag}>"
            self.complaints.add(other, message, "keep one", cause=cause)
        return found[0] if found else None

    def layer(self, element: Element, previous: int, taken: int) -> int:
        """The stated layer, or else the one after the previous sibling's. `taken` has a bit for each so far."""
        stated = element.get("layer")
        layer = previous + 1 if stated is None else int(stated)
        if layer >= limits.LAYERS:
            message = f"<{element.tag!s}> would be layer {layer}; layers run from 0 to {limits.LAYERS - 1}"
            raise refusal("limit-exceeded", message, "use fewer layers", self.line_of(element))
        if taken & (1 << layer):
            message = f"a second <{element.tag!s}> is for layer {layer}"
            cause = f"a second <{element.tag!s}> is for layer {layer}"
            self.complaints.add(element, message, "give each its own layer", cause=cause)
        return layer

    def _layered(self, elements: Iterable[Element]) -> Iterable[tuple[Element, int]]:
        layer, taken = -1, 0
        for element in elements:
            layer = self.layer(element, layer, taken)
            taken |= 1 << layer
            yield element, layer

    def anchor(self, parent: Element) -> ImageAnchor | None:
        element = self.only(parent, "ImageAnchor")
        if element is None:
            return None
        first, second, third = map(vector, element)
        return ImageAnchor(locations=(first, second, third), position=self.line_of(element))

    def functions(self, parent: Element) -> tuple[ImageMappingFunction, ...]:
        layered = self._layered(parent.iterchildren("ImageMappingFunction"))
        return tuple(
            build(ImageMappingFunction, each, layer=layer, anchor=self.anchor(each)) for each, layer in layered
        )

    def table(self, element: Element) -> TextureCoordinateTable:
        entries = []
        for entry in element:
            layered = self._layered(entry if entry.tag == "TextureCoordinateSet" else [entry])
            coordinates = tuple(build(TextureCoordinate, each, layer=layer) for each, layer in layered)
            entries.append(TextureCoordinateSet(coordinates=coordinates))
        return build(TextureCoordinateTable, element, entries=entries, position=self.line_of(element))


@np.errstate(all="ignore")  # a rule reports values that are not finite
def read_transform(element: Element) -> Transform:
    steps = []
    for step in element:
        if step.tag == "Matrix":
            steps.append(np.array(step.attrib["values"].split(), float).reshape(4, 4))
        elif step.tag == "Translate":
            steps.append(transforms.translation([float(step.get(axis, 0)) for axis in "xyz"]))
        elif step.tag == "Scale":
            steps.append(transforms.scaling([float(step.get(axis, 1)) for axis in "xyz"]))
        else:
            steps.append(transforms.rotation("xyz".index(step.attrib["axis"].strip()), float(step.attrib["degrees"])))
    matrix = steps[0] if steps else np.eye(4)
    for later in steps[1:]:
        matrix = matrix @ later
    return build(Transform, element, matrix=matrix.ravel().tolist())


def read_switch(element: Element) -> Switch:
    return build(Switch, element, masks=[build(SwitchMask, mask) for mask in element])


def read_dof(element: Element) -> DegreeOfFreedom:
    return build(DegreeOfFreedom, element, motions=[build(Motion, motion) for motion in element])
