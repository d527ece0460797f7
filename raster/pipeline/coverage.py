"""The inner loops over triangles: which samples each covers, how deep, and with what weights on its corners.

Coverage is decided on vertices snapped to whole subpixels, where integer arithmetic leaves no cracks. Depths and
weights come from the exact, unclipped triangle. The columns of `clip` are x, y, w and depth, as in `camera.py`.
"""

import numpy as np

from ...schema.base import Array
from .jit import helper, kernel

SUBPIXEL_BITS = 8
SUBPIXELS = 1 << SUBPIXEL_BITS
GUARD_PIXELS = 2**20  # products of coordinates within this fit 64 bits

Triple = tuple[float, float, float]
# One sample in each pixel of some rows: the width, the first row, the rows, and the sample's x and y in subpixels.
Grid = tuple[int, int, int, int, int]


@helper
def _weight_plane(clip: Array, first: int, second: int, x: float, y: float) -> Triple:
    """The unnormalised weight, at (x, y), of the corner opposite an edge; and its change per pixel in x and y."""
    w1, w2 = clip[first, 2], clip[second, 2]
    x1, y1 = clip[first, 0] - x * w1, clip[first, 1] - y * w1
    x2, y2 = clip[second, 0] - x * w2, clip[second, 1] - y * w2
    return x1 * y2 - x2 * y1, y1 * w2 - y2 * w1, w1 * x2 - w2 * x1


@helper
def _edge(ax: int, ay: int, bx: int, by: int, x: int, y: int) -> tuple[int, int, int]:
    """A value that is not negative inside a clockwise triangle, at (x, y); and its change per pixel.

    A sample exactly on the edge is inside only if that is a top or a left edge.
    """
    dx, dy = bx - ax, by - ay
    top_or_left = dy < 0 or (dy == 0 and dx > 0)
    return dx * (y - ay) - dy * (x - ax) - (0 if top_or_left else 1), -dy * SUBPIXELS, dx * SUBPIXELS


@kernel("void(f8[:, ::1], f8, i4[:, ::1], b1[::1])")
def snap(clip: Array, near: float, screen: Array, safe: Array) -> None:
    """What is not safe gets a meaningless place, and must be clipped."""
    for n in range(len(clip)):
        x, y, w, depth = clip[n, 0], clip[n, 1], clip[n, 2], clip[n, 3]
        safe[n] = depth >= near and abs(x) <= GUARD_PIXELS * w and abs(y) <= GUARD_PIXELS * w
        scale = SUBPIXELS / w
        screen[n, 0], screen[n, 1] = np.rint(x * scale), np.rint(y * scale)


@kernel("void(i4[:, ::1], i4[:, ::1], i1[::1], i8, i4[::1], i4[::1])")
def find_row_bounds(screen: Array, pieces: Array, faces: Array, width: int, top: Array, bottom: Array) -> None:
    """The first and last pixel row that each piece may touch. One that is culled or out of sight gets none."""
    for n in range(len(pieces)):
        a, b, c = pieces[n, 0], pieces[n, 1], pieces[n, 2]
        ax, ay, bx, by, cx, cy = screen[a, 0], screen[a, 1], screen[b, 0], screen[b, 1], screen[c, 0], screen[c, 1]
        clockwise = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        top[n], bottom[n] = min(ay, by, cy) >> SUBPIXEL_BITS, max(ay, by, cy) >> SUBPIXEL_BITS
        if clockwise == 0 or (clockwise > 0 and faces[n] > 0) or (clockwise < 0 and faces[n] < 0):
            bottom[n] = -1
        if max(ax, bx, cx) < 0 or min(ax, bx, cx) > width * SUBPIXELS:
            bottom[n] = -1


@kernel(
    "UniTuple(i8, 2)(i4[:, ::1], i4[:, ::1], i4[::1], i8[::1], f8[:, ::1], i4[:, ::1], f8[::1], UniTuple(f8, 3),"
    "UniTuple(i8, 5), f8[::1], i4[::1], i8[::1], f8[::1])"
)
def rasterize(
    screen: Array,
    pieces: Array,
    triangle_of: Array,
    chosen: Array,
    clip: Array,
    vertices: Array,
    depth_offset: Array,
    depth_rules: Triple,
    grid: Grid,
    nearest: Array,
    triangles: Array,
    pixels: Array,
    depths: Array,
) -> tuple[int, int]:
    """Draws the chosen pieces onto the grid, where `nearest` holds each pixel's depth so far.

    If `pixels` is empty they are opaque: `nearest` and `triangles` are updated, pixel by pixel. Otherwise the samples
    that are not hidden are listed in the last three arrays until those are full. Returns how many pieces and samples.
    """
    width, first_row, rows, offset_x, offset_y = grid
    tolerance, offset_by_depth, offset_flat = depth_rules
    listed = 0
    for done in range(len(chosen)):
        piece = chosen[done]
        a, b, c = pieces[piece, 0], pieces[piece, 1], pieces[piece, 2]
        ax, ay = screen[a, 0] - offset_x, screen[a, 1] - offset_y
        bx, by = screen[b, 0] - offset_x, screen[b, 1] - offset_y
        cx, cy = screen[c, 0] - offset_x, screen[c, 1] - offset_y
        # Negating before and after the shift rounds up.
        left = max(-(-min(ax, bx, cx) >> SUBPIXEL_BITS), 0)
        right = min(max(ax, bx, cx) >> SUBPIXEL_BITS, width - 1)
        top = max(-(-min(ay, by, cy) >> SUBPIXEL_BITS), first_row)
        bottom = min(max(ay, by, cy) >> SUBPIXEL_BITS, first_row + rows - 1)
        if left > right or top > bottom:
            continue
        if len(pixels) > 0 and listed + (right - left + 1) * (bottom - top + 1) > len(pixels):
            return done, listed
        if (bx - ax) * (cy - ay) < (by - ay) * (cx - ax):
            bx, by, cx, cy = cx, cy, bx, by
        e0, e0_x, e0_y = _edge(ax, ay, bx, by, left * SUBPIXELS, top * SUBPIXELS)
        e1, e1_x, e1_y = _edge(bx, by, cx, cy, left * SUBPIXELS, top * SUBPIXELS)
        e2, e2_x, e2_y = _edge(cx, cy, ax, ay, left * SUBPIXELS, top * SUBPIXELS)

        triangle = triangle_of[piece]
        a, b, c = vertices[triangle, 0], vertices[triangle, 1], vertices[triangle, 2]
        x, y = left + offset_x / SUBPIXELS, top + offset_y / SUBPIXELS
        wa, wa_x, wa_y = _weight_plane(clip, b, c, x, y)
        wb, wb_x, wb_y = _weight_plane(clip, c, a, x, y)
        wc, wc_x, wc_y = _weight_plane(clip, a, b, x, y)
        za, zb, zc = clip[a, 3], clip[b, 3], clip[c, 3]
        least, most = min(za, zb, zc), max(za, zb, zc)
        for j in range(bottom - top + 1):
            entered = False
            for i in range(right - left + 1):
                # The bitwise or is negative if any of the three is, and takes one branch.
                if (e0 + i * e0_x + j * e0_y) | (e1 + i * e1_x + j * e1_y) | (e2 + i * e2_x + j * e2_y) < 0:
                    if entered:
                        break
                    continue
                entered = True
                u, v, w = wa + i * wa_x + j * wa_y, wb + i * wb_x + j * wb_y, wc + i * wc_x + j * wc_y
                depth = za + (v * (zb - za) + w * (zc - za)) / (u + v + w)
                if not least <= depth <= most:  # snapping can put a sample just outside a steep triangle
                    depth = least if depth < least else most
                depth -= depth_offset[triangle] * (depth * offset_by_depth + offset_flat)
                pixel = (top + j - first_row) * width + left + i
                if depth <= nearest[pixel] + tolerance:
                    if len(pixels):
                        triangles[listed], pixels[listed], depths[listed] = triangle, pixel, depth
                        listed += 1
                    else:
                        triangles[pixel], nearest[pixel] = triangle, depth
    return len(chosen), listed


@kernel("void(f8[:, ::1], i4[:, ::1], i4[::1], i8[::1], UniTuple(i8, 5), f8[:, :, ::1])")
def find_barycentrics(
    clip: Array, vertices: Array, triangles: Array, pixels: Array, grid: Grid, weights: Array
) -> None:
    """Perspective-correct `weights[sample, 0, corner]`, with their change per pixel in x and y in 1 and 2."""
    width, first_row, _, offset_x, offset_y = grid
    for n in range(len(pixels)):
        a, b, c = vertices[triangles[n], 0], vertices[triangles[n], 1], vertices[triangles[n], 2]
        row = int((pixels[n] + 0.5) / width)
        x, y = pixels[n] - row * width + offset_x / SUBPIXELS, first_row + row + offset_y / SUBPIXELS
        planes = _weight_plane(clip, b, c, x, y), _weight_plane(clip, c, a, x, y), _weight_plane(clip, a, b, x, y)
        scale = 1 / (planes[0][0] + planes[1][0] + planes[2][0])
        sum_x, sum_y = planes[0][1] + planes[1][1] + planes[2][1], planes[0][2] + planes[1][2] + planes[2][2]
        total = 0.0
        for corner in range(3):
            value, by_x, by_y = planes[corner]
            weight = value * scale
            weights[n, 1, corner] = (by_x - weight * sum_x) * scale
            weights[n, 2, corner] = (by_y - weight * sum_y) * scale
            weights[n, 0, corner] = min(weight, 1.0) if weight > 0 else 1e-300  # their total must not be 0
            total += weights[n, 0, corner]
        for corner in range(3):
            weights[n, 0, corner] /= total
