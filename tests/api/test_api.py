"""The names that programs may rely on. Removing or renaming any of them breaks a promise."""

import pydantic
import pytest
import scenelint
from scenelint.rules import RULES
from support import ROOT, SAMPLES

BROKEN = SAMPLES / "broken" / "hangar-lost-uvs.flt"


def test_rule_names_families_and_severities():
    """A new rule adds a line to the list. No name may change or go, and a severity only if it was wrong."""
    listed = (ROOT / "tests" / "rule-names.txt").read_text().splitlines()
    assert sorted(f"{rule.family} {rule.name} {rule.severity}" for rule in RULES.values()) == listed


def test_load():
    scene = scenelint.load(str(BROKEN))
    assert isinstance(scene, scenelint.Scene)
    assert (scene.source.format.name, scene.source.revision, scene.units) == ("openflight", 1600, "metres")
    assert [scene.nodes[child].name for child in scene.nodes[scene.roots[0]].children] == ["hangar"]
    assert [primitive.name for primitive in scene.primitives][-3:] == ["front", "doors", "back"]
    with pytest.raises(pydantic.ValidationError):
        scene.nodes[0].name = "changed"


def test_check_takes_one_path_or_many():
    report = scenelint.check(str(BROKEN), select="mapping")
    assert report == scenelint.check(iter([BROKEN]))
    assert isinstance(report, scenelint.Report)
    assert isinstance(report.findings[0], scenelint.Finding)


def test_errors(tmp_path):
    with pytest.raises(scenelint.LoadError, match="cannot be read"):
        scenelint.load(tmp_path / "gone.flt")
    with pytest.raises(FileNotFoundError):
        scenelint.check(tmp_path / "gone.flt")
    with pytest.raises(ValueError, match="no rule"):
        scenelint.check(BROKEN, ignore=["nothing"])


def test_columns_that_disagree_are_refused():
    primitives = scenelint.load(BROKEN).primitives
    for change in ({"node": primitives.node[1:]}, {"appearances": ()}):
        with pytest.raises(pydantic.ValidationError, match="column"):
            type(primitives)(**vars(primitives) | change)
