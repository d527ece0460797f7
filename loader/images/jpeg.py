"""Damage in a JPEG stream. libjpeg only warns of it and paints grey, and Pillow drops the warnings."""

import re

_START, _END = b"\xff\xd8", b"\xff\xd9"
_SCAN, _SEQUENTIAL_FRAMES = 0xDA, (0xC0, 0xC1)
_APPLICATION_SEGMENTS = range(0xE0, 0xF0)
_SEGMENT = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")
_ALL_COEFFICIENTS = b"\0\x3f\0"
_DAMAGE = re.compile("Corrupt JPEG data|Premature end|Inconsistent progression")
_SURPLUS = re.compile(r"(\d+) extraneous bytes before marker 0xd9")


def verify(data: bytes) -> None:
    """Whatever else keeps the stream from being decoded is for Pillow to say, as it knows more kinds of JPEG."""
    import simplejpeg

    stream = _plain(data)
    try:
        # Every coefficient is decoded for the smallest picture too.
        simplejpeg.decode_jpeg(stream, "GRAY", min_height=1, min_width=1, strict=True)
    except ValueError as error:
        if _DAMAGE.search(str(error)) and not _is_padding(stream, str(error)):
            raise OSError(str(error)) from None


def _plain(data: bytes) -> bytes:
    """Without the harmless quirks of headers, since the first warning ends the decoding."""
    parts, at, is_sequential = [_START], 2, False
    while found := _SEGMENT.search(data, at):
        start, marker = found.start(), found[0][1]
        at = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        is_sequential |= marker in _SEQUENTIAL_FRAMES
        if marker == _SCAN:
            scan = data[start : at - 3] + _ALL_COEFFICIENTS if is_sequential else data[start:at]
            return b"".join([*parts, scan, data[at:]])
        if marker not in _APPLICATION_SEGMENTS:
            parts.append(data[start:at])
    return data


def _is_padding(stream: bytes, warning: str) -> bool:
    """Some encoders fill up the last scan. Any other bytes are left over because the decoder lost step."""
    if not (surplus := _SURPLUS.search(warning)):
        return False
    before_end = stream[: stream.find(_END, stream.find(bytes([0xFF, _SCAN])))].rstrip(b"\xff")
    return not any(before_end[-int(surplus[1]) :])
