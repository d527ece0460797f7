"""Writing findings and other results. `table.py` lists the formats of a report."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ..schema.findings import Finding

FORMATS = ("text", "concise", "json", "sarif", "sarif-github", "junit", "github", "gitlab", "markdown", "html")

RuleText = dict[str, Any]  # name, family, severity, profile, formats, summary, explanation and thresholds


class Preview(NamedTuple):
    jpeg: bytes | None
    caption: str
    key: tuple[tuple[str, str], ...] = ()  # of a close-up: each mark that it has, and what that stands for


class WantedPictures(NamedTuple):
    """Of one file."""

    file: str
    findings: list["Finding"]  # a close-up of each; if there are none, a picture of the whole file


Pictures = dict[tuple[str, str], Preview]  # by file and fingerprint, which is empty for the whole file


class Extras(NamedTuple):
    """What a format may want beside the findings. Each is worked out only if it is asked for."""

    rule_text: Callable[[str], RuleText]
    pictures: Callable[[list[WantedPictures]], Pictures]
    max_pictures: int
    say: Callable[[str], None]  # to whoever runs the command
    thresholds: Callable[["Finding"], Mapping[str, float]] = lambda finding: {}  # those that the settings state
