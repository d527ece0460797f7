"""A module per output format. Each has `write(report, out, extras)`."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

if TYPE_CHECKING:
    from ..schema.findings import Finding, Report

FORMATS = ("text", "concise", "json", "sarif", "sarif-github", "junit", "github", "gitlab", "markdown", "html")

RuleText = dict[str, Any]  # name, family, severity, profile, formats, summary, explanation and thresholds


class Preview(NamedTuple):
    jpeg: bytes | None
    caption: str


class Extras(NamedTuple):
    """What a format may want beside the findings. Each is worked out only if it is asked for."""

    rule_text: Callable[[str], RuleText]
    previews: Callable[[dict[str, list["Finding"]]], dict[str, Preview]]  # by file
    max_pictures: int
    say: Callable[[str], None]  # to whoever runs the command


def write_report(report: "Report", format: str, out: TextIO, extras: Extras) -> None:
    import_module(f".{format.replace('-', '_')}", __name__).write(report, out, extras)
