"""What checking one input came to, as plain values that pass between processes and into the cache."""

import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from ...schema.findings import Finding
from ..project.project import Project

_File = TypeVar("_File")


class Route(NamedTuple):
    """Some files to check under their parents, and the files that may lead to them. All are real paths."""

    by: frozenset[str]
    ends: frozenset[str]

    @classmethod
    def of(cls, by: Iterable[str], ends: Iterable[str]) -> "Route":
        return cls(frozenset(map(os.path.realpath, by)), frozenset(ends))


class Task(NamedTuple):
    """What to work out for each input."""

    project: Project
    max_locations: int | None
    with_facts: bool = False  # for an inventory
    route: Route | None = None  # with one, what is above its ends is only loaded, and what is beside them not even that


class FileResult(NamedTuple):
    """One file in one context."""

    path: str
    real_path: str
    format: str
    complete: bool  # it was read to its end
    findings: list[dict[str, Any]]
    children: list[int]  # places in the same tree
    facts: dict[str, Any] | None = None


Tree = list[FileResult]  # an input, and then all that it leads to


def as_values(finding: Finding) -> dict[str, Any]:
    return finding.model_dump(exclude_defaults=True) | {"cause": finding.cause}


def numbered(top: _File, children_of: Callable[[_File], Iterable[_File]]) -> dict[_File, int]:
    """All that the top leads to, in the order of a Tree, each with its place in it."""
    order, numbers = [top], {top: 0}
    for file in order:
        for child in children_of(file):
            if child not in numbers:
                numbers[child] = len(order)
                order.append(child)
    return numbers


def subtree(tree: Tree, top: int) -> Tree:
    numbers = numbered(top, lambda index: tree[index].children)
    return [tree[index]._replace(children=[numbers[child] for child in tree[index].children]) for index in numbers]


def route_to(tree: Tree, index: int) -> list[str]:
    """The files from the input down to this one. A file comes after the first one that refers to it."""
    route = [index]
    while route[0]:
        route.insert(0, next(above for above, result in enumerate(tree) if route[0] in result.children))
    return [tree[each].path for each in route]


def outermost(trees: list[Tree]) -> list[Tree]:
    """An input that another input leads to is judged only as that one's child, never alone."""
    kept = []
    covered: set[str] = set()
    # A file reaches more files than any of its children, so parents come first.
    for tree in sorted(trees, key=lambda tree: -len({result.real_path for result in tree})):
        if tree[0].real_path not in covered:
            kept.append(tree)
            covered.update(result.real_path for result in tree)
    return kept
