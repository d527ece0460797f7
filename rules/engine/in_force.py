"""The places where groups of image mapping functions take effect."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...schema.appearance import Appearance
from ...schema.arrays import grouped
from ...schema.faults import Fault
from ...schema.nodes import Feature
from .context import RuleContext


class Problem(NamedTuple):
    cause: str
    message: str
    help: str


def where_in_force(context: RuleContext, judge: Callable[[Appearance], Iterable[Problem]]) -> Iterator[Fault]:
    """Places each problem that `judge` has for an appearance at the primitives and features that have it."""
    visits, nodes = context.visits, context.scene.nodes
    uses = visits.uses  # this adds the scopes of the primitives
    problems: dict[int, list[Problem]] = {}  # by scope
    for number, scope in enumerate(visits.scopes):
        if scope.appearance.functions and not scope.unknown:
            found = list(judge(scope.appearance))
            if found:
                problems[number] = found
    if not problems:
        return
    faulty = np.flatnonzero(np.isin(uses.scope, list(problems)))
    numbers, group = np.unique(uses.scope[faulty], return_inverse=True)
    for number, members in zip(numbers.tolist(), grouped(faulty, group), strict=True):
        rows, row_visits = uses.primitive[members], uses.visit[members]
        for cause, message, help in problems[number]:
            yield Fault(cause=cause, message=message, help=help, primitives=rows, visits=row_visits)
    features: dict[Problem, dict[int, None]] = {}
    for index, number in zip(visits.node, visits.scope, strict=True):
        node = nodes[index]
        if number in problems and type(node) is Feature and node.kind:
            for problem in problems[number]:
                features.setdefault(problem, {})[index] = None
    for (cause, message, help), indices in features.items():
        yield Fault(cause=cause, message=message, help=help, places=tuple(map(context.node_place, indices)))
