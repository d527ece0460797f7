"""From the results of jobs to a report: each fault once, with its name, fingerprint and place in the baseline."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ...loader.kinds import format_of
from ...loader.resolve.storage import exists
from ...schema.findings import BaselineSummary, Finding, Report, Shard, fingerprint
from ..execute.results import Results
from ..plan.jobs import Job
from ..plan.shards import run_digest
from ..project.names import is_below, is_hidden, path_from, relative_name
from ..project.project import Config, Project
from .baseline import Baseline
from .coverage import Coverage, RulesFor, is_checked_in_full
from .moves import Hashes
from .summary import precedence, report_of

if TYPE_CHECKING:
    from .baseline_writer import BaselineWriter


class _File(NamedTuple):
    path: str
    format: str
    complete: bool  # every rule saw all of it


class WholeRun(NamedTuple):
    """What a baseline must know beyond the results of one shard."""

    jobs: list[Job]
    results: Results  # of as many of them as were checked
    hashes_of: Hashes


class Linker:
    def __init__(self, project: Project, inputs: list[str], writer: "BaselineWriter | None" = None) -> None:
        self._project, self._inputs, self._writer = project, set(inputs), writer
        self._baselines: dict[str, Baseline] = {}
        self._files: dict[str, _File] = {}  # by real path
        self._known: list[str] = []
        # Read now, so that a wrong one is refused before the long part.
        for config in dict.fromkeys([project.fallback, *map(project.config_of, inputs)]):
            self._baseline(config)

    @property
    def baseline_files(self) -> set[str]:
        return set(self._baselines)

    def report(self, own: Results, shard: tuple[int, int] | None, rules_for: RulesFor, run: WholeRun) -> Report:
        """`own` has the results of this shard."""
        project, merged = self._project, self._merged(own)
        jobs, results, hashes_of = run
        self._follow_moves(jobs, hashes_of)
        new = (self._finding(self._files[real_path].path, values) for (real_path, _, _), values in merged.items())
        findings = list(filter(None, new))
        complete = {file.path: file.complete for file in self._files.values()}
        coverage = Coverage(project, complete, jobs, results, rules_for)
        fixed = self._fixed(coverage)
        named = {relative_name(each.path, project.cwd): each for each in self._files.values()}
        files = {name: each.format for name, each in named.items()}
        baseline = BaselineSummary(known=len(self._known), mended=len(fixed)) if self._baselines else None
        incomplete = {name for name, each in named.items() if not each.complete}
        skipped = {name: project.config_of(each.path).skipped_plugins for name, each in named.items()}
        standards = {name: self._standards(each.path) for name, each in named.items()}
        report = report_of(files, incomplete, findings, baseline, skipped, standards)
        if self._writer:
            self._writer.record(report, self._masters(own), complete, coverage, hashes_of)
        if shard is None:
            return report
        digest = run_digest(project, self._inputs)
        part = Shard(number=shard[0], of=shard[1], run=digest, known=tuple(self._known), mended=tuple(fixed))
        return report.model_copy(update={"shard": part})

    def _merged(self, results: Results) -> dict[tuple[str, str, str], dict[str, Any]]:
        """The findings by real path, rule and cause. It also lists the files."""
        merged: dict[tuple[str, str, str], dict[str, Any]] = {}
        for job, result in results.items():
            if self.is_reported(job):
                file = _File(self._own_name(job), format_of(job.path).name, complete=True)
                self._files.setdefault(job.real_path, file)
                if not is_checked_in_full(job, result):
                    self._files[job.real_path] = self._files[job.real_path]._replace(complete=False)
                for values in result.findings:  # the same fault, seen under several parents, is one finding
                    key = job.real_path, values["rule"], values["cause"]
                    if key not in merged or precedence(values) < precedence(merged[key]):
                        merged[key] = values
        return merged

    def _standards(self, path: str) -> tuple[str, ...]:
        return tuple(entry.value.name for entry in self._project.config_of(path).standards_for(path))

    def is_reported(self, job: Job) -> bool:
        """An excluded file is still read where another refers to it, since it may use that one's textures."""
        return job.path in self._inputs or not self._project.excludes(job.path)

    def _own_name(self, job: Job) -> str:
        """A link within the project is one of several ways to a file, and Git knows only the real one."""
        real, root = job.real_path, self._project.root
        is_alias = real != job.path and is_below(real, root) and not is_hidden(relative_name(real, root))
        return real if is_alias and exists(real) else job.path

    def _masters(self, results: Results) -> dict[str, str]:
        """By fingerprint, for the findings of the rules that look at several files."""
        root, masters = self._project.root, {}
        for job, result in results.items():
            for fault in result.link_faults if job.real_path in self._files else ():
                name = relative_name(self._files[job.real_path].path, root)
                masters[fingerprint(name, fault["rule"], fault["cause"])] = path_from(fault["master"], root)
        return masters

    def _follow_moves(self, jobs: list[Job], hashes_of: Hashes) -> None:
        """Among the files of all shards, so that they agree on where each has gone."""
        by_config: dict[Config, set[str]] = {}
        for job in jobs if self._baselines else ():
            if self.is_reported(job):
                path = self._own_name(job)
                by_config.setdefault(self._project.config_of(path), set()).add(path)
        by_baseline: dict[Baseline, set[str]] = {}
        for config, paths in by_config.items():
            if baseline := self._baseline(config):
                by_baseline.setdefault(baseline, set()).update(paths)
        for baseline, paths in by_baseline.items():
            baseline.follow_moves(paths, hashes_of)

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

    def _fixed(self, coverage: Coverage) -> list[str]:
        project = self._project
        return [
            entry.fingerprint
            for file, baseline in self._baselines.items()
            for entry, path in baseline.unmet().items()
            if project.baseline_for(project.config_of(path)) == file
            and coverage.was_looked_for(entry, path, baseline.root)
        ]
