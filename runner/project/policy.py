"""Turning settings into what the loader and the rule engine need for one file."""

from functools import cache

from ...loader.loading import Loader
from ...rules import RULES, named, selected
from ...rules.engine.engine import NodeTest, Policy
from ...rules.engine.profiles import rules_of
from ...schema.settings import Settings, SettingsError
from ...schema.wording import listed, nearest
from .names import relative_name
from .patterns import matcher
from .project import Config, Project
from .search import resolver_for
from .settings_file import in_file


def loader_for(project: Project) -> Loader:
    return Loader(resolver_for(project))


def rules_for(project: Project, config: Config, file: str | None) -> list[str]:
    """Those that run on one file, or else on any that the settings do not single out."""
    return list((general_policy(config) if file is None else policy_for(project, file)).rules)


def policy_for(project: Project, file: str) -> Policy:
    config = project.config_of(file)
    settings, policy = config.settings, general_policy(config)
    if not (settings.per_file_ignores or settings.per_node_ignores):
        return policy
    name = relative_name(file, config.folder)
    named_here = (rules for pattern, rules in settings.per_file_ignores.items() if matcher(pattern)(name))
    ignored = policy.ignored.union(*map(selected, named_here))
    rules = tuple(rule for rule in policy.rules if rule not in ignored)
    return policy._replace(rules=rules, ignored=ignored, ignored_nodes=_ignored_nodes(settings, name))


@cache
def general_policy(config: Config) -> Policy:
    """Raises SettingsError for a name that no rule has, wherever in the settings it stands."""
    try:
        _check_names(config.stated)
    except SettingsError as error:
        raise in_file(config.file, str(error)) from None
    settings = config.settings
    rules = rules_of(settings.profile) if settings.select is None else selected(settings.select)
    rules |= selected(settings.extend_select)
    # A flag wins over the file's `ignore`, but not over another flag.
    ignored = selected(settings.ignore) - selected(config.flags.extend_select) | selected(config.flags.ignore)
    severities = {name: rule.severity for name, rule in RULES.items()}
    for name in sorted(settings.severity, key=lambda name: (name in RULES, name != "all")):  # the narrowest wins
        severities |= dict.fromkeys(selected([name]), settings.severity[name])
    return Policy(tuple(sorted(rules - ignored)), frozenset(ignored), severities, settings.thresholds, {})


def _check_names(settings: Settings) -> None:
    ignores = settings.per_file_ignores.items(), settings.per_node_ignores.items()
    selected([*(settings.select or ()), *settings.extend_select, *settings.ignore, *settings.severity])
    for pattern, rules in (pair for pairs in ignores for pair in pairs):
        matcher(*pattern.split("::"))
        selected(rules)
    for name, thresholds in settings.thresholds.items():
        known = list(named(name).thresholds)
        for threshold in thresholds:
            if threshold not in known:
                meant = nearest(threshold, known)
                hint = f'did you mean "{meant}"?' if meant else f"it has {listed(known) or 'none'}"
                raise SettingsError(f'rule {name} has no threshold named "{threshold}"; {hint}')


def _ignored_nodes(settings: Settings, file: str) -> dict[str, NodeTest]:
    patterns: dict[str, list[str]] = {}
    for key, rules in settings.per_node_ignores.items():
        files, _, nodes = key.rpartition("::")
        if not files or matcher(files)(file):
            for rule in selected(rules):
                patterns.setdefault(rule, []).append(nodes.rstrip("/"))
    return {rule: matcher(*some) for rule, some in patterns.items()}
