"""The `check` command: many inputs to one report, with each file in it once."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...schema.findings import Report
from ..execute.cache import FOLDER_NAME, Cache
from ..execute.results import FileResult, Route, Task, Tree, outermost
from ..plan.parents import under_parents
from ..plan.shards import share
from ..project.discovery import find_inputs
from ..project.project import Project
from ..report.summary import Summarizer

if TYPE_CHECKING:
    from ..execute.workers import Checked

DEFAULT_MAX_LOCATIONS = 20

Track = Callable[[Iterator["Checked"], int], Iterable["Checked"]]


@dataclass
class Run:
    project: Project
    max_locations: int | None = DEFAULT_MAX_LOCATIONS
    jobs: int | None = 1  # None: one for each core
    cached: bool = False
    cache_dir: Path | None = None
    force_exclude: bool = False
    track: Track = lambda results, total: results  # to show progress
    shard: tuple[int, int] | None = None
    scheduler: str | None = None
    with_facts: bool = False
    trees: list[Tree] = field(default_factory=list, init=False)
    files_read: set[str] = field(default_factory=set, init=False)

    def check(self) -> Report:
        project = self.project
        inputs = find_inputs(project, self.force_exclude)
        summarizer = Summarizer(project, inputs)
        mentions = self._cache("mentions")
        if self.shard:
            trees = share(inputs, self.shard, project, self._trees, mentions)
        else:
            trees = outermost(self._trees(inputs))
        self.trees = under_parents(trees, inputs, project, self._trees, mentions)
        report = summarizer.report(self.trees, self.shard)
        self.files_read |= project.settings_files | summarizer.baseline_files
        return report

    def _cache(self, purpose: str) -> Cache:
        folder = self.cache_dir or Path(self.project.root if self.project.is_known else self.project.cwd, FOLDER_NAME)
        return Cache(folder if self.cached else None, purpose, self.project)

    def _trees(self, inputs: list[str], route: Route | None = None) -> list[Tree]:
        cache = self._cache(f"findings {self.max_locations} {self.with_facts}")
        trees: dict[str, Tree] = {}
        for path in inputs:
            stored = cache.get(path)
            if stored and all(os.path.realpath(each[0]) == each[1] for each in stored[0]):  # a link may have been moved
                trees[path] = [FileResult(*result) for result in stored[0]]
                self.files_read.update(stored[1])
        waiting = [path for path in inputs if path not in trees]
        # Settings that the cache knows were found valid before, so a run that it answers need not import the rules.
        if waiting or self.scheduler or not (trees or self.files_read):
            from ..project.policy import general_policy

            for config in dict.fromkeys([self.project.fallback, *map(self.project.config_of, waiting)]):
                general_policy(config)
            try:
                for path, tree, evidence in self.track(self._checked(waiting, route), len(waiting)):
                    trees[path] = tree
                    if route is None:  # or the tree is not whole
                        cache.put(path, tree, evidence)
                    self.files_read.update(evidence)
            finally:  # an interrupted run need not start over
                cache.save()
        return [trees[path] for path in inputs]

    def _checked(self, inputs: list[str], route: Route | None) -> Iterator["Checked"]:
        task = Task(self.project, self.max_locations, self.with_facts, route)
        if self.scheduler:
            from ..execute.cluster import check_on_cluster

            return check_on_cluster(inputs, task, self.scheduler)
        from ..execute.workers import check_inputs

        return check_inputs(inputs, task, self.jobs)
