"""Decoding all of an image file, to find pixels that are corrupt or missing."""

import io
import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...schema import limits
from ...schema.images import ImageHeader, ImageProblem
from ..resolve.storage import open_file
from . import jpeg, pillow, png, sgi, tga

if TYPE_CHECKING:
    import PIL.Image

_TIFF_PIECES = {273: 279, 324: 325}  # the tags of the offsets and the byte counts, of strips and of tiles
_TIFF_JPEG_TABLES = 347


class _UncheckedError(Exception):
    pass


def verify_pixels(path: Path, header: ImageHeader) -> ImageProblem | None:
    """None if every pixel of every level and page is sound."""
    try:
        _verify(path, header)
    except _UncheckedError as error:
        return ImageProblem(kind="unchecked", reason=str(error))
    except MemoryError:
        return ImageProblem(kind="unchecked", reason="memory ran out", may_pass=True)
    except OSError as error:
        if error.errno:  # of the disk or the archive: a decoder gives no number
            return ImageProblem(kind="corrupt", reason=str(error.strerror), may_pass=True)
        return ImageProblem(kind="corrupt", reason=str(error))
    return None


def _verify(path: Path, header: ImageHeader) -> None:
    if header.format == "DDS":
        # Any bytes are valid texels, and the header has shown that none is missing. An archive may yet be damaged.
        with open_file(path) as file:
            while file.read(2**20):
                pass
        return
    _keep_to_limit(header.width * header.height)
    if header.file_size > limits.DECODED_FILE_BYTES:
        raise _UncheckedError(f"it has {header.file_size:,} bytes, and the limit is {limits.DECODED_FILE_BYTES:,}")
    with open_file(path) as file:
        data = file.read()
    if header.format == "SGI":
        sgi.verify(data, header)
        return
    if header.format == "PNG":
        png.verify(data)
    elif header.format == "TGA":
        data = tga.unpacked(data)
    elif header.format in ("JPEG", "MPO"):
        jpeg.verify(data)
    with pillow.opened(io.BytesIO(data), len(data)) as image:
        if header.format in ("TIFF", "GIF"):
            _load_pages(image, data)
        else:
            image.load()


def _keep_to_limit(pixels: int) -> None:
    if pixels > limits.DECODED_PIXELS:
        raise _UncheckedError(f"it has at least {pixels:,} pixels, and the limit is {limits.DECODED_PIXELS:,}")


def _load_pages(image: "PIL.Image.Image", data: bytes) -> None:
    pixels = 0
    for page in itertools.count():
        try:
            image.seek(page)
        except EOFError:
            return
        except SyntaxError:
            raise _UncheckedError(f"its page {page + 1} is in a layout that cannot be decoded") from None
        pixels += image.width * image.height
        _keep_to_limit(pixels)
        if image.format == "TIFF":
            _verify_tiff_pieces(image, data)
        image.load()


def _verify_tiff_pieces(page: Any, data: bytes) -> None:
    """libtiff stops short of a strip's checksum, and only warns of damaged JPEG data."""
    tags, compression = page.tag_v2, page.info["compression"]
    for offsets, counts in _TIFF_PIECES.items():
        for start, count in zip(tags.get(offsets, ()), tags.get(counts, ()), strict=False):
            piece = memoryview(data)[start : start + count]
            if len(piece) < count:
                raise OSError(f"it needs at least {start + count:,} bytes, and has {len(data):,}")
            if compression in ("tiff_deflate", "tiff_adobe_deflate"):
                png.inflated_size([piece], limits.DECODED_FILE_BYTES)
            elif compression == "jpeg" and count:
                tables = tags.get(_TIFF_JPEG_TABLES)
                jpeg.verify(tables[:-2] + piece[2:] if tables else bytes(piece))
