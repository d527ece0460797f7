"""Fields that hold a code which the format does not define."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...schema.arrays import values_in
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.wording import listed
from .database import Database
from .faces import Faces
from .layouts import Layout
from .opcodes import Op, name_of

_RULE = "unknown-code"
_RESERVED_EFFECTS = range(2, 101)  # those above are the user's to define


class _Field(NamedTuple):
    name: str  # goes into the cause, so it must not be reworded
    codes: Collection[int]
    since: int = 0  # the first revision that is known to have these codes

    def complaint(self, value: int) -> str:
        return f"has {self.name} {value}, where the format defines {listed([*map(str, self.codes)], most=8)}"

    @property
    def help(self) -> str:
        return f"set the {self.name} again in the editor, or correct the exporter"


# By the name of the field in the layout of a face.
_OF_FACES = {
    "draw_type": _Field("draw type", (0, 1, 2, 3, 4, 8, 9, 10)),
    "template": _Field("template", (0, 1, 2, 4), since=1500),
    "light_mode": _Field("light mode", range(4), since=1420),
}
_OF_RECORDS = (
    (Op.HEADER, Layout(code=(62, "u1")), _Field("units code", (0, 1, 4, 5, 8))),
    (Op.HEADER, Layout(code=(92, "i4")), _Field("projection", range(7), since=1420)),
    # Revision 15.8 gave 5 for a user-defined ellipsoid, and later ones -1.
    (Op.HEADER, Layout(code=(268, "i4")), _Field("ellipsoid", range(-1, 6), since=1500)),
    (Op.LIGHT_POINT, Layout(code=(96, "i4")), _Field("directionality", range(3))),
    (Op.LIGHT_POINT_APPEARANCE, Layout(code=(352, "i4")), _Field("directionality", range(3))),
    (Op.LIGHT_POINT_SYSTEM, Layout(code=(16, "i4")), _Field("animation state", range(3))),
    (102, Layout(code=(88, "i4")), _Field("light type", range(3))),
    (133, Layout(code=(8, "i4")), _Field("shader type", range(3))),
)


def check_record_codes(database: Database, node_of_primary: Array) -> None:
    records = database.records
    for opcode, layout, field in _OF_RECORDS:
        if opcode not in records.opcode_counts or database.revision < field.since:
            continue
        if opcode == Op.HEADER and records.read_one(layout, 0)[0] in field.codes:
            continue
        rows = np.array([0]) if opcode == Op.HEADER else records.rows(opcode)
        codes = records.read(layout, rows)["code"]
        for code in sorted(set(codes.tolist()).difference(field.codes)):
            some, name = rows[codes == code], name_of(opcode)
            nodes = node_of_primary[database.hierarchy.owners_of(some)]
            cause = f"{name} {field.name} {code}"
            records.report(_RULE, some, f"{name} record {field.complaint(code)}", field.help, cause=cause, nodes=nodes)


def check_face_codes(database: Database, faces: Faces, one_of_each_kind: Array) -> None:
    """Few runs of faces differ in these fields, so the rest are searched only for a fault."""
    for column, field in _OF_FACES.items():
        if database.revision < field.since:
            continue
        for code in sorted(set(faces.fields[column][one_of_each_kind].tolist()).difference(field.codes)):
            fault = Fault(
                rule=_RULE,
                cause=f"{field.name} {code}",
                message=f"face {field.complaint(code)}",
                help=field.help,
                primitives=faces.primitives_of(faces.fields[column] == code),
            )
            database.records.faults.append(fault)


def check_layer_effects(database: Database, layer: int, entries: Array, owners: Array) -> None:
    effects = entries["effect"]
    reserved = (effects >= _RESERVED_EFFECTS.start) & (effects < _RESERVED_EFFECTS.stop) & (entries["texture"] != -1)
    for code in values_in(effects[reserved]):
        fault = Fault(
            rule=_RULE,
            cause=f"layer {layer} effect {code}",
            message=f"layer {layer} has effect {code}, where the format defines 0 and 1 and reserves 2 to 100",
            help="set the layer's effect again in the editor, or correct the exporter",
            primitives=owners[reserved & (effects == code)],
        )
        database.records.faults.append(fault)
