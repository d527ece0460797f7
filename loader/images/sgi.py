"""SGI images. Pillow rejects real two-channel files and rows that runtimes draw, and passes rows that end too soon."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...schema.arrays import spread
from ...schema.base import Array
from ...schema.images import ImageHeader, ImageProblem

MAGIC = b"\x01\xda"
HEADER_BYTES = 512
_LITERAL = 0x80


class _Packets(NamedTuple):
    """One for each of several rows."""

    source: Array  # where its first sample lies in the file
    stride: Array  # the bytes from one sample to the next: 0 in a run
    target: Array  # where that sample goes in the planes
    length: Array  # in samples


def read_header(head: bytes, size: int) -> ImageHeader | ImageProblem:
    """Two-channel files say dimension 2, which runtimes ignore."""
    storage, sample_bytes, dimension, width, height, channels = struct.unpack_from(">BBHHHH", head, 2)
    if dimension in (1, 2):  # writers may leave the counts that these dimensions do not need at 0
        channels = channels or 1
        if dimension == 1:
            height = height or 1
    if storage > 1 or sample_bytes not in (1, 2) or not (width and height and 1 <= channels <= 4):
        reason = f"its SGI header is not valid ({width} x {height} pixels, {channels} channels)"
        return ImageProblem(kind="unreadable", reason=reason)
    return ImageHeader(format="SGI", width=width, height=height, channels=channels, file_size=size)


def read_pixels(data: bytes, header: ImageHeader) -> Array:
    """Of a sample of two bytes, the high one."""
    stored, samples = np.frombuffer(data, np.uint8), header.channels * header.height * header.width
    is_run_length, sample_bytes = data[2:4]
    if is_run_length:
        planes = np.empty(samples, np.uint8)
        for source, stride, target, count in _packets(data, header):
            packet, step = spread(np.zeros_like(count), count)
            planes[target[packet] + step] = stored[source[packet] + step * stride[packet]]
    else:
        planes = stored[HEADER_BYTES::sample_bytes][:samples]
    return planes.reshape(header.channels, header.height, header.width).transpose(1, 2, 0)


def verify(data: bytes, header: ImageHeader) -> None:
    is_run_length = data[2]
    if is_run_length:  # any bytes are valid as plain samples
        for _ in _packets(data, header):
            pass


def _packets(data: bytes, header: ImageHeader) -> Iterator[_Packets]:
    """The first packet of every row, then the second, and so on. As in runtimes, a row ends when it is full."""
    stored, size, width = np.frombuffer(data, np.uint8), data[3], header.width
    rows = np.arange(header.height * header.channels)
    at, length = np.frombuffer(data, ">u4", 2 * len(rows), HEADER_BYTES).astype(np.int64).reshape(2, -1)
    end, left = np.minimum(at + length, len(data)), np.full(len(rows), width)

    def refuse(is_bad: Array, complaint: str) -> None:
        if is_bad.any():
            channel, row = divmod(int(rows[is_bad.argmax()]), header.height)
            raise OSError(f"run-length row {row} of channel {channel} {complaint}")

    refuse(at < HEADER_BYTES + 8 * len(rows), "is said to lie in the header")
    while len(rows):
        refuse(at + size > end, "ends before it is full")
        code = stored[at + size - 1].astype(np.int64)
        count, is_literal = code & ~_LITERAL, code >= _LITERAL
        after = at + size * (1 + np.where(is_literal, count, 1))
        refuse((count == 0) | (after > end), "ends before it is full")
        yield _Packets(at + size, is_literal * size, (rows + 1) * width - left, np.minimum(count, left))
        goes_on = left > count
        rows, at, end, left = rows[goes_on], after[goes_on], end[goes_on], (left - count)[goes_on]
