"""Sharing the drawing of pictures out among workers."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ...schema.progress import Track, untracked
from ..execute.results import Task
from ..execute.workers import Request, Workers
from ..project.project import Project
from ..project.search import resolver_for

if TYPE_CHECKING:
    from ..execute.check_file import Worker

_Request = TypeVar("_Request", bound=Request)
_Answer = TypeVar("_Answer")
_PICTURES_LIKE_ONE_CHECK = 0.2


class Drawing(NamedTuple):
    """Who draws, as in a `Run`."""

    jobs: int | None = None
    scheduler: str | None = None
    track: Track = untracked

    def answers(
        self,
        project: Project,
        draw: Callable[["Worker", _Request], _Answer],
        requests: list[_Request],
        on_death: Callable[[_Request], _Answer],
    ) -> Iterator[tuple[_Request, _Answer]]:
        """In any order."""
        from ...raster.pipeline.jit import compile_kernels

        if len(requests) > 1 and self.scheduler is None:
            compile_kernels()
        with Workers(Task(project, None, False), resolver_for(project), self.jobs, self.scheduler) as workers:
            answers = workers.run(draw, requests, on_death, _PICTURES_LIKE_ONE_CHECK)
            for index, answer in self.track(answers, len(requests)):
                yield requests[index], answer
