"""The text form, and the recipes of docs/git.md with real Git."""

import os
import re
import shlex
from pathlib import Path
from random import Random

import flt
import pytest
from PIL import Image
from support import CORPUS, QUAD, ROOT, UVS, need_corpus, run
from support.diff_edits import EDITS
from support.diff_models import dof, generated, parse, save_anew, switch
from support.git import commit, git, lfs_pointer, repository  # noqa: F401
from support.projects import referring, textured

MANUAL = (ROOT / "docs" / "git.md").read_text(encoding="utf-8")


def text_of(path):
    result = run("textconv", path)
    assert result.exit_code == 0, result.output
    return result.stdout


def tank(turret="turret", units=0, top=1, masks=(1, 2)):
    database = flt.Database("../wall.rgb", units=units)
    faces = [database.face("p1", [*QUAD[:3], (0, top, 0)], 0, UVS)]
    states = switch("damage", masks, flt.group("whole"), flt.group("wreck"))
    return database.file(flt.group("hull", dof(turret, *faces), states))


@pytest.fixture
def configured(repository, write):  # noqa: F811
    for command in re.findall("^git (config .*)", MANUAL, re.MULTILINE):
        git(*shlex.split(command))
    write(re.search(r"# \.gitattributes\n(.*?)```", MANUAL, re.DOTALL)[1], ".gitattributes")


@pytest.mark.parametrize("source", [0, 1, "osg-written/nodes.flt", "**/platest.flt"])
def test_a_new_save_gives_the_same_text(write, source):
    random = Random(source)
    if isinstance(source, str):
        need_corpus()
    data = next(CORPUS.glob(source)).read_bytes() if isinstance(source, str) else generated(random)
    save_anew(header := parse(data), random)
    assert header.dump() != data
    assert text_of(write(data)) == text_of(write(header.dump(), "elsewhere/copy.flt"))


def test_every_kind_of_edit_shows(write):
    random = Random(0)
    data = generated(random)
    before = text_of(write(data))
    for edit in EDITS:
        assert edit(header := parse(data), random), edit
        assert text_of(write(header.dump())) != before, edit


def test_the_text_depends_on_no_other_file(write):
    alone = text_of(write(textured("wall.rgb"), "elsewhere/model.flt"))
    write(flt.attr(4, 2, wrap=1, environment=2), "wall.rgb.attr")
    assert text_of(write(textured("wall.rgb"))) == alone


def test_a_texture_changes_with_its_pixels_alone(tmp_path):
    texts = []
    for colour, level in (("red", 0), ("red", 9), ("blue", 9)):
        Image.new("RGB", (4, 2), colour).save(tmp_path / "a.png", compress_level=level)
        texts.append(text_of(tmp_path / "a.png"))
    assert texts[0] == texts[1] != texts[2]
    assert "size: 4 x 2" in texts[0]


def test_names_stay_text_in_the_settings_encoding(write, in_project):
    write('text-encoding = "cp1251"', "scenelint.toml")
    path = write(flt.Database().file(flt.group("\xe1\xe0\xea\x1b[2J")))
    assert "  group бак\\x1b[2J\n" in text_of(path)
    write("nonsense", "scenelint.toml")
    assert "  group áàê" in text_of(path)


@pytest.mark.parametrize("name", ["a.flt", "a.xml", "a.stf", "a.rgb", "a.png"])
def test_damaged_versions_differ_and_are_no_failure(write, name):
    texts = {text_of(write(content, name)) for content in (b"", b"junk", b"junK", tank()[:-30], tank()[:-34])}
    assert len(texts) == 5
    assert all("not read in full: " in text for text in texts)


@pytest.mark.usefixtures("repository")
def test_an_lfs_pointer_is_read_from_the_store(write):
    assert text_of(write(lfs_pointer(tank()))) == text_of(write(tank()))
    assert "not in the local store" in text_of(write(lfs_pointer(tank("other"), is_stored=False)))


@pytest.mark.usefixtures("configured")
def test_git_log_shows_the_edits_and_gets_past_damage(write):
    write(lfs_pointer(b"gone", is_stored=False), "my tank.FLT"), write(flt.attr(4, 2), "wall.rgb.attr")
    Path("wall.rgb").unlink(), commit()
    write(tank(), "my tank.FLT"), commit()
    write(tank("cupola", units=4, top=1.5, masks=(0, 0)), "my tank.FLT"), Path("wall.rgb.attr").unlink(), commit()
    git("config", "diff.scenelint.cachetextconv", "true")  # so that each version is converted once
    lines = git("log", "--patch", "--unified=1").splitlines()
    changed = {" ".join(line.split()) for line in lines}
    assert {"- dof turret", "+ dof cupola", "+ - units: feet", "-texture attributes", "-Git LFS pointer"} <= changed
    assert {"- - mask 1 shows: 1 group wreck", "+ - mask 1 shows: nothing"} <= changed
    assert any(line.startswith("+ - 1 face from (0, 0, 0) to (1, 1.5, 0)") for line in changed)
    assert any(re.fullmatch("@@ .* @@ dof turret", line) for line in lines)


@pytest.mark.usefixtures("configured")
def test_git_difftool_finds_the_textures(write):
    write(tank(), "my models/tank.flt"), commit(), write(tank("cupola"), "my models/tank.flt")
    output = git(*shlex.split(re.search("^git (difftool .*)", MANUAL, re.MULTILINE)[1]))
    assert "my models/tank.flt\n    node-renamed: degree of freedom turret is now cupola" in output
    assert ("findings" in output, output.endswith("1 change in 1 file, 1 breaking.\n")) == (False, True)


def test_a_version_that_does_not_exist(write, in_project):
    write(tank(), "parts/tank.flt")
    version = write(referring("parts/tank.flt"), ".temp/site.flt")
    added = run("diff", "--as", "site.flt", os.devnull, version)
    assert (added.exit_code, "file-added" in added.stdout, "1 change in 1 file" in added.stdout) == (1, True, True)
    assert "file-removed" in run("diff", "--as", "site.flt", version, "/dev/null").stdout


@pytest.mark.parametrize(
    "arguments", ["", "wall.rgb", "wall.rgb gone", "--as a.flt . .", "--as a.flt --git HEAD", "wall.rgb /dev/null/a"]
)
def test_wrong_arguments(write, in_project, arguments):
    result = run("diff", *arguments.split())
    assert (result.exit_code, result.stderr.startswith("Usage: ")) == (2, True)
