"""The places where groups of image mapping functions take effect."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ..schema.appearance import Appearance
from ..schema.arrays import grouped
from ..schema.faults import Fault
from ..schema.nodes import Feature
from .subject import Subject


def where_in_force(subject: Subject, judge: Callable[[Appearance], Iterable[tuple[str, str]]]) -> Iterator[Fault]:
    """Places each message and help that `judge` has for an appearance at the primitives and features that have it."""
    visits, nodes = subject.visits, subject.scene.nodes
    uses = visits.uses  # this adds the scopes of the primitives
    complaints = {
        number: found
        for number, scope in enumerate(visits.scopes)
        if scope.appearance.functions and not scope.unknown and (found := dict(judge(scope.appearance)))
    }
    if not complaints:
        return
    faulty = np.flatnonzero(np.isin(uses.scope, list(complaints)))
    numbers, group = np.unique(uses.scope[faulty], return_inverse=True)
    for number, members in zip(numbers.tolist(), grouped(faulty, group), strict=True):
        rows, ways = uses.primitive[members], uses.visit[members]
        for message, help in complaints[number].items():
            yield Fault(cause=message, message=message, help=help, primitives=rows, visits=ways)
    features: dict[tuple[str, str], dict[int, None]] = {}
    for index, number in zip(visits.node, visits.scope, strict=True):
        if number in complaints and type(node := nodes[index]) is Feature and node.kind:
            for complaint in complaints[number].items():
                features.setdefault(complaint, {})[index] = None
    for (message, help), indices in features.items():
        yield Fault(cause=message, message=message, help=help, places=tuple(map(subject.node_place, indices)))
