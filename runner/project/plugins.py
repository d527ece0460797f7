"""Finding the code of the plugins that settings name. `plugin_rules.py` runs it."""

import os
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from blake3 import blake3

from .layers import Entry
from .settings_file import in_file


class Plugin(NamedTuple):
    name: str  # as the settings spell it
    file: str | None  # None for an installed module
    digest: str  # of its code
    named_in: str | None  # the settings file


def find_plugins(entries: Iterable[Entry]) -> tuple[Plugin, ...]:
    """Each once, though a file and the one that it extends may both name it."""
    found: dict[str, Plugin] = {}
    for entry in entries:
        for name in entry.value:
            file = entry.layer.path(name) if name.lower().endswith(".py") else None
            plugin = Plugin(name, file, "", entry.layer.file)
            found.setdefault(os.path.realpath(file) if file else name, plugin._replace(digest=digest_of_code(plugin)))
    return tuple(found.values())


def digest_of_code(plugin: Plugin) -> str:
    """Of a file, or of all the Python files in the top package of a module."""
    if plugin.file and not os.path.isfile(plugin.file):
        raise in_file(plugin.named_in, f"plugins: there is no file {plugin.name}")
    hasher = blake3()
    try:
        for file in [Path(plugin.file)] if plugin.file else _files_of_package(plugin):
            hasher.update(file.read_bytes() + b"\0")
    except OSError as error:
        raise in_file(plugin.named_in, f"plugins: {plugin.name} cannot be read: {error.strerror}") from None
    return hasher.hexdigest(16)


def _files_of_package(plugin: Plugin) -> list[Path]:
    try:
        spec = find_spec(plugin.name.partition(".")[0])  # which imports nothing, for a name without a dot
    except ValueError:
        spec = None
    if spec is None:
        raise in_file(plugin.named_in, f"plugins: no module named {plugin.name} is installed; a file must end in .py")
    if spec.submodule_search_locations:
        return [file for folder in spec.submodule_search_locations for file in sorted(Path(folder).rglob("*.py"))]
    return [Path(spec.origin)] if spec.has_location and spec.origin else []
