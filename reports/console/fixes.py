"""What `fix` did or would do, file by file, and then what is left."""

from collections.abc import Iterator
from typing import TextIO

from ...schema.fix_report import FixReport
from ...schema.wording import counted
from ..plain import shortest
from .terminal import Line, write_lines
from .text import finding_lines, verdict_lines


def write(report: FixReport, out: TextIO) -> None:
    report = _without_declined_marks(report)
    left = () if report.dry_run else finding_lines(report)
    write_lines([*_changes(report), *left, [(_summary(report), "bold")], *verdict_lines(report)], out)


def _without_declined_marks(report: FixReport) -> FixReport:
    """So that it does not advise the command that has just declined."""
    declined = {(each.file, each.rule) for each in report.not_fixed}
    if report.dry_run:
        declined -= {(each.file, each.rule) for each in report.fixes}
    findings = []
    for finding in report.findings:
        was_tried = finding.fix == "safe" and not report.dry_run  # perhaps on an `.attr`, and so under another name
        is_declined = was_tried or (finding.file, finding.rule) in declined
        findings.append(finding.model_copy(update={"fix": None}) if is_declined else finding)
    return report.model_copy(update={"findings": tuple(findings)})


def _changes(report: FixReport) -> Iterator[Line]:
    lines: dict[str, list[Line]] = {}
    verb = "would fix" if report.dry_run else "fixed"
    for fix in report.fixes:
        safety = " (unsafe)" if fix.fix == "unsafe" else ""
        line = [("  ", ""), (f"{verb}[{fix.rule}]", "bold green"), (f": {fix.message}", ""), (safety, "yellow")]
        lines.setdefault(fix.file, []).append(line)
    for refusal in report.not_fixed:
        line = [("  ", ""), (f"not fixed[{refusal.rule}]", "bold yellow"), (f": {refusal.reason}", "")]
        lines.setdefault(refusal.file, []).append(line)
    for file in sorted(lines):
        yield [(shortest(file), "bold underline")]
        yield from lines[file]
        yield []


def _summary(report: FixReport) -> str:
    if not report.fixes:
        return "Nothing would be changed." if report.dry_run else "Nothing was changed."
    extent = f"{counted(len(report.fixes), 'change')} in {counted(len({fix.file for fix in report.fixes}), 'file')}"
    if report.dry_run:
        return f"Would make {extent}. Nothing was written."
    return f"Made {extent}." + (f" The originals are in {shortest(report.backup)}." if report.backup else "")
