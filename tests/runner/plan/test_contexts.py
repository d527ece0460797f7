"""Which jobs a plan has: when a file is checked again under another parent, and when one check serves all."""

import flt
import pytest
from support import QUAD
from support.projects import INHERIT_ALL, checked, found, referring, settle, textured
from support.scene_xml import element

pytestmark = pytest.mark.usefixtures("in_project")
CLAMPED = [("lib/wall.flt", "uvs-outside-clamped-image")]


@pytest.fixture
def two_sites(in_project, write, texture, tmp_path):
    """The wall inherits the house's texture, which lies beside each site: clamped in one, repeating in the other."""
    db = flt.Database()
    write(db.file(db.face("p", QUAD, 0, [(0, 0), (4, 0), (4, 4), (0, 4)])), "lib/wall.flt")
    write(referring("wall.flt", textures=["brick.rgb"], flags=INHERIT_ALL), "lib/house.flt")
    for site, wrap in (("clamp", 1), ("repeat", 0)):
        write(texture, f"{site}/brick.rgb"), write(flt.attr(4, 2, wrap), f"{site}/brick.rgb.attr")
        write(referring("../lib/house.flt"), f"{site}/site.flt")
    settle(tmp_path)


@pytest.mark.usefixtures("two_sites")
def test_a_palette_counts_as_it_resolves_under_each_parent():
    sites = ["repeat/site.flt", "clamp/site.flt"]
    assert found(*sites) == found(*sites[::-1], "--no-cache") == found("clamp/site.flt") == CLAMPED
    assert found("repeat/site.flt") == []


@pytest.mark.usefixtures("two_sites")
def test_also_when_the_folder_that_decides_is_far_above(write):
    write(referring("../lib/house.flt"), "streets/street.flt")
    (
        write(referring("../streets/street.flt"), "repeat/site.flt"),
        write(referring("../streets/street.flt"), "clamp/site.flt"),
    )
    write(referring("repeat/site.flt", "clamp/site.flt"), "master.flt")
    assert found("master.flt") == CLAMPED


@pytest.mark.parametrize("inherit", [True, False])
def test_tiles_whose_palettes_resolve_alike_share_their_models(inherit, write, texture, loaded):
    models = [f"model{number}.flt" for number in range(3)]
    for model in models:
        write(textured("maps/brick.rgb"), f"lib/{model}")  # found only through the master's folder
    tiles = [f"tiles/{number}/tile.flt" for number in range(8)]
    for tile in tiles:
        hrefs = [f"../../lib/{model}" for model in models]
        write(referring(*hrefs, textures=["../../wall.rgb"], flags=INHERIT_ALL) if inherit else referring(*hrefs), tile)
    write(texture, "maps/brick.rgb"), write(referring(*tiles), "master.flt")
    assert found("--jobs", 1, "--no-cache") == []
    assert sorted(loaded) == ["master.flt", *models, *["tile.flt"] * 8]


def test_tiles_whose_materials_differ_do_not(write):
    db = flt.Database()
    write(db.file(db.face("p", QUAD, material=(30, "h", 1))), "model.flt")
    for name, index in (("a.flt", 1), ("b.flt", 2)):
        tile = flt.Database()
        tile.palettes.append(flt.record(113, 84, index=(4, "i", index)))
        write(tile.file(flt.external("model.flt", INHERIT_ALL)), name)
    (finding,) = checked()["findings"]
    assert (finding["rule"], "inherited from b.flt" in finding["message"]) == ("undefined-material", True)


def test_a_message_names_the_owner_that_the_run_has(write):
    db = flt.Database()
    write(db.file(db.face("p", QUAD, 5)), "a.flt")
    write(referring("a.flt", textures=["wall.rgb"], flags=INHERIT_ALL), "b.flt")
    write(referring("b.flt", textures=["wall.rgb"], flags=INHERIT_ALL), "c.flt")
    (finding,) = checked("--select", "texture-not-in-palette")["findings"]
    assert "inherited from c.flt" in finding["message"]


@pytest.mark.parametrize("master", ["a-master.flt", "z-master.flt"])
def test_tiles_that_refer_back_to_their_master_are_loaded_once(master, write, loaded):
    tiles = [f"tile{number}.flt" for number in range(30)]
    for tile in tiles:
        write(referring(master), tile)
    write(referring(*tiles), master)
    assert [rule for _, rule in found("--jobs", 1)] == ["external-cycle"] * 30
    assert sorted(loaded) == sorted([master, *tiles])


def test_a_reference_that_the_scan_cannot_see_is_not_passed_in_silence(write):
    write(textured("gone.rgb"), "child.flt")
    write(flt.Database().file(flt.record(63, 2000, path=(4, "200s", "child.flt"))))
    assert found("model.flt") == [("model.flt", "limit-exceeded")]


def test_xml_whose_library_is_invalid_lends_nothing(write):
    library = element("ImageLibrary", *[element("Image", id=0, href="wall.png")] * 2)
    write(element("Scene", library, element("External", href="child.flt", inherits="images"), version=1), "scene.xml")
    write(textured("gone.rgb"), "child.flt")
    assert found() == [("child.flt", "missing-texture"), ("scene.xml", "invalid-xml")]
