"""A module per output format. Each has `write(report, out)`."""

from importlib import import_module
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from ..schema.findings import Report

FORMATS = ("text", "concise", "json")


def write_report(report: "Report", format: str, out: TextIO) -> None:
    import_module(f".{format}", __name__).write(report, out)
