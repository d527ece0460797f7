"""The `check` command: many inputs to one report, with each file in it once."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from ..rules import chosen, selected
from ..schema.findings import CheckedFile, Finding, Report, Summary
from .discovery import find_inputs
from .walk import Outcome, Walk

DEFAULT_MAX_LOCATIONS = 20


def check(
    paths: Iterable[Path],
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    max_locations: int | None = DEFAULT_MAX_LOCATIONS,
    track: Callable[[list[Path]], Iterable[Path]] = iter,
) -> Report:
    """`track` may wrap the list of inputs, to show progress."""
    ignored = selected(ignore)
    walk = Walk(chosen(select, ignored), ignored, max_locations)
    return _report(_in_context([walk.check(path) for path in track(find_inputs(paths))]))


def _in_context(inputs: list[Outcome]) -> list[Outcome]:
    """An input that another input leads to is judged only as that one's child, never alone."""
    reaches = [list(outcome.with_descendants()) for outcome in inputs]
    # A file reaches more files than any of its children, so parents come first.
    reaches.sort(key=lambda reach: -len({outcome.real_path for outcome in reach}))
    kept: dict[Outcome, None] = {}
    covered: set[str] = set()
    for reach in reaches:
        if reach[0].real_path not in covered:
            kept.update(dict.fromkeys(reach))
            covered.update(outcome.real_path for outcome in reach)
    return list(kept)


def _report(outcomes: list[Outcome]) -> Report:
    files = {outcome.engine.file: outcome.engine.format.name for outcome in outcomes}
    merged: dict[str, Finding] = {}
    for outcome in outcomes:
        for finding in outcome.findings:  # the same fault, seen under several parents, is one finding
            if finding.fingerprint not in merged or finding.count > merged[finding.fingerprint].count:
                merged[finding.fingerprint] = finding
    findings = sorted(merged.values(), key=lambda f: (f.file, f.offset or f.line or 0, f.rule, f.message))
    severities = Counter(finding.severity for finding in findings)
    return Report(
        summary=Summary(
            files=len(files), errors=severities["error"], warnings=severities["warning"], notes=severities["note"]
        ),
        files=tuple(CheckedFile(file=file, format=format) for file, format in sorted(files.items())),
        findings=tuple(findings),
    )
