"""The texels of an embedded image, in any signature, channel width and scan direction, as a picture of bytes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from ..resolve.storage import open_file
from .blocks import StoredBlock
from .colours import from_hsv
from .cursors import Cursor, MalformedError

SIGNED, FLOATING = 1, 3
_CMY, _HSV = 2, 3
_Z_BACK = 1
# By scan direction: the order in which the texels are stored.
_SCANS = (
    "right up", "right down", "down right", "down left", "left up", "left down", "up right", "up left"
)  # fmt: skip


class Channel(NamedTuple):
    bits: int
    low: float = 0.0
    high: float = 0.0


class Layout(NamedTuple):
    width: int
    height: int
    depth: int
    channels: tuple[Channel, ...]
    shown: int  # how many of the channels make the picture
    number_type: int
    little_endian: bool
    colour_model: int
    scan: int
    scan_z: int

    @property
    def texels(self) -> int:
        return self.width * self.height * self.depth

    @property
    def bits(self) -> int:
        return sum(channel.bits for channel in self.channels)

    @property
    def size(self) -> int:
        return (self.texels * self.bits + 7) // 8

    @property
    def is_decodable(self) -> bool:
        widths = (32, 64) if self.number_type == FLOATING else range(1, 65)
        whole = self.number_type != FLOATING or self.bits % 8 == 0
        known = all(channel.bits in widths for channel in self.channels[: self.shown])
        return bool(self.channels) and whole and known and self.scan < len(_SCANS)


@dataclass(frozen=True)
class Texels:
    block: StoredBlock
    start: int  # within the block
    end: int
    layout: Layout

    def stored(self) -> bytes:
        with open_file(self.block.path) as file:
            data = self.block.read(file)
        try:
            cursor = Cursor(data, "<", self.start, min(self.end, len(data)))
            cursor.uvar()
            return cursor.take(self.layout.size)
        except MalformedError:
            raise OSError("its texels are cut off") from None

    @np.errstate(all="ignore")
    def read(self) -> Array:
        layout, data = self.layout, np.frombuffer(self.stored(), np.uint8)
        picture = np.empty((layout.texels, layout.shown), np.uint8)
        offset = 0
        for number, channel in enumerate(layout.channels[: layout.shown]):
            picture[:, number] = _scaled(_numbers(data, layout, offset, channel.bits), layout, channel)
            offset += channel.bits
        if layout.shown >= 3 and layout.colour_model == _CMY:
            picture[:, :3] = 255 - picture[:, :3]
        elif layout.shown >= 3 and layout.colour_model == _HSV:
            picture[:, :3] = np.rint(255 * from_hsv(*(picture[:, :3].T / np.float32(255))))
        return _upright(picture, layout)


def _numbers(data: Array, layout: Layout, offset: int, bits: int) -> Array:
    """One channel of every texel."""
    if layout.bits % 8 == 0 and offset % 8 == 0 and bits in (8, 16, 32, 64):
        kind = {SIGNED: "i", FLOATING: "f"}.get(layout.number_type, "u")
        type = f"{'<' if layout.little_endian else '>'}{kind}{bits // 8}"
        return np.ndarray(layout.texels, type, data, offset // 8, (layout.bits // 8,))
    digits = np.unpackbits(data, count=layout.texels * layout.bits).reshape(-1, layout.bits)
    order = np.arange(offset, offset + bits)
    if layout.little_endian and bits % 8 == 0:
        order = order.reshape(-1, 8)[::-1].ravel()
    values = np.zeros(layout.texels)
    for column in order:
        values = 2 * values + digits[:, column]
    if layout.number_type == SIGNED:
        is_negative = digits[:, order[0]] == 1
        values[is_negative] -= 2.0**bits
    return values


def _scaled(values: Array, layout: Layout, channel: Channel) -> Array:
    bits, low, high = channel
    if not low < high:  # not stated
        low = -(2.0 ** (bits - 1)) if layout.number_type == SIGNED else 0.0
        high = 1.0 if layout.number_type == FLOATING else low + 2.0**bits - 1
    if values.dtype == np.uint8 and (low, high) == (0, 255):
        return values
    result: Array = np.rint(np.nan_to_num((values.astype(np.float32) - low) * (255 / (high - low))).clip(0, 255))
    return result


def _upright(picture: Array, layout: Layout) -> Array:
    """Bottom row first, with the slices of a 3D image one above the other."""
    scan = _SCANS[layout.scan]
    width, height, depth = layout.width, layout.height, layout.depth
    if scan.startswith(("up", "down")):  # column by column
        slices = picture.reshape(depth, width, height, -1).swapaxes(1, 2)
    else:
        slices = picture.reshape(depth, height, width, -1)
    z, y, x = (-1 if flipped else 1 for flipped in (layout.scan_z == _Z_BACK, "down" in scan, "left" in scan))
    return np.ascontiguousarray(slices[::z, ::y, ::x]).reshape(depth * height, width, -1)
