"""Cylindrical and spherical functions in STF: those of nested unions, and those that are anchored on the globe."""

import pytest
from support import findings, run, stf
from support.stf import AXES, GEODETIC, anchor, environment, function, image, polygon, primitives, save, world

PICTURE = image()
CYLINDRICAL, SPHERICAL = 2, 3
RADIUS, POLAR_RADIUS = 6_378_137, 6_356_752.314
CENTRE = (0, 0, -RADIUS)


def found(path):
    return [finding.rule for finding in findings(path, select=["mapping", "anchors"])]


def spherical(points=AXES):
    return function(PICTURE, anchor(points), projection=SPHERICAL)


def mapped(*parts):
    return polygon(function(PICTURE), *parts, count=1)


def draped():
    return polygon(function(PICTURE, anchor([(0, 0, 0), (0, 0, 2), (0, 2, 0)]), projection=CYLINDRICAL))


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([spherical(), mapped()], ["non-planar-with-coordinates"]),
        ([spherical(), polygon(count=1)], ["non-planar-with-coordinates"]),
        ([spherical(), polygon(spherical(), primitives(mapped()))], ["non-planar-with-coordinates"]),
        ([spherical(), draped()], []),
        ([function(PICTURE), mapped()], []),
        ([function(PICTURE, projection=SPHERICAL), draped()], ["non-planar-without-anchor"]),
        ([spherical([(0, 0, 0), (0, 0, 1), (1, 0, 1)]), draped()], ["non-orthogonal-anchor"]),
    ],
)
def test_a_nested_union_is_judged_like_any_other(tmp_path, parts, expected):
    assert found(save(tmp_path, world(*parts))) == expected
    assert found(save(tmp_path, world(polygon(primitives(*parts))), name="nested.stf")) == expected


def test_a_nested_union_bans_coordinates_through_a_property_set(tmp_path):
    sets = stf.set_group([[spherical()]])
    scene = world(polygon(primitives(stf.set_index(sets, 1), mapped())))
    assert found(save(tmp_path, stf.make("Property Set Table Library", sets), scene)) == ["non-planar-with-coordinates"]


def test_the_ban_does_not_reach_the_base(tmp_path):
    assert found(save(tmp_path, world(mapped(primitives(spherical(), draped())), mapped()))) == []


def on_globe(folder, points, projection):
    kind = "CD 3D Location"
    wrapped = function(PICTURE, anchor(points, GEODETIC, kind), projection=projection)
    ground = polygon(wrapped, points=[(10, 50, 0), (11, 50, 0), (10, 51, 0)], kind=kind)
    return save(folder, environment(primitives(ground), space=GEODETIC))


@pytest.mark.parametrize("projection", [CYLINDRICAL, SPHERICAL])
@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([CENTRE, (0, 90, 0), (0, 0, 0)], []),
        ([CENTRE, (0, 90, 0), (-180, 0, 0)], []),
        ([(0, 90, -POLAR_RADIUS), (0, -90, 0), (75, 0, 9000)], []),
        ([(0, 0, -6_371_000), (0, 90, 0), (0, 0, 0)], []),
        ([CENTRE, (90, 0, 0), (0, 0, 0)], []),
        ([CENTRE, (0, 90, 0), (0, 45, 0)], ["non-orthogonal-anchor"]),
        ([(0, 0, 0), (0, 90, 0), (90, 0, 0)], ["non-orthogonal-anchor"]),
        ([CENTRE, (0, 90, 0), (0, -90, 0)], ["collinear-anchor"]),
        ([CENTRE, (0, 90, 0), (90, 90, 0)], ["coincident-anchor"]),
        ([(10, 50, 0), (10, 50, 100), (11, 50, 0)], []),  # level on the map
        ([(10, 0, 0), (10.001, 0.001, 0), (10.001, -0.001 * 1.01352, 0)], []),  # square where it is, far from the data
        ([(10, 50, 0), (10, 50, 100), (10.001, 50, 50)], ["non-orthogonal-anchor"]),
        ([(10, 50, 0), (10.1, 50, 0), (10.2, 50, 0)], ["collinear-anchor"]),
    ],
)
def test_the_axes_of_a_geodetic_anchor(tmp_path, points, projection, expected):
    assert found(on_globe(tmp_path, points, projection)) == expected


def test_an_anchor_around_the_earth_is_still_sound_when_converted(tmp_path):
    run("convert", on_globe(tmp_path, [CENTRE, (0, 90, 0), (0, 0, 0)], SPHERICAL), "-o", tmp_path / "scene.xml")
    assert found(tmp_path / "scene.xml") == []
