"""The list of rules. A rule is one function: its name, docstring and decorator say all that users are told."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ...schema.faults import Fault
from ...schema.findings import Safety, Severity
from ...schema.formats import FORMATS, Format
from ...schema.settings import Profile, SettingsError
from ...schema.wording import nearest
from .context import RuleContext
from .database import DatabaseCheck, DatabaseScope

Check = Callable[[RuleContext], Iterable[Fault]]  # any keyword-only parameters are its thresholds
Precondition = Callable[[RuleContext], bool]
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
    plugin: str | None = None  # that it comes from, as the settings name it
    reads_scene: bool = True  # if not, `check` only passes on recorded faults

    @property
    def thresholds(self) -> dict[str, float | None]:
        return (self.check_database or self.check).__kwdefaults__ or {}

    @property
    def is_budget(self) -> bool:
        """Whether a standard may set its limit."""
        return self.family == "budgets" and "most" in self.thresholds

    @property
    def text(self) -> dict[str, Any]:
        code = "check", "scope", "check_database", "reads_scene"
        fields = {name: value for name, value in vars(self).items() if name not in code}
        return fields | {"thresholds": self.thresholds}


def _unknown(name: str, known: list[str]) -> SettingsError:
    meant = nearest(name, known)
    hint = f'did you mean "{meant}"?' if meant else "`scenelint rules` lists them"
    return SettingsError(f'there is no rule named "{name}"; {hint}')


def _passing_on(name: str) -> Check:
    return lambda context, **_thresholds: context.loader_faults(name)


RULES: dict[str, Rule] = {}  # the built-in ones. A plugin's rules hold only under the settings that name it
_BUILT_IN = "scenelint.rules."
PRECONDITIONS: dict[str, Precondition] = {}  # by family


def rule(
    severity: Severity,
    *,
    family: str = "house",
    profile: Profile = "default",
    formats: Iterable[Format] = FORMATS,
    fix: Safety | None = None,
    scope: DatabaseScope | None = None,
) -> Callable[[_Function], _Function]:
    """`formats` are those that a scene must have been made in. Converting it to scene XML does not change that.

    `fix` is the safety of the fixes that the rule's faults may carry. A rule with a `scope` looks at several files.
    """

    def register(function: Any) -> Any:
        entry = _entry_for(function, severity, family, profile, formats, fix)
        if scope:
            _add(function, replace(entry, scope=scope, check_database=function))
        else:
            _add(function, replace(entry, check=function, reads_scene=True))
        return function

    return register


def precondition(family: str) -> Callable[[Precondition], Precondition]:
    """For a quick test of whether a scene has anything for a family's built-in rules. If not, they are skipped."""
    return lambda test: PRECONDITIONS.setdefault(family, test)


def loader_rule(
    severity: Severity,
    *,
    family: str,
    profile: Profile = "default",
    formats: Iterable[Format] = FORMATS,
    fix: Safety | None = None,
) -> Callable[[Callable[[], None]], None]:
    """For faults that only a loader can see, and records under the rule's name. The function is just a docstring."""
    return lambda function: _add(function, _entry_for(function, severity, family, profile, formats, fix))


def _entry_for(
    function: Any, severity: Severity, family: str, profile: Profile, formats: Iterable[Format], fix: Safety | None
) -> Rule:
    """It passes on the faults that were recorded under its name."""
    name = function.__name__.replace("_", "-")
    summary, _, explanation = inspect.cleandoc(function.__doc__ or "").partition("\n\n")
    format_names = tuple(format.name for format in formats)
    check = _passing_on(name)
    return Rule(name, family, severity, profile, format_names, summary, explanation, check, fix, reads_scene=False)


def _add(function: Any, entry: Rule) -> None:
    if entry.name in RULES or _is_defined_above(function):
        raise ValueError(f'there is a rule named "{entry.name}" already; give the function another name')
    function.scenelint_rule = entry
    if function.__module__.startswith(_BUILT_IN):
        RULES[entry.name] = entry


def _is_defined_above(function: Any) -> bool:
    """Python would let the second of two functions with one name replace the first."""
    earlier = function.__globals__.get(function.__name__)
    return hasattr(earlier, "scenelint_rule") and earlier.__code__.co_firstlineno < function.__code__.co_firstlineno


def named(name: str, rules: Mapping[str, Rule] = RULES) -> Rule:
    if name not in rules:
        raise _unknown(name, list(rules))
    return rules[name]


def members(name: str, rules: Mapping[str, Rule]) -> set[str]:
    """The rules that the name of a rule or a family stands for, if any."""
    return {each.name for each in rules.values() if name in (each.name, each.family, "all")}


def selected(names: Iterable[str], rules: Mapping[str, Rule] = RULES) -> set[str]:
    """The members of all these. Raises SettingsError for a name that has none."""
    found = set()
    for name in names:
        if not (some := members(name, rules)):
            raise _unknown(name, [*rules, *(each.family for each in rules.values())])
        found |= some
    return found
