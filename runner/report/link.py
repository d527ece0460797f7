"""From the results of jobs to a report: each fault once, with its name, fingerprint and place in the baseline."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ...loader.kinds import format_of
from ...loader.resolve.storage import exists, is_file
from ...schema.findings import BaselineSummary, Finding, Report, Shard, fingerprint
from ..execute.results import FileResult, Results
from ..plan.jobs import Job, Problem
from ..plan.shards import run_digest
from ..project.names import is_below, is_hidden, relative_name
from ..project.project import Config, Project
from .baseline import Baseline
from .summary import precedence, report_of

RulesFor = Callable[[Config, str], list[str]]  # the rules that run on a file


class _File(NamedTuple):
    path: str
    format: str
    complete: bool  # every rule saw all of it


class Linker:
    def __init__(self, project: Project, inputs: list[str]) -> None:
        self._project, self._inputs = project, set(inputs)
        self._baselines: dict[str, Baseline] = {}
        self._files: dict[str, _File] = {}  # by real path
        self._known: list[str] = []
        # Read now, so that a wrong one is refused before the long part.
        for config in dict.fromkeys([project.fallback, *map(project.config_of, inputs)]):
            self._baseline(config)

    @property
    def baseline_files(self) -> set[str]:
        return set(self._baselines)

    def report(self, results: Results, shard: tuple[int, int] | None, rules_for: RulesFor) -> Report:
        project = self._project
        merged: dict[tuple[str, str, str], dict[str, Any]] = {}
        for job, result in results.items():
            # An excluded file is still read where another refers to it, since it may use that one's textures.
            if job.path in self._inputs or not project.excludes(job.path):
                file = _File(self._own_name(job), format_of(job.path).name, complete=True)
                self._files.setdefault(job.real_path, file)
                if not _is_checked_in_full(job, result):
                    self._files[job.real_path] = self._files[job.real_path]._replace(complete=False)
                for values in result.findings:  # the same fault, seen under several parents, is one finding
                    key = job.real_path, values["rule"], values["cause"]
                    if key not in merged or precedence(values) < precedence(merged[key]):
                        merged[key] = values
        new = (self._finding(self._files[real_path].path, values) for (real_path, _, _), values in merged.items())
        findings, fixed = list(filter(None, new)), self._fixed(rules_for)
        files = {relative_name(each.path, project.cwd): each.format for each in self._files.values()}
        baseline = BaselineSummary(known=len(self._known), mended=len(fixed)) if self._baselines else None
        incomplete = {relative_name(each.path, project.cwd) for each in self._files.values() if not each.complete}
        report = report_of(files, incomplete, findings, baseline)
        if shard is None:
            return report
        run = run_digest(project, self._inputs)
        part = Shard(number=shard[0], of=shard[1], run=run, known=tuple(self._known), mended=tuple(fixed))
        return report.model_copy(update={"shard": part})

    def _own_name(self, job: Job) -> str:
        """A link within the project is one of several ways to a file, and Git knows only the real one."""
        real, root = job.real_path, self._project.root
        is_alias = real != job.path and is_below(real, root) and not is_hidden(relative_name(real, root))
        return real if is_alias and exists(real) else job.path

    def _finding(self, path: str, values: dict[str, Any]) -> Finding | None:
        """None if it is known."""
        project = self._project
        config = project.config_of(path)
        finding = Finding(
            **values,
            file=relative_name(path, project.cwd),
            fingerprint=fingerprint(relative_name(path, project.root), values["rule"], values["cause"]),
            fails=config.fails(values["severity"]),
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

    def _fixed(self, rules_for: RulesFor) -> list[str]:
        project = self._project
        complete = {file.path: file.complete for file in self._files.values()}

        def was_looked_for(baseline: str, path: str, rule: str) -> bool:
            config = project.config_of(path)
            if project.baseline_for(config) != baseline:
                return False
            if path not in complete:  # deleting a file fixes it
                return not is_file(path) and any(is_below(path, given) for given in project.paths)
            return complete[path] and rule in rules_for(config, path)

        return [each for file, known in self._baselines.items() for each in known.fixed(partial(was_looked_for, file))]


def _is_checked_in_full(job: Job, result: FileResult) -> bool:
    rules = [values["rule"] for values in result.findings]
    rules += [target.rule for target, _, _ in job.references.values() if isinstance(target, Problem)]
    return result.summary.complete and "limit-exceeded" not in rules
