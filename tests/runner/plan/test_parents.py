"""A child that is given alone, as a commit hook gives it."""

import pytest
from support.projects import INHERIT_ALL, checked, found, referring, settle, textured, unmapped
from support.scene_xml import element

pytestmark = pytest.mark.usefixtures("in_project")
DANGLING = "texture-not-in-palette"


@pytest.mark.parametrize(
    ("name", "href"),
    [("parts/child.flt", "parts\\CHILD.FLT<door>"), ("parts/Tür 1.flt", "parts/Tür 1.flt"), ("x/塔.flt", None)],
)
def test_it_is_judged_under_a_parent_whose_own_faults_stay_out(name, href, write):
    write(textured(), name)
    assert found(name) == [(name, DANGLING)]
    write(referring(href or name.encode().decode("latin-1"), "gone.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    report = checked(name)
    assert (report["findings"], report["summary"]["files"]) == ([], 1)


def test_the_palette_may_come_from_far_above_and_from_an_excluded_file(write, tmp_path, monkeypatch):
    write('exclude = ["top.flt"]', "scenelint.toml"), write(textured(), "a/b/leaf.flt")
    write(referring("b/leaf.flt", flags=INHERIT_ALL), "a/mid.flt")
    write(referring("a/mid.flt", textures=["wall.rgb"], flags=INHERIT_ALL), "top.flt")
    assert found("a/b/leaf.flt") == found("a/mid.flt") == found() == []
    monkeypatch.chdir(tmp_path / "a" / "b")
    assert found() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_parent_may_be_xml(encoding, write):
    library = element("ImageLibrary", element("Image", id=0, href="wall.png"))
    scene = element("Scene", library, element("External", href="child.flt", inherits="images"), version=1)
    write(textured(), "child.flt"), write(scene.encode(encoding), "scene.xml")
    assert found("child.flt") == []


def test_real_faults_are_still_reported(write, tmp_path):
    write(textured(), "child.flt"), write(referring("child.flt", textures=["wall.rgb"]), "keeps.flt")
    write(referring("child.flt", textures=["wall.rgb"], flags=INHERIT_ALL), "lends.flt"), settle(tmp_path)
    assert found("child.flt") == [("child.flt", DANGLING)]
    write(referring("other/child.flt.flt"), "keeps.flt")
    assert found("child.flt") == []
    write(unmapped("roof").replace(b"wall.rgb", b"gone.rgb"), "child.flt"), write("", ".git/HEAD")
    assert found("child.flt") == [("child.flt", "texture-coordinate-count")]


def test_without_a_project_nothing_far_off_is_searched_or_written_to(write, tmp_path, monkeypatch):
    children = write(textured(), "a/child.flt"), write(textured(), "b/child.flt")
    write(referring("child.flt", textures=["../wall.rgb"], flags=INHERIT_ALL), "a/beside.flt")
    write(referring("../b/child.flt", textures=["../wall.rgb"], flags=INHERIT_ALL), "c/far.flt"), settle(tmp_path)
    monkeypatch.chdir(write("", "d/notes.txt").parent)
    assert found(*children) == [("../b/child.flt", DANGLING)]
    assert list(tmp_path.rglob(".scenelint_cache")) == [tmp_path / "d" / ".scenelint_cache"]


def test_a_childs_own_stale_palette_fails_nothing(write):
    write("", ".git/HEAD"), write(b"junk", "old.rgb"), write(textured("old.rgb"), "child.flt")
    write(referring("child.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    assert found("child.flt") == found() == []


def test_an_excluded_parent_does_not_count_beside_an_included_one(write):
    write('exclude = ["old/"]', "scenelint.toml"), write(textured(), "child.flt")
    (
        write(referring("child.flt", textures=["wall.rgb"], flags=INHERIT_ALL)),
        write(referring("../child.flt"), "old/a.flt"),
    )
    assert found("child.flt") == found() == []


def test_only_the_child_is_loaded(write, loaded):
    write(textured(), "child.flt"), write(textured(), "sibling.flt")
    write(referring("sibling.flt", "child.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    assert (found("child.flt"), loaded) == ([], ["child.flt", "child.flt"])


def test_wrong_settings_elsewhere_do_not_stop_the_search(write):
    write("", "scenelint.toml"), write(textured("gone.rgb"), "ours/m.flt")
    write("bogus = 1", "theirs/scenelint.toml"), write(textured(), "theirs/m.flt")
    assert found("ours/m.flt") == [("ours/m.flt", "missing-texture")]
