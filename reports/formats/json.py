"""The report for programs."""

import json
from typing import Any, TextIO

from ...schema.findings import Report
from .. import Extras
from ..plain import LOG_COMMAND


def write(report: Report, out: TextIO, extras: Extras) -> None:
    write_json(report.model_dump(exclude_none=True), out)


def write_json(value: Any, out: TextIO) -> None:
    """In ASCII, so that it reads the same whatever the encoding of the pipe."""
    out.write(LOG_COMMAND.sub(r"\\u005b", json.dumps(value, indent=2)) + "\n")
