"""Work that pauses between its stages, so that several small files can take each stage in turn."""

from collections.abc import Generator
from typing import TypeVar

_Result = TypeVar("_Result")
Stages = Generator[None, None, _Result]


def finished(stages: Stages[_Result]) -> _Result:
    """Goes through the rest without a pause."""
    try:
        while True:
            next(stages)
    except StopIteration as end:
        result: _Result = end.value
        return result
