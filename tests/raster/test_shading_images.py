"""Image files and `.attr` files, as they come out on an OpenFlight face."""

import itertools
import struct

import flt
import numpy as np
import pytest
from support.shading import (
    SQUARE,
    UVS,
    as_picture,
    assert_close,
    for_pixels,
    noise,
    photograph,
    read_level,
    read_mipmap,
)

FACE = np.array([0.8, 0.6, 0.4])
PLACE = np.array([0.29, 0.67])


def attr(minify=0, magnify=0, wraps=(0, 3, 3), environment=3, intensity_is_alpha=0):
    data = bytearray(1604)
    struct.pack_into(">5i", data, 28, minify, magnify, *wraps)
    struct.pack_into(">2i", data, 60, environment, intensity_is_alpha)
    return bytes(data)


def packed(colour):
    return 56, "4B", 255, *(round(255 * part) for part in colour[::-1])


@pytest.fixture
def draw(write):
    def draw(name, uvs=UVS, size=1, colour=(1, 1, 1), **settings):
        if settings:
            write(attr(**settings), f"{name}.attr")
        database = flt.Database(name)
        return photograph(write(database.file(database.face("p", SQUARE, 0, uvs, colour=packed(colour)))), size)

    return draw


def as_rgba(texels):
    channels = texels.shape[-1]
    alpha = texels[..., -1:] if channels % 2 == 0 else np.ones_like(texels[..., :1])
    return np.concatenate([texels[..., [0, 1, 2] if channels > 2 else [0, 0, 0]], alpha], axis=-1)


def sample_texels(channels):
    """Never wholly transparent, which would hide the colour. Each row has a run for the encoders."""
    texels = np.maximum(noise(4, 4, channels), 0.2)
    texels[:, 1] = texels[:, 2]
    return texels


def sgi(texels, run_length, sample_bytes, dimension):
    height, width, channels = texels.shape
    planes = np.rint(texels * (256**sample_bytes - 1)).astype(int).transpose(2, 0, 1).reshape(-1, width).tolist()
    if run_length:
        # One literal sample, a run of two, another literal, and the end of the row.
        planes = [[0x81, first, 2, twice, 0x81, last, 0] for first, twice, _, last in planes]
    rows = [np.array(row, f">u{sample_bytes}").tobytes() for row in planes]
    tables = b""
    if run_length:
        offsets = [512 + 8 * len(rows) + number * len(row) for number, row in enumerate(rows)]
        tables = np.array([*offsets, *map(len, rows)], ">u4").tobytes()
    header = struct.pack(">HBBHHHHii", 474, run_length, sample_bytes, dimension, width, height, channels, 0, 255)
    return header.ljust(512, b"\0") + tables + b"".join(rows)


@pytest.mark.parametrize(
    ("channels", "run_length", "sample_bytes", "dimension"),
    list(itertools.product((1, 2, 3, 4), (0, 1), (1, 2), (2, 3))),
)
def test_sgi_images(write, draw, channels, run_length, sample_bytes, dimension):
    texels = sample_texels(channels)
    write(sgi(texels, run_length, sample_bytes, dimension), "map.rgb")
    assert_close(draw("map.rgb", size=4), as_rgba(texels))


FORMATS = {"png": (1, 2, 3, 4), "tif": (1, 2, 3, 4), "bmp": (1, 3), "tga": (1, 2, 3, 4), "dds": (1, 2, 3, 4)}


@pytest.mark.parametrize(("suffix", "channels"), [(suffix, n) for suffix, counts in FORMATS.items() for n in counts])
def test_lossless_formats(tmp_path, draw, suffix, channels):
    texels = sample_texels(channels)
    as_picture(texels).save(tmp_path / f"map.{suffix}")
    assert_close(draw(f"map.{suffix}", size=4), as_rgba(texels))


def test_jpeg(tmp_path, draw):
    blocks = noise(2, 2, 3).repeat(8, axis=0).repeat(8, axis=1)
    as_picture(blocks).save(tmp_path / "map.jpg", quality=100, subsampling=0)
    assert_close(draw("map.jpg", size=16), blocks, steps=2)


def test_a_compressed_dds(write, draw):
    header = struct.pack("<4s7I44x2I4s20xI16x", b"DDS ", 124, 0x81007, 4, 4, 8, 0, 0, 32, 4, b"DXT1", 0x1000)
    # Red and blue in 5:6:5 bits, then a byte for each row from the top: the first is all red, the others all blue.
    write(header + struct.pack("<2H4B", 0xF800, 0x001F, 0x00, 0x55, 0x55, 0x55), "map.dds")
    assert_close(draw("map.dds", size=4), [[(0, 0, 1)]] * 3 + [[(1, 0, 0)]])


@pytest.fixture
def base(tmp_path):
    texels = noise(8, 8, 3)
    as_picture(texels).save(tmp_path / "map.png")
    return texels.transpose(1, 0, 2)


def at_depth(depth):
    return [PLACE + np.subtract(corner, 0.5) * 2**depth / 8 for corner in UVS]


@pytest.mark.parametrize(
    ("minify", "method"),
    [
        (0, "single-base"),
        (1, "weighted-base"),
        (3, "single-in-mipmap"),
        (4, "single-between-mipmaps"),
        (5, "weighted-in-mipmap"),
        *((other, "weighted-between-mipmaps") for other in (6, 2, 7, 8, 12)),
    ],
)
def test_minification_filters(draw, base, minify, method):
    assert_close(draw("map.png", at_depth(1.3), minify=minify), read_mipmap(base, PLACE, 1.3, method), steps=2)


@pytest.mark.parametrize("magnify", [0, 1, 2, 3, 6])
def test_magnification_filters(draw, base, magnify):
    assert_close(draw("map.png", at_depth(-2), magnify=magnify), read_level(base, PLACE, weighted=magnify != 0))


@pytest.mark.parametrize("depth", [-2, 1.3])
def test_without_an_attr_file_a_texture_is_trilinear_and_modulates(draw, base, depth):
    texel = read_mipmap(base, PLACE, depth, "weighted-between-mipmaps", "weighted-base")
    assert_close(draw("map.png", at_depth(depth), colour=FACE), FACE * texel, steps=2)


@pytest.mark.parametrize(
    ("wraps", "boundaries"),
    [
        ((0, 3, 3), ("wrap", "wrap")),
        ((1, 3, 3), ("clamp-boundary", "clamp-boundary")),
        ((4, 3, 0), ("mirror", "wrap")),
        ((0, 1, 4), ("clamp-boundary", "mirror")),
    ],
)
def test_wraps(draw, base, wraps, boundaries):
    pixels = draw("map.png", [(3 * u - 1, 3 * v - 1) for u, v in UVS], size=10, minify=1, magnify=1, wraps=wraps)
    assert_close(pixels, for_pixels(10, lambda x, y: read_level(base, (3 * x - 1, 3 * y - 1), True, boundaries)))


TEXEL, ALPHA = np.array([0.4, 0.2, 0.8]), 0.6


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        (0, [*FACE * TEXEL, ALPHA]),
        (1, [*FACE * (1 - TEXEL), ALPHA]),
        (2, [*FACE * (1 - ALPHA) + TEXEL * ALPHA, 1]),
        (3, [*TEXEL, ALPHA]),
        (4, [*np.minimum(FACE + TEXEL, 1), ALPHA]),
    ],
)
def test_environment_modes(tmp_path, draw, environment, expected):
    as_picture([[[*TEXEL, ALPHA]]]).save(tmp_path / "map.png")
    assert_close(draw("map.png", colour=FACE, environment=environment), expected)


@pytest.mark.parametrize(("environment", "colour"), [(0, FACE), (3, (1, 1, 1))])
def test_an_intensity_image_may_supply_alpha_under_white(tmp_path, draw, environment, colour):
    as_picture([[ALPHA]]).save(tmp_path / "map.png")
    assert_close(draw("map.png", colour=FACE, environment=environment, intensity_is_alpha=1), [*colour, ALPHA])


def test_each_layer_has_its_own_uvs_and_environment_mode(tmp_path, write, base):
    as_picture([[[*TEXEL, ALPHA], [0, 0, 0, 1]]]).save(tmp_path / "decal.png")
    write(attr(environment=0), "map.png.attr")
    write(attr(environment=2), "decal.png.attr")
    database = flt.Database("map.png", "decal.png")
    layer = {"layers": {3: 1}, "layer_uvs": {3: [(0.25, 0.5)] * 4}}
    face = database.face("p", SQUARE, 0, [(0.7, 0.3)] * 4, **layer, colour=packed(FACE))
    assert_close(photograph(write(database.file(face))), FACE * base[5, 2] * (1 - ALPHA) + TEXEL * ALPHA)
