"""Opening images with Pillow, whatever the program that calls scenelint has set it to."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO, TYPE_CHECKING, Any, cast

import numpy as np

from ...schema.base import Array

if TYPE_CHECKING:
    import PIL.Image

# By format, in the order tried. TGA is last, as it has no signature.
_PLUGINS = {
    "PNG": "Png",
    "JPEG": "Jpeg",
    "TIFF": "Tiff",
    "BMP": "Bmp",
    "GIF": "Gif",
    "DDS": "Dds",
    "JPEG2000": "Jpeg2K",
    "PPM": "Ppm",
    "TGA": "Tga",
}
# Each of Pillow's decoders complains in its own way.
_COMPLAINTS = (
    ArithmeticError,
    AssertionError,
    EOFError,
    LookupError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    struct.error,
)


class _BoundedFile:
    """Pillow asks for as many bytes as an image states, and a buffered file would first make room for them all."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self._size = file, size

    def read(self, count: int = -1) -> bytes:
        return self._file.read(min(count, self._size))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


@contextmanager
def opened(file: IO[bytes], size: int) -> Iterator["PIL.Image.Image"]:
    """Whatever is wrong with the image is an OSError, in the `with` block too."""
    import PIL.Image
    import PIL.ImageFile

    for plugin in _PLUGINS.values():  # or Pillow would import all that it has
        import_module(f"PIL.{plugin}ImagePlugin")
    # Terrain imagery passes Pillow's size guard. Opening decodes nothing, and those who decode have limits.
    guard, PIL.Image.MAX_IMAGE_PIXELS = PIL.Image.MAX_IMAGE_PIXELS, None
    lenient, PIL.ImageFile.LOAD_TRUNCATED_IMAGES = PIL.ImageFile.LOAD_TRUNCATED_IMAGES, False
    bounded = cast(IO[bytes], _BoundedFile(file, size))
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(bounded, formats=tuple(_PLUGINS)) as image:
            yield image
    except _COMPLAINTS as error:
        raise OSError(str(error) or "its data is not valid") from error
    finally:
        PIL.Image.MAX_IMAGE_PIXELS, PIL.ImageFile.LOAD_TRUNCATED_IMAGES = guard, lenient


def mode_for(image: "PIL.Image.Image") -> str:
    grey = image.mode in ("1", "L", "LA", "F") or image.mode.startswith("I")
    return ("L" if grey else "RGB") + ("A" if image.has_transparency_data else "")


def read_pixels(file: IO[bytes], size: int) -> Array:
    with opened(file, size) as image:
        if image.mode.startswith("I;16"):  # convert() would clip these, not scale them
            return np.atleast_3d(np.asarray(image) >> 8).astype(np.uint8)[::-1]
        if image.mode in ("I", "F"):  # these have no agreed white, so the values' own range is used
            return np.atleast_3d(_stretched(np.nan_to_num(np.asarray(image)).astype(np.float64)))[::-1]
        return np.atleast_3d(np.asarray(image.convert(mode_for(image))))[::-1]


def _stretched(values: Array) -> Array:
    """Values from 0 to 1 keep their brightness."""
    low, high = min(values.min(), 0), max(values.max(), 1)
    stretched: Array = np.rint((values - low) / (high - low) * 255).astype(np.uint8)
    return stretched
