"""One self-contained page, with a close-up of each finding."""

from collections import Counter
from collections.abc import Mapping
from typing import TextIO

from ...schema.findings import SEVERITIES, Finding, Report
from .. import Extras, RuleText, WantedPictures
from ..plain import by_file, most_severe_first, verdict
from .pages import write_page
from .ranking import ranks_worst_first


def write(report: Report, out: TextIO, extras: Extras) -> None:
    unranked = by_file(report.findings)
    files = {file: most_severe_first(unranked[file]) for file in ranks_worst_first(unranked)}
    ordered = most_severe_first(report.findings)
    counts = Counter(finding.rule for finding in ordered)
    rules = {name: extras.rule_text(name) for name in counts}
    subjects = _subjects(files, rules)
    wanted: dict[str, list[Finding]] = {}
    for finding, is_close_up in subjects[: extras.max_pictures]:
        wanted.setdefault(finding.file, []).extend([finding] if is_close_up else [])
    write_page(
        "report",
        out,
        report=report,
        title=verdict(report),
        severities={each: sum(finding.severity == each for finding in report.findings) for each in SEVERITIES},
        fixes=Counter(finding.fix for finding in report.findings if finding.fix),
        standards=Counter(name for file in report.files for name in file.standards),
        files=files,
        pictures=extras.pictures([WantedPictures(*each) for each in wanted.items()]),
        max_pictures=extras.max_pictures,
        pictures_needed=len(subjects),
        rules=rules,
        counts=counts,
        worst={finding.rule: finding.severity for finding in reversed(ordered)},
        thresholds=_thresholds(report, rules, extras),
    )


def _subjects(files: dict[str, list[Finding]], rules: Mapping[str, RuleText]) -> list[tuple[Finding, bool]]:
    """What to draw, the most severe first: close-ups, and for a file that has none, the file at its worst finding."""
    subjects = []
    for findings in files.values():
        close_ups = [(each, True) for each in findings if _is_on_geometry(each, rules[each.rule]["family"])]
        subjects += close_ups or [(findings[0], False)]
    return sorted(subjects, key=lambda subject: SEVERITIES.index(subject[0].severity))


def _is_on_geometry(finding: Finding, family: str) -> bool:
    """A level of detail may hold nothing but externals, and then has no position."""
    return family != "files" and (family == "levels-of-detail" or any(each.position for each in finding.locations))


def _thresholds(report: Report, rules: Mapping[str, RuleText], extras: Extras) -> dict[str, dict[str, list[str]]]:
    """By rule: each set of values that is in force, with the files that have findings under it."""
    found: dict[str, dict[str, list[str]]] = {}
    for finding in {(each.file, each.rule): each for each in report.findings}.values():
        if defaults := rules[finding.rule]["thresholds"]:
            values = {**defaults, **extras.thresholds(finding)}
            text = ", ".join(f"{name} = {value:.15g}" for name, value in values.items() if value is not None)
            if text:
                found.setdefault(finding.rule, {}).setdefault(text, []).append(finding.file)
    return found
