import json
import shutil

import pytest
import scenelint
from support import ROOT, run
from support.projects import checked, found, textured, unmapped

pytestmark = pytest.mark.usefixtures("in_project")


def counts(*arguments):
    report = checked(*arguments)
    return len(report["findings"]), report["baseline"]["known"], report["baseline"]["mended"]


@pytest.fixture
def baseline(in_project, write):
    write(unmapped("roof", "wall"), "hangar.flt"), write(textured("gone.rgb"), "sub/tower.flt")
    result = run("check", "--write-baseline", "base.json")
    assert (result.exit_code, result.stdout, result.stderr) == (
        0,
        "",
        "Recorded 2 findings from 2 files in base.json.\n",
    )
    return ["--baseline", "base.json"]


def test_only_new_findings_are_reported(baseline, write):
    result = run("check", *baseline)
    assert (result.exit_code, result.stdout) == (
        0,
        "Passed: no new findings in 2 files. Baseline: 2 known, 0 fixed.\n",
    )
    write(textured("other.rgb"), "sub/tower.flt")
    result = run("check", *baseline)
    assert result.exit_code == 1
    assert result.stdout.endswith("Failed: 1 new error in 2 files. Baseline: 1 known, 1 fixed.\n")


def test_a_finding_stays_known_when_it_moves_or_shrinks_and_is_new_when_it_grows(baseline, write):
    write(unmapped("renamed", padding=5), "hangar.flt")
    assert counts(*baseline) == (0, 2, 0)
    write(unmapped("a", "b", "c"), "hangar.flt")
    assert counts(*baseline) == (1, 1, 0)
    assert "in 3 places; the baseline has 2" in run("check", *baseline).stdout


def test_only_what_was_looked_for_counts_as_mended(baseline, write, tmp_path):
    assert counts("hangar.flt", *baseline) == counts("--ignore", "files", *baseline) == (0, 1, 0)
    write(b"junk", "sub/tower.flt")
    assert counts(*baseline) == (1, 1, 0)
    (tmp_path / "sub" / "tower.flt").unlink()
    assert (counts(*baseline), counts("hangar.flt", *baseline)) == ((0, 1, 1), (0, 1, 0))


def test_another_checkout_or_working_directory(baseline, tmp_path, tmp_path_factory, monkeypatch):
    copy = shutil.copytree(tmp_path, tmp_path_factory.mktemp("other") / "checkout")
    monkeypatch.chdir(copy)
    assert counts(*baseline) == counts("--baseline", tmp_path / "base.json") == (0, 2, 0)
    run("check", "--write-baseline", "again.json")
    assert (copy / "again.json").read_bytes() == (tmp_path / "base.json").read_bytes()
    monkeypatch.chdir(copy / "sub")
    assert counts("--baseline", "../base.json") == (0, 1, 0)
    monkeypatch.chdir(copy.parent)
    assert counts("checkout", "--baseline", "checkout/base.json") == (0, 2, 0)


@pytest.mark.parametrize("marker", [".git/HEAD", "scenelint.toml"])
def test_a_fingerprint_is_the_same_from_anywhere_in_a_project(marker, write, tmp_path, monkeypatch):
    write("", marker), write(textured("gone.rgb"), "sub/tower.flt")
    from_the_top = checked()["findings"][0]["fingerprint"]
    for folder in (tmp_path / "sub", tmp_path.parent):
        monkeypatch.chdir(folder)
        assert checked(tmp_path / "sub" / "tower.flt")["findings"][0]["fingerprint"] == from_the_top


@pytest.mark.usefixtures("baseline")
def test_the_settings_may_name_it(write):
    write('baseline = "new.json"', "scenelint.toml")
    assert run("check").exit_code == 2
    assert run("check", "--write-baseline", "new.json").exit_code == 0
    assert counts() == (0, 2, 0)
    assert scenelint.check(".").exit_status == 0
    assert len(found("--no-baseline")) == 2
    run("check", "--write-baseline", "new.json")
    assert counts() == (0, 2, 0)


@pytest.mark.usefixtures("baseline")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_as_it_was_stored(encoding, write):
    text = (ROOT / "tests" / "data" / "baseline-1.json").read_text().replace("\n", "\r\n")
    assert counts("--baseline", write(text.encode(encoding), "stored.json")) == (0, 2, 0)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "not valid JSON"),
        ("[]", "not a baseline"),
        ('{"version": 2}', "version 2"),
        ('{"version": 1, "findings": [{"file": "a"}]}', "findings.0.rule"),
        ('{"version": 1, "findings": [\n<<<<<<< HEAD\n', "merge conflict"),
    ],
)
def test_a_wrong_baseline_is_refused(text, said, write):
    result = run("check", "--baseline", write(text, "wrong.json"))
    assert (result.exit_code, "wrong.json" in result.stderr, said in result.stderr) == (2, True, True)


@pytest.mark.usefixtures("baseline")
@pytest.mark.parametrize("name", ["hangar.flt", "wall.rgb", "wall.png"])
def test_it_is_never_written_over_something_else(name, tmp_path):
    before = (tmp_path / name).read_bytes()
    assert run("check", "--write-baseline", name).exit_code == 2
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.usefixtures("baseline")
def test_a_failed_write_leaves_the_old_one(tmp_path, write, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    write(b"junk", "third.flt")
    monkeypatch.setattr("pathlib.Path.replace", full)
    assert run("check", "--write-baseline", "base.json").exit_code == 2
    assert len(json.loads((tmp_path / "base.json").read_text())["findings"]) == 2
    assert list(tmp_path.rglob("*.tmp")) == []


@pytest.mark.usefixtures("baseline")
def test_inner_settings_keep_the_outer_baseline_unless_they_name_their_own(write):
    write('baseline = "base.json"', "scenelint.toml"), write('ignore = ["pex"]', "sub/scenelint.toml")
    assert counts() == (0, 2, 0)
    write('baseline = "own.json"', "sub/scenelint.toml"), run("check", "sub", "--write-baseline", "sub/own.json")
    assert counts() == (0, 2, 0)


def test_a_known_cut_does_not_hide_a_worse_one(write):
    whole = textured("wall.rgb")
    write(whole[:-2]), run("check", "--write-baseline", "base.json"), write(whole[:400])
    assert counts("--baseline", "base.json")[0] == 1


@pytest.mark.parametrize("href", ["maps/gone.rgb", "./maps/gone.rgb", "MAPS/gone.rgb"])
def test_a_path_that_is_only_respelt_stays_known(href, write):
    write(textured("maps\\gone.rgb")), run("check", "--write-baseline", "base.json"), write(textured(href))
    assert counts("--baseline", "base.json") == (0, 1, 0)
