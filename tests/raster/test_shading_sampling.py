"""The sampler, driven through entries of the texture mapping table."""

import itertools
import math

import numpy as np
import pytest
from support.shading import (
    BLUE,
    GREEN,
    RED,
    UVS,
    Studio,
    assert_close,
    colour,
    for_pixels,
    mapping,
    mappings,
    noise,
    polygon,
    read_level,
    read_mipmap,
    textured,
)

METHODS = [f"{a}-{b}" for a in ("single", "weighted") for b in ("base", "in-mipmap", "between-mipmaps")]
EDGES = ("wrap", "mirror", "clamp-boundary", "color", "discontinue")
PLACE = np.array([0.29, 0.67, 0.41])


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def make_map(studio, *sides):
    """Indexed by t0, t1 and t2. In the file t0 varies fastest and t2 slowest."""
    base = noise(*sides, 3)
    rows = base.transpose(*range(len(sides))[::-1], -1).reshape(-1, sides[0], 3)
    studio.image(rows, dimensions=len(sides), depth=sides[2] if len(sides) == 3 else 1)
    return base


def edges(*names):
    explicit = [name for name in names if name in ("color", "discontinue")]
    fields = {f"t{axis}_boundary": "clamp-explicit" if name in explicit else name for axis, name in enumerate(names)}
    return fields | ({"clamp_method": explicit[0]} if explicit else {})


def draw(studio, data, *content, size=1, **controls):
    face = polygon(textured(colour("SurfaceColour", GREEN)), data=[tuple(each) for each in data])
    return studio.draw(face, tables=mappings(mapping(*content, **controls)), size=size)


def around(place, by_x, by_y):
    """Corner coordinates that give the only pixel this place, and these changes per pixel."""
    return [place + (x - 0.5) * np.array(by_x) + (y - 0.5) * np.array(by_y) for x, y in UVS]


@pytest.mark.parametrize("depth", [-1, 0, 0.3, 0.7, 1.4, 2.6, 6])
@pytest.mark.parametrize("method", METHODS)
def test_min_methods_at_each_depth(studio, method, depth):
    base, magnify = make_map(studio, 8, 8), "single-base" if method.startswith("weighted") else "weighted-base"
    step = 2**depth / 8
    pixel = draw(studio, around(PLACE[:2], (step, 0), (0, step)), min_sample=method, mag_sample=magnify)
    assert_close(pixel, read_mipmap(base, PLACE[:2], depth, method, magnify), steps=2)


@pytest.mark.parametrize("sides", [(16,), (16, 2), (8, 4, 4), (4, 2, 16)], ids=str)
@pytest.mark.parametrize("method", METHODS)
def test_maps_of_one_two_and_three_dimensions(studio, method, sides):
    base, place, depth = make_map(studio, *sides), PLACE[: len(sides)], 1.7
    along_the_last = np.eye(len(sides))[-1] * 2**depth / sides[-1]
    pixel = draw(studio, around(place, along_the_last, 0), min_sample=method)
    assert_close(pixel, read_mipmap(base, place, depth, method), steps=2)


@pytest.mark.parametrize(
    ("by_x", "by_y", "footprint"), [((3, 4), (1, 0), 5), ((0, 1), (-6, 0), 6), ((2, 0), (0, 3), 3)]
)
def test_the_footprint_is_the_longer_step_in_base_texels(studio, by_x, by_y, footprint):
    base, method = make_map(studio, 32, 8), "weighted-between-mipmaps"
    pixel = draw(studio, around(PLACE[:2], np.divide(by_x, (32, 8)), np.divide(by_y, (32, 8))), min_sample=method)
    assert_close(pixel, read_mipmap(base, PLACE[:2], math.log2(footprint), method), steps=2)


@pytest.mark.parametrize(("depth", "bias"), [(1, 0.6), (2, -0.75), (1, -1.5), (-1, 2.25)])
def test_the_depth_bias_moves_the_level_and_the_choice_of_min_or_mag(studio, depth, bias):
    base, method = make_map(studio, 16), "weighted-between-mipmaps"
    pixel = draw(studio, around(PLACE[:1], 2**depth / 16, 0), min_sample=method, depth_bias=bias)
    assert_close(pixel, read_mipmap(base, PLACE[:1], depth + bias, method), steps=2)


def test_frequency_hints_and_the_channel_selector_have_no_effect(studio):
    base, method = make_map(studio, 8, 8), "weighted-in-mipmap"
    hints = {"t0_frequency": 0.1, "t1_frequency": 0, "t2_frequency": 0.5, "channel_selector": 2}
    pixel = draw(studio, around(PLACE[:2], (0.25, 0), 0), min_sample=method, **hints)
    assert_close(pixel, read_mipmap(base, PLACE[:2], 1, method))


def test_the_pinnacle_of_a_map_with_odd_sides_is_its_mean(studio):
    base = make_map(studio, 3, 3)
    pixel = draw(studio, around(PLACE[:2], (50, 0), 0), min_sample="single-in-mipmap")
    assert_close(pixel, base.mean(axis=(0, 1)))


def test_the_fallbacks_are_one_base_texel_and_wrap(studio):
    base = make_map(studio, 8, 8)
    assert_close(draw(studio, around(np.array([2.3, -0.3]), (4, 0), (0, 4))), base[2, 5])


@pytest.mark.parametrize(
    ("t0", "values"),
    [
        (0, (0.6, 0.2, 0.2, 0.1, 0.2)),
        (0.5, (0.6, 0.6, 0.6, 0.6, 0.6)),
        (1, (0.6, 1.0, 1.0, 0.5, 1.0)),
        (1.25, (0.2, 1.0, 1.0, 0, GREEN)),
        (1.75, (1.0, 0.2, 1.0, 0, GREEN)),
    ],
)
def test_check_values_for_two_weighted_texels(studio, t0, values):
    studio.image([[0.2, 1.0]], dimensions=1)
    for edge, value in zip(EDGES, values, strict=True):
        assert_close(draw(studio, [[t0]] * 4, mag_sample="weighted-base", **edges(edge)), value)


@pytest.mark.parametrize(("edge", "value"), list(zip(EDGES, (0.2, 1, 1, 1, 1), strict=True)))
def test_a_single_sample_at_exactly_one(studio, edge, value):
    studio.image([[0.2, 1.0]], dimensions=1)
    assert_close(draw(studio, [[1]] * 4, **edges(edge)), value)


# One clamp method serves all the directions.
EDGE_PAIRS = [pair for pair in itertools.product(EDGES, repeat=2) if set(pair) != {"color", "discontinue"}]


@pytest.mark.parametrize("method", ["single-base", "weighted-base"])
@pytest.mark.parametrize("names", [*EDGE_PAIRS, *(("mirror", "wrap", last) for last in EDGES)], ids="+".join)
def test_each_direction_has_its_own_boundary(studio, names, method):
    base = make_map(studio, *(3, 2, 4)[: len(names)])

    def place(x, y):
        return (4.1 * x - 1.53, 4.3 * y - 1.71, 1.9 * (x + y) - 1.37)[: len(names)]

    def expected(x, y):
        texel = read_level(base, place(x, y), method == "weighted-base", names, BLUE)
        return GREEN if texel is None else texel

    corners, controls = [place(*corner) for corner in UVS], {"min_sample": method, "mag_sample": method}
    pixels = draw(studio, corners, colour("ClampColour", BLUE), size=20, **controls, **edges(*names))
    assert_close(pixels, for_pixels(20, expected))


@pytest.mark.parametrize("edge", EDGES)
def test_edge_texels_are_made_up_on_every_level(studio, edge):
    base, method, place = make_map(studio, 8, 8), "weighted-between-mipmaps", np.array([0.03, 0.95])
    corners = around(place, (2**1.5 / 8, 0), 0)
    pixel = draw(studio, corners, colour("ClampColour", RED), min_sample=method, **edges(edge, edge))
    assert_close(pixel, read_mipmap(base, place, 1.5, method, boundaries=(edge, edge), clamp=RED), steps=2)


def test_a_direction_that_the_map_lacks_never_discontinues(studio):
    studio.image([[RED]])
    controls = {"parameterization": "vertex-normal-mc", **edges("wrap", "wrap", "discontinue")}
    face = polygon(textured(), normals=[(0, 0, -1)] * 4)
    assert_close(studio.draw(face, tables=mappings(mapping(**controls))), RED)
