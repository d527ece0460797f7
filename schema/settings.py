"""What a settings file may say. docs/settings.md explains each key."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictStr, field_validator

from .findings import Severity
from .frozen import Frozen
from .patterns import NODE_KINDS, NodeKind, node_matcher, path_matcher
from .units import Units
from .wording import listed

Profile = Literal["default", "strict", "cdb"]
FailOn = Literal["error", "warning", "note", "never"]
DEFAULT_TEXT_ENCODING = "latin-1"  # which keeps every byte
MOST_LEVELS = 32  # of detail, that are counted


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


def _file_pattern(pattern: str) -> str:
    try:
        path_matcher(pattern)
    except ValueError:
        raise ValueError(f'the pattern "{pattern}" is not valid') from None
    return pattern


def _with_closed_brackets(pattern: str) -> str:
    """Git takes such a pattern to match nothing, and a standard would then let everything pass, or nothing."""
    if "[" in re.sub(r"\[[!^]?+.[^]]*]", "", pattern):
        raise ValueError(f'the pattern "{pattern}" has a [ that is not closed; write [[] for the bracket itself')
    return pattern


def _required_node(text: str) -> str:
    kind, colon, pattern = (part.strip() for part in text.partition(":"))
    if not colon or kind.lower() not in ("any", *NODE_KINDS):
        kinds = listed([*NODE_KINDS, "any"], len(NODE_KINDS) + 1, "or")
        raise ValueError(f'"{text}" must be KIND:PATTERN, as in "dof:turret", where KIND is {kinds}')
    node_matcher(_with_closed_brackets(pattern))
    return f"{kind.lower()}:{pattern}"


def _regular_expression(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f'"{text}" is not a valid regular expression: {error}') from None
    return text


def _suffix(text: str) -> str:
    if not re.fullmatch(r"\.?\w+", text):
        raise ValueError(f'"{text}" is not a suffix such as "rgb"')
    return text.removeprefix(".")


def _plugin(text: str) -> str:
    if not text.lower().endswith(".py") and not all(name.isidentifier() for name in text.split(".")):
        raise ValueError(f'"{text}" is neither a file that ends in .py nor the name of a module')
    return text


_Word = BeforeValidator(_plain_word)
_Name = Annotated[StrictStr, _Word]
_Path = Annotated[StrictStr, AfterValidator(_with_slashes)]
_Pattern = Annotated[_Path, AfterValidator(_file_pattern)]
_Number = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]


class _Table(Frozen):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))


class Standard(_Table):
    """What a team asks of some of its files."""

    name: StrictStr = Field(pattern=r"\S", description="Shown in its findings.")
    files: tuple[Annotated[_Pattern, AfterValidator(_with_closed_brackets)], ...] = Field(
        default=("*",), description="Patterns of the files that it applies to. One that starts with ! is an exception."
    )
    units: Annotated[Units, _Word] | None = Field(default=None, description="The unit of length.")
    required_nodes: tuple[Annotated[_Path, AfterValidator(_required_node)], ...] = Field(
        default=(), description='Nodes that must be there, each as KIND:PATTERN, such as "dof:**/turret/gun".'
    )
    node_names: dict[
        Annotated[Literal[NodeKind, "any"], _Word], Annotated[StrictStr, AfterValidator(_regular_expression)]
    ] = Field(default={}, description="By kind of node, a regular expression that the whole name must match.")
    min_lods: int = Field(default=1, strict=True, ge=0, le=MOST_LEVELS, description="The fewest levels of detail.")
    image_formats: tuple[Annotated[_Name, AfterValidator(_suffix)], ...] | None = Field(
        default=None, description="The suffixes that image files may have."
    )
    budgets: dict[_Name, _Number] = Field(default={}, description="The limit for each rule of the budgets family.")


class Settings(_Table):
    """The settings of scenelint: a scenelint.toml, or the table [tool.scenelint] of a pyproject.toml."""

    profile: Annotated[Profile, _Word] = Field(default="default", description="The set of rules to start from.")
    select: tuple[_Name, ...] | None = Field(
        default=None, description="The rules or families to run in place of the profile."
    )
    extend_select: tuple[_Name, ...] = Field(default=(), description="Rules or families to run as well.")
    ignore: tuple[_Name, ...] = Field(default=(), description="Rules or families to leave out.")
    severity: dict[_Name, Annotated[Severity, _Word]] = Field(default={}, description="Severities, by rule or family.")
    thresholds: dict[_Name, dict[_Name, _Number]] = Field(default={}, description="Thresholds, by rule and name.")
    per_file_ignores: dict[_Path, tuple[_Name, ...]] = Field(
        default={}, description="Rules to leave out, by pattern of the file's path."
    )
    per_node_ignores: dict[_Path, tuple[_Name, ...]] = Field(
        default={}, description="Rules to leave out, by pattern of the node's path, or by FILES::NODES."
    )
    exclude: tuple[_Pattern, ...] = Field(default=(), description="Patterns of files and folders to skip.")
    search_paths: tuple[_Path, ...] = Field(default=(), description="More folders with textures and externals.")
    remap: dict[_Path, _Path] = Field(default={}, description="The folder that each prefix of a path stands for.")
    text_encoding: Annotated[_Name, AfterValidator(_text_encoding)] = Field(
        default=DEFAULT_TEXT_ENCODING, description="The encoding of text in OpenFlight files, such as cp1251."
    )
    fail_on: Annotated[FailOn, _Word] = Field(default="error", description="The mildest severity that fails a run.")
    baseline: _Path | None = Field(default=None, description="A file of known findings, which are not reported.")
    extend: _Path | None = Field(default=None, description="Another settings file, to start from.")
    plugins: tuple[Annotated[_Path, AfterValidator(_plugin)], ...] = Field(
        default=(), description="Python files or installed modules with rules. They run only with --allow-plugins."
    )
    standard: tuple[Standard, ...] = Field(default=(), description="What a team asks of its models.")

    @field_validator("standard")
    @classmethod
    def _distinct_names(cls, standards: tuple[Standard, ...]) -> tuple[Standard, ...]:
        names = [standard.name for standard in standards]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f'two are named "{name}"; give each its own name')
        return standards

    @field_validator("per_file_ignores", "per_node_ignores")
    @classmethod
    def _only_patterns(cls, table: dict[str, Any]) -> dict[str, Any]:
        for key in table:
            if key in ("select", "extend-select", "ignore"):
                raise ValueError(f"{key} stands below it, and so is taken for a pattern; move it above the first table")
            if key.startswith("!"):
                raise ValueError(f'"{key}": only `exclude` takes a pattern that starts with !')
        return table
