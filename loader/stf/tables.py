"""Colour tables and property set tables: looking entries up, and checking the tables' sizes."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from ...schema.faults import count_in_cause
from ...schema.wording import counted
from .classes import ANY_CLASS, UNKNOWN, UNKNOWNS, kinds
from .objects import Objects
from .slots import LOST, NOTHING


class TableKind(NamedTuple):
    name: str
    entry: str
    rule: str  # for an index that leads nowhere


COLOUR_TABLES = TableKind("Colour Table", "Primitive Colour", "undefined-colour-index")
SET_TABLES = TableKind("Property Set Table", "Property Set", "undefined-property-set")


def look_up(objects: Objects, kind: TableKind, ids: Array, index: Array) -> Array:
    """The entry that each index object picks from its group's primary table; NOTHING or an unknown, if none."""
    groups = objects.associates.first(ids, kinds(f"{kind.name} Group"))
    what = f"an association to a {kind.name} Group"
    cause = f"an association to a {kind.name} Group"
    objects.require(ids[groups == NOTHING], what, cause=cause)
    with objects.columns(groups) as fields:
        primary = fields.uvar()
    tables = objects.components.nth(groups, kinds(kind.name) | UNKNOWNS, primary)
    entries = objects.components.nth(tables, kinds(kind.entry) | UNKNOWNS, index)
    entries[objects.code[tables] <= UNKNOWN] = LOST  # reported at the group, if it is a fault at all
    missing = entries == NOTHING
    for id, number in zip(ids[missing].tolist(), index[missing].tolist(), strict=True):
        message = f"{{}} picks entry {number}, which its {kind.name} does not have"
        cause = f"{{}} picks entry {number}, which its {kind.name} does not have"
        help = "correct the index, which counts from 1, or add the entry"
        objects.add_fault(kind.rule, message, help, [id], cause=cause)
    return entries


def check_tables(objects: Objects) -> None:
    def report(message: str, help: str, id: int, *, cause: str) -> None:
        objects.add_fault("inconsistent-table", message, help, [id], cause=cause)

    parts = objects.components
    for kind in (COLOUR_TABLES, SET_TABLES):
        for group in objects.every(kinds(f"{kind.name} Group")).tolist():
            with objects.fields(group) as fields:
                primary, size = fields.uvar(), fields.uvar()
            count = len(parts.all(group, kinds(kind.name) | UNKNOWNS))
            if not 1 <= primary <= count:
                message = f"{{}} has {counted(count, 'table')}, but names table {primary} as its primary one"
                cause = f"{{}} has {count_in_cause(count, 'table')}, but names table {primary} as its primary one"
                report(message, "correct primary_table_index, which counts from 1", group, cause=cause)
            for table in parts.all(group, kinds(kind.name)):
                found = len(parts.all(table, kinds(kind.entry)))
                if not found <= size <= found + len(parts.all(table, UNKNOWNS)):
                    message = f"{{}} has {counted(found, kind.entry)}, but its group's table_size is {size}"
                    cause = f"{{}} has {count_in_cause(found, kind.entry)}, but its group's table_size is {size}"
                    report(message, "give every table of the group that many entries", table, cause=cause)
    for table in objects.every(kinds(SET_TABLES.name)).tolist():
        with objects.fields(table) as fields:
            _, regular = fields.string(), fields.uvar()
        if regular and not _is_regular(objects, np.array(parts.all(table, kinds(SET_TABLES.entry)), np.int64)):
            message = "{} is marked regular, but its sets do not all hold the same classes in the same numbers"
            cause = "{} is marked regular, but its sets do not all hold the same classes in the same numbers"
            report(message, "make the sets alike, or clear the regular flag", table, cause=cause)


def _is_regular(objects: Objects, sets: Array) -> bool:
    sets = sets[objects.components.first(sets, UNKNOWNS) == NOTHING]
    contents = (Counter(objects.code[objects.components.all(id, ANY_CLASS)].tolist()) for id in sets.tolist())
    return len({frozenset(content.items()) for content in contents}) <= 1
