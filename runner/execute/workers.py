"""Sharing requests out among workers, where there is enough work to pay for them."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, cached_property, lru_cache, partial
from inspect import isgeneratorfunction
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from ...loader.resolve.path_resolver import PathResolver
from ...loader.resolve.storage import size_of
from ...loader.scan import FileScan
from ...schema.stages import Stages
from ..project.search import resolver_for
from .results import Checked, CheckRequest, DecodeRequest, ScanRequest, Task
from .turns import in_turn

if TYPE_CHECKING:
    from concurrent.futures import Future

    from ...schema.images import ImageProblem
    from .check_file import Worker


class Request(Protocol):
    @property
    def path(self) -> str:
        """The file whose size tells how much work it is."""


Method = str | Callable[["Worker", Any], Any]  # the name of a worker's method, or a function that takes a worker
_Request = TypeVar("_Request", bound=Request)
_Answer = TypeVar("_Answer")

_BYTES_LIKE_ONE_FILE = 200_000  # a file's fixed cost is about that of so many bytes
_WORK_WORTH_A_PROCESS = 20 * _BYTES_LIKE_ONE_FILE
_SCANS_LIKE_ONE_CHECK = 20
_DECODINGS_LIKE_ONE_CHECK = 4
_BATCHES_PER_WORKER = 16


class Pool(Protocol):
    """A `concurrent.futures.Executor`, with what it takes to outlive the death of its workers."""

    size: int

    def submit(self, task: bytes, method: Method, requests: Sequence[Request]) -> "Future[list[Any]]":
        """Has a worker call `run_batch`."""

    def as_completed(self, futures: Iterable["Future[list[Any]]"]) -> Iterator["Future[list[Any]]"]: ...

    def result(self, future: "Future[list[Any]]") -> list[Any]:
        """Raises BrokenExecutor if a worker died."""


class Workers(ExitStack):
    """Leaving its `with` block ends them. `jobs` None is one process for each core."""

    def __init__(self, task: Task, resolver: PathResolver, jobs: int | None, scheduler: str | None) -> None:
        super().__init__()
        self._task, self._resolver, self._jobs = task, resolver, jobs or _cores()
        self._pool: Pool | None = None
        self._host = self  # whose processes do the work
        self._size = cache(_size)
        self._is_remote = scheduler is not None
        if scheduler is not None:
            from .cluster import cluster_at

            self._pool = self.enter_context(cluster_at(scheduler))

    def use_processes_of(self, other: "Workers") -> None:
        """They are slow to start, and can serve several tasks."""
        self._host = other

    def scan(self, requests: list[ScanRequest]) -> Iterator[tuple[int, FileScan | None]]:
        """Each with its index, in any order."""
        return self._map("scan", requests, _SCANS_LIKE_ONE_CHECK, lambda request: None)

    def check(self, requests: list[CheckRequest]) -> Iterator[tuple[int, Checked]]:
        """Each with its index, in any order."""
        if requests:
            from .check_file import died_on

            yield from self._map("check", requests, 1, died_on)

    def decode(self, requests: list[DecodeRequest]) -> Iterator[tuple[int, "ImageProblem | None"]]:
        """Each with its index, in any order."""
        if requests:
            from .check_file import died_decoding

            yield from self._map("decode", requests, _DECODINGS_LIKE_ONE_CHECK, died_decoding)

    def run(
        self,
        function: Callable[["Worker", _Request], _Answer | Stages[_Answer]],
        requests: list[_Request],
        on_death: Callable[[_Request], _Answer],
        speed: float = 1,
    ) -> Iterator[tuple[int, _Answer]]:
        """Each answer with its index, in any order. The function must be one that can be pickled.

        If it works in stages, several requests take them in turn.
        `speed` is how many requests take as long as one check.
        """
        return self._map(function, requests, speed, on_death)

    def _map(
        self, method: Method, requests: list[_Request], speed: float, on_death: Callable[[_Request], _Answer]
    ) -> Iterator[tuple[int, Any]]:
        is_alone = self._jobs == 1 and not self._is_remote
        work = [] if is_alone else [int((_BYTES_LIKE_ONE_FILE + self._size(each.path)) / speed) for each in requests]
        pool = self._host._pool_for(work)
        if pool is None:
            yield from enumerate(_answers(method, self._own_worker, requests) if requests else ())
            return
        from concurrent.futures import BrokenExecutor  # late, like all that a cached run can do without

        task, lost = self._pickled_task, []
        futures = {
            pool.submit(task, method, [requests[i] for i in batch]): batch for batch in _batches(work, pool.size)
        }
        for future in pool.as_completed(list(futures)):
            batch = futures.pop(future)
            try:
                yield from zip(batch, pool.result(future), strict=True)
            except BrokenExecutor:
                lost += batch
        for index in lost:  # one at a time, to find the file that kills its worker
            (future,) = pool.as_completed([pool.submit(task, method, [requests[index]])])
            try:
                yield index, pool.result(future)[0]
            except BrokenExecutor:
                yield index, on_death(requests[index])

    def _pool_for(self, work: list[int]) -> Pool | None:
        if self._is_remote:
            return self._pool
        beside_largest = sum(work) - max(work, default=0)
        size = min(self._jobs, len(work), 1 + beside_largest // _WORK_WORTH_A_PROCESS)
        if size < 2:
            return None
        if self._pool is None or self._pool.size < size:
            from .processes import process_pool  # late, as it is slow to import

            self.close()
            self._pool = self.enter_context(process_pool(size))
            self.callback(setattr, self, "_pool", None)  # so that work after `close` starts another
        return self._pool

    @cached_property
    def _own_worker(self) -> "Worker":
        from .check_file import Worker

        return Worker(self._task, self._resolver)

    @cached_property
    def _pickled_task(self) -> bytes:
        """Unlike that of any other run, since a cluster's workers serve many and must forget what they have seen."""
        import pickle

        return pickle.dumps((self._task, os.urandom(16)))


def run_batch(task: bytes, method: Method, requests: Sequence[Request]) -> list[Any]:
    return list(_answers(method, _worker_for(task, threading.get_ident()), requests))


def _answers(method: Method, worker: "Worker", requests: Sequence[Any]) -> Iterator[Any]:
    function = getattr(worker, method) if isinstance(method, str) else partial(method, worker)
    answers = map(function, requests)
    return in_turn(answers) if isgeneratorfunction(function) else answers


@lru_cache(maxsize=16)
def _worker_for(pickled_task: bytes, _thread: int) -> "Worker":
    import pickle

    from .check_file import Worker

    task, _ = pickle.loads(pickled_task)
    return Worker(task, resolver_for(task.project))


def _batches(work: list[int], workers: int) -> list[list[int]]:
    """Neighbours stay together, as they share textures and palettes. The heaviest batches go first."""
    share = min(sum(work) // (workers * _BATCHES_PER_WORKER), 2 * _WORK_WORTH_A_PROCESS)
    share = max(share, _WORK_WORTH_A_PROCESS // 2)  # small files are quicker to check together
    batches: list[list[int]] = []
    filled = share
    for index, amount in enumerate(work):
        if filled + amount > share:
            batches.append([])
            filled = 0
        batches[-1].append(index)
        filled += amount
    return sorted(batches, key=lambda batch: -sum(work[index] for index in batch))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 61)


def _size(path: str) -> int:
    try:
        return size_of(path) or 0
    except OSError:
        return 0
