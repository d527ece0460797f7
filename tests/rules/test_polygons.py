import math
from itertools import pairwise

import flt
import numpy as np
import pytest
from scenelint.geometry.boxes import overlapping_boxes
from scenelint.rules import RULES
from support import CORPUS, QUAD, SAMPLES, UVS, findings, need_corpus
from support import scene_xml as xml
from support.polygons import DOWN, FAN, POLYGON, QUAD_STRIP, STRIP, UP, Face, broken, flat, moved, quality, written

both_formats = pytest.mark.parametrize("format", ["flt", "xml"])

LINE = flat(0, 0, 1, 1, 3, 3)
BOW_TIE = flat(0, 0, 1, 1, 1, 0, 0, 1)
DART = flat(0, 0, 2, 1, 0, 2, 0.5, 1)
WARPED = [*QUAD[:3], (0, 1, 0.3)]
ZIGZAG = flat(0, 1, 0, 0, 1, 1, 1, 0)
KEYHOLE = flat(0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1)
SIGN = moved(QUAD, 0.2, 0.3, scale=0.5)
FIELD = moved(QUAD, scale=20)


def circle(count, step=1, radius=lambda _: 1):
    angles = (2 * math.pi * step * n / count for n in range(count))
    return [(radius(n) * math.cos(angle), radius(n) * math.sin(angle), 0) for n, angle in enumerate(angles)]


def seam(height):
    """A field with two smaller ones along its east side, whose common corner has some height."""
    middle = (20, 10, height)
    return [Face(FIELD), Face([(20, 0, 0), (30, 10, 0), middle]), Face([middle, (30, 10, 0), (20, 20, 0)])]


def far_off(face):
    points = [(4e5 + 0.6 * x - 0.8 * y, 5e6 + 0.8 * x + 0.6 * y, 300 + z) for x, y, z in face.points]
    return Face(**vars(face) | {"points": points, "subface": face.subface and far_off(face.subface)})


FAULTS = {
    "zero-area-polygon": {
        "line": [Face(LINE)],
        "point": [Face([UP] * 4)],
        "repeat": [Face(flat(0, 0, 1, 1, 1, 1))],
        "there and back": [Face(flat(0, 0, 1, 0, 1, 1, 1, 0))],
        "in a fan": [Face(flat(0, 0, 1, 0, 1, 1, 2, 2), shape=FAN)],
        "with zero normals": [Face(LINE, normals=[(0, 0, 0)] * 3)],
        "with collapsed UVs": [Face(LINE, uvs=[(0, 0)] * 3)],
    },
    "repeated-vertex": {"closed": [Face([*QUAD, QUAD[0]])], "inner": [Face([*QUAD[:2], *QUAD[1:]])]},
    "self-crossing-polygon": {
        "bow tie": [Face(BOW_TIE, normals=[DOWN] * 4, uvs=UVS)],
        "in a mesh": [Face(BOW_TIE, shape=POLYGON)],
        "pentagram": [Face(circle(5, step=2))],
        "through a vertex": [Face(flat(0, 0, 1, 1, 2, 2, 2, 0, 1, 1, 0, 2))],
        "twice": [Face(flat(0, 0, 6, 0, 6, 3, 4, 3, 3, -1, 2, 3, 0, 3))],
    },
    "warped-polygon": {"quad": [Face(WARPED)]},
    "concave-polygon": {
        "dart": [Face(DART)],
        "with a hole": [Face(KEYHOLE)],
        "slit": [Face(flat(0, 0, 1, 0, 1, 1, 0.5002, 1, 0.5, 0.2, 0.5, 1, 0, 1))],
    },
    "subface-off-plane": {
        "above": [Face(subface=Face(moved(SIGN, z=0.2)))],
        "below": [Face(subface=Face(moved(SIGN, z=-0.2)))],
    },
    "missing-normal": {"all": [Face(appearance="lit")], "one": [Face(normals=[UP, UP, None, UP])]},
    "zero-normal": {"one": [Face(normals=[UP, UP, (0, 0, 0), UP])], "all": [Face(normals=[(0, 0, 0)] * 4)]},
    "reversed-normals": {"face": [Face(normals=[DOWN] * 4)], "strip": [Face(ZIGZAG, normals=[DOWN] * 4, shape=STRIP)]},
    "coincident-polygon": {
        "colour": [Face(), Face([*QUAD[1:], QUAD[0]], "red")],
        "UVs": [Face(uvs=UVS), Face(uvs=UVS[::-1])],
        "behind a two-sided one": [Face(appearance="two-sided"), Face(QUAD[::-1], "red")],
        "negative zero": [Face(), Face([(x, y, -0.0) for x, y, _ in QUAD], "red")],
    },
    "duplicate-polygon": {
        "copy": [Face(uvs=UVS), Face(uvs=UVS)],
        "doubled": [Face(appearance="two-sided"), Face(QUAD[::-1])],
        "of a strip's triangle": [Face(ZIGZAG, shape=STRIP), Face(ZIGZAG[:3])],
    },
    "coplanar-overlap": {
        "sign": [Face(), Face(SIGN, "red")],
        "cross": [Face(flat(0, 1, 3, 1, 3, 2, 0, 2)), Face(flat(1, 0, 2, 0, 2, 3, 1, 3), "red")],
    },
    "flipped-polygon": {"one of three": [Face(), Face(moved(QUAD, x=1)[::-1]), Face(moved(QUAD, x=2))]},
    "unscaled-normal": {"short": [Face(normals=[(0, 0, 0.2)] * 4)]},
    "empty-primitive": {"face": [Face(), Face([])]},
    "incomplete-mesh-part": {"strip": [Face(ZIGZAG[:2], shape=STRIP)]},
    "t-junction": {"seam": seam(0)},
    "terrain-crack": {
        "wedge": seam(0.5),
        "slit": [Face(FIELD), Face(moved(FIELD, x=20.05))],
        "step": [Face(FIELD, "terrain"), Face(moved(FIELD, x=20, z=1), "terrain")],
    },
}
SOUND = {
    "a vertex on a straight edge": [Face(flat(0, 0, 1, 0, 2, 0, 1, 1))],
    "a thin stripe": [Face(flat(0, 0, 3000, 0, 3000, 0.1, 0, 0.1))],
    "a thin stripe of triangles": [Face(flat(0, 0.1, 0, 0, 300, 0.1, 300, 0), shape=STRIP)],
    "a slight warp": [Face([*QUAD[:3], (0, 1, 0.01)])],
    "a line and a point": [Face(QUAD[:2], "lit"), Face(QUAD[:1], "lit")],
    "hidden": [Face(BOW_TIE, "hidden"), Face(LINE, "hidden"), Face(appearance="hidden"), Face()],
    "wireframe": [Face(BOW_TIE, "wireframe"), Face(appearance="wireframe"), Face()],
    "stitched strips": [Face([*ZIGZAG, ZIGZAG[3], (5, 1, 0), *moved(ZIGZAG, 5)], normals=[UP] * 10, shape=STRIP)],
    "a twisted quad strip": [Face([*ZIGZAG[:3], (1, 0, 0.5)], normals=[UP] * 4, shape=QUAD_STRIP)],
    "a fan": [Face(circle(7), normals=[UP] * 7, shape=FAN)],
    "back to back": [Face(), Face(QUAD[::-1], "red")],
    "a subface": [Face(subface=Face(appearance="red"))],
    "a subface that is lifted a little": [Face(subface=Face(moved(SIGN, z=0.01), "red"))],
    "priority": [Face(uvs=UVS), Face(appearance="priority")],
    "a sign off its wall": [Face(), Face(moved(SIGN, z=0.01), "red")],
    "an overlap of one colour": [Face(), Face(SIGN)],
    "neighbours": [Face(FIELD), Face(moved(FIELD, x=20), "red")],
    "two-sided normals": [Face(appearance="two-sided", normals=[DOWN] * 4)],
    "billboard normals": [Face(appearance="billboard", normals=[DOWN] * 4)],
    "unlit normals": [Face(appearance="unlit", normals=[DOWN, DOWN, (0, 0, 0), None])],
    "rounded normals": [Face(normals=[(1, 0, -0.1)] * 4), Face(moved(QUAD, z=1), normals=[DOWN, UP, UP, UP])],
    "a wall on a floor": [Face(FIELD), Face([(5, 5, 0), (9, 5, 0), (9, 5, 3), (5, 5, 3)])],
    "roofs at two heights": [Face(FIELD), Face(moved(FIELD, x=20, z=1))],
    "a cliff": seam(4),
    "a crack with a plug": [*seam(0.5), Face([(20, 0, 0), (20, 10, 0.5), (20, 20, 0)])],
}
FAULTY = [pytest.param(rule, faces, id=f"{rule}: {name}") for rule in FAULTS for name, faces in FAULTS[rule].items()]


def test_every_rule_has_a_fixture():
    need_more_than_faces = {"mirrored-polygons", "light-without-direction"}  # test_winding.py, test_vertex_data.py
    assert set(FAULTS) | need_more_than_faces == {name for name, rule in RULES.items() if rule.family == "polygons"}


@both_formats
@pytest.mark.parametrize(("rule", "faces"), FAULTY)
def test_one_fault_gives_one_finding(write, format, rule, faces):
    assert broken(written(write, format, *faces)) == [rule]


@both_formats
@pytest.mark.parametrize("name", SOUND)
def test_near_misses_are_quiet(write, format, name):
    assert broken(written(write, format, *SOUND[name])) == []


@pytest.mark.parametrize(("rule", "faces"), [*FAULTY, *(pytest.param(None, SOUND[name], id=name) for name in SOUND)])
def test_map_coordinates_and_a_turn_change_nothing(write, rule, faces):
    assert broken(written(write, "flt", *map(far_off, faces))) == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("rule", "threshold"),
    [
        ("warped-polygon", "ratio = 0.2"),
        ("concave-polygon", "degrees = 60"),
        ("subface-off-plane", "metres = 0.3"),
        ("reversed-normals", "degrees = 180"),
        ("terrain-crack", "metres = 0.4"),
    ],
)
def test_a_threshold_lets_a_fault_pass(write, rule, threshold):
    write(f"[thresholds]\n{rule}.{threshold}", "scenelint.toml")
    assert broken(written(write, "flt", *next(iter(FAULTS[rule].values())))) == []


def test_the_distance_that_counts_as_one_plane_can_be_set(write):
    path = written(write, "flt", Face(FIELD), Face(moved(FIELD, 5, 5, 0.01), "red"))
    assert broken(path) == []
    write("[thresholds]\ncoplanar-overlap.metres = 0.02", "scenelint.toml")
    assert broken(path) == ["coplanar-overlap"]


def test_faces_and_meshes_fold_into_one_finding_whose_fingerprint_holds_no_measure(write):
    [one] = quality(written(write, "flt", Face(WARPED)))
    worse = moved([*QUAD[:3], (0, 1, 0.5)], x=5)
    faces = Face(moved(QUAD, z=9), name="sound"), Face(WARPED, name="a"), Face(worse, shape=POLYGON, name="b")
    [two] = quality(written(write, "flt", *faces))
    assert [place.node for place in two.locations] == ["db/g/a", "db/g/b"]
    assert two.fingerprint == one.fingerprint


LOWER_EDGE, UPPER_EDGE, BELOW_UPPER_EDGE = (0, 0), (0.05, 0.1), (0.05, -1)  # as y and z


def strip(near, far, *cuts):
    """Quads between two lines that run along x, with their ends at the cuts."""
    return [Face([(left, *near), (right, *near), (right, *far), (left, *far)]) for left, right in pairwise(cuts)]


def bevel(*cuts):
    return strip(LOWER_EDGE, UPPER_EDGE, *cuts)


def skirt(*cuts):
    return strip(BELOW_UPPER_EDGE, UPPER_EDGE, *cuts)


def flipped(faces):
    return [Face(face.points[::-1], "two-sided") for face in faces]


def decks(left=0, right=20):
    """The ends are those of the upper one."""
    return [*strip((-6, 0), LOWER_EDGE, 0, 20), *strip(UPPER_EDGE, (6, 0.1), left, right)]


CLOSED_STEPS = {
    "one piece": decks() + bevel(0, 20),
    "two pieces": decks() + bevel(0, 10, 20),
    "many pieces": decks() + bevel(*(cut / 100 for cut in range(2001))),
    "pieces that overlap": decks() + bevel(0, 12) + bevel(8, 20),
    "a longer wall": decks() + bevel(-5, 25),
    "wound the other way": decks() + flipped(bevel(0, 10, 20)),
    "back to back": decks() + bevel(0, 10, 20) + flipped(bevel(0, 10, 20)),
    "a skirt": decks() + skirt(0, 7, 20),
    "a skirt on the shorter edge": decks(5, 15) + skirt(5, 7, 15),
    "a skirt on the longer edge": decks(-5, 25) + skirt(0, 7, 20),
    "staggered decks": decks(10, 30) + bevel(10, 15, 20),
}
OPEN_STEPS = {
    "no wall": decks(),
    "half a wall": decks() + bevel(0, 5, 10),
    "a piece missing": decks() + bevel(0, 9) + bevel(10, 20),
    "half a wall, twice": decks() + bevel(0, 10) + skirt(0, 10),
    "a wall beside the gap": decks() + strip((0.1, -1), (0.1, 0.1), 0, 10, 20),
    "a hidden wall": decks() + [Face(face.points, "hidden") for face in bevel(0, 10, 20)],
}


@both_formats
@pytest.mark.parametrize("name", CLOSED_STEPS | OPEN_STEPS)
def test_a_gap_is_meant_if_walls_close_all_of_it(write, format, name):
    faces = (CLOSED_STEPS | OPEN_STEPS)[name]
    expected = ["terrain-crack"] if name in OPEN_STEPS else []
    for placed in faces, map(far_off, faces):
        assert [each.rule for each in findings(written(write, format, *placed), select=["terrain-crack"])] == expected


def test_a_wall_in_another_level_of_detail_closes_nothing(write_xml):
    wall = xml.geometry(xml.element("LevelOfDetail", far=100), *(face.xml() for face in bevel(0, 10, 20)))
    assert broken(write_xml(xml.geometry(*(face.xml() for face in decks()), wall))) == ["terrain-crack"]


GREY, BLUE = (0.3, 0.3, 0.3, 1), (0, 0, 1, 1)


def colour(rgba):
    return xml.element("Colour", **dict(zip("rgba", rgba, strict=True))) if rgba else ""


def coloured(points, own=None, corners=(None,) * 4, inherited=None, **attributes):
    pairs = zip(points, corners, strict=True)
    vertices = [xml.element("Vertex", colour(rgba), x=x, y=y, z=z) for (x, y, z), rgba in pairs]
    return xml.geometry(colour(inherited), xml.element("Polygon", colour(own), *vertices, **attributes))


IN_GREY = {
    "on the face": {"own": GREY},
    "inherited": {"inherited": GREY},
    "on the vertices": {"corners": [GREY] * 4},
    "on the vertices of a blue face": {"own": BLUE, "corners": [GREY] * 4},
    "on the face and some vertices": {"own": GREY, "corners": [GREY, None, None, GREY]},
    "with unused vertex colours": {"own": GREY, "corners": [BLUE, GREY] * 2, "vertex_colours": "false"},
    "with an unused vertex alpha": {"corners": [GREY, (*GREY[:3], 0)] * 2},
}
NOT_IN_GREY = {
    "blue vertices": {"own": GREY, "corners": [BLUE] * 4},
    "one blue vertex": {"own": GREY, "corners": [GREY, GREY, BLUE, GREY]},
    "one vertex that takes the face's blue": {"own": BLUE, "corners": [GREY, GREY, None, GREY]},
    "a fading alpha": {"corners": [GREY, (*GREY[:3], 0)] * 2, "blended": "true"},
}


@pytest.mark.parametrize("lower", IN_GREY)
@pytest.mark.parametrize("upper", IN_GREY)
def test_an_overlap_of_one_colour_is_quiet_wherever_that_is_stated(write_xml, lower, upper):
    assert broken(write_xml(coloured(QUAD, **IN_GREY[lower]), coloured(SIGN, **IN_GREY[upper]))) == []


@pytest.mark.parametrize("grey", ["on the vertices", "with unused vertex colours"])
@pytest.mark.parametrize("other", NOT_IN_GREY)
def test_vertex_colours_can_make_an_overlap_show(write_xml, grey, other):
    for lower, upper in (IN_GREY[grey], NOT_IN_GREY[other]), (NOT_IN_GREY[other], IN_GREY[grey]):
        assert broken(write_xml(coloured(QUAD, **lower), coloured(SIGN, **upper))) == ["coplanar-overlap"]


def test_a_face_without_a_colour_is_white(write_xml):
    assert broken(write_xml(coloured(QUAD), coloured(SIGN, corners=[(1, 1, 1, 1)] * 4))) == []


@pytest.mark.parametrize(("level", "expected"), [(128, []), (200, ["coplanar-overlap"])])
def test_an_overlap_of_openflight_vertex_colours(write, level, expected):
    db = flt.Database()

    def face(points, grey):
        packed = {"flags": (6, "H", 0x1000), "colour": (32, "4B", 255, grey, grey, grey)}
        offsets = [db.add_vertex(flt.record(68, 40, xyz=(8, "3d", *point), **packed)) for point in points]
        return flt.face_record("p", light_mode=(48, "B", 1)) + flt.children(flt.vertex_list(offsets))

    assert broken(write(db.file(flt.group("g", face(QUAD, 128), face(SIGN, level))))) == expected


LIFT = xml.element("Transform", xml.element("Translate", z=1))


@pytest.mark.parametrize(
    ("above", "first", "second", "expected"),
    [
        ("", "", "", ["coincident-polygon"]),
        (LIFT, "", "", ["coincident-polygon"]),
        ("", "", LIFT, []),
        ("", xml.element("LevelOfDetail", far=100), xml.element("LevelOfDetail", near=100), []),
        (xml.element("Switch", xml.element("Mask", show=0), xml.element("Mask", show=1)), "", "", []),
        (xml.element("Animation"), "", "", []),
    ],
    ids=["groups", "one transform", "moved apart", "levels", "switch", "frames"],
)
def test_only_what_is_drawn_together_coincides(write_xml, above, first, second, expected):
    groups = xml.geometry(first, Face().xml()), xml.geometry(second, Face(appearance="red").xml())
    assert broken(write_xml(xml.geometry(above, *groups))) == expected


def test_a_model_does_not_coincide_with_the_scene_that_places_it(write):
    db = flt.Database()
    placed = flt.group("g", flt.instance(1), extra=flt.matrix(x=5))
    assert broken(write(db.file(flt.definition(1, Face().flt(db)), placed, Face(appearance="red").flt(db)))) == []


def test_appearances_are_inherited(write_xml):
    assert broken(write_xml(xml.geometry(Face(BOW_TIE).xml(), hidden="true"))) == []
    assert broken(write_xml(xml.geometry(Face().xml(), lit="true"))) == ["missing-normal"]
    assert broken(write_xml(xml.geometry(Face().xml(), lit="true", flat_shaded="true"))) == []


def test_a_shared_node_is_judged_where_it_shows(write_xml):
    hidden = xml.geometry(xml.geometry(Face(BOW_TIE).xml(), id="part"), name="off", hidden="true")
    shown = [xml.geometry(xml.element("Use", ref="part"), name=f"on{n}", priority=n) for n in (1, 2)]
    [finding] = quality(write_xml(hidden, *shown))
    assert (finding.rule, finding.node, finding.count) == ("self-crossing-polygon", "on1/g/p", 1)


def test_a_mirror_may_be_why_the_winding_is_reversed(write_xml):
    mirror = xml.element("Transform", xml.element("Scale", x=-1))
    assert broken(write_xml(xml.geometry(mirror, xml.geometry(Face(normals=[DOWN] * 4).xml())))) == []


@pytest.mark.parametrize(("units", "scale", "is_off"), [(0, 1, True), (5, 1, False), (0, 0.01, False), (5, 40, True)])
def test_distances_are_in_metres_as_drawn(write, units, scale, is_off):
    db = flt.Database(units=units)  # 5 is inches
    group = flt.group("g", Face(subface=Face(moved(SIGN, z=0.2))).flt(db), extra=flt.matrix(scale=scale))
    assert broken(write(db.file(group))) == ["subface-off-plane"] * is_off


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_nothing_follows_from_a_value_that_is_not_finite(write, value):
    nowhere = Face([*BOW_TIE[:3], (0, value, 0)], normals=[DOWN] * 4, uvs=UVS)
    assert broken(written(write, "flt", nowhere, nowhere)) == ["non-finite-value"]
    assert broken(written(write, "flt", Face(normals=[(0, 0, -value)] * 4))) == ["non-finite-value"]


def test_nothing_follows_from_a_lost_vertex(write):
    db = flt.Database()
    face = flt.face_record("p") + flt.children(flt.vertex_list([*map(db.vertex, LINE), 9999]))
    assert broken(write(db.file(face))) == ["vertex-not-in-palette"]


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        (circle(8000), []),
        (circle(30000)[:15001], []),
        (circle(8000, radius=lambda n: 1 + n % 2 / 100), ["concave-polygon"]),
        ([(x, x * y, 0) for x, y, _ in circle(8000)], ["self-crossing-polygon"]),
    ],
    ids=["disc", "half", "cog", "eight"],
)
def test_outlines_of_many_short_edges(write_xml, points, expected):
    assert broken(write_xml(xml.geometry(Face(points).xml()))) == expected


def test_every_copy_in_a_heap_is_counted(write):
    db = flt.Database()
    [finding] = quality(write(db.file(Face().flt(db) * 20_000)))
    assert (finding.rule, finding.count) == ("duplicate-polygon", 19_999)


@pytest.mark.parametrize("count", [2, 3, 700])
def test_the_search_for_boxes_agrees_with_trying_every_pair(count):
    random = np.random.default_rng(count)
    group, low = random.integers(0, 2, count), random.random((3, count))
    high = low + random.random((3, count)) * 0.6
    meet = ((low[:, :, None] <= high[:, None]) & (low[:, None] <= high[:, :, None])).all(axis=0)
    expected = np.argwhere(np.triu(meet & (group[:, None] == group), 1)).tolist()
    found = [sorted(pair) for batch in overlapping_boxes(group, low, high) for pair in np.transpose(batch).tolist()]
    assert sorted(found) == expected


def by_default(*paths):
    ours = (each for each in findings(*paths) if RULES[each.rule].family in ("polygons", "texturing"))
    return [(each.rule, each.file.rpartition("_")[2], each.count) for each in ours]


def test_the_samples_are_quiet_but_for_the_hatch_of_the_tour():
    assert [(rule, count) for rule, _, count in by_default(SAMPLES)] == [("reversed-normals", 6)]


def test_real_files_have_one_default_finding():
    need_corpus()
    folders = CORPUS / "public", CORPUS / "osg-written", CORPUS.parent / "stf" / "sdk"
    assert by_default(*folders) == [("missing-normal", "tree01.flt", 190)]
