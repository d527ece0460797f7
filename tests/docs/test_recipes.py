"""The pre-commit hooks, the GitHub Action and the examples of docs/ci.md."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import flt
import pytest
import yaml
from support import ROOT, run
from support import git as repo
from support.git import repository  # noqa: F401
from support.projects import INHERIT_ALL, PATH, referring, textured, unmapped

pytestmark = [
    pytest.mark.usefixtures("in_project"),
    pytest.mark.skipif(not (shutil.which("git") and shutil.which("bash")), reason="needs git and bash"),
]
MANUAL = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")


def shell(*command, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"PATH": PATH, "GIT_CONFIG_GLOBAL": os.devnull, **variables}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.fixture
def commit(write, tmp_path_factory, monkeypatch):
    """Commits everything, through the real pre-commit. The hooks run this installation; .ci/run tries their own."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"} for hook in hooks]}]}
    write(yaml.safe_dump(config), ".pre-commit-config.yaml")
    shell("git", "init")
    assert shell("pre-commit", "install").returncode == 0

    def commit(skip="", fixing=False):
        skip += "" if fixing else ",scenelint-fix"
        shell("git", "add", "--all")
        result = shell("git", "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "m", SKIP=skip)
        return result.returncode, result.stdout

    return commit


def test_good_and_bad_commits(commit, write, texture, tmp_path):
    write(texture, "my models/wall.rgb"), write(textured("wall.rgb"), "my models/good one.flt")
    write("<project/>", "pom.xml"), write('exclude = ["old"]', "scenelint.toml"), write(b"junk", "old/junk.flt")
    status, output = commit()
    assert (status, output.count("Passed")) == (0, 2), output
    assert shell("git", "status", "--porcelain").stdout == ""

    write(unmapped("roof"), "my models/BAD ONE.FLT")
    write("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "pointer.Flt")
    status, output = commit(skip="scenelint-all")
    assert status == 1
    assert all(part in output for part in ("my models/BAD ONE.FLT", "texture-coordinate-count", "lfs-pointer"))


def test_the_fix_hook_stops_the_commit_that_it_changes(commit, write):
    model = write(textured("C:/wall.rgb"))
    status, output = commit(skip="scenelint,scenelint-all", fixing=True)
    assert (status, "files were modified" in output, model.read_bytes()) == (1, True, textured("wall.rgb"))
    assert commit(skip="scenelint,scenelint-all", fixing=True)[0] == 0
    assert "backup" not in shell("git", "ls-files").stdout


def test_only_the_whole_tree_hook_notices_a_deleted_texture(commit, write, tmp_path):
    write(textured("wall.rgb"))
    assert commit()[0] == 0
    (tmp_path / "wall.rgb").unlink()
    status, output = commit()
    assert (status, "no files to check" in output, "missing-texture" in output) == (1, True, True)


def test_a_child_that_is_committed_alone(commit, write):
    write(referring("parts/child.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    write(textured("wall.rgb"), "parts/child.flt")
    assert commit()[0] == 0
    write(textured(), "parts/child.flt")
    assert commit()[0] == 0
    write(textured(), "parts/orphan.flt")
    assert "texture-not-in-palette" in commit(skip="scenelint-all")[1]


def test_the_actions_check_step(write, tmp_path):
    write(unmapped("roof"), "a $(b).flt"), write(textured("gone.rgb"), "b.flt"), write(b"junk", "not named.flt")
    (tmp_path / "temp" / "scenelint").mkdir(parents=True)
    (tmp_path / "temp" / "scenelint" / "bin").symlink_to(Path(sys.executable).parent)
    restore, check, save = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-3:]
    script = check["run"]
    inputs = {"PATHS": "a $(b).flt\nb.flt\n", "ARGS": "--ignore files", "SARIF": "a.sarif", "HTML": ""}
    result = shell("bash", "-eo", "pipefail", "-c", script, RUNNER_TEMP="temp", GITHUB_STEP_SUMMARY="sum.md", **inputs)
    assert (result.returncode, result.stdout.startswith("::error file=a $(b).flt,")) == (1, True), result.stdout
    assert "Failed: 1 error in 2 files." in (tmp_path / "sum.md").read_text()
    assert "primaryLocationLineHash" in (tmp_path / "a.sarif").read_text()
    for step in (restore, save):
        assert Path(step["with"]["path"].replace("${{ runner.temp }}", "temp"), "cache.sqlite3").is_file()


@pytest.fixture
def new_units(repository, write):  # noqa: F811
    """A branch with a breaking change that no rule finds."""
    for units in (0, 4):
        write(flt.Database(units=units).file(flt.group("hull")))
        repo.commit()
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD^")


@pytest.mark.usefixtures("new_units")
@pytest.mark.parametrize(
    ("revision", "fail_on", "status"), [("HEAD^1", None, 1), ("HEAD^1", "never", 0), ("-o", None, 2)]
)
def test_the_action_compares(write, tmp_path, revision, fail_on, status):
    # Only the comparison is real, as the check has its own test.
    write('#!/bin/sh\n[ "$1" = check ] || exec scenelint "$@"\n', ".temp/scenelint/bin/scenelint").chmod(0o755)
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    step, given = (
        action["runs"]["steps"][-2],
        {"diff": revision, "diff-fail-on": fail_on, "diff-markdown": "my $(c).md"},
    )
    given |= {"diff-html": "changes.html", "diff-args": "--max-pictures 0"} if status == 1 else {}
    inputs = {
        f"${{{{ inputs.{name} }}}}": given.get(name) or each["default"] for name, each in action["inputs"].items()
    }
    variables = {name: inputs.get(value, "") for name, value in step["env"].items()}
    variables |= {"RUNNER_TEMP": ".temp", "GITHUB_STEP_SUMMARY": "sum.md"}
    result = shell("bash", "-eo", "pipefail", "-c", step["run"], **variables)
    assert result.returncode == status, result.stdout
    for name in {0: ["sum.md", "my $(c).md"], 1: ["sum.md", "changes.html"], 2: []}[status]:
        assert "units are now feet" in (tmp_path / name).read_text()


@pytest.mark.usefixtures("new_units")
def test_the_review_examples_commands_run(monkeypatch, tmp_path):
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", repo.git("rev-parse", "HEAD^").strip())
    monkeypatch.setenv("CHANGE_TARGET", "main")
    commands = re.findall(r"scenelint (diff --git [^'`|\n]*)", MANUAL)
    assert [run(*shlex.split(os.path.expandvars(command))).exit_code for command in commands] == [0, 1, 1]
    assert "### Breaking changes" in (tmp_path / "changes.md").read_text()


def test_the_actions_steps_tell_python_where_its_library_is(write):
    steps = [step for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"] if "run" in step]
    for program in ("tool/bin/python", "temp/scenelint/bin/python", "temp/scenelint/bin/scenelint"):
        write('#!/bin/sh\necho "$LD_LIBRARY_PATH"\n', program).chmod(0o755)
    variables = {"PYTHON": "tool/bin/python", "RUNNER_TEMP": "temp", "LD_LIBRARY_PATH": "theirs"}
    assert [step["env"]["PYTHON"] for step in steps] == ["${{ steps.python.outputs.python-path }}"] * 2
    printed = [shell("bash", "-eo", "pipefail", "-c", step["run"], **variables).stdout.split() for step in steps]
    assert printed == [["tool/lib:theirs"] * 2, ["tool/lib:theirs"]]


def test_the_examples_fit_their_schemas(write):
    for text, name in re.findall(r"```yaml\n(# (.*?)\n.*?)```", MANUAL, re.DOTALL):
        write(text, name)
    for command in (
        ["pre-commit", "validate-manifest", ROOT / ".pre-commit-hooks.yaml"],
        ["pre-commit", "validate-config", ".pre-commit-config.yaml"],
        ["check-jsonschema", "--builtin-schema", "github-actions", ROOT / "action.yml"],
        ["check-jsonschema", "--builtin-schema", "github-workflows", *Path(".github/workflows").iterdir()],
        ["check-jsonschema", "--builtin-schema", "gitlab-ci", ".gitlab-ci.yml", ".gitlab/review.yml"],
    ):
        result = shell(*command, PRE_COMMIT_HOME="pre-commit")
        assert (result.returncode, "WARNING" in result.stdout) == (0, False), result.stdout


def test_the_examples_commands_run(write):
    write(textured("wall.rgb"))
    commands = re.findall(r"scenelint (check --[^'`\n]*)", MANUAL)
    assert [run(*shlex.split(command)).exit_code for command in commands] == [0, 0]
