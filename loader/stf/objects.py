"""A transmittal as a graph of objects without cycles, and the faults found in it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from ...schema.faults import LoadError, refusal
from ..context import Context
from .blocks import read_content_files
from .classes import ANY_CLASS, CODE_COUNT, CODES, NAMES, UNKNOWN, UNKNOWNS
from .cursors import BatchCursor, Cursor, MalformedError
from .entries import read_lists
from .graph import Graph
from .root import RESTORE, Address, Root
from .slots import DANGLING, FIRST_FOREIGN, LOST, NOTHING, Slots


class PendingFault(NamedTuple):
    """A fault that has no places yet, since its objects get their nodes later."""

    rule: str
    cause: str
    message: str
    help: str


class Objects:
    """The columns are indexed by id. NOTHING has no lists, so look-ups can be chained without testing each."""

    def __init__(self, context: Context, root: Root) -> None:
        self.root, self.files = root, read_content_files(context, root)
        self.slots = Slots(root, self.files)
        self.associates, self.components, self.fields_at = read_lists(self.slots, self.files)
        self.code, self.address = self.slots.code, self.slots.address
        self.pending_faults: dict[PendingFault, list[int]] = {}
        self.top = self.at(root.top)
        if self.top == LOST:
            raise LoadError(*self.slots.faults)
        if self.code[self.top] != CODES["Transmittal Root"]:
            message = "the root file's first address does not lead to a Transmittal Root object"
            raise refusal("damaged-record", message, RESTORE)
        self.graph = Graph(self.components, self.associates)
        cuts = self.graph.cut_cycles(self.top)
        self.parent = self.graph.parents([self.top])
        self.reached = self.parent != NOTHING
        self.used = self._used()
        for holder, ancestor in cuts:
            message = f"{self.name(ancestor)} is among its own components, so a walk through it would never end"
            cause = f"{self.name(ancestor)} is among its own components, so a walk through it would never end"
            self.add_fault(
                "hierarchy-cycle", message, "remove the component that leads back to it", [holder], cause=cause
            )
        self._report_damage()

    def _used(self) -> Array:
        """What is reached, or named by an association. A writer may leave other objects behind, half made."""
        named = self.associates.target[np.repeat(self.reached, np.diff(self.associates.start))]
        unreached = np.unique(named[~self.reached[named] & (named != NOTHING)])
        used: Array = self.reached
        if len(unreached):
            graph = Graph(self.components, self.associates, along_associations=True)
            used = used | (graph.parents(unreached, through=~used) != NOTHING)
        return used

    def at(self, address: Address) -> int:
        return int(self.slots.find(*np.array([address]).T)[0])

    def name(self, id: int) -> str:
        return NAMES.get(int(self.code[id]), "object")

    def every(self, kinds: Array) -> Array:
        """The ids of those kinds that the Transmittal Root leads to."""
        return np.flatnonzero(kinds[self.code] & self.reached)

    def in_use(self, kinds: Array) -> Array:
        """As `every`, with those that only an association leads to."""
        return np.flatnonzero(kinds[self.code] & self.used)

    def nearest_above(self, ids: Array) -> Array:
        """For every object, the nearest of `ids` at or above it; or else the Transmittal Root, or NOTHING."""
        above = self.parent.copy()
        above[ids] = ids
        higher = above[above]
        while (higher != above).any():
            above = higher
            higher = above[above]
        return above

    def foreign_name(self, id: int) -> tuple[str, str] | None:
        """The URN and the label, if the object is another transmittal's."""
        return self.root.foreign[id - FIRST_FOREIGN] if FIRST_FOREIGN <= id < self.slots.first_object else None

    def class_counts(self) -> dict[str, int]:
        counts = np.bincount(self.code[self.reached], minlength=CODE_COUNT).tolist()
        return {name: counts[code] for name, code in sorted(CODES.items()) if counts[code]}

    def add_fault(self, rule: str, message: str, help: str, ids: Iterable[int] | Array, *, cause: str) -> None:
        """`{}` in the message or the cause stands for the class of the object."""
        if isinstance(ids, np.ndarray):
            ids = ids.tolist()
        for id in ids:
            if self.used[id]:
                name = self.name(id)
                fault = PendingFault(rule, cause.replace("{}", name), message.replace("{}", name), help)
                self.pending_faults.setdefault(fault, []).append(id)

    def skip(self, message: str, ids: Iterable[int] | Array, *, cause: str) -> None:
        help = "nothing need change; use another tool to look at this part"
        self.add_fault("content-passed-over", message, help, ids, cause=cause)

    def require(self, ids: Array | list[int], what: str, *, cause: str) -> None:
        """These objects lack a part. That is no fault of theirs if it may be one that could not be read."""
        ids = np.unique(np.asarray(ids, np.int64))
        if len(ids):
            ids = ids[~self.graph.has_unknown_part(ids, self.code == UNKNOWN)]
            help = "add what the data model requires"
            self.add_fault("incomplete-object", f"{{}} lacks {what}", help, ids, cause=f"{{}} lacks {cause}")

    @contextmanager
    def fields(self, id: int) -> Iterator[Cursor]:
        try:
            yield Cursor(self.slots.data, self.root.order, int(self.fields_at[id]), int(self.slots.end[id]))
        except MalformedError:
            raise self._bad_fields(id) from None

    @contextmanager
    def columns(self, ids: Array) -> Iterator[BatchCursor]:
        """The fields of many objects of one layout. NOTHING gives values without meaning."""
        cursor = BatchCursor(self.slots.bytes, self.root.order, self.fields_at[ids])
        yield cursor
        overrun = ids[(cursor.at > self.slots.end[ids]) & (ids != NOTHING)]
        if len(overrun):
            raise self._bad_fields(int(overrun[0]))

    def _bad_fields(self, id: int) -> LoadError:
        message = f"the fields of an object of class {self.name(id)} are cut off, or hold an impossible value"
        return refusal("damaged-record", message, RESTORE, int(self.address[id]))

    def _report_damage(self) -> None:
        broken = self.in_use(UNKNOWNS)
        message = "an object has a class that STF 4.1 does not have, or references that do not fit its bytes"
        cause = "an object has a class that STF 4.1 does not have, or references that do not fit its bytes"
        self.add_fault("damaged-record", message, RESTORE, broken[broken >= self.slots.first_object], cause=cause)
        holders = self.holders_of(DANGLING, DANGLING)[0]
        message = "{} refers to an address that holds no object"
        cause = "{} refers to an address that holds no object"
        self.add_fault("damaged-record", message, RESTORE, holders, cause=cause)

    def holders_of(self, low: int, high: int) -> tuple[Array, Array]:
        """Each reference to an id from `low` to `high`, as the object that holds it and the id."""
        holders, targets = [], []
        for lists in (self.components, self.associates):
            for column in (lists.target, lists.link):
                entries = np.flatnonzero((column >= low) & (column <= high))
                holders.append(np.searchsorted(lists.start, entries, side="right") - 1)
                targets.append(column[entries])
        holder, target = np.concatenate(holders), np.concatenate(targets)
        kept = self.used[holder] & ANY_CLASS[self.code[holder]]
        return holder[kept], target[kept]
