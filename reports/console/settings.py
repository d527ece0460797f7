"""The settings in force for a file, each with where it comes from."""

import json
import re
from typing import Any, TextIO

from ...schema.wording import counted, listed
from .terminal import Line, write_lines

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_WIDEST = 72  # a longer line does not push the other lines' sources out


def write_settings(found: dict[str, Any], out: TextIO) -> None:
    files = ", which extends ".join(found["files"]) or "no settings file"
    lines: list[Line] = [[(found["path"], "bold"), (f" is checked under {files}.", "")], []]
    texts = [f"{'.'.join(map(_key, row['key']))} = {_value(row['value'])}" for row in found["settings"]]
    width = max((len(text) for text in texts if len(text) <= _WIDEST), default=0)
    for text, row in zip(texts, found["settings"], strict=True):
        lines.append([(f"{text:{width}}", ""), (f"  # from {row['from']}", "dim")])
    lines += [[], [(f"That selects {counted(len(found['rules']), 'rule')}; --format json lists them.", "")]]
    if found["skipped_plugins"]:
        lines.append([(f"The rules of {listed(found['skipped_plugins'])} run only with --allow-plugins.", "yellow")])
    if found["excluded"]:
        lines.append([("It is excluded, so it is checked only if it is named.", "yellow")])
    write_lines(lines, out)


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else _value(name)


def _value(value: object) -> str:
    """As TOML spells it."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(name)} = {_value(item)}" for name, item in value.items()) + " }"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False)
