"""A pool of local worker processes, which outlives the death of any of them and never outlives the run."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress

from .results import Task
from .walk import Walk
from .workers import Checked, batches, died_on

_walk: Walk  # each worker's own


def check_in_processes(work: dict[str, int], task: Task, workers: int) -> Iterator[Checked]:
    with _pool(workers, task) as pool:
        futures: dict[Future[list[Checked]], list[str]] = {}
        with suppress(BrokenProcessPool):
            futures.update((pool.submit(_check, batch), batch) for batch in batches(work, workers))
        for future in as_completed(futures):
            with suppress(BrokenProcessPool):
                for checked in future.result():
                    del work[checked[0]]
                    yield checked
    yield from _one_at_a_time(list(work), task)


def _one_at_a_time(inputs: list[str], task: Task) -> Iterator[Checked]:
    """After a worker has died, which takes its pool with it, this finds the file that did it and checks the rest."""
    while inputs:
        with _pool(1, task) as pool:
            try:
                while inputs:
                    path = inputs.pop()
                    yield from pool.submit(_check, [path]).result()
            except BrokenProcessPool:
                yield died_on(path)


@contextmanager
def _pool(workers: int, task: Task) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(task,))
    try:
        yield pool
    except BaseException:
        for worker in multiprocessing.active_children():  # a large file would keep it busy for long
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start(task: Task) -> None:
    global _walk
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    _walk = Walk(task)


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _check(batch: list[str]) -> list[Checked]:
    return [(path, *_walk.check(path)) for path in batch]
