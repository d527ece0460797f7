"""Turning the hierarchy into nodes, and giving every primitive its place among them."""

import math

import numpy as np

from ...schema.arrays import is_among
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.nodes import External, Geometry, Instance, Model, Node, Transform
from ...schema.wording import counted
from ..cycles import cut_cycles
from . import layouts
from .batches import look_up, running_index
from .database import Database
from .node_fields import Fields, read_node_fields
from .opcodes import DEFINITIONS, NAMES, REFERENCES, Op

_LEAVES = (Op.EXTERNAL_REFERENCE, *REFERENCES)
_MASK_WORD_BITS = 32
_WIDE_NUMBERS_SINCE = 1630  # before this, the high half of an instance's number is reserved
_MOST_PORTABLE_NUMBER = 0xFFFF


class NodeBuilder:
    """Primitives have no transform and cannot be counted as children, so those that need to get a node each."""

    def __init__(self, database: Database) -> None:
        self._database, self._records, hierarchy = database, database.records, database.hierarchy
        self._fields = read_node_fields(database)
        is_node = ~hierarchy.is_primitive
        parents = look_up(hierarchy.parent, database.primitives)
        selectors = [primary for primary, fields in self._fields.items() if "switch" in fields or "animation" in fields]
        if selectors:
            counts_children = np.zeros(len(hierarchy.row), bool)
            counts_children[selectors] = True
            is_node[database.primitives] = counts_children[parents]
        for primary, transform in self._transforms().items():
            self._fields[primary] = self._fields.get(primary, {}) | {"transform": transform}
            is_node[primary] = True

        self._primaries = is_node.nonzero()[0]
        node_of_primary = running_index(is_node)
        may_hold = is_node & ~is_among(hierarchy.opcode, _LEAVES) if self._records.has(*_LEAVES) else is_node
        holder = look_up(node_of_primary, _nearest(may_hold, hierarchy.parent))
        self.node_of_primary = np.where(is_node, node_of_primary, holder)  # its own, or the one that holds it
        self.primitive_node = look_up(holder, database.primitives)
        self.primitive_parent = look_up(database.row_of_primary, parents)
        self.primitive_parent[is_node[database.primitives]] = -1

        self.models: dict[str, int] = {}
        self._model_of_number: dict[int, str] = {}
        self._undefined: set[str] = set()
        self.nodes = self._build(holder[hierarchy.parent[self._primaries]].tolist())
        if Op.SWITCH in self._records.opcode_counts and self._records.is_well_formed:
            self._check_mask_words()
        if self.models:
            self._records.faults += cut_cycles(self.nodes, self.models.values())

    def _check_mask_words(self) -> None:
        records = self._records
        rows = records.rows(Op.SWITCH)
        nodes = self.node_of_primary[self._database.hierarchy.owners_of(rows)]
        for at, (_, masks, words) in enumerate(records.read(layouts.SWITCH, rows).tolist()):
            children = len(self.nodes[nodes[at]].children)
            needed = math.ceil(children / _MASK_WORD_BITS)
            if masks > 0 and 0 <= words < needed:
                message = f"the switch's masks have {counted(words, 'word')} each, and its children need {needed}"
                help, one = "set its masks again in the editor, or correct the exporter", slice(at, at + 1)
                records.report("too-few-mask-words", rows[one], message, help, cause="", nodes=nodes[one])

    def _transforms(self) -> dict[int, Transform]:
        records, hierarchy = self._records, self._database.hierarchy
        if Op.MATRIX not in records.opcode_counts:
            return {}
        rows = records.rows(Op.REPLICATE)
        counts = records.read(layouts.REPLICATE, rows)["copies"].tolist()
        copies = dict(zip(hierarchy.owners_of(rows).tolist(), counts, strict=True))
        rows = records.rows(Op.MATRIX)
        matrices = zip(
            hierarchy.owners_of(rows).tolist(), records.read(layouts.MATRIX, rows)["matrix"].tolist(), strict=True
        )
        return {p: Transform(matrix=matrix, copies=max(copies.get(p, 0), 0)) for p, matrix in matrices if p > 0}

    def _build(self, parents: list[int]) -> list[Node]:
        database, records = self._database, self._records
        rows = database.hierarchy.row[self._primaries]
        opcodes = records.opcode[rows].tolist()
        children: list[list[int]] = [[] for _ in parents]
        for index, (parent, opcode) in enumerate(zip(parents, opcodes, strict=True)):
            if index and opcode not in DEFINITIONS:
                children[parent].append(index)
        nodes: list[Node] = []
        for primary, row, opcode, wraps, (name,), position, length, below in zip(
            self._primaries.tolist(),
            rows.tolist(),
            opcodes,
            database.hierarchy.is_primitive[self._primaries].tolist(),
            records.read(layouts.NAME, rows).tolist(),
            records.offset[rows].tolist(),
            records.stored_lengths(rows).tolist(),
            children,
            strict=True,
        ):
            fields = {"position": position, "length": length, "children": below, **self._fields.get(primary, {})}
            if not wraps:
                fields["name"] = database.long_names.get(primary, "")
                fields["comment"] = database.comments.get(primary, "")
            if opcode in DEFINITIONS or opcode in _LEAVES:
                nodes.append(self._link(opcode, row, len(nodes), fields))
                continue
            if not wraps and opcode in NAMES:
                fields["name"] = fields["name"] or records.text(name)
            nodes.append(Geometry(**fields))
        return nodes

    def _link(self, opcode: int, row: int, index: int, fields: Fields) -> Node:
        if opcode == Op.EXTERNAL_REFERENCE:
            return self._external(row, fields)
        layout = layouts.INSTANCE if self._database.revision >= _WIDE_NUMBERS_SINCE else layouts.OLD_INSTANCE
        number = self._records.read_one(layout, row)[0]
        if opcode in REFERENCES:
            return self._instance(number, row, index, fields)
        if number > _MOST_PORTABLE_NUMBER:
            message = f"some runtimes take instance {number} for instance {number & _MOST_PORTABLE_NUMBER}"
            help = "give it a number below 32,768"
            self._records.report("unportable-instance-number", [row], message, help, cause="", nodes=np.array([index]))
        # A number defined again means the new definition from here on, so each needs an id of its own.
        taken = str(number) in self.models or str(number) in self._undefined
        id = self._model_of_number[number] = f"{number}-{len(self.models) + 1}" if taken else str(number)
        self.models[id] = index
        return Model(id=id, **fields | {"name": fields["name"] or f"instance {number}"})

    def _instance(self, number: int, row: int, index: int, fields: Fields) -> Instance:
        if id := self._model_of_number.get(number):
            return Instance(model=id, **fields | {"children": [self.models[id]]})
        self._undefined.add(str(number))
        fault = Fault(
            rule="undefined-instance",
            cause=str(number),
            message=f"instance {number} is used, but no definition of it comes earlier in the file",
            help="define the instance before its first use, or delete the reference",
            places=(self._records.place(row, index),),
        )
        self._records.faults.append(fault)
        return Instance(model=str(number), **fields)

    def _external(self, row: int, fields: Fields) -> External:
        href, node, inherits = self._database.external_reference(row)
        return External(file=self._database.context.find(href), node=node, inherits=inherits, **fields)


def _nearest(chosen: Array, parent: Array) -> Array:
    """For each primary, itself or its closest ancestor among the chosen. The header must be chosen."""
    nearest: Array = np.where(chosen, np.arange(len(parent), dtype=np.int32), parent)
    while not look_up(chosen, nearest).all():
        nearest = look_up(nearest, nearest)
    return nearest
