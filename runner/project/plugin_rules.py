"""Running the code of plugins, and taking their rules from it."""

import re
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import RLock
from types import FunctionType, ModuleType
from typing import get_args

from ...rules import RULES, Rule
from ...rules.engine.guard import guarded, what_was_raised
from ...schema.findings import SEVERITIES
from ...schema.settings import Profile, SettingsError
from .plugins import Plugin, digest_of_code
from .settings_file import in_file

_NAME = re.compile("[a-z][a-z0-9-]*")  # settings and flags are read in lower case, and reports put names in links
_imported_digests: dict[str, str] = {}  # by module
_loading = RLock()  # a Dask worker has several threads


@cache
def catalogue_of(plugins: tuple[Plugin, ...]) -> Mapping[str, Rule]:
    """The built-in rules and those of the plugins. Raises SettingsError."""
    if not plugins:
        return RULES
    catalogue = dict(RULES)
    for plugin in plugins:
        with _loading:
            rules = _rules_of(plugin)
        for rule in rules:
            if complaint := _flaw(rule) or _clash(rule, catalogue):
                raise _refusal(plugin, f"rule {rule.name}: {complaint}")
            summary = " ".join(rule.summary.split())  # lists have one line for it
            catalogue[rule.name] = replace(rule, summary=summary, check=guarded(rule, plugin.name), plugin=plugin.name)
    return catalogue


@cache
def _rules_of(plugin: Plugin) -> list[Rule]:
    # The cache knows results by the digest, so no other code may stand in for that which it was made from.
    if digest_of_code(plugin) != plugin.digest:
        raise _refusal(plugin, "its code changed during the run, or a worker has another version of it")
    if not plugin.file and _imported_digests.get(plugin.name, plugin.digest) != plugin.digest:
        raise _refusal(plugin, "it has changed since this process imported it; start the program or the workers again")
    try:
        with redirect_stdout(sys.stderr):  # which may carry a report
            module = _run_file(plugin.file, plugin.digest) if plugin.file else import_module(plugin.name)
    except (Exception, SystemExit) as error:
        is_own = (lambda file: file == plugin.file) if plugin.file else (lambda file: "importlib" not in file)
        raise _refusal(plugin, f"it cannot be loaded: {what_was_raised(error, is_own)}") from None
    _imported_digests[plugin.name] = plugin.digest
    functions = dict.fromkeys(each for each in vars(module).values() if isinstance(each, FunctionType))
    rules: list[Rule] = [vars(each)["scenelint_rule"] for each in functions if "scenelint_rule" in vars(each)]
    if own := [rule for rule in rules if RULES.get(rule.name) is not rule]:
        return own
    raise _refusal(plugin, 'it has no rule; put @rule("warning") above a function')


def _run_file(file: str, digest: str) -> ModuleType:
    """Not imported: that would leave bytecode beside the file, and trust it after a quick edit."""
    module = ModuleType(f"scenelint_plugin_{digest}")
    module.__file__ = file
    sys.modules[module.__name__] = module  # dataclasses look a class's module up there
    exec(compile(Path(file).read_bytes(), file, "exec"), vars(module))
    return module


def _flaw(rule: Rule) -> str | None:
    if not (_NAME.fullmatch(rule.name) and _NAME.fullmatch(str(rule.family))):
        return "its name and its family must be lower-case letters and digits, with _ or - between the words"
    if rule.severity not in SEVERITIES:
        return f'the severity must be "error", "warning" or "note", not {rule.severity!r}'
    if rule.profile not in get_args(Profile):
        return f'the profile must be "default", "strict" or "cdb", not {rule.profile!r}'
    if not rule.summary:
        return "it needs a docstring, whose first line says what it reports"
    if rule.fix or rule.scope:
        return "only built-in rules can have a fix or a scope"
    for name, value in rule.thresholds.items():
        if not (value is None or isinstance(value, int | float)) or name != name.lower():
            return f"the threshold {name} needs a name in lower case, and a number or None as its default"
    return None


def _clash(rule: Rule, catalogue: Mapping[str, Rule]) -> str | None:
    if rule.name in catalogue:
        return f"the name is taken by {catalogue[rule.name].plugin or 'scenelint'}; give the function another"
    if rule.name in ("all", rule.family, *(each.family for each in catalogue.values())):
        return "the name is taken by a family; give the function another"
    if rule.family in ("all", *catalogue):
        return f"the name of its family, {rule.family}, is taken"
    return None


def _refusal(plugin: Plugin, complaint: str) -> SettingsError:
    return in_file(plugin.named_in, f"plugin {plugin.name}: {complaint}")
