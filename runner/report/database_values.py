"""All that a rule on a database depends on, as plain values. The cache knows what it found by a digest of them."""

from typing import Any, NamedTuple

Found = list[tuple[int, dict[str, Any]]]  # faults, each after the number of its file


class FileValues(NamedTuple):
    name: str
    summary: Any
    stopped_by: dict[str, Any] | None  # the fault that left it without a summary
    externals: list[tuple[str, tuple[str, ...], int]]  # each path, what it inherits, and the number of its file
    paths: int  # which of the database's it has
    thresholds: dict[str, float] | None  # None if its faults are not wanted


class DatabaseValues(NamedTuple):
    files: list[FileValues]
    paths: list[dict[str, str]]
    rule: str
