"""A comparison for a terminal: the breaking changes, the others, the totals, and the findings that are new or gone."""

from collections.abc import Iterator
from typing import TextIO

from ...schema.diff import Diff
from ...schema.findings import Finding
from ..console.terminal import SEVERITY_STYLES, Line, write_lines
from ..plain import by_file, others
from .wording import sections, totals, trouble_lines, verdict


def write(diff: Diff, out: TextIO) -> None:
    write_lines(_lines(diff), out)


def _lines(diff: Diff) -> Iterator[Line]:
    if diff.trouble:
        yield [("Could not be compared", "bold red")]
        for file, message in trouble_lines(diff):
            yield [("  ", ""), (file, "underline"), (f" {message}", "")]
        yield []
    for heading, files in sections(diff.changes).items():
        yield [(heading, "bold")]
        for file, changes in files.items():
            yield [("  ", ""), (file, "underline")]
            for change in changes:
                kind = (change.kind, "bold red" if change.breaking else "cyan")
                where = f"  ({change.node})" if "/" in change.node else ""
                yield [("    ", ""), kind, (f": {change.message}", ""), (where, "dim")]
        yield []
    if rows := totals(diff):
        yield [("In the changed files", "bold")]
        for name, old, new in rows:
            yield [(f"  {name:16}", ""), (new, ""), (", as before" if old == new else f", was {old}", "dim")]
        yield []
    yield from _findings("New findings", diff.new_findings)
    yield from _findings("Findings that are gone", diff.gone_findings)
    yield [(verdict(diff), "bold red" if diff.trouble or diff.summary.breaking else "bold")]


def _findings(heading: str, findings: tuple[Finding, ...]) -> Iterator[Line]:
    if not findings:
        return
    yield [(heading, "bold")]
    for file, some in by_file(findings).items():
        yield [("  ", ""), (file, "underline")]
        for finding in some:
            rule = (f"{finding.severity}[{finding.rule}]", SEVERITY_STYLES[finding.severity])
            where = f"  ({finding.node}{others(finding)})" if finding.node else ""
            yield [("    ", ""), rule, (f": {finding.message}", ""), (where, "dim")]
    yield []
