"""Updating a baseline, being warned of what writing one drops, and moving files."""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, run
from support.projects import checked, textured, unmapped

UPDATE, WRITE = ("--update-baseline", "base.json"), ("--write-baseline", "base.json")


@pytest.fixture(autouse=True)
def _baseline(in_project, write):
    write(unmapped("roof", "wall"), "hangar.flt"), write(textured("gone.rgb"), "sub/tower.flt")
    run("check", *WRITE)


def counts(*arguments):
    report = checked(*arguments, "--baseline", "base.json")
    return [each["file"] for each in report["findings"]], report["baseline"]["known"], report["baseline"]["mended"]


def entries():
    return [(each["file"], each["count"]) for each in json.loads(Path("base.json").read_text())["findings"]]


def test_an_update_rewrites_the_checked_files_and_keeps_the_rest(write):
    write(unmapped("a", "b", "c"), "hangar.flt"), write(textured("../wall.rgb"), "sub/tower.flt")
    result = run("check", "hangar.flt", *UPDATE)
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr == "Recorded 1 finding from 1 file in base.json, and kept 1 that this run did not check.\n"
    assert entries() == [("hangar.flt", 3), ("sub/tower.flt", 1)]
    run("check", "sub", *UPDATE)
    assert entries() == [("hangar.flt", 3)]


def test_an_update_keeps_what_was_not_looked_for(write):
    before = Path("base.json").read_bytes()
    run("check", "--select", "mapping", *UPDATE), run("check", *UPDATE)
    assert Path("base.json").read_bytes() == before
    write(b"junk", "sub/tower.flt"), run("check", *UPDATE), write(textured("gone.rgb"), "sub/tower.flt")
    assert counts() == ([], 2, 1)


def test_a_run_without_the_standard_neither_fixes_nor_drops_its_findings(write):
    write('[[standard]]\nname = "ours"\nunits = "feet"\nbudgets.too-many-triangles = 1', "ours.toml")
    run("check", "--config", "ours.toml", *WRITE)
    assert counts() == ([], 2, 0)
    run("check", *UPDATE)
    assert counts("--config", "ours.toml") == ([], 6, 0)


def test_an_update_drops_a_deleted_file_only_if_its_folder_was_checked():
    Path("sub/tower.flt").unlink()
    run("check", "hangar.flt", *UPDATE)
    assert len(entries()) == 2
    run("check", "sub", *UPDATE)
    assert entries() == [("hangar.flt", 2)]


def test_an_update_from_another_folder_keeps_the_root(monkeypatch, write, tmp_path):
    write(textured("other.rgb"), "sub/new.flt"), monkeypatch.chdir("sub")
    run("check", "--update-baseline", "../base.json"), monkeypatch.chdir(tmp_path)
    assert counts() == ([], 3, 0)


def test_an_update_makes_a_missing_file_and_takes_one_of_the_first_release():
    before = Path("base.json").read_bytes()
    Path("base.json").unlink(), run("check", *UPDATE)
    assert Path("base.json").read_bytes() == before
    shutil.copy(ROOT / "tests" / "data" / "baseline-1.json", "base.json"), run("check", "sub", *UPDATE)
    assert counts() == ([], 2, 0)


@pytest.mark.parametrize("text", ['{"version": 1, "findings": [\n<<<<<<< HEAD\n', "my notes"])
def test_an_update_leaves_alone_what_it_cannot_read(text, write):
    file = write(text, "base.json")
    assert (run("check", *UPDATE).exit_code, file.read_text()) == (2, text)


@pytest.mark.parametrize("flags", [("--write-baseline", "other.json"), ("--shard", "1/2")])
def test_what_an_update_cannot_be_used_with(flags):
    result = run("check", *UPDATE, *flags)
    assert (result.exit_code, "cannot be used with" in result.stderr) == (2, True)


@pytest.mark.parametrize("arguments", [["hangar.flt"], ["--select", "mapping"], ["--exclude", "sub"]])
def test_writing_warns_of_what_it_drops_unchecked(arguments):
    result = run("check", *arguments, *WRITE)
    assert (result.exit_code, entries()) == (0, [("hangar.flt", 2)])
    assert result.stderr.splitlines()[1:] == [
        "warning: dropped 1 known finding that this run did not check, in sub/tower.flt; "
        "--update-baseline keeps such findings"
    ]


def test_writing_does_not_warn_of_what_is_fixed_moved_or_deleted(write):
    write(textured("wall.rgb"), "hangar.flt"), Path("sub/tower.flt").rename("sub/mast.flt")
    assert "warning" not in run("check", *WRITE).stderr
    Path("sub/mast.flt").unlink()
    assert "warning" not in run("check", "hangar.flt", *WRITE).stderr


@pytest.mark.parametrize("flags", [[], ["--no-cache"]])
def test_known_findings_follow_a_moved_file(flags):
    Path("hangar.flt").rename("shed.flt"), Path("sub").rename("other")
    assert (counts(*flags), counts("shed.flt", *flags)) == (([], 2, 0), ([], 1, 0))
    run("check", "shed.flt", *UPDATE)
    assert entries() == [("shed.flt", 2), ("sub/tower.flt", 1)]


def test_a_copy_is_new_and_so_is_a_file_that_was_also_edited(write):
    shutil.copy("hangar.flt", "copy.flt")
    assert counts() == (["copy.flt"], 2, 0)
    assert counts("copy.flt") == (["copy.flt"], 0, 0)
    Path("hangar.flt").rename("shed.flt")
    assert counts() == (["shed.flt"], 2, 0)
    Path("copy.flt").unlink(), write(unmapped("roof", "wall", padding=1), "shed.flt")
    assert counts() == (["shed.flt"], 1, 1)


def test_files_may_swap_their_names(write):
    write(unmapped("roof", "wall"), "sub/tower.flt"), write(textured("gone.rgb"), "hangar.flt")
    write(Path("wall.rgb").read_bytes(), "sub/wall.rgb")
    assert counts() == ([], 2, 0)


def test_what_a_move_breaks_is_new_and_what_it_mends_is_fixed(write):
    Path("hangar.flt").rename("sub/hangar.flt"), Path("sub/tower.flt").rename("tower.flt")
    write(Path("wall.rgb").read_bytes(), "gone.rgb")
    assert counts() == (["sub/hangar.flt"], 1, 1)


def test_an_entry_that_an_update_kept_still_follows_its_file(write):
    write(unmapped("roof"), "sub/hut.flt"), run("check", *WRITE)  # it also lacks its texture
    Path("sub/hut.flt").rename("sub/cabin.flt"), run("check", "--select", "mapping", *UPDATE)
    assert counts() == ([], 4, 0)


def test_an_update_of_one_twin_keeps_the_findings_of_another_that_has_moved():
    shutil.copy("sub/tower.flt", "sub/twin.flt"), run("check", *WRITE)
    Path("sub/twin.flt").rename("sub/mast.flt"), run("check", "sub/tower.flt", *UPDATE)
    assert counts() == ([], 3, 0)
    Path("sub").rename("new"), run("check", "new/mast.flt", *UPDATE)
    assert counts() == ([], 3, 0)
    Path("new/tower.flt").unlink()
    assert counts() == ([], 2, 1)


def test_shards_agree_on_a_move(write):
    Path("hangar.flt").rename("shed.flt"), shutil.copy("shed.flt", "twin.flt")
    parts = [checked("--shard", f"{number}/4", "--baseline", "base.json") for number in range(1, 5)]
    files = [write(json.dumps(part), f"part{number}.json") for number, part in enumerate(parts)]
    assert json.loads(run("merge", *files, "--format", "json").stdout) == checked("--baseline", "base.json")


def test_the_hash_of_a_file_keeps_its_value(write):
    write(b"junk", "junk.flt"), run("check", "junk.flt", *WRITE)
    assert json.loads(Path("base.json").read_text())["findings"][0]["content"] == "65a1cd59d165ff3bad867d45a3953871"
