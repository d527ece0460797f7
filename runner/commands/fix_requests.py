"""From a run's findings to what each file's worker must know to fix them."""

import os
from collections.abc import Iterator

from ...loader.kinds import format_of
from ...rules.engine.fixable import NEVER_EDITED
from ...schema.findings import Finding, Report
from ...schema.fixes import NoFix
from ...schema.formats import STF
from ...schema.wording import listed
from ..execute.fix_file import FixRequest
from ..execute.results import CheckRequest, Results, request_for
from ..execute.scheduler import Scheduler
from ..plan.graph import Planner
from ..plan.jobs import Job
from ..plan.parents import ParentSearch
from ..project.names import path_from, relative_name
from ..project.project import Project
from ..report.fixable import MISSING_TEXTURE, FixScope


class FixPlanner:
    def __init__(self, project: Project, planner: Planner, scheduler: Scheduler, allowed: frozenset[str]) -> None:
        self._project, self._planner, self._scheduler, self._allowed = project, planner, scheduler, allowed
        self.scope = FixScope(project)
        self.refusals: list[tuple[str, str, str]] = []  # each a file's real path, a rule and a reason

    def requests(self, report: Report, results: Results) -> list[FixRequest]:
        findings: dict[str, list[Finding]] = {}
        for finding in report.findings:
            findings.setdefault(self._planner.real_path(path_from(finding.file, self._project.cwd)), []).append(finding)
        jobs = _by_file(list(results))
        rules = {path: set(self._rules_to_fix(path, findings[path])) for path in findings if path in jobs}
        paths = [path for path in rules if rules[path]]
        others = self._jobs_under_other_parents([jobs[path][0].path for path in paths], set(jobs))
        for path in paths:
            others.setdefault(path, []).extend(self._jobs_under_other_names(path, jobs[path]))
        return [
            FixRequest(
                path,
                _contexts(jobs[path], results),
                _contexts(others[path], self._scheduler.results),
                rules[path],
                self._allowed,
                _known(jobs[path], results, findings[path]),
                {each.cause: self._texture(each) for each in findings[path] if self._is_missing_texture(each)},
                _inheriting_textures([*jobs[path], *others[path]]),
            )
            for path in paths
        ]

    def _rules_to_fix(self, path: str, findings: list[Finding]) -> Iterator[str]:
        """What is plain from the outside is refused here, which spares loading the file."""
        for finding in findings:
            if finding.rule in self._allowed:
                reason = NEVER_EDITED if format_of(path) == STF else self.scope.why_not_edit(path)
                if not reason and self._is_missing_texture(finding):
                    texture = self._texture(finding)
                    reason = texture.reason if isinstance(texture, NoFix) else None
                if reason:
                    self.refusals.append((path, finding.rule, reason))
                else:
                    yield finding.rule

    def _is_missing_texture(self, finding: Finding) -> bool:
        return finding.rule == MISSING_TEXTURE and finding.rule in self._allowed

    def _texture(self, finding: Finding) -> str | NoFix:
        files = self.scope.files_named(finding)
        if len(files) == 1:
            return files[0]
        if not files:
            return NoFix(reason="no file in the project has the name of the missing texture")
        names = listed([relative_name(file, self._project.cwd) for file in files])
        return NoFix(reason=f"{len(files):,} files in the project have the name of the missing texture: {names}")

    def _jobs_under_other_parents(self, paths: list[str], checked: set[str]) -> dict[str, list[Job]]:
        jobs = ParentSearch(self._project, self._planner, paths, []).jobs_under_all_parents(checked) if paths else []
        self._scheduler.check(jobs)
        return _by_file(jobs)

    def _jobs_under_other_names(self, real_path: str, checked: list[Job]) -> list[Job]:
        """A plan takes a link and its file for one input, though their paths start from different folders."""
        names = self.scope.links_to(real_path)
        if names or any(os.path.islink(job.path) for job in checked):
            names = [name for name in (real_path, *names) if all(name != job.path for job in checked)]
        format = format_of(checked[0].path)
        jobs = [job for name in names if format_of(name) == format for job in self._planner.plan([name])]
        if jobs:
            self._scheduler.check(jobs)
        return jobs


def _by_file(jobs: list[Job]) -> dict[str, list[Job]]:
    files: dict[str, list[Job]] = {}
    for job in jobs:
        files.setdefault(job.real_path, []).append(job)
    return files


def _inheriting_textures(parents: list[Job]) -> list[str]:
    found: set[Job] = set()
    while parents:
        children = {child for job in parents for child in job.children if "images" in child.palettes}
        parents = list(children - found)
        found |= children
    return sorted({job.path for job in found})


def _contexts(jobs: list[Job], results: Results) -> list[CheckRequest]:
    return [request_for(job, results, set()) for job in jobs]


def _known(jobs: list[Job], results: Results, reported: list[Finding]) -> set[tuple[str, str]]:
    found = {(values["rule"], values["cause"]) for job in jobs for values in results[job].findings}
    return found - {(finding.rule, finding.cause) for finding in reported}
