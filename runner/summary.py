"""Putting a report together: names, fingerprints, baselines, and which findings fail the run."""

import os
from collections import Counter
from typing import Any

from ..schema.findings import SEVERITIES, BaselineSummary, CheckedFile, Finding, Report, Summary, fingerprint
from .baseline import Baseline
from .names import is_below, relative_name
from .project import Config, Project
from .results import FileResult, Tree


class Summarizer:
    def __init__(self, project: Project, inputs: list[str]) -> None:
        self._project, self._inputs = project, set(inputs)
        self._baselines: dict[str, Baseline] = {}
        self._files: dict[str, FileResult] = {}  # by real path
        self._known = 0
        # Read now, so that a wrong one is refused before the long part.
        for config in dict.fromkeys([project.fallback, *map(project.config_of, inputs)]):
            self._baseline(config)

    @property
    def baseline_files(self) -> set[str]:
        return set(self._baselines)

    def report(self, trees: list[Tree]) -> Report:
        project = self._project
        merged: dict[tuple[str, str, str], dict[str, Any]] = {}
        for result in (result for tree in trees for result in tree):
            # An excluded file is still read where another refers to it, since it may use that one's textures.
            if result.path in self._inputs or not project.excludes(result.path):
                self._files.setdefault(result.real_path, result)
                for values in result.findings:  # the same fault, seen under several parents, is one finding
                    key = result.real_path, values["rule"], values["cause"]
                    if key not in merged or values["count"] > merged[key]["count"]:
                        merged[key] = values
        new = (self._finding(self._files[real_path].path, values) for (real_path, _, _), values in merged.items())
        findings = sorted(filter(None, new), key=_order)
        severities = Counter(finding.severity for finding in findings)
        files = sorted((relative_name(each.path, project.cwd), each.format) for each in self._files.values())
        return Report(
            summary=Summary(
                files=len(files), errors=severities["error"], warnings=severities["warning"], notes=severities["note"]
            ),
            baseline=BaselineSummary(known=self._known, mended=self._mended()) if self._baselines else None,
            files=tuple(CheckedFile(file=file, format=format) for file, format in files),
            findings=tuple(findings),
        )

    def _finding(self, path: str, values: dict[str, Any]) -> Finding | None:
        """None if it is known."""
        project = self._project
        config = project.config_of(path)
        fail_on = config.settings.fail_on
        finding = Finding(
            **values,
            file=relative_name(path, project.cwd),
            fingerprint=fingerprint(relative_name(path, project.root), values["rule"], values["cause"]),
            fails=fail_on != "never" and SEVERITIES.index(values["severity"]) <= SEVERITIES.index(fail_on),
        )
        baseline = self._baseline(config)
        known = baseline.known_count(path, finding) if baseline else 0
        if finding.count <= known:
            self._known += 1
            return None
        grown = f"{finding.message} (in {finding.count:,} places; the baseline has {known:,})"
        return finding.model_copy(update={"message": grown}) if known else finding

    def _baseline(self, config: Config) -> Baseline | None:
        if config.settings.baseline is None:
            return None
        file = config.path(config.settings.baseline)
        if file not in self._baselines:
            self._baselines[file] = Baseline(file, self._project)
        return self._baselines[file]

    def _mended(self) -> int:
        project = self._project
        complete = {result.path: result.complete for result in self._files.values()}

        def was_looked_for(path: str, rule: str) -> bool:
            if path not in complete:  # deleting a file mends it
                return not os.path.lexists(path) and any(is_below(path, given) for given in project.paths)
            from .policy import policy_for

            policy = policy_for(project, path)
            return complete[path] and rule in policy.rules and rule not in policy.ignored

        return sum(baseline.mended(was_looked_for) for baseline in self._baselines.values())


def _order(finding: Finding) -> tuple[object, ...]:
    place = [*map(int, finding.address.split(","))] if finding.address else [finding.offset or finding.line or 0]
    return finding.file, place, finding.rule, finding.message, finding.fingerprint
