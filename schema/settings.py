"""What a settings file may say. docs/settings.md explains each key."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictStr, field_validator

from .findings import Severity
from .frozen import Frozen

Profile = Literal["default", "strict", "cdb"]
FailOn = Literal["error", "warning", "note", "never"]
DEFAULT_TEXT_ENCODING = "latin-1"  # which keeps every byte


class SettingsError(ValueError):
    """The settings, the flags or a baseline cannot be used, so nothing can be checked."""


def _plain_word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _with_slashes(text: str) -> str:
    if any(character < " " for character in text):
        raise ValueError(f"{text!r} holds a control character: in double quotes, \\ starts an escape, so write /")
    if not text.strip():
        raise ValueError("it is empty")
    return text.strip().replace("\\", "/")


def _text_encoding(name: str) -> str:
    sample = "Maps/a b_1.rgb"
    try:
        keeps_ascii = sample.encode().decode(name, "replace") == sample
    except (LookupError, ValueError):
        raise ValueError(f'"{name}" is no text encoding that Python knows; try one like "cp1251" or "utf-8"') from None
    if not keeps_ascii:
        raise ValueError(f'"{name}" does not read ASCII as ASCII, so OpenFlight cannot be stored in it')
    return name


_Word = BeforeValidator(_plain_word)
_Name = Annotated[StrictStr, _Word]
_Path = Annotated[StrictStr, AfterValidator(_with_slashes)]
_Number = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]


class Settings(Frozen):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))

    profile: Annotated[Profile, _Word] = "default"
    select: tuple[_Name, ...] | None = None
    extend_select: tuple[_Name, ...] = ()
    ignore: tuple[_Name, ...] = ()
    severity: dict[_Name, Annotated[Severity, _Word]] = {}
    thresholds: dict[_Name, dict[_Name, _Number]] = {}
    per_file_ignores: dict[_Path, tuple[_Name, ...]] = {}
    per_node_ignores: dict[_Path, tuple[_Name, ...]] = {}
    exclude: tuple[_Path, ...] = ()
    search_paths: tuple[_Path, ...] = ()
    remap: dict[_Path, _Path] = {}
    text_encoding: Annotated[_Name, AfterValidator(_text_encoding)] = DEFAULT_TEXT_ENCODING
    fail_on: Annotated[FailOn, _Word] = "error"
    baseline: _Path | None = None

    @field_validator("per_file_ignores", "per_node_ignores")
    @classmethod
    def _only_patterns(cls, table: dict[str, Any]) -> dict[str, Any]:
        for key in table:
            if key in ("select", "extend-select", "ignore"):
                raise ValueError(f"{key} stands below it, and so is taken for a pattern; move it above the first table")
            if key.startswith("!"):
                raise ValueError(f'"{key}": only `exclude` takes a pattern that starts with !')
        return table
