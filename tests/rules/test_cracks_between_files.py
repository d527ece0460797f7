"""crack-between-files, on tiles of 40 metres that a master places side by side."""

import math
import runpy

import flt
import pytest
from scenelint.rules.between_files import layout
from scenelint.schema import limits
from support import ROOT, findings, need
from support.tiles import Tile, level, master, placed, switch, turned, upright

CRACK = "crack-between-files"
EAST = flt.matrix(x=40)
LIFTED = {(0, 20): 0.5}  # the middle of the western border


@pytest.fixture
def cracks(write):
    def check(*parts, units=0, **tiles):
        for name, tile in tiles.items():
            write(tile if isinstance(tile, bytes) else tile.file(), f"{name}.flt")
        return findings(write(master(*parts, units=units), "master.flt"), select=[CRACK])

    return check


def test_it_names_both_files_the_place_and_the_size(cracks):
    (found,) = cracks(placed("a"), placed("b", EAST), a=Tile(), b=Tile(lift=LIFTED))
    assert (found.rule, found.severity, found.file[-5:], found.count) == (CRACK, "warning", "b.flt", 2)
    assert found.message == "the ground does not meet that of a.flt: a gap of 0.5 m at (40, 20, 0.25) in master.flt"
    assert [each.node for each in found.locations] == ["db/ground/p0_10", "db/ground/p0_20"]
    assert [each.position for each in found.locations] == [(5, 15, 0.125), (5, 25, 0.125)]


def test_it_is_in_the_strict_profile_only(cracks, tmp_path):
    cracks(placed("a"), placed("b", EAST), a=Tile(), b=Tile(lift=LIFTED))
    assert CRACK not in [each.rule for each in findings(tmp_path)]
    assert CRACK in [each.rule for each in findings(tmp_path, profile="strict")]


MIRRORED = flt.record(49, 68, rows=(4, "16f", -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 80, 0, 0, 1))
# Each has the first tile, and the second with its matrix.
FAULTY = {
    "a vertex that is too low": (Tile(), Tile(lift={(0, 20): -0.5}), EAST, 0.5),
    "in the coordinates of the master": (Tile(), Tile(x=40, lift=LIFTED), b"", 0.5),
    "a corner": (Tile(), Tile(lift={(0, 0): 0.25}), EAST, 0.25),
    "a deep hole": (Tile(), Tile(lift={(0, 20): -6}), EAST, 6),
    "a finer neighbour": (Tile(cell=40), Tile(lift=LIFTED), EAST, 0.5),
    "small cells": (Tile(side=6, cell=1), Tile(side=6, cell=1, lift={(0, 3): 0.5}), flt.matrix(x=6), 0.5),
    "steep ground": (Tile(slope=1.5), Tile(slope=1.5, lift=LIFTED), EAST, 0.5),
    "placed too far": (Tile(), Tile(), flt.matrix(x=40.5), 0.5),
    "placed too high": (Tile(), Tile(), flt.matrix(x=40, z=7), 7),
    "too high and a little too near": (Tile(), Tile(), flt.matrix(x=39.9, z=3), 3),
    "geocentric": (Tile(latitude=-35), Tile(x=40, latitude=-35, lift=LIFTED), b"", 0.5),
    "geocentric, with short skirts": (
        Tile(latitude=5, skirt=0.2),
        Tile(x=40, latitude=5, skirt=0.2, lift=LIFTED),
        b"",
        0.5,
    ),
    "on the equator": (Tile(latitude=0), Tile(x=40, latitude=0, lift=LIFTED), b"", 0.5),
    "near the equator, with short skirts": (
        Tile(latitude=-0.1, skirt=0.2),
        Tile(x=40, latitude=-0.1, skirt=0.2, lift=LIFTED),
        b"",
        0.5,
    ),
    "y up": (Tile(), Tile(y_up=True, lift=LIFTED), upright(x=40), 0.5),
    "y up and steep": (Tile(slope=-1.5), Tile(slope=-1.5, y_up=True, lift=LIFTED), upright(x=40), 0.5),
    "y up, and stood upright in the tile": (Tile(), Tile(y_up=True, lift=LIFTED, extra=upright()), EAST, 0.5),
    "a slot between skirts": (Tile(skirt=1), Tile(skirt=1), flt.matrix(x=40.5), 0.5),
    "a narrow slot beside one skirt": (Tile(), Tile(skirt=1), flt.matrix(x=40.05), 0.05),
    "a slot between large tiles": (*[Tile(side=400, cell=100, skirt=8)] * 2, flt.matrix(x=401), 1),
    "a slot between deep skirts": (*[Tile(skirt=5, is_marked=True)] * 2, flt.matrix(x=40.5), 0.5),
    "on a map, an Earth's radius from its origin": (Tile(x=6.37e6), Tile(x=6.37e6 + 40, lift=LIFTED), b"", 0.5),
    "turned": (Tile(), Tile(lift={(40, 20): 0.5}), turned(180, x=80, y=40), 0.5),
    "mirrored": (Tile(), Tile(lift={(40, 20): 0.5}), MIRRORED, 0.5),
    "scaled": (Tile(), Tile(side=2, cell=1, lift={(0, 1): 0.025}), flt.matrix(x=40, scale=20), 0.5),
    "a transform in the tile": (Tile(), Tile(lift=LIFTED, extra=EAST), b"", 0.5),
    "in feet": (Tile(), Tile(lift=LIFTED, in_feet=True), EAST, 0.5),
    "a skirt that is too short": (Tile(skirt=0.2), Tile(skirt=0.2, lift=LIFTED), EAST, 0.5),
    "a skirt on the lower side only": (Tile(skirt=5), Tile(lift=LIFTED), EAST, 0.5),
}
SOUND = {
    "meeting": (Tile(), Tile(), EAST),
    "a finer neighbour": (Tile(cell=40, slope=0.3), Tile(slope=0.3), EAST),
    "rounding": (Tile(), Tile(lift={(0, 20): 0.001}), flt.matrix(x=40.001)),
    "far apart": (Tile(), Tile(lift=LIFTED), flt.matrix(x=50)),
    "far above": (Tile(), Tile(), flt.matrix(x=40, z=50)),
    "overlapping": (Tile(), Tile(), flt.matrix(x=39.5, z=0.1)),
    "one over the other": (Tile(), Tile(lift=LIFTED), flt.matrix(z=0.1)),
    "corner to corner": (Tile(), Tile(lift={(0, 0): 0.5}), flt.matrix(x=40, y=40)),
    "turned away": (Tile(), Tile(lift=LIFTED), turned(180, x=80, y=40)),
    "skirts": (Tile(skirt=1), Tile(skirt=1, lift=LIFTED), EAST),
    "skirts on a slope": (Tile(skirt=1, slope=0.5), Tile(skirt=1, slope=0.5, lift={(0, 20): -0.5}), EAST),
    "a skirt on the higher side": (Tile(), Tile(skirt=1, lift=LIFTED), EAST),
    "geocentric skirts": (Tile(latitude=-35, skirt=1), Tile(x=40, latitude=-35, skirt=1, lift=LIFTED), b""),
    "skirts on the equator": (Tile(latitude=0, skirt=1), Tile(x=40, latitude=0, skirt=1, lift=LIFTED), b""),
    "y up, with a skirt": (Tile(), Tile(y_up=True, skirt=1, lift=LIFTED), upright(x=40)),
    "skirts that lean across a slot": (*[Tile(skirt=1, flare=0.25)] * 2, flt.matrix(x=40.5)),
    "a hairline between skirts": (*[Tile(cell=40, skirt=1)] * 2, flt.matrix(x=40.01)),
    "an alley between sheds": (Tile(skirt=5), Tile(skirt=5), flt.matrix(x=40.5)),
    "a scaled skirt": (Tile(), Tile(side=2, cell=1, skirt=0.05), flt.matrix(x=40, z=0.5, scale=20)),
    "small things": (Tile(side=2, cell=1), Tile(side=2, cell=1, lift={(0, 1): 0.1}), flt.matrix(x=2)),
}


@pytest.mark.parametrize(("a", "b", "matrix", "size"), FAULTY.values(), ids=FAULTY)
def test_a_crack_is_found(a, b, matrix, size, cracks):
    (found,) = cracks(placed("a"), placed("b", matrix), a=a, b=b)
    assert f"that of a.flt: a gap of {size} m at" in found.message


@pytest.mark.parametrize(("a", "b", "matrix"), SOUND.values(), ids=SOUND)
def test_there_is_no_false_alarm(a, b, matrix, cracks):
    assert cracks(placed("a"), placed("b", matrix), a=a, b=b) == []


def test_transforms_add_up_through_the_files_and_the_place_is_in_the_masters_units(cracks):
    block = master(placed("a"), placed("b", EAST))
    (found,) = cracks(placed("block", turned(90, x=1000)), units=4, block=block, a=Tile(), b=Tile(lift=LIFTED))
    assert f"0.5 m at ({1000 - 20 / 0.3048:.3f}, {40 / 0.3048:.3f}, 0.82)" in found.message


def test_up_is_each_tiles_own(cracks):
    parts = flt.group("globe", placed("a"), placed("b", EAST), extra=upright())
    assert len(cracks(parts, a=Tile(), b=Tile(lift=LIFTED))) == 1
    assert cracks(parts, a=Tile(), b=Tile(lift=LIFTED, skirt=1)) == []


def test_y_is_up_only_where_a_matrix_stands_it_upright(cracks):
    tiles = {"a": Tile(y_up=True), "b": Tile(y_up=True, lift=LIFTED)}
    assert cracks(placed("a"), placed("b", EAST), **tiles) == []  # two walls
    (found,) = cracks(placed("block", upright()), block=master(placed("a"), placed("b", EAST)), **tiles)
    assert "0.5 m at (40, 20, 0.25)" in found.message


def test_walls_on_a_map_are_not_ground_on_the_equator(cracks):
    walls = placed("b"), placed("b", flt.matrix(y=40.5))
    assert cracks(placed("a"), *walls, a=Tile(x=6.37e6, side=100, cell=100), b=Tile(latitude=0)) == []
    assert len(cracks(*walls)) == 1


def test_slabs_on_the_equator_stand_on_its_ground(cracks):
    slabs = placed("b", flt.matrix(0.1, 20, 20)), placed("b", flt.matrix(0.1, 31, 20))
    assert cracks(placed("a"), *slabs, a=Tile(side=400, cell=400, latitude=0), b=Tile(side=10, latitude=0)) == []


def test_a_floor_that_is_marked_as_terrain_does_not_make_a_building_a_tile(cracks):
    db = flt.Database()
    shed = db.file(Tile(is_marked=True).part(db), Tile(skirt=5, extra=flt.matrix(z=5)).part(db))
    assert cracks(placed("a"), placed("a", flt.matrix(x=41)), a=shed) == []


def test_a_slot_with_a_floor_is_a_ditch(cracks):
    db = flt.Database()
    floor = db.file(db.face("p", [(40, 0, -1), (41, 0, -1), (41, 40, -1), (40, 40, -1)]))
    assert cracks(placed("a"), placed("a", flt.matrix(x=41)), placed("c"), a=Tile(skirt=1), c=floor) == []


def test_a_tile_that_is_repeated(cracks):
    row = placed("a", EAST + flt.replicate(3))
    assert cracks(row, a=Tile()) == []
    (found,) = cracks(row, a=Tile(lift=LIFTED))
    assert "another placement of this file" in found.message


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ((0, 1000), (0, 1000), 1),
        ((0, 1000), (0, 1500), 1),
        ((0, 1000), (1000, 5000), 0),
        ((0, 1100), (1000, 5000), 0),  # they overlap only to fade
        ((0, math.inf), (1000, 5000), 1),
        ((0, 0, 2), (0, 0, 2), 1),  # by significant size
        ((0, 0, 2), (0, 0, 4), 0),
    ],
)
@pytest.mark.parametrize("in_tiles", [False, True])
def test_only_tiles_of_one_level_are_compared(first, second, count, in_tiles, cracks):
    if in_tiles:
        found = cracks(placed("a"), placed("b", EAST), a=Tile(lod=first), b=Tile(lift=LIFTED, lod=second))
    else:
        found = cracks(level(first, placed("a")), level(second, placed("b", EAST)), a=Tile(), b=Tile(lift=LIFTED))
    assert len(found) == count


def test_a_level_that_meets_does_not_hide_one_that_does_not(cracks):
    near = level((0, 1000), placed("a"), placed("b", EAST))
    far = level((1000, 5000), placed("a"), placed("a", EAST))
    assert len(cracks(near, far, a=Tile(), b=Tile(lift=LIFTED))) == 1


def test_only_tiles_of_one_switch_state_are_compared(cracks):
    tiles = {"a": Tile(), "b": Tile(lift=LIFTED)}
    assert cracks(switch(placed("a"), placed("b", EAST)), **tiles) == []
    assert len(cracks(placed("a"), switch(placed("a", EAST), placed("b", EAST)), **tiles)) == 1


def test_a_reference_to_one_node_places_only_that(cracks):
    db = flt.Database()
    library = db.file(Tile(name="good").part(db), Tile(name="bad", lift=LIFTED).part(db))
    for node, count in (("good", 0), ("bad", 1)):
        assert len(cracks(placed("a"), placed("b", EAST, node), a=Tile(), b=library)) == count


def test_a_third_file_may_close_the_gap(cracks):
    db = flt.Database()
    plug = db.file(db.face("p", [(40, 10, 0), (40, 20, 0.5), (40, 30, 0)]))
    assert cracks(placed("a"), placed("b", EAST), placed("c"), a=Tile(), b=Tile(lift=LIFTED), c=plug) == []
    strip = db.face("p", [(40, 0, 0), (41, 0, 0), (41, 40, 0), (40, 40, 0)])
    assert cracks(placed("a"), placed("a", flt.matrix(x=41)), placed("c"), a=Tile(), c=db.file(strip)) == []


def test_an_inset_in_a_hole(cracks):
    parts, ground = (placed("a"), placed("b", flt.matrix(x=40, y=40))), Tile(side=120, cell=40, hole=(40, 40))
    assert cracks(*parts, a=ground, b=Tile()) == []
    assert len(cracks(*parts, a=ground, b=Tile(lift=LIFTED))) == 1


def test_roofs_and_slabs_may_stand_close_together(cracks):
    ground, slab = Tile(side=400, cell=400), Tile(side=10)
    db = flt.Database()
    wall = db.face("wall", [(1, 1, 0), (9, 1, 0), (9, 1, 3), (1, 1, 3)])
    house = db.file(wall, Tile(side=10, extra=flt.matrix(z=3)).part(db))

    def pair(gap):
        return placed("b", flt.matrix(20, 20, 0.1)), placed("b", flt.matrix(30 + gap, 20, 0.1))

    assert cracks(placed("a"), *pair(1), a=ground, b=slab) == []
    assert cracks(placed("a"), *pair(0.05), a=ground, b=house) == cracks(*pair(1), b=house) == []
    assert len(cracks(*pair(1), b=slab)) == 1
    assert cracks(placed("a"), *pair(0.05), b=Tile(side=10, skirt=0.1)) == []  # with kerbs


@pytest.mark.parametrize("cracked", [[], ["tile_2_4.flt", "tile_3_4.flt", "tile_4_1.flt"]])
def test_a_generated_terrain(cracked, tmp_path):
    tool = ROOT.parent / "shared" / "tools" / "make-terrain"
    need(tool.is_file(), "make-terrain is not in ../shared")
    write_tiles = runpy.run_path(str(tool))["write_tiles"]
    write_tiles(tmp_path / "master.flt", 800, layers=1, faults=0, per_object=512, side=5, cracks=len(cracked))
    assert [each.file[-12:] for each in findings(tmp_path / "master.flt", select=[CRACK])] == cracked


def test_the_thresholds(cracks, tmp_path):
    assert cracks(placed("a"), placed("b", flt.matrix(x=42.25)), a=Tile(), b=Tile()) == []
    for thresholds, count in (("metres = 3", 1), ("metres = 3, tolerance = 2.5", 0)):
        (tmp_path / "scenelint.toml").write_text(f"thresholds.{CRACK} = {{ {thresholds} }}")
        assert len(findings(tmp_path, select=[CRACK])) == count


@pytest.mark.parametrize("latitude", [None, 0])
def test_cutting_the_map_into_cells_changes_nothing(latitude, cracks, monkeypatch):
    names = {(x, y): "b" if (x + 2 * y) % 5 == 0 else "a" for x in range(8) for y in range(8)}
    before = () if latitude is None else (0,)  # on the equator, x is up
    parts = [placed(name, flt.matrix(*before, 40 * x, 40 * y)) for (x, y), name in names.items()]
    lift = {(0, 20): 0.5, (10, 40): 0.75, (40, 0): 0.25}
    tiles = {"a": Tile(latitude=latitude), "b": Tile(latitude=latitude, lift=lift)}
    whole = cracks(*parts, **tiles)
    cells, search = [], layout.Layout.edges_of
    monkeypatch.setattr(layout, "_EDGES_AT_ONCE", 200)
    monkeypatch.setattr(layout.Layout, "edges_of", lambda self, pieces: cells.append(pieces) or search(self, pieces))
    assert cracks(*parts, **tiles) == whole != []
    assert max(len(pieces.border) for pieces in cells) < 32


@pytest.mark.parametrize("limit", ["BORDER_PLACEMENTS", "BORDER_EDGES", "DATABASE_BORDER_EDGES"])
def test_a_limit_is_said(limit, cracks, monkeypatch):
    monkeypatch.setattr(limits, limit, 20)
    block = master(placed("a", flt.matrix(y=40) + flt.replicate(5)))
    (found,) = cracks(placed("block", EAST + flt.replicate(5)), block=block, a=Tile())
    assert (found.rule, found.file[-10:]) == ("limit-exceeded", "master.flt")
    assert found.message.endswith(f", so {CRACK} could not finish")


def test_a_heap_is_a_limit_unless_it_is_of_exact_repeats(cracks):
    tiles = {"a": Tile(), "b": Tile(lift=LIFTED)}
    assert [each.rule for each in cracks(*[placed("a"), placed("b", EAST)] * 50, **tiles)] == [CRACK]
    heap = [placed(name, flt.matrix(x, z=number / 20)) for name, x in (("a", 0), ("b", 40.5)) for number in range(40)]
    assert {each.rule for each in cracks(*heap, **tiles)} == {CRACK, "limit-exceeded"}


def test_a_limit_in_one_file_is_said_only_if_the_file_has_neighbours(cracks, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "BORDER_EDGES", 10)
    assert [(each.rule, each.file[-5:]) for each in cracks(placed("a"), a=Tile())] == [("limit-exceeded", "a.flt")]
    assert findings(tmp_path / "a.flt", select=[CRACK]) == []


def test_damage_and_matrices_that_are_no_numbers_hide_nothing_else(cracks):
    odd = placed("a", flt.matrix(x=math.nan)), placed("a", flt.matrix(scale=0)), placed("c"), placed("gone")
    found = cracks(placed("a"), placed("b", EAST), *odd, a=Tile(), b=Tile(lift=LIFTED), c=b"junk")
    assert [each.rule for each in found] == [CRACK, "unreadable-file"]
