"""One line per finding, starting with `file:position:` as editors and CI logs expect."""

from typing import TextIO

from ...schema.findings import Finding, Report
from .. import Extras
from ..console.terminal import SEVERITY_STYLES, Line, write_lines
from ..plain import fixable, others, shortest, verdict


def write(report: Report, out: TextIO, extras: Extras) -> None:
    ending: list[Line] = [[(text, "")] for text in (verdict(report), fixable(report)) if text]
    write_lines([*map(_line, report.findings), *ending], out)


def _line(finding: Finding) -> Line:
    place = f"@{finding.address or finding.offset}" if finding.line is None else finding.line
    node = f" ({finding.node or 'here'}{others(finding)})" if finding.node or finding.count > 1 else ""
    heading = f"{finding.severity}[{finding.rule}]"
    return [
        (f"{shortest(finding.file)}:{place}: ", "bold"),
        (heading, SEVERITY_STYLES[finding.severity]),
        (f" {finding.message}", ""),
        (node, "dim"),
    ]
