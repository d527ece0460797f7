"""Refusing settings and flags that name a rule or a threshold which does not exist."""

from collections.abc import Mapping

from ...rules import Rule, named, selected
from ...schema.settings import Settings, SettingsError
from ...schema.wording import listed, nearest
from .config import Config
from .patterns import matcher
from .plugin_rules import catalogue_of
from .project import Project
from .settings_file import in_file


def check_settings(config: Config) -> None:
    """A name that is not known may be that of a plugin's rule, so it passes while a plugin is skipped."""
    catalogue = catalogue_of(config.plugins)
    for settings, _, file in config.layers:
        try:
            _check_patterns(settings)
            _check_thresholds(settings, catalogue, may_be_unknown=bool(config.skipped_plugins))
            if not config.skipped_plugins:
                selected(_rules_named_in(settings), catalogue)
                _check_budgets(settings, catalogue)
        except SettingsError as error:
            raise in_file(file, str(error)) from None


def check_flags(project: Project, config: Config) -> None:
    """A flag holds for the whole run, so it may name a rule that only some of the run's settings have."""
    flags, configs = project.flags, [config, *project.configs]
    if names := (*flags.select, *flags.extend_select, *flags.ignore):
        catalogue = {name: rule for each in configs for name, rule in catalogue_of(each.plugins).items()}
        if not any(each.skipped_plugins for each in configs):
            selected(names, catalogue)


def _rules_named_in(settings: Settings) -> list[str]:
    names = [*(settings.select or ()), *settings.extend_select, *settings.ignore, *settings.severity]
    for rules in (*settings.per_file_ignores.values(), *settings.per_node_ignores.values()):
        names += rules
    return names


def _check_patterns(settings: Settings) -> None:
    tables = {"per-file-ignores": settings.per_file_ignores, "per-node-ignores": settings.per_node_ignores}
    for key, table in tables.items():
        for pattern in table:
            try:
                matcher(*pattern.split("::"))
            except SettingsError as error:
                raise SettingsError(f"{key}: {error}") from None


def _check_thresholds(settings: Settings, catalogue: Mapping[str, Rule], may_be_unknown: bool) -> None:
    for name, thresholds in settings.thresholds.items():
        if may_be_unknown and name not in catalogue:
            continue
        known = list(named(name, catalogue).thresholds)
        for threshold in thresholds:
            if threshold not in known:
                meant = nearest(threshold, known)
                hint = f'did you mean "{meant}"?' if meant else f"it has {listed(known) or 'none'}"
                raise SettingsError(f'rule {name} has no threshold named "{threshold}"; {hint}')


def _check_budgets(settings: Settings, catalogue: Mapping[str, Rule]) -> None:
    known = [name for name, rule in catalogue.items() if rule.is_budget]
    for standard in settings.standard:
        for name in standard.budgets:
            if name not in known:
                meant = nearest(name, known)
                hint = f'did you mean "{meant}"?' if meant else f"they are {listed(known, len(known))}"
                raise SettingsError(f'standard "{standard.name}": budgets: there is none named "{name}"; {hint}')
