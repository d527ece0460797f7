"""The counts of findings by rule, for programs."""

from typing import TextIO

from ..schema.findings import Report
from . import Extras
from .json import write_json
from .statistics import by_rule


def write(report: Report, out: TextIO, extras: Extras) -> None:
    write_json(by_rule(report), out)
