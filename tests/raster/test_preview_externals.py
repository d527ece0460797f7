"""A file that several parents share is drawn as each of them resolves it, and is loaded no more than that takes."""

from collections import Counter

import flt
import pytest
import scenelint
from PIL import Image
from scenelint.loader.loading import Loader
from support import UVS
from support.previews import BLUE, GREEN, RED, columns, plan, rectangle
from support.projects import INHERIT_ALL, OWN_ALL, referring


@pytest.fixture
def loads(monkeypatch):
    """How often each file is loaded as an external, by name."""
    counts, load_external = Counter(), Loader.load_external

    def counting(self, parent, external):
        counts[external.file.name] += 1
        return load_external(self, parent, external)

    monkeypatch.setattr(Loader, "load_external", counting)
    return counts


def wall(*textures):
    db = flt.Database(*textures)
    return db.file(db.face("p", rectangle(0, 0, 1, 1), 0, UVS))


def sites(write, colours):
    """A row of sites that all refer to lib/house.flt. Each has its own folder, with a paint.png of its colour."""
    for number, colour in enumerate(colours):
        site = write(referring("../lib/house.flt"), f"site{number}/site.flt")
        Image.new("RGB", (2, 2), colour).save(site.with_name("paint.png"))
    row = (flt.external(f"site{x}/site.flt", OWN_ALL) + flt.matrix(x) for x in range(len(colours)))
    return write(flt.Database().file(*row))


def first_row(path, count):
    return [tuple(pixel) for pixel in plan(path)[0, :count].tolist()]


@pytest.mark.parametrize(
    "library",
    [
        {"house.flt": wall("paint.png")},
        {"house.flt": referring("wall.flt", textures=["paint.png"], flags=INHERIT_ALL), "wall.flt": wall()},
        {"house.flt": referring("wall.flt"), "wall.flt": wall("paint.png")},
    ],
    ids=["own texture", "inherited palette", "texture of a child"],
)
def test_each_parents_folder_supplies_the_texture(write, library):
    for name, content in library.items():
        write(content, f"lib/{name}")
    assert first_row(sites(write, [RED, GREEN, RED]), 3) == [RED, GREEN, RED]


def test_each_parents_folder_supplies_the_external(write):
    write(referring("wall.flt"), "lib/house.flt")
    write(wall("paint.png"), "site0/wall.flt")
    write(wall("paint.png"), "site1/wall.flt")
    assert first_row(sites(write, [RED, GREEN]), 2) == [RED, GREEN]


@pytest.mark.parametrize("href", ["paint.png", "C:\\textures\\paint.png"])
def test_a_file_that_needs_no_referring_folder_is_loaded_once(write, loads, href):
    house = write(referring("wall.flt", textures=[href], flags=INHERIT_ALL), "lib/house.flt")
    write(wall(), "lib/wall.flt")
    Image.new("RGB", (2, 2), BLUE).save(house.with_name("paint.png"))
    assert first_row(sites(write, [RED, GREEN]), 2) == [BLUE, BLUE]
    assert loads == {"site.flt": 2, "house.flt": 1, "wall.flt": 1}


def test_a_file_is_not_loaded_again_for_the_sake_of_its_child(write, loads):
    write(referring("wall.flt"), "lib/house.flt")
    write(wall("paint.png"), "lib/wall.flt")
    plan(sites(write, [RED, GREEN]))
    assert loads == {"site.flt": 2, "house.flt": 1, "wall.flt": 2}


def test_chains_that_double_at_each_level_are_not_all_followed(write, loads):
    for side in "ab":
        write(wall("gone.png"), f"{side}0/0.flt")
        for level in range(1, 30):
            below = [f"../{each}{level - 1}/{level - 1}.flt" for each in "ab"]
            top = write(referring(*below), f"{side}{level}/{level}.flt")
    with pytest.raises(scenelint.LoadError, match="the limit for a preview"):
        plan(top)
    assert loads["1.flt"] == 2
    assert loads["0.flt"] <= 2 * (64 + 2)


def test_a_cycle_through_several_folders_is_drawn_once(write):
    for here, there in ("ab", "bc", "ca"):
        db = flt.Database("gone.png")
        onward = flt.external(f"../{there}/x.flt", OWN_ALL) + flt.matrix(1)
        path = write(db.file(db.face("p", rectangle(0, 0, 1, 1)), onward), f"{here}/x.flt")
    with pytest.warns(UserWarning, match="leads back to itself"):
        assert columns(plan(path)) == [0, 1, 2]
