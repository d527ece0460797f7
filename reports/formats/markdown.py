"""Markdown, for a job summary or a comment on a merge request."""

import re
from collections import Counter
from typing import TextIO

from ...schema.findings import Finding, Report
from .. import Extras
from ..plain import by_file, inert, most_severe_first, position, tally, verdict

MAX_CHARACTERS = 60_000  # a comment on GitHub holds 65,536


def write(report: Report, out: TextIO, extras: Extras) -> None:
    ranked = most_severe_first(report.findings)
    head = f"## scenelint\n\n**{verdict(report)}**\n"
    if ranked:
        head += "\n| Rule | Severity | Findings | Reports that |\n|---|---|--:|---|\n"
        for (severity, rule), count in Counter((each.severity, each.rule) for each in ranked).items():
            head += f"| `{rule}` | {severity} | {count:,} | {extras.rule_text(rule)['summary']} |\n"
    room = MAX_CHARACTERS - len(head)
    headings: dict[str, str] = {}  # by file
    items: dict[str, str] = {}  # by fingerprint
    for finding in ranked:
        heading, item = f"\n### {code_span(finding.file)}\n\n", _item(finding)
        room -= len(item)
        if finding.file not in headings:
            room -= len(heading)
        if room < 0:
            break
        headings[finding.file] = heading
        items[finding.fingerprint] = item
    out.write(head)
    for file, findings in by_file(each for each in report.findings if each.fingerprint in items).items():
        out.write(headings[file] + "".join(items[finding.fingerprint] for finding in findings))
    left_out = ranked[len(items) :]
    if left_out:
        out.write(f"\n**Left out to fit in a comment: {tally(left_out)}.** The HTML and JSON reports have them all.\n")


def _item(finding: Finding) -> str:
    places = [
        f"{code_span(each.node)} ({position(each)})" if each.node else position(each) for each in finding.locations
    ]
    if unlisted := finding.count - len(places):
        places.append(f"and {unlisted:,} more")
    return (
        f"- **{finding.severity}** {finding.rule}: {code_span(finding.message)}\n"
        f"  - At {', '.join(places)}\n"
        f"  - Help: {code_span(finding.help)}\n"
    )


def code_span(text: str) -> str:
    """Only in a code span is text safe from markup, and from the links that hosts make of @names and #numbers."""
    text = inert(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
