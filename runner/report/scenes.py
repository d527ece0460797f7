"""The files of a run, loaded again to be drawn."""

import os
from pathlib import Path

from ...loader.kinds import root_file
from ...loader.loading import Loader
from ...schema.scene import Scene
from ..execute.check_file import loader_context
from ..execute.results import CheckRequest, Results, request_for
from ..plan.jobs import Job, with_descendants
from ..project.policy import loader_for
from ..project.project import Project


class CheckedScenes:
    def __init__(
        self,
        results: Results,
        project: Project,
        requests: dict[str, CheckRequest] | None = None,
        loader: Loader | None = None,
    ) -> None:
        """A worker has no results. It is given `requests` in their place, and brings its own loader."""
        self.loader, self._results, self._requests = loader or loader_for(project), results, requests or {}
        self._jobs: dict[str, Job] = {}  # of a file's contexts, the one with the most findings
        for job in sorted(results, key=lambda job: -len(results[job].findings)):
            self._jobs.setdefault(job.real_path, job)

    def request(self, path: str | Path) -> CheckRequest | None:
        """What the file was checked with. None if the run did not check it."""
        real_path = os.path.realpath(path)
        job = self._jobs.get(real_path)
        return self._requests.get(real_path) if job is None else request_for(job, self._results, set())

    def requests(self, path: str, with_externals: bool = False) -> dict[str, CheckRequest]:
        """For a worker, by real path: those of a file, and if asked of all the files that it leads to."""
        job = self._jobs.get(os.path.realpath(path))
        jobs = [] if job is None else with_descendants([job]) if with_externals else [job]
        return {each.real_path: request for each in jobs if (request := self.request(each.real_path))}

    def load(self, path: Path) -> Scene:
        """A child comes with what it inherits."""
        request = self.request(root_file(path))
        return self.loader.load_in(loader_context(self.loader, request)) if request else self.loader.load(path)
