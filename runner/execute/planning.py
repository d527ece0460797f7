"""The workers, the scheduler and the planner of a command that keeps no cache."""

from contextlib import ExitStack

from ...schema.progress import Track, untracked
from ..plan.graph import Planner
from ..project.project import Project
from ..project.search import resolver_for
from .results import Task
from .scheduler import Scheduler
from .workers import Workers


class Planning(ExitStack):
    """Leaving its `with` block ends the workers."""

    def __init__(self, project: Project, max_locations: int | None, jobs: int | None, track: Track = untracked) -> None:
        super().__init__()
        self.task, self.resolver = Task(project, max_locations, with_facts=False), resolver_for(project)
        self.workers = self.enter_context(Workers(self.task, self.resolver, jobs, None))
        self.scheduler = Scheduler(project, self.workers, None, track)
        self.planner = Planner(self.scheduler.scan, self.resolver, project.root)
