"""Telling that an image file ends too soon, from its header, its tables and its last bytes. No pixel is decoded."""

import struct
from collections.abc import Callable, Iterator
from typing import IO

import numpy as np

from . import dds

_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
_JPEG_END, _JPEG_SCAN = b"\xff\xd9", 0xDA
_TIFF_TABLES = {273: 279, 324: 325}  # the tags of the offsets and the byte counts, of strips and of tiles
_TIFF_NUMBERS = {3: "u2", 4: "u4", 16: "u8"}


class _CutOffError(Exception):
    pass


class _Bytes:
    """Asking for what lies past the end shows that the file is cut off."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self.size = file, size

    def need(self, size: int) -> None:
        if size > self.size:
            raise _CutOffError(f"it needs at least {size:,} bytes, and has {self.size:,}")

    def at(self, offset: int, count: int) -> bytes:
        self.need(offset + count)
        self._file.seek(offset)
        return self._file.read(count)

    def numbers(self, offset: int, format: str) -> tuple[int, ...]:
        return struct.unpack(format, self.at(offset, struct.calcsize(format)))

    def ends_with(self, mark: bytes) -> bool:
        return self.size >= len(mark) and self.at(self.size - len(mark), len(mark)) == mark

    def pieces_from(self, offset: int) -> Iterator[bytes]:
        """They overlap by a byte, so that no marker is split."""
        return (self.at(start, min(2**20 + 1, self.size - start)) for start in range(offset, self.size, 2**20))


def _sgi(data: _Bytes) -> None:
    data.need(512)
    run_length, sample_bytes, _, width, height, channels = data.numbers(2, ">BBHHHH")
    rows = max(height, 1) * max(channels, 1)
    if run_length:
        starts, lengths = np.frombuffer(data.at(512, 8 * rows), ">u4").astype(np.int64).reshape(2, rows)
        data.need(int((starts + lengths).max()))
    else:
        data.need(512 + rows * width * sample_bytes)


def _png(data: _Bytes) -> None:
    if not data.ends_with(_PNG_END):  # other data may follow the last chunk
        offset = 8
        name = data.at(offset + 4, 4)
        while name != b"IEND" and name.isalpha():
            (length,) = data.numbers(offset, ">I")
            offset += 12 + length
            name = data.at(offset + 4, 4)
        data.need(offset + 12)
        if name != b"IEND":
            raise _CutOffError(f"its chunks stop at byte {offset:,}, before the last one")


def _jpeg(data: _Bytes) -> None:
    if not data.ends_with(_JPEG_END):  # cameras add data after the end, and put a whole thumbnail before the scan
        offset = 2
        while True:
            prefix, marker, length = data.numbers(offset, ">BBH")
            if prefix != 0xFF or marker == _JPEG_SCAN:
                break
            is_fill_byte = marker == 0xFF
            offset += 1 if is_fill_byte else 2 + length
        if not any(_JPEG_END in piece for piece in data.pieces_from(offset)):
            raise _CutOffError("it has no end-of-image marker")


def _dds(data: _Bytes) -> None:
    layout = dds.Layout.of(data.at(0, dds.header_size(data.at(0, dds.HEADER_BYTES))))
    if data.size != layout.file_size(padded=False):
        data.need(layout.file_size())


def _bmp(data: _Bytes) -> None:
    start, header_size = data.numbers(10, "<II")
    if header_size == 12:
        width, height, _, bits = data.numbers(18, "<4H")
        compression = stated = 0
    else:
        width, height, _, bits, compression, stated = data.numbers(18, "<iiHHII")
    row, padded_row = (width * bits + 7) // 8, (width * bits + 31) // 32 * 4
    data.need(start + (padded_row * (abs(height) - 1) + row if compression in (0, 3, 6) else stated))


def _tga(data: _Bytes) -> None:
    id_size, has_map, kind, _, colours, colour_bits, _, _, width, height, bits = data.numbers(0, "<3BHHB4HB")
    start = 18 + id_size
    if has_map:
        start += colours * ((colour_bits + 7) // 8)
    if kind < 8:
        data.need(start + height * ((width * bits + 7) // 8))
    else:  # run-length data has no stated size, but a packet holds at most 128 pixels
        data.need(start + (width * height + 127) // 128 * (1 + (bits + 7) // 8))


def _tiff(data: _Bytes) -> None:
    order = "<" if data.at(0, 2) == b"II" else ">"
    is_big = data.numbers(2, f"{order}H")[0] == 43
    word, counter, size = ("Q", "Q", 8) if is_big else ("I", "H", 4)
    (directory,) = data.numbers(size, order + word)
    (count,) = data.numbers(directory, order + counter)
    entry = struct.Struct(f"{order}HH{word}{size}s")
    entries = data.at(directory + struct.calcsize(counter), min(count, 2**16) * entry.size)
    fields = {tag: rest for tag, *rest in entry.iter_unpack(entries) if rest[0] in _TIFF_NUMBERS}

    def values(kind: int, count: int, stored: bytes) -> list[int]:
        dtype = np.dtype(order + _TIFF_NUMBERS[kind])
        if count * dtype.itemsize > size:
            stored = data.at(struct.unpack(order + word, stored)[0], count * dtype.itemsize)
        return list(np.frombuffer(stored, dtype, count).tolist())

    for offsets, counts in _TIFF_TABLES.items():
        if offsets in fields and counts in fields:
            pieces = zip(values(*fields[offsets]), values(*fields[counts]), strict=False)
            data.need(max((start + length for start, length in pieces), default=0))


_CHECKS: dict[str, Callable[[_Bytes], None]] = {
    "SGI": _sgi,
    "PNG": _png,
    "JPEG": _jpeg,
    "DDS": _dds,
    "BMP": _bmp,
    "TGA": _tga,
    "TIFF": _tiff,
}
_SIGNATURES = {
    "PNG": (b"\x89PNG\r\n\x1a\n",),
    "JPEG": (b"\xff\xd8\xff",),
    "DDS": (b"DDS |\0\0\0",),
    "TIFF": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
}


def format_by_signature(head: bytes) -> str | None:
    """Of the formats whose first bytes are proof enough, even if the rest of the header is lost."""
    return next((format for format, signatures in _SIGNATURES.items() if head.startswith(signatures)), None)


def why_cut_off(format: str | None, file: IO[bytes], size: int) -> str | None:
    """None if the file is whole, as far as can be told."""
    try:
        if format in _CHECKS:
            _CHECKS[format](_Bytes(file, size))
    except _CutOffError as error:
        return str(error)
    return None
