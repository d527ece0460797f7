"""Counting and ordering the findings of a report, for a run or a merge."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...schema.findings import BaselineSummary, CheckedFile, Finding, Report, Summary


def report_of(formats: dict[str, str], findings: list[Finding], baseline: BaselineSummary | None) -> Report:
    counts = Counter(finding.severity for finding in findings)
    return Report(
        summary=Summary(files=len(formats), errors=counts["error"], warnings=counts["warning"], notes=counts["note"]),
        baseline=baseline,
        files=tuple(CheckedFile(file=file, format=format) for file, format in sorted(formats.items())),
        findings=tuple(sorted(findings, key=_order)),
    )


def precedence(finding: Mapping[str, Any]) -> tuple[int, str, str]:
    """Of the views that several parents give of one fault, the least is reported, whichever came first."""
    return -finding["count"], finding["message"], finding["node"]


def _order(finding: Finding) -> tuple[object, ...]:
    place = [*map(int, finding.address.split(","))] if finding.address else [finding.offset or finding.line or 0]
    return finding.file, place, finding.rule, finding.message, finding.fingerprint
