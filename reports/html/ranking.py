"""Which file is the worst."""

from collections import Counter
from collections.abc import Mapping

from ...schema.findings import SEVERITIES, Finding


def ranks_worst_first(files: Mapping[str, list[Finding]]) -> dict[str, int]:
    """By the number of errors, then of warnings, then of notes, and then of the places that those are in."""

    def badness(file: str) -> list[int]:
        findings, places = Counter[str](), Counter[str]()
        for finding in files[file]:
            findings[finding.severity] += 1
            places[finding.severity] += finding.count
        return [counts[severity] for counts in (findings, places) for severity in SEVERITIES]

    return {file: rank for rank, file in enumerate(sorted(files, key=badness, reverse=True))}
