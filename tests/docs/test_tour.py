"""The tour, followed step by step."""

import glob
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import ROOT, SAMPLES, run
from support.git import git, repository  # noqa: F401


def copy(*arguments):
    if arguments[0] == "-r":
        shutil.copytree(*arguments[1:])
    else:
        for file in glob.glob(arguments[0]):
            shutil.copy(file, arguments[1])


def follow(command, shown):
    """scenelint's output must be as shown, with anything in place of `...`."""
    program, *arguments = shlex.split(command)
    if program != "scenelint":
        {"cp": copy, "cd": os.chdir, "git": git}[program](*arguments)
        return
    result = run(*arguments)
    assert result.exit_code == (arguments[0] == "diff" or "Failed" in shown), result.output
    assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), result.stdout, re.DOTALL), result.output


@pytest.mark.usefixtures("repository")
def test_the_tour_shows_what_really_happens():
    shutil.copytree(SAMPLES, "samples")
    page = (ROOT / "docs" / "tour.md").read_text(encoding="utf-8")
    for language, text in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "toml":
            Path("scenelint.toml").write_text(text)
        for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
            follow(*step.split("\n", 1))
    assert git("ls-files").split() == ["camouflage.rgb", "scenelint.toml", "tank.flt"]
    assert Path("../hatch.png").is_file()
    assert "data:image/jpeg" in Path("../report.html").read_text(encoding="utf-8")
