"""The fields that each kind of grouping record gives its Geometry node."""

from collections.abc import Callable
from functools import cache
from typing import Any, get_args

import numpy as np

from ...schema.appearance import PLAIN, Appearance
from ...schema.base import Array
from ...schema.nodes import (
    Animation,
    DegreeOfFreedom,
    LevelOfDetail,
    LightPointSystem,
    Motion,
    MotionKind,
    Switch,
    SwitchMask,
)
from . import layouts
from .database import Database
from .opcodes import Op

Fields = dict[str, Any]

_FORWARD, _SWING, _BACKWARD = 0x40000000, 0x20000000, 0x02000000
_HIDE_AT = {0x80000000: "day", 0x40000000: "dusk", 0x20000000: "night"}
_UNLIT, _FLAT_SHADED, _SHADOW = 0x10000000, 0x08000000, 0x04000000
_ADDITIVE = 0x40000000
_MOST_EMPTY_MASKS = 2**10


def read_node_fields(database: Database) -> dict[int, Fields]:
    """By primary. Nodes with nothing to say are left out."""
    readers: dict[Op, Callable[[Database, Array], list[Fields]]] = {
        Op.GROUP: _groups,
        Op.OBJECT: _objects,
        Op.LEVEL_OF_DETAIL: _levels_of_detail,
        Op.OLD_LEVEL_OF_DETAIL: _old_levels_of_detail,
        Op.DEGREE_OF_FREEDOM: _degrees_of_freedom,
        Op.SWITCH: _switches,
        Op.LIGHT_POINT_SYSTEM: _light_point_systems,
    }
    result: dict[int, Fields] = {}
    for opcode, reader in readers.items():
        if opcode in database.records.opcode_counts:
            rows = database.records.rows(opcode)
            pairs = zip(database.hierarchy.owners_of(rows).tolist(), reader(database, rows), strict=True)
            result.update((primary, fields) for primary, fields in pairs if fields)
    return result


@cache
def _appearance(priority: int, object_flags: int = 0) -> Fields:
    fields: Fields = {
        "priority": priority or None,
        "hide_at": [time for flag, time in _HIDE_AT.items() if object_flags & flag] or None,
        "lit": False if object_flags & _UNLIT else None,
        "flat_shaded": bool(object_flags & _FLAT_SHADED) or None,
        "roles": ["shadow"] if object_flags & _SHADOW else None,
    }
    appearance = Appearance(**fields)
    return {} if appearance == PLAIN else {"appearance": appearance}


def _groups(database: Database, rows: Array) -> list[Fields]:
    since_15_8 = database.revision >= 1580
    result = []
    for priority, flags, loops, seconds, last in database.records.read(layouts.GROUP, rows).tolist():
        fields = _appearance(priority)
        if flags & (_FORWARD | (_BACKWARD if since_15_8 else _SWING)):
            timing = {"loops": loops, "seconds": seconds, "last_frame_seconds": last} if since_15_8 else {}
            backward = since_15_8 and not flags & _FORWARD
            animation = Animation(direction="backward" if backward else "forward", swing=bool(flags & _SWING), **timing)
            fields = fields | {"animation": animation}
        result.append(fields)
    return result


def _objects(database: Database, rows: Array) -> list[Fields]:
    # An object's transparency is not read: the editor has already copied it to the faces.
    objects = database.records.read(layouts.OBJECT, rows).tolist()
    return [_appearance(priority, flags & 0xFC000000) for flags, priority in objects]


def _levels_of_detail(database: Database, rows: Array) -> list[Fields]:
    # The flag "use previous slant range" only saves measuring the eye's distance again. The level keeps its own range.
    levels = database.records.all_as_fields(database.records.read(layouts.LEVEL_OF_DETAIL, rows))
    return [{"lod": LevelOfDetail(additive=bool(level.pop("flags") & _ADDITIVE), **level)} for level in levels]


def _old_levels_of_detail(database: Database, rows: Array) -> list[Fields]:
    scale = float(database.integer_scale)
    result = []
    for far, near, flags, centre in database.records.read(layouts.OLD_LEVEL_OF_DETAIL, rows).tolist():
        lengths = {"near": near * scale, "far": far * scale, "centre": (centre * scale).tolist()}
        result.append({"lod": LevelOfDetail(additive=bool(flags & _ADDITIVE), **lengths)})
    return result


def _degrees_of_freedom(database: Database, rows: Array) -> list[Fields]:
    result = []
    for dof in database.records.all_as_fields(database.records.read(layouts.DEGREE_OF_FREEDOM, rows)):
        spans = [*dof["translations"][::-1], *dof["rotations"], *dof["scales"][::-1]]
        motions = []
        for bit, (kind, span) in enumerate(zip(get_args(MotionKind), spans, strict=True)):
            low, high, now, step = span
            limited = bool(dof["limited"] & (0x80000000 >> bit))
            motions.append(Motion(kind=kind, min=low, max=high, current=now, step=step, limited=limited))
        origin, on_x_axis, in_xy_plane = dof["points"]
        frame = DegreeOfFreedom(origin=origin, x_axis_point=on_x_axis, xy_plane_point=in_xy_plane, motions=motions)
        result.append({"dof": frame})
    return result


def _switches(database: Database, rows: Array) -> list[Fields]:
    records = database.records
    names = {
        (primary, int.from_bytes(records.body(row)[:4])): database.records.text(records.body(row, skip=8))
        for primary, row in database.by_primary(Op.INDEXED_STRING)
    }
    result = []
    switches = records.read(layouts.SWITCH, rows).tolist()
    for (primary, row), (current, count, words) in zip(database.by_primary(Op.SWITCH), switches, strict=True):
        body = records.body(row, skip=28)
        if words > 0:
            room = len(body) // (4 * words)
        elif words == 0:  # a switch without children, whose masks take no room however many it claims
            room = _MOST_EMPTY_MASKS
        else:
            room = 0
        if count and not 0 < count <= room:
            complaint = "is too short for the masks that it announces"
            cause = "is too short for the masks that it announces"
            records.report_damage(np.array([row]), complaint, cause=cause)
            count = room if count > 0 and words else 0
        masks = []
        for mask in range(count):
            stored = np.frombuffer(body, ">u4", words, 4 * words * mask)
            shown = np.flatnonzero(np.unpackbits(stored.astype("<u4").view(np.uint8), bitorder="little"))
            masks.append(SwitchMask(name=names.get((primary, mask), ""), show=tuple(shown.tolist())))
        result.append({"switch": Switch(current=current, masks=tuple(masks))})
    return result


def _light_point_systems(database: Database, rows: Array) -> list[Fields]:
    states: dict[int, Any] = {1: "off", 2: "random"}
    return [
        {"light_system": LightPointSystem(intensity=intensity, state=states.get(state, "on"), enabled=flags >= 2**31)}
        for intensity, state, flags in database.records.read(layouts.LIGHT_POINT_SYSTEM, rows).tolist()
    ]
