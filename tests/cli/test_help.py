import re

import click
import pytest
from click.testing import CliRunner
from scenelint.cli import main
from support import run


def test_every_command_is_listed_under_a_job():
    text = run("--help").stdout.partition("Check:\n")[2]
    assert sorted(re.findall("^  ([a-z]+)  ", text, re.MULTILINE)) == sorted(main.commands)


@pytest.mark.parametrize("name", sorted(main.commands))
def test_every_option_is_listed_once(name):
    options = [each.opts[-1] for each in main.commands[name].params if isinstance(each, click.Option)]
    listed = re.findall("^  (?:-., )?(--[a-z-]+)", run(name, "--help").stdout.partition("Options:")[2], re.MULTILINE)
    assert sorted(listed) == sorted([*options, "--help"])


def test_options_stand_under_their_job():
    section = run("check", "--help").stdout.partition("Known findings:\n")[2].partition("\n\n")[0]
    assert re.findall("^  (--[a-z-]+)", section, re.MULTILINE)[:2] == ["--baseline", "--no-baseline"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("te", ["textconv"]),
        ("explain unused-t", ["unused-texture"]),
        ("check --select files,texturi", ["files,texturing"]),
        ("check --profile s", ["strict"]),
    ],
)
def test_the_shell_completes_commands_rules_and_choices(typed, offered):
    words = {"COMP_WORDS": f"scenelint {typed}", "COMP_CWORD": str(len(typed.split()))}
    result = CliRunner().invoke(main, prog_name="scenelint", env={"_SCENELINT_COMPLETE": "bash_complete", **words})
    assert result.stdout.split() == [f"plain,{each}" for each in offered]
