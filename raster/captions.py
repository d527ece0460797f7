"""Writing on pictures: the name of a view, and the key to the texel densities."""

from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from .modes import DENSITY_COLOURS

_BOX_COLOUR = (16, 18, 22)


def _text_size(picture: Image.Image) -> int:
    return max(min(picture.size) // 36, 10)


def _text_box(picture: Image.Image, text: str, left: int, top: int, colour: tuple[int, int, int] = _BOX_COLOUR) -> int:
    """Returns where it ends on the right."""
    size, draw = _text_size(picture), ImageDraw.Draw(picture)
    font = ImageFont.load_default(size)
    right = left + round(draw.textlength(text, font)) + size
    draw.rectangle((left, top, right, top + size * 3 // 2), colour)
    is_light = colour[0] + 2 * colour[1] > 400
    ink = "black" if is_light else "white"
    draw.text((left + size // 2, top + size // 6), text, ink, font)
    return right


def label(picture: Image.Image, text: str) -> None:
    """Also frames the picture, to part it from its neighbours."""
    ImageDraw.Draw(picture).rectangle((0, 0, picture.width - 1, picture.height - 1), outline=_BOX_COLOUR)
    _text_box(picture, text, 0, 0)


def add_key(picture: Image.Image, entries: Iterable[tuple[str, tuple[int, int, int] | None]]) -> None:
    """Along the bottom: each text on its colour."""
    left, top = 0, picture.height - _text_size(picture) * 3 // 2 - 1
    for text, colour in entries:
        left = _text_box(picture, text, left, top, colour or _BOX_COLOUR)


def add_density_key(picture: Image.Image) -> None:
    add_key(picture, [("texels/m", None), *((f"{density:g}", colour) for density, colour in DENSITY_COLOURS.items())])
