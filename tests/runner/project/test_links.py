"""Symbolic links."""

import os
import sys

import pytest
from support import info
from support.projects import INHERIT_ALL, checked, found, referring, settle, textured

pytestmark = [pytest.mark.usefixtures("in_project"), pytest.mark.skipif(sys.platform == "win32", reason="needs links")]
MISSING = "missing-texture"


@pytest.fixture(autouse=True)
def _linked(in_project, write):
    write(textured("gone.rgb"), "v1/m.flt"), write(referring("current/m.flt")), os.symlink("v1", "current")


def test_a_file_has_one_name_and_fingerprint_by_whichever_way_it_is_reached():
    assert checked("model.flt")["findings"] == checked("v1/m.flt")["findings"] == checked()["findings"]
    assert found() == [("v1/m.flt", MISSING)]


def test_the_cache_notices_a_moved_link(tmp_path):
    settle(tmp_path), found()
    os.rename("v1", "v2"), os.unlink("current"), os.symlink("v2", "current")
    assert found() == [("v2/m.flt", MISSING)]


def test_dots_after_a_link_lead_where_the_system_says(write):
    write(textured("wall.rgb"), "m.flt"), write("", "v1/sub/notes.txt"), os.symlink("v1/sub", "deep")
    assert found("deep/../m.flt") == [("v1/m.flt", MISSING)]


def test_a_working_directory_that_is_named_through_a_link(tmp_path, tmp_path_factory):
    (link := tmp_path_factory.mktemp("links") / "here").symlink_to(tmp_path)
    assert (found(link), found(link, "--exclude", "/v1", "--exclude", "current")) == ([("v1/m.flt", MISSING)], [])


def test_the_cache_notices_a_moved_search_path(write, texture, tmp_path):
    write(textured("../tex/s.rgb"), "scenes/m.flt"), write(texture, "a/tex/s.rgb")
    write("", "a/lib/notes.txt"), write("", "b/lib/notes.txt"), os.symlink("a/lib", "library"), settle(tmp_path)
    assert found("scenes", "--search-path", "library") == []
    os.unlink("library"), os.symlink("b/lib", "library")
    assert found("scenes", "--search-path", "library") == [("scenes/m.flt", MISSING)]


def test_a_parent_may_refer_to_its_child_through_a_link(write):
    write(textured(), "lib/real.flt"), os.symlink("real.flt", "lib/alias.flt")
    write(referring("lib/alias.flt", textures=["wall.rgb"], flags=INHERIT_ALL), "parent.flt")
    assert found("lib/real.flt") == []


def test_an_inventory_through_a_link_finds_the_users_of_a_texture_above_it(write, texture):
    write("", "deep/project/scenelint.toml"), write(textured("../t.rgb"), "deep/project/m.flt")
    write(texture, "deep/t.rgb"), os.symlink("deep/project", "link")
    assert len(info("link", "--refers-to", "deep/t.rgb")["referrers"]) == 1
