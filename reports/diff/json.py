"""A comparison for programs."""

from typing import TextIO

from ...schema.diff import Diff
from ..formats.json import write_json


def write(diff: Diff, out: TextIO) -> None:
    values = diff.model_dump(exclude={"new_findings", "gone_findings"})
    for key, findings in (("new_findings", diff.new_findings), ("gone_findings", diff.gone_findings)):
        values[key] = [finding.model_dump(exclude_none=True) for finding in findings]  # as in a report
    write_json(values, out)
