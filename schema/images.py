"""Images, and what was found out about the files that a scene refers to."""

from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

from pydantic import Field, SkipValidation

from .base import Array
from .files import FileReference
from .frozen import Frozen
from .mapping import Domain, ImageAnchor, Method, Wrap

Filter = Literal[
    "point", "bilinear", "mipmap-point", "mipmap-linear", "mipmap-bilinear", "mipmap-trilinear"
]  # fmt: skip
# What a texel holds. `data` is anything that is no colour, such as heights or material codes.
Signature = Literal["alpha", "luminance", "luminance-alpha", "colour", "colour-alpha", "red", "green", "blue", "data"]
WRONG_BYTE_ORDER = "settings in the wrong byte order"  # a flaw of an `.attr` file


class ImageHeader(Frozen):
    format: str
    width: int
    height: int
    channels: int
    file_size: int
    is_alpha_only: bool = False  # its one channel is opacity, not brightness

    @property
    def memory(self) -> int:
        """Bytes, uncompressed at one for each channel, and a third more for mipmaps."""
        return self.width * self.height * self.channels * 4 // 3


class ImageProblem(Frozen):
    kind: Literal["lfs-pointer", "unreadable", "cut-off", "unknown-format", "corrupt", "unchecked"]
    reason: str = ""
    format: str | None = None  # of a file in a variety of that format which cannot be read
    may_pass: bool = False  # its cause lies outside the file's bytes, as with a failing drive


class TextureAttributes(Frozen):
    """What an `.attr` file beside the image says about drawing it."""

    width: int = 0
    height: int = 0
    min_filter: Filter = "mipmap-trilinear"
    mag_filter: Filter = "bilinear"
    wrap_s: Wrap = "repeat"
    wrap_t: Wrap = "repeat"
    method: Method = "modulate"
    intensity_is_alpha: bool = False
    flaws: tuple[str, ...] = ()  # what is wrong with the file, each as a phrase that follows "has"


class PixelSource(Protocol):
    def read(self) -> Array:
        """Bytes shaped (height, width, channels), bottom row first. Channels: L, LA, RGB or RGBA.

        Raises OSError if the pixels cannot be decoded.
        """


@runtime_checkable
class StoredPixels(Protocol):
    """A PixelSource that can be compared with another without decoding either."""

    def digest(self) -> bytes:
        """Of the stored bytes. Raises OSError if they cannot be read."""


@runtime_checkable
class EncodedPixels(Protocol):
    """A PixelSource that is a file of its own, whose damage shows only when it is decoded."""

    @property
    def path(self) -> Path: ...

    @property
    def header(self) -> ImageHeader: ...

    def verify(self) -> ImageProblem | None:
        """Decodes all of it. None if it is sound."""


class Image(Frozen):
    id: str
    file: FileReference | None = None  # None: the pixels are embedded in the scene's own file
    unresolved: bool = False  # it or its anchor could not be had, so whether it has an anchor is not known
    header: ImageHeader | None = None
    problem: ImageProblem | None = None
    attributes: TextureAttributes | None = None
    attr_path: Path | None = Field(default=None, exclude=True, repr=False)
    attr_error: str | None = None  # why its `.attr` file, which is there, cannot be read
    anchor: ImageAnchor | None = None
    domain: tuple[Domain, ...] | None = None
    signature: Signature | None = None  # None: as the number of channels implies
    dimensions: int = 2
    depth: int = 1  # the slices of a 3D map, which the picture holds one above the other
    pixels: SkipValidation[PixelSource | None] = Field(default=None, exclude=True, repr=False)
    position: int | None = None
    length: int | None = None
