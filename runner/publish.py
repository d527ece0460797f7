"""Writing one run's report in each of the formats asked for."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..reports import Extras, Preview, RuleText, write_report
from ..schema.findings import Finding, Report
from .check import DEFAULT_MAX_LOCATIONS, Run
from .output import refuse_to_overwrite, replacing

_FEWER_LOCATIONS = {"text": 3, "markdown": 3}


class Destination(NamedTuple):
    format: str
    file: Path | None  # None: standard output


def guard_inputs(run: Run, outputs: Iterable[Path]) -> None:
    for output in outputs:
        refuse_to_overwrite(output, (Path(path) for path in run.files_read if "\0" not in path))


def publish(
    report: Report,
    run: Run,
    destinations: list[Destination],
    max_locations: int | None,
    max_pictures: int,
    say: Callable[[str], None],
) -> None:
    """`max_locations` None leaves the cap to each format."""
    extras = Extras(_rule_text, partial(_previews, run, say), max_pictures, say)
    for format, file in destinations:
        most = _FEWER_LOCATIONS.get(format, DEFAULT_MAX_LOCATIONS) if max_locations is None else max_locations
        if file is None:
            write_report(report.with_locations(most), format, sys.stdout, extras)
        else:
            with replacing(file) as out:
                write_report(report.with_locations(most), format, out, extras)


def _rule_text(name: str) -> RuleText:
    from ..rules import RULES

    return RULES[name].text


def _previews(run: Run, say: Callable[[str], None], files: dict[str, list[Finding]]) -> dict[str, Preview]:
    if not files:
        return {}
    from .pictures import previews
    from .preview import announcing_compilation

    with announcing_compilation(say):
        return dict(previews(files, run.trees, run.project))
