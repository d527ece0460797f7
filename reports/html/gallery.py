"""A page of thumbnails."""

from collections import Counter
from typing import NamedTuple, TextIO

from ...schema.findings import Finding, Severity
from ..plain import most_severe_first
from .pages import write_page
from .ranking import ranks_worst_first


class Thumbnail(NamedTuple):
    name: str
    picture: bytes | str | None  # a JPEG, or a link to one
    caption: str
    findings: list[Finding]

    @property
    def rules(self) -> dict[str, Severity]:
        """Those that it breaks, the most severe first."""
        return {finding.rule: finding.severity for finding in most_severe_first(self.findings)}


def write_gallery(title: str, thumbnails: list[Thumbnail], size: tuple[int, int], painted: bool, out: TextIO) -> None:
    write_page(
        "gallery",
        out,
        title=title,
        thumbnails=thumbnails,
        size=size,
        painted=painted,
        faulty=sum(bool(each.findings) for each in thumbnails),
        ranks=ranks_worst_first({each.name: each.findings for each in thumbnails}),
        rules=sorted(Counter(rule for each in thumbnails for rule in each.rules).items()),
    )
