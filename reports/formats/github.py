"""GitHub Actions workflow commands, which become annotations."""

import re
from typing import TextIO

from ...schema.findings import Report
from .. import Extras
from ..plain import in_one_line, inert, verdict

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def write(report: Report, out: TextIO, extras: Extras) -> None:
    for finding in report.findings:
        place = f"file={_escaped(finding.file, '%:,')},line={finding.line or 1}"
        title = _escaped(f"scenelint ({finding.rule})", "%:,")
        # The log shows only the message, so that names the file too.
        message = _escaped(f"{finding.file}: {in_one_line(finding)}", "%")
        out.write(f"::{_COMMANDS[finding.severity]} {place},title={title}::{message}\n")
    out.write(verdict(report) + "\n")


def _escaped(text: str, special: str) -> str:
    return inert(re.sub(f"[\r\n{special}]", lambda match: f"%{ord(match[0]):02X}", text))
