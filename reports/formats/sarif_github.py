"""SARIF as GitHub code scanning takes it: lines in place of bytes, its own fingerprint, and a cap."""

from typing import TextIO

from ...schema.findings import Finding, Report
from .. import Extras
from ..plain import most_severe_first, tally
from .json import write_json
from .sarif import Json, location, log

MAX_RESULTS = 25_000


def write(report: Report, out: TextIO, extras: Extras) -> None:
    left_out = most_severe_first(report.findings)[MAX_RESULTS:]
    notice = ""
    if left_out:
        notice = f"GitHub takes {MAX_RESULTS:,} results, so the SARIF leaves out {tally(left_out)}."
        extras.say(notice)
    dropped = {finding.fingerprint for finding in left_out}
    kept = [finding for finding in report.findings if finding.fingerprint not in dropped]
    write_json(log(report, kept, _placed, extras, notice), out)


def _placed(finding: Finding) -> Json:
    return {
        "locations": [location(finding.file, finding.node, {"startLine": finding.line or 1})],
        "partialFingerprints": {"primaryLocationLineHash": f"{finding.fingerprint}:1"},
    }
