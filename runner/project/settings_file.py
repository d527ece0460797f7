"""Reading `scenelint.toml`, or the table `[tool.scenelint]` of a `pyproject.toml`."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...schema.settings import Settings, SettingsError, Standard
from ...schema.wording import listed, nearest
from .names import relative_name

FILE_NAMES = ("scenelint.toml", "pyproject.toml")
_KEYS = [str(field.alias) for field in Settings.model_fields.values()]
_STANDARD_KEYS = [str(field.alias) for field in Standard.model_fields.values()]
_WANTED = {
    "tuple_type": 'a list, as in ["a", "b"]',
    "dict_type": "a table",
    "string_type": "text in quotes",
    "model_type": "a table",
    "int_type": "a whole number, as in 3",
    "float_type": "a valid number, as in 1.5",
}
_DECIMAL_COMMA = re.compile(r"=\s*[-+]?\d+,\d")


def read_settings(file: str) -> Settings | None:
    """None for a `pyproject.toml` that says nothing of scenelint."""
    import tomllib  # late, as many runs have no settings

    shared = os.path.basename(file) == "pyproject.toml"
    try:
        data = Path(file).read_bytes()
        if shared and b"scenelint" not in data.replace(b"\0", b""):  # its faults are some other tool's business
            return None
        if b"\0" in data:  # UTF-16 without a byte order mark can pass for UTF-8
            raise UnicodeError
        text = data.decode("utf-8-sig")
        table = tomllib.loads(text)
        if shared:
            tools = table.get("tool")
            if not isinstance(tools, dict) or "scenelint" not in tools:
                return None
            table = tools["scenelint"]
        return Settings.model_validate(table)
    except OSError as error:
        raise in_file(file, f"it cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise in_file(file, "it is not UTF-8 text, as TOML must be; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise in_file(file, f"it is not valid TOML: {error}{_syntax_hint(str(error), text)}") from None
    except ValidationError as error:
        raise in_file(file, _complaint(error.errors()[0], table)) from None


def in_file(file: str | None, complaint: str) -> SettingsError:
    return SettingsError(f"{relative_name(file, os.getcwd())}: {complaint}" if file else complaint)


def _syntax_hint(error: str, text: str) -> str:
    line = re.search(r"at line (\d+)", error)
    if line and _DECIMAL_COMMA.search(text.split("\n")[int(line[1]) - 1]):
        return "; write a decimal point, not a comma"
    if "'\\r'" in error:
        return "; end lines with LF or CRLF"
    return "; write paths with /, not \\" if "\\" in error or "hex" in error else ""


def _complaint(error: Mapping[str, Any], table: Any) -> str:
    steps = [step for step in error["loc"] if isinstance(step, str) and step != "[key]"]
    if steps[:1] == ["standard"]:
        if len(steps) > 1:
            return _complaint_of_standard(error, steps[1:], table["standard"])
        if error["type"] != "value_error":
            return "each standard must be a table that starts with [[standard]], in double brackets"
    key = ".".join(steps) or "tool.scenelint"
    if error["type"] == "extra_forbidden":
        if key == "tool":
            return "only pyproject.toml has a [tool.scenelint] table; here the keys stand at the top"
        if key in _STANDARD_KEYS:
            return f"{key} belongs to a standard; put it below a line with [[standard]]"
        return _no_such_key(key, _KEYS)
    if len(steps) > 1 and steps[1] in _KEYS:
        return f"{steps[1]} stands below [{steps[0]}], and so belongs to it; move it above the first table"
    return _wrong_value(key, error)


def _complaint_of_standard(error: Mapping[str, Any], steps: list[str], standards: list[dict[str, Any]]) -> str:
    number, key = error["loc"][1], ".".join(steps)
    if key == "name":
        return f'standard {number + 1} needs a name, as in name = "vehicles"'
    if error["type"] != "extra_forbidden":
        complaint = _wrong_value(key, error)
    elif key == "thresholds":
        complaint = "a standard sets budgets, as in budgets = { too-many-triangles = 5000 }, and no thresholds"
    elif key in _KEYS:
        complaint = f"{key} stands below [[standard]], and so belongs to it; move it above the first table"
    else:
        complaint = _no_such_key(key, _STANDARD_KEYS)
    return f'standard "{standards[number]["name"]}": {complaint}'


def _no_such_key(key: str, keys: list[str]) -> str:
    meant = nearest(key, keys)
    hint = f'did you mean "{meant}"?' if meant else f"the keys are {listed(keys, len(keys))}"
    return f'there is no setting named "{key}"; {hint}'


def _wrong_value(key: str, error: Mapping[str, Any]) -> str:
    if error["type"] == "literal_error":
        return f"{key} must be {error['ctx']['expected']}, not {error['input']!r}"
    if error["type"] in _WANTED:
        return f"{key} must be {_WANTED[error['type']]}, not {error['input']!r}"
    return f"{key}: {error['msg'].removeprefix('Value error, ')}"
