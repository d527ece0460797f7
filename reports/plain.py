"""Wording, ordering and escaping that the formats share."""

import os
import re
from collections.abc import Iterable

from ..schema.findings import SEVERITIES, CheckedFile, Finding, Location, Report
from ..schema.wording import counted, listed

UNCHECKED = "not checked in full; the finding that says why is in the baseline, or its rule is off"
# The bracket of what CI servers obey anywhere in a log or a test's output.
LOG_COMMAND = re.compile(r"(?<=##)\[|(?<=##vso)\[|(?<=##teamcity)\[|\[(?=\[ATTACHMENT)")
# Control characters, line separators, overrides of text direction, and what is no text at all.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def inert(text: str) -> str:
    """Text from a database, made unable to move the cursor, start a line or give a CI server a command."""
    return LOG_COMMAND.sub(r"\\x5b", _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text))


def inert_line(text: str) -> str:
    """For text that starts a line, where GitHub takes `::` for a command."""
    return re.sub(r"^(\s*):(?=:)", r"\1\\x3a", inert(text))


def shortest(file: str) -> str:
    """For a person, a far-off file is easier to find by its absolute path."""
    absolute = os.path.abspath(file).replace(os.sep, "/") if file.startswith("../../") else file
    return min(file, absolute, key=len)


def position(where: Finding | Location) -> str:
    if where.address:
        return f"object {where.address}"
    return f"byte {where.offset}" if where.line is None else f"line {where.line}"


def place(where: Finding | Location) -> str:
    return f"{where.node} ({position(where)})" if where.node else position(where)


def coordinates(location: Location) -> str:
    """As in `12.5, -3, 0.25`; empty if it is on no geometry."""
    return ", ".join(f"{round(value, 3) + 0.0:.15g}" for value in location.position or ())


def surroundings(location: Location) -> str:
    """What follows a place: where it stands in the scene, and the other face of a fault between two."""
    near = f" near ({coordinates(location)})" if location.position else ""
    return f"{near}, with {place(location.other)}" if location.other else near


def others(finding: Finding) -> str:
    return f" and {finding.count - 1:,} more" if finding.count > 1 else ""


def in_one_line(finding: Finding) -> str:
    """For the formats that have room for only a file, a line and a message."""
    near = surroundings(finding.locations[0]) if finding.locations else ""
    return f"{finding.message}. At {place(finding)}{near}{others(finding)}. Help: {finding.help}"


def most_severe_first(findings: Iterable[Finding]) -> list[Finding]:
    """What a cap should keep."""
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def by_file(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    files: dict[str, list[Finding]] = {}
    for finding in findings:
        files.setdefault(finding.file, []).append(finding)
    return files


def tally(findings: Iterable[Finding], adjective: str = "") -> str:
    severities = [finding.severity for finding in findings]
    counts = [counted(severities.count(each), adjective + each) for each in SEVERITIES if each in severities]
    return ", ".join(counts)


def verdict(report: Report) -> str:
    if not report.summary.files:
        return "No scene files found."
    new = "new " if report.baseline else ""
    found = tally(report.findings, new) or f"no {new}findings"
    line = f"{'Failed' if report.exit_status else 'Passed'}: {found} in {counted(report.summary.files, 'file')}."
    if report.baseline:
        line += f" Baseline: {report.baseline.known:,} known, {report.baseline.mended:,} fixed."
    if report.summary.unchecked:
        line += f" Not checked in full: {counted(report.summary.unchecked, 'file')}."
    return " ".join(filter(None, [line, plugins_notice(report.files), standards_notice(report)]))


def standards_notice(report: Report) -> str:
    names = [f'"{name}"' for name in report.unmatched_standards]
    word = "standard" if len(names) == 1 else "standards"
    return f"No file was checked against {word} {inert(listed(names))}." if names else ""


def plugins_notice(files: Iterable[CheckedFile]) -> str:
    names = sorted({name for file in files for name in file.skipped_plugins})
    return f"The rules of {inert(listed(names))} did not run without --allow-plugins." if names else ""


def fix_mark(finding: Finding) -> str:
    return {"safe": " [fixable]", "unsafe": " [fixable with --unsafe]", None: ""}[finding.fix]


def fixable(report: Report) -> str:
    """Empty if nothing is."""
    fixes = [finding.fix for finding in report.findings]
    safe, unsafe = fixes.count("safe"), fixes.count("unsafe")
    if not safe:
        return f"{counted(unsafe, 'finding')} fixable with `scenelint fix --unsafe`." if unsafe else ""
    more = f", and {unsafe:,} more with --unsafe" if unsafe else ""
    return f"{counted(safe, 'finding')} fixable with `scenelint fix`{more}."


def unchecked_files(report: Report) -> list[str]:
    """But for those of `plugins_notice`, which may be every file."""
    return [each.file for each in report.files if each.unchecked and not each.skipped_plugins]
