"""The workers of a Dask cluster, which must see the same files under the same paths."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from ...loader.resolve.storage import is_file
from ...schema.settings import SettingsError
from .workers import Method, Request, run_batch

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 120
_POLL_SECONDS = 1


class Cluster:
    size = 16  # assumed, as a cluster may grow during the run

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address, self._version = client, address, version("scenelint")
        self._executor: Executor = client.get_executor(pure=False)

    def submit(self, task: bytes, method: Method, requests: Sequence[Request]) -> Future[list[Any]]:
        present = [request.path for request in requests if is_file(request.path)]
        with self._plain_errors():
            # In one object, since Dask would take a list of tuples for tasks of its own.
            return self._executor.submit(_Batch(task, method, requests, present, self._version).run)

    def as_completed(self, futures: Iterable[Future[list[Any]]]) -> Iterator[Future[list[Any]]]:
        waiting, last_seen = set(futures), time.monotonic()
        while waiting:
            done, waiting = wait(waiting, _POLL_SECONDS, FIRST_COMPLETED)
            yield from done
            with self._plain_errors():
                if done or self._client.nthreads():
                    last_seen = time.monotonic()
            if time.monotonic() - last_seen > WORKERLESS_SECONDS:
                complaint = f"has had no worker for {WORKERLESS_SECONDS} seconds"
                raise SettingsError(f"the Dask scheduler at {self._address} {complaint}")

    def result(self, future: Future[list[Any]]) -> list[Any]:
        from distributed import KilledWorker

        with self._plain_errors():
            if not isinstance(future.exception(), KilledWorker):
                return future.result()
        raise BrokenExecutor  # the scheduler gave the batch to several workers in turn, and each died

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except SettingsError:
            raise
        except Exception as error:
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise SettingsError(f"the connection to the Dask scheduler at {self._address} was lost") from error
            raise SettingsError(f"the run on the Dask cluster at {self._address} failed: {error!r}") from error


@contextmanager
def cluster_at(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise SettingsError('--scheduler needs Dask: install scenelint with its "cluster" extra') from None
    logging.disable()  # Dask's many loggers give tracebacks for what is handled here
    try:
        get_address_host_port(address)  # a Client that is given a malformed one fails to shut down
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SettingsError(f"the Dask scheduler at {address} cannot be reached: {error}") from None
    with client:
        yield Cluster(client, address)


class _Batch:
    def __init__(
        self, task: bytes, method: Method, requests: Sequence[Request], present: list[str], version: str
    ) -> None:
        self._arguments, self._present, self._version = (task, method, requests), present, version

    def run(self) -> list[Any]:
        if version("scenelint") != self._version:
            raise SettingsError(f"a Dask worker has scenelint {version('scenelint')}, and this is {self._version}")
        for path in self._present:
            if not is_file(path):
                raise SettingsError(f"a Dask worker cannot see {path}; all workers need the files under the same paths")
        return run_batch(*self._arguments)
