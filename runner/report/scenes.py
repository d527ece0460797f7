"""The files of a run, loaded again to be drawn."""

import os
from pathlib import Path

from ...loader.kinds import root_file
from ...schema.scene import Scene
from ..execute.check_file import loader_context
from ..execute.results import CheckRequest, Results, request_for
from ..plan.jobs import Job
from ..project.policy import loader_for
from ..project.project import Project


class CheckedScenes:
    def __init__(self, results: Results, project: Project) -> None:
        self.loader, self._results = loader_for(project), results
        self._jobs: dict[str, Job] = {}  # of a file's contexts, the one with the most findings
        for job in sorted(results, key=lambda job: -len(results[job].findings)):
            self._jobs.setdefault(job.real_path, job)

    def request(self, path: str | Path) -> CheckRequest | None:
        """What the file was checked with. None if the run did not check it."""
        job = self._jobs.get(os.path.realpath(path))
        return None if job is None else request_for(job, self._results, set())

    def load(self, path: Path) -> Scene:
        """A child comes with what it inherits."""
        request = self.request(root_file(path))
        return self.loader.load_in(loader_context(self.loader, request)) if request else self.loader.load(path)
