"""Each real model against itself, against its fixed copy, and against what `convert` makes of it."""

import shutil
from pathlib import Path

import pytest
import scenelint
from support import CORPUS, SAMPLES, need_corpus, run

NO_RULES = ["unreadable-file"]
LARGEST = 1_000_000  # bytes; one model of the corpus would take as long as all the others


def test_a_real_model_is_itself(tmp_path):
    """A new date makes the bytes differ, so that the scenes are compared."""
    need_corpus()
    for number, path in enumerate(sorted(CORPUS.glob("public/**/*.[fF][lL][tT]"))):
        data = path.read_bytes()
        for side, content in (("old", data), ("new", data[:20] + b"Today" + data[25:])) if len(data) < LARGEST else ():
            (tmp_path / side).mkdir(exist_ok=True)
            (tmp_path / side / f"{number}-{path.name}").write_bytes(content)
    result = scenelint.diff(tmp_path / "old", tmp_path / "new", select=NO_RULES)
    assert (result.changes, result.summary.files > 50) == ((), True)
    assert {each.file.partition("-")[2] for each in result.trouble} == {"head.flt"}  # which is damaged


@pytest.mark.parametrize("name", ["WindData", "sample_chair", "test"])
def test_a_real_transmittal_is_itself(name):
    need_corpus()
    path = CORPUS.parent / "stf" / "sdk" / f"{name}.stf"
    assert scenelint.diff(path, path, select=NO_RULES).exit_status() == 0


def test_a_fixed_model_differs_only_in_what_was_fixed(tmp_path):
    """An unused texture is no part of what is drawn, so its fix shows only as a finding that is gone."""
    need_corpus()
    shown_as = {"absolute-path": "image-path", "misplaced-file": "image-path", "invalid-attr-file": "image-attributes"}
    old, new = tmp_path / "old", tmp_path / "new"
    for pattern in ("**/osgBulletPlus/data", "**/MultiTextureFlt", "**/CompoundModel"):
        folder = next(CORPUS.glob(pattern))
        for path in filter(Path.is_file, folder.rglob("*")):
            copy = old / path.relative_to(folder.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes())
    shutil.copytree(old, new)
    fixes = scenelint.fix(new, unsafe=True, backup=False).fixes
    assert {fix.rule for fix in fixes} == {*shown_as, "unused-texture"}
    result = scenelint.diff(old, new)
    expected = [(Path(fix.file).name, shown_as[fix.rule]) for fix in fixes if fix.rule in shown_as]
    assert sorted((Path(change.file).name, change.kind) for change in result.changes) == sorted(expected)
    assert {finding.rule for finding in result.gone_findings} == {fix.rule for fix in fixes}
    assert (result.new_findings, result.trouble, result.summary.breaking) == ((), (), 0)


def test_a_converted_model_differs_only_in_its_format(tmp_path):
    folder = shutil.copytree(SAMPLES / "airfield", tmp_path / "airfield")
    run("convert", folder / "tower.flt", "-o", folder / "tower.xml")
    (change,) = scenelint.diff(folder / "tower.flt", folder / "tower.xml").changes
    assert (change.kind, change.old, change.new, change.breaking) == ("header", "openflight", "xml", False)
