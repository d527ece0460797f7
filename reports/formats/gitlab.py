"""GitLab's Code Quality report."""

from typing import TextIO

from ...schema.findings import Report
from .. import Extras
from ..plain import in_one_line, inert
from .json import write_json

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def write(report: Report, out: TextIO, extras: Extras) -> None:
    issues = [
        {
            "description": inert(in_one_line(finding)),
            "check_name": finding.rule,
            "fingerprint": finding.fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {"path": finding.file, "lines": {"begin": finding.line or 1}},
        }
        for finding in report.findings
    ]
    write_json(issues, out)
