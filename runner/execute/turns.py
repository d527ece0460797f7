"""Taking several pieces of work through each stage in turn.

A small file's check is thousands of calls that are made once each. The processor runs them twice as fast if it has
just made them for another file.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

from ...schema.stages import Stages, finished

_Result = TypeVar("_Result")

_AT_ONCE = 40  # a whole batch of the smallest files
_SLOW_SECONDS = 0.003  # work with such a stage gains nothing, and may hold much memory, so it is finished at once
# A wait for the processor should not count, but Windows tells a thread's own time only to 16 ms.
_clock = time.perf_counter if os.name == "nt" else time.thread_time


def in_turn(work: Iterable[Stages[_Result]]) -> Iterator[_Result]:
    """The results, in order. Each piece has context variables of its own."""
    waiting = iter(work)
    while some := list(islice(waiting, _AT_ONCE)):
        results: dict[int, _Result] = {}
        given = 0
        for number, result in _as_finished(some):
            results[number] = result
            while given in results:
                yield results.pop(given)
                given += 1


def _as_finished(work: list[Stages[_Result]]) -> Iterator[tuple[int, _Result]]:
    running = {number: (stages, copy_context()) for number, stages in enumerate(work)}
    try:
        now = _clock()
        while running:
            for number, (stages, context) in list(running.items()):
                try:
                    context.run(next, stages)
                    before, now = now, _clock()
                    if now - before < _SLOW_SECONDS:
                        continue
                    result = context.run(finished, stages)
                except StopIteration as end:
                    result = end.value
                del running[number]
                yield number, result
                now = _clock()
    finally:
        for stages, context in running.values():
            context.run(stages.close)
