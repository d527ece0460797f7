"""Image files: the header and the `.attr` when a scene is loaded, the pixels only on request."""

import hashlib
import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ...schema.base import Array
from ...schema.images import ImageHeader, ImageProblem
from ..files import is_lfs_pointer
from ..kinds import IMAGE_SUFFIXES
from ..resolve.path_resolver import PathResolver
from ..resolve.storage import open_file, size_of
from .attr import ATTR_BYTES, parse_attributes
from .truncation import format_by_signature, why_cut_off

if TYPE_CHECKING:
    import PIL.Image

_SGI_MAGIC = b"\x01\xda"
_SGI_HEADER_BYTES = 512
_PILLOW_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "DDS", "JPEG2000", "PPM", "TGA")  # TGA has no signature
# Pillow declines some sound files of these formats, such as BC-compressed arrays and multiband TIFFs.
_VARIED_FORMATS = ("DDS", "TIFF")


def describe_image(path: Path, resolver: PathResolver) -> dict[str, Any]:
    """The fields of an Image that come from its file."""
    return resolver.tracker.once(path, lambda: _describe(path, resolver))


def _describe(path: Path, resolver: PathResolver) -> dict[str, Any]:
    tracker = resolver.tracker
    tracker.will_read(str(path))
    try:
        with open_file(path) as file:
            found = _read_header(file, size_of(path) or 0, path.suffix.lower())
    except OSError as error:
        found = _unreadable(str(error.strerror))
        tracker.current.is_cacheable = False
    fields: dict[str, Any] = {"problem": found}
    if isinstance(found, ImageHeader):
        fields = {"header": found, "pixels": ImageFile(path, found)}
    if attr := resolver.attr_of(path):
        tracker.will_read(str(attr))
        try:
            with open_file(attr) as file:
                fields["attributes"] = parse_attributes(file.read(ATTR_BYTES))
        except OSError:
            tracker.current.is_cacheable = False
    return fields


def _unreadable(reason: str) -> ImageProblem:
    return ImageProblem(kind="unreadable", reason=reason)


def _read_header(file: IO[bytes], size: int, suffix: str) -> ImageHeader | ImageProblem:
    head = file.read(_SGI_HEADER_BYTES)
    if not head:
        return _unreadable("the file is empty")
    if is_lfs_pointer(head):
        return ImageProblem(kind="lfs-pointer")
    header, format = None, format_by_signature(head)
    if head.startswith(_SGI_MAGIC):
        format = "SGI"
        if len(head) == _SGI_HEADER_BYTES:
            header = _sgi_header(head, size)
            if isinstance(header, ImageProblem):
                return header
    else:
        header = _pillow_header(file, size)
        if header and not format:
            format = header.format
    if reason := why_cut_off(format, file, size):
        return ImageProblem(kind="cut-off", reason=reason)
    if header:
        return header
    if format in _VARIED_FORMATS or suffix not in IMAGE_SUFFIXES:  # it may be sound, in a format that we do not know
        return ImageProblem(kind="unknown-format")
    return _unreadable("it does not start with a valid image header")


def _pillow_header(file: IO[bytes], size: int) -> ImageHeader | None:
    with suppress(OSError, ValueError, NotImplementedError), _open(file) as image:
        channels = len(_mode_for(image))
        return ImageHeader(
            format=str(image.format), width=image.width, height=image.height, channels=channels, file_size=size
        )
    return None


def _sgi_header(head: bytes, size: int) -> ImageHeader | ImageProblem:
    """Read here because Pillow rejects real two-channel files: they say dimension 2, which runtimes ignore."""
    storage, sample_bytes, dimension, width, height, channels = struct.unpack_from(">BBHHHH", head, 2)
    if dimension in (1, 2):  # writers may leave the counts that these dimensions do not need at 0
        channels = channels or 1
        if dimension == 1:
            height = height or 1
    if storage > 1 or sample_bytes not in (1, 2) or not (width and height and 1 <= channels <= 4):
        return _unreadable(f"its SGI header is not valid ({width} x {height} pixels, {channels} channels)")
    return ImageHeader(format="SGI", width=width, height=height, channels=channels, file_size=size)


@contextmanager
def _any_size() -> Iterator[None]:
    """Terrain imagery passes Pillow's size guard. Opening decodes nothing, and previews have a limit of their own."""
    import PIL.Image

    guard, PIL.Image.MAX_IMAGE_PIXELS = PIL.Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        PIL.Image.MAX_IMAGE_PIXELS = guard


@contextmanager
def _open(file: IO[bytes]) -> Iterator["PIL.Image.Image"]:
    import PIL.Image

    with _any_size(), PIL.Image.open(file, formats=_PILLOW_FORMATS) as image:
        yield image


def _mode_for(image: "PIL.Image.Image") -> str:
    grey = image.mode in ("1", "L", "LA", "F") or image.mode.startswith("I")
    return ("L" if grey else "RGB") + ("A" if image.has_transparency_data else "")


def _stretched(values: Array) -> Array:
    """Values from 0 to 1 keep their brightness."""
    low, high = min(values.min(), 0), max(values.max(), 1)
    stretched: Array = np.rint((values - low) / (high - low) * 255).astype(np.uint8)
    return stretched


@dataclass(frozen=True)
class ImageFile:
    path: Path
    header: ImageHeader

    def read(self) -> Array:
        try:
            with _any_size():
                return self._decode()
        except (ValueError, SyntaxError, EOFError, IndexError, NotImplementedError, struct.error) as error:
            raise OSError(str(error)) from error  # Pillow's decoders each complain in their own way

    def digest(self) -> bytes:
        return self._digest

    @cached_property
    def _digest(self) -> bytes:
        """Worked out once in a run, since the PathResolver gives every scene the same ImageFile."""
        with open_file(self.path) as file:
            return hashlib.file_digest(file, "sha256").digest()

    def _decode(self) -> Array:
        if self.header.format == "SGI":
            return self._read_sgi()
        with open_file(self.path) as file, _open(file) as image:
            if image.mode.startswith("I;16"):  # convert() would clip these, not scale them
                return np.atleast_3d(np.asarray(image) >> 8).astype(np.uint8)[::-1]
            if image.mode in ("I", "F"):  # these have no agreed white, so the values' own range is used
                return np.atleast_3d(_stretched(np.nan_to_num(np.asarray(image)).astype(np.float64)))[::-1]
            return np.atleast_3d(np.asarray(image.convert(_mode_for(image))))[::-1]

    def _read_sgi(self) -> Array:
        """The planes are stored one after another, so Pillow can decode any number as one tall grey image."""
        import PIL.Image

        width, height, channels = self.header.width, self.header.height, self.header.channels
        with open_file(self.path) as file:
            data = bytearray(file.read())
        if channels >= 3:  # left as they are, since the tall image's height has only 16 bits
            struct.pack_into(">HHHH", data, 4, 3, width, height, channels)
        else:
            struct.pack_into(">HHHH", data, 4, 2, width, height * channels, 1)
        with PIL.Image.open(io.BytesIO(data), formats=["SGI"]) as image:
            rows = np.asarray(image)[::-1]
        return rows if channels >= 3 else rows.reshape(channels, height, width).transpose(1, 2, 0)
