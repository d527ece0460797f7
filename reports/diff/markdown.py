"""A comparison as Markdown, for a job summary or a comment on a merge request."""

from collections.abc import Iterator
from typing import TextIO

from ...schema.diff import Diff
from ...schema.findings import Finding
from ...schema.wording import counted
from ..formats.markdown import MAX_CHARACTERS, code_span
from ..plain import most_severe_first, others
from .wording import sections, totals, trouble_lines, verdict

_Item = tuple[str, str, str]  # a heading, a file and a line


def write(diff: Diff, out: TextIO) -> None:
    head = f"## scenelint diff\n\n{code_span(diff.old)} to {code_span(diff.new)}: **{verdict(diff)}**\n"
    trouble = [("Could not be compared", file, code_span(message)) for file, message in trouble_lines(diff)]
    findings = [*_findings("New findings", diff.new_findings), *_findings("Findings that are gone", diff.gone_findings)]
    table = _table(diff)
    # The findings are sure of a quarter of the room, so that a long list of changes does not hide a new error.
    room = MAX_CHARACTERS - len(head) - len(table)
    reserved = len(_fitted(findings, room // 4, "finding"))
    changes = _fitted([*trouble, *_changes(diff)], room - reserved, "change")
    out.write(head + changes + table + _fitted(findings, room - len(changes), "finding"))


def _changes(diff: Diff) -> Iterator[_Item]:
    for heading, files in sections(diff.changes).items():
        for file, changes in files.items():
            for change in changes:
                where = f" at {code_span(change.node)}" if "/" in change.node else ""
                yield heading, file, f"**{change.kind}**: {code_span(change.message)}{where}"


def _findings(heading: str, findings: tuple[Finding, ...]) -> Iterator[_Item]:
    for finding in most_severe_first(findings):
        where = f" at {code_span(finding.node)}{others(finding)}" if finding.node else ""
        yield heading, finding.file, f"**{finding.severity}** {finding.rule}: {code_span(finding.message)}{where}"


def _table(diff: Diff) -> str:
    rows = "".join(f"| {name} | {old} | {new} |\n" for name, old, new in totals(diff))
    return rows and f"\n### In the changed files\n\n| | Before | After |\n|---|--:|--:|\n{rows}"


def _fitted(items: list[_Item], room: int, noun: str) -> str:
    pieces, last = [], ("", "")
    for number, (heading, file, line) in enumerate(items):
        piece = f"\n### {heading}\n\n" if heading != last[0] else ""
        piece += f"- {code_span(file)}\n" if (heading, file) != last else ""
        piece += f"  - {line}\n"
        room, last = room - len(piece), (heading, file)
        if room < 0:
            left_out = counted(len(items) - number, noun)
            pieces.append(f"\n**Left out to fit in a comment: {left_out}.** The other forms have them all.\n")
            break
        pieces.append(piece)
    return "".join(pieces)
