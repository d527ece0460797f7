"""Image files: the header and the `.attr` when a scene is loaded, the pixels only on request."""

import errno
import hashlib
import io
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from ...schema.base import Array
from ...schema.images import ImageHeader, ImageProblem, TextureAttributes
from ..kinds import IMAGE_SUFFIXES
from ..resolve.path_resolver import PathResolver
from ..resolve.storage import is_container, is_file, is_lfs_pointer, open_file, size_of, split
from . import dds, pillow, sgi, tga
from .attr import ATTR_BYTES, parse_attributes
from .truncation import format_by_signature, why_cut_off
from .verification import verify_pixels

# Pillow declines some sound files of these formats, such as BC-compressed arrays and multiband TIFFs.
_VARIED_FORMATS = ("DDS", "TIFF")
# It opens these, but not every build of it can decode them.
_RARE_COMPRESSIONS = ("webp", "tiff_sgilog", "tiff_sgilog24", "tiff_thunderscan", "tiff_raw_16")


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
        fields["attr_path"] = attr
        try:
            fields["attributes"] = _read_attributes(attr)
        except OSError as error:
            fields["attr_error"] = str(error.strerror)
            tracker.current.is_cacheable = False
    return fields


def _read_attributes(path: Path) -> TextureAttributes:
    if is_container(path):
        raise OSError(errno.EISDIR, "it is a folder")
    if not is_file(path):  # opening a pipe would wait for ever
        is_dangling = os.path.islink(path) and not os.path.exists(path)
        raise OSError(errno.EINVAL, "it is a link that leads nowhere" if is_dangling else "it is not a regular file")
    with open_file(path) as file:
        head = file.read(ATTR_BYTES)
        while split(path) and file.read(2**20):  # an archive tests its checksum at the end
            pass
    return parse_attributes(head)


def _unreadable(reason: str) -> ImageProblem:
    return ImageProblem(kind="unreadable", reason=reason)


def _read_header(file: IO[bytes], size: int, suffix: str) -> ImageHeader | ImageProblem:
    head = file.read(sgi.HEADER_BYTES)
    if not head:
        return _unreadable("the file is empty")
    if is_lfs_pointer(head):
        return ImageProblem(kind="lfs-pointer")
    header, format = None, format_by_signature(head)
    if head.startswith(sgi.MAGIC):
        format = "SGI"
        if len(head) == sgi.HEADER_BYTES:
            header = sgi.read_header(head, size)
            if isinstance(header, ImageProblem):
                return header
    else:
        header = _pillow_header(file, size)
        if header and not format:
            format = header.format
    if reason := why_cut_off(format, file, size):
        return ImageProblem(kind="cut-off", reason=reason)
    if format == "DDS" and (layout := dds.Layout.of(head)).alpha_mask and layout.width and layout.height:
        sides = {"width": layout.width, "height": layout.height}
        return ImageHeader(format=format, channels=1, is_alpha_only=True, file_size=size, **sides)
    if header and (format != "DDS" or dds.is_clear_on_texels(head)):
        return header
    if format in _VARIED_FORMATS or suffix not in IMAGE_SUFFIXES:  # it may be sound, in a format that we do not know
        return ImageProblem(kind="unknown-format", format=format)
    return _unreadable("it does not start with a valid image header")


def _pillow_header(file: IO[bytes], size: int) -> ImageHeader | None:
    with suppress(OSError), pillow.opened(file, size) as image:
        if image.info.get("compression") not in _RARE_COMPRESSIONS:
            channels = len(pillow.mode_for(image))
            return ImageHeader(
                format=str(image.format), width=image.width, height=image.height, channels=channels, file_size=size
            )
    return None


@dataclass(frozen=True)
class ImageFile:
    path: Path
    header: ImageHeader

    def read(self) -> Array:
        with open_file(self.path) as file:
            try:
                return self._decode(file)
            except (ValueError, IndexError) as error:  # the file has changed since its header was read
                raise OSError(str(error)) from error

    def verify(self) -> ImageProblem | None:
        return self._verdict

    @cached_property
    def _verdict(self) -> ImageProblem | None:
        return verify_pixels(self.path, self.header)

    def digest(self) -> bytes:
        return self._digest

    @cached_property
    def _digest(self) -> bytes:
        """Worked out once in a run, since the PathResolver gives every scene the same ImageFile."""
        with open_file(self.path) as file:
            return hashlib.file_digest(file, "sha256").digest()

    def _decode(self, file: IO[bytes]) -> Array:
        if self.header.format == "SGI":
            return sgi.read_pixels(file.read(), self.header)
        if self.header.is_alpha_only:
            return dds.read_alpha(file.read())
        if self.header.format == "TGA":
            plain = tga.unpacked(file.read())
            return pillow.read_pixels(io.BytesIO(plain), len(plain))
        return pillow.read_pixels(file, self.header.file_size)
