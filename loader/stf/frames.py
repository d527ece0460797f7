"""Spatial reference frames, and which of them governs each object."""

import math
from typing import NamedTuple

import numpy as np

from ...geometry.vectors import SIX_DIRECTIONS
from ...schema.base import Array
from .classes import ANCHOR, CODES, kinds
from .cursors import Cursor, MalformedError
from .objects import Objects

_HOLDERS = ANCHOR | kinds("Environment Root", "Model")
_TEMPLATE, _SET, _INSTANCE = 1, 2, 3
_LOCAL_3D, _POLAR_STEREOGRAPHIC, _LOCAL_2D = 2, 22, 24
_RADIAN, _METRE, _NO_PREFIX = 186, 142, 11
# By template, from 1: how the names of its location classes start, and how many f64 parameters it has.
_TEMPLATES = (
    *(("CC", 0), ("LSR", 0), ("CD", 0), ("PD", 0), ("LTSE", 6), ("LTSAS", 4), ("LTSC", 4), ("LCE", 9), ("CM", 0)),
    *(("EI", 0), ("SEC", 0), ("SEQ", 0), ("SME", 0), ("SMD", 0), ("HAEC", 0), ("HEEC", 0), ("HEEQ", 0), ("M", 4)),
    *(("OMS", 7), ("TM", 5), ("LCC", 6), ("PS", 4), ("EC", 4), ("LSR", 0), ("LSA", 0), ("LSP", 0)),
)
# Sets and named frames, by their codes from 1: the templates that they are made from, as above.
_NAMED = {
    _SET: ("TM", "LTSE", "TM", "LCC", "PS", "TM", "LCC"),
    _INSTANCE: ("TM", "TM", "TM", "CC", "CD", "CD", "CD", "TM", "TM", "LCC", "LCC", "CD", "PD", "LCC"),
}
_PLUS_U, _PLUS_V, _PLUS_W = range(3)


class Frame(NamedTuple):
    identity: tuple[float, ...] = ()  # equal where coordinates mean the same place, whatever the unit of angles
    location_prefix: str | None = None  # known for templates only
    form: int = _TEMPLATE
    family: str | None = None  # the location prefix, or the one that the name of a set or a named frame implies
    radians_per_unit: float = math.pi / 180
    in_metres: bool = True
    forward: int = _PLUS_V
    up: int = _PLUS_W

    def surely_differs_from(self, other: "Frame") -> bool:
        """One frame can be given by its name or by its parameters, and those of named frames are not known here."""
        if self.form == other.form:
            return self.identity != other.identity
        return None not in (self.family, other.family) and self.family != other.family

    @property
    def upright(self) -> Array | None:
        """The matrix that makes z the up direction of a local frame, unless it is that already.

        "Up is +u" is the zero that a writer leaves in the field; real files that say it are built with w up.
        """
        if self.up in (_PLUS_U, _PLUS_W) or self.up >= len(SIX_DIRECTIONS):
            return None
        usable = self.forward < len(SIX_DIRECTIONS) and self.forward % 3 != self.up % 3
        forward, up = SIX_DIRECTIONS[self.forward if usable else (self.up + 1) % 3], SIX_DIRECTIONS[self.up]
        matrix = np.eye(4)
        matrix[:3, :3] = np.column_stack([np.cross(forward, up), forward, up]) + 0.0
        return matrix


def read_frame(fields: Cursor) -> Frame:
    angular, linear, scale = fields.svar(), fields.svar(), fields.svar()
    fields.uvar(), fields.svar()  # the surface that heights count from
    form = fields.svar()
    fields.svar()  # the transformation to the reference datum
    frame = Frame(
        radians_per_unit=1.0 if angular == _RADIAN else math.pi / 180,
        in_metres=(linear, scale) == (_METRE, _NO_PREFIX),
    )
    if form in (_SET, _INSTANCE):
        codes = [fields.svar() for _ in range(3 if form == _SET else 1)]
        family = dict(enumerate(_NAMED[form], 1)).get(codes[1] if form == _SET else codes[0])
        return frame._replace(identity=(linear, scale, form, *codes), form=form, family=family)
    template, datum = fields.svar(), fields.svar()
    if form != _TEMPLATE or not 1 <= template <= len(_TEMPLATES):
        raise MalformedError
    prefix, count = _TEMPLATES[template - 1]
    numbers = []
    if template == _LOCAL_3D:
        numbers = [fields.uvar(), fields.uvar()]
        frame = frame._replace(forward=numbers[0], up=numbers[1])
    elif template in (_POLAR_STEREOGRAPHIC, _LOCAL_2D):
        numbers = [fields.uvar()]
    elif count == 0:
        fields.uvar()  # a filler, in place of parameters
    parameters = [float(f"{value:.12g}") for value in fields.f64s(count)]
    return frame._replace(
        identity=(linear, scale, form, template, datum, *numbers, *parameters), location_prefix=prefix, family=prefix
    )


class SpatialReferenceFrames:
    def __init__(self, objects: Objects) -> None:
        numbers = {Frame(): 0}  # for what stands in no frame, such as a library
        by_bytes: dict[bytes, int] = {}  # there may be an anchor on every polygon
        holders = np.flatnonzero(_HOLDERS[objects.code])
        own = np.zeros(len(objects.code), np.int32)
        for id in holders.tolist():
            with objects.fields(id) as fields:
                if objects.code[id] == CODES["Model"]:
                    fields.string()
                key = fields.rest()
                if key not in by_bytes:
                    by_bytes[key] = numbers.setdefault(read_frame(fields), len(numbers))
            own[id] = by_bytes[key]
        self.all = list(numbers)
        self.number: Array = own[objects.nearest_above(holders)]  # for a shared object, where it is first met

    def of(self, id: int) -> Frame:
        frame: Frame = self.all[self.number[id]]
        return frame
