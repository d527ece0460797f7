"""The graph of a run. A job is one file in one context, and its children are the jobs of its externals."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ...schema.files import FileReference

if TYPE_CHECKING:
    from ...schema.nodes import Library

ReferenceKey = tuple[str, tuple["Library", ...]]  # an external's path as it is spelt, and what it inherits


@dataclass(frozen=True, eq=False)
class InheritedPalette:
    owner: str
    folders: tuple[str, ...]  # where the owner's images are looked for
    digest: str  # of the entries as resolved, so equal palettes of different owners have the same
    images: tuple[FileReference, ...]


class Problem(NamedTuple):
    """Why an external that is on disk is not followed."""

    rule: str
    message: str
    help: str


class Reference(NamedTuple):
    target: "Job | Problem | None"  # None: the file was not found
    nodes: frozenset[str] = frozenset()  # those that are asked for by name
    needs_summary: bool = False  # whether what the target holds can change its parent's findings


@dataclass(eq=False)
class Job:
    path: str
    real_path: str
    folders: tuple[str, ...]  # where its references are looked for, nearest first
    palettes: dict["Library", InheritedPalette]
    found: dict[str, FileReference]  # what each of its own paths leads to
    references: dict[ReferenceKey, Reference]
    children: list["Job"]
    has_parent: bool = False
    wanted_nodes: set[str] = field(default_factory=set)  # those that its parents ask for by name


def with_descendants(tops: Iterable[Job], seen: set[Job] | None = None) -> list[Job]:
    """Each after its children. Those in `seen` are left out, and the rest are added to it."""
    seen = set() if seen is None else seen
    order = []
    stack = [(top, False) for top in tops][::-1]
    while stack:
        job, is_finished = stack.pop()
        if is_finished:
            order.append(job)
        elif job not in seen:
            seen.add(job)
            stack.append((job, True))
            for child in reversed(job.children):
                stack.append((child, False))
    return order


def leading_to(tops: list[Job], targets: Container[Job]) -> list[Job]:
    """The tops that are among the targets, or have one below them."""
    leading: set[Job] = set()
    for job in with_descendants(tops):
        if job in targets or not leading.isdisjoint(job.children):
            leading.add(job)
    return [top for top in tops if top in leading]
