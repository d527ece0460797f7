import pytest
from support import findings
from support.scene_xml import anchor, element, feature, scene

FAR = 6_378_137


@pytest.mark.parametrize(
    ("projection", "points", "rule"),
    [
        ("planar", [(0, 0, 0), (0, 0, 0), (1, 1, 0)], "coincident-anchor"),
        ("planar", [(1, 2, 3), (0, 1, 0), (1, 2, 3)], "coincident-anchor"),
        ("spherical", [(0, 0, 0)] * 3, "coincident-anchor"),
        ("planar", [(0, 0, 0), (0.1, 0.2, 0.3), (0.3, 0.6, 0.9)], "collinear-anchor"),
        ("cylindrical", [(0, 0, 0), (0, 0, 1), (0, 0, -1)], "collinear-anchor"),
        ("cylindrical", [(0, 0, 0), (0, 0, 2), (1, 0, 1)], "non-orthogonal-anchor"),
        ("spherical", [(5, 5, 5), (5, 5, 6), (6, 5, 5.01)], "non-orthogonal-anchor"),
        ("planar", [(0, 0, 0), ("NaN", 1, 0), (1, 1, 0)], "non-finite-value"),
        ("planar", [(0, 0, 0), (1, 2, 0), (5, 2, 0)], None),
        ("planar", [(FAR, FAR, 0), (FAR, FAR + 0.01, 0), (FAR + 0.01, FAR + 0.01, 0)], None),
        ("planar", [(0, 0, 0), (0, 1e-6, 0), (1e-6, 1e-6, 0)], None),
        ("planar", [(0, 0, 0), (0, 10_000, 0), (1, 10_000, 0)], None),
        ("spherical", [(0, 0, 0), (0.577, 0.577, 0.577), (0.408, 0.408, -0.817)], None),
    ],
)
def test_anchor_of_a_function(projection, points, rule, write_xml):
    function = element("ImageMappingFunction", anchor(points), image="plain", projection=projection)
    path = write_xml(feature(function))
    lines = path.read_text().splitlines()
    found = [(f.rule, lines[f.line - 1]) for f in findings(path, ignore=["unused-texture"])]
    assert found == ([(rule, "<ImageAnchor>")] if rule else [])


def test_anchor_of_an_image(write):
    text = scene().replace('x="1" y="1"', 'x="0" y="2"')
    found = findings(write(text, "scene.xml"), select=["anchors"])
    assert [(finding.rule, finding.node) for finding in found] == [("collinear-anchor", "image anchored")]
