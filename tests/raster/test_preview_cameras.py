import itertools
import math

import numpy as np
import pytest
from PIL import Image
from scenelint.raster.options import Options
from scenelint.raster.pipeline.camera import aim
from scenelint.raster.pipeline.screen import projected
from support.previews import (
    BLUE,
    GREEN,
    RED,
    WHITE,
    block,
    cells,
    centres,
    colours,
    covered,
    group,
    paint,
    picture,
    plan,
    rectangle,
    shape,
    vertex,
)
from support.scene_xml import element, function

# Looks along +y from one unit above the ground. Pixel (x, y) sees the direction ((x - 16) / 16, 1, (y - 16) / 16).
STREET = {"size": 32, "eye": (0, 0, 1), "target": (0, 1, 1), "fov": 90}


def box(x, y, z, origin=(0, 0, 0)):
    """Its sides towards +x, -y and +z are red, green and blue, and the others white."""
    sides = (
        (RED, "100 110 111 101"),
        (GREEN, "000 100 101 001"),
        (BLUE, "001 101 111 011"),
        (WHITE, "000 001 011 010"),
        (WHITE, "010 011 111 110"),
        (WHITE, "000 010 110 100"),
    )
    return group(
        *(
            shape([np.array([*map(int, corner)]) * (x, y, z) + origin for corner in corners.split()], rgb)
            for rgb, corners in sides
        )
    )


def extent(pixels):
    ys, xs = np.nonzero(covered(pixels))
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def ground_hits():
    """Where each ray of STREET meets z = 0; NaN for those that go up."""
    x, y = centres(32, 32)
    distance = np.where(y < 16, 16 / (16 - y), np.nan)
    return (x - 16) / 16 * distance, distance


@pytest.mark.parametrize(
    ("view", "colour", "width", "height"), [("top", BLUE, 32, 16), ("front", GREEN, 32, 8), ("side", RED, 16, 8)]
)
def test_the_straight_views_are_parallel_and_centred(write_xml, view, colour, width, height):
    pixels = picture(write_xml(box(4, 2, 1)), size=40, view=view, ortho=5)
    assert cells(pixels) == block(20 - width // 2, 20 - height // 2, 20 + width // 2, 20 + height // 2)
    assert colours(pixels[covered(pixels)]) == {colour}


def test_the_default_view_shows_top_front_and_side(write_xml):
    pixels = picture(write_xml(box(1, 1, 1)), size=40)
    assert [tuple(pixels[y, x]) for x, y in ((20, 30), (12, 16), (28, 16))] == [BLUE, GREEN, RED]


@pytest.mark.parametrize("options", [{}, {"view": "top"}, {"view": "side"}, {"fov": 50}, {"view": "front", "fov": 5}])
@pytest.mark.parametrize(
    ("sides", "origin", "size"),
    [((1, 1, 1), 0, (100, 60)), ((9e4, 3e4, 1e4), 6e6, (60, 100)), ((1e-4, 2e-4, 6e-4), -1, (80, 80))],
)
def test_the_scene_is_framed(write_xml, options, sides, origin, size):
    left, bottom, right, top = extent(picture(write_xml(box(*sides, origin)), size=size, **options))
    assert min(left, bottom, size[0] - right, size[1] - top) >= 2
    assert max((right - left) / size[0], (top - bottom) / size[1]) > 0.85


def test_a_wide_lens_stays_outside_the_scene(write_xml):
    pixels = picture(write_xml(box(1, 1, 1)), size=64, fov=140)
    assert colours(pixels[covered(pixels)]) == {RED, GREEN, BLUE}
    assert cells(pixels) <= block(1, 1, 63, 63)


def test_what_is_not_drawn_is_not_framed(write_xml):
    far_off = shape(rectangle(100, 100, 101, 101), hidden="true")
    with_it = picture(write_xml(box(1, 1, 1), group(far_off)), size=24)
    assert np.array_equal(with_it, picture(write_xml(box(1, 1, 1)), size=24))


def test_a_target_alone_is_in_the_middle_with_all_else_in_sight(write_xml):
    pixels = picture(write_xml(box(1, 1, 1)), size=54, view="top", target=(0, 0, 0))
    assert cells(pixels) == block(27, 27, 52, 52)  # half the picture, less the margin of 8 %


@pytest.mark.parametrize(("fov", "distance"), [(90, 4), (90, 2), (2 * math.degrees(math.atan(0.25)), 8)])
def test_the_field_of_view_is_vertical(write_xml, fov, distance):
    path = write_xml(group(shape(rectangle(0, 0, 2, 1))))
    pixels = picture(path, size=(48, 16), eye=(0, 0, distance), target=(0, 0, 0), fov=fov)
    unit = round(8 / (distance * math.tan(math.radians(fov / 2))))
    assert cells(pixels) == block(24, 8, 24 + 2 * unit, 8 + unit)


@pytest.mark.parametrize(("up", "expected"), [((0, 1, 0), (6, 4)), ((1, 0, 0), (3, 6)), ((0, -5, 3), (1, 3))])
def test_up_turns_the_picture(write_xml, up, expected):
    assert cells(plan(write_xml(group(shape(rectangle(6, 4, 7, 5)))), up=up)) == {expected}


@pytest.mark.parametrize("behind", [-1e-3, -5, -1e6])
def test_a_floor_that_passes_behind_the_eye_is_clipped(write_xml, behind):
    x, y = ground_hits()
    pixels = picture(write_xml(group(shape(rectangle(-1.3, behind, 2.1, 7)))), **STREET)
    assert np.array_equal(covered(pixels), (x > -1.3) & (x < 2.1) & (y < 7))


def test_a_line_that_passes_behind_the_eye_is_clipped(write_xml):
    pixels = picture(write_xml(group(shape([(1, -9, 0), (1, 3.5, 0)], tag="Line"))), **STREET)
    assert cells(pixels) == {(31 - y, y) for y in range(12)}  # it ends at y = 16 - 16 / 3.5


@pytest.mark.parametrize("lens", [{"ortho": 8}, {"ortho": None, "fov": 90}])
def test_nothing_behind_the_eye_is_drawn(write_xml, lens):
    appearance = {"two_sided": "true"}
    behind = [shape(rectangle(-99, -99, 99, 99, 3)[:count], RED, **appearance) for count in (1, 2, 4)]
    path = write_xml(group(shape(rectangle(-99, -99, 99, 99), GREEN), *behind, shape([(4, 4, 3)], RED)))
    assert colours(plan(path, eye=(4, 4, 2), **lens)) == {GREEN}


def test_a_face_far_larger_than_the_picture_keeps_its_edge(write_xml):
    path = write_xml(group(shape([(-1e9, -1e9 + 0.5), (1e9, -1e9), (1e9, 1e9 + 0.5)])))
    assert cells(plan(path)) == {(x, y) for x, y in block(0, 0, 8, 8) if y <= x}


def test_colours_are_interpolated_in_space(write_xml):
    corners = [vertex((x, y), paint((255 * (y > 1), 255 * (x > 0), 255))) for x, y, _ in rectangle(-9, 1, 9, 9)]
    pixels = picture(write_xml(group(element("Polygon", *corners))), **STREET)
    x, y = ground_hits()
    inside = y < 9
    assert np.abs(pixels[inside, 0] - 255 * (y[inside] - 1) / 8).max() <= 0.51
    assert np.abs(pixels[inside, 1] - 255 * (x[inside] + 9) / 18).max() <= 0.51


def test_texture_coordinates_are_interpolated_in_space(write_xml, tmp_path):
    Image.fromarray(np.repeat(np.uint8([[255], [0]]), 64, axis=0)).save(tmp_path / "wall.png")
    corners = [vertex((x, y), element("TextureCoordinate", s=0, t=(y - 1) / 4)) for x, y, _ in rectangle(-9, 1, 9, 5)]
    pixels = picture(write_xml(group(function(), element("Polygon", *corners))), **STREET)
    # The white half starts 3 units away, at row 10.67. Interpolated on the screen, it would start at row 6.4.
    assert pixels[3:10, 16].max() == 0
    assert pixels[11, 16].min() > 200


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_millimetres_count_at_terrain_coordinates(write_xml, order):
    x, y, z = 4.5e6, 5.5e6, 3e3
    sheets = [
        shape(rectangle(x - 1e5, y - 1e5, x + 1e5, y + 1e5, z), RED),
        shape(rectangle(x, y - 9e4, x + 9e4, y + 9e4, z + 0.001), GREEN),
        shape(rectangle(x - 8e4, y - 8e4, x + 8e4, y + 8e4, z - 0.001), BLUE),
    ]
    path = write_xml(group(*(sheets[n] for n in order)))
    pixels = picture(path, size=16, eye=(x, y - 2e4, z + 2e4), target=(x, y, z))
    assert (colours(pixels[:, :8]), colours(pixels[:, 8:])) == ({RED}, {GREEN})


def test_small_things_keep_their_shape_far_from_the_origin(write_xml):
    x = 6.4e6
    path = write_xml(group(shape(rectangle(x + 0.001, x + 0.002, x + 0.004, x + 0.007))))
    pixels = plan(path, eye=(x + 0.004, x + 0.004, 1), target=(x + 0.004, x + 0.004, 0), ortho=0.008)
    assert cells(pixels) == block(1, 2, 4, 7)


@pytest.mark.parametrize("view", ["iso", "top"])
def test_the_compiled_projection_agrees_with_the_plain_one(view):
    points = np.random.default_rng(0).uniform(-100, 100, (50, 3)) + 6e6
    camera = aim(Options(view=view), points)
    np.testing.assert_allclose(projected(points, camera), camera.project(points), rtol=1e-12)
