"""Edits to ranges of bytes."""

from collections.abc import Iterable
from typing import NamedTuple


class CannotFixError(Exception):
    """Its text completes "not fixed, since ..."."""


class Edit(NamedTuple):
    offset: int  # in the original bytes
    old: bytes
    new: bytes

    @property
    def end(self) -> int:
        return self.offset + len(self.old)


class Patch(NamedTuple):
    """The edits that fix one fault. They are made together or not at all."""

    description: str  # an order, such as "delete 3 faces"
    edits: list[Edit]


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Insertions at one offset keep their order. Raises ValueError if edits overlap, or are for other bytes."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.offset, edit.end)):
        if not done <= edit.offset <= len(data) or data[edit.offset : edit.end] != edit.old:
            raise ValueError(f"the edit at byte {edit.offset} does not fit the file")
        pieces += [data[done : edit.offset], edit.new]
        done = edit.end
    return b"".join([*pieces, data[done:]])
