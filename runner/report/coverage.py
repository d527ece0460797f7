"""What a run looked at, and so which known findings it can speak of."""

from collections.abc import Callable
from functools import cached_property

from ...loader.resolve.storage import is_file
from ..execute.results import FileResult, Results
from ..plan.jobs import Job, Problem, leading_to
from ..project.names import is_below, path_from
from ..project.project import Config, Project
from .baseline import BaselineEntry

RulesFor = Callable[[Config, str], list[str]]  # the rules that run on a file


class Coverage:
    """`complete` says for each reported file whether every rule saw all of it. `jobs` are those of all shards."""

    def __init__(
        self, project: Project, complete: dict[str, bool], jobs: list[Job], results: Results, rules_for: RulesFor
    ) -> None:
        self._project, self._complete, self._rules_for = project, complete, rules_for
        self._jobs, self._results = jobs, results

    def was_looked_for(self, entry: BaselineEntry, path: str, root: str) -> bool:
        """`path` is where the entry's file is now, and `root` is where the entry's own paths start."""
        if path not in self._complete:  # deleting a file fixes it
            return self._was_deleted(path)
        if entry.master:
            master = path_from(entry.master, root)
            if master not in self._whole_databases and not self._was_deleted(master):
                return False
        return self._complete[path] and entry.rule in self._rules_for(self._project.config_of(path), path)

    def _was_deleted(self, path: str) -> bool:
        return not is_file(path) and any(is_below(path, given) for given in self._project.paths)

    @cached_property
    def _whole_databases(self) -> set[str]:
        """The files that were checked in full, with all that they lead to."""
        partial = {job for job, result in self._results.items() if not is_checked_in_full(job, result)}
        return {job.path for job in self._jobs} - {job.path for job in leading_to(self._jobs, partial)}


def is_checked_in_full(job: Job, result: FileResult) -> bool:
    rules = [values["rule"] for values in result.findings]
    rules += [target.rule for target, _, _ in job.references.values() if isinstance(target, Problem)]
    return result.summary.complete and "limit-exceeded" not in rules
