"""The result of a check. These models are the JSON report, key for key, but for the excluded fields."""

import hashlib
import operator
from typing import Literal, Self

from pydantic import Field, FiniteFloat

from .frozen import Frozen

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
Safety = Literal["safe", "unsafe"]  # of a fix
INTERNAL_ERROR = "internal-error"
PLUGIN_FAILED = "\0plugin failed"  # the cause of the finding of a plugin's rule that raised
DEFAULT_MAX_LOCATIONS = 20


def fingerprint(file: str, rule: str, cause: str) -> str:
    return hashlib.sha256("\0".join((file, rule, cause)).encode(errors="surrogatepass")).hexdigest()[:16]


class Location(Frozen):
    node: str
    offset: int | None = None
    line: int | None = None
    address: str | None = None
    # The centre of the geometry there, in the file's units with transforms applied.
    position: tuple[FiniteFloat, FiniteFloat, FiniteFloat] | None = Field(default=None, exclude_if=operator.not_)
    other: "Location | None" = Field(default=None, exclude_if=operator.not_)  # of a fault between two faces


class Finding(Frozen):
    """`file`, `fingerprint` and `fails` depend on the run, and are set when its report is put together."""

    rule: str
    severity: Severity
    file: str = ""
    node: str
    offset: int | None = None
    length: int | None = None
    line: int | None = None
    address: str | None = None
    count: int
    fingerprint: str = ""
    locations: tuple[Location, ...]
    message: str
    help: str
    fix: Safety | None = Field(default=None, exclude_if=operator.not_)
    plugin_failed: bool = Field(default=False, exclude_if=operator.not_)
    cause: str = Field(default="", exclude=True, repr=False)
    fails: bool = Field(default=False, exclude=True, repr=False)

    @property
    def is_bug(self) -> bool:
        """It tells of a fault of scenelint or of a plugin, and not of the file."""
        return self.rule == INTERNAL_ERROR or self.plugin_failed


class CheckedFile(Frozen):
    file: str
    format: str
    unchecked: bool = Field(default=False, exclude_if=operator.not_)  # not checked in full, and no finding says so
    skipped_plugins: tuple[str, ...] = Field(default=(), exclude_if=operator.not_)  # which makes it unchecked
    standards: tuple[str, ...] = Field(default=(), exclude_if=operator.not_)  # the names of those that apply to it


class Summary(Frozen):
    files: int
    errors: int
    warnings: int
    notes: int
    unchecked: int = Field(default=0, exclude_if=operator.not_)


class BaselineSummary(Frozen):
    known: int
    mended: int


class Shard(Frozen):
    """Which part of a run this is, with the fingerprints that a merge needs to count a baseline's findings once."""

    number: int
    of: int
    run: str | None = None  # a digest of the inputs and settings, which all its shards share
    known: tuple[str, ...] = ()
    mended: tuple[str, ...] = ()


class Report(Frozen):
    version: Literal[1] = 1
    summary: Summary
    baseline: BaselineSummary | None = None
    shard: Shard | None = None
    unmatched_standards: tuple[str, ...] = Field(default=(), exclude_if=operator.not_)  # by name
    files: tuple[CheckedFile, ...]
    findings: tuple[Finding, ...]

    @property
    def exit_status(self) -> int:
        if any(finding.is_bug for finding in self.findings):
            return 2
        return 1 if any(finding.fails for finding in self.findings) else 0

    def with_locations(self, most: int | None) -> Self:
        """With at most so many for each finding; None or 0 for all that there are."""
        findings = []
        for finding in self.findings:
            if most and len(finding.locations) > most:
                finding = finding.model_copy(update={"locations": finding.locations[:most]})
            findings.append(finding)
        return self.model_copy(update={"findings": tuple(findings)})
