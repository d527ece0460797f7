"""Who owns whom, worked out from the push and pop records.

A *primary* is a record that makes a node or a primitive. Here they are numbered in file order; the header is 0.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...schema.arrays import run_lengths
from ...schema.base import Array
from ...schema.fixes import DeleteTrailingNodes
from ...schema.wording import counted
from .batches import joined_batches, look_up, running_index
from .opcodes import NAMES, ROLES, Op, Role, name_of
from .records import REPAIR_HELP, Records
from .text_mode import LOST_CRS, TEXT_MODE_HELP, swallowed_a_push


@dataclass
class Hierarchy:
    row: Array  # per primary: its record
    opcode: Array  # per primary
    is_primitive: Array  # per primary
    parent: Array  # per primary; the header is its own
    structural_row: Array  # the record of each primary but the header, and of each push and pop that matters
    current: Array  # the primary that is current before the first of those, and after each
    record_count: int
    cut_off: int | None  # the primary that was being read when the file ended too soon
    open_pushes: list[int]  # the rows of those without a pop, outermost first

    def owners_of(self, rows: Array) -> Array:
        """For some records, the primary that each is, or that it belongs to."""

        def owners_in(batch: slice) -> tuple[Array]:
            some = rows[batch].astype(self.row.dtype, copy=False)
            return (self.current.take(self.structural_row.searchsorted(some, "right")),)

        return joined_batches(owners_in, len(rows))[0]

    @cached_property
    def owner(self) -> Array:
        """Per record. Loading a scene does without it, to save memory."""
        return self.owners_of(np.arange(self.record_count))


def read_hierarchy(records: Records) -> Hierarchy:
    roles_by_record = look_up(ROLES, records.opcode)
    if not records.opcode_counts.keys() <= NAMES.keys():
        _promote_unknown_parents(records, roles_by_record)
    structural = _structural_rows(roles_by_record, records.opcode)
    roles = look_up(roles_by_record, structural)
    is_primary = roles >= Role.NODE.value
    primaries, at_bracket = structural[is_primary], (~is_primary).nonzero()[0]

    # The state after each push or pop: which primary is current, and whose children are being listed.
    brackets, primaries_before = structural[at_bracket], at_bracket - np.arange(len(at_bracket))
    newest = np.where(is_primary[at_bracket - 1], primaries_before - 1, -1)
    parent_after, current_after, open_pushes = _match_brackets(records, brackets, newest)
    listed = run_lengths(np.concatenate([[0], primaries_before]), len(primaries))
    current = running_index(is_primary)
    current[at_bracket] = current_after

    return Hierarchy(
        row=primaries,
        opcode=look_up(records.opcode, primaries),
        is_primitive=roles[is_primary] == Role.PRIMITIVE.value,
        parent=np.array([0, *parent_after], np.int32).repeat(listed),
        structural_row=structural[1:],
        current=current,
        record_count=len(records),
        cut_off=len(primaries) - 1 if open_pushes and Role.POP not in roles_by_record[primaries[-1] :] else None,
        open_pushes=open_pushes,
    )


def _promote_unknown_parents(records: Records, roles: Array) -> None:
    """An unknown record between a bracket and a push can only be a node. As a group, it keeps its children apart."""
    rows = np.flatnonzero(roles != Role.DATA)
    unknown = roles[rows] == Role.UNKNOWN
    run_starts = np.flatnonzero(unknown[1:] & ~unknown[:-1]) + 1
    run_ends = np.flatnonzero(~unknown[1:] & unknown[:-1]) + 1
    run_starts = run_starts[: len(run_ends)]
    after_bracket = np.isin(roles[rows[run_starts - 1]], (Role.PUSH, Role.POP))
    before_push = records.opcode[rows[run_ends]] == Op.PUSH_LEVEL
    roles[rows[run_starts[after_bracket & before_push]]] = Role.NODE


def _structural_rows(roles: Array, opcodes: Array) -> Array:
    """Primaries, pushes and pops; but not those around a face's vertices, which change nothing and are nearly all."""

    def candidates_in(batch: slice) -> tuple[Array, Array, Array]:
        rows = (roles[batch] >= Role.PUSH.value).nonzero()[0]
        return (rows + batch.start).astype(np.int32), roles[batch].take(rows), opcodes[batch].take(rows)

    rows, kinds, codes = joined_batches(candidates_in, len(roles))
    is_other = (kinds[:-2] != Role.PRIMITIVE.value) | (codes[1:-1] != Op.PUSH_LEVEL.value)
    is_other |= codes[2:] != Op.POP_LEVEL.value
    kept = np.ones(len(rows), bool)
    kept[1:-1] = is_other
    kept[2:] &= is_other
    return joined_batches(lambda batch: (rows[batch].compress(kept[batch]),), len(rows))[0]


def _match_brackets(records: Records, brackets: Array, newest: Array) -> tuple[list[int], list[int], list[int]]:
    """The parent and the current primary after each bracket, and the pushes that are left open.

    `newest` is the primary just before each bracket, or -1 where another bracket is.
    """
    parent_after, current_after = [], []
    stack: list[tuple[int, int, int]] = []  # the push's row and opcode, and the parent outside it
    parent = current = 0
    header_end = None
    first_fault: tuple[int, str, str] | None = None
    for row, opcode, primary in zip(brackets.tolist(), records.opcode[brackets].tolist(), newest.tolist(), strict=True):
        if primary >= 0:
            current = primary
        if opcode in (10, 19):  # plain numbers: this loop is hot in files with few faces per object
            stack.append((row, opcode, parent))
            parent = current
        elif stack:
            _, push, outer = stack.pop()
            if opcode != push + 1 and not first_fault:
                first_fault = row, "mismatch", f"{name_of(opcode)} record closes a {name_of(push)}"
            if not stack and not parent and header_end is None:
                header_end = row
            # Back at the top the header is current again: a definition may stand before the header's push.
            current = parent if stack else 0
            parent = outer
        elif not first_fault:
            first_fault = row, "extra pop", f"{name_of(opcode)} record has no push to match"
        parent_after.append(parent)
        current_after.append(current)
    if stack and records.complete and not first_fault:
        message = f"the file ends with {counted(len(stack), 'push')} still open; it may have been cut off"
        first_fault = stack[-1][0], "open push", message
    if stack:
        records.complete = False
    if first_fault:
        row, cause, message = first_fault
        help = REPAIR_HELP
        if swallowed_a_push(records):
            message, help = f"{message}, because {LOST_CRS}", TEXT_MODE_HELP
        records.report("unbalanced-hierarchy", [row], message, help, cause=cause)
    elif header_end is not None and header_end + 1 < len(records):
        _report_nodes_after(records, header_end)
    return parent_after, current_after, [row for row, _, _ in stack]


def _report_nodes_after(records: Records, last_pop: int) -> None:
    nodes = (ROLES.take(records.opcode[last_pop:]) >= Role.NODE.value).nonzero()[0]
    if len(nodes):
        message = "nodes follow the pop that ends the hierarchy, where runtimes stop reading"
        first = last_pop + int(nodes[0])
        records.report("trailing-data", [first], message, REPAIR_HELP, cause="nodes", fix=DeleteTrailingNodes())
