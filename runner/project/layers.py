"""Settings laid over one another: the files that a settings file extends, that file, and then the flags."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...schema.settings import Settings
from .names import as_on_disk, relative_name
from .settings_file import in_file, read_settings

# A later layer adds to these. In any other, it replaces the value, or the entry of that name.
_LISTS = ("extend_select", "ignore", "exclude", "search_paths", "plugins")
_IGNORES = ("per_file_ignores", "per_node_ignores")
# What a key discards of the earlier layers, beside its own value.
_DISCARDS = {"profile": ("select",), "select": ("extend_select", "ignore")}


class Layer(NamedTuple):
    settings: Settings
    folder: str  # that its paths and patterns start from
    file: str | None = None

    def path(self, text: str) -> str:
        return os.path.normpath(os.path.join(self.folder, os.path.expanduser(text)))


class Entry(NamedTuple):
    """A setting, or one part of a table, as a layer states it."""

    field: str
    names: tuple[str, ...]  # its keys within the table
    value: Any
    layer: Layer


def with_bases(settings: Settings, file: str) -> tuple[Layer, ...]:
    """A file's layer, after those of the files that it extends."""
    layers = [Layer(settings, os.path.dirname(file), file)]
    seen = {os.path.realpath(file): file}
    while (named := layers[-1].settings.extend) is not None:
        holder, base = layers[-1].file, as_on_disk(layers[-1].path(named))
        if not os.path.isfile(base):
            raise in_file(holder, f"extend: there is no file {named}")
        if os.path.realpath(base) in seen:
            chain = " extends ".join(relative_name(each, os.getcwd()) for each in (*seen.values(), base))
            raise in_file(holder, f"extend leads round in a loop: {chain}")
        seen[os.path.realpath(base)] = base
        if (inherited := read_settings(base)) is None:
            raise in_file(holder, f"extend: {named} has no [tool.scenelint] table")
        layers.append(Layer(inherited, os.path.dirname(base), base))
    return tuple(reversed(layers))


def entries_in_force(layers: Iterable[Layer]) -> list[Entry]:
    """What no later layer has replaced, earliest first."""
    kept: list[Entry] = []
    for layer in layers:
        own = list(_entries_of(layer))
        discarded = {field for entry in own for field in _DISCARDS.get(entry.field, ())}
        replaced = {(entry.field, entry.names) for entry in own if entry.field not in (*_LISTS, *_IGNORES)}
        kept = [entry for entry in kept if entry.field not in discarded and (entry.field, entry.names) not in replaced]
        kept += own
    return kept


def merged(entries: Iterable[Entry]) -> Settings:
    """Its search paths, remapped folders and baseline are absolute. Its patterns may start from different folders."""
    values: dict[str, Any] = {}
    for field, names, value, layer in entries:
        if field == "search_paths":  # the latest layer's are searched first
            values[field] = (*map(layer.path, value), *values.get(field, ()))
        elif field == "baseline":
            values[field] = value and layer.path(value)
        elif field == "standard":
            values[field] = (*values.get(field, ()), value)
        elif field in _LISTS:
            values[field] = values.get(field, ()) + value
        elif names:
            table = values
            for name in (field, *names[:-1]):
                table = table.setdefault(name, {})
            table[names[-1]] = layer.path(value) if field == "remap" else value
        else:
            values[field] = value
    return Settings.model_construct(**values)


def _entries_of(layer: Layer) -> Iterator[Entry]:
    for field, value in vars(layer.settings).items():
        if field not in layer.settings.model_fields_set:
            continue
        if field == "standard":
            yield from (Entry(field, (standard.name,), standard, layer) for standard in value)
        elif field == "thresholds":
            for rule, thresholds in value.items():
                yield from (Entry(field, (rule, name), number, layer) for name, number in thresholds.items())
        elif isinstance(value, dict):
            yield from (Entry(field, (name,), item, layer) for name, item in value.items())
        else:
            yield Entry(field, (), value, layer)
