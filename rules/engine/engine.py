"""Running rules on a scene, and folding the faults that they yield into findings."""

import heapq
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from ...schema.faults import Fault, LoadError, Place
from ...schema.findings import INTERNAL_ERROR, Finding, Location, Severity
from ...schema.fixes import Fix
from ...schema.formats import Format
from ...schema.wording import listed
from .context import RuleContext
from .fixable import fix_for
from .registry import RULES

NodeTest = Callable[[str], bool]


class Policy(NamedTuple):
    """What the settings come to for one file. The mappings are by rule."""

    rules: tuple[str, ...]  # none of them ignored
    ignored: frozenset[str]
    severities: Mapping[str, Severity]
    thresholds: Mapping[str, Mapping[str, float]]
    ignored_nodes: Mapping[str, NodeTest]

    def faults(self, rule: str, context: RuleContext) -> Iterable[Fault]:
        if context.scene.source.origin in RULES[rule].formats:
            faults = RULES[rule].check(context, **self.thresholds.get(rule, {}))
        else:
            # A mistake in a rule's formats must not hide what a loader saw.
            faults = context.loader_faults(rule)
        if rule in self.ignored_nodes:
            return _without_ignored_nodes(self.ignored_nodes[rule], faults, context)
        return faults


def _start_of_file(format: Format) -> int:
    return 1 if format.unit == "line" else 0


def internal_error(format: Format, what: str, cause: str = "") -> Finding:
    place = format.locate(_start_of_file(format))
    return Finding(
        rule=INTERNAL_ERROR,
        cause=cause,
        severity="error",
        node="",
        count=1,
        locations=(Location(node="", **place),),
        message=f"scenelint failed on this file: {what}",
        help="this is a bug, unless memory ran out; set SCENELINT_DEBUG=1 to see where",
        **place,
    )


class _Spot(NamedTuple):
    position: int
    node: str
    length: int | None


class _Limit(NamedTuple):
    """A limit that was met, and the rules that it stopped."""

    fault: Fault
    rules: list[str]


@dataclass(frozen=True)
class FileEngine:
    """Makes the findings of one file. One that was not read to its end says so whichever rules are selected."""

    policy: Policy
    format: Format
    max_locations: int | None

    def run(self, context: RuleContext) -> list[Finding]:
        """Neither a limit nor a bug that one rule meets stops the others."""
        findings: list[Finding] = []
        limits: dict[tuple[str, str], _Limit] = {}  # by what a fingerprint holds: rule and cause
        for rule in self._rules_to_run(context):
            try:
                faults, limit_faults = self._run_rule(rule, context)
                if faults:
                    findings += list(self._fold(rule, faults, context))
            except Exception as error:
                if isinstance(error, MemoryError) or os.environ.get("SCENELINT_DEBUG"):
                    raise
                findings.append(internal_error(self.format, f"rule {rule}: {error!r}", rule))
                continue
            for fault in limit_faults:
                limit = limits.setdefault((fault.rule, fault.cause), _Limit(fault, []))
                limit.rules.append(rule)
        context.met_a_limit = bool(limits)
        for fault, rules in limits.values():
            message = f"{fault.message}, so {listed(rules)} could not finish"
            findings += self.refused(LoadError(fault.model_copy(update={"message": message})))
        return findings

    def _rules_to_run(self, context: RuleContext) -> Iterable[str]:
        rules = list(self.policy.rules)
        if not context.scene.source.complete:
            rules += [fault.rule for fault in context.scene.losses if fault.rule not in self.policy.ignored]
        return dict.fromkeys(rules)

    def _run_rule(self, rule: str, context: RuleContext) -> tuple[list[Fault], tuple[Fault, ...]]:
        """The faults that it found, and those of the limit that stopped it, if one did."""
        faults: list[Fault] = []
        try:
            for fault in self.policy.faults(rule, context):
                faults.append(fault)
        except LoadError as error:
            return faults, error.faults
        return faults, ()

    def refused(self, error: LoadError) -> list[Finding]:
        faults = [fault for fault in error.faults if fault.rule not in self.policy.ignored]
        return [finding for fault in faults for finding in self._fold(fault.rule, [fault], None)]

    def _fold(self, rule: str, faults: Iterable[Fault], context: RuleContext | None) -> Iterable[Finding]:
        by_cause: dict[str, list[Fault]] = {}
        for fault in faults:
            by_cause.setdefault(fault.cause, []).append(fault)
        for cause, same in by_cause.items():
            same.sort(key=lambda fault: _first_position(fault, context))
            count, spots = self._spots(same, context)
            is_fixable = context and any(isinstance(fix_for(fault, context.scene), Fix) for fault in same)
            yield Finding(
                rule=rule,
                cause=cause,
                severity=self.policy.severities[rule],
                node=spots[0].node,
                length=spots[0].length,
                count=count,
                locations=tuple(Location(node=spot.node, **self.format.locate(spot.position)) for spot in spots),
                message=same[0].message,
                help=same[0].help,
                fix=RULES[rule].fix if is_fixable else None,
                **self.format.locate(spots[0].position),
            )

    def _spots(self, faults: list[Fault], context: RuleContext | None) -> tuple[int, list[_Spot]]:
        """How many places the faults have between them, and the first few."""
        start_of_file = _start_of_file(self.format)
        count = sum(len(fault.places) for fault in faults)
        places = (place for fault in faults for place in fault.places)
        spots = [
            _Spot(place.position or start_of_file, _place_path(context, place), place.length)
            for place in heapq.nsmallest(self.max_locations or count, places, key=lambda place: place.position or 0)
        ]
        parts = [(fault.primitives, _visits_of(fault)) for fault in faults if fault.primitives is not None]
        if parts and context:
            primitives = context.scene.primitives
            rows, first = np.unique(np.concatenate([rows for rows, _ in parts]), return_index=True)
            visits = np.concatenate([visits for _, visits in parts])[first]
            count += len(rows)
            for row, visit in zip(rows[: self.max_locations].tolist(), visits.tolist(), strict=False):
                path = _path(context, int(primitives.node[row]), context.scene.primitive_label(row), visit)
                length = None if primitives.length is None else int(primitives.length[row])
                spots.append(_Spot(int(primitives.position[row]), path, length))
        return count, sorted(spots, key=lambda spot: spot.position)[: self.max_locations]


def _visits_of(fault: Fault) -> Array:
    """One for each of its primitives. -1 stands for the first visit to the primitive's node."""
    if fault.visits is not None:
        return fault.visits
    return np.full(0 if fault.primitives is None else len(fault.primitives), -1)


def _first_position(fault: Fault, context: RuleContext | None) -> int:
    if context and fault.primitives is not None:
        return int(context.scene.primitives.position[fault.primitives.min()])
    return min(place.position or 0 for place in fault.places)


def _place_path(context: RuleContext | None, place: Place) -> str:
    if context is None or place.node is None:
        return place.label
    return _path(context, place.node, place.label)


def _path(context: RuleContext, node: int, label: str, visit: int = -1) -> str:
    return "/".join(filter(None, [context.node_path(node, visit), label]))


def _without_ignored_nodes(is_ignored: NodeTest, faults: Iterable[Fault], context: RuleContext) -> Iterator[Fault]:
    """The faults without their places at ignored nodes."""
    scene = context.scene
    for fault in faults:
        places = tuple(place for place in fault.places if not is_ignored(_place_path(context, place)))
        rows, visits = fault.primitives, fault.visits
        if rows is not None:
            uses = zip(scene.primitives.node[rows].tolist(), rows.tolist(), _visits_of(fault).tolist(), strict=True)
            paths = (_path(context, node, scene.primitive_label(row), visit) for node, row, visit in uses)
            kept = np.array([not is_ignored(path) for path in paths], bool)
            rows = rows[kept] if kept.any() else None
            if visits is not None:
                visits = visits[kept]
        if places or rows is not None:
            yield fault.model_copy(update={"places": places, "primitives": rows, "visits": visits})
