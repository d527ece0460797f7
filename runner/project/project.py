"""Where a run's project starts, and which settings hold for each folder in it."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from ...loader.resolve.storage import is_container, on_disk
from ...schema.findings import SEVERITIES, Severity
from ...schema.settings import DEFAULT_TEXT_ENCODING, FailOn, Profile, Settings, SettingsError
from .digests import digest_of
from .names import absolute, as_on_disk, is_below, relative_name
from .patterns import matcher
from .settings_file import FILE_NAMES, in_file, read_settings

# It separates folders. Outside Windows it may also be the escape of a special character.
_BACKSLASH = re.compile(r"\\" if os.name == "nt" else r"\\(?![][*?!# ])")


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


@dataclass(frozen=True, eq=False)
class Config:
    """One file's settings, under the flags."""

    stated: Settings
    flags: Flags
    folder: str  # that its paths and patterns start from
    file: str | None = None

    @cached_property
    def settings(self) -> Settings:
        flags, stated = self.flags, self.stated
        changes: dict[str, Any] = {
            "profile": flags.profile or stated.profile,
            "select": flags.select or (None if flags.profile else stated.select),
            "extend_select": flags.extend_select + (() if flags.select else stated.extend_select),
            "ignore": flags.ignore if flags.select else stated.ignore + flags.ignore,
            "search_paths": (*map(_absolute, flags.search_paths), *stated.search_paths),
            "fail_on": flags.fail_on or stated.fail_on,
        }
        if flags.baseline or flags.no_baseline:
            changes["baseline"] = flags.baseline and _absolute(flags.baseline)
        return stated.model_copy(update=changes)

    @cached_property
    def digest(self) -> str:
        """Of all that can change a finding, but for where files are looked for. It holds no absolute path."""
        stated, flags = self.stated, self.flags
        left_out = ("fail_on", "baseline", "exclude", "search_paths", "remap")
        said = {name: value for name, value in vars(self.settings).items() if name not in left_out}
        return digest_of(said, stated.select, stated.extend_select, stated.ignore, flags.ignore, flags.extend_select)

    def fails(self, severity: Severity) -> bool:
        fail_on = self.settings.fail_on
        return fail_on != "never" and SEVERITIES.index(severity) <= SEVERITIES.index(fail_on)

    def path(self, text: str) -> str:
        return os.path.normpath(os.path.join(self.folder, os.path.expanduser(text)))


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
        start = _common_folder(self.paths) or self.cwd
        fallback = self._named() if flags.config else self._at_or_above(start) or self._at_or_above(self.cwd)
        self.fallback = fallback or Config(Settings(), flags, self.cwd)
        marked = next((each for each in _upwards(start) if os.path.exists(os.path.join(each, ".git"))), None)
        marked = marked or self._outermost_settings(start)
        self.is_marked = marked is not None
        self.root = marked or (self.cwd if is_below(start, self.cwd) and not _is_home_or_top(self.cwd) else start)

    def __getstate__(self) -> dict[str, Any]:
        """A worker gets the project with each batch, and needs no list of all its files."""
        return vars(self) | {"paths": [], "_of_file": {}}

    @property
    def settings_files(self) -> set[str]:
        return {config.file for config in self._configs if config.file}

    @property
    def warnings(self) -> list[str]:
        """No errors, since a folder of textures may be mounted on only some machines."""
        return [
            str(in_file(config.file, f"the folder {folder} does not exist"))
            for config in self._configs
            for folder in (*config.stated.search_paths, *config.stated.remap.values())
            if not is_container(config.path(folder))
        ]

    @property
    def is_known(self) -> bool:
        """False if the root is merely the folder above some scattered paths, which may be the whole disk."""
        return self.is_marked or (self.root == self.cwd and not _is_home_or_top(self.cwd))

    @property
    def is_checked_whole(self) -> bool:
        """Whether every scene below the root is an input. Ask it after the inputs have been listed."""
        has_exclusions = self.excluded_by_flags or any(config.stated.exclude for config in self._configs)
        return self.root in self.paths and not has_exclusions

    @property
    def _configs(self) -> list[Config]:
        """Those read so far."""
        return list(dict.fromkeys(filter(None, (self.fallback, *self._nearest.values()))))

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

    def excludes(self, path: str, is_folder: bool = False) -> bool:
        """The settings of every folder above it may exclude it."""
        suffix = "/" if is_folder else ""
        if self.excluded_by_flags and matcher(*self.excluded_by_flags)(relative_name(path, self.cwd) + suffix):
            return True
        config: Config | None = self.config_of(path)
        while config:
            patterns = config.stated.exclude
            if patterns and matcher(*patterns)(relative_name(path, config.folder) + suffix):
                return True
            config = self._outside(config)
        return False

    def _named(self) -> Config:
        file = _absolute(str(self.flags.config))
        if (settings := read_settings(file)) is None:
            raise in_file(file, "it has no [tool.scenelint] table")
        return Config(settings, self.flags, os.path.dirname(file), file)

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
                return Config(settings, self.flags, folder, file)
        return None

    def _outside(self, config: Config) -> Config | None:
        above = os.path.dirname(config.folder)
        return self._at_or_above(above) if config.file and above != config.folder else None

    def _outermost_settings(self, start: str) -> str | None:
        config = self.fallback
        if not (config.file and is_below(start, config.folder)):
            return None
        while outer := self._outside(config):
            config = outer
        return config.folder


def _absolute(path: str | Path) -> str:
    return as_on_disk(os.path.abspath(path))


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
