"""The names that programs may rely on. Removing or renaming any of them breaks a promise."""

import pydantic
import pytest
import scenelint
from scenelint.rules import RULES
from support import SAMPLES

BROKEN = SAMPLES / "broken" / "hangar-lost-uvs.flt"
RULE_NAMES = {
    "error": """anchor-without-coordinates coincident-anchor collinear-anchor damaged-record external-cycle
        feature-without-anchor hierarchy-cycle invalid-xml lfs-pointer limit-exceeded missing-external
        missing-external-node missing-texture non-finite-value non-orthogonal-anchor non-planar-with-coordinates
        non-planar-without-anchor tack-points-without-coordinates texture-coordinate-count texture-not-in-palette
        unbalanced-hierarchy undefined-image undefined-instance undefined-property-set undefined-table-index
        unreadable-file unreadable-texture vertex-not-in-palette""",
    "warning": """absolute-path backslash-path conflicting-property-sets misplaced-file path-case trailing-data
        undefined-mapping uv-list-too-long""",
    "note": "unknown-image-format unused-texture",
}


def test_rule_names_and_severities():
    for severity, names in RULE_NAMES.items():
        assert {name: RULES[name].severity for name in names.split()} == dict.fromkeys(names.split(), severity)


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
