"""A pool of local worker processes, which outlives the death of any of them and never outlives the run."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any

from .workers import Method, Request, run_batch

_MOST_ON_WINDOWS = 61  # it cannot wait for more processes at once


class ProcessPool:
    def __init__(self, size: int) -> None:
        self.size = size
        self.executor = self._new_executor()

    def submit(self, task: bytes, method: Method, requests: Sequence[Request]) -> Future[list[Any]]:
        try:
            return self.executor.submit(run_batch, task, method, requests)
        except BrokenExecutor:  # one worker's death takes the executor with it
            self.executor.shutdown()
            self.executor = self._new_executor()
            return self.executor.submit(run_batch, task, method, requests)

    def as_completed(self, futures: Iterable[Future[list[Any]]]) -> Iterator[Future[list[Any]]]:
        return as_completed(futures)

    def result(self, future: Future[list[Any]]) -> list[Any]:
        return future.result()

    def _new_executor(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(
            min(self.size, _MOST_ON_WINDOWS) if os.name == "nt" else self.size, initializer=_start
        )


@contextmanager
def process_pool(size: int) -> Iterator[ProcessPool]:
    pool = ProcessPool(size)
    try:
        yield pool
    except BaseException:
        for worker in multiprocessing.active_children():  # a large file would keep it busy for long
            worker.kill()
        raise
    finally:
        pool.executor.shutdown(cancel_futures=True)


def _start() -> None:
    gc.freeze()  # a collection would copy each page that it shares with the parent
    gc.set_threshold(200_000)  # a spawned worker does not inherit the command's
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
