"""Running rules on a scene, and folding the faults that they yield into findings."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..schema.faults import Fault, LoadError, Place
from ..schema.findings import Finding, Location
from ..schema.source import Format
from .registry import RULES
from .subject import Subject


class _Spot(NamedTuple):
    position: int
    node: str
    length: int | None


@dataclass(frozen=True)
class FileEngine:
    """Makes the findings of one file."""

    file: str  # as it is shown
    identity: str  # as fingerprints know it
    format: Format
    max_locations: int | None

    def run(self, subject: Subject, rules: Iterable[str]) -> list[Finding]:
        try:
            return [finding for name in rules for finding in self._fold(name, RULES[name].check(subject), subject)]
        except LoadError as error:  # a limit
            return self.refused(error)

    def refused(self, error: LoadError) -> list[Finding]:
        return [finding for fault in error.faults for finding in self._fold(fault.rule, [fault], None)]

    def _fold(self, rule: str, faults: Iterable[Fault], subject: Subject | None) -> Iterable[Finding]:
        by_cause: dict[str, list[Fault]] = {}
        for fault in faults:
            by_cause.setdefault(fault.cause, []).append(fault)
        for cause, same in by_cause.items():
            same.sort(key=lambda fault: _first_position(fault, subject))
            count, spots = self._spots(same, subject)
            identity = "\0".join((self.identity, rule, cause)).encode(errors="surrogateescape")
            yield Finding(
                rule=rule,
                severity=RULES[rule].severity,
                file=self.file,
                node=spots[0].node,
                length=spots[0].length,
                count=count,
                fingerprint=hashlib.sha256(identity).hexdigest()[:16],
                locations=tuple(Location(node=spot.node, **self.format.locate(spot.position)) for spot in spots),
                message=same[0].message,
                help=same[0].help,
                **self.format.locate(spots[0].position),
            )

    def _spots(self, faults: list[Fault], subject: Subject | None) -> tuple[int, list[_Spot]]:
        """How many places the faults have between them, and the first few."""
        start_of_file = 1 if self.format.unit == "line" else 0
        places = sorted((place for fault in faults for place in fault.places), key=lambda place: place.position or 0)
        count = len(places)
        spots = [
            _Spot(place.position or start_of_file, _place_path(subject, place), place.length)
            for place in places[: self.max_locations]
        ]
        parts = [(fault.primitives, fault.visits) for fault in faults if fault.primitives is not None]
        if parts and subject:
            primitives = subject.scene.primitives
            rows, first = np.unique(np.concatenate([rows for rows, _ in parts]), return_index=True)
            visits = np.concatenate([np.full(len(rows), -1) if via is None else via for rows, via in parts])[first]
            count += len(rows)
            for row, visit in zip(rows[: self.max_locations].tolist(), visits.tolist(), strict=False):
                path = _path(subject, int(primitives.node[row]), subject.scene.primitive_label(row), visit)
                length = None if primitives.length is None else int(primitives.length[row])
                spots.append(_Spot(int(primitives.position[row]), path, length))
        return count, sorted(spots, key=lambda spot: spot.position)[: self.max_locations]


def _first_position(fault: Fault, subject: Subject | None) -> int:
    if subject and fault.primitives is not None:
        return int(subject.scene.primitives.position[fault.primitives.min()])
    return min(place.position or 0 for place in fault.places)


def _place_path(subject: Subject | None, place: Place) -> str:
    return place.label if subject is None or place.node is None else _path(subject, place.node, place.label)


def _path(subject: Subject, node: int, label: str, visit: int = -1) -> str:
    visits = subject.visits
    if visit < 0:
        visit = visits.first_to.get(node, -1)
    above = visits.path(visit) if visit >= 0 else subject.scene.nodes[node].label
    return "/".join(filter(None, [above, label]))
