"""One self-contained page, with a picture for each file."""

from collections import Counter
from typing import TextIO

from ...schema.findings import SEVERITIES, Report
from .. import Extras
from ..plain import by_file, most_severe_first, verdict
from .pages import write_page


def write(report: Report, out: TextIO, extras: Extras) -> None:
    ranked = most_severe_first(report.findings)
    files = by_file(ranked)
    write_page(
        "report",
        out,
        report=report,
        title=verdict(report),
        severities={each: sum(finding.severity == each for finding in ranked) for each in SEVERITIES},
        files=files,
        previews=extras.previews(dict(list(files.items())[: extras.max_pictures])),
        rules=[(extras.rule_text(name), count) for name, count in Counter(each.rule for each in ranked).items()],
    )
