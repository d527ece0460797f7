"""Reading a texture map: the one sampler, as the PEX texture mapping table controls it."""

import math

import numpy as np

from ...schema.base import Array
from ...schema.pex.textures import TextureMapping
from ..scene.layers import Rgba
from ..scene.maps import TextureMap
from .jit import helper, kernel

_WRAP, _MIRROR, _EDGE, _DISCONTINUE, _COLOUR = range(5)
_BOUNDARIES = {"wrap": _WRAP, "mirror": _MIRROR, "clamp-boundary": _EDGE}
_BASE, _IN_MIPMAP, _BETWEEN_MIPMAPS = range(3)
_LEVELS = {"base": _BASE, "in-mipmap": _IN_MIPMAP, "between-mipmaps": _BETWEEN_MIPMAPS}
_ROUNDING = 1e-9  # interpolation may carry 0 or 1 this far outside, and they count as inside
_Sums = tuple[float, float, float, float, float]  # red, green, blue, alpha, and the share of the clamp colour


def sample(map: TextureMap, entry: TextureMapping, clamp: Rgba, coordinates: Array) -> tuple[Array, Array]:
    """The RGBA rows of each sample, and whether it is textured at all.

    `coordinates[sample, 0]` is t0, t1 and t2; 1 and 2 are their change per pixel in x and in y.
    """
    explicit = _COLOUR if entry.clamp_method == "color" else _DISCONTINUE
    boundaries = np.array([_BOUNDARIES.get(name, explicit) for name in entry.boundaries[: map.dimensions]], np.int64)
    texels, levels = entry.min_sample.split("-", 1)
    methods = int(texels == "weighted"), _LEVELS[levels], int(entry.mag_sample.startswith("weighted"))
    count = len(coordinates)
    colours, textured = np.empty((4, count), np.float32), np.empty(count, bool)
    depths = np.empty(count)  # in a pass of their own, or each sample's texels would wait for its logarithm
    _find_depths(coordinates, map.levels[0, 1 : 1 + map.dimensions], entry.depth_bias, depths)
    packed = map.texels.view("<u4")[:, 0]
    _sample(packed, map.levels, boundaries, methods, clamp, coordinates, depths, colours, textured)
    return colours, textured


@kernel("void(f8[:, :, ::1], i8[::1], f8, f8[::1])")
def _find_depths(coordinates: Array, size: Array, bias: float, depths: Array) -> None:
    """The mipmap level, with its fraction, on which a texel is as large as the pixel."""
    for n in range(len(depths)):
        by_x = by_y = 0.0
        for axis in range(len(size)):
            along_x, along_y = coordinates[n, 1, axis] * size[axis], coordinates[n, 2, axis] * size[axis]
            by_x, by_y = by_x + along_x * along_x, by_y + along_y * along_y
        depths[n] = math.log2(max(by_x, by_y)) / 2 + bias


@helper
def _reduced(t: float, boundary: int) -> float:
    """The same place within the first copy of the map, or within the first two if they mirror."""
    if boundary == _WRAP:
        return float(t - np.floor(t))
    if boundary == _MIRROR:
        return float(t - 2 * np.floor(t / 2))
    return min(max(t, 0.0), 1.0)


@helper
def _texel_index(index: int, size: int, boundary: int) -> int:
    """-1 stands for the clamp colour."""
    if 0 <= index < size:
        return index
    if boundary == _WRAP:
        return size - 1 if index < 0 else 0
    if boundary == _MIRROR:
        return 0 if index < 0 else max(2 * size - 1 - index, 0)
    if boundary == _COLOUR:
        return -1
    return 0 if index < 0 else size - 1  # for Discontinue, the same as leaving the neighbour out


@helper
def _neighbours(t: float, size: int, boundary: int, weighted: int) -> tuple[int, int, float]:
    """Two texels along one axis, and the share of the second."""
    if not weighted:
        index = _texel_index(int(t * size), size, min(boundary, _EDGE))
        return index, index, 0.0
    x = t * size - 0.5
    index = int(x + 1) - 1
    return _texel_index(index, size, boundary), _texel_index(index + 1, size, boundary), x - index


@helper
def _is_outside(t: float, boundary: int) -> bool:
    return boundary >= _DISCONTINUE and not -_ROUNDING <= t <= 1 + _ROUNDING


@helper
def _added(total: _Sums, texels: Array, row_start: int, x: int, share: float) -> _Sums:
    """With a share of one more texel. Either index may be -1, for the clamp colour."""
    red, green, blue, alpha, clamped = total
    if (row_start | x) < 0:
        return red, green, blue, alpha, clamped + share
    rgba = texels[np.uint64(row_start + x)]  # unsigned needs no check for -1
    red, green = red + share * (rgba & 255), green + share * (rgba >> 8 & 255)
    return red, green, blue + share * (rgba >> 16 & 255), alpha + share * (rgba >> 24), clamped


@kernel(
    "void(u4[::1], i8[:, ::1], i8[::1], UniTuple(i8, 3), UniTuple(f8, 4), f8[:, :, ::1], f8[::1], f4[:, ::1], b1[::1])"
)
def _sample(
    texels: Array,
    levels: Array,
    boundaries: Array,
    methods: tuple[int, int, int],
    clamp: Rgba,
    coordinates: Array,
    depths: Array,
    colours: Array,
    textured: Array,
) -> None:
    min_weighted, mipmap_method, mag_weighted = methods
    dimensions, last = len(boundaries), len(levels) - 1
    # An axis that the map lacks stays at 0.
    boundary0 = boundaries[0]
    boundary1 = boundaries[1] if dimensions > 1 else _WRAP
    boundary2 = boundaries[2] if dimensions > 2 else _WRAP
    discontinues = boundary0 == _DISCONTINUE or boundary1 == _DISCONTINUE or boundary2 == _DISCONTINUE
    for n in range(len(textured)):
        t0 = coordinates[n, 0, 0]
        t1 = coordinates[n, 0, 1] if dimensions > 1 else 0.0
        t2 = coordinates[n, 0, 2] if dimensions > 2 else 0.0
        is_defined = math.isfinite(t0) and math.isfinite(t1) and math.isfinite(t2)
        is_outside = _is_outside(t0, boundary0) or _is_outside(t1, boundary1) or _is_outside(t2, boundary2)
        if is_outside or not is_defined:
            textured[n] = is_defined and not discontinues
            colours[0, n], colours[1, n], colours[2, n], colours[3, n] = clamp
            continue
        textured[n] = True

        depth = depths[n]
        level, upper_share, weighted = 0, 0.0, mag_weighted
        if depth > _ROUNDING:
            weighted, depth = min_weighted, min(depth, last)
            if mipmap_method == _IN_MIPMAP:
                level = math.ceil(depth + 0.5) - 1
            elif mipmap_method == _BETWEEN_MIPMAPS:
                level, upper_share = int(depth), depth - int(depth)

        t0, t1, t2 = _reduced(t0, boundary0), _reduced(t1, boundary1), _reduced(t2, boundary2)
        total = 0.0, 0.0, 0.0, 0.0, 0.0
        for upper in range(2 if upper_share > 0 else 1):
            row = np.uint64(level + upper)
            first, width, height, slices = levels[row, 0], levels[row, 1], levels[row, 2], levels[row, 3]
            x0, x1, fx = _neighbours(t0, width, boundary0, weighted)
            y0, y1, fy = _neighbours(t1, height, boundary1, weighted) if dimensions > 1 else (0, 0, 0.0)
            z0, z1, fz = _neighbours(t2, slices, boundary2, weighted) if dimensions > 2 else (0, 0, 0.0)
            level_share = upper_share if upper else 1 - upper_share
            for deeper in range(2 if fz > 0 else 1):
                z, z_share = (z1, fz) if deeper else (z0, 1 - fz)
                for y, y_share in ((y0, 1 - fy), (y1, fy)):
                    start = -1 if (y | z) < 0 else first + (z * height + y) * width
                    total = _added(total, texels, start, x0, (1 - fx) * y_share * z_share * level_share)
                    total = _added(total, texels, start, x1, fx * y_share * z_share * level_share)
        red, green, blue, alpha, clamped = total
        colours[0, n], colours[1, n] = red / 255 + clamped * clamp[0], green / 255 + clamped * clamp[1]
        colours[2, n], colours[3, n] = blue / 255 + clamped * clamp[2], alpha / 255 + clamped * clamp[3]
