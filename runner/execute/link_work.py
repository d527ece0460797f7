"""A worker's part in the rules that look at several files: summaries before they run, and findings afterwards."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...rules import RULES
from ...rules.engine.context import RuleContext
from ...rules.engine.engine import FileEngine, Policy
from ...schema.faults import Fault, LoadError, Place
from ...schema.findings import INTERNAL_ERROR, Finding

_COLUMNS = ("primitives", "visits", "faces")
_WITH_A_SCOPE = [rule for rule in RULES.values() if rule.scope]


def link_rules(policy: Policy, context: RuleContext) -> dict[str, dict[str, float]]:
    """Those that are on for a file, with their thresholds. A rule is off until all of them are set."""
    found: dict[str, dict[str, Any]] = {}
    for rule in _WITH_A_SCOPE:
        if rule.name in policy.rules and context.origin in rule.formats:
            found[rule.name] = {**rule.thresholds, **policy.thresholds.get(rule.name, {})}
    return {name: thresholds for name, thresholds in found.items() if None not in thresholds.values()}


def link_summaries(
    rules: Iterable[str], context: RuleContext, wanted_nodes: Sequence[str], is_alone: bool
) -> dict[str, list[Any]]:
    """What stops a summary is kept in its place, and is reported only if the rule comes to need it."""
    summaries: dict[str, list[Any]] = {}
    for name in rules:
        scope = RULES[name].scope
        if scope and not (is_alone and scope.between_files):
            try:
                summaries[name] = [scope.summarise(context, wanted_nodes), None, scope.between_files]
            except Exception as error:
                summaries[name] = [None, stopping_fault(name, error), scope.between_files]
    return summaries


def stopping_fault(rule: str, error: Exception) -> dict[str, Any]:
    """For a limit or a bug that a rule met."""
    if isinstance(error, LoadError):
        limit = error.faults[0]
        cause, message = f"{rule} {limit.cause}", f"{limit.message}, so {rule} could not finish"
        return values_of(limit.rule, Fault(cause=cause, message=message, help=limit.help, places=(Place(),)))
    if isinstance(error, MemoryError) or os.environ.get("SCENELINT_DEBUG"):
        raise error
    message = f"scenelint failed on this file: rule {rule}: {error!r}"
    help = "this is a bug; set SCENELINT_DEBUG=1 to see where"
    return values_of(INTERNAL_ERROR, Fault(cause=rule, message=message, help=help, places=(Place(),)))


def values_of(rule: str, fault: Fault) -> dict[str, Any]:
    """A fault as JSON can hold it."""
    values: dict[str, Any] = {"rule": rule, "cause": fault.cause, "message": fault.message, "help": fault.help}
    values["places"] = [place.model_dump(exclude_defaults=True) for place in fault.places]
    return values | {name: column.tolist() for name in _COLUMNS if (column := getattr(fault, name)) is not None}


def fault_from(values: dict[str, Any]) -> Fault:
    return Fault(
        **{name: values[name] for name in ("rule", "cause", "message", "help")},
        places=tuple(Place(**place) for place in values["places"]),
        **{name: np.array(values[name]) for name in _COLUMNS if name in values},
    )


def link_findings(faults: Iterable[dict[str, Any]], context: RuleContext, engine: FileEngine) -> list[Finding]:
    """With the file's own severities and ignored nodes, and the paths and positions of the places."""
    found = [fault_from(values) for values in faults]
    stopping = [fault for fault in found if not RULES[fault.rule].scope]
    rules = sorted({fault.rule for fault in found if RULES[fault.rule].scope})
    own_engine = replace(engine, policy=engine.policy._replace(rules=tuple(rules)))
    findings = own_engine.run(replace(context, link_faults=tuple(found))) if rules else []
    new = [each for each in findings if each.rule in (*rules, INTERNAL_ERROR)]  # the engine repeats a file's losses
    return new + engine.refused(LoadError(*stopping))
