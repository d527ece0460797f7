"""Where findings stand in the scene, and the second face of a fault between two."""

import json

import flt
import pytest
from support import QUAD, UVS, findings, run
from support.polygons import STRIP, Face, moved, written
from support.previews import moved as translated
from support.scene_xml import element, function, geometry, triangle

pytestmark = pytest.mark.usefixtures("in_project")
UNMAPPED = triangle(0, function())  # its centre is (1/3, 1/3, 0)


def locations(path, rule):
    (finding,) = findings(path, select=[rule], profile="strict")
    return finding.locations


def test_transforms_apply_from_the_face_upwards(write_xml):
    scaled = geometry(element("Transform", element("Scale", x=3, y=3, z=3)), UNMAPPED)
    (location,) = locations(write_xml(translated(scaled, x=10, z=-2)), "texture-coordinate-count")
    assert location.position == (11, 1, -2)


def test_a_model_stands_where_it_is_first_placed(write_xml):
    library = element("ModelLibrary", element("Model", UNMAPPED, id="hut"))
    huts = [translated(element("Instance", model="hut"), y=y) for y in (100, 200)]
    (location,) = locations(write_xml(library, *huts), "texture-coordinate-count")
    assert location.position == (0.333333, 100.333333, 0)


def test_a_node_stands_at_the_centre_of_what_it_holds(write_xml):
    level = geometry(element("LevelOfDetail", near=9, far=1), translated(triangle(0), x=5), name="level")
    (finding,) = findings(write_xml(translated(level, z=7)), ignore=["unused-texture"])
    assert finding.locations[0].position == (5.333333, 0.333333, 7)


def test_the_face_of_a_mesh_is_placed_and_not_the_whole_mesh(write):
    strip = Face([(x, y, 0) for x in range(30) for y in (1, 0)], shape=STRIP, name="strip")
    copy = Face([(0, 1, 0), (0, 0, 0), (1, 1, 0)], name="copy")
    (location,) = locations(written(write, "flt", strip, copy), "duplicate-polygon")
    assert location.position == location.other.position == (0.333333, 0.666667, 0)


def test_a_vertex_that_is_not_finite_is_left_out(write):
    path = written(write, "flt", Face([(0, 0, 0), (2, 0, 0), (float("nan"), 1, 0)]))
    (finding,) = findings(path, select=["damage"])
    assert finding.locations[0].position == (1, 0, 0)


def test_a_fault_of_a_path_has_no_position(write):
    db = flt.Database("gone.rgb")
    write(db.file(flt.group("g", db.face("p", QUAD, 0, UVS))))
    (finding,) = json.loads(run("check", "--format", "json").stdout)["findings"]
    assert set(finding["locations"][0]) == {"node", "offset"}


@pytest.mark.parametrize(
    ("rule", "first", "second"),
    [
        ("coincident-polygon", Face(name="a"), Face(appearance="red", name="b")),
        ("duplicate-polygon", Face(name="a"), Face(name="b")),
        ("coplanar-overlap", Face(name="a"), Face(moved(QUAD, 0.5), "red", name="b")),
        ("t-junction", Face(moved(QUAD, 2), name="a"), Face(moved(QUAD, scale=2), name="b")),
        ("terrain-crack", Face(moved(QUAD, 20.05, scale=10), name="a"), Face(moved(QUAD, scale=20), name="b")),
    ],
)
def test_a_fault_between_two_faces_names_both_and_counts_once(write, rule, first, second):
    (location,) = locations(written(write, "flt", first, second), rule)
    assert (location.node, location.other.node) == ("db/g/b", "db/g/a")
    assert location.other.offset < location.offset


def test_the_text_report_and_a_merge_keep_both(write):
    written(write, "flt", Face(name="a"), Face(appearance="red", name="b"))
    text = run("check", "--select", "polygons", "--report", "json:out.json").stdout
    at, other = (line.split() for line in text.splitlines()[2:4])
    assert (at[:2], other[:2]) == (["at", "db/g/b"], ["with", "db/g/a"])
    assert " ".join(at[4:]) == "near (0.5, 0.5, 0)"
    assert run("merge", "out.json").stdout == text


def test_ignoring_a_node_keeps_the_other_pairs_together(write):
    faces = [Face(moved(QUAD, x), name=name) for x, name in ((0, "a"), (0, "b"), (5, "c"), (5, "d"))]
    write('[per-node-ignores]\n"db/g/b" = ["duplicate-polygon"]\n', "scenelint.toml")
    (location,) = locations(written(write, "flt", *faces), "duplicate-polygon")
    assert (location.node, location.other.node, location.position) == ("db/g/d", "db/g/c", (5.5, 0.5, 0))
