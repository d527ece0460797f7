"""Run-length TGA. Pillow refuses a run that goes on into the next row, which the format's first edition allows."""

import struct

_RUN_LENGTH, _RUN = 8, 0x80
_SIGNATURE, _FOOTER_BYTES = b"TRUEVISION-XFILE.\0", 26


def unpacked(data: bytes) -> bytes:
    """The same image without run-length coding. Raises OSError if its packets do not make up its pixels."""
    id_size, has_map, kind, _, colours, colour_bits, _, _, width, height, bits = struct.unpack_from("<3BHHB4HB", data)
    if not kind & _RUN_LENGTH:
        return data
    start = 18 + id_size + has_map * colours * ((colour_bits + 7) // 8)
    end, extension = len(data), 0
    if data.endswith(_SIGNATURE):
        footer = len(data) - _FOOTER_BYTES
        extension, developer_area = struct.unpack_from("<II", data, footer)
        end = min(offset for offset in (extension, developer_area, footer) if offset == footer or offset > start)
    plain = bytearray(data[:start])
    plain[2] = kind & ~_RUN_LENGTH
    _add_pixels(plain, data[start:end], (bits + 7) // 8, height * ((width * bits + 7) // 8))
    shift = len(plain) - end
    plain += data[end:]
    if end <= extension < len(data):  # it says whether the fourth channel is alpha
        struct.pack_into("<I", plain, len(plain) - _FOOTER_BYTES, extension + shift)
    return bytes(plain)


def _add_pixels(plain: bytearray, packets: bytes, pixel_bytes: int, size: int) -> None:
    at, full = 0, len(plain) + size
    while len(plain) < full and at < len(packets):
        code, first = packets[at], at + 1
        if code & _RUN:
            at = first + pixel_bytes
            plain += packets[first:at] * (code - _RUN + 1)
        else:
            at = first + pixel_bytes * (code + 1)
            plain += packets[first:at]
    if len(plain) < full or at > len(packets):
        raise OSError("its run-length packets end before its pixels do")
    # A last run that is too long does no harm. Packets after it show that those before it are out of step.
    if len(plain) > full and any(packets[at:]):
        raise OSError("its run-length packets hold more pixels than it has")
    del plain[full:]
