"""The `check` command: scan, plan, check and link. Many inputs give one report, with each file in it once."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...schema.findings import DEFAULT_MAX_LOCATIONS, Report
from ...schema.progress import Track, untracked
from ..execute.cache import FOLDER_NAME
from ..execute.result_cache import ResultCache
from ..execute.results import KnownResults, Results, Task
from ..execute.scheduler import Scheduler
from ..execute.workers import Workers
from ..plan.graph import Planner
from ..plan.jobs import Job, leading_to, with_descendants
from ..plan.parents import ParentSearch
from ..plan.shards import share
from ..project.discovery import find_inputs
from ..project.idle_standards import idle_standards
from ..project.project import Project
from ..project.search import resolver_for
from ..report.databases import DatabaseChecks
from ..report.fixable import FixScope
from ..report.link import Linker, WholeRun

if TYPE_CHECKING:
    from ..report.baseline_writer import BaselineWriter

_DANGLING = {
    "missing-colour-palette",
    "texture-not-in-palette",
    "undefined-material",
    "undefined-colour-index",
    "undefined-light-point-style",
    "undefined-light-point-animation",
    "undefined-light-source",
    "undefined-shader",
    # These may be faults of a stale palette, which the parent's replaces.
    "missing-shader",
    "material-out-of-range",
}


@dataclass
class Run:
    project: Project
    max_locations: int | None = DEFAULT_MAX_LOCATIONS
    jobs: int | None = 1  # None: one process for each core
    cached: bool = False
    cache_dir: Path | None = None
    force_exclude: bool = False
    track: Track = untracked
    shard: tuple[int, int] | None = None
    scheduler: str | None = None
    with_facts: bool = False
    known: KnownResults = field(default_factory=dict)
    baseline_writer: "BaselineWriter | None" = None
    results: Results = field(default_factory=dict, init=False)  # those reported, and the children that they need
    files_read: set[str] = field(default_factory=set, init=False)

    def check(self) -> Report:
        project = self.project
        inputs = find_inputs(project, self.force_exclude)
        linker = Linker(project, inputs, self.baseline_writer)
        task, resolver = Task(project, self.max_locations, self.with_facts), resolver_for(project)
        cache = ResultCache(self._cache_folder(), task, resolver) if self.cached else None
        with ExitStack() as stack:
            if cache:
                stack.callback(cache.save)  # an interrupted run need not start over
            workers = stack.enter_context(Workers(task, resolver, self.jobs, self.scheduler))
            scheduler = Scheduler(project, workers, cache, self.track)
            scheduler.known = self.known
            scheduler.rules_for(project.fallback)  # wrong settings are refused before the long part
            roots = self._checked_roots(inputs, Planner(scheduler.scan, resolver, project.root), scheduler)
            jobs = with_descendants(roots)
            own = {job: scheduler.results[job] for job in share(jobs, self.shard, project)}
            own |= DatabaseChecks(project, scheduler, workers, cache).results(roots, own)
            self.results = {job: scheduler.results[job] for job in jobs if job in scheduler.results} | own
            whole = WholeRun(jobs, self.results, scheduler.content_hashes)
            report = linker.report(own, self.shard, scheduler.rules_for, whole)
            idle = idle_standards(project, [job.path for job in jobs if linker.is_reported(job)], scheduler.rules_for)
        self.files_read = scheduler.files_read | project.settings_files | linker.baseline_files
        self.files_read |= cache.files_read if cache else set()
        project.standard_warnings = idle.warnings
        return FixScope(project).marked(report.model_copy(update={"unmatched_standards": idle.names}))

    def _cache_folder(self) -> Path:
        project = self.project
        return self.cache_dir or Path(project.root if project.is_known else project.cwd, FOLDER_NAME)

    def _checked_roots(self, inputs: list[str], planner: Planner, scheduler: Scheduler) -> list[Job]:
        """The roots of the whole run. The jobs of this shard have been checked."""
        roots = planner.plan(inputs)
        search = ParentSearch(self.project, planner, inputs, roots)
        # A shard must come to the same plan as the others, so it checks all that could send it in search of parents.
        suspects = search.roots_with_parents if self.shard else roots
        jobs = with_descendants(roots)
        scheduler.check([*share(jobs, self.shard, self.project), *with_descendants(suspects)])
        if doubtful := self._doubtful(scheduler, suspects):
            roots = search.roots_under_parents(doubtful, partial(self._doubtful, scheduler))
            scheduler.check(share(with_descendants(roots), self.shard, self.project))
        return roots

    def _doubtful(self, scheduler: Scheduler, tops: list[Job]) -> list[Job]:
        """A parent can change most findings, by replacing a stale palette. But a search is slow, and needs a cause."""

        def is_doubtful(job: Job) -> bool:
            config = self.project.config_of(job.path)
            return any(
                finding["rule"] in _DANGLING or (self.project.is_marked and config.fails(finding["severity"]))
                for finding in scheduler.results[job].findings
            )

        jobs = with_descendants(tops)
        scheduler.check(jobs)
        doubtful = {job for job in jobs if scheduler.results[job].findings and is_doubtful(job)}
        return leading_to(tops, doubtful) if doubtful else []
