import math

import flt
import pytest
from PIL import Image
from support import QUAD, UVS
from support import scene_xml as xml
from support.polygons import STRIP, Face, broken, flat, moved, quality, written

both_formats = pytest.mark.parametrize("format", ["flt", "xml"])


GROUND = Face(moved(QUAD, z=-5, scale=100))


def uvs(s=1, t=1, shift=0):
    return [(s * u + shift, t * v) for u, v in UVS]


def swatches(*spots):
    return [Face(moved(QUAD, z=n), uvs=[spot] * 4) for n, spot in enumerate(spots)]


def small_faces(spacing):
    return [GROUND, *(Face(moved(QUAD, n * spacing / 4, scale=0.25), uvs=uvs(t=0)) for n in range(20))]


# The image is 4 texels wide and 2 high.
CASES = {
    "never mapped": ("collapsed-uvs", swatches((0, 0))),
    "one point": ("collapsed-uvs", swatches((0.5, 0.5))),
    "never mapped among swatches": ("collapsed-uvs", swatches((0.2, 0.2), (0, 0), (0.7, 0.2))),
    "a line": ("collapsed-uvs", [Face(uvs=uvs(t=0))]),
    "a slanting line": ("collapsed-uvs", [Face(uvs=[(0.1, 0.2), (0.4, 0.8), (0.4, 0.8), (0.1, 0.2)])]),
    "a line in a mesh": ("collapsed-uvs", [Face(flat(0, 1, 0, 0, 1, 1, 1, 0), uvs=uvs(s=0), shape=STRIP)]),
    "to and fro on a line": ("collapsed-uvs", [Face(uvs=[(0, 0), (1, 1)] * 2)]),
    "to and fro on a skewed face": (
        "collapsed-uvs",
        [Face(flat(0, 0, 3, 0.2, 2.5, 2, 0.3, 1), uvs=[(0.1, 0.7), (0.9, 0.3), (0.3, 0.6), (0.7, 0.4)])],
    ),
    "a line on a small face": (None, [GROUND, Face(moved(QUAD, scale=0.2), uvs=uvs(t=0))]),
    "a line on a small model": ("collapsed-uvs", [Face(moved(QUAD, scale=0.2), uvs=uvs(t=0))]),
    "stretched on a small face": (None, [GROUND, Face(moved(QUAD, scale=0.2), uvs=uvs(s=11))]),
    "a line on a wall of small faces": ("collapsed-uvs", small_faces(1)),
    "a line on many small faces that lie apart": (None, small_faces(2)),
    "stretched by its UVs": ("stretched-uvs", [Face(uvs=uvs(s=11))]),
    "stretched by its shape": ("stretched-uvs", [Face(flat(0, 0, 100, 0, 100, 1, 0, 1), uvs=UVS)]),
    "far off": ("imprecise-uvs", [Face(uvs=uvs(shift=-20_000))]),
    "so far off that they collapse": ("imprecise-uvs", [Face(uvs=uvs(shift=1e12))]),
    "one wild value": ("imprecise-uvs", [Face(uvs=[*UVS[:3], (0, 1e6)])]),
    "one missing": ("texture-coordinate-count", [Face(uvs=[(1e6, 0), (1e6, 0), (1e6, 0), None])]),
    "mirrored": (None, [Face(uvs=uvs(s=-1))]),
    "repeated": (None, [Face(uvs=uvs(500, 500))]),
    "a long road": (None, [Face(flat(0, 0, 100, 0, 100, 1, 0, 1), uvs=uvs(s=50))]),
    "stretched the way that the image is": (None, [Face(uvs=uvs(t=30))]),
    "a small part of an atlas": (None, [Face(uvs=uvs(0.001, 0.001, 0.5))]),
    "swatches": (None, swatches((0.2, 0.2), (0.7, 0.2))),
    "hidden": (None, [Face(appearance="hidden", uvs=uvs(0, 0, 1e6))]),
    "wireframe": (None, [Face(appearance="wireframe", uvs=uvs(t=0))]),
}


@both_formats
@pytest.mark.parametrize("name", CASES)
def test_one_fault_gives_one_finding_and_a_near_miss_none(write, format, name):
    rule, faces = CASES[name]
    assert broken(written(write, format, *faces)) == ([rule] if rule else [])


@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_nothing_follows_from_a_value_that_is_not_finite(write, value):
    assert broken(written(write, "flt", Face(uvs=[*UVS[:3], (value, 1e6)]))) == ["non-finite-value"]


@pytest.fixture(params=["flt", "xml"])
def clamped(request, write, write_xml):
    if request.param == "xml":
        return lambda face: write_xml(xml.geometry(face.xml(wrap_s="clamp", wrap_t="clamp")))
    write(flt.attr(4, 2, wrap=1), "wall.rgb.attr")
    return lambda face: written(write, "flt", face)


@pytest.mark.parametrize(
    ("values", "is_outside"),
    [(UVS, False), (uvs(1.2, 1.2, -0.1), False), (uvs(4, 4), True), (uvs(shift=-3), True), (uvs(s=1e6), True)],
)
def test_a_clamped_image(clamped, values, is_outside):
    assert broken(clamped(Face(uvs=values))) == ["uvs-outside-clamped-image"] * is_outside


def test_only_the_clamped_direction_counts(write_xml):
    assert broken(write_xml(xml.geometry(Face(uvs=uvs(s=4)).xml(wrap_t="clamp")))) == []


@pytest.mark.parametrize(("mode", "expected"), [("RGBA", []), ("RGB", ["uvs-outside-clamped-image"])])
def test_a_decal_with_alpha_is_clamped_on_purpose(write_xml, tmp_path, mode, expected):
    Image.new(mode, (4, 4)).save(tmp_path / "wall.png")
    assert broken(write_xml(xml.geometry(Face(uvs=uvs(9, 9)).xml(wrap_s="clamp", method="decal")))) == expected


def test_a_colour_ramp_may_be_drawn_out(write, tmp_path):
    Image.new("RGB", (64, 1)).save(tmp_path / "wall.png")
    assert broken(written(write, "xml", Face(uvs=uvs(t=0)))) == []


def test_a_transform_may_undo_a_stretch(write_xml):
    longer = xml.element("Transform", xml.element("Scale", x=50))
    assert broken(write_xml(xml.geometry(longer, Face(uvs=uvs(s=25)).xml()))) == []


def test_thresholds(write, clamped):
    write("[thresholds]\nstretched-uvs.ratio = 30\nimprecise-uvs.limit = 100", "scenelint.toml")
    assert broken(write(xml.scene(xml.geometry(Face(uvs=uvs(s=11)).xml())), "a.xml")) == []
    assert broken(write(xml.scene(xml.geometry(Face(uvs=uvs(shift=200)).xml())), "a.xml")) == ["imprecise-uvs"]
    write("[thresholds]\nuvs-outside-clamped-image.margin = 5", "scenelint.toml")
    assert broken(clamped(Face(uvs=uvs(4, 4)))) == []


@pytest.mark.parametrize(("rule", "values"), [("collapsed-uvs", uvs(t=0)), ("stretched-uvs", uvs(s=11))])
def test_the_area_that_counts_is_the_one_drawn(write, rule, values):
    def reported(*matrices, units=0):
        db = flt.Database("wall.rgb", units=units)
        placed = (flt.group("g", flt.instance(1), extra=matrix) for matrix in matrices)
        return broken(write(db.file(flt.definition(1, db.face("p", QUAD, 0, values)), GROUND.flt(db), *placed)))

    small, large = flt.matrix(scale=0.1), flt.matrix(scale=5)
    assert reported(small) == reported(flt.matrix(), units=4) == []
    assert reported(small, large) == reported(large, small) == reported(large, units=4) == [rule]
    write(f"[thresholds]\n{rule}.square_metres = 0", "scenelint.toml")
    assert reported(small) == [rule]


def test_each_layer_is_judged_and_named(write):
    db = flt.Database("wall.rgb", "wall.png")
    [finding] = quality(write(db.file(db.face("p", QUAD, 0, UVS, layers={2: 1}, layer_uvs={2: uvs(shift=1e5)}))))
    assert finding.message == "face has UVs for layer 2 (wall.png) beyond 8,192, where they lose precision"


def test_the_uvs_of_an_untextured_face_do_not_count(write):
    db = flt.Database()
    assert broken(write(db.file(db.face("p", QUAD, -1, uvs(0, 0, 1e6))))) == []


@pytest.mark.parametrize(("values", "expected"), [(UVS, []), (uvs(t=0), ["collapsed-uvs"])])
def test_inherited_functions_and_coordinates_from_a_table(write_xml, values, expected):
    table = xml.element("TextureCoordinateTable", *(xml.element("TextureCoordinate", s=s, t=t) for s, t in values))
    corners = (xml.element("Vertex", x=x, y=y, z=z, texture_coordinate_index=n) for n, (x, y, z) in enumerate(QUAD, 1))
    assert broken(write_xml(xml.geometry(xml.function(), table, xml.element("Polygon", *corners)))) == expected
