"""Comparing two versions of a texture, and of its `.attr` file."""

import struct
from contextlib import suppress

import numpy as np
from blake3 import blake3

from ..schema.base import Array
from ..schema.diff import Change
from ..schema.diff_details import Fields
from ..schema.images import Image, StoredPixels, TextureAttributes
from .values import clauses, differing, fields_of, values_of

_CHANNELS = {1: "grey", 2: "grey with alpha", 3: "RGB", 4: "RGBA"}
# What `TextureAttributes` leaves out or simplifies: an offset and a format. The rest is the editor's own.
_ATTR_FIELDS = {
    "up vector": (16, "2i"),
    "image kind": (24, "i"),
    "min filter": (28, "i"),
    "mag filter": (32, "i"),
    "real-world size": (104, "2d"),
    "internal format": (128, "i"),
    "external format": (132, "i"),
    "mipmap kernel": (136, "i8f"),
    "scale of each level": (172, "i17f"),
    "mag filters for alpha and colour": (244, "2i"),
    "Lambert meridian and latitudes": (288, "3d"),
    "detail parameters": (340, "6i"),
    "tile": (364, "i4f"),
    "projection and ellipsoid": (384, "2i"),
    "UTM zone": (396, "i"),
    "image origin": (400, "i"),
    "control point units": (404, "i"),
    "hemisphere": (408, "3i"),
    "cube map": (432, "i"),
}
_COMMENT, _CONTROL_POINTS = slice(1024, 1536), slice(1596, None)


def content_of(image: Image) -> bytes | None:
    """A digest of the file or of the embedded pixels. None if they cannot be had."""
    with suppress(OSError):
        if isinstance(image.pixels, StoredPixels):
            return image.pixels.digest()
        if image.pixels:
            pixels = image.pixels.read()
            return blake3(repr(pixels.shape).encode() + pixels.tobytes()).digest()
    return None


def pixel_change(old: Array, new: Array) -> Change | None:
    before, after = _shape_in_words(old), _shape_in_words(new)
    if before != after:
        return Change(kind="image", old=before, new=after, message=f"the image is now {after}, was {before}")
    differs = (old != new).any(axis=2)
    if count := int(np.count_nonzero(differs)):
        most = int((np.maximum(old, new) - np.minimum(old, new)).max())
        message = f"{count:,} of {differs.size:,} pixels changed, by up to {most} of 255 levels"
        return Change(kind="image", message=message, count=count)
    return None


def _shape_in_words(pixels: Array) -> str:
    height, width, channels = pixels.shape
    return f"{width} x {height} {_CHANNELS[channels]}"


def attr_change(old: tuple[TextureAttributes, bytes], new: tuple[TextureAttributes, bytes]) -> Change | None:
    """Each is what was read from the file, and all its bytes."""
    before, after = (fields_of(settings, without=("flaws",)) for settings, _ in (old, new))
    # A filter's code says more than its name, but only the name is worth showing.
    known = differing(before, after)
    for fields, (_, data) in ((before, old), (after, new)):
        fields.update({name: value for name, value in _stored_fields(data).items() if name not in known})
    if names := differing(before, after):
        return Change(kind="image-attributes", message=clauses(names, before, after), **values_of(names, before, after))
    return None


def _stored_fields(data: bytes) -> Fields:
    """An old file stops early, which says the same as zeros."""
    data = data.ljust(_CONTROL_POINTS.start, b"\0")
    fields: Fields = {}
    for name, (offset, format) in _ATTR_FIELDS.items():
        values = struct.unpack_from(f">{format}", data, offset)
        fields[name] = list(values) if len(values) > 1 else values[0]
    fields["comment"] = data[_COMMENT].partition(b"\0")[0].decode("latin-1") or None
    if tail := data[_CONTROL_POINTS].rstrip(b"\0"):
        fields["list of control points and subtextures"] = blake3(tail).digest(8)
    return fields
