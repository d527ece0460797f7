"""Drawing some rows of the picture with one sample in each pixel.

Opaque triangles are resolved first, so that only the nearest is shaded. What is left in front of them is shaded,
sorted sample by sample and blended from the back.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from .camera import DEPTH
from .coverage import SUBPIXELS, find_barycentrics
from .fragments import Fragments, interpolate
from .jit import kernel
from .screen import Screen
from .shading import shade
from .strokes import Lines, Points, StrokeSamples, Window

_SORTED_AT_ONCE = 2**19
_OPAQUE = 0.9999
_STEP = 50  # times the depth tolerance: wide beside rounding errors


class _Overlay(NamedTuple):
    """Shaded samples of translucent triangles, lines or points, which wait to be blended."""

    pixel: Array
    depth: Array
    polygon: Array
    colour: Array


@kernel("void(i8[::1], i8[::1], f8[::1], f4[:, ::1], f8, f8[::1], f4[:, ::1])")
def _blend(
    order: Array, pixels: Array, depths: Array, colours: Array, tolerance: float, nearest: Array, picture: Array
) -> None:
    for n in order:
        pixel, alpha = pixels[n], colours[3, n]
        if depths[n] <= nearest[pixel] + tolerance:
            for channel in range(3):
                picture[channel, pixel] += (colours[channel, n] - picture[channel, pixel]) * alpha
            picture[3, pixel] += (1 - picture[3, pixel]) * alpha
            if alpha > _OPAQUE:
                nearest[pixel] = depths[n]


class Band:
    def __init__(self, screen: Screen, first_row: int, rows: int) -> None:
        self._screen, self._first_row, self._rows, self._width = screen, first_row, rows, screen.camera.size[0]
        touching = screen.pieces_in(first_row, rows)
        translucent = screen.translucent[touching]
        self._opaque, self._translucent = touching[~translucent], touching[translucent]
        depth = screen.clip[screen.mesh.triangle_vertices[screen.triangle_of[self._translucent]], DEPTH].sum(axis=1)
        self._translucent = self._translucent[np.argsort(-depth, kind="stable")]

    def draw(self, offset: tuple[int, int]) -> Array:
        """Rows of red, green, blue and alpha, premultiplied. `offset` places the sample in its pixel, in subpixels."""
        count = self._width * self._rows
        self._grid = (self._width, self._first_row, self._rows, *offset)
        self._front_triangle, self._nearest = self._screen.front(self._opaque, self._grid)
        pixels = np.flatnonzero(self._front_triangle >= 0)
        colours = shade(self._screen.context, self._fragments(self._front_triangle[pixels], pixels))
        colours[3] = 1
        picture = colours
        if len(pixels) < count:
            picture = np.zeros((4, count), np.float32)
            picture[:, pixels] = colours

        waiting: list[_Overlay] = []
        for overlay in chain(self._translucent_overlays(), self._stroke_overlays(offset)):
            waiting.append(overlay)
            if sum(len(each.pixel) for each in waiting) > _SORTED_AT_ONCE:
                self._blend_overlays(picture, waiting)
                waiting = []
        if waiting:
            self._blend_overlays(picture, waiting)
        return picture

    def _fragments(self, triangles: Array, pixels: Array) -> Fragments:
        mesh, weights = self._screen.mesh, np.empty((len(pixels), 3, 3))
        find_barycentrics(self._screen.clip, mesh.triangle_vertices, triangles, pixels, self._grid, weights)
        on_picture = pixels + self._first_row * self._width
        return Fragments(mesh, mesh.triangles, mesh.triangle_polygon, triangles, on_picture, weights)

    def _overlay(self, fragments: Fragments, pixels: Array, depths: Array) -> _Overlay:
        colours = shade(self._screen.context, fragments)
        seen = np.flatnonzero(colours[3])
        return _Overlay(pixels[seen], depths[seen], fragments.polygon[seen], colours.take(seen, axis=1))

    def _translucent_overlays(self) -> Iterator[_Overlay]:
        for triangles, pixels, depths in self._screen.samples_in_front(self._translucent, self._grid, self._nearest):
            yield self._overlay(self._fragments(triangles, pixels), pixels, depths)

    def _stroke_overlays(self, offset: tuple[int, int]) -> Iterator[_Overlay]:
        window = Window(self._width, self._first_row, self._rows, (offset[0] / SUBPIXELS, offset[1] / SUBPIXELS))
        for strokes in self._screen.strokes:
            for samples in strokes.samples(window):
                yield self._stroke_overlay(strokes, samples)

    def _stroke_overlay(self, strokes: Lines | Points, samples: StrokeSamples) -> _Overlay:
        screen, mesh, polygon = self._screen, self._screen.mesh, strokes.polygon[samples.element]
        depth = samples.depth - screen.polygon_depth_offset[polygon] * (
            samples.depth if screen.camera.perspective else 1
        )
        depth[mesh.of_shader("shows_through", polygon)] = 0
        # A sample lies beside its line, where a surface that the line is on may be nearer by its slope.
        excess = depth - self._nearest[samples.pixel] - screen.camera.depth_tolerance
        behind = np.flatnonzero((excess > 0) & (self._front_triangle[samples.pixel] >= 0))
        under = self._fragments(self._front_triangle[samples.pixel[behind]], samples.pixel[behind])
        slopes = interpolate(screen.clip, mesh.triangle_vertices, under.element, under.weights)[:, 1:, DEPTH]
        excess[behind] -= np.abs(slopes).sum(axis=1) * samples.reach[behind]
        seen = np.flatnonzero(excess <= 0)
        pixels, weights = samples.pixel[seen], np.zeros((len(seen), 3, 3))
        weights[:, 0, 0], weights[:, 0, 1] = 1 - samples.along[seen], samples.along[seen]
        element, on_picture = samples.element[seen].astype(np.int32), pixels + self._first_row * self._width
        fragments = Fragments(mesh, strokes.corners, strokes.polygon, element, on_picture, weights)
        return self._overlay(fragments, pixels, np.minimum(depth[seen], self._nearest[pixels]))

    def _blend_overlays(self, picture: Array, overlays: list[_Overlay]) -> None:
        pixel, depth, polygon, colour = (np.concatenate(column, axis=-1) for column in zip(*overlays, strict=True))
        step = self._screen.camera.depth_tolerance * _STEP
        # Depths are sorted in steps, so that in one plane the later polygon comes out on top.
        order = np.lexsort((polygon, np.rint(-depth / step)))
        _blend(order, pixel, depth, colour, step, self._nearest, picture)
