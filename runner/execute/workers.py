"""Sharing inputs out among workers, where there are enough of them to pay for it."""

import os
from collections.abc import Iterator
from pathlib import Path

from ...loader.kinds import format_of
from ...loader.resolve.dependencies import UNSETTLED, Evidence
from ...loader.resolve.storage import size_of
from ...rules.engine.engine import internal_error
from .results import FileResult, Task, Tree, as_values
from .walk import Walk

Checked = tuple[str, Tree, Evidence]

_BYTES_LIKE_ONE_FILE = 200_000  # a file's fixed cost is about that of so many bytes
_WORK_WORTH_A_PROCESS = 20 * _BYTES_LIKE_ONE_FILE
_BATCHES_PER_WORKER = 16


def check_inputs(inputs: list[str], task: Task, jobs: int | None) -> Iterator[Checked]:
    """In any order. `jobs` None is one for each core."""
    work = work_of(inputs)
    beside_largest = sum(work.values()) - max(work.values(), default=0)
    workers = min(jobs or _cores(), len(inputs), 1 + beside_largest // _WORK_WORTH_A_PROCESS)
    if workers < 2:
        walk = Walk(task)
        yield from ((path, *walk.check(path)) for path in inputs)
    else:
        from .processes import check_in_processes  # late, as it is slow to import

        yield from check_in_processes(work, task, workers)


def died_on(path: str) -> Checked:
    format = format_of(Path(path))
    findings = [as_values(internal_error(format, "the process that was checking it died"))]
    result = FileResult(path, os.path.realpath(path), format.name, False, findings, [])
    return path, [result], {path: UNSETTLED}


def work_of(inputs: list[str]) -> dict[str, int]:
    return {path: _BYTES_LIKE_ONE_FILE + _size(path) for path in inputs}


def batches(work: dict[str, int], workers: int) -> list[list[str]]:
    """Neighbours stay together, as they share textures and externals. The heaviest batches go first."""
    share = min(sum(work.values()) // (workers * _BATCHES_PER_WORKER), 2 * _WORK_WORTH_A_PROCESS)
    groups: list[list[str]] = []
    filled = share
    for path, amount in work.items():
        if filled + amount > share:
            groups.append([])
            filled = 0
        groups[-1].append(path)
        filled += amount
    return sorted(groups, key=lambda batch: -sum(work[path] for path in batch))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 61)


def _size(path: str) -> int:
    try:
        return size_of(path) or 0
    except OSError:
        return 0
