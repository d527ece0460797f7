"""What stands where in the glTF, and what the command says."""

import json
import os
import shutil
import subprocess

import flt
import numpy as np
import pytest
from scenelint.schema import limits
from support import CORPUS, QUAD, ROOT, SAMPLES, need, need_corpus, run
from support.previews import cell, group, moved, rectangle, shape
from support.scene_xml import element

TANK = SAMPLES / "vehicles" / "good" / "tank.flt"
FEET, INCHES = 4, 5
ON_EARTH = np.array([4_201_152.123, 168_331.456, 4_780_461.789])


def bounds(triangles):
    return np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))])


def worst_miss(triangles, points):
    """How far the point is that is furthest from any corner."""
    return np.linalg.norm(triangles.reshape(-1, 1, 3) - points, axis=2).min(axis=0).max()


def transformed(values, *content):
    return group(element("Transform", element("Matrix", values=" ".join(map(str, np.ravel(values))))), *content)


def test_the_hierarchy_keeps_its_names_in_metres_with_y_up(write, glb):
    db = flt.Database(units=FEET)
    roof = flt.object_("tôit", db.face("p", rectangle(0, 0, 10, 20, z=100)))
    out = glb(write(db.file(flt.group("house", roof, extra=flt.matrix(y=1000) + flt.text(31, "a <b>")))))
    chain = [out["nodes"][0]]
    while "children" in chain[-1]:
        chain.append(out["nodes"][chain[-1]["children"][0]])
    assert [node["name"] for node in chain] == ["model.flt", "db", "house", "tôit"]
    assert out.node("house")["translation"] == pytest.approx([0, 0, -304.8])
    assert out.node("house")["extras"] == {"comment": "a <b>"}
    assert out.corners("tôit", "POSITION").max(axis=0) == pytest.approx([3.048, 30.48, 0])
    assert out.said == ""


def test_instances_copies_and_externals_share_meshes(write, glb):
    part, db = flt.Database(units=INCHES), flt.Database(units=FEET)
    write(part.file(part.face("p", rectangle(0, 0, 24, 36))), "part.flt")
    row = flt.group("row", flt.instance(1), extra=flt.matrix(x=-2) + flt.replicate(2))
    places = [flt.external("part.flt") + flt.matrix(x, 1) for x in (1, 5)]
    out = glb(write(db.file(flt.definition(1, db.face("p", QUAD)), row, *places)))
    assert (len(out["meshes"]), len(out.triangles())) == (2, 10)
    assert bounds(out.triangles()) == pytest.approx(np.array([(-4, 0, 0), (7, 4, 0)]) * 0.3048)
    assert [node["extras"]["copy"] for node in out["nodes"] if node["name"] == "row"] == [0, 1, 2]


@pytest.mark.parametrize(
    "linear",
    [
        [(0, 2, 0), (-3, 0, 0), (0, 0, 4)],
        [(1, 0, 0), (0, -1, 0), (0, 0, -1)],
        [(-1, 0, 0), (0, 1, 0), (0, 0, 1)],
        [(1, 0.5, 0), (0, 1, 0.25), (0, 0, 2)],
        [(-1, 0.5, 0), (0, 1, 0.25), (0, 0, 2)],
        [(1, 0, 0), (0, 1, 0), (0, 0, 0)],
    ],
    ids=["turn", "half-turn", "mirror", "shear", "mirrored-shear", "flat"],
)
def test_any_transform_leaves_a_face_where_and_as_a_runtime_draws_it(write_xml, glb, linear):
    matrix, points = np.eye(4), np.array([(1, 2, 3), (4, 2, 1), (0, 5, 2)])
    matrix[:3, :3], matrix[3, :3] = linear, (7, 8, 9)
    out = glb(write_xml(transformed(matrix, shape(points))))
    (triangle,), expected = out.triangles(), points @ matrix[:3, :3] + matrix[3, :3]
    assert worst_miss(triangle, expected) < 1e-6
    assert np.cross(*np.diff(triangle, axis=0)) == pytest.approx(np.cross(*np.diff(expected, axis=0)), abs=1e-5)


@pytest.mark.parametrize("apart", [3, 9_000, 3_000_000])
def test_geocentric_points_keep_their_millimetres(write, glb, apart):
    db, near = flt.Database(), ON_EARTH + np.array(QUAD) * 1.2345
    far = near + np.array([apart, -apart, apart / 3])
    out = glb(write(db.file(flt.object_("o", db.face("a", near), db.face("b", far)))))
    assert worst_miss(out.triangles(), np.vstack([near, far])) < 1e-3
    assert np.abs(out["nodes"][0]["translation"]).max() > 4e6


def test_geocentric_points_keep_them_under_a_rotation_that_was_stored_in_32_bits(write, glb):
    cosine, sine = float(np.float32(np.cos(1))), float(np.float32(np.sin(1)))
    rows = np.float32([(cosine, sine, 0, 0), (-sine * 0.6, cosine * 0.6, 0.8, 0), (sine * 0.8, -cosine * 0.8, 0.6, 0)])
    db, points = flt.Database(), ON_EARTH + np.array(QUAD)
    turn = flt.record(49, 68, rows=(4, "16f", *rows.ravel(), 0, 0, 0, 1))
    out = glb(write(db.file(flt.group("g", db.face("a", points), extra=turn))))
    assert worst_miss(out.triangles(), points @ rows[:, :3].astype(float)) < 1e-3


@pytest.mark.parametrize(
    ("flags", "states", "triangles"),
    [((), "intact lod0", 92), (("--lod", 2), "intact lod2", 28), (("--switch", "dmg_state=1"), "burnt lod0", 92)],
)
def test_one_state_is_chosen_as_in_a_preview(glb, flags, states, triangles):
    out = glb(TANK, *flags)
    assert [node["name"] for node in out["nodes"] if {"level", "masks"} & {*node.get("extras", ())}] == states.split()
    assert len(out.triangles()) == triangles


def test_all_states_are_marked(glb):
    out = glb(TANK, "--all-states", "--lod", 1, "--switch", 1)
    assert len(out.triangles()) == 2 * (92 + 40 + 28)
    assert out.node("intact")["extras"] == {"child": 0, "masks": [0], "shown": False}
    assert out.node("dmg_state")["extras"]["switch"]["masks"] == [{"name": "", "show": [0]}, {"name": "", "show": [1]}]
    levels = [out["nodes"][child]["extras"] for child in out.node("burnt")["children"]]
    assert [(each["level"], each["shown"], each["lod"]["far"]) for each in levels] == [
        (0, False, 150),
        (1, True, 600),
        (2, False, 3000),
    ]


def test_a_degree_of_freedom_is_described_in_gltf_coordinates(glb):
    dof = glb(SAMPLES / "vehicles" / "wrong" / "tank.flt").node("Gun")["extras"]["dof"]
    assert dof["origin"] == pytest.approx(np.array([0, 2.05, -0.9]) * 0.3048)
    assert dof["motions"]["pitch"] == {"current": 0, "min": -8, "max": 20, "step": 0, "limited": True}


def test_an_endless_level_is_still_json(write_xml, glb):
    out = glb(write_xml(group(element("LevelOfDetail", near=0), cell(0), name="lod")))
    assert out.node("lod")["extras"]["lod"]["far"] is None


def test_what_is_not_finite_is_left_out_with_a_warning(write, glb):
    db = flt.Database()
    lost = flt.group("lost", db.face("a", QUAD), extra=flt.matrix(x=np.nan))
    out = glb(write(db.file(lost, db.face("b", [(np.nan, 0, 0), *QUAD[1:]]), db.face("c", QUAD))))
    assert len(out.triangles()) == 2
    assert ("transform is not finite" in out.said, "positions that are not finite" in out.said) == (True, True)


def test_an_empty_scene_has_no_buffer(write, glb):
    out = glb(write(flt.Database().file(flt.external("gone.flt"))))
    assert ("buffers" in out, "gone.flt is left out" in out.said, "nothing to draw" in out.said) == (False, True, True)


def test_a_damaged_external_is_written_as_far_as_it_goes_and_fails(write, glb):
    db = flt.Database()
    write(db.file(db.face("a", QUAD), db.face("b", QUAD))[:-60], "part.flt")
    out = glb(write(flt.Database().file(flt.external("part.flt"))), status=1)
    assert (len(out.triangles()), "part.flt" in out.said) == (2, True)


@pytest.mark.parametrize(
    ("limit", "value"), [("GLTF_NODES", 5), ("PLACED_CORNERS", 3), ("TEXELS", 1), ("GLTF_BYTES", 100)]
)
def test_past_a_limit_the_old_output_stays(write, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    old = write("old", "out/tank.glb")
    result = run("convert", TANK, "-o", old)
    assert (result.exit_code, "limit-exceeded" in result.stderr, "limit for glTF" in result.stderr) == (1, True, True)
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_a_shared_mesh_counts_once_towards_the_limit(write_xml, glb, monkeypatch):
    monkeypatch.setattr(limits, "PLACED_CORNERS", 4)
    assert len(glb(write_xml(moved(cell(0), x=1, copies=9))).triangles()) == 20


@pytest.mark.parametrize("flags", ["a.glb --switch none=1", "a.glb --lod -1", "a.xml --all-states", "a.gltf"])
def test_wrong_options(tmp_path, flags):
    name, *others = flags.split()
    assert run("convert", TANK, "-o", tmp_path / name, *others).exit_code == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "name", ["gwaldron__osgearth/data/tank.FLT", "haifeng60902__osgtraining/CompoundModel/255-109-0.flt"]
)
def test_real_files_have_the_triangles_that_openscenegraph_reads(glb, name):
    need_corpus()
    expected = json.loads((CORPUS / "public" / "expected.json").read_text())[name]
    triangles = glb(CORPUS / "public" / name, "--all-states").triangles()
    assert len(triangles) == expected["triangles"]
    assert bounds(triangles) == pytest.approx(np.array([expected["min"], expected["max"]]), rel=1e-5, abs=1e-5)


@pytest.mark.skipif(os.name == "nt", reason="the validator's wrapper is a shell script")
@pytest.mark.parametrize("name", ["tests/data/everything.xml", "tests/data/pex.xml", "samples/airfield/airfield.flt"])
def test_the_khronos_validator_has_no_complaint(glb, name):
    validator = CORPUS.parents[1] / "tools" / "gltf-validate"
    need(validator.exists() and shutil.which("node"), "gltf-validate is not in ../shared, or Node.js is not installed")
    printed = subprocess.run([validator, glb(ROOT / name, "--all-states").path], capture_output=True).stdout
    assert [each for each in json.loads(printed)["issues"]["messages"] if each["severity"] < 2] == []
