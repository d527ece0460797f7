"""The rules that look at several files get all that other rules get."""

import json
import subprocess
import sys

import flt
import numpy as np
import pytest
import scenelint
from PIL import Image
from scenelint.rules import RULES
from support import run
from support.projects import checked, found, settle, textured
from support.tiles import Tile, master, placed

CRACK, CLASH, TRIANGLES = "crack-between-files", "image-name-clash", "too-many-total-triangles"
SETTINGS = f'select = ["between-files", "budgets"]\nthresholds.{TRIANGLES}.most = 50\n'
ALL = [("b.flt", CRACK), ("master.flt", TRIANGLES), ("two/model.flt", CLASH)]


@pytest.fixture(autouse=True)
def _database(in_project, write, tmp_path):
    write(SETTINGS, "scenelint.toml"), write(Tile().file(), "a.flt"), write(Tile(lift={(0, 20): 0.5}).file(), "b.flt")
    for folder, colour in (("one", "red"), ("two", "blue")):
        write(textured("skin.png"), f"{folder}/model.flt")
        Image.new("RGB", (4, 4), colour).save(tmp_path / folder / "skin.png")
    write(master(placed("a"), placed("b", flt.matrix(x=40)), placed("one/model"), placed("two/model")), "master.flt")
    settle(tmp_path)


def counts(*arguments):
    report = checked(*arguments, "--baseline", "base.json")
    return len(report["findings"]), report["baseline"]["known"], report["baseline"]["mended"]


@pytest.mark.parametrize(
    ("setting", "left"),
    [
        ("", ALL),
        (f'ignore = ["{CRACK}"]', ALL[1:]),
        ('per-file-ignores."b.flt" = ["between-files"]', ALL[1:]),
        (f'per-file-ignores."master.flt" = ["{CRACK}", "{CLASH}"]', ALL),
        (f'per-node-ignores."ground" = ["{CRACK}"]', ALL[1:]),
        ('exclude = ["two/"]', ALL[:2]),
    ],
)
def test_the_settings_of_the_reported_file_apply(setting, left, write):
    write(SETTINGS + setting, "scenelint.toml")
    assert found() == left


def test_a_severity_and_an_explanation(write):
    write(SETTINGS + f'severity.{CRACK} = "error"', "scenelint.toml")
    assert run("check").exit_code == 1
    assert f"{CRACK}.tolerance = 0.005" in " ".join(run("explain", CRACK).stdout.split())


def test_a_crack_is_highlighted():
    picture = np.asarray(scenelint.render("master.flt", highlight=True, view="top", size=64)).astype(int)
    is_painted = picture[32, :, 0] - picture[32, :, 2] > 100
    assert is_painted[[20, 36, 50]].tolist() == [False, True, False]


def test_a_standard_may_set_a_total_budget(write):
    write(f'[[standard]]\nname = "sites"\nfiles = ["master.flt"]\nbudgets.{TRIANGLES} = 50', "scenelint.toml")
    assert found("--select", "budgets") == [("master.flt", TRIANGLES)]


def test_a_fault_under_two_masters_is_one_finding(write, tmp_path):
    write((tmp_path / "master.flt").read_bytes(), "other.flt")
    between = [each for each in checked()["findings"] if each["rule"] != TRIANGLES]
    assert [(each["rule"], each["count"]) for each in between] == [(CRACK, 2), (CLASH, 1)]


def test_the_cache_answers_until_a_neighbour_changes(write, loaded, tmp_path):
    first = checked()
    loaded.clear()
    assert (checked(), loaded) == (first, [])
    code = "import sys, scenelint.cli\ntry: scenelint.cli.main(['check'])\nfinally: print(*sys.modules)"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert CRACK in said
    assert not {"numpy", "PIL", "scenelint.rules"}.intersection(said.split())

    write(Tile(lift={(40, 20): 0.5}).file(), "a.flt"), settle(tmp_path)
    assert (found(), loaded) == (ALL[1:], ["a.flt"])
    Image.new("RGB", (4, 4), "blue").save(tmp_path / "one" / "skin.png"), settle(tmp_path)
    assert found() == ALL[1:2]


def test_what_was_cached_for_a_tile_by_itself_and_under_its_master_do_not_mix(monkeypatch):
    assert (found("a.flt", "b.flt"), found()) == ([], ALL)
    monkeypatch.setattr("scenelint.schema.limits.BORDER_EDGES", 10)
    assert ("a.flt", "limit-exceeded") in found("--select", CRACK)
    assert found("a.flt", "--select", CRACK) == []


def test_a_sound_database_is_loaded_once(write, loaded, tmp_path):
    write(Tile().file(), "b.flt"), write((tmp_path / "one" / "skin.png").read_bytes(), "two/skin.png")
    assert (found("--ignore", "budgets"), len(loaded)) == ([], 5)


@pytest.mark.parametrize("count", [2, 5])
def test_merged_shards_give_the_report_of_one_run(count, write):
    parts = [checked("--shard", f"{number}/{count}", "--no-cache") for number in range(1, count + 1)]
    for part in parts:
        assert {each["file"] for each in part["findings"]} <= {each["file"] for each in part["files"]}
    files = [write(json.dumps(part), f"part{number}.json") for number, part in enumerate(parts)]
    assert json.loads(run("merge", *files, "--format", "json").stdout) == checked()


def test_a_known_finding_is_fixed_only_if_its_master_was_checked_in_full(write):
    run("check", "--write-baseline", "base.json")
    assert (counts(), counts("b.flt", "two")) == ((0, 3, 0), (0, 0, 0))
    run("check", "b.flt", "two", "--update-baseline", "base.json")
    assert counts() == (0, 3, 0)
    write(b"junk", "a.flt")
    assert counts() == (1, 1, 0)
    write(Tile(lift={(40, 20): 0.5}).file(), "a.flt")
    assert counts() == (0, 2, 1)


@pytest.mark.parametrize(("part", "file"), [("check_database", "master.flt"), ("scope", "b.flt")])
def test_a_bug_in_one_is_said_and_stops_no_other(part, file, monkeypatch):
    def fail(*_, **__):
        raise ZeroDivisionError

    monkeypatch.delenv("SCENELINT_DEBUG")
    rule = RULES[CRACK]
    fail.__kwdefaults__ = rule.thresholds
    monkeypatch.setitem(vars(rule), part, rule.scope._replace(summarise=fail) if part == "scope" else fail)
    result = run("check", "--format", "concise")
    assert (result.exit_code, CLASH in result.stdout) == (2, True)
    assert any(line.startswith(file) and "ZeroDivisionError" in line for line in result.stdout.splitlines())
