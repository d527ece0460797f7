import itertools
import os

import numpy as np
import pytest
from PIL import Image
from support import SAMPLES
from support.previews import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    WHITE,
    block,
    cell,
    cells,
    centres,
    colours,
    columns,
    covered,
    group,
    moved,
    paint,
    picture,
    plan,
    rectangle,
    shape,
    vertex,
)
from support.scene_xml import element, function

ALL = rectangle(0, 0, 8, 8)
HALF_GREY = (128, 128, 128)


def textured(points, **appearance):
    uvs = [(0, 0), (1, 0), (1, 1), (0, 1)]
    corners = [vertex(p, element("TextureCoordinate", s=s, t=t)) for p, (s, t) in zip(points, uvs, strict=True)]
    return element("Polygon", function(), *corners, **appearance)


def test_samples_on_the_top_and_left_edges_are_inside(write_xml):
    assert cells(plan(write_xml(group(shape(rectangle(1.5, 2.5, 4.5, 6.5)))))) == block(1, 3, 4, 7)


@pytest.mark.parametrize("step", [1, -1], ids=["front", "back"])
def test_samples_on_a_shared_diagonal_go_to_the_triangle_on_its_right(write_xml, step):
    right, left = [(0, 0), (8, 0), (8, 8)], [(0, 0), (8, 8), (0, 8)]
    pixels = plan(write_xml(group(shape(right[::step], RED), shape(left[::step], GREEN), two_sided="true")))
    x, y = centres(8, 8)
    assert np.array_equal(pixels, np.where((x >= y)[..., None], RED, GREEN))


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize(
    ("grain", "camera"),
    [
        (2, {"eye": (0, 0, 9), "target": (0, 0, 0), "ortho": 32}),  # many samples lie on edges and corners
        (1e6, {"eye": (0, 0, 9), "target": (0, 0, 0), "ortho": 32}),
        (1e6, {"eye": (1, 2, 0.3), "target": (1.2, 2.3, 0), "fov": 50}),  # cut by the near plane
    ],
)
def test_a_mesh_covers_every_sample_once(write_xml, grain, camera, samples):
    grid = np.stack(np.meshgrid(*[np.arange(-20, 21, 4.0)] * 2), axis=2)
    grid += np.round(np.random.default_rng(1).uniform(-0.9, 0.9, grid.shape) * grain) / grain
    quads = ([grid[j, i], grid[j, i + 1], grid[j + 1, i + 1], grid[j + 1, i]] for j in range(10) for i in range(10))
    halves = (shape(half) for a, b, c, d in quads for half in ([a, b, c], [a, c, d]))
    path = write_xml(group(*halves, transparency=0.5))  # a crack would be darker, and a double hit lighter
    assert colours(picture(path, size=32, samples=samples, **camera)) == {HALF_GREY}


def test_a_tall_picture_has_no_seams(write_xml):
    path = write_xml(group(shape([(0, 0), (300, 0), (0, 600)], transparency=0.5), shape([(299.5, 0), (299.5, 600)])))
    pixels = plan(path, size=(300, 600), eye=(150, 300, 9), target=(150, 300, 0), ortho=300)
    x, y = centres(300, 600)
    assert np.array_equal(pixels[..., 0], np.where(x > 299, 255, 128 * (2 * x + y < 600)))


U = [(0, 0), (6, 0), (6, 5), (4, 5), (4, 2), (2, 2), (2, 5), (0, 5)]
KEYHOLE = [(0, 0), (6, 0), (6, 5), (0, 5), (0, 0), (2, 2), (2, 4), (4, 4), (4, 2), (2, 2)]
CONCAVE = {
    "u": (U, block(2, 2, 4, 5)),
    "repeated corners": ([point for point in U for _ in range(2)], block(2, 2, 4, 5)),
    "corners in line": ([U[0], (1, 0), (3, 0), *U[1:]], block(2, 2, 4, 5)),
    "keyhole": (KEYHOLE, block(2, 2, 4, 4)),
}


@pytest.mark.parametrize("name", CONCAVE)
def test_a_concave_polygon_is_filled_once_from_whichever_corner(write_xml, name):
    outline, gap = CONCAVE[name]
    for first in range(len(outline)):
        pixels = plan(write_xml(group(shape(outline[first:] + outline[:first], transparency=0.5))))
        assert cells(pixels) == block(0, 0, 6, 5) - gap
        assert colours(pixels) == {BLACK, HALF_GREY}


@pytest.mark.parametrize(
    ("place", "eye", "target"),
    [
        (lambda a, b: (a, 0, b), (4, -9, 4), (4, 0, 4)),
        (lambda a, b: (0, a, b), (9, 4, 4), (0, 4, 4)),
        (lambda a, b: (-a, 0, b), (-4, 9, 4), (-4, 0, 4)),
    ],
)
def test_a_concave_wall_keeps_its_front(write_xml, place, eye, target):
    pixels = plan(write_xml(group(shape([place(*point) for point in U]))), eye=eye, target=target, up=None)
    assert cells(pixels) == block(0, 0, 6, 5) - block(2, 2, 4, 5)


@pytest.mark.parametrize(
    ("kind", "points"),
    [
        ("triangle-strip", [(0, 2), (0, 0), (3, 2), (3, 0), (6, 2), (6, 0)]),
        ("quad-strip", [(0, 2), (0, 0), (3, 2), (3, 0), (6, 2), (6, 0)]),
        ("triangle-fan", [(3, 0), (6, 0), (6, 2), (0, 2), (0, 0)]),
        ("polygon", rectangle(0, 0, 6, 2)),
    ],
)
def test_every_piece_of_a_mesh_faces_the_same_way(write_xml, kind, points):
    path = write_xml(group(element("Mesh", element("MeshPart", *map(vertex, points), shape=kind))))
    assert cells(plan(path)) == block(0, 0, 6, 2)


def test_an_ellipse(write_xml):
    ends = (element("Location", x=x, y=y, z=0) for x, y in ((4, 4), (8, 4), (4, 6)))
    x, y = centres(8, 8)
    assert np.array_equal(covered(plan(write_xml(group(element("Ellipse", *ends))))), np.hypot(x - 4, 2 * y - 8) < 4)


def test_only_two_sided_faces_show_their_backs(write_xml):
    backs = [rectangle(x, 0, x + 1, 1)[::-1] for x in range(3)]
    area = element("Feature", *(element("Location", x=x, y=y, z=z) for x, y, z in backs[2]), kind="areal")
    assert columns(plan(write_xml(group(shape(backs[0]), shape(backs[1], two_sided="true"), cell(3)), area))) == [
        1,
        2,
        3,
    ]


def test_crossing_faces_meet_where_they_are_equally_deep(write_xml):
    slope = [(x, y, x - 3) for x, y, _ in ALL]
    pixels = plan(write_xml(group(shape(slope, RED), shape(ALL, GREEN))))
    assert (colours(pixels[:, :3]), colours(pixels[:, 3:])) == ({GREEN}, {RED})


@pytest.mark.parametrize(("appearance", "winner"), [({}, GREEN), ({"priority": 1}, RED)])
def test_in_one_plane_the_later_face_wins(write_xml, appearance, winner):
    first, second = ([(x, y, x / 3 + y / 7) for x, y, _ in rectangle(-n, -n, n, n)] for n in (50, 71))
    path = write_xml(group(shape(first, RED, **appearance), shape(second, GREEN)))
    assert colours(plan(path, ortho=None, eye=(9, -3, 20))) == {winner}


@pytest.mark.parametrize("lens", [{"ortho": 1}, {"ortho": None, "fov": 3}])
@pytest.mark.parametrize("eye", [(4, 4, 9), (4, -6, 2)])
@pytest.mark.parametrize("sunk", [0, 0.01])
def test_subfaces_lie_over_their_parents(write_xml, lens, eye, sunk):
    inner = shape(rectangle(4, 0, 8, 8, -2 * sunk), BLUE)
    parent = shape(ALL, RED, shape(rectangle(0, 0, 8, 8, -sunk), GREEN, inner))
    pixels = plan(write_xml(group(parent, shape(ALL, WHITE))), eye=eye, up=None, **lens | {"size": (8, 2)})
    assert (colours(pixels[:, :4]), colours(pixels[:, 4:])) == ({GREEN}, {BLUE})


def test_a_subface_is_hidden_by_what_stands_in_front(write_xml):
    path = write_xml(group(shape(rectangle(0, 0, 8, 8, 0.001), BLUE), shape(ALL, RED, shape(ALL, GREEN))))
    assert colours(plan(path)) == {BLUE}


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([(1.5, 2.5), (5.5, 2.5)], block(1, 2, 6, 3)),
        ([(2.5, 6.5), (2.5, 1.5)], block(2, 1, 3, 7)),
        ([(-1e7, -1e7), (1e7, 1e7)], {(n, n) for n in range(8)}),
        ([(0.5, 0.5), (6.5, 2.5)], {(x, round(x / 3)) for x in range(7)}),
        ([(0.5, 0.5), (3.5, 0.5), (3.5, 3.5)], block(0, 0, 4, 1) | block(3, 0, 4, 4)),
    ],
)
def test_a_line_is_one_pixel_wide(write_xml, points, expected):
    assert cells(plan(write_xml(group(shape(points, tag="Line"))))) == expected


def test_a_line_on_a_slope_shows_and_one_under_it_does_not(write_xml):
    slope = [(x, y, y) for x, y, _ in ALL]
    on, under = [(0, 2.1, 2.1), (8, 2.1, 2.1)], [(0, 6.5, 3), (8, 6.5, 3)]
    pixels = plan(write_xml(group(shape(on, RED), shape(under, BLUE), shape(slope, GREEN))))
    assert [colours(row) for row in pixels] == [{RED if y == 2 else GREEN} for y in range(8)]


def test_a_line_blends_its_vertex_colours(write_xml):
    line = element("Line", vertex((0.5, 0.5), paint(BLACK)), vertex((5.5, 0.5), paint(RED)))
    assert plan(write_xml(group(line)))[0, :6, 0].tolist() == [0, 51, 102, 153, 204, 255]


def test_a_point_is_three_pixels_across(write_xml):
    point = element("Point", x=1.5, y=1.5, z=0)
    assert cells(plan(write_xml(group(point, shape([(5.5, 6.5)]))))) == block(0, 0, 3, 3) | block(4, 5, 7, 8)


def lights(*content, style=None, **appearance):
    library = element("LightPointStyleLibrary", element("LightPointStyle", id="s", **style or {}))
    return library, element("LightPoints", *content, light_point_style="s", **appearance)


@pytest.mark.parametrize(
    ("style", "scale", "diameter"),
    [
        ({}, 1, 1),
        ({"size": 5}, 1, 5),
        ({"size": 2.5}, 2, 5),
        ({"size": 5, "max_pixels": 3}, 1, 3),
        ({"size": 1, "min_pixels": 7}, 1, 7),
    ],
)
def test_a_light_has_its_true_size_within_its_limits(write_xml, style, scale, diameter):
    library, light = lights(vertex((3.5 / scale, 3.5 / scale)), style=style)
    path = write_xml(library, group(element("Transform", element("Scale", x=scale, y=scale, z=scale)), light))
    x, y = centres(8, 8)
    assert np.array_equal(covered(plan(path)), np.hypot(x - 3.5, y - 3.5) <= diameter / 2)


@pytest.mark.parametrize(("directions", "from_behind"), [("all", RED), ("one", BLACK), ("two", GREEN)])
def test_a_light_shines_along_its_normal(write_xml, directions, from_behind):
    aimed = (vertex((x, 0.5), element("Normal", x=0, y=0, z=z), paint(RED)) for x, z in ((0.5, 1), (2.5, -1)))
    library, light = lights(*aimed, paint(GREEN, "AlternateColour"), style={"directions": directions})
    assert [tuple(rgb) for rgb in plan(write_xml(library, group(light)))[0, :3]] == [RED, BLACK, from_behind]


TREE = [(-2, 0, 0), (1, 0, 0), (1, 0, 4), (-2, 0, 4)]  # faces -y, with more on the left of its pivot


@pytest.mark.parametrize("kind", ["axis", "point"])
@pytest.mark.parametrize("towards", [(0, -9), (9, 0), (-5, 7), (0, 9)])
def test_a_billboard_turns_about_its_own_origin(write_xml, kind, towards):
    path = write_xml(moved(shape(TREE, billboard=kind), x=20, y=30))
    pixels = plan(path, eye=(20 + towards[0], 30 + towards[1], 0), target=(20, 30, 0), up=None)
    assert cells(pixels) == block(2, 4, 5, 8)


@pytest.mark.parametrize(("kind", "height"), [("axis", 2), ("point", 4)])
def test_only_a_point_billboard_leans_back(write_xml, kind, height):
    pixels = plan(write_xml(group(shape(TREE, billboard=kind))), eye=(5, 0, 5 * 3**0.5), target=(0, 0, 0), up=None)
    assert cells(pixels) == block(2, 4, 5, 4 + height)  # 60 degrees up, where the cosine is a half


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_panes_are_blended_from_the_back(write_xml, order):
    panes = [
        shape(rectangle(0, 0, 8, 8, -1), WHITE, transparency=0.5),
        shape(ALL, BLUE),
        shape(rectangle(0, 0, 8, 8, 1), GREEN, transparency=0.2),
        shape(rectangle(0, 0, 8, 8, 2), RED, transparency=0.75),
    ]
    assert colours(plan(write_xml(group(*(panes[n] for n in order))))) == {(64, 153, 38)}  # 0.25, 0.6, 0.15


def test_crossing_panes_are_sorted_at_each_pixel(write_xml):
    slope = [(x, y, x - 3) for x, y, _ in ALL]
    pixels = plan(write_xml(group(shape(slope, RED), shape(ALL, GREEN), transparency=0.5)))
    assert (colours(pixels[:, :3]), colours(pixels[:, 3:])) == ({(64, 128, 0)}, {(128, 64, 0)})


@pytest.mark.parametrize(
    ("appearance", "reds"),
    [({}, [0, 51, 102, 127, 128, 153, 204, 255]), ({"blended": "false"}, [0] * 4 + [255] * 4)],
    ids=["blended", "cut out"],
)
def test_the_alpha_of_a_texture_lets_what_is_behind_through(write_xml, tmp_path, appearance, reds):
    texels = [[(*RED, alpha) for alpha in (0, 51, 102, 127, 128, 153, 204, 255)]] * 8
    Image.fromarray(np.uint8(texels)).save(tmp_path / "wall.png")
    pixels = plan(write_xml(group(textured(rectangle(0, 0, 8, 8, 1), **appearance), shape(ALL, BLUE))))
    assert pixels[3].tolist() == [[red, 0, 255 - red] for red in reds]


def test_material_alpha_multiplies_that_of_the_face_unless_unlit(write_xml):
    library = element("MaterialLibrary", element("Material", id="m", alpha=0.5))
    path = write_xml(library, group(shape(ALL, material="m", transparency=0.2)))
    alphas = [plan(path, unlit=unlit, background="transparent")[0, 0, 3] for unlit in (False, True)]
    assert alphas == [102, 204]


@pytest.mark.parametrize("samples", [4, 8, 16, 64])
def test_anti_aliasing_measures_how_much_of_a_pixel_is_covered(write_xml, samples):
    pixels = plan(write_xml(group(shape(rectangle(0.75, 0.25, 3.5, 3)))), samples=samples)[..., 0]
    assert (pixels[1, :5].tolist(), pixels[:4, 1].tolist()) == ([64, 255, 255, 128, 0], [191, 255, 255, 0])


@pytest.mark.parametrize(
    ("background", "edge", "outside"),
    [("transparent", (255, 0, 0, 128), (0, 0, 0, 0)), ("#0000ff", (128, 0, 128), BLUE)],
)
def test_edges_blend_into_the_background(write_xml, background, edge, outside):
    pixels = plan(write_xml(group(shape(rectangle(0, 0, 0.5, 8), RED))), samples=4, background=background)
    assert (colours(pixels[:, 0]), colours(pixels[:, 1:])) == ({edge}, {outside})


def test_the_picture_does_not_depend_on_the_number_of_cores(monkeypatch):
    pictures = []
    for cores in (1, 5):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        pictures.append(picture(SAMPLES / "airfield" / "airfield.flt", size=(512, 400), samples=2, unlit=False))
    assert np.array_equal(*pictures)
