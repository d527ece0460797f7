"""What Pillow lets pass in a PNG file: a wrong checksum, and compressed data that ends before the last row."""

import struct
import zlib
from collections.abc import Iterable, Iterator

_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by colour type
# The first column and row of each pass, and its steps.
_ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
_PIECE_BYTES = 2**14  # it inflates to a thousand times as much at most


def verify(data: bytes) -> None:
    if data[12:16] != b"IHDR":
        raise OSError("its first chunk is not its header")
    width, height, bits, colour_type, _, _, is_interlaced = struct.unpack_from(">II5B", data, 16)
    needed = 0
    for x, y, x_step, y_step in _ADAM7 if is_interlaced else ((0, 0, 1, 1),):
        if columns := len(range(x, width, x_step)):
            needed += len(range(y, height, y_step)) * (1 + (columns * bits * _CHANNELS[colour_type] + 7) // 8)
    if inflated_size(_pixel_chunks(data), 2 * needed) < needed:
        raise OSError("its compressed data ends before its pixels do")


def inflated_size(parts: Iterable[memoryview], enough: int) -> int:
    """Of a zlib stream, whose checksum is tested unless it holds more than enough."""
    stream, size = zlib.decompressobj(), 0
    try:
        for part in parts:
            for start in range(0, len(part), _PIECE_BYTES):
                if not stream.eof and size <= enough:
                    size += len(stream.decompress(part[start : start + _PIECE_BYTES]))
    except zlib.error:
        raise OSError("its compressed data is corrupt") from None
    return size


def _pixel_chunks(data: bytes) -> Iterator[memoryview]:
    view, at, name = memoryview(data), 8, b""
    while name != b"IEND":
        length, name = int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        end = at + 8 + length
        if end + 4 > len(data) or not name.isalpha():
            raise OSError(f"its chunks break off at byte {at:,}")
        is_critical = name[:1].isupper()  # runtimes skip any other chunk that is damaged
        if is_critical and zlib.crc32(view[at + 4 : end]) != int.from_bytes(data[end : end + 4]):
            raise OSError(f"the checksum of its {name.decode()} chunk at byte {at:,} is wrong")
        if name == b"IDAT":
            yield view[at + 8 : end]
        at = end + 4
