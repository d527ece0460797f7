"""The counts of findings by rule, for programs."""

from typing import TextIO

from ...schema.findings import Report
from .. import Extras
from ..console.statistics import by_rule
from .json import write_json


def write(report: Report, out: TextIO, extras: Extras) -> None:
    write_json(by_rule(report), out)
