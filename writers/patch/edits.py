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


class TakenBytes:
    """Those of one file that patches have claimed."""

    def __init__(self) -> None:
        self._taken = bytearray()  # 1 for each byte that an edit claims

    def take(self, edits: list[Edit]) -> bool:
        """False, with nothing taken, if an edit overlaps an earlier patch. An insertion claims a byte on each side."""
        claims = [(edit.offset, edit.end) if edit.old else (max(edit.offset - 1, 0), edit.end + 1) for edit in edits]
        if any(self._taken.find(1, start, end) >= 0 for start, end in claims):
            return False
        for start, end in claims:
            self._taken += bytes(max(end - len(self._taken), 0))
            self._taken[start:end] = b"\1" * (end - start)
        return True


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Insertions at one offset keep their order. Raises ValueError if edits overlap, or are for other bytes."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.offset, edit.end)):
        if not done <= edit.offset <= len(data) or data[edit.offset : edit.end] != edit.old:
            raise ValueError(f"the edit at byte {edit.offset} does not fit the file")
        pieces += [data[done : edit.offset], edit.new]
        done = edit.end
    return b"".join([*pieces, data[done:]])
