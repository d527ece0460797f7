"""The samples' textures, painted from noise and rectangles."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Field = NDArray[np.float64]


def _noise(size: int, seed: int, roughness: float) -> Field:
    """Tiles without a seam, as it is made of whole waves. Mean 0, deviation 1; a low roughness gives large blotches."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(size), np.fft.fftfreq(size)))
    frequency[0, 0] = np.inf
    field = np.fft.ifft2(
        np.fft.fft2(np.random.default_rng(seed).normal(size=(size, size))) * frequency ** (roughness - 2)
    )
    return field.real / field.real.std()


def _tinted(colour: tuple[int, int, int], shade: Field) -> Image.Image:
    return Image.fromarray((shade[..., None] * colour).clip(0, 255).round().astype(np.uint8))


def grass() -> Image.Image:
    dry = (0.5 + 0.22 * _noise(128, 1, 0.8)).clip(0, 1)[..., None]
    colour = (1 - dry) * (78, 118, 56) + dry * (122, 144, 76) + 4 * _noise(128, 2, 1.9)[..., None]
    return Image.fromarray(colour.round().astype(np.uint8))


def runway() -> Image.Image:
    """The left half is the threshold, and the right half one dash of the centre line."""
    image = _tinted((70, 72, 76), 1 + 0.05 * _noise(128, 3, 1.6))
    draw, paint = ImageDraw.Draw(image), (232, 232, 226)
    for top in (4, 120):
        draw.rectangle((0, top, 127, top + 3), paint)
    for top in (16, 28, 40, 52, 70, 82, 94, 106):
        draw.rectangle((8, top, 52, top + 5), paint)
    draw.rectangle((78, 62, 113, 65), paint)
    return image


def concrete() -> Image.Image:
    shade = 1 + 0.035 * _noise(64, 4, 1.2)
    shade[0, :] = shade[:, 0] = 0.72
    return _tinted((176, 174, 166), shade)


def corrugated() -> Image.Image:
    ridges = 1 + 0.12 * np.sin(np.arange(64) * np.pi / 4)
    return _tinted((186, 198, 208), ridges * (1 + 0.02 * _noise(64, 5, 1.2)))


def soot() -> Image.Image:
    """Dark at the top and bottom rows, which meet the ground."""
    from_edge = np.sin(np.linspace(0, np.pi, 64))[:, None]
    return _tinted((255, 246, 234), (0.55 + 0.45 * from_edge**0.6 + 0.06 * _noise(64, 6, 0.7)).clip(0, 1))


def doors() -> Image.Image:
    image = _tinted((52, 92, 140), 1 + 0.04 * _noise(64, 7, 1.2))
    draw = ImageDraw.Draw(image)
    for left in range(0, 64, 16):
        draw.rectangle((left, 0, left + 15, 63), outline=(30, 54, 84))
        draw.rectangle((left + 3, 10, left + 12, 18), (196, 220, 232))
    return image


def tower() -> Image.Image:
    """Red and white bands below, and the cab's windows in the top quarter."""
    image = Image.new("RGB", (64, 64), (236, 234, 226))
    draw = ImageDraw.Draw(image)
    for top in (16, 40):
        draw.rectangle((0, top, 63, top + 11), (192, 52, 44))
    for left in range(0, 64, 16):
        draw.rectangle((left + 1, 2, left + 14, 12), (44, 84, 104))
    return image


def tree() -> Image.Image:
    image = _tinted((38, 82, 46), 1 + 0.2 * _noise(64, 8, 1.5))
    ImageDraw.Draw(image).rectangle((0, 55, 63, 63), (84, 60, 40))
    outline = Image.new("L", (64, 64))
    draw = ImageDraw.Draw(outline)
    draw.rectangle((29, 50, 34, 63), 255)
    for top, half_width in ((0, 13), (12, 21), (26, 29)):
        draw.polygon([(32, top), (32 - half_width, top + 28), (32 + half_width, top + 28)], 255)
    image.putalpha(outline)
    return image


def camouflage() -> Image.Image:
    patches = np.digitize(_noise(64, 12, 0.2), [-0.5, 0.6])
    colour = np.array([(62, 78, 48), (104, 118, 72), (142, 128, 92)])[patches] + 3 * _noise(64, 13, 1.9)[..., None]
    return Image.fromarray(colour.round().astype(np.uint8))


def brick() -> Image.Image:
    image = _tinted((158, 76, 54), 1 + 0.08 * _noise(64, 9, 1.4))
    draw = ImageDraw.Draw(image)
    for course in range(8):
        draw.line((0, course * 8, 63, course * 8), (206, 198, 184))
        for joint in range(course % 2 * 8, 64, 16):
            draw.line((joint, course * 8, joint, course * 8 + 7), (206, 198, 184))
    return image


def thermal() -> Image.Image:
    return _tinted((255, 255, 255), 0.55 + 0.15 * _noise(64, 10, 0.3)).convert("L")


def aerial() -> Image.Image:
    """Land and water, for the features and the globe."""
    height = _noise(128, 11, 0.3)
    sea, land = _tinted((44, 96, 156), 1 + 0.1 * height), _tinted((104, 138, 72), 1 + 0.2 * height)
    return Image.composite(land, sea, Image.fromarray(height > 0))
