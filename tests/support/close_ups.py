"""Reading the pictures of an HTML report."""

import base64
import io
from typing import NamedTuple

import numpy as np
from lxml import etree
from PIL import Image

from support import run
from support.previews import rectangle


class Figure(NamedTuple):
    alt: str
    pixels: np.ndarray
    caption: str


def pixels_of(source):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))).astype(int)


def figures_in(html):
    found = []
    for figure in etree.HTML(html).iter("figure"):
        image, caption = figure.find(".//img"), " ".join("".join(figure.itertext()).split())
        found.append(Figure(image.get("alt"), pixels_of(image.get("src")), caption))
    return found


def figures(*arguments):
    return figures_in(run("check", *arguments, "--format", "html", "--jobs", 1).stdout)


def paint(pixels):
    """A mask for each colour."""
    red, green, blue = pixels[..., :3].transpose(2, 0, 1)
    return {
        "red": (red - green > 90) & (red - blue > 90) & (green < 90),
        "amber": (red - blue > 90) & (green - blue > 60) & (red > green),
        "green": (green - red > 60) & (green > blue),
        "blue": (blue - red > 90) & (blue > green),
    }


def shares(pixels):
    """Of the picture, for the colours that cover a thousandth of it."""
    return {name: mask.mean() for name, mask in paint(pixels).items() if mask.mean() > 0.001}


def box(reach):
    """The walls of a cube around the origin, facing outwards."""
    top = rectangle(-reach, -reach, reach, reach, reach)
    walls = [np.roll(top, turns, axis=1) for turns in range(3)]
    return [[tuple(point) for point in wall.tolist()] for wall in (*walls, *(-wall[::-1] for wall in walls))]
