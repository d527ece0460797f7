"""Checking inputs on the workers of a Dask cluster, which must see the same files under the same paths."""

import logging
import time
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from ...loader.resolve.dependencies import Witness
from ...schema.settings import SettingsError
from .results import Task
from .walk import Walk
from .workers import Checked, batches, died_on, work_of

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 120
_ASSUMED_WORKERS = 16  # a cluster may grow during the run


def check_on_cluster(inputs: list[str], task: Task, address: str) -> Iterator[Checked]:
    """In any order. The scheduler gives the work of a lost worker to another."""
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise SettingsError('--scheduler needs Dask: install scenelint with its "cluster" extra') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks for what is handled here
    try:
        get_address_host_port(address)  # a Client that is given a malformed one fails to shut down
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SettingsError(f"the Dask scheduler at {address} cannot be reached: {error}") from None
    with client:
        yield from _results(client, inputs, task, address)


def _results(client: Any, inputs: list[str], task: Task, address: str) -> Iterator[Checked]:
    from distributed import KilledWorker

    witness, ours = Witness(), version("scenelint")
    waiting: dict[Any, list[str]] = {}

    def submit(batch: list[str]) -> None:
        present = [path for path in batch if witness.is_file(path)]
        waiting[client.submit(_check, batch, present, task, ours, pure=False)] = batch

    for batch in batches(work_of(inputs), _ASSUMED_WORKERS):
        submit(batch)
    last_seen = time.monotonic()
    while waiting:
        try:
            for future in [future for future in waiting if future.done()]:
                batch = waiting.pop(future)
                try:
                    yield from future.result()
                except KilledWorker:  # every worker that tried it has died, so find the file that does it
                    if len(batch) == 1:
                        yield died_on(batch.pop())
                    for path in batch:
                        submit([path])
            if client.nthreads():
                last_seen = time.monotonic()
        except SettingsError:
            raise
        except Exception as error:
            raise SettingsError(f"the run on the Dask cluster at {address} failed: {error!r}") from error
        if time.monotonic() - last_seen > WORKERLESS_SECONDS:
            raise SettingsError(f"the Dask scheduler at {address} has had no worker for {WORKERLESS_SECONDS} seconds")
        time.sleep(0.1)


def _check(batch: list[str], present: list[str], task: Task, wanted_version: str) -> list[Checked]:
    if version("scenelint") != wanted_version:
        raise SettingsError(f"a Dask worker has scenelint {version('scenelint')}, and this is {wanted_version}")
    for path in (path for path in present if not Witness().is_file(path)):
        raise SettingsError(f"a Dask worker cannot see {path}; all workers need the files under the same paths")
    walk = Walk(task)
    return [(path, *walk.check(path)) for path in batch]
