"""`fix` may be holding a user's only copy."""

import errno
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import flt
import pytest
import scenelint
from scenelint.runner.commands import fix as command
from scenelint.writers.patch import paths
from scenelint.writers.patch.edits import Edit
from support import ROOT, run
from support.projects import SCENELINT, checked, textured

pytestmark = pytest.mark.usefixtures("in_project")
FAULTY, SOUND = textured("C:/wall.rgb"), textured("wall.rgb")

# It dies as a power cut would end it: at the Nth rename, with no time to tidy up.
KILLED = """
import itertools, os, sys
from scenelint.__main__ import run

replace, renames = os.replace, itertools.count()
os.replace = lambda *paths: os._exit(9) if next(renames) >= 7 else replace(*paths)
run()
"""

PLUGIN = """
from scenelint.plugin import rule

@rule("warning")
def texture_beside_model(context):
    "A texture has no folder."
    if any("/" not in image.file.href for image in context.scene.images.values()):
        yield context.file_fault("a texture has no folder", "move it", cause="")
"""


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def backups(name="model.flt"):
    return [path.read_bytes() for path in sorted(Path().glob(f".scenelint_backup/*/{name}"))]


def test_check_marks_what_is_fixable(write):
    write(FAULTY)
    output = run("check").stdout
    assert "has an absolute path; it was found only by its file name [fixable]\n" in output
    assert output.endswith("Passed: 1 warning in 1 file.\n1 finding fixable with `scenelint fix`.\n")
    assert run("check", "--format", "concise").stdout.endswith("\n1 finding fixable with `scenelint fix`.\n")
    assert checked()["findings"][0]["fix"] == "safe"


def test_a_dry_run_tells_and_writes_nothing(write):
    write(FAULTY)
    before = everything()
    result = run("fix", "--dry-run", "--fail-on", "warning")
    assert 'would fix[absolute-path]: change the path "C:/wall.rgb" to "wall.rgb"' in result.stdout
    assert (result.exit_code, everything()) == (1, before)
    assert run("fix", "--fail-on", "warning").exit_code == 0


def test_the_manual_shows_what_really_happens(write, texture):
    write(texture, "hull.rgb")
    write(textured("C:\\art\\hull.rgb"), "tank.flt")
    assert f"$ scenelint fix --dry-run\n{run('fix', '--dry-run').stdout}```" in (ROOT / "docs/fix.md").read_text()


def test_the_json_report(write):
    write(FAULTY, "model.flt")
    report = json.loads(run("fix", "--format", "json").stdout)
    message = 'change the path "C:/wall.rgb" to "wall.rgb"'
    assert report.pop("fixes") == [{"file": "model.flt", "rule": "absolute-path", "fix": "safe", "message": message}]
    assert Path(report.pop("backup"), "model.flt").read_bytes() == FAULTY
    assert report == checked() | {"dry_run": False, "not_fixed": []}


def test_backups_are_never_overwritten_checked_or_committed(write):
    second = textured("D:/wall.rgb")
    for content in (FAULTY, second):
        write(content)
        run("fix")
    assert backups() == [FAULTY, second]
    assert Path(".scenelint_backup/.gitignore").read_text() == "*\n"
    assert checked()["summary"]["files"] == 1
    kept = next(Path().glob(".scenelint_backup/*/model.flt"))
    write(Path("wall.rgb").read_bytes(), kept.with_name("wall.rgb"))
    assert [each.reason for each in scenelint.fix(kept).not_fixed] == ["the file is a backup"]


def test_no_backup(write):
    model = write(FAULTY)
    run("fix", "--no-backup")
    assert model.read_bytes() == SOUND
    assert not Path(".scenelint_backup").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_mode_is_kept(write):
    model = write(FAULTY)
    model.chmod(0o640)
    run("fix")
    copies = [model, *Path().glob(".scenelint_backup/*/model.flt")]
    assert [stat.S_IMODE(path.stat().st_mode) for path in copies] == [0o640, 0o640]


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root may give a file away")
def test_the_owner_and_the_group_are_kept(write):
    model = write(FAULTY)
    os.chown(model, 1234, 5678)
    run("fix")
    assert (model.read_bytes(), model.stat().st_uid, model.stat().st_gid) == (SOUND, 1234, 5678)


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_read_only_file_is_reported_and_not_forced(dry_run, write):
    model = write(FAULTY)
    model.chmod(0o444)
    report = scenelint.fix(".", dry_run=dry_run)
    assert "read-only" in report.not_fixed[0].reason
    assert (report.fixes, len(report.findings), model.read_bytes(), backups()) == ((), 1, FAULTY, [])
    assert "fixable" not in run("fix", *["--dry-run"] * dry_run).stdout


def test_an_excluded_attr_file_is_left(write, texture):
    swapped = bytearray(flt.attr(4, 2))
    swapped[28:32] = swapped[28:32][::-1]
    write(texture, "vendor/wall.rgb")
    attr = write(bytes(swapped), "vendor/wall.rgb.attr")
    write(textured("vendor/wall.rgb"))
    assert "not fixed[invalid-attr-file]: the file is excluded" in run("fix", "--exclude", "vendor").stdout
    assert attr.read_bytes() == swapped


@pytest.mark.skipif(os.name != "nt", reason="other systems replace a file that is open")
def test_a_file_that_is_open_elsewhere(write):
    model = write(FAULTY)
    with model.open("rb"):
        result = run("fix")
    assert "another program may have it open" in result.stdout
    assert (result.exit_code, model.read_bytes()) == (2, FAULTY)


def test_a_file_that_was_saved_meanwhile_is_left(write, monkeypatch):
    model, saved = write(FAULTY), textured("C:/wall.rgb", "new.rgb")
    monkeypatch.setattr(command, "refuse_read_only", lambda path: model.write_bytes(saved))
    assert [each.reason for each in scenelint.fix(".").not_fixed] == ["the file changed after it was read"]
    assert (model.read_bytes(), backups()) == (saved, [])


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda edit: [edit, Edit(0, b"\0\1", b"\0\0")], "the file would no longer load"),
        (lambda edit: [edit._replace(new=b"D" + edit.old[1:])], "the fault would only move"),
        (lambda edit: [edit._replace(new=edit.old)], "the fault would remain"),
        (lambda edit: [edit._replace(new=b"WALL.rgb\0\0\0")], "it would bring a new path-case"),
        (lambda edit: [edit._replace(new=b"wall.png\0\0\0")], "would no longer lead to the same file"),
    ],
)
def test_a_wrong_edit_is_dropped(spoil, reason, write, monkeypatch):
    edits = paths.PathEditor.edits
    monkeypatch.setattr(paths.PathEditor, "edits", lambda *arguments: spoil(*edits(*arguments)))
    model = write(FAULTY)
    assert reason in scenelint.fix(".", select="absolute-path").not_fixed[0].reason
    assert model.read_bytes() == FAULTY


def test_a_fix_that_breaks_a_rule_of_a_plugin_is_dropped(write):
    write(PLUGIN, "house.py")
    write('plugins = ["house.py"]', "scenelint.toml")
    model = write(FAULTY)
    (refused,) = scenelint.fix(".", allow_plugins=True).not_fixed
    assert (refused.reason, model.read_bytes()) == ("it would bring a new texture-beside-model", FAULTY)


@pytest.mark.parametrize("room", [0, 1], ids=["for nothing", "for the new file but not the backup"])
def test_a_full_disk(room, write, monkeypatch):
    model, synced = write(FAULTY), []

    def fsync(descriptor):
        synced.append(descriptor)
        if len(synced) > room:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    result = run("fix")
    assert "No space left on device" in result.stdout
    assert (result.exit_code, model.read_bytes(), backups()) == (2, FAULTY, [])
    assert list(Path().rglob("*.tmp")) == []


def test_a_kill_leaves_each_file_whole_and_kept(write):
    models = [write(FAULTY, f"{number}.flt") for number in range(12)]
    assert subprocess.run([sys.executable, "-c", KILLED, "fix", "-j1"], check=False).returncode == 9
    for model in models:
        assert model.read_bytes() == FAULTY or (model.read_bytes(), backups(model.name)) == (SOUND, [FAULTY])
    assert any(model.read_bytes() == FAULTY for model in models)
    assert run("fix", "--fail-on", "note").exit_code == 0
    assert {model.read_bytes() for model in models} == {SOUND}


def test_two_runs_at_once_with_workers(write):
    models = [write(FAULTY, f"{number}.flt") for number in range(45)]
    runs = [subprocess.Popen([*SCENELINT, "fix", "-j2"], stdout=subprocess.DEVNULL) for _ in range(2)]
    statuses = [each.wait() for each in runs]
    assert statuses == [0, 0] or os.name == "nt"  # which cannot replace a file while the other run reads it
    run("fix")
    for model in models:
        assert (model.read_bytes(), set(backups(model.name))) == (SOUND, {FAULTY})
