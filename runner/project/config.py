"""The settings that hold in one folder: those of a settings file and the files that it extends, under the flags."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...schema.findings import SEVERITIES, Severity
from ...schema.settings import FailOn, Profile, Settings
from .digests import digest_of
from .layers import Entry, Layer, entries_in_force, merged
from .names import as_on_disk, relative_name
from .patterns import is_selected
from .plugins import Plugin, find_plugins

# They say which files are checked and found, and what fails, but change no finding.
_NOT_IN_DIGEST = ("fail_on", "baseline", "exclude", "search_paths", "remap", "extend")
_WITH_PATTERNS = ("per_file_ignores", "per_node_ignores", "standard")


@dataclass(frozen=True)
class Flags:
    """What the command line says about settings. It wins over every file."""

    config: Path | None = None
    isolated: bool = False
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    search_paths: tuple[Path, ...] = ()
    fail_on: FailOn | None = None
    baseline: Path | None = None
    no_baseline: bool = False
    profile: Profile | None = None
    extend_select: tuple[str, ...] = ()
    allow_plugins: bool = False

    def as_settings(self) -> Settings:
        """Without `exclude`, whose patterns start from the working directory."""
        given: dict[str, Any] = {
            "profile": self.profile,
            "select": self.select,
            "extend_select": self.extend_select,
            "ignore": self.ignore,
            "search_paths": tuple(map(absolute_on_disk, self.search_paths)),
            "fail_on": self.fail_on,
        }
        stated = {field: value for field, value in given.items() if value}
        if self.baseline or self.no_baseline:
            stated["baseline"] = self.baseline and absolute_on_disk(self.baseline)
        return Settings.model_construct(**stated)


@dataclass(frozen=True, eq=False)
class Config:
    layers: tuple[Layer, ...]  # the last is the settings file itself
    flags: Flags

    @property
    def folder(self) -> str:
        return self.layers[-1].folder

    @property
    def file(self) -> str | None:
        return self.layers[-1].file

    @cached_property
    def entries(self) -> list[Entry]:
        """Those of the flags have a layer without a file."""
        return entries_in_force([*self.layers, Layer(self.flags.as_settings(), self.folder)])

    @cached_property
    def settings(self) -> Settings:
        return merged(self.entries)

    @cached_property
    def has_patterns(self) -> bool:
        """Whether a file's rules depend on its path."""
        return any(entry.field in _WITH_PATTERNS for entry in self.entries)

    @cached_property
    def plugins(self) -> tuple[Plugin, ...]:
        """Those that may run. Nothing else leads to a plugin's code, so the flag is heeded here alone."""
        return find_plugins(self.entries_of("plugins")) if self.flags.allow_plugins else ()

    @property
    def skipped_plugins(self) -> tuple[str, ...]:
        return () if self.flags.allow_plugins else tuple(dict.fromkeys(self.settings.plugins))

    @cached_property
    def digest(self) -> str:
        """Of all that can change a finding, but for where files are looked for. It holds no absolute path."""
        said: list[object] = [(plugin.name, plugin.digest) for plugin in self.plugins]
        # Layer by layer, and with what is replaced: settings whose digest is in the cache are taken to be valid.
        for settings, folder, _ in (*self.layers, Layer(self.flags.as_settings(), self.folder)):
            said.append({field: value for field, value in vars(settings).items() if field not in _NOT_IN_DIGEST})
            said.append(sorted(settings.model_fields_set.difference(_NOT_IN_DIGEST)))
            if settings.model_fields_set.intersection(_WITH_PATTERNS):
                said.append(relative_name(folder, self.folder))
        return digest_of(*said)

    def entries_of(self, field: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.field == field]

    def standards_for(self, file: str) -> list[Entry]:
        """Each entry's value is a `Standard`."""
        standards = self.entries_of("standard")
        return [entry for entry in standards if is_selected(file, entry.layer.folder, entry.value.files)]

    def fails(self, severity: Severity) -> bool:
        fail_on = self.settings.fail_on
        return fail_on != "never" and SEVERITIES.index(severity) <= SEVERITIES.index(fail_on)

    def path(self, text: str) -> str:
        return self.layers[-1].path(text)


def absolute_on_disk(path: str | Path) -> str:
    return as_on_disk(os.path.abspath(path))
