"""Other people's files, against the results that come with them."""

import json
from collections import Counter

import pytest
import scenelint
from support import CORPUS, assert_converts_faithfully, errors, findings, info, need_corpus, rules, run


def expected(folder):
    path = CORPUS / folder / "expected.json"
    return json.loads(path.read_text()) if path.exists() else {"no corpus": {}}


CASES, PUBLIC = expected("cases"), expected("public")


@pytest.fixture(autouse=True)
def _corpus():
    need_corpus()


@pytest.mark.parametrize("target", ["model.flt", "."], ids=["file", "folder"])
@pytest.mark.parametrize("name", CASES)
def test_case(name, target):
    case, path = CASES[name], CORPUS / "cases" / name / target
    found = [finding for finding in findings(path) if finding.severity == "error"]
    assert [finding.rule for finding in found] == case["errors"]
    assert set(case.get("warnings", [])) <= set(rules(path, severity="warning"))
    if "offset" in case:
        assert found[0].offset == case["offset"]
    assert run("check", path).exit_code == (1 if case["errors"] else 0)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "triangles" in case])
def test_case_size(name):
    facts = info(CORPUS / "cases" / name / "model.flt")
    for key in CASES[name].keys() & {"triangles", "max"}:
        assert facts[key] == CASES[name][key]


def test_files_written_by_openscenegraph_have_no_errors_or_warnings():
    report = scenelint.check(CORPUS / "osg-written")
    assert (report.summary.files, report.summary.errors, report.summary.warnings) == (9, 0, 0)


@pytest.mark.parametrize("name", PUBLIC)
def test_public_info(name):
    row, facts = PUBLIC[name], info(CORPUS / "public" / name)
    assert (facts["revision"], facts["faces"]) == (row["revision"], row["faces"])
    if row["faces_with_dangling_vertices"]:
        return
    assert facts["triangles"] == row["triangles"]
    for key in ("min", "max"):  # the expected values went through 32-bit floats
        assert facts[key] == (pytest.approx(row[key], rel=1e-6, abs=1e-6) if row["triangles"] else None)


@pytest.mark.parametrize("name", PUBLIC)
def test_public_errors_are_only_the_known_damage_and_textures_that_are_not_there(name):
    row, path = PUBLIC[name], CORPUS / "public" / name
    found = [finding for finding in findings(path) if finding.severity == "error"]
    dangling = [finding.count for finding in found if finding.rule == "vertex-not-in-palette"]
    assert sum(dangling) == row["faces_with_dangling_vertices"]
    assert set(errors(path)) <= {"vertex-not-in-palette", "missing-texture"}
    absent = sum(count for how, count in row["references"].items() if how not in ("exact", "same-dir"))
    assert len(found) - len(dangling) <= absent


def test_public_folder_as_a_whole():
    report = scenelint.check(CORPUS / "public")
    assert len({file.file for file in report.files}) == report.summary.files == 56
    loud = Counter(finding.rule for finding in report.findings if finding.severity != "note")
    assert loud == {
        "missing-texture": 7,
        "vertex-not-in-palette": 2,
        "absolute-path": 4,
        "misplaced-file": 1,
        "duplicate-palette-index": 5,
        "invalid-attr-file": 2,
        "missing-normal": 1,
    }


@pytest.mark.parametrize("folder", ["cases", "osg-written", "public"])
def test_conversion_keeps_the_scene_and_its_mapping_findings(folder, tmp_path):
    paths = [path for path in sorted((CORPUS / folder).rglob("*")) if path.suffix.lower() == ".flt"]
    paths = [path for path in paths if 1000 < path.stat().st_size < 260_000]
    assert len(paths) >= 9
    for number, path in enumerate(paths):
        assert_converts_faithfully(path, tmp_path / f"{number}.xml")


def test_every_real_texture_decodes_to_the_size_in_its_header():
    scenes = map(scenelint.load, (CORPUS / "public" / name for name in PUBLIC))
    images = {image.file.path: image for scene in scenes for image in scene.images.values() if image.header}
    assert {image.header.channels for image in images.values()} == {2, 3, 4}
    for image in images.values():
        assert image.pixels.read().shape == (image.header.height, image.header.width, image.header.channels)
