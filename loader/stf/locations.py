"""Every location of a transmittal as x, y and z."""

import numpy as np

from ...schema.base import Array, Vector
from .classes import LOCATION, NAMES, kinds
from .frames import SpatialReferenceFrames
from .geodetic import MapProjection, is_beyond_pole, projection_for
from .objects import Objects

_GEODETIC = ("CD", "PD")
_CARTESIAN = ("LSR", "LTSE", "LCE", "CC", "EC", "LCC", "M", "OMS", "PS", "TM")
# Anchors, extents and other such locations may lie far from these, and must not set the scale of the map.
_DRAWN = kinds("Vertex", "Point", "Ellipse", "Feature Node", "Feature Edge", "World Transformation")


class Locations:
    def __init__(
        self, objects: Objects, frames: SpatialReferenceFrames, projection: MapProjection | None = None
    ) -> None:
        """With `projection`, geodetic locations are placed on the map of another transmittal."""
        self.ids = np.flatnonzero(LOCATION[objects.code])
        self.points = np.zeros((len(self.ids), 3))
        self.beyond_pole = np.zeros(len(self.ids), bool)
        codes, geodetic = objects.code[self.ids], np.zeros(len(self.ids), bool)
        units = np.array([frame.radians_per_unit for frame in frames.all])
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            rows = np.flatnonzero(codes == code)
            ids, prefix = self.ids[rows], NAMES[code].split()[0]
            count = 3 if "3D" in NAMES[code] else 2
            with objects.columns(ids) as fields:
                self.points[rows, :count] = fields.f64s(count)
            if prefix in _GEODETIC:
                self.points[rows, :2] *= units[frames.number[ids], None]
                geodetic[rows] = True
            elif prefix not in _CARTESIAN:
                self.points[rows] = _from_polar(prefix, count, self.points[rows], units[frames.number[ids]])
                message = f"locations in {prefix} frames are placed only roughly, as plain polar coordinates"
                cause = f"locations in {prefix} frames are placed only roughly, as plain polar coordinates"
                objects.skip(message, ids[objects.reached[ids]][:1], cause=cause)
        self._geodetic, self._angles = self.ids[geodetic], self.points[geodetic]
        self.beyond_pole[geodetic] = is_beyond_pole(self._angles[:, 1])
        drawn = _DRAWN[objects.code[objects.parent[self._geodetic]]]
        self.projection = projection or projection_for(self._angles[drawn]) or projection_for(self._angles)
        if self.projection:
            self.points[geodetic] = self.projection.flattened(self._angles)

    def rows(self, ids: Array | list[int]) -> Array:
        return np.searchsorted(self.ids, ids)

    def of_anchor(self, ids: list[int], planar: bool) -> Array:
        rows = np.searchsorted(self._geodetic, ids).clip(max=len(self._geodetic) - 1)
        if self.projection and len(self._geodetic) and (self._geodetic[rows] == ids).all():
            place = self.projection.flattened_anchor if planar else self.projection.placed_axes
            return place(self._angles[rows])
        points: Array = self.points[self.rows(ids)]
        return points

    def vectors(self, ids: list[int]) -> list[Vector]:
        return [(x, y, z) for x, y, z in self.points[self.rows(ids)].tolist()]


def _from_polar(prefix: str, count: int, values: Array, radians_per_unit: Array) -> Array:
    first, second, third = values.T
    around = first * radians_per_unit
    if prefix in ("LSA", "LTSAS"):  # an azimuth runs clockwise from the second axis
        around = np.pi / 2 - around
    if prefix in ("LSA", "LSP", "LTSC"):
        radius, height = second, third
    else:
        elevation = second * radians_per_unit
        distance = third if count == 3 else 1.0
        radius, height = distance * np.cos(elevation), distance * np.sin(elevation)
    return np.column_stack([radius * np.cos(around), radius * np.sin(around), height])
