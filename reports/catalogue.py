"""The rules as users read about them: a list, one explanation, or the reference page."""

import textwrap
from itertools import groupby
from typing import TextIO

from .terminal import SEVERITY_STYLES, Line, write_lines

RuleText = dict[str, str]  # name, family, severity, summary and explanation


def write_list(rules: list[RuleText], out: TextIO) -> None:
    width = max(len(rule["name"]) for rule in rules)
    lines: list[Line] = []
    for family, members in groupby(rules, key=lambda rule: rule["family"]):
        lines.append([(family, "bold underline")])
        for rule in members:
            severity = (f"{rule['severity']:9}", SEVERITY_STYLES[rule["severity"]])
            lines.append([(f"  {rule['name']:{width}}  ", ""), severity, (rule["summary"], "")])
    write_lines(lines, out)


def write_explanation(rule: RuleText, out: TextIO) -> None:
    heading = [(rule["name"], "bold"), (f" ({rule['severity']}, family {rule['family']})", "dim")]
    paragraphs = "\n\n".join(textwrap.fill(text, 79) for text in [rule["summary"], *rule["explanation"].split("\n\n")])
    write_lines([heading, [], *([(line, "")] for line in paragraphs.splitlines())], out)


def write_reference(rules: list[RuleText], out: TextIO) -> None:
    out.write(
        "# Rules\n\n"
        "<!-- Generated from the rules' docstrings: run `make docs` after changing one. -->\n\n"
        "An **error** breaks the format's own rules, or makes a runtime fail or draw the wrong thing. A **warning** is "
        "a likely\nmistake, or will not port. A **note** is advice. Only errors fail a check. `--select` and "
        "`--ignore` take the name of a\nrule or of a family.\n\n"
        "| Rule | Family | Severity | Reports that |\n|---|---|---|---|\n"
    )
    for rule in rules:
        out.write("| [`{name}`](#{name}) | {family} | {severity} | {summary} |\n".format_map(rule))
    for rule in rules:
        out.write("\n## {name}\n\n**{summary}** ({severity})\n\n{explanation}\n".format_map(rule))
