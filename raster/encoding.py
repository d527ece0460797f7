"""Pictures as the bytes of an image file."""

import io
from typing import Any

import numpy as np
from PIL import Image

from ..schema.base import Array


def picture_of(pixels: Array) -> Image.Image:
    """`pixels` is (height, width, channels), bottom row first."""
    top_first = pixels[::-1, :, 0] if pixels.shape[2] == 1 else pixels[::-1]
    return Image.fromarray(np.ascontiguousarray(top_first))


def as_png(picture: Image.Image, **options: Any) -> bytes:
    out = io.BytesIO()
    picture.save(out, "PNG", **options)
    return out.getvalue()


def as_jpeg(picture: Image.Image, **options: Any) -> bytes:
    """With a colour for every pixel, or thin painted edges would smear."""
    out = io.BytesIO()
    picture.convert("RGB").save(out, "JPEG", subsampling=0, **options)
    return out.getvalue()
