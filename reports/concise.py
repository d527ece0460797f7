"""One line per finding, starting with `file:position:` as editors and CI logs expect."""

from typing import TextIO

from ..schema.findings import Finding, Report
from .plain import verdict
from .terminal import SEVERITY_STYLES, Line, write_lines


def write(report: Report, out: TextIO) -> None:
    write_lines([*map(_line, report.findings), [(verdict(report.summary), "")]], out)


def _line(finding: Finding) -> Line:
    place = f"@{finding.address or finding.offset}" if finding.line is None else finding.line
    others = f" and {finding.count - 1:,} more" if finding.count > 1 else ""
    node = f" ({finding.node or 'here'}{others})" if finding.node or others else ""
    heading = f"{finding.severity}[{finding.rule}]"
    return [
        (f"{finding.file}:{place}: ", "bold"),
        (heading, SEVERITY_STYLES[finding.severity]),
        (f" {finding.message}", ""),
        (node, "dim"),
    ]
