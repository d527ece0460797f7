"""Turning settings into what the loader and the rule engine need for one file."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from ...loader.loading import Loader
from ...rules import RULES, Rule
from ...rules.engine.engine import NodeTest, Policy
from ...rules.engine.profiles import rules_of
from ...rules.engine.registry import members
from ...schema.findings import Severity
from ...schema.settings import Standard
from .config import Config
from .names import relative_name
from .patterns import matcher
from .plugin_rules import catalogue_of
from .project import Project
from .rule_names import check_flags, check_settings
from .search import resolver_for


def loader_for(project: Project) -> Loader:
    return Loader(resolver_for(project))


def rules_for(project: Project, config: Config, file: str | None) -> list[str]:
    """Those that run on one file, or else on any that the settings do not single out."""
    policy = general_policy(project, config) if file is None else policy_for(project, file)
    if file is None and config.entries_of("standard"):  # which may give any of them something to ask for
        return list(policy.rules)
    return [name for name in policy.rules if not _asks_for_nothing(policy.catalogue[name], policy)]


def _asks_for_nothing(rule: Rule, policy: Policy) -> bool:
    """Such a rule finds nothing, but a baseline must not take its known findings for fixed."""
    if rule.is_budget:
        return policy.thresholds.get(rule.name, {}).get("most", rule.thresholds["most"]) is None
    return rule.family == "standards" and not policy.standards


def policy_for(project: Project, file: str) -> Policy:
    config = project.config_of(file)
    policy = general_policy(project, config)
    if not config.has_patterns:
        return policy
    ignored = policy.ignored
    for _, (pattern,), names, layer in config.entries_of("per_file_ignores"):
        if matcher(pattern)(relative_name(file, layer.folder)):
            ignored |= _members(names, policy.catalogue)
    rules = tuple(rule for rule in policy.rules if rule not in ignored)
    policy = policy._replace(rules=rules, ignored=ignored, ignored_nodes=_ignored_nodes(config, file, policy.catalogue))
    return _under_standards(policy, config, [entry.value for entry in config.standards_for(file)])


@lru_cache(maxsize=256)
def general_policy(project: Project, config: Config) -> Policy:
    """Raises SettingsError for a name that no rule has, wherever in the settings it stands."""
    catalogue, settings = catalogue_of(config.plugins), config.settings
    check_settings(config)
    check_flags(project, config)
    rules = rules_of(settings.profile, catalogue) if settings.select is None else _members(settings.select, catalogue)
    ignored: set[str] = set()
    for entry in config.entries:  # `extend-select` wins over the `ignore` of an earlier layer, but not of its own
        if entry.field == "extend_select":
            rules |= _members(entry.value, catalogue)
            ignored -= _members(entry.value, catalogue)
        elif entry.field == "ignore":
            ignored |= _members(entry.value, catalogue)
    severities = {name: rule.severity for name, rule in catalogue.items()} | _stated_severities(config, catalogue)
    return Policy(tuple(sorted(rules - ignored)), frozenset(ignored), severities, settings.thresholds, {}, catalogue)


def rule_text(project: Project, name: str) -> dict[str, Any]:
    """For a report. One that is merged may have findings of a plugin that is not allowed here."""
    if name in RULES:
        return RULES[name].text
    for config in project.configs:
        if rule := catalogue_of(config.plugins).get(name):
            return rule.text
    explanation = f"`scenelint explain {name} --allow-plugins` describes it, under the settings that name the plugin."
    return Rule(name, "house", "warning", "default", (), "A rule of a plugin.", explanation, lambda context: ()).text


def _members(names: Iterable[str], catalogue: Mapping[str, Rule]) -> set[str]:
    return {rule for name in names for rule in members(name, catalogue)}


def _stated_severities(config: Config, catalogue: Mapping[str, Rule]) -> dict[str, Severity]:
    stated = config.settings.severity
    severities: dict[str, Severity] = {}
    for name in sorted(stated, key=lambda name: (name in catalogue, name != "all")):  # the narrowest wins
        severities |= dict.fromkeys(members(name, catalogue), stated[name])
    return severities


def _ignored_nodes(config: Config, file: str, catalogue: Mapping[str, Rule]) -> dict[str, NodeTest]:
    patterns: dict[str, list[str]] = {}
    for _, (key,), names, layer in config.entries_of("per_node_ignores"):
        files, _, nodes = key.rpartition("::")
        if not files or matcher(files)(relative_name(file, layer.folder)):
            for rule in _members(names, catalogue):
                patterns.setdefault(rule, []).append(nodes.rstrip("/"))
    return {rule: matcher(*some) for rule, some in patterns.items()}


def _under_standards(policy: Policy, config: Config, standards: list[Standard]) -> Policy:
    """The tightest of their budgets holds. To break it is an error, like any other breach of a standard."""
    thresholds, budgets_from = dict(policy.thresholds), {}
    budgets = [(most, rule, standard.name) for standard in standards for rule, most in standard.budgets.items()]
    for most, rule, name in sorted(budgets, reverse=True):
        thresholds[rule] = {**thresholds.get(rule, {}), "most": most}
        budgets_from[rule] = name
    severities = policy.severities
    if budgets_from:
        errors: dict[str, Severity] = dict.fromkeys(budgets_from, "error")
        severities = {**severities, **errors, **_stated_severities(config, policy.catalogue)}
    return policy._replace(
        standards=tuple(standards), thresholds=thresholds, severities=severities, budgets_from=budgets_from
    )
