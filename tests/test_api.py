"""The names that programs may rely on. Removing or renaming any of them breaks a promise."""

import pydantic
import pytest
import scenelint
from scenelint.rules import RULES
from support import SAMPLES

BROKEN = SAMPLES / "broken" / "hangar-lost-uvs.flt"
RULE_NAMES = {
    "error": """anchor-in-wrong-frame anchor-shared-with-image anchor-without-coordinates coincident-anchor
        collinear-anchor colour-index-out-of-range conflicting-lod-ranges damaged-record empty-environment-root
        empty-model external-cycle feature-without-anchor hierarchy-cycle incomplete-object inconsistent-table
        invalid-map-shape invalid-nesting invalid-surface-characteristics invalid-tolerance invalid-xml
        inverted-lod-range lfs-pointer limit-exceeded mipmap-magnification missing-external missing-external-node
        missing-texture missing-vertex-data non-finite-value non-orthogonal-anchor non-planar-with-coordinates
        non-planar-without-anchor repeated-line-vertex table-index-out-of-range tack-points-without-coordinates
        texture-coordinate-count texture-not-in-palette unbalanced-hierarchy undefined-colour-index undefined-image
        undefined-instance undefined-property-set undefined-table-index unreadable-file unreadable-image
        unreadable-texture unsuitable-mapping-method unsupported-colour-type unsupported-table-value
        vertex-not-in-palette wrong-lod-data""",
    "warning": """absolute-path backslash-path colour-out-of-range conflicting-property-sets duplicate-table-entry
        empty-presentation-domain lod-beyond-parent-range masked-out-field misplaced-file missing-presentation-domain
        overlapping-presentation-domains path-case trailing-data undefined-mapping undefined-table-entry
        unsuitable-texture-control unsupported-interior-value uv-list-too-long""",
    "note": """content-passed-over unknown-external-format unknown-image-format unresolved-reference unused-texture""",
}
FAMILIES = """anchors damage domains files levels-of-detail mapping pex references signatures structure texture-maps
    transmittals"""


def test_rule_names_and_severities():
    for severity, names in RULE_NAMES.items():
        assert {name: RULES[name].severity for name in names.split()} == dict.fromkeys(names.split(), severity)


def test_family_names():
    assert set(FAMILIES.split()) <= {rule.family for rule in RULES.values()}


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
