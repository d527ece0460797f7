"""The edge cases of the SEDRIS mapping constraint, numbered as in docs/mapping.md."""

import pytest
from support import assert_converts_faithfully, findings
from support.scene_xml import (
    AXES,
    coordinates,
    element,
    feature,
    function,
    geometry,
    locations,
    property_sets,
    tack_points,
    triangle,
    vertices,
)

COUNT = "texture-coordinate-count"
PLANAR, ANCHORED, IMAGE_ANCHORED = function(), function(anchored=True), function("anchored")
SPHERE = function(projection="spherical", anchored=True)
CYLINDER = function(projection="cylindrical", anchored=True)
USE = element("Use", ref="shared")


def indexed_triangle(name, *content):
    corners = (element("Vertex", x=x, y=y, z=0, texture_coordinate_index=1) for x, y in ((0, 0), (1, 0), (0, 1)))
    return element("Polygon", *content, *corners, name=name)


def model(*content):
    return element("ModelLibrary", element("Model", *content, id="m"))


ROWS = {
    "1 coordinates without a function": (geometry(triangle(1)), COUNT, "g/p"),
    "1 tack points without a function": (geometry(triangle(0, tack_points(1))), COUNT, "g/p"),
    "2 nothing places the image": (geometry(PLANAR, triangle(0)), COUNT, "g/p"),
    "3 own anchor only": (geometry(ANCHORED, triangle(0)), "anchor-without-coordinates", "g/p"),
    "3 image anchor only": (geometry(IMAGE_ANCHORED, triangle(0)), "anchor-without-coordinates", "g/p"),
    "4 anchor and coordinates": (geometry(ANCHORED, triangle(1)), None, None),
    "5 anchored and not, one coordinate": (geometry(ANCHORED, PLANAR, triangle(1)), COUNT, "g/p"),
    "5 anchored and not, none": (geometry(ANCHORED, PLANAR, triangle(0)), COUNT, "g/p"),
    "5 anchored and not, two": (geometry(ANCHORED, PLANAR, triangle(2)), None, None),
    "6 non-planar and unanchored, none": (geometry(SPHERE, PLANAR, triangle(0)), COUNT, "g/p"),
    "6 non-planar and unanchored, two": (geometry(SPHERE, PLANAR, triangle(2)), "non-planar-with-coordinates", "g/p"),
    "7 non-planar and anchored": (geometry(SPHERE, ANCHORED, triangle(0)), None, None),
    "8 sphere": (geometry(SPHERE, triangle(0)), None, None),
    "8 cylinder": (geometry(CYLINDER, triangle(0)), None, None),
    "9 coordinates": (geometry(CYLINDER, triangle(1)), "non-planar-with-coordinates", "g/p"),
    "9 tack point": (geometry(SPHERE, triangle(0, tack_points(1))), "non-planar-with-coordinates", "g/p"),
    "10 no anchor": (geometry(function(projection="spherical"), triangle(1)), "non-planar-without-anchor", "g/p"),
    "11 only the image's anchor": (
        geometry(function("anchored", projection="cylindrical"), triangle(0)),
        "non-planar-without-anchor",
        "g/p",
    ),
    "12 child replaces two with one": (geometry(PLANAR, PLANAR, triangle(1, PLANAR)), None, None),
    "13 planar child of non-planar": (
        geometry(SPHERE, geometry(PLANAR, triangle(1), name="h")),
        "non-planar-with-coordinates",
        "g/h/p",
    ),
    "14 non-planar child of planar": (geometry(PLANAR, triangle(0, SPHERE)), None, None),
    "15 shared coordinates, different counts": (
        geometry(
            element("TextureCoordinateTable", coordinates(1)),
            indexed_triangle("one", PLANAR),
            indexed_triangle("two", PLANAR, PLANAR),
        ),
        COUNT,
        "g/two",
    ),
    "16 shared subtree": (
        element("NodeLibrary", geometry(triangle(1), id="shared", name="s"))
        + geometry(PLANAR, USE, name="one")
        + geometry(PLANAR, PLANAR, USE, name="two"),
        COUNT,
        "two/s/p",
    ),
    "17 tack points only": (
        geometry(PLANAR, triangle(0, tack_points(1, 1, 1))),
        "tack-points-without-coordinates",
        "g/p",
    ),
    "17 tack points of the wrong count": (geometry(PLANAR, triangle(1, tack_points(1, 2))), COUNT, "g/p"),
    "18 some vertices only": (geometry(ANCHORED, element("Polygon", vertices(1, 0, 1), name="p")), COUNT, "g/p"),
    "19 point, wrong": (geometry(PLANAR, element("Point", coordinates(2), x=0, y=0, z=0)), COUNT, "g/point"),
    "19 point, right": (geometry(PLANAR, element("Point", coordinates(1), x=0, y=0, z=0)), None, None),
    "20 ellipse": (geometry(PLANAR, element("Ellipse", locations(AXES))), "undefined-mapping", "g/ellipse"),
    "20 ellipse, anchored": (geometry(ANCHORED, element("Ellipse", locations(AXES))), None, None),
    "20 ellipse, tacked": (geometry(PLANAR, element("Ellipse", locations(AXES), tack_points(1, 1, 1))), None, None),
    "21 function above an instance": (
        model(triangle(1)) + geometry(PLANAR, element("Instance", model="m")),
        COUNT,
        "m/p",
    ),
    "21 bare model": (model(triangle(0)) + geometry(PLANAR, element("Instance", model="m")), None, None),
    "22 feature, image's anchor": (feature(IMAGE_ANCHORED), None, None),
    "22 feature, own anchor": (feature(ANCHORED), None, None),
    "23 feature through a property set": (
        property_sets(s=PLANAR) + feature(property_sets="s"),
        "feature-without-anchor",
        "f",
    ),
    "feature inherits": (feature(PLANAR, feature(), name="all", kind=None), "feature-without-anchor", "all/f"),
    "feature group, overridden": (
        feature(PLANAR, feature(ANCHORED), name="all", kind=None),
        "feature-without-anchor",
        "all",
    ),
    "feature, non-planar": (feature(function(projection="spherical")), "non-planar-without-anchor", "f"),
    "non-planar over nothing": (geometry(function(projection="spherical")), "non-planar-without-anchor", "g"),
    "subface inherits": (geometry(triangle(1, PLANAR, triangle(0, name="sub"))), COUNT, "g/p/sub"),
    "subface opts out": (geometry(triangle(1, PLANAR, triangle(0, inherit="false"))), None, None),
    "own functions beat a set's": (
        property_sets(s=PLANAR * 2) + geometry(triangle(1, PLANAR, property_sets="s")),
        None,
        None,
    ),
    "the first set wins": (
        property_sets(a=PLANAR, b=PLANAR * 2) + geometry(triangle(1), property_sets="a b"),
        "conflicting-property-sets",
        "g",
    ),
    "layers pair by number": (geometry(function(layer=2), triangle(1)), COUNT, "g/p"),
}


@pytest.mark.parametrize(("content", "rule", "node"), ROWS.values(), ids=ROWS)
def test_row(content, rule, node, write_xml, tmp_path):
    path = write_xml(content)
    found = findings(path, ignore=["unused-texture"])
    assert [(finding.rule, finding.node, finding.count) for finding in found] == ([(rule, node, 1)] if rule else [])
    assert_converts_faithfully(path, tmp_path / "again.xml")


def test_every_row_has_a_case():
    assert {str(row) for row in range(1, 24)} <= {name.split()[0] for name in ROWS}


def test_an_anchor_on_the_image_alone_gets_its_own_message(write_xml):
    (finding,) = findings(write_xml(ROWS["11 only the image's anchor"][0]), select=["mapping"])
    assert "image's anchor" in finding.message


def test_ignoring_a_disputed_rule_accepts_the_primitive(write_xml):
    path = write_xml(ROWS["3 own anchor only"][0], ROWS["17 tack points only"][0])
    assert not findings(
        path, select=["mapping"], ignore=["anchor-without-coordinates", "tack-points-without-coordinates"]
    )


def test_the_nearest_table_that_covers_an_index_wins(write_xml):
    two = element("TextureCoordinateTable", element("TextureCoordinateSet", coordinates(2)))
    one, elsewhere = (element("TextureCoordinateTable", coordinates(1), start_index=start) for start in (1, 2))
    path = write_xml(
        geometry(
            PLANAR,
            two,
            geometry(one, indexed_triangle("p"), name="covered"),
            geometry(elsewhere, indexed_triangle("p"), name="passed"),
        ),
        geometry(PLANAR, elsewhere, indexed_triangle("p"), name="lost"),
    )
    found = [(finding.rule, finding.node) for finding in findings(path, ignore=["unused-texture"])]
    assert found == [(COUNT, "g/passed/p"), ("undefined-table-index", "lost/p")]


def test_undefined_references_cause_no_second_finding(write_xml):
    path = write_xml(geometry(triangle(1), property_sets="gone"), feature(function("plane")))
    found = findings(path, ignore=["unused-texture"])
    assert [finding.rule for finding in found] == ["undefined-property-set", "undefined-image"]
    assert found[1].help == 'did you mean "plain"?'


def test_a_subtree_shared_along_a_trillion_paths_is_judged_once(write_xml):
    levels = [geometry(element("Use", ref=f"n{n + 1}") * 2, id=f"n{n}") for n in range(40)]
    path = write_xml(
        element("NodeLibrary", *levels, geometry(triangle(0), id="n40")), geometry(PLANAR, element("Use", ref="n0"))
    )
    assert [(finding.rule, finding.count) for finding in findings(path, select=["mapping"])] == [(COUNT, 1)]
