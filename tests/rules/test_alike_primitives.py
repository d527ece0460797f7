"""Primitives that look alike share one appearance. A fault in it is reported at every one of them."""

import pytest
from support import findings, run, stf
from support.scene_xml import element, function, geometry, property_sets, triangle

NAMES = ["legacy", "roof", "door"]
SETS = property_sets(a=function(), b=function("anchored"))


def interior(*content, **attributes):
    return element("Interior", *content, **attributes)


BAD_INDEX = interior(element("SurfaceColour", type="indexed", index=65535))
# By rule: what each polygon holds, and its attributes.
IN_XML = {
    "colour-index-out-of-range": (BAD_INDEX, {}),
    "colour-out-of-range": (interior(element("SurfaceColour", r=2, g=0, b=0)), {}),
    "unsupported-colour-type": (interior(element("SurfaceColour", type="cie")), {}),
    "unsupported-interior-value": (interior(style="velvet"), {}),
    "invalid-tolerance": (interior(element("SurfaceApproximation", method="relative-wc", u_tolerance=2)), {}),
    "invalid-surface-characteristics": (interior(element("SurfaceCharacteristics", type="iso-curves")), {}),
    "table-index-out-of-range": (interior(bundle_index=0), {}),
    "undefined-table-entry": (interior(element("SurfaceColour", type="indexed", index=9)), {}),
    "empty-presentation-domain": ("", {"domain": ""}),
    "conflicting-property-sets": ("", {"property_sets": "a b"}),
}
# By rule: the anchor's locations, and the projection.
ANCHORS = {
    "coincident-anchor": ([(0, 0, 0)] * 3, 1),
    "collinear-anchor": ([(n, 0, 0) for n in range(3)], 1),
    "non-orthogonal-anchor": (stf.CORNERS, 2),
    "non-finite-value": ([(0, 0, 0), (float("nan"), 1, 0), (1, 1, 0)], 1),
}


def polygons(names, *content, **attributes):
    return geometry(triangle(0, name="sound"), *(triangle(0, *content, name=name, **attributes) for name in names))


def places(path, rule):
    """The count and the nodes of the rule's one finding."""
    (finding,) = findings(path, select=[rule])
    return finding.count, [location.node for location in finding.locations]


@pytest.mark.parametrize("rule", IN_XML)
def test_each_polygon_is_reported(rule, write_xml):
    content, attributes = IN_XML[rule]
    path = write_xml(SETS, polygons(NAMES, content, **attributes))
    assert places(path, rule) == (3, ["g/legacy", "g/roof", "g/door"])


@pytest.mark.parametrize("rule", IN_XML)
def test_ignoring_the_first_leaves_the_others(rule, write, write_xml):
    write('[per-node-ignores]\n"legacy" = ["all"]', "scenelint.toml")
    content, attributes = IN_XML[rule]
    path = write_xml(SETS, polygons(NAMES, content, **attributes))
    assert places(path, rule) == (2, ["g/roof", "g/door"])


def test_nodes_and_primitives_are_counted_together(write_xml):
    path = write_xml(geometry(BAD_INDEX, name="top"), polygons(NAMES, BAD_INDEX))
    assert places(path, "colour-index-out-of-range") == (4, ["top", "g/legacy", "g/roof", "g/door"])


@pytest.mark.usefixtures("in_project")
def test_a_baseline_notices_more_of_them(write_xml):
    path = write_xml(polygons(NAMES[:1], BAD_INDEX))
    run("check", path, "--write-baseline", "b.json")
    assert run("check", path, "--baseline", "b.json").exit_code == 0
    write_xml(polygons(NAMES, BAD_INDEX))
    assert run("check", path, "--baseline", "b.json").exit_code == 1


@pytest.mark.parametrize("rule", ANCHORS)
def test_each_polygon_that_shares_an_anchor_is_reported(rule, tmp_path):
    points, projection = ANCHORS[rule]
    anchor = stf.anchor(points)
    shared = stf.function(stf.image(), anchor, projection=projection)
    path = stf.save(tmp_path, stf.world(stf.polygon(), *(stf.polygon(shared) for _ in range(3))))
    count, nodes = places(path, rule)
    assert (count, [node[-1] for node in nodes]) == (3, ["2", "3", "4"])
    assert "(see the anchor at " in findings(path, select=[rule])[0].message
