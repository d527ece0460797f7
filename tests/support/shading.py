"""Tiny scenes whose pixels can be worked out on paper, and the formulas to work them out with.

The formulas take one sample at a time and share nothing with the rasterizer. Texels and pixels are indexed
[row, column] with the bottom row first, so that both follow the y axis.
"""

import math

import numpy as np
import scenelint
from PIL import Image

from support.scene_xml import element

SQUARE = ((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0))
UVS = ((0, 0), (1, 0), (1, 1), (0, 1))
RED, GREEN, BLUE, WHITE, BLACK = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1), (0, 0, 0)
FROM_BELOW = {"eye": (0.5, 0.5, -5)}


def spelt(numbers):
    return " ".join(str(float(number)) for number in np.ravel(numbers))


def colour(tag, parts):
    return element(tag, **dict(zip("rgba", parts, strict=False)))


def xyz(tag, point, *content, **attributes):
    return element(tag, *content, **dict(zip("xyz", point, strict=True)), **attributes)


def pairs(*coordinates):
    return "".join(element("TextureCoordinate", s=s, t=t) for s, t in coordinates)


def polygon(*content, points=SQUARE, st=None, layers=1, normals=None, colours=None, uv=None, data=None, **attributes):
    """`st`, `normals`, `colours`, `uv` and `data` each have an item for every vertex."""
    vertices = []
    for n, point in enumerate(points):
        parts = [pairs(st[n]) * layers] if st is not None else []
        parts += [xyz("Normal", normals[n])] if normals is not None else []
        parts += [colour("Colour", colours[n])] if colours is not None else []
        lists = {name: spelt(each[n]) for name, each in (("uv", uv), ("float_data", data)) if each and each[n]}
        vertices.append(xyz("Vertex", point, *parts, **lists))
    return element("Polygon", *content, *vertices, **attributes)


def interior(*content, **attributes):
    return element("Interior", *content, **attributes)


def textured(*content, active="1", **attributes):
    return interior(*content, style="texture", active_textures=active, **attributes)


def bundles(*entries, **attributes):
    return element("InteriorBundleTable", *entries, **attributes)


def bundle(index, *content, **attributes):
    return element("InteriorBundle", *content, index=index, **attributes)


def mappings(*entries):
    return element("TextureMappingTable", *entries)


def mapping(*content, index=1, image="map", parameterization="float-data", **attributes):
    stated = {name: value for name, value in (("image", image), ("parameterization", parameterization)) if value}
    return element("TextureMapping", *content, index=index, **stated, **attributes)


def lights(*each):
    def light(fields):
        return element("Light", **{name: v if isinstance(v, str) else spelt(v) for name, v in fields.items()})

    return element("LightLibrary", *map(light, each))


def colour_table(*colours):
    return element("ColourTable", *(colour("Colour", each) for each in colours))


def noise(*shape):
    """Texels from 0 to 1 that a byte holds exactly."""
    return np.random.default_rng(shape).integers(0, 256, shape) / 255


def as_picture(texels):
    rows = np.rint(np.asarray(texels) * 255).astype(np.uint8)[::-1]
    return Image.fromarray(rows[..., 0] if rows.shape[2:] == (1,) else rows)


def photograph(path, size=1, **options):
    """RGBA from 0 to 1. Unless told otherwise, the unit square at z = 0 fills the picture, seen from above."""
    camera = {"eye": (0.5, 0.5, 5), "target": (0.5, 0.5, 0), "up": (0, 1, 0), "ortho": 1}
    picture = scenelint.render(path, size=size, samples=1, **({"background": "transparent"} | camera | options))
    return np.asarray(picture.convert("RGBA"))[::-1] / 255


def centres(size):
    """The x and y of each pixel of such a picture."""
    return np.stack(np.meshgrid(*[(np.arange(size) + 0.5) / size] * 2), axis=-1)


def assert_close(pixels, expected, steps=1):
    """Within `steps` of a byte. Expected colours without an alpha are opaque, and a plain number is a grey."""
    expected = np.asarray(expected, float)
    expected = np.full(3, expected) if expected.ndim == 0 else expected
    if expected.shape[-1] == 3:
        expected = np.concatenate([expected, np.ones((*expected.shape[:-1], 1))], axis=-1)
    np.testing.assert_allclose(pixels, np.broadcast_to(expected, pixels.shape), atol=(steps + 1e-3) / 255, rtol=0)


class Studio:
    """A folder that collects images, and writes a scene around them."""

    def __init__(self, folder):
        self.folder, self._images = folder, {}

    def image(self, texels, *content, id="map", **attributes):
        """With None for the texels, the file is missing."""
        if texels is not None:
            as_picture(texels).save(self.folder / f"{id}.png")
        self._images[id] = element("Image", *content, id=id, href=f"{id}.png", **attributes)

    def ramp(self, *content):
        """An image whose red is s and whose green is t, so that a picture shows its coordinates."""
        self.image(np.dstack([centres(256), np.zeros((256, 256))]), *content)

    def write(self, *content):
        path = self.folder / "scene.xml"
        path.write_text(element("Scene", element("ImageLibrary", *self._images.values()), *content, version=1))
        return path

    def draw(self, *content, tables="", **options):
        return photograph(self.write(tables, element("Geometry", *content)), **options)


def mipmap(base):
    """The levels of a map whose sides are powers of two. Its axes are t0, t1, ..., and last the channels."""
    levels = [base]
    while max(levels[-1].shape[:-1]) > 1:
        level = levels[-1]
        for axis, size in enumerate(level.shape[:-1]):
            if size > 1:
                level = (level.take(range(0, size, 2), axis) + level.take(range(1, size, 2), axis)) / 2
        levels.append(level)
    return levels


def _texel(level, i, boundary, clamp):
    size = len(level)
    if boundary == "wrap":
        return level[i % size]
    if boundary == "mirror":
        m = i % (2 * size)
        return level[m if m < size else 2 * size - 1 - m]
    if boundary == "color" and not 0 <= i < size:
        return np.broadcast_to(clamp, level[0].shape)
    return level[min(max(i, 0), size - 1)]


def read_level(level, t, weighted, boundaries=("wrap",) * 3, clamp=BLACK):
    """A boundary is wrap, mirror, clamp-boundary, or one of the clamp methods. None stands for "not textured"."""
    for coordinate, boundary in zip(t, boundaries, strict=False):
        if boundary in ("color", "discontinue") and not 0 <= coordinate <= 1:
            return clamp if boundary == "color" else None
    for coordinate, boundary in zip(t, boundaries, strict=False):
        x = coordinate * len(level) - (0.5 if weighted else 0)
        i = math.floor(x)
        f = x - i if weighted else 0
        level = (1 - f) * _texel(level, i, boundary, clamp) + f * _texel(level, i + 1, boundary, clamp)
    return level


def read_mipmap(base, t, depth, minify, magnify="single-base", **edges):
    levels = mipmap(base)
    last = len(levels) - 1
    texels, _, mipmap_method = (minify if depth > 0 else magnify).partition("-")

    def at(number):
        return read_level(levels[min(number, last)], t, texels == "weighted", **edges)

    if mipmap_method == "base":
        return at(0)
    if mipmap_method == "in-mipmap":
        return at(math.ceil(depth + 0.5) - 1)
    share = depth - math.floor(depth)
    return (1 - share) * at(math.floor(depth)) + share * at(math.floor(depth) + 1)


def unit(vector):
    return np.divide(vector, np.linalg.norm(vector))


def for_pixels(size, formula):
    """The formula's value at the x and y of each pixel."""
    return np.array([[formula(x, y) for x, y in row] for row in centres(size)])
