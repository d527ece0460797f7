"""The default report: findings grouped by file, each with its place, what is wrong and how to fix it."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import TextIO

from ...schema.findings import Finding, Location, Report
from .. import Extras
from ..plain import UNCHECKED, coordinates, fix_mark, fixable, position, shortest, unchecked_files, verdict
from .terminal import SEVERITY_STYLES, Line, write_lines


def write(report: Report, out: TextIO, extras: Extras) -> None:
    write_lines(chain(finding_lines(report), verdict_lines(report)), out)


def finding_lines(report: Report) -> Iterator[Line]:
    for file, findings in groupby(report.findings, key=lambda finding: finding.file):
        yield [(shortest(file), "bold underline")]
        for finding in findings:
            yield from _finding(finding)
            yield []
    for file in unchecked_files(report):
        yield [(shortest(file), "bold"), (f": {UNCHECKED}", "yellow")]


def verdict_lines(report: Report) -> Iterator[Line]:
    yield [(verdict(report), "bold red" if report.exit_status else "bold green")]
    if advice := fixable(report):
        yield [(advice, "")]


def _finding(finding: Finding) -> Iterator[Line]:
    heading = f"{finding.severity}[{finding.rule}]"
    style = SEVERITY_STYLES[finding.severity]
    yield [("  ", ""), (heading, style), (": ", ""), (finding.message, "bold"), (fix_mark(finding), "green")]
    for location in finding.locations:
        yield _location("    at ", location)
        if location.other:
            yield _location("      with ", location.other)
    if unlisted := finding.count - len(finding.locations):
        yield [(f"    and {unlisted:,} more, {finding.count:,} in all (--max-locations 0 lists them)", "dim")]
    yield [("    help: ", "green"), (finding.help, "")]


def _location(word: str, location: Location) -> Line:
    near = f" near ({coordinates(location)})" if location.position else ""
    if not location.node:
        return [(word, "dim"), (position(location), ""), (near, "dim")]
    return [(word, "dim"), (location.node, ""), (f" ({position(location)}){near}", "dim")]
