"""What Windows does in its own way. Where it can, a test runs on every system."""

import json
import os
import subprocess

import pytest
from support import run
from support.projects import SCENELINT, checked, found, textured, unmapped

pytestmark = pytest.mark.usefixtures("in_project")
only_on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows does this")


@pytest.fixture
def wildcards(monkeypatch):
    monkeypatch.setattr("scenelint.cli.paths._IS_WINDOWS", True)


def files(*arguments):
    return [file["file"] for file in checked(*arguments)["files"]]


def test_a_wildcard_in_an_option_is_left_as_it_is(write):
    for name in ("a_bak.flt", "b_bak.flt", "c.flt"):
        write(textured("wall.rgb"), name)
    result = subprocess.run([*SCENELINT, "check", "--exclude", "*_bak.flt", "--format", "json"], capture_output=True)
    assert [file["file"] for file in json.loads(result.stdout)["files"]] == ["c.flt"]


@pytest.mark.usefixtures("wildcards")
def test_only_a_path_that_does_not_exist_as_typed_is_expanded(write):
    for name in ("h1.flt", "h[1].flt", "g2.flt"):
        write(textured("wall.rgb"), name)
    assert files("h[1].flt") == files("h[1]*") == ["h[1].flt"]
    assert files("h*.flt", "g?.flt") == ["g2.flt", "h1.flt", "h[1].flt"]
    assert [run(*each).exit_code for each in (["info", "g*"], ["info", "h*"], ["check", "g[2].flt"])] == [0, 2, 2]


@pytest.mark.parametrize("pattern", ["Models\\Old", ".\\Models\\Old\\", "models\\old\\m.flt", "{top}/Models/Old"])
def test_an_exclude_with_backslashes(pattern, write, tmp_path):
    write(b"junk", "Models/Old/m.flt"), write(b"junk", "Models/m.flt")
    assert files("--exclude", pattern.format(top=tmp_path)) == ["Models/m.flt"]


@pytest.mark.skipif(os.name == "nt", reason="there a backslash always separates folders")
def test_elsewhere_a_backslash_still_escapes(write):
    write(b"junk", "h[1].flt"), write(b"junk", "h1.flt")
    assert files("--exclude", "h\\[1\\].flt") == ["h1.flt"]


@only_on_windows
def test_the_letter_case_of_a_typed_folder_changes_no_fingerprint(write, tmp_path, monkeypatch):
    write("", "Project/scenelint.toml"), write(textured("gone.rgb"), "Project/Models/Tank.flt")
    monkeypatch.chdir(tmp_path / "Project" / "Models")
    expected = checked()
    run("check", "--write-baseline", "../base.json")
    monkeypatch.chdir(str(tmp_path / "PROJECT" / "models").swapcase())
    assert checked() == checked("TANK.FLT") == checked(str(tmp_path / "project").upper()) == expected
    assert found("--baseline", "../BASE.json") == []
    run("check", "--write-baseline", "../again.json")
    assert (tmp_path / "Project" / "again.json").read_text() == (tmp_path / "Project" / "base.json").read_text()


@pytest.mark.parametrize("format", ["markdown", "github"])
def test_redirected_output_for_a_service_is_utf_8(format, write):
    write(unmapped("roof"), "façade 塔.flt")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([*SCENELINT, "check", "--format", format], capture_output=True, env=environment)
    assert "façade 塔.flt" in result.stdout.decode("utf-8")


@only_on_windows
def test_more_jobs_than_windows_can_wait_for():
    from scenelint.runner.execute.processes import process_pool

    with process_pool(64) as pool:
        assert pool.executor.submit(abs, -1).result() == 1
