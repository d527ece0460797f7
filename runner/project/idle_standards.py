"""The standards that let files pass: they match none, nearer settings hide them, or `select` leaves them out."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ...loader.kinds import is_scene_file
from ...loader.resolve.storage import split
from ...schema.settings import SettingsError
from .discovery import files_below
from .layers import Entry
from .names import relative_name
from .project import Config, Project
from .settings_file import in_file

_Key = tuple[str | None, str]  # a standard's settings file, and its name
_RULE_OF_KEY = {
    "units": "nonstandard-units",
    "required_nodes": "missing-required-node",
    "node_names": "nonstandard-node-name",
    "min_lods": "too-few-lods",
    "image_formats": "nonstandard-image-format",
}


class IdleStandards(NamedTuple):
    names: tuple[str, ...]  # of those that no file was checked against
    warnings: list[str]


def idle_standards(project: Project, checked: list[str], rules_for: Callable[[Config], list[str]]) -> IdleStandards:
    unmatched, hidden = _unmatched(project, checked), _hidden(project, checked)
    warnings = [
        in_file(file, f'standard "{name}" matches no file') for file, name in unmatched if (file, name) not in hidden
    ]
    for (file, name), config in hidden.items():
        nearer = relative_name(str(config.file), project.cwd)
        remedy = "use --config or `extend`, or leave that folder out of its `files`"
        warnings.append(in_file(file, f'standard "{name}" does not apply under {nearer}; {remedy}'))
    for file, name in (unselected := _unselected(project, checked, rules_for)):
        warnings.append(
            in_file(file, f'`select` has no rule of standard "{name}"; add "standards" and "budgets" to it')
        )
    applied = {key for path in checked for key in _standards_of(project, path)} if hidden else set()
    names = {name for _, name in (*unmatched, *unselected, *hidden.keys() - applied)}
    return IdleStandards(tuple(sorted(names)), list(map(str, warnings)))


def _unselected(project: Project, checked: list[str], rules_for: Callable[[Config], list[str]]) -> list[_Key]:
    """The flag `--select` is for one run, and meant."""
    is_run: dict[_Key, bool] = {}
    for config in dict.fromkeys(map(project.config_of, checked)):
        has_select = config.settings.select is not None and not project.flags.select
        for entry in config.entries_of("standard"):
            stated = entry.value.model_fields_set
            rules = {*entry.value.budgets, *(rule for key, rule in _RULE_OF_KEY.items() if key in stated)}
            is_left_out = has_select and rules and rules.isdisjoint(rules_for(config))
            is_run[_key(entry)] = is_run.get(_key(entry), False) or not is_left_out
    return [key for key, runs in is_run.items() if not runs]


def _hidden(project: Project, checked: list[str]) -> dict[_Key, Config]:
    """Those of settings further up that match a file, each with its own settings. A delivery may bring such."""
    by_config: dict[Config, list[str]] = {}
    for path in checked:
        by_config.setdefault(project.config_of(path), []).append(path)
    hidden: dict[_Key, Config] = {}
    for config, paths in by_config.items():
        own = {entry.value.name for entry in config.entries_of("standard")}
        for outer in project.outer_configs(config):
            for entry in (entry for path in paths for entry in outer.standards_for(path)):
                if entry.value.name not in own:
                    hidden.setdefault(_key(entry), config)
    return hidden


def _unmatched(project: Project, checked: list[str]) -> list[_Key]:
    """A check of a few files, as before a commit, need not meet them all."""
    configs = dict.fromkeys([project.fallback, *map(project.config_of, checked)])
    idle = dict.fromkeys(_key(entry) for config in configs for entry in config.entries_of("standard"))
    for path in checked:
        if not idle:
            break
        for key in _standards_of(project, path):
            idle.pop(key, None)
    is_delivery = project.flags.config or any(map(split, checked))
    if idle and not is_delivery and project.is_known and project.root not in project.paths:
        with suppress(SettingsError):  # of some other folder, which must not stop this run
            for path in files_below(project.root, project):
                if (keys := idle.keys() & _standards_of(project, path)) and is_scene_file(path):
                    idle = dict.fromkeys(key for key in idle if key not in keys)
                if not idle:
                    break
    return list(idle)


def _standards_of(project: Project, path: str) -> list[_Key]:
    return [_key(entry) for entry in project.config_of(path).standards_for(path)]


def _key(entry: Entry) -> _Key:
    return entry.layer.file, entry.value.name
