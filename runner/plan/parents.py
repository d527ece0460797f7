"""Finding the parents of an input that are not inputs themselves. Only they know what it inherits."""

from collections.abc import Callable, Container
from functools import cached_property

from ..project.discovery import scenes_below, scenes_beside
from ..project.project import Project
from .graph import Planner
from .jobs import Job, leading_to, with_descendants
from .reference_index import ReferenceIndex

Doubtful = Callable[[list[Job]], list[Job]]  # checks these jobs, and gives those whose findings a parent may change


class ParentSearch:
    def __init__(self, project: Project, planner: Planner, inputs: list[str], roots: list[Job]) -> None:
        self._project, self._planner, self._inputs, self._roots = project, planner, inputs, roots

    @property
    def roots_with_parents(self) -> list[Job]:
        """And perhaps some without."""
        return [root for root in self._roots if self._index.parents(root.path)]

    def jobs_under_all_parents(self, planned: Container[str]) -> list[Job]:
        """Those of the inputs, as a check of the whole project has them. None if every parent has been `planned`."""
        real_path = self._planner.real_path
        ancestors = self._index.ancestors(self._inputs)
        if all(real_path(path) in planned for path in ancestors):
            return []
        wanted = set(map(real_path, self._inputs))
        jobs = with_descendants(self._planner.plan({*ancestors, *self._inputs}))
        return [job for job in jobs if job.real_path in wanted]

    def roots_under_parents(self, doubtful_roots: list[Job], doubtful: Doubtful) -> list[Job]:
        """The roots, with each doubtful one as a check of the whole project would see it. The parents are left out."""
        wanted = {root.real_path for root in doubtful_roots}
        ancestors = self._index.ancestors(root.path for root in self._roots)
        excluded = set(filter(self._project.excludes, ancestors))
        tops = self._planner.plan(ancestors - excluded)
        with_parents = {job.real_path for job in with_descendants(tops)}
        tops += [root for root in doubtful_roots if root.real_path not in with_parents]
        if excluded:  # such a parent counts only where there is no other
            views = [job for job in with_descendants(tops) if job.real_path in wanted]
            still_doubtful = {top.real_path for top in leading_to(tops, set(doubtful(views)))}
            tops = _seen_from(self._planner.plan(excluded), tops, still_doubtful)
        return _seen_from(tops, self._roots, wanted)

    @cached_property
    def _index(self) -> ReferenceIndex:
        project = self._project
        if project.is_checked_whole:
            around = set()
        elif project.is_known:
            around = set(scenes_below(project.root))
        else:
            around = set(scenes_beside(root.path for root in self._roots))
        others = sorted(around.difference(self._inputs))
        scans = self._planner.scan(others)
        real_paths = {path: self._planner.real_path(path) for path in (*others, *self._inputs)}
        return ReferenceIndex({path: scans[path] for path in others}, real_paths)


def _seen_from(parents: list[Job], jobs: list[Job], wanted: Container[str]) -> list[Job]:
    """The jobs, with each wanted one replaced by those that the parents have for its file, if they have any."""
    views: dict[str, list[Job]] = {}
    for job in with_descendants(parents):
        if job.real_path in wanted:
            views.setdefault(job.real_path, []).append(job)
    return [view for job in jobs for view in views.get(job.real_path, [job])]
