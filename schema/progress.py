"""How long work tells a command of its progress."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Track = Callable[[Iterator[Any], int], Iterable[Any]]  # passes on so many items, and shows the progress


def untracked(items: Iterator[Any], total: int) -> Iterable[Any]:
    return items
