"""The standards that match no file, and so let everything pass."""

from contextlib import suppress

from ...loader.kinds import is_scene_file
from ...loader.resolve.storage import split
from ...schema.settings import SettingsError
from .discovery import files_below
from .layers import Entry
from .project import Project


def idle_standards(project: Project, checked: list[str]) -> list[tuple[str | None, str]]:
    """The settings file and the name of each. A check of a few files, as before a commit, need not meet them all."""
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


def _standards_of(project: Project, path: str) -> list[tuple[str | None, str]]:
    return [_key(entry) for entry in project.config_of(path).standards_for(path)]


def _key(entry: Entry) -> tuple[str | None, str]:
    return entry.layer.file, entry.value.name
