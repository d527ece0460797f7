"""SARIF as GitHub code scanning takes it: lines in place of bytes, its own fingerprint, and a cap."""

from typing import TextIO

from ...schema.findings import Finding, Report
from .. import Extras
from ..plain import most_severe_first, tally
from .json import write_json
from .sarif import Json, location, log

MAX_RESULTS = 5_000  # GitHub accepts five times as many, but stores no more


def write(report: Report, out: TextIO, extras: Extras) -> None:
    ranked = most_severe_first(report.findings)
    kept, left_out = ranked[:MAX_RESULTS], ranked[MAX_RESULTS:]
    notice = ""
    if left_out:
        notice = f"GitHub keeps {MAX_RESULTS:,} results, so the SARIF leaves out {tally(left_out)}."
        extras.say(notice)
    write_json(log(report, kept, _placed, extras, notice), out)


def _placed(finding: Finding) -> Json:
    return {
        "locations": [location(finding.file, finding.node, {"startLine": finding.line or 1})],
        "partialFingerprints": {"primaryLocationLineHash": f"{finding.fingerprint}:1"},
    }
