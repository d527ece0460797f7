"""Writing one run's report in each of the formats asked for."""

import os
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...loader.kinds import IMAGE_SUFFIXES, is_scene_file
from ...reports import Extras, Pictures, RuleText, WantedPictures
from ...reports.table import writer_for
from ...schema.findings import DEFAULT_MAX_LOCATIONS, Finding, Report
from ...writers.atomic import OutputError, refuse_to_overwrite, text_output
from ..execute.results import Results
from ..project.names import path_from
from ..project.project import Project
from .drawing import Drawing

_FEWER_LOCATIONS = {"text": 3, "markdown": 3}
_ALWAYS_UTF_8 = ("markdown", "github")  # services read them so, and a pipe on Windows has the code page


class ReportOutputs(NamedTuple):
    destinations: list[tuple[str, Path | None]]  # a format, and a file or else standard output
    files: list[Path]  # all that the command will write
    max_locations: int | None  # None leaves the cap to each format, and 0 lifts it
    max_pictures: int
    drawing: Drawing

    @property
    def locations_needed(self) -> int | None:
        """Never below the default, so that the formats share one cache."""
        return None if self.max_locations == 0 else max(self.max_locations or 0, DEFAULT_MAX_LOCATIONS)

    def refuse_to_overwrite(self, inputs: Collection[str]) -> None:
        for file in self.files:
            is_asset = file.suffix.lower() in (*IMAGE_SUFFIXES, ".attr", ".zip")
            if os.path.isfile(file) and (is_asset or is_scene_file(file)):  # as after `check -o *.flt`
                raise OutputError(f"{file} is part of a database, and is not replaced by a report")
            refuse_to_overwrite(file, map(Path, inputs))

    def write(self, report: Report, project: Project, results: Results, say: Callable[[str], None]) -> None:
        def pictures(wanted: list[WantedPictures]) -> Pictures:
            if not wanted:
                return {}
            from .pictures import announcing_compilation, report_pictures

            with announcing_compilation(say):
                return report_pictures(wanted, results, project, self.drawing)

        rule_text, thresholds = partial(_rule_text, project), partial(_thresholds, project)
        extras = Extras(rule_text, pictures, self.max_pictures, say, thresholds)
        failures = []
        for format, file in self.destinations:  # standard output is the last
            usual = _FEWER_LOCATIONS.get(format, DEFAULT_MAX_LOCATIONS)
            capped = report.with_locations(usual if self.max_locations is None else self.max_locations)
            try:
                with text_output(file, is_for_programs=format in _ALWAYS_UTF_8) as out:
                    writer_for(format)(capped, out, extras)
            except OutputError as error:
                failures.append(str(error))
        if failures:
            raise OutputError("; ".join(failures))


def _thresholds(project: Project, finding: Finding) -> Mapping[str, float]:
    from ..project.policy import policy_for

    return policy_for(project, path_from(finding.file, project.cwd)).thresholds.get(finding.rule, {})


def _rule_text(project: Project, name: str) -> RuleText:
    from ..project.policy import rule_text

    return rule_text(project, name)
