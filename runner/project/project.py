"""Where a run's project starts, and which settings hold for each folder in it."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from ...loader.resolve.storage import is_container, on_disk
from ...schema.settings import DEFAULT_TEXT_ENCODING, Profile, Settings, SettingsError
from .config import Config, Flags, absolute_on_disk
from .layers import Layer, with_bases
from .names import absolute, as_on_disk, is_below, relative_name
from .patterns import matcher
from .settings_file import FILE_NAMES, in_file, read_settings

__all__ = ["Config", "Flags", "Project"]

# It separates folders. Outside Windows it may also be the escape of a special character.
_BACKSLASH = re.compile(r"\\" if os.name == "nt" else r"\\(?![][*?!# ])")


class Project:
    def __init__(self, paths: Iterable[Path], flags: Flags) -> None:
        if flags.config and flags.isolated:
            raise SettingsError("a settings file cannot be both named and ruled out")
        if flags.profile not in (None, *get_args(Profile)):
            raise SettingsError(f'there is no profile named "{flags.profile}"')
        self.flags, self.cwd = flags, as_on_disk(os.getcwd())
        self.paths = [absolute(str(path), self.cwd) for path in paths]
        self.excluded_by_flags = [_flag_pattern(each, self.cwd) for each in flags.exclude]
        self._nearest: dict[str, Config | None] = {}
        self._of_file: dict[str, Config] = {}
        self.standard_warnings: list[str] = []  # which a check leaves here
        start = _common_folder(self.paths) or self.cwd
        fallback = self._named() if flags.config else self._at_or_above(start) or self._at_or_above(self.cwd)
        self.fallback = fallback or Config((Layer(Settings.model_construct(), self.cwd),), flags)
        marked = next((each for each in _upwards(start) if os.path.exists(os.path.join(each, ".git"))), None)
        marked = marked or self._outermost_settings(start)
        self.is_marked = marked is not None
        self.root = marked or (self.cwd if is_below(start, self.cwd) and not _is_home_or_top(self.cwd) else start)

    def __getstate__(self) -> dict[str, Any]:
        """A worker gets the project with each batch, and needs no list of all its files."""
        return vars(self) | {"paths": [], "_of_file": {}}

    @property
    def settings_files(self) -> set[str]:
        """With those that they extend, and their plugins."""
        plugins = {layer.path(name) for layer in self._layers for name in layer.settings.plugins}
        return plugins.union(layer.file for layer in self._layers if layer.file)

    @property
    def warnings(self) -> list[str]:
        """No errors, since a folder of textures may be mounted on only some machines."""
        absent = [
            str(in_file(layer.file, f"the folder {folder} does not exist"))
            for layer in self._layers
            for folder in (*layer.settings.search_paths, *layer.settings.remap.values())
            if not is_container(layer.path(folder))
        ]
        return absent + self.plugin_warnings + self.standard_warnings

    @property
    def plugin_warnings(self) -> list[str]:
        return [
            str(in_file(layer.file, f"plugin {name} did not run; if you trust it, add --allow-plugins"))
            for layer in self._layers
            for name in layer.settings.plugins
            if not self.flags.allow_plugins
        ]

    @property
    def is_known(self) -> bool:
        """False if the root is merely the folder above some scattered paths, which may be the whole disk."""
        return self.is_marked or (self.root == self.cwd and not _is_home_or_top(self.cwd))

    @property
    def is_checked_whole(self) -> bool:
        """Whether every scene below the root is an input. Ask it after the inputs have been listed."""
        has_exclusions = self.excluded_by_flags or any(config.settings.exclude for config in self.configs)
        return self.root in self.paths and not has_exclusions

    @property
    def configs(self) -> list[Config]:
        """Those read so far."""
        return list(dict.fromkeys(filter(None, (self.fallback, *self._nearest.values()))))

    @property
    def _layers(self) -> list[Layer]:
        return list({layer.file: layer for config in self.configs for layer in config.layers}.values())

    def config_in(self, folder: str) -> Config:
        return self._at_or_above(folder) or self.fallback

    def config_of(self, file: str) -> Config:
        if file not in self._of_file:
            self._of_file[file] = self.config_in(os.path.dirname(file))
        return self._of_file[file]

    def text_encoding_of(self, file: str) -> str:
        """A search for parents scans files that are not checked, and their settings must not stop the run."""
        try:
            return self.config_of(file).settings.text_encoding
        except SettingsError:
            return DEFAULT_TEXT_ENCODING

    def baseline_for(self, config: Config) -> str | None:
        """Settings that name no baseline keep that of the settings above them."""
        while config.settings.baseline is None and not self.flags.no_baseline and (outer := self._outside(config)):
            config = outer
        return config.settings.baseline and config.path(config.settings.baseline)

    def outer_configs(self, config: Config) -> Iterator[Config]:
        """Those of the folders above its own, nearest first."""
        while outer := self._outside(config):
            config = outer
            yield config

    def excludes(self, path: str, is_folder: bool = False) -> bool:
        """The settings of every folder above it may exclude it."""
        suffix = "/" if is_folder else ""
        if self.excluded_by_flags and matcher(*self.excluded_by_flags)(relative_name(path, self.cwd) + suffix):
            return True
        config: Config | None = self.config_of(path)
        while config:
            for layer in config.layers:
                patterns = layer.settings.exclude
                if patterns and matcher(*patterns)(relative_name(path, layer.folder) + suffix):
                    return True
            config = self._outside(config)
        return False

    def _named(self) -> Config:
        file = absolute_on_disk(str(self.flags.config))
        if (settings := read_settings(file)) is None:
            raise in_file(file, "it has no [tool.scenelint] table")
        return Config(with_bases(settings, file), self.flags)

    def _at_or_above(self, start: str) -> Config | None:
        if self.flags.isolated or self.flags.config:
            return None
        if start not in self._nearest:
            passed = []
            for folder in _upwards(start):
                if folder in self._nearest:
                    found = self._nearest[folder]
                    break
                passed.append(folder)
                if found := self._read(folder):
                    break
            self._nearest.update(dict.fromkeys(passed, found))
        return self._nearest[start]

    def _read(self, folder: str) -> Config | None:
        for file in (os.path.join(folder, name) for name in FILE_NAMES):
            if os.path.isfile(file) and (settings := read_settings(file)):
                return Config(with_bases(settings, file), self.flags)
        return None

    def _outside(self, config: Config) -> Config | None:
        above = os.path.dirname(config.folder)
        return self._at_or_above(above) if config.file and above != config.folder else None

    def _outermost_settings(self, start: str) -> str | None:
        config = self.fallback
        if not (config.file and is_below(start, config.folder)):
            return None
        return [config, *self.outer_configs(config)][-1].folder


def _flag_pattern(given: str, cwd: str) -> str:
    """An `--exclude` as a pattern from the working directory."""
    if os.path.isabs(given) and is_below(as_on_disk(given), cwd):
        return f"/{relative_name(as_on_disk(given), cwd)}"
    return _BACKSLASH.sub("/", given)


def _is_home_or_top(folder: str) -> bool:
    return folder in (os.path.expanduser("~"), os.path.dirname(folder))


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (above := os.path.dirname(folder)) != folder:
        folder = above
        yield folder


def _common_folder(paths: list[str]) -> str | None:
    try:
        common = os.path.commonpath(paths)
    except ValueError:  # there are none, or they are on several drives
        return None
    return common if os.path.isdir(common) else os.path.dirname(on_disk(common))
