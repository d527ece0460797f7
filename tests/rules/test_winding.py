"""Polygons that show their backs: under a mirror, or among their neighbours."""

import math

import flt
import pytest
from support import QUAD, findings, run, stf
from support.polygons import DOWN, STRIP, UP, Face, flat, moved, written

MIRRORED, FLIPPED = "mirrored-polygons", "flipped-polygon"
BOX = [
    moved(QUAD, z=1),
    QUAD[::-1],
    [(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)],
    [(1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)],
    [(1, 1, 0), (0, 1, 0), (0, 1, 1), (1, 1, 1)],
    [(0, 1, 0), (0, 0, 0), (0, 0, 1), (0, 1, 1)],
]
GRID = [moved(QUAD, x, y) for y in range(5) for x in range(5)]
DB = flt.Database()


def turned(outlines, *numbers):
    """With some of them reversed; by default all."""
    return [outline[::-1] if n in numbers or not numbers else outline for n, outline in enumerate(outlines)]


def faces(outlines, **options):
    return [Face(outline, name=f"p{n}", **options) for n, outline in enumerate(outlines)]


def records(outlines, **options):
    return b"".join(face.flt(DB) for face in faces(outlines, **options))


def scaled(*parts, by=(-1, 1, 1), name="m", copies=0):
    x, y, z = by
    matrix = flt.record(49, 68, rows=(4, "16f", x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 5, 0, 0, 1))
    return flt.group(name, *parts, extra=matrix + (flt.replicate(copies) if copies else b""))


def hinged(*parts, by):
    scales = {f"scale{n}": (280 + 32 * n, "3d", -9, 9, factor) for n, factor in enumerate(by)}
    return flt.named(14, 384, "m", points=(16, "9d", 0, 0, 0, 1, 0, 0, 0, 1, 0), **scales) + flt.children(*parts)


def places(path, rule, **options):
    found = findings(path, select=[rule], max_locations=None, **options)
    return [place.node.rpartition("/")[2] for each in found if each.rule == rule for place in each.locations]


SOLID, SUITED = records(BOX), records(turned(BOX))
MIRRORS = {
    "one axis": (scaled(SOLID), ["m"]),
    "three axes": (scaled(SOLID, by=(-2, -2, -2)), ["m"]),
    "two axes": (scaled(SOLID, by=(-1, -1, 1)), []),
    "flattened": (scaled(SOLID, by=(-1, 1, 0)), []),
    "two that cancel": (scaled(scaled(SOLID, name="inner")), []),
    "a part between two": (scaled(SOLID, scaled(SOLID, name="inner")), ["m"]),
    "two-sided": (scaled(records(BOX, appearance="two-sided")), []),
    "hidden": (scaled(records(BOX, appearance="hidden")), []),
    "wireframe": (scaled(records(BOX, appearance="wireframe")), []),
    "back to back": (scaled(records([BOX[2], BOX[2][::-1]])), []),
    "wound to suit": (scaled(SUITED), []),
    "wound to suit, with a sign": (scaled(SUITED, records([moved(BOX[2], y=-1)])), []),
    "one of two wound to suit": (scaled(SUITED, records([moved(each, 3, scale=0.5) for each in BOX])), ["m"]),
    "no floor": (scaled(records([BOX[0], *BOX[2:]])), ["m"]),
    "no floor, wound to suit": (scaled(records(turned([BOX[0], *BOX[2:]]))), []),
    "ground": (scaled(records(GRID)), ["m"]),
    "ground wound to suit": (scaled(records(turned(GRID))), []),
    "a wall": (scaled(records([BOX[2]])), ["m"]),
    "a lit ceiling": (scaled(records([QUAD[::-1]], normals=[DOWN] * 4)), ["m"]),
    "a lit ceiling wound to suit": (scaled(records([QUAD], normals=[DOWN] * 4)), []),
    "a mesh": (scaled(records([flat(0, 1, 0, 0, 1, 1, 1, 0)], shape=STRIP)), ["m"]),
    "an instance": (flt.definition(1, SOLID) + flt.instance(1) + scaled(flt.instance(1)), ["m"]),
    "cancelled in a model": (flt.definition(1, scaled(SOLID, name="inner")) + scaled(flt.instance(1)), []),
    "cancelled only once": (
        flt.definition(1, scaled(SOLID, name="inner")) + scaled(flt.instance(1)) + flt.instance(1),
        ["inner"],
    ),
    "copies": (scaled(SOLID, copies=2), ["m"]),
    "a degree of freedom": (hinged(SOLID, by=(1, -1, 1)), ["m"]),
    "a degree of freedom that cancels": (scaled(hinged(SOLID, by=(1, -1, 1))), []),
}


@pytest.mark.parametrize(("content", "expected"), MIRRORS.values(), ids=MIRRORS)
def test_mirrors(write, tmp_path, content, expected):
    path = write(DB.file(content))
    assert places(path, MIRRORED) == expected
    run("convert", path, "-o", tmp_path / "out.xml")
    assert places(tmp_path / "out.xml", MIRRORED) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (SOLID, ["outer"]),
        (SUITED, []),
        (records(BOX, appearance="two-sided"), []),
        (scaled(SOLID), ["m"]),  # the part's own mirror, for which it is reported as a file by itself
        (flt.external("box.flt"), ["outer"]),
        (flt.external("part.flt") + flt.external("lost.flt"), []),
    ],
    ids=["solid", "wound to suit", "two-sided", "mirrored itself", "further down", "a cycle"],
)
def test_a_mirrored_external(write, content, expected):
    write(DB.file(SOLID), "box.flt")
    write(DB.file(content), "part.flt")
    assert places(write(DB.file(scaled(flt.external("part.flt"), name="outer"))), MIRRORED) == expected


@pytest.mark.usefixtures("in_project")
def test_the_cache_sees_a_change_in_a_mirrored_external(write):
    path = write(DB.file(scaled(flt.external("part.flt"))))
    for content, is_reported in (SOLID, True), (records(BOX[:5], appearance="two-sided"), False), (SOLID, True):
        write(DB.file(content), "part.flt")
        assert (MIRRORED in run("check", path).output) == is_reported


def test_normals_are_judged_where_mirrors_cancel(write):
    backwards = records([QUAD], normals=[DOWN] * 4)
    assert places(write(DB.file(scaled(backwards))), "reversed-normals") == []
    assert places(write(DB.file(scaled(scaled(backwards)))), "reversed-normals") == ["p0"]


def moebius(count=24):
    def rung(n):
        turn = 2 * math.pi * (n % count) / count
        widths = (-1, 1) if n < count else (1, -1)
        radii = [(5 + width * math.cos(turn / 2), width * math.sin(turn / 2)) for width in widths]
        return [(radius * math.cos(turn), radius * math.sin(turn), z) for radius, z in radii]

    return [rung(n) + rung(n + 1)[::-1] for n in range(count)]


SLAB = [[(20 * x, 20 * y, z) for x, y, z in outline] for outline in BOX]
RING = [6, 7, 8, 11, 13, 16, 17, 18]
FLIPS = {
    "a box": (BOX, []),
    "a room": (turned(BOX), []),
    "the lid": (turned(BOX, 0), [0]),
    "most of a box": (turned(BOX, 0, 2, 3, 4), [0, 2, 3, 4]),
    "both large sides of a slab": (turned(SLAB, 0, 1), [0, 1]),
    "a wall of a room": (turned(turned(BOX), 3), [3]),
    "a wall of a box without a floor": (turned([BOX[0], *BOX[2:]], 2), [2]),
    "the middle of the ground": (turned(GRID, 12), [12]),
    "a corner of the ground": (turned(GRID, 0), [0]),
    "a ring around a sound face": (turned(GRID, *RING), RING),
    "one of two": (turned(GRID[:2], 0), [0]),
    "a fin": ([*GRID, BOX[2]], []),
    "a copy": ([QUAD, QUAD], []),
    "a marking along an edge": ([QUAD, flat(0, 0, 1, 0, 0.5, 0.5)], []),
    "back to back": ([*GRID, *turned(GRID)], []),
    "boxes side by side": ([*BOX, *(moved(each, x=1) for each in BOX)], []),
    "a Moebius strip": (moebius(), []),
}


@pytest.mark.parametrize("format", ["flt", "xml"])
@pytest.mark.parametrize(("outlines", "expected"), FLIPS.values(), ids=FLIPS)
def test_flips(write, format, outlines, expected):
    assert places(written(write, format, *faces(outlines)), FLIPPED) == [f"p{n}" for n in expected]


def test_a_flip_in_a_transmittal(tmp_path):
    polygons = [stf.polygon(points=outline) for outline in turned(BOX, 0)]
    assert len(places(stf.save(tmp_path, stf.world(*polygons)), FLIPPED)) == 1


def test_normals_tell_which_part_is_flipped(write):
    path = written(write, "flt", *faces(turned(GRID[:3], 0, 1), normals=[UP] * 4))
    assert places(path, FLIPPED) == ["p0", "p1"]


@pytest.mark.parametrize(("size", "expected"), [(1, ["floor"]), (10, [])])
def test_the_floor_of_a_building_may_face_up(write, size, expected):
    floor = Face(moved(QUAD, scale=size), normals=[UP] * 4, name="floor")
    rest = faces([moved(outline, scale=size) for outline in (BOX[0], *BOX[2:])], appearance="unlit")
    assert places(written(write, "flt", floor, *rest), FLIPPED) == expected


def test_a_two_sided_face_cannot_be_flipped(write):
    assert places(written(write, "flt", Face(BOX[0][::-1], "two-sided"), *faces(BOX[1:])), FLIPPED) == []


@pytest.mark.parametrize(("factor", "count"), [(-1.0, 1), (2.0, 0)])
def test_a_mirror_in_a_transmittal(tmp_path, factor, count):
    transformation = stf.make("LSR Transformation", stf.make("Scale", fields=(0, factor)))
    part = stf.make("Geometry Model", stf.primitives(*(stf.polygon(points=outline) for outline in BOX)))
    placed = stf.make("Geometry Model Instance", transformation, to=[part])
    path = stf.save(tmp_path, stf.make("Model Library", stf.model(part)), stf.environment(stf.group(placed)))
    assert len(places(path, MIRRORED)) == count
