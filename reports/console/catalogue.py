"""The rules as users read about them: a list, one explanation, or the reference page."""

import json
import textwrap
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TextIO

from ...schema.wording import listed
from .. import RuleText
from .terminal import SEVERITY_STYLES, Line, write_lines

_FORMAT_TITLES = {"openflight": "OpenFlight", "stf": "STF", "xml": "scene XML"}
_FIX_NOTES = {
    "safe": "Fix: safe. `scenelint fix` makes it where it can.",
    "unsafe": "Fix: unsafe, as it removes data or makes a choice. `scenelint fix --unsafe` makes it where it can.",
}


def write_list(rules: list[RuleText], out: TextIO) -> None:
    width = max(len(rule["name"]) for rule in rules)
    lines: list[Line] = []
    for family, members in groupby(rules, key=lambda rule: rule["family"]):
        lines.append([(family, "bold underline")])
        for rule in members:
            severity = (f"{rule['severity']:9}", SEVERITY_STYLES[rule["severity"]])
            profile = ("" if rule["profile"] == "default" else f" [{rule['profile']}]", "dim")
            fix = (f" [{rule['fix']} fix]" if rule["fix"] else "", "dim")
            lines.append([(f"  {rule['name']:{width}}  ", ""), severity, (rule["summary"], ""), profile, fix])
    write_lines(lines, out)


def write_explanation(rule: RuleText, out: TextIO) -> None:
    heading = [(rule["name"], "bold"), (f" ({rule['severity']}, family {rule['family']})", "dim")]
    summary, *rest = (textwrap.fill(text, 79) for text in [rule["summary"], *_explanation(rule).split("\n\n")])
    example = textwrap.indent(_examples().get(rule["name"], ""), "  ")
    text = "\n\n".join(filter(None, [summary, example, *rest]))
    write_lines([heading, [], *([(line, "")] for line in text.splitlines())], out)


def write_reference(rules: list[RuleText], out: TextIO) -> None:
    out.write(
        "# Rules\n\n"
        "<!-- Generated from the rules' docstrings: run `make docs` after changing one. -->\n\n"
        "An **error** breaks the format's own rules, or makes a runtime fail or draw the wrong thing. A **warning** is "
        "a likely\nmistake, or will not port. A **note** is advice. By default, only errors fail a check. "
        "[Settings](settings.md)\nchoose rules by name or by family, and change their severities. "
        "`scenelint fix` makes the **safe** fixes, and with\n`--unsafe` also the **unsafe** ones, which remove data "
        "or make a choice.\n\n"
        "| Rule | Family | Severity | Profile | Fix | Reports that |\n|---|---|---|---|---|---|\n"
    )
    for rule in rules:
        row = "| [`{name}`](#{name}) | {family} | {severity} | {profile} | {fix} | {summary} |\n"
        out.write(row.format_map(rule | {"fix": rule["fix"] or ""}))
    for rule in rules:
        out.write("\n## {name}\n\n**{summary}** ({severity})\n\n".format_map(rule))
        if example := _examples().get(rule["name"]):
            out.write(f"```text\n{example}\n```\n\n")
        out.write(_explanation(rule) + "\n")


@cache
def _examples() -> dict[str, str]:
    """A real finding of each default rule for OpenFlight. `make docs` writes them."""
    examples: dict[str, str] = json.loads(Path(__file__).with_name("examples.json").read_bytes())
    return examples


def _formats_note(formats: Sequence[str]) -> str:
    titles = [title for name, title in _FORMAT_TITLES.items() if name in formats]
    others = [title for name, title in _FORMAT_TITLES.items() if name not in formats]
    note = f"Formats: only scenes made in {listed(titles, joint='or')}."
    if "xml" in formats:
        note += f" XML that was converted from {listed(others, joint='or')} is left out."
    return note


def _explanation(rule: RuleText) -> str:
    notes = []
    if rule["profile"] != "default":
        notes.append(f"It runs with `--profile {rule['profile']}`, or when selected.")
    if set(rule["formats"]) != set(_FORMAT_TITLES):
        notes.append(_formats_note(rule["formats"]))
    for name, value in rule["thresholds"].items():
        key = f"{rule['name']}.{name}"
        notes.append(f"Threshold: `{key}`, off until set." if value is None else f"Threshold: `{key} = {value:g}`.")
    if rule["plugin"]:
        notes.append(f"It comes from the plugin `{rule['plugin']}`.")
    if rule["fix"]:
        notes.append(_FIX_NOTES[rule["fix"]])
    return "\n\n".join(filter(None, [rule["explanation"], *notes]))
