"""The Appearance of nodes, primitives and property sets, from the components that they hold."""

from typing import Any

import numpy as np

from ...schema import limits
from ...schema.appearance import PLAIN, Appearance
from ...schema.arrays import distinct, grouped
from ...schema.base import Array
from ...schema.faults import LoadError, refusal
from ...schema.mapping import ImageMappingFunction
from ...schema.primitives import colour_of
from . import digests
from .anchors import Anchors
from .classes import ANCHOR, CODES, DOMAIN, FUNCTION, UNKNOWNS, kinds
from .colours import IMAGE_BLEND, Colours
from .frames import SpatialReferenceFrames
from .images import Images, read_domain
from .objects import Objects
from .slots import NOTHING
from .tables import SET_TABLES, look_up

SET_INDEX = kinds("Property Set Index")
RENDERING = kinds("Rendering Properties")
_PRIORITY = kinds("Rendering Priority Level")
_STATED = FUNCTION | DOMAIN | SET_INDEX | RENDERING | _PRIORITY
_DEPTH = 3  # a function, its anchor, and that one's locations

_METHODS = {1: "replace", 2: "decal", 3: "modulate", 4: "blend"}
_WRAPS = {1: "clamp", 2: "repeat"}
_PROJECTIONS = {1: "planar", 2: "cylindrical", 3: "spherical"}
_UNSHADED, _FLAT = 1, 2
_STYLES = {1: "solid", 2: "closed-line", 3: "outlined"}
_BACK = 2
_INVISIBLE = 1 << 15
_IS_LINE = 1 << 32  # beside the flags of polygons
_ROLES = {"terrain": 1 << 24, "footprint": 1 << 12, "shadow": 1 << 22}
POLYGON_FLAGS = _INVISIBLE | sum(_ROLES.values())  # those that are read


def too_many_layers(objects: Objects, id: int, what: str) -> LoadError:
    message = f"an object of class {objects.name(id)} has more than {limits.LAYERS} {what}"
    return refusal("limit-exceeded", message, "use fewer layers", int(objects.address[id]))


class AppearanceReader:
    def __init__(
        self, objects: Objects, frames: SpatialReferenceFrames, anchors: Anchors, images: Images, colours: Colours
    ) -> None:
        self._objects, self._frames, self._anchors = objects, frames, anchors
        self._images, self._colours = images, colours
        sets = objects.in_use(kinds("Property Set"))
        self._set_names = {id: f"set-{number}" for number, id in enumerate(sets.tolist(), 1)}
        indexes = objects.in_use(SET_INDEX)
        with objects.columns(indexes) as fields:
            picked = look_up(objects, SET_TABLES, indexes, fields.uvar())
        self._picked = dict(zip(indexes.tolist(), picked.tolist(), strict=True))
        self.property_sets = dict(zip(self._set_names.values(), self.of_groups(sets), strict=True))

    def of_groups(self, holders: Array) -> list[Appearance]:
        """A component that could not be read is most likely a child, so it does not put own functions in doubt."""
        parts = self._objects.components
        unresolved = (parts.first(holders, UNKNOWNS) != NOTHING) & (parts.first(holders, FUNCTION) == NOTHING)
        appearances, which = self._distinct(holders, unresolved, self._colours.of(holders), np.zeros_like(holders))
        return [appearances[number] for number in which.tolist()]

    def of_primitives(self, holders: Array, unresolved: Array) -> tuple[list[Appearance], Array]:
        """The distinct appearances, without the colours, and which of them each holder has."""
        polygons = np.where(self._objects.code[holders] == CODES["Polygon"], holders, NOTHING)
        with self._objects.columns(polygons) as fields:
            flags = fields.flags(4) & POLYGON_FLAGS
        flags[polygons == NOTHING] = 0
        is_line = kinds("Line", "Arc")[self._objects.code[holders]]
        flags[is_line] = _IS_LINE
        return self._distinct(holders, unresolved, np.broadcast_to(np.nan, (len(holders), 4)), flags)

    def _distinct(
        self, holders: Array, unresolved: Array, colour: Array, flags: Array
    ) -> tuple[list[Appearance], Array]:
        blend = self._colours.of(holders, IMAGE_BLEND)
        stated = digests.of_parts(self._objects, holders, _STATED, _DEPTH)
        digest = digests.mixed(stated, unresolved, flags, *colour.T, *blend.T)
        _, first, which = np.unique(digest, return_index=True, return_inverse=True)
        appearances = []
        for row in first.tolist():
            fields = self._stated_by(int(holders[row])) | _of_flags(int(flags[row]))
            fields |= {"colour": colour_of(colour[row]), "blend_colour": colour_of(blend[row])}
            fields["unresolved"] |= bool(unresolved[row])
            appearance = Appearance(**fields)
            appearances.append(PLAIN if appearance == PLAIN else appearance)
        self._check_anchors(holders, appearances, which)
        return appearances, which

    def _stated_by(self, holder: int) -> dict[str, Any]:
        objects, parts = self._objects, self._objects.components
        ids = parts.all(holder, FUNCTION)
        if len(ids) > limits.LAYERS:
            raise too_many_layers(objects, holder, "image mapping functions")
        functions = [self._function(id, layer) for layer, id in enumerate(ids)]
        sets = [self._set_names.get(self._picked[index]) for index in parts.all(holder, SET_INDEX)]
        is_set = objects.code[holder] == CODES["Property Set"]
        has_unknown_function = not all(known for _, known in functions)
        has_unknown_set = None in sets
        fields: dict[str, Any] = {
            "functions": [function for function, _ in functions],
            "property_sets": () if is_set else list(filter(None, sets)),
            "unresolved": has_unknown_function if functions else has_unknown_set,
            "domain": read_domain(objects, holder),
        }
        if rendering := parts.one(holder, RENDERING):
            fields |= self._rendering(rendering)
        if priority := parts.one(holder, _PRIORITY):
            with objects.fields(priority) as cursor:
                cursor.uvar()  # the rendering group
                fields["priority"] = cursor.svar()
        return fields

    def _function(self, id: int, layer: int) -> tuple[ImageMappingFunction, bool]:
        """The function, and whether all is known that the mapping rules ask about."""
        objects = self._objects
        with objects.fields(id) as fields:
            method, wrap_s, wrap_t, projection = (fields.svar() for _ in range(4))
            intensity, gain = np.nan_to_num(fields.f64s(2)).tolist()
            detail = fields.uvar()
        if not (method in _METHODS and wrap_s in _WRAPS and wrap_t in _WRAPS and projection in _PROJECTIONS):
            message = "{} has a method, wrap or projection that DRM 4.1 does not list"
            cause = "{} has a method, wrap or projection that DRM 4.1 does not list"
            objects.skip(message, [id], cause=cause)
        stated = objects.components.one(id, ANCHOR)
        shape = _PROJECTIONS.get(projection, "planar")
        anchor = self._anchors.read(stated, planar=shape == "planar") if stated else None
        function = ImageMappingFunction(
            image=self._images.of_function(id),
            layer=layer,
            projection=shape,
            method=_METHODS.get(method, "replace"),
            wrap_s=_WRAPS.get(wrap_s, "repeat"),
            wrap_t=_WRAPS.get(wrap_t, "repeat"),
            intensity=intensity,
            gain=gain,
            detail=bool(detail),
            domain=read_domain(objects, id),
            anchor=anchor,
            position=int(objects.address[id]),
        )
        anchor_is_known = bool(anchor) or not (stated or objects.components.one(id, UNKNOWNS))
        return function, anchor_is_known and projection in _PROJECTIONS

    def _rendering(self, id: int) -> dict[str, Any]:
        with self._objects.fields(id) as fields:
            _, shading, overrides = fields.svar(), fields.svar(), fields.uvar()
            style, side = fields.flags(1), fields.flags(1)
        if overrides:
            message = "colours do not override those below them; the lowest colour is drawn"
            cause = "colours do not override those below them; the lowest colour is drawn"
            self._objects.skip(message, [id], cause=cause)
        return {
            "lit": shading != _UNSHADED,
            "flat_shaded": shading == _FLAT,
            "style": _STYLES.get(style),
            "two_sided": bool(side & _BACK),
        }

    def _check_anchors(self, holders: Array, appearances: list[Appearance], which: Array) -> None:
        """Holders with one appearance and one reference frame are alike, so the first is judged for all of them."""
        may_have_anchor = [
            bool(appearance.property_sets) or any(function.anchor for function in appearance.functions)
            for appearance in appearances
        ]
        rows = np.flatnonzero(np.array(may_have_anchor, bool)[which])
        _, group = distinct((which[rows], self._frames.number[holders[rows]]), len(rows))
        for alike in grouped(holders[rows], group):
            for function in self._functions_in_force(int(alike[0])):
                if anchor := self._objects.components.one(function, ANCHOR):
                    self._anchors.check_use(anchor, alike)

    def _functions_in_force(self, holder: int) -> list[int]:
        """Its own, or else those of the first of its property sets that has any."""
        parts = self._objects.components
        sets = [self._picked[index] for index in parts.all(holder, SET_INDEX)]
        for source in (holder, *sets):
            if functions := parts.all(source, FUNCTION):
                return functions
        return []


def _of_flags(flags: int) -> dict[str, Any]:
    if flags == _IS_LINE:  # a wireframe style, its own or from above, would join its ends
        return {"style": "open-line"}
    return {
        "hidden": bool(flags & _INVISIBLE) or None,
        "roles": [role for role, bit in _ROLES.items() if flags & bit] or None,
    }
