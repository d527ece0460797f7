"""Builders of image files, sound and damaged."""

import io
import struct
import zlib

import numpy as np
import PIL.Image

NOISE = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)


def noise(format="PNG", mode="RGB", size=(64, 64), **options):
    data = io.BytesIO()
    PIL.Image.fromarray(NOISE).resize(size).convert(mode).save(data, format, **options)
    return data.getvalue()


def overwritten(data, filler=bytes(16), at=None):
    at = len(data) // 2 if at is None else at
    return data[:at] + filler + data[at + len(filler) :]


def png(stream, width=4, height=4, interlaced=False):
    """8-bit grey, with checksums that fit whatever the stream holds."""
    header = struct.pack(">II5B", width, height, 8, 0, 0, 0, interlaced)
    chunks = (b"IHDR" + header, b"IDAT" + stream, b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def run_length_sgi(*rows, width=4, channels=1, sample_bytes=1):
    head = struct.pack(">HBBHHHH", 474, 1, sample_bytes, 3, width, len(rows) // channels, channels).ljust(512, b"\0")
    lengths = [len(row) for row in rows]
    starts = 512 + 8 * len(rows) + np.cumsum([0, *lengths[:-1]])
    return head + struct.pack(f">{2 * len(rows)}I", *starts, *lengths) + b"".join(rows)


def run_length_tga(packets, width=4, height=2, bits=8):
    return struct.pack("<3B5x4H2B", 0, 0, 11 if bits == 8 else 10, 0, 0, width, height, bits, 0) + packets


def dds(texels, size=(16, 16), code=b"DXT1", levels=1, depth=0, shape=0, dx10=None, plain=None):
    """`dx10` is a format, a dimension, flags and an array size. `plain` is flags, bits and four masks."""
    head = struct.pack("<4s7I44x", b"DDS ", 124, 0x21007, size[1], size[0], 0, depth, levels)
    flags, bits, *masks = plain or (4, 0, 0, 0, 0, 0)
    code = b"DX10" if dx10 else b"" if plain else code
    head += struct.pack("<II4s7I12x", 32, flags, code, bits, *masks, 0x1000, shape)
    return head + (struct.pack("<4I4x", *dx10) if dx10 else b"") + bytes(texels)
