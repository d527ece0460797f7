"""How many findings each rule has, the commonest first."""

from typing import Any, TextIO

from ...schema.findings import Finding, Report
from .. import Extras
from ..plain import verdict
from .terminal import SEVERITY_STYLES, Line, write_lines


def by_rule(report: Report) -> list[dict[str, Any]]:
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in report.findings:
        groups.setdefault((finding.rule, finding.severity), []).append(finding)
    return [
        {
            "rule": rule,
            "severity": severity,
            "findings": len(findings),
            "files": len({finding.file for finding in findings}),
            "places": sum(finding.count for finding in findings),
        }
        for (rule, severity), findings in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    ]


def write(report: Report, out: TextIO, extras: Extras) -> None:
    lines: list[Line] = []
    if report.findings:
        lines.append([("findings    files     places  severity  rule", "dim")])
    for row in by_rule(report):
        severity = (f"{row['severity']:10}", SEVERITY_STYLES[row["severity"]])
        lines.append([("{findings:8,} {files:8,} {places:10,}  ".format_map(row), ""), severity, (row["rule"], "")])
    write_lines([*lines, [(verdict(report), "bold")]], out)
