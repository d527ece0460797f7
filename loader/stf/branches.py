"""What the link objects of an aggregate say about its branches: levels of detail, and the state that is active."""

import math

from ...schema.nodes import LevelOfDetail
from .classes import CODES, UNKNOWN
from .cursors import Cursor, MalformedError
from .objects import Objects

# By an aggregate's lod_data_type.
_LOD_CLASSES = {
    1: "Distance LOD Data",
    2: "Index LOD Data",
    3: "Map Scale LOD Data",
    4: "Volume LOD Data",
    5: "Spatial Resolution LOD Data",
}
_REAL, _INTEGER, _COUNT = 1, 2, 3
_TEXTS = (5, 6, 7)


def read_levels(objects: Objects, aggregate: int, links: list[int]) -> list[LevelOfDetail | None]:
    with objects.fields(aggregate) as fields:
        _, _, data_type = fields.uvar(), fields.uvar(), fields.svar()
    wanted = _LOD_CLASSES.get(data_type)
    for link in links:
        if wanted and objects.code[link] not in (CODES[wanted], UNKNOWN):
            found = objects.name(link) if link else None
            message = f"{{}} is organised by {wanted}, but a branch has {found or 'no link object'}"
            cause = f"{{}} is organised by {wanted}, but a branch has {found or 'no link object'}"
            help = "correct lod_data_type, or the link object"
            objects.add_fault("wrong-lod-data", message, help, [aggregate], cause=cause)
    return [_level(objects, link) for link in links]


def _level(objects: Objects, link: int) -> LevelOfDetail | None:
    """Levels that do not go by distance have no range, and are ranked by their size: the least is the finest."""
    name = objects.name(link)
    if name not in _LOD_CLASSES.values():
        return None
    with objects.fields(link) as fields:
        if name == "Distance LOD Data":
            near, near_fade, far, far_fade = fields.f64s(4)
            return LevelOfDetail(near=near, far=far, transition=max(near_fade, far_fade))
        size = fields.uvar() if name in ("Index LOD Data", "Volume LOD Data") else fields.f64()
    return LevelOfDetail(far=0, significant_size=size)


def active_branch(objects: Objects, aggregate: int, links: list[int]) -> int:
    """The first whose state covers the aggregate's active one; or else the very first."""
    with objects.fields(aggregate) as fields:
        fields.uvar(), fields.uvar(), fields.svar()
        active = _state(fields)
    for number, link in enumerate(links):
        if objects.code[link] == CODES["State Data"]:
            with objects.fields(link) as fields:
                state = _state(fields)
            if state == active or (isinstance(state, tuple) and isinstance(active, tuple) and _covers(state, active)):
                return number
    return 0


def _covers(outer: tuple[float, float], inner: tuple[float, float]) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _state(fields: Cursor) -> str | tuple[float, float]:
    """An attribute value: a text, or the least and greatest numbers that it stands for."""
    kind = fields.svar()
    if kind in _TEXTS:
        return fields.string()
    if kind not in (_REAL, _INTEGER, _COUNT):
        code = fields.svar()
        return code, code
    form = fields.svar()
    if kind == _REAL:
        fields.svar(), fields.svar()  # unit and scale
    number = {_REAL: fields.f64, _INTEGER: fields.svar, _COUNT: fields.uvar}[kind]
    first = number()
    match form:
        case 1:
            return first, first
        case 2 | 3 | 4 | 5:
            return _open(first, math.inf, form in (2, 4)), _open(number(), -math.inf, form in (2, 3))
        case 6 | 7:
            return _open(first, math.inf, form == 6), math.inf
        case 8 | 9:
            return -math.inf, _open(first, -math.inf, form == 8)
    raise MalformedError


def _open(end: float, inwards: float, is_open: bool) -> float:
    return math.nextafter(end, inwards) if is_open else end
