"""The result of a check. These models are the JSON report, key for key."""

from typing import Literal

from .base import Frozen

Severity = Literal["error", "warning", "note"]


class Location(Frozen):
    node: str
    offset: int | None = None
    line: int | None = None
    address: str | None = None


class Finding(Frozen):
    rule: str
    severity: Severity
    file: str
    node: str
    offset: int | None = None
    length: int | None = None
    line: int | None = None
    address: str | None = None
    count: int
    fingerprint: str
    locations: tuple[Location, ...]
    message: str
    help: str


class CheckedFile(Frozen):
    file: str
    format: str


class Summary(Frozen):
    files: int
    errors: int
    warnings: int
    notes: int


class Report(Frozen):
    version: Literal[1] = 1
    summary: Summary
    files: tuple[CheckedFile, ...]
    findings: tuple[Finding, ...]
