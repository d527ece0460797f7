"""Putting a report together: names, fingerprints, baselines, and which findings fail the run."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from ...loader.resolve.dependencies import Witness
from ...schema.findings import (
    SEVERITIES,
    BaselineSummary,
    CheckedFile,
    Finding,
    Report,
    Severity,
    Shard,
    Summary,
    fingerprint,
)
from ..execute.results import FileResult, Tree
from ..project.names import is_below, is_hidden, relative_name
from ..project.project import Config, Project
from .baseline import Baseline


class Summarizer:
    def __init__(self, project: Project, inputs: list[str]) -> None:
        self._project, self._inputs = project, set(inputs)
        self._baselines: dict[str, Baseline] = {}
        self._files: dict[str, FileResult] = {}  # by real path
        self._known: list[str] = []
        # Read now, so that a wrong one is refused before the long part.
        for config in dict.fromkeys([project.fallback, *map(project.config_of, inputs)]):
            self._baseline(config)

    @property
    def baseline_files(self) -> set[str]:
        return set(self._baselines)

    def report(self, trees: list[Tree], shard: tuple[int, int] | None) -> Report:
        project = self._project
        merged: dict[tuple[str, str, str], dict[str, Any]] = {}
        for result in (result for tree in trees for result in tree):
            # An excluded file is still read where another refers to it, since it may use that one's textures.
            if result.path in self._inputs or not project.excludes(result.path):
                self._files.setdefault(result.real_path, self._by_its_own_name(result))
                for values in result.findings:  # the same fault, seen under several parents, is one finding
                    key = result.real_path, values["rule"], values["cause"]
                    if key not in merged or precedence(values) < precedence(merged[key]):
                        merged[key] = values
        new = (self._finding(self._files[real_path].path, values) for (real_path, _, _), values in merged.items())
        findings, mended = list(filter(None, new)), self._mended()
        files = {relative_name(each.path, project.cwd): each.format for each in self._files.values()}
        baseline = BaselineSummary(known=len(self._known), mended=len(mended)) if self._baselines else None
        part = shard and Shard(number=shard[0], of=shard[1], known=tuple(self._known), mended=tuple(mended))
        return report_of(files, findings, baseline).model_copy(update={"shard": part})

    def _by_its_own_name(self, result: FileResult) -> FileResult:
        """A link within the project is one of several ways to a file, and Git knows only the real one."""
        real, root = result.real_path, self._project.root
        is_alias = real != result.path and is_below(real, root) and not is_hidden(relative_name(real, root))
        return result._replace(path=real) if is_alias else result

    def _finding(self, path: str, values: dict[str, Any]) -> Finding | None:
        """None if it is known."""
        project = self._project
        config = project.config_of(path)
        finding = Finding(
            **values,
            file=relative_name(path, project.cwd),
            fingerprint=fingerprint(relative_name(path, project.root), values["rule"], values["cause"]),
            fails=fails(values["severity"], config),
        )
        baseline = self._baseline(config)
        known = baseline.known_count(path, finding) if baseline else 0
        if finding.count <= known:
            self._known.append(finding.fingerprint)
            return None
        grown = f"{finding.message} (in {finding.count:,} places; the baseline has {known:,})"
        return finding.model_copy(update={"message": grown}) if known else finding

    def _baseline(self, config: Config) -> Baseline | None:
        if (file := self._project.baseline_for(config)) is None:
            return None
        if file not in self._baselines:
            self._baselines[file] = Baseline(file, self._project)
        return self._baselines[file]

    def _mended(self) -> list[str]:
        project = self._project
        complete = {result.path: result.complete for result in self._files.values()}

        def was_looked_for(file: str, path: str, rule: str) -> bool:
            if project.baseline_for(project.config_of(path)) != file:
                return False
            if path not in complete:  # deleting a file mends it
                return not Witness().is_file(path) and any(is_below(path, given) for given in project.paths)
            from ..project.policy import policy_for

            return complete[path] and rule in policy_for(project, path).rules

        return [each for file, known in self._baselines.items() for each in known.mended(partial(was_looked_for, file))]


def report_of(formats: dict[str, str], findings: list[Finding], baseline: BaselineSummary | None) -> Report:
    counts = Counter(finding.severity for finding in findings)
    return Report(
        summary=Summary(files=len(formats), errors=counts["error"], warnings=counts["warning"], notes=counts["note"]),
        baseline=baseline,
        files=tuple(CheckedFile(file=file, format=format) for file, format in sorted(formats.items())),
        findings=tuple(sorted(findings, key=_order)),
    )


def fails(severity: Severity, config: Config) -> bool:
    fail_on = config.settings.fail_on
    return fail_on != "never" and SEVERITIES.index(severity) <= SEVERITIES.index(fail_on)


def precedence(finding: Mapping[str, Any]) -> tuple[int, str, str]:
    """Of the views that several parents give of one fault, the least is reported, whichever came first."""
    return -finding["count"], finding["message"], finding["node"]


def _order(finding: Finding) -> tuple[object, ...]:
    place = [*map(int, finding.address.split(","))] if finding.address else [finding.offset or finding.line or 0]
    return finding.file, place, finding.rule, finding.message, finding.fingerprint
