"""Small scenes, and cameras under which their pictures can be worked out by hand."""

import numpy as np
import scenelint

from support.scene_xml import element

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
SIDE = 8
# One unit is one pixel, and the sample of pixel [y, x] lies at (x + 0.5, y + 0.5).
PLAN = {"size": SIDE, "eye": (4, 4, 100), "target": (4, 4, 0), "up": (0, 1, 0), "ortho": SIDE}


def paint(rgb, tag="Colour"):
    return element(tag, **{name: value / 255 for name, value in zip("rgba", rgb, strict=False)})


def vertex(point, *content):
    return element("Vertex", *content, **dict(zip("xyz", map(float, (*point, 0)), strict=False)))


def shape(points, rgb=WHITE, *content, tag="Polygon", **appearance):
    return element(tag, paint(rgb), *map(vertex, points), *content, **appearance)


def rectangle(left, bottom, right, top, z=0):
    return [(left, bottom, z), (right, bottom, z), (right, top, z), (left, top, z)]


def cell(x, y=0, rgb=WHITE, **appearance):
    """A square that fills one pixel of the plan."""
    return shape(rectangle(x, y, x + 1, y + 1), rgb, **appearance)


def group(*content, **attributes):
    return element("Geometry", *content, **attributes)


def moved(*content, copies=0, name="moved", **offset):
    return group(element("Transform", element("Translate", **offset), copies=copies), *content, name=name)


def picture(path, **options):
    """Unlit and without anti-aliasing unless told otherwise. The bottom row comes first."""
    return np.asarray(scenelint.render(path, **{"unlit": True, "samples": 1} | options)).astype(int)[::-1]


def plan(path, **options):
    return picture(path, **PLAN | options)


def covered(pixels):
    return pixels.any(axis=2)


def cells(pixels):
    """The (x, y) of each pixel that is not black."""
    return {(int(x), int(y)) for y, x in np.argwhere(covered(pixels))}


def columns(pixels):
    return sorted({x for x, _ in cells(pixels)})


def colours(pixels):
    return set(map(tuple, pixels.reshape(-1, pixels.shape[-1]).tolist()))


def block(left, bottom, right, top):
    return {(x, y) for x in range(left, right) for y in range(bottom, top)}


def centres(width, height):
    """The x and y of every pixel's centre."""
    return np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)
