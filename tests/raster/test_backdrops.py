"""A sky box or a huge ground plane is left out of the framing, and nothing else is."""

import numpy as np
import pytest
from support.close_ups import box
from support.polygons import moved
from support.previews import BLUE, GREEN, RED, group, picture, rectangle, shape
from support.scene_xml import element

MODEL = [shape(moved(wall, z=1), RED) for wall in box(1)]
SKY = [shape(wall[::-1], BLUE) for wall in box(5000)]
OUTWARDS = [shape(wall, BLUE, two_sided="true") for wall in box(5000)]
GROUND = [shape(rectangle(-900, -900, 900, 900), GREEN)]
CELLS = [shape(rectangle(x, y, x + 50, y + 50), GREEN) for x in range(-200, 200, 50) for y in range(-200, 200, 50)]
TILES = [shape(rectangle(x, y, x + 2, y + 2), GREEN) for x in range(-16, 16, 2) for y in range(-16, 16, 2)]
SUN = [shape([(3000, 3000, 3000), (3000, 3000, 3001), (3001, 2999, 3000)], BLUE)]
STARS = [element("Point", x=x, y=0, z=4000) for x in (-4000, 4000)]


def red_share(path, **options):
    return np.all(picture(path, size=48, **options) == RED, axis=2).mean()


@pytest.mark.parametrize(
    "backdrop",
    [SKY, GROUND, CELLS, TILES, SKY + SUN, SKY + TILES, SKY + GROUND + STARS, OUTWARDS],
    ids=["sky", "ground", "cells", "tiles", "sun", "sky and tiles", "all", "wound outwards"],
)
@pytest.mark.parametrize("view", ["iso", "top"])
def test_a_model_is_as_large_as_without_its_backdrop(write_xml, backdrop, view):
    alone = red_share(write_xml(group(*MODEL)), view=view)
    assert red_share(write_xml(group(*backdrop, *MODEL)), view=view) == alone > 0.3


def test_under_a_sky_what_is_flat_is_the_model(write_xml):
    assert red_share(write_xml(group(*SKY, shape(rectangle(0, 0, 2, 2), RED)))) > 0.2


@pytest.mark.parametrize(
    "content",
    [
        [*(shape(moved(wall, z=-100), BLUE) for wall in box(100)), *MODEL],
        [*(shape(moved(wall, x=-101), BLUE) for wall in box(100)), *MODEL],
        [*GROUND, shape(rectangle(0, 0, 2, 2, 0.01), RED)],
        [*GROUND, *MODEL, *(shape(moved(wall, x=800, z=1), RED) for wall in box(1))],
        [*TILES, shape(rectangle(16, 0, 18, 2), BLUE, two_sided="true"), *MODEL],
    ],
    ids=["a chimney on a roof", "a handle on a wall", "a marking", "houses far apart", "a hut on an airfield"],
)
def test_a_small_part_is_not_taken_for_the_model(write_xml, content):
    assert red_share(write_xml(group(*content))) < 0.01
