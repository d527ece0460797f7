"""The list of rules. A rule is one function: its name, docstring and decorator say all that users are told."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from ...schema.faults import Fault
from ...schema.findings import Safety, Severity
from ...schema.formats import FORMATS, Format
from ...schema.settings import Profile, SettingsError
from ...schema.wording import nearest
from .context import RuleContext
from .database import DatabaseCheck, DatabaseScope

Check = Callable[[RuleContext], Iterable[Fault]]  # any keyword-only parameters are its thresholds
_Function = TypeVar("_Function", bound=Check | DatabaseCheck)


@dataclass(frozen=True)
class Rule:
    name: str
    family: str
    severity: Severity
    profile: Profile
    formats: tuple[str, ...]
    summary: str
    explanation: str  # Markdown
    check: Check
    fix: Safety | None = None
    scope: DatabaseScope | None = None
    check_database: DatabaseCheck | None = None  # with a scope; `check` then passes on what this found in the file

    @property
    def thresholds(self) -> dict[str, float | None]:
        return (self.check_database or self.check).__kwdefaults__ or {}

    @property
    def text(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name not in ("check", "scope", "check_database")}
        return fields | {"thresholds": self.thresholds}


def _unknown(name: str, known: list[str]) -> SettingsError:
    meant = nearest(name, known)
    hint = f'did you mean "{meant}"?' if meant else "`scenelint rules` lists them"
    return SettingsError(f'there is no rule named "{name}"; {hint}')


def _passing_on(name: str) -> Check:
    return lambda context, **_thresholds: context.loader_faults(name)


RULES: dict[str, Rule] = {}


def rule(
    severity: Severity,
    *,
    family: str,
    profile: Profile = "default",
    formats: Iterable[Format] = FORMATS,
    fix: Safety | None = None,
    scope: DatabaseScope | None = None,
) -> Callable[[_Function], _Function]:
    """`formats` are those that a scene must have been made in. Converting it to scene XML does not change that.

    `fix` is the safety of the fixes that the rule's faults may carry. A rule with a `scope` looks at several files.
    """

    def register(function: Any) -> Any:
        name = function.__name__.replace("_", "-")
        if name in RULES:
            raise ValueError(f'there is a rule named "{name}" already; give the function another name')
        summary, _, explanation = inspect.cleandoc(function.__doc__ or "").partition("\n\n")
        format_names = tuple(format.name for format in formats)
        check, check_database = (_passing_on(name), function) if scope else (function, None)
        RULES[name] = Rule(
            name, family, severity, profile, format_names, summary, explanation, check, fix, scope, check_database
        )
        return function

    return register


def named(name: str) -> Rule:
    if name not in RULES:
        raise _unknown(name, list(RULES))
    return RULES[name]


def selected(names: Iterable[str]) -> set[str]:
    """The rules that some rule and family names stand for."""
    found = set()
    for name in names:
        members = {each.name for each in RULES.values() if name in (each.name, each.family, "all")}
        if not members:
            raise _unknown(name, [*RULES, *(each.family for each in RULES.values())])
        found |= members
    return found
