"""Transmittals that the SEDRIS SDK wrote, against the results that lie beside them."""

import hashlib
import json
import re

import numpy as np
import PIL.Image
import pytest
import scenelint
from scenelint.loader.stf import classes
from support import CORPUS, errors, findings, info, mapping_findings, need_corpus, rules, run
from support.stf import BLUE, GREEN, RED, YELLOW

STF = CORPUS.with_name("stf")
RULE_OF_CLAUSE = {
    "count": "texture-coordinate-count",
    "feature-anchor": "feature-without-anchor",
    "nonplanar-anchor": "non-planar-without-anchor",
    "nonplanar-coordinates": "non-planar-with-coordinates",
}
NOTES = {"WindData.stf": ["content-passed-over"], "foreign-image.stf": ["unresolved-reference"]}


@pytest.fixture(autouse=True)
def _corpus():
    need_corpus()


def expected(folder):
    path = STF / folder / "expected.json"
    return json.loads(path.read_text()) if path.exists() else {"(no corpus)": {}}


def case(name):
    return STF / "cases" / name / f"{name}.stf"


COUNTED = {f"{folder}/{name}": facts for folder in ("sdk", "encodings") for name, facts in expected(folder).items()}


def picture(path, folder, *options):
    result = run("preview", path, "-o", folder / "out.png", "--size", 64, "--samples", 1, "--unlit", *options)
    assert result.exit_code == 0, result.output
    return np.asarray(PIL.Image.open(folder / "out.png").convert("RGB"))


def test_the_class_codes_and_families():
    table = json.loads((STF.parents[1] / "formats" / "stf-classes.json").read_text())["classes"]
    assert {int(code): each["name"] for code, each in table.items() if not each["abstract"]} == classes.NAMES
    above = {each["name"]: each["superclass"] for each in table.values()}

    def members(*families):
        def belongs(name):
            return name is not None and (name in families or belongs(above[name]))

        return {name for name in classes.CODES if belongs(name)}

    def named(mask):
        return {classes.NAMES[code] for code in np.flatnonzero(mask)}

    assert named(classes.LOCATION) == members("Location")
    assert named(classes.PRIMITIVE | classes.SOLID) == members("Primitive Geometry")
    trees = members("Geometry Hierarchy", "Feature Representation", "Volume Geometry", "Separating Plane Relations")
    assert named(classes.HIERARCHY) == trees - {"Property Grid Hook Point"}


@pytest.mark.parametrize("name", expected("cases"))
def test_a_case_has_its_verdict_before_and_after_conversion(name, tmp_path):
    verdict, found = expected("cases")[name], findings(case(name))
    assert [finding.rule for finding in found] == ([] if verdict["valid"] else [RULE_OF_CLAUSE[verdict["clause"]]])
    for address in re.findall(r"\d+,\d+,\d+", verdict["note"]):
        assert found[0].message.endswith(f" at {address})")
    assert run("convert", case(name), "-o", tmp_path / "out.xml").exit_code == 0
    assert mapping_findings(tmp_path / "out.xml") == mapping_findings(case(name))
    assert rules(tmp_path / "out.xml") == rules(case(name))


@pytest.mark.parametrize("name", COUNTED)
def test_objects_and_images(name, tmp_path):
    path, facts = STF / name, COUNTED[name]
    assert info(path)["objects"] == facts["unique_objects"]
    assert rules(path) == NOTES.get(path.name, [])
    scene = scenelint.load(path)
    assert [
        {
            **scene.source.format.locate(image.position),
            "name": image.id,
            "width": image.header.width,
            "height": image.header.height,
            "bytes": image.header.file_size,
            "sha256": hashlib.sha256(image.pixels.read().tobytes()).hexdigest(),
        }
        for image in scene.images.values()
        if not image.unresolved
    ] == [
        {key: each[key] for key in ("address", "name", "width", "height", "bytes", "sha256")}
        for each in facts["images"]
    ]
    assert len(scene.primitives) == facts["visits"].get("Polygon", 0)
    assert len(scene.primitives.corners.vertex) == facts["visits"].get("Vertex", 0)
    assert run("convert", path, "-o", tmp_path / "out.xml").exit_code == 0
    assert rules(tmp_path / "out.xml") == []
    assert info(tmp_path / "out.xml")["triangles"] == info(path)["triangles"]


def test_each_transmittal_in_a_folder_is_checked_once():
    report = scenelint.check([STF / "cases", STF / "sdk", STF / "encodings"])
    assert report.summary.files == len(expected("cases")) + len(COUNTED)


@pytest.mark.parametrize("name", ["inherited-from-union", "feature-anchor-on-function", "feature-anchor-on-image"])
def test_the_quadrants_lie_as_in_the_image(name, tmp_path):
    pixels = picture(case(name), tmp_path, "--view", "top")
    assert [tuple(pixels[y, x]) for y in (46, 18) for x in (18, 46)] == [RED, GREEN, BLUE, YELLOW]


@pytest.mark.parametrize("name", ["spherical-with-anchor", "cylindrical-with-anchor"])
@pytest.mark.parametrize(("eye", "colours"), [("0,9,0", [RED, BLUE]), ("0,-9,0", [GREEN, YELLOW])])
def test_the_quadrants_wrap_around(name, eye, colours, tmp_path):
    pixels = picture(case(name), tmp_path, "--eye", eye, "--target", "0,0,0", "--up", "0,0,1", "--ortho", 2)
    assert [tuple(pixels[y, 32]) for y in (46, 18)] == colours


def test_a_model_that_nothing_instances_is_drawn(tmp_path):
    pixels = picture(STF / "sdk" / "sample_chair.stf", tmp_path, "--background", "black")
    assert (pixels == (47, 63, 94)).all(axis=2).sum() > 200  # the seat's diffuse colour


def test_two_million_objects():
    path = STF / "large" / "large.stf"
    scene = scenelint.load(path)
    assert (len(scene.primitives), len(scene.primitives.appearances)) == (200_000, 1)
    assert (scene.primitives.corners.layers == 1).all()
    assert errors(path) == []
