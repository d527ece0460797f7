"""Writing findings and other results. `table.py` lists the formats of a report."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ..schema.findings import Finding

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
