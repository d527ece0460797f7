"""The header of a DDS file: how many bytes its surfaces take, and the alpha-only images that Pillow does not read."""

import struct
from typing import NamedTuple, Self

import numpy as np

from ...schema.base import Array

HEADER_BYTES, DX10_HEADER_BYTES = 128, 148

_HAS_MIPMAPS, _HAS_DEPTH = 0x20000, 0x800000
_ALPHA_PIXELS, _ALPHA, _FOUR_CC, _PALETTE, _RGB, _LUMINANCE = 0x1, 0x2, 0x4, 0x20, 0x40, 0x20000
_CAPS_MIPMAPS, _CAPS_CUBE_FACES, _CAPS_VOLUME = 0x400000, 0xFC00, 0x200000
_DX10_VOLUME, _DX10_CUBE, _DXGI_A8 = 4, 0x4, 65
_PALETTE_BYTES = 1024
# The bytes of a block of 4 x 4 texels, or else the bits of a texel.
_BLOCK_BYTES = {
    **dict.fromkeys((b"DXT1", b"ATI1", b"BC4U", b"BC4S"), 8),
    **dict.fromkeys((b"DXT2", b"DXT3", b"DXT4", b"DXT5", b"RXGB", b"ATI2", b"BC5U", b"BC5S"), 16),
}
_BITS = {  # Direct3D's numbers stand in place of a code
    number.to_bytes(4, "little"): bits
    for number, bits in {36: 64, 110: 64, 111: 16, 112: 32, 113: 64, 114: 32, 115: 64, 116: 128, 117: 16}.items()
} | dict.fromkeys((b"RGBG", b"GRGB", b"UYVY", b"YUY2"), 16)
_DXGI_BLOCK_BYTES = {
    **dict.fromkeys((*range(70, 73), *range(79, 82)), 8),
    **dict.fromkeys((*range(73, 79), *range(82, 85), *range(94, 100)), 16),
}
_DXGI_BITS = {
    **dict.fromkeys(range(1, 5), 128),
    **dict.fromkeys(range(5, 9), 96),
    **dict.fromkeys(range(9, 23), 64),
    **dict.fromkeys((*range(23, 48), 67, *range(87, 94)), 32),
    **dict.fromkeys((*range(48, 60), 68, 69, 85, 86, 115), 16),
    **dict.fromkeys(range(60, 66), 8),
}


def header_size(head: bytes) -> int:
    return DX10_HEADER_BYTES if head[80] & _FOUR_CC and head[84:88] == b"DX10" else HEADER_BYTES


def is_clear_on_texels(head: bytes) -> bool:
    """Pillow opens a file that states two kinds of texel, or texels of an odd size, and then cannot decode it."""
    kind, _, bits = struct.unpack_from("<I4sI", head, 80)
    return not kind & (_PALETTE | _RGB | _LUMINANCE) if kind & _FOUR_CC else bits in (8, 16, 24, 32)


class Layout(NamedTuple):
    start: int
    width: int
    height: int
    depth: int
    levels: int
    surfaces: int  # the sides of a cube, times the elements of an array
    block_bytes: int
    bits: int  # both are 0 in a format that is not known
    alpha_mask: int  # 0 unless a texel holds nothing else

    @classmethod
    def of(cls, head: bytes) -> Self:
        flags, height, width, _, depth, levels = struct.unpack_from("<6I", head, 8)
        kind, code, bits, *colour_masks, alpha_mask, caps, shape = struct.unpack_from("<I4s7I", head, 80)
        start, block_bytes = header_size(head), 0
        surfaces = (shape & _CAPS_CUBE_FACES).bit_count() or 1
        is_volume = shape & _CAPS_VOLUME or (flags & _HAS_DEPTH and surfaces == 1)
        if start == DX10_HEADER_BYTES:
            format, dimension, options, elements = struct.unpack_from("<4I", head, HEADER_BYTES)
            block_bytes, bits = _DXGI_BLOCK_BYTES.get(format, 0), _DXGI_BITS.get(format, 0)
            surfaces = max(elements, 1) * (6 if options & _DX10_CUBE else surfaces)
            is_volume, alpha_mask = dimension == _DX10_VOLUME, 0xFF if format == _DXGI_A8 else 0
        elif kind & _FOUR_CC:
            block_bytes, bits, alpha_mask = _BLOCK_BYTES.get(code, 0), _BITS.get(code, 0), 0
        elif kind & _PALETTE:
            start, alpha_mask = start + _PALETTE_BYTES, 0
        elif bits == 8 and kind in (_ALPHA, _ALPHA_PIXELS, _ALPHA | _ALPHA_PIXELS):  # whatever its masks say
            alpha_mask = 0xFF
        elif any(colour_masks) or not kind & (_ALPHA | _ALPHA_PIXELS) or bits not in (8, 16, 32):
            alpha_mask = 0
        depth = max(depth, 1) if is_volume else 1
        has_mipmaps = flags & _HAS_MIPMAPS or caps & _CAPS_MIPMAPS
        levels = max(min(levels, max(width, height, depth).bit_length()), 1) if has_mipmaps else 1
        return cls(start, width, height, depth, levels, surfaces, block_bytes, bits, alpha_mask)

    def file_size(self, padded: bool = True) -> int:
        """Some writers do not pad the mipmaps that are smaller than a block."""
        size = 0
        for level in range(self.levels):
            width, height, depth = (max(side >> level, 1) for side in (self.width, self.height, self.depth))
            if not self.block_bytes:
                size += depth * height * ((width * self.bits + 7) // 8)
            elif padded or level == 0 or max(width, height) >= 4:
                size += depth * ((height + 3) // 4) * ((width + 3) // 4) * self.block_bytes
            else:
                size += depth * height * width * self.block_bytes // 16
        return self.start + self.surfaces * size


def read_alpha(data: bytes) -> Array:
    layout = Layout.of(data)
    texels = np.frombuffer(data, f"<u{layout.bits // 8}", layout.width * layout.height, layout.start)
    alpha: Array = np.rint((texels & np.uint32(layout.alpha_mask)) * np.float32(255 / layout.alpha_mask))
    return alpha.astype(np.uint8).reshape(layout.height, layout.width, 1)[::-1]
