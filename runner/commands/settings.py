"""The `settings` command: what is in force for one file and where each part comes from, or the JSON Schema."""

from collections.abc import Iterator
from typing import Any

from ...loader.resolve.storage import is_container
from ...rules import RULES
from ...schema.settings import Settings
from ..project.config import Config
from ..project.layers import Entry
from ..project.names import relative_name
from ..project.patterns import matcher
from ..project.policy import general_policy, policy_for
from ..project.project import Project

_ALWAYS_SHOWN = ("profile", "text_encoding", "fail_on")


def settings_in_force(project: Project) -> dict[str, Any]:
    """For the project's one path. Of a folder, it also lists the patterns that hold for only some of its files."""
    path = project.paths[0]
    file = None if is_container(path) else path
    config = project.config_of(file) if file else project.config_in(path)
    rules = list((policy_for(project, file) if file else general_policy(project, config)).rules)
    entries = [entry for entry in config.entries if entry.field != "extend" and _holds(entry, config, file)]
    for outer in project.outer_configs(config):  # these two keys carry over from further up
        shown = {entry.layer.file for entry in entries if entry.field == "exclude"}
        entries += [entry for entry in outer.entries_of("exclude") if entry.layer.file not in shown]
        if not any(entry.field == "baseline" for entry in entries):
            entries += outer.entries_of("baseline")
    rows = [row for entry in entries for row in _rows(entry, project)]
    stated = {entry.field for entry in entries}
    for field in _ALWAYS_SHOWN:
        if field not in stated:
            rows.append(_row([_key(field)], getattr(config.settings, field), "the default"))
    order = [_key(field) for field in Settings.model_fields]
    return {
        "path": relative_name(path, project.cwd),
        "files": [relative_name(layer.file, project.cwd) for layer in reversed(config.layers) if layer.file],
        "excluded": project.excludes(path, is_folder=not file),
        "settings": sorted(rows, key=lambda row: order.index(row["key"][0])),
        "rules": rules,
        "skipped_plugins": config.skipped_plugins,
    }


def _holds(entry: Entry, config: Config, file: str | None) -> bool:
    if file is None:
        return True
    if entry.field == "standard":
        return any(entry is each for each in config.standards_for(file))
    files = ""
    if entry.field == "per_file_ignores":
        files = entry.names[0]
    elif entry.field == "per_node_ignores":
        files = entry.names[0].rpartition("::")[0]
    return not files or matcher(files)(relative_name(file, entry.layer.folder))


def _rows(entry: Entry, project: Project) -> Iterator[dict[str, Any]]:
    key = [_key(entry.field), *entry.names]
    source = relative_name(entry.layer.file, project.cwd) if entry.layer.file else "the command line"
    if entry.field != "standard":
        yield _row(key, entry.value, source)
        return
    stated = entry.value.model_dump(by_alias=True, exclude_unset=True, exclude={"name"})
    for name, value in ({"files": entry.value.files} | stated).items():
        yield _row([*key, name], value, source)


def _row(key: list[str], value: object, source: str) -> dict[str, Any]:
    return {"key": key, "value": value, "from": source}


def _key(field: str) -> str:
    return field.replace("_", "-")


def json_schema() -> dict[str, Any]:
    """The built-in rules are offered for completion. Any other name is allowed too, as it may be a plugin's."""
    schema = Settings.model_json_schema()
    keys, standard = schema["properties"], schema["$defs"]["Standard"]["properties"]
    for field in (*keys.values(), *standard.values()):
        del field["title"]
        if "default" in field and field["default"] is None:  # TOML has no null
            del field["default"]
            field |= field.pop("anyOf")[0]
    names = ["all", *sorted({rule.family for rule in RULES.values()}), *sorted(RULES)]
    schema["$defs"]["RuleName"] = {"anyOf": [{"enum": names}, {"type": "string"}]}
    lists = [keys[key] for key in ("select", "extend-select", "ignore")]
    lists += [keys[key]["additionalProperties"] for key in ("per-file-ignores", "per-node-ignores")]
    for each in lists:
        each["items"] = {"$ref": "#/$defs/RuleName"}
    keys["severity"]["propertyNames"] = {"$ref": "#/$defs/RuleName"}
    number = standard["budgets"]["additionalProperties"]
    standard["budgets"]["properties"] = {name: number for name in sorted(RULES) if RULES[name].is_budget}
    keys["thresholds"]["properties"] = {
        name: {"type": "object", "properties": dict.fromkeys(rule.thresholds, number), "additionalProperties": False}
        for name, rule in sorted(RULES.items())
        if rule.thresholds
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "scenelint"}
