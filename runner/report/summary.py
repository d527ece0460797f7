"""Counting and ordering the findings of a report, for a run or a merge."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...schema.findings import BaselineSummary, CheckedFile, Finding, Report, Summary

# A finding of one of these tells the reader that its file was not checked in full.
_STOPPING_RULES = {
    "damaged-record",
    "invalid-xml",
    "lfs-pointer",
    "limit-exceeded",
    "unbalanced-hierarchy",
    "unreadable-file",
}


def report_of(
    formats: dict[str, str],
    incomplete: set[str],
    findings: list[Finding],
    baseline: BaselineSummary | None,
    skipped_plugins: Mapping[str, tuple[str, ...]],  # for every file
    standards: Mapping[str, tuple[str, ...]],  # likewise
) -> Report:
    """`incomplete` has the files that were not checked in full. A baseline or an ignore may have hidden the reason."""
    counts = Counter(finding.severity for finding in findings)
    unchecked = incomplete - {finding.file for finding in findings if finding.rule in _STOPPING_RULES or finding.is_bug}
    unchecked |= {file for file, plugins in skipped_plugins.items() if plugins}
    summary = Summary(
        files=len(formats),
        errors=counts["error"],
        warnings=counts["warning"],
        notes=counts["note"],
        unchecked=len(unchecked),
    )
    files = [
        CheckedFile(
            file=file,
            format=formats[file],
            unchecked=file in unchecked,
            skipped_plugins=skipped_plugins[file],
            standards=standards[file],
        )
        for file in sorted(formats)
    ]
    return Report(summary=summary, baseline=baseline, files=tuple(files), findings=tuple(sorted(findings, key=_order)))


def precedence(finding: Mapping[str, Any]) -> tuple[int, str, str]:
    """Of the views that several parents give of one fault, the least is reported, whichever came first."""
    return -finding["count"], finding["message"], finding["node"]


def _order(finding: Finding) -> tuple[object, ...]:
    place = [*map(int, finding.address.split(","))] if finding.address else [finding.offset or finding.line or 0]
    return finding.file, place, finding.rule, finding.message, finding.fingerprint
