"""Running rules on a scene, and folding the faults that they yield into findings."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...schema.faults import Fault, LoadError
from ...schema.findings import INTERNAL_ERROR, PLUGIN_FAILED, Finding, Location, Severity
from ...schema.fixes import Fix
from ...schema.formats import Format
from ...schema.settings import Standard
from ...schema.stages import Stages, finished
from ...schema.wording import listed
from .context import RuleContext
from .fixable import fix_for
from .locations import path_of, place_path, spots_of, start_of_file
from .registry import PRECONDITIONS, RULES, Rule

NodeTest = Callable[[str], bool]

_RULES_IN_A_STAGE = 4  # most have nothing to look at in a small file, and take less time than a pause


class Policy(NamedTuple):
    """What the settings come to for one file. The mappings are by rule."""

    rules: tuple[str, ...]  # none of them ignored
    ignored: frozenset[str]
    severities: Mapping[str, Severity]
    thresholds: Mapping[str, Mapping[str, float]]
    ignored_nodes: Mapping[str, NodeTest]
    catalogue: Mapping[str, Rule] = RULES  # with the plugins' rules
    standards: tuple[Standard, ...] = ()
    budgets_from: Mapping[str, str] = {}  # the name of the standard that sets each budget

    def faults(self, rule: str, context: RuleContext) -> Iterable[Fault]:
        context.standards, entry = self.standards, self.catalogue[rule]
        if context.origin in entry.formats:
            faults = entry.check(context, **self.thresholds.get(rule, {}))
        else:
            # A mistake in a rule's formats must not hide what a loader saw.
            faults = context.loader_faults(rule)
        if rule in self.budgets_from:
            whose = f' in standard "{self.budgets_from[rule]}"'
            faults = (fault.model_copy(update={"message": fault.message + whose}) for fault in faults)
        if rule in self.ignored_nodes:
            return _without_ignored_nodes(self.ignored_nodes[rule], faults, context)
        return faults


def internal_error(format: Format, what: str, cause: str = "") -> Finding:
    place = format.locate(start_of_file(format))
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
        return finished(self.stages_of(context))

    def stages_of(self, context: RuleContext) -> Stages[list[Finding]]:
        """Neither a limit nor a bug that one rule meets stops the others."""
        findings: list[Finding] = []
        limits: dict[tuple[str, str], _Limit] = {}  # by what a fingerprint holds: rule and cause
        for number, rule in enumerate(self._rules_to_run(context)):
            if number % _RULES_IN_A_STAGE == 0:
                yield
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

    def _rules_to_run(self, context: RuleContext) -> tuple[str, ...]:
        """Those that have something to look at."""
        rules = self.policy.rules
        if not context.scene.source.complete:
            of_losses = (fault.rule for fault in context.scene.losses if fault.rule not in self.policy.ignored)
            rules = tuple(dict.fromkeys((*rules, *of_losses)))
        context.standards = self.policy.standards
        idle_families = tuple(family for family, is_met in PRECONDITIONS.items() if not is_met(context))
        return _not_idle(rules, context.origin, tuple(context.recorded_faults), idle_families)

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
            count, spots = spots_of(same, context, self.format, self.max_locations)
            is_fixable = context and any(isinstance(fix_for(fault, context.scene), Fix) for fault in same)
            yield Finding(
                rule=rule,
                cause=cause,
                severity="error" if cause == PLUGIN_FAILED else self.policy.severities[rule],
                node=spots[0].node,
                length=spots[0].length,
                count=count,
                locations=tuple(spot.location(self.format) for spot in spots),
                message=same[0].message,
                help=same[0].help,
                fix=self.policy.catalogue[rule].fix if is_fixable else None,
                plugin_failed=cause == PLUGIN_FAILED,
                **self.format.locate(spots[0].position),
            )


@lru_cache(maxsize=256)
def _not_idle(
    rules: tuple[str, ...], origin: str, recorded: tuple[str, ...], idle_families: tuple[str, ...]
) -> tuple[str, ...]:
    """A plugin's rules are among them."""

    def has_work(rule: Rule) -> bool:
        return rule.reads_scene and origin in rule.formats and rule.family not in idle_families

    return tuple(name for name in rules if name in recorded or name not in RULES or has_work(RULES[name]))


def _first_position(fault: Fault, context: RuleContext | None) -> int:
    if context and fault.primitives is not None:
        return int(context.scene.primitives.position[fault.primitives.min()])
    return min(place.position or 0 for place in fault.places)


def _without_ignored_nodes(is_ignored: NodeTest, faults: Iterable[Fault], context: RuleContext) -> Iterator[Fault]:
    """The faults without their places at ignored nodes."""
    scene = context.scene
    for fault in faults:
        places = tuple(place for place in fault.places if not is_ignored(place_path(context, place)))
        columns = dict.fromkeys(("primitives", "visits", "faces", "other_faces"))
        if (rows := fault.primitives) is not None:
            visits = np.full(len(rows), -1) if fault.visits is None else fault.visits
            uses = zip(scene.primitives.node[rows].tolist(), rows.tolist(), visits.tolist(), strict=True)
            paths = (path_of(context, node, scene.primitive_label(row), visit) for node, row, visit in uses)
            kept = np.array([not is_ignored(path) for path in paths], bool)
            for name in columns:
                if kept.any() and getattr(fault, name) is not None:
                    columns[name] = getattr(fault, name)[kept]
        if places or columns["primitives"] is not None:
            yield fault.model_copy(update={"places": places, **columns})
