"""What a rule that looks at several files is given: a summary of each, and how they refer to each other."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...schema.faults import Fault
from .context import RuleContext

# Takes a file, and the names of the nodes that other files refer to by themselves. Gives what JSON can hold.
Summarise = Callable[[RuleContext, Sequence[str]], Any]


class DatabaseScope(NamedTuple):
    """Makes a rule one that takes a `Database`, and yields each fault with its file."""

    summarise: Summarise
    between_files: bool = False  # it has nothing to say of a file that stands alone


@dataclass(eq=False)
class DatabaseFile:
    name: str  # its path from the master's folder
    summary: Any  # None if it could not be read, or cannot matter
    externals: Mapping[str, "DatabaseFile"]  # by `reference_key`, for those that were found
    paths: Mapping[str, str]  # where each path in its palettes leads, from the master's folder, with links resolved


class Database(NamedTuple):
    """A master with all the files that it leads to, or one file by itself."""

    files: list[DatabaseFile]  # each after those that it refers to
    judged: list[DatabaseFile]  # the faults of the others are left out, as their settings or their shard differ
    # Takes groups of images, as `paths` names them. Within a group, those with equal pixels get equal digests. One that
    # cannot be decoded may get none.
    pixel_digests: Callable[[Iterable[list[str]]], Mapping[str, str]]

    @property
    def master(self) -> DatabaseFile:
        return self.files[-1]


DatabaseCheck = Callable[[Database], Iterable[tuple[DatabaseFile, Fault]]]


def reference_key(href: str, inherits: Sequence[str]) -> str:
    return "\0".join([href, *inherits])
