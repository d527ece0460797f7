"""image-name-clash, and the budgets for a file with all that it refers to."""

import flt
import pytest
from PIL import Image
from support import QUAD, UVS, findings
from support.projects import INHERIT_ALL, found, referring, textured
from support.tiles import Tile, level, master, placed, switch

pytestmark = pytest.mark.usefixtures("in_project")
CLASH, TRIANGLES, MEMORY = "image-name-clash", "too-many-total-triangles", "too-much-total-texture-memory"


@pytest.fixture
def picture(write):
    def save(name, colour, mode="RGB", size=(4, 4), **options):
        Image.new(mode, size, colour).save(write(b"", name), **options)

    return save


@pytest.fixture
def _two_models(write, picture):
    write(textured("skin.png"), "a/model.flt"), write(textured("skin.png"), "b/model.flt")
    write(referring("b/model.flt", "a/model.flt"), "master.flt")
    picture("a/skin.png", "grey"), picture("b/skin.png", "red")


@pytest.mark.usefixtures("_two_models")
def test_a_clash_names_both_pictures():
    (finding,) = findings(".")
    assert (finding.rule, finding.severity, finding.file, finding.node) == (
        CLASH,
        "warning",
        "b/model.flt",
        "texture 0",
    )
    assert finding.message == "b/skin.png has the name of a different picture, a/skin.png, which a/model.flt uses"


@pytest.mark.usefixtures("_two_models")
@pytest.mark.parametrize(
    ("colour", "options", "count"),
    [
        ("grey", {}, 0),
        ("grey", {"compress_level": 0}, 0),
        ("grey", {"mode": "L"}, 0),
        ("grey", {"mode": "RGBA"}, 0),
        ((128, 128, 128, 100), {"mode": "RGBA"}, 1),
        ("grey", {"size": (2, 8)}, 1),
    ],
)
def test_it_is_the_pixels_that_count(colour, options, count, picture):
    picture("b/skin.png", colour, **options)
    assert len(findings(".", select=[CLASH])) == count


@pytest.mark.usefixtures("_two_models")
def test_what_is_no_clash(write):
    assert found("a", "b") == []
    write(textured("../a/skin.png", "skin.png"), "b/model.flt")  # the other is not used
    assert found("--select", CLASH) == []
    write(textured("skin.png"), "b/model.flt"), write(b"junk", "b/skin.png")
    assert found("--select", CLASH) == []


def test_a_clash_within_one_palette_in_any_letter_case(write, picture):
    picture("day/skin.png", "grey"), picture("night/Skin.PNG", "black")
    db = flt.Database("day/skin.png", "night/Skin.PNG")
    write(db.file(db.face("p", QUAD, 0, UVS), db.face("q", QUAD, 1, UVS)))
    (finding,) = findings(".", select=[CLASH])
    assert (finding.node, finding.message[-25:]) == ("texture 1", "which this file also uses")


@pytest.mark.usefixtures("_two_models")
def test_an_inherited_image_is_reported_where_its_palette_is(write):
    own, inherited = flt.external("a/model.flt"), flt.external("b/model.flt", INHERIT_ALL)
    write(flt.Database("b/skin.png").file(own, inherited), "master.flt")
    assert found("--select", CLASH) == [("master.flt", CLASH)]


def total(rule, most, write):
    write(f"select = ['{rule}']\nthresholds.{rule}.most = {most}", "scenelint.toml")
    return {each.file: each.message for each in findings("master.flt")}


@pytest.mark.parametrize(
    ("parts", "count"),
    [
        ([placed("small"), placed("large")], 40),
        ([placed("small"), placed("small", flt.matrix(x=40) + flt.replicate(2))], 32),
        ([placed("block"), placed("block")], 80),
        ([flt.definition(1, placed("small")), flt.instance(1), flt.instance(1)], 16),
        ([switch(placed("small"), placed("large")), placed("small")], 40),
        ([level((0, 100), placed("large")), level((100, 900), placed("small"))], 32),
        ([placed("levels")], 32),
        ([placed("library", node="small"), placed("small")], 16),
        ([placed("library"), placed("gone"), placed("master")], 40),
    ],
)
def test_the_triangles_are_those_drawn_at_once(parts, count, write):
    small, large, db = Tile(side=20, name="small"), Tile(name="large"), flt.Database()
    write(small.file(), "small.flt"), write(large.file(), "large.flt")
    write(db.file(small.part(db), large.part(db)), "library.flt")
    write(db.file(level((0, 100), large.part(db)), level((100, 900), small.part(db))), "levels.flt")
    write(db.file(small.part(db), placed("large")), "block.flt")
    write(master(*parts), "master.flt")
    message = f"with all that it refers to, the file draws {count} triangles; the budget is {count - 1}"
    assert total(TRIANGLES, count - 1, write)["master.flt"] == message
    assert "master.flt" not in total(TRIANGLES, count, write)


def test_a_shared_image_counts_once(write, picture):
    for name in ("shared.png", "own.png", "lent.png", "unused.png"):
        picture(name, "grey", size=(512, 512))  # 1 MiB with its mipmaps
    write(textured("shared.png", "unused.png"), "a.flt"), write(textured("../shared.png"), "sub/b.flt")
    write(textured("own.png"), "c.flt"), write(textured("stale.png"), "d.flt")
    parts = placed("a"), placed("a"), placed("sub/b"), placed("c"), flt.external("d.flt", INHERIT_ALL)
    write(flt.Database("lent.png", "unused.png").file(*parts), "master.flt")
    message = "with all that it refers to, the file's textures take 3.0 MiB; the budget is 2.5 MiB"
    assert (total(MEMORY, 2.5, write), total(MEMORY, 3, write)) == ({"master.flt": message}, {})


def test_each_file_has_the_budget_of_its_own_settings(write):
    write(Tile().file(), "plain/a.flt"), write("", "plain/scenelint.toml")
    write(Tile().file(), "tight/a.flt"), write(f"thresholds.{TRIANGLES}.most = 31", "tight/scenelint.toml")
    write(master(placed("plain/a"), placed("tight/a")), "master.flt")
    assert found("--select", TRIANGLES) == [("tight/a.flt", TRIANGLES)]
    assert total(TRIANGLES, 63, write).keys() == {"master.flt", "tight/a.flt"}
    assert found("tight/a.flt") == [("tight/a.flt", TRIANGLES)]
