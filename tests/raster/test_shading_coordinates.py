"""Where an image goes. The image is a ramp, so the red and green of a pixel are its s and t."""

import math

import numpy as np
import pytest
from support.scene_xml import anchor, element, locations
from support.shading import (
    SQUARE,
    UVS,
    WHITE,
    Studio,
    assert_close,
    centres,
    for_pixels,
    mapping,
    mappings,
    pairs,
    photograph,
    polygon,
    spelt,
    textured,
    unit,
    xyz,
)

PLANE = ((0, 0, 0), (0, 2, 0), (4, 2, 0))  # s = x / 4 and t = y / 2
WIDE = ((-1, -1, 0), (-1, 3, 0), (3, 3, 0))  # s = (x + 1) / 4 and t = (y + 1) / 4
SIZE = 6


@pytest.fixture
def studio(tmp_path):
    studio = Studio(tmp_path)
    studio.ramp()
    return studio


def function(*content, **attributes):
    return element("ImageMappingFunction", *content, image="map", method="replace", **attributes)


def assert_coordinates(pixels, formula):
    assert_close(pixels, for_pixels(len(pixels), lambda x, y: (*formula(x, y), 0)), steps=2)


def moved(x=0, y=0, z=0):
    return element("Transform", element("Translate", x=x, y=y, z=z))


def tack(x, y, *coordinates):
    return xyz("TackPoint", (x, y, 0), pairs(*coordinates))


def test_coordinates_start_at_the_lower_left_and_are_interpolated(studio):
    assert_coordinates(studio.draw(function(), polygon(st=UVS), size=8), lambda x, y: (x, y))


def test_coordinates_may_come_from_a_table(studio):
    table = element("TextureCoordinateTable", pairs(*UVS[1:], UVS[0]))
    corners = (xyz("Vertex", point, texture_coordinate_index=n) for n, point in enumerate(SQUARE, 1))
    assert_coordinates(studio.draw(function(), table, element("Polygon", *corners), size=8), lambda x, y: (1 - y, x))


@pytest.mark.parametrize(
    ("wrap_s", "wrap_t", "given", "expected"),
    [
        ("clamp", "clamp", (-5, -5), (0, 0)),
        ("clamp", "clamp", (5, -50), (1, 0)),
        ("repeat", "repeat", (2.25, -0.25), (0.25, 0.75)),
        ("repeat", "clamp", (2.25, 2.25), (0.25, 1)),
        ("mirror", "repeat", (1.25, 1.25), (0.75, 0.25)),
    ],
)
def test_wraps(studio, wrap_s, wrap_t, given, expected):
    assert_close(studio.draw(function(wrap_s=wrap_s, wrap_t=wrap_t), polygon(st=[given] * 4)), (*expected, 0))


@pytest.mark.parametrize(
    ("projection", "points", "place", "expected"),
    [
        ("planar", PLANE, (1, 1, 7), (0.25, 0.5)),
        ("cylindrical", ((0, 0, 0), (0, 0, 2), (1, 0, 0)), (0, 3, 1), (0.25, 0.75)),
        ("spherical", ((0, 0, 0), (0, 0, 1), (1, 0, 0)), (-1, 0, 1), (0.5, 0.75)),
    ],
)
def test_check_values_for_anchors(studio, projection, points, place, expected):
    face = polygon(points=np.add(SQUARE, place) - (0.5, 0.5, 0))
    camera = {"eye": np.add(place, (0, 0, 1)).tolist(), "target": place, "ortho": 0.001}
    assert_close(studio.draw(function(anchor(points), projection=projection), face, **camera), (*expected, 0))


def test_a_planar_anchor_may_be_sheared_and_off_the_plane(studio):
    p1, p2, p3 = points = np.array([(-1, -1, 1), (-0.5, 2, 2), (3, 2.5, 1)])
    u, v = p3 - p2, p2 - p1

    def expected(x, y):
        return np.linalg.solve(np.transpose([u, v, np.cross(u, v)]), (x, y, 0) - p1)[:2]

    assert_coordinates(studio.draw(function(anchor(points)), polygon(), size=SIZE), expected)


@pytest.mark.parametrize("projection", ["cylindrical", "spherical"])
@pytest.mark.parametrize(("axis", "seam"), [((0, 0, 2), (3, 0, 0)), ((0, 0.6, -2), (-1, 2, 0.6))])
def test_curved_anchors_are_worked_out_for_each_pixel(studio, projection, axis, seam):
    centre = np.array([0.5, 0.5, -0.4])
    a, r = unit(axis), unit(seam)

    def expected(x, y):
        d = (x, y, 0) - centre
        s = math.atan2(d @ np.cross(a, r), d @ r) / math.tau % 1
        height = d @ a / (2 * np.linalg.norm(axis)) if projection == "cylindrical" else math.asin(unit(d) @ a) / math.pi
        return s, 0.5 + height

    # Near the axis a pixel covers so many texels that the ramp is blurred.
    around = function(anchor([centre, centre + axis, centre + seam]), projection=projection, wrap_s="clamp")
    pixels, wanted = studio.draw(around, polygon(), size=96), for_pixels(96, lambda x, y: (*expected(x, y), 0))
    off_the_axis = np.hypot(*(centres(96) - 0.5).T) > 0.25
    assert_close(pixels[off_the_axis], wanted[off_the_axis], steps=2)


def test_the_functions_anchor_beats_the_images(studio):
    studio.ramp(anchor(WIDE))
    assert_coordinates(studio.draw(function(), polygon(), size=64), lambda x, y: ((x + 1) / 4, (y + 1) / 4))
    own = function(anchor(PLANE), wrap_s="clamp", wrap_t="clamp")
    assert_coordinates(studio.draw(own, polygon(), size=64), lambda x, y: (x / 4, y / 2))


def test_coordinates_beat_tack_points_which_beat_the_anchor(studio):
    tacks = tack(0, 0, (0.2, 0.2)), tack(1, 0, (0.2, 0.2)), tack(0, 1, (0.2, 0.2))
    assert_close(studio.draw(function(anchor(WIDE)), polygon(*tacks, st=[(0.8, 0.8)] * 4)), (0.8, 0.8, 0))
    assert_close(studio.draw(function(anchor(WIDE)), polygon(*tacks)), (0.2, 0.2, 0))


def test_one_anchor_gives_one_picture_over_polygons_that_are_placed_apart(studio):
    half = polygon(points=np.multiply(SQUARE, (0.5, 1, 1)))
    pixels = studio.draw(function(anchor(WIDE)), half, element("Geometry", moved(x=0.5), half), size=SIZE)
    assert_coordinates(pixels, lambda x, y: ((x + 1) / 4, (y + 1) / 4))


@pytest.mark.parametrize(("on_image", "shift"), [(False, 0), (True, 1)])
def test_a_functions_anchor_moves_with_its_node_and_an_images_does_not(studio, on_image, shift):
    studio.ramp(anchor(WIDE))
    own = function() if on_image else function(anchor(WIDE))
    pixels = studio.draw(moved(x=1), own, polygon(), size=SIZE, eye=(1.5, 0.5, 5), target=(1.5, 0.5, 0))
    assert_coordinates(pixels, lambda x, y: ((x + shift + 1) / 4, (y + 1) / 4))


@pytest.mark.parametrize("on_image", [False, True])
def test_an_areal_feature_shows_its_anchored_image(studio, on_image):
    studio.ramp(*[anchor(WIDE)] * on_image)
    lake = element("Feature", function(*[anchor(WIDE)] * (not on_image)), locations(SQUARE[::-1]), kind="areal")
    assert_coordinates(photograph(studio.write(lake), SIZE), lambda x, y: ((x + 1) / 4, (y + 1) / 4))


def skewed(x, y):
    return 0.2 + 0.4 * x + 0.1 * y, 0.7 - 0.2 * x - 0.3 * y


@pytest.mark.parametrize(
    "places", [[(0.2, 0.3), (0.9, 0.1), (0.5, 0.8)], [(0, 0), (0.25, 0.25), (0.5, 0.5), (0.4, 0.3)]], ids=len
)
def test_three_tack_points_that_are_not_in_line_fix_the_mapping(studio, places):
    face = polygon(*(tack(x, y, skewed(x, y)) for x, y in places))
    assert_coordinates(studio.draw(function(), face, size=SIZE), skewed)


def test_one_tack_point_slides_the_anchors_picture(studio):
    pixels = studio.draw(function(anchor(PLANE)), polygon(tack(0.4, 0.2, (0.5, 0.3))), size=SIZE)
    assert_coordinates(pixels, lambda x, y: (0.5 + (x - 0.4) / 4, 0.3 + (y - 0.2) / 2))


def test_two_tack_points_turn_it_too_but_do_not_scale_it(studio):
    face = polygon(tack(0, 0, (0.7, 0.2)), tack(1, 0, (0.7, 0.9)))
    assert_coordinates(studio.draw(function(anchor(PLANE)), face, size=SIZE), lambda x, y: (0.7 - y / 2, 0.2 + x / 4))


def test_each_function_takes_its_own_coordinate_of_a_tack_point(studio):
    face = polygon(*(tack(x, y, (0.1, 0.1), skewed(x, y)) for x, y in UVS[:3]))
    assert_coordinates(studio.draw(function(), function(), face, size=SIZE), skewed)


@pytest.mark.parametrize(
    "content",
    [
        function() + polygon(),
        function() + polygon(tack(0, 0, (0, 0)), tack(1, 0, (1, 0))),
        function(projection="spherical") + polygon(),
        function(anchor(((0, 0, 0), (1, 1, 1), (2, 2, 2)))) + polygon(),
    ],
    ids=["nothing", "two tack points", "no anchor", "collinear anchor"],
)
def test_an_undefined_mapping_is_left_out_with_a_warning(studio, content):
    with pytest.warns(UserWarning, match="lack the coordinates"):
        assert_close(studio.draw(content, unlit=True), WHITE)


def test_a_function_reads_a_3d_map_at_t2_zero(studio):
    studio.image([[0.2], [0.2], [0.8], [0.8]], dimensions=3, depth=4)
    around = function(anchor(((0, 0, -0.6), (0, 0, 0.4), (1, 0, -0.6))), projection="cylindrical")
    assert_close(studio.draw(around, polygon(), ortho=0.001), 0.5)  # halfway between the last slice and the first


def matrix(tag, rows, **attributes):
    return element(tag, values=spelt(rows), **attributes)


def draw_entry(studio, face, *content, above="", options=None, **controls):
    table = mappings(mapping(*content, **controls))
    return studio.draw(above, textured(), face, tables=table, **({"size": SIZE} | (options or {})))


# Stretches the left half of the square over all of it, after a quarter turn: (x, y) goes to (1 - y, 2 x).
PLACED = element(
    "Transform", element("Scale", x=2), element("Rotate", axis="z", degrees=90), element("Translate", x=1, z=-0.25)
)
HALF = np.multiply(SQUARE, (0.5, 1, 1))
NORMAL = unit((0.6, -0.3, 0.5))
TO_UNIT_RANGE = [(0.5, 0, 0, 0.5), (0, 0.5, 0, 0.5), (0, 0, 1, 0), (0, 0, 0, 1)]


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("vertex-coord-mc", lambda x, y: (y / 2, 1 - x)),
        ("vertex-coord-wc", lambda x, y: (x, y)),
        ("vertex-normal-mc", lambda x, y: NORMAL[:2] % 1),
        ("vertex-normal-wc", lambda x, y: unit((0.3, 0.6 / 2, 0.5))[:2]),  # by the inverse transpose
        ("nurb-uv", lambda x, y: (0.15, 0.35)),
        ("float-data", lambda x, y: (0.9, 0.7)),
    ],
)
def test_the_direct_parameterizations(studio, method, expected):
    face = polygon(points=HALF, normals=[NORMAL] * 4, uv=[(0.15, 0.35)] * 4, data=[(0.9, 0.7, 0.2)] * 4)
    assert_coordinates(draw_entry(studio, face, above=PLACED, parameterization=method), expected)


@pytest.mark.parametrize(
    ("method", "t2"), [("vertex-coord-mc", 0), ("vertex-coord-wc", 0.75), ("nurb-uv", 0), ("float-data", 0.5)]
)
def test_the_third_coordinate(studio, method, t2):
    studio.image([[0], [0.25], [0.5], [0.75]], dimensions=3, depth=4)
    face = polygon(points=HALF, uv=UVS, data=[(0.9, 0.9, 0.6)] * 4)
    assert_close(draw_entry(studio, face, above=PLACED, parameterization=method), t2)


@pytest.mark.parametrize("method", ["vertex-normal-mc", "vertex-normal-wc"])
def test_a_vertex_without_a_normal_uses_its_facets(studio, method):
    slope = polygon(points=[(x, y, -0.5 * x - 0.25 * y) for x, y in UVS])
    assert_coordinates(draw_entry(studio, slope, parameterization=method), lambda x, y: unit((0.5, 0.25, 1))[:2])


def test_the_float_data_index_counts_from_zero(studio):
    face = polygon(data=[(9, 9, y, x) for x, y in UVS])
    assert_coordinates(draw_entry(studio, face, fp_data_index=2), lambda x, y: (y, x))


@pytest.mark.parametrize("controls", [{"fp_data_index": 1}, {"fp_data_index": -1}, {"parameterization": "nurb-uv"}])
def test_missing_vertex_data_leaves_the_texture_out(studio, controls):
    with pytest.warns(UserWarning, match="lack the coordinates"):
        assert_close(draw_entry(studio, polygon(data=UVS), **controls), WHITE)


@pytest.mark.parametrize("method", ["vertex-coord-mc", "vertex-coord-wc", "nurb-uv", "float-data"])
def test_the_orientation_matrix_is_for_column_vectors_and_divides_by_w(studio, method):
    rows = [(0, 1, 0, 0.4), (0.5, 0.25, 0, 0.2), (0, 0, 1, 0), (0, 0, 0, 2)]
    matrices = matrix("OrientationMatrix", rows, hints="identity"), matrix("ReflectionMatrix", np.eye(4)[::-1])
    pixels = draw_entry(studio, polygon(uv=UVS, data=UVS), *matrices, parameterization=method)
    assert_coordinates(pixels, lambda x, y: ((y + 0.4) / 2, (0.5 * x + 0.25 * y + 0.2) / 2))


def on_the_sphere(incident, normal, turn):
    x, y, z = unit(turn @ (incident - 2 * (normal @ incident) * normal))
    return np.array([0.5 + math.atan2(x, z) / math.tau, 0.5 + math.asin(y) / math.pi])


@pytest.mark.parametrize("turn", [np.eye(3), np.array([(0, 0, 2), (1, 0, 0), (0, 1, 0)])], ids=["identity", "turned"])
@pytest.mark.parametrize("method", ["reflection-sphere-wc", "reflection-sphere-vrc", None])
def test_the_reflection_spheres(studio, method, turn):
    eye, up = np.array([2.5, -1.5, 4]), (1, 1, 0)
    back = unit(eye - (0.5, 0.5, 0))
    right = unit(np.cross(up, back))
    frame = np.eye(3) if method == "reflection-sphere-wc" else np.array([right, np.cross(back, right), back])
    rows = np.block([[turn, np.full((3, 1), 7)], [np.full((1, 4), 7)]])  # only the upper left 3 x 3 counts
    face, options = polygon(normals=[NORMAL] * 4), {"eye": eye.tolist(), "up": up, "ortho": 0.1}
    pixels = draw_entry(studio, face, matrix("ReflectionMatrix", rows), options=options, parameterization=method)
    assert_coordinates(pixels, lambda x, y: on_the_sphere(frame @ -back, frame @ NORMAL, turn))


def test_reflections_are_taken_at_the_vertices_from_the_eye_and_then_oriented(studio):
    eye, corners = np.array([0.5, 0.5, 2]), np.array([(0, -1, 0), (3, 1, 0), (-1.5, 1.5, 0)])  # centred below the eye
    mean = np.mean([on_the_sphere(unit(each - eye), np.array([0, 0, 1]), np.eye(3)) for each in corners], axis=0)
    options = {"eye": eye.tolist(), "ortho": None, "fov": 10, "size": 1}
    pixel = draw_entry(
        studio,
        polygon(points=corners),
        matrix("OrientationMatrix", TO_UNIT_RANGE),
        options=options,
        parameterization=None,
    )
    assert_close(pixel, (*(0.5 + mean / 2), 0))


def test_a_facet_across_the_spheres_seam_takes_the_short_way(studio):
    def normal(t0):
        longitude = (t0 - 0.5) * math.tau
        return math.sin(longitude / 2), 0, math.cos(longitude / 2)

    face = polygon(normals=[normal(0.1 if x else 0.9) for x, _ in UVS])
    pixels = draw_entry(studio, face, parameterization="reflection-sphere-wc")
    assert_coordinates(pixels, lambda x, y: ((0.9 + 0.2 * x) % 1, 0.5))
