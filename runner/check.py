"""The `check` command: many inputs to one report, with each file in it once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..schema.findings import Report
from .cache import FOLDER_NAME, Cache
from .discovery import find_inputs
from .parents import under_parents
from .project import Project
from .results import FileResult, Tree, outermost
from .summary import Summarizer

if TYPE_CHECKING:
    from .workers import Checked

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
    trees: list[Tree] = field(default_factory=list, init=False)
    files_read: set[str] = field(default_factory=set, init=False)

    def check(self) -> Report:
        project = self.project
        inputs = find_inputs(project, self.force_exclude)
        summarizer = Summarizer(project, inputs)
        self.trees = under_parents(outermost(self._trees(inputs)), project, self._trees, self._cache("mentions"))
        report = summarizer.report(self.trees)
        self.files_read |= project.settings_files | summarizer.baseline_files
        return report

    def _cache(self, purpose: str) -> Cache:
        folder = self.cache_dir or Path(self.project.root, FOLDER_NAME)
        return Cache(folder if self.cached else None, purpose, self.project)

    def _trees(self, inputs: list[str]) -> list[Tree]:
        cache = self._cache(f"findings {self.max_locations}")
        trees: dict[str, Tree] = {}
        for path in inputs:
            if stored := cache.get(path):
                trees[path] = [FileResult(*result) for result in stored[0]]
                self.files_read.update(stored[1])
        waiting = [path for path in inputs if path not in trees]
        # Settings that the cache knows were found valid before, so a run that it answers need not import the rules.
        if waiting or not (trees or self.files_read):
            from .policy import general_policy
            from .workers import check_inputs

            for config in dict.fromkeys([self.project.fallback, *map(self.project.config_of, waiting)]):
                general_policy(config)
            try:
                results = check_inputs(waiting, self.project, self.max_locations, self.jobs)
                for path, tree, evidence in self.track(results, len(waiting)):
                    trees[path] = tree
                    cache.put(path, tree, evidence)
                    self.files_read.update(evidence)
            finally:  # an interrupted run need not start over
                cache.save()
        return [trees[path] for path in inputs]
