"""Vertices that are missing, and normals that do not do their job."""

import flt
import pytest
from support import QUAD, findings, stf
from support import scene_xml as xml
from support.polygons import FAN, POLYGON, QUAD_STRIP, STRIP, UP, Face, broken, flat, quality, written
from support.scene_xml import element

both_formats = pytest.mark.parametrize("format", ["flt", "xml"])
ZIGZAG = flat(0, 1, 0, 0, 1, 1, 1, 0, 2, 1, 2, 0)
CASES = {
    "no vertices": ("empty-primitive", Face([])),
    "a strip of two": ("incomplete-mesh-part", Face(ZIGZAG[:2], shape=STRIP)),
    "a fan of one": ("incomplete-mesh-part", Face(ZIGZAG[:1], shape=FAN)),
    "a mesh polygon of two": ("incomplete-mesh-part", Face(ZIGZAG[:2], shape=POLYGON)),
    "a quad strip of three": ("incomplete-mesh-part", Face(ZIGZAG[:3], shape=QUAD_STRIP)),
    "a quad strip of five": ("incomplete-mesh-part", Face(ZIGZAG[:5], shape=QUAD_STRIP)),
    "a quad strip of six": (None, Face(ZIGZAG, shape=QUAD_STRIP)),
    "a strip of three": (None, Face(ZIGZAG[:3], shape=STRIP)),
    "short normals": ("unscaled-normal", Face(normals=[(0, 0, 0.2)] * 4)),
    "one long normal": ("unscaled-normal", Face(normals=[UP, UP, UP, (0, 1, 1)])),
    "long normals in a mesh": ("unscaled-normal", Face(ZIGZAG, normals=[(0, 0, 3)] * 6, shape=STRIP)),
    "rounded normals": (None, Face(normals=[(0.58, 0.58, 0.58)] * 4)),
    "short normals without lighting": (None, Face(appearance="unlit", normals=[(0, 0, 0.2)] * 4)),
    "a normal of no length": ("zero-normal", Face(normals=[UP, UP, UP, (0, 0, 0)])),
}


@both_formats
@pytest.mark.parametrize(("rule", "face"), CASES.values(), ids=CASES)
def test_one_fault_gives_one_finding_and_a_near_miss_none(write, format, rule, face):
    assert broken(written(write, format, face)) == ([rule] if rule else [])


def test_a_face_without_a_vertex_list(write):
    db = flt.Database()
    [finding] = quality(write(db.file(db.face("sound", QUAD), flt.face_record("bare"))))
    assert (finding.rule, finding.node, finding.count) == ("empty-primitive", "db/bare", 1)


def test_an_empty_polygon_in_a_transmittal(tmp_path):
    assert findings(stf.save(tmp_path, stf.world(stf.polygon(), stf.polygon(points=[]))), profile="strict")


def test_how_far_off_a_normal_may_be(write):
    write("[thresholds]\nunscaled-normal.percent = 30", "scenelint.toml")
    assert broken(written(write, "flt", Face(normals=[(0, 0, 0.8)] * 4))) == []


def undirected(path):
    return [each.count for each in findings(path) if each.rule == "light-without-direction"]


@pytest.mark.parametrize(
    ("directions", "normal", "expected"),
    [("one", (0, 0, 0), [1]), ("two", (0, 0, 0), [1]), ("one", None, [1]), ("one", UP, []), ("all", (0, 0, 0), [])],
)
def test_the_direction_of_a_light(write, write_xml, directions, normal, expected):
    db = flt.Database()
    light = flt.named(111, 156, "lamp", directions=(96, "i", ["all", "one", "two"].index(directions)))
    vertices = flt.vertex_list([db.vertex((0, 0, 0), normal=UP), db.vertex((1, 0, 0), normal=normal)])
    assert undirected(write(db.file(light + flt.children(vertices)))) == expected

    style = element("LightPointStyleLibrary", element("LightPointStyle", id="s", directions=directions))
    own = [element("Normal", **dict(zip("xyz", normal, strict=True)))] if normal else []
    lights = element("LightPoints", element("Vertex", *own, x=0, y=0, z=0))
    assert undirected(write_xml(style, xml.geometry(lights, light_point_style="s"))) == expected


@pytest.mark.parametrize(("vector", "expected"), [((1, 0, 0), []), ((0, 0, 0), [1])])
def test_a_face_of_lights_may_have_one_direction_for_all(write, vector, expected):
    db = flt.Database()
    lights = db.face("lamps", QUAD, extra=flt.record(50, 16, vector=(4, "3f", *vector)), draw=(18, "B", 9))
    assert undirected(write(db.file(lights))) == expected
