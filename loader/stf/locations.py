"""Every location of a transmittal as x, y and z."""

import numpy as np

from ...schema.base import Array, Vector
from .classes import LOCATION, NAMES
from .frames import Frames
from .objects import Objects

_GEODETIC = ("CD", "PD")
_CARTESIAN = ("LSR", "LTSE", "LCE", "CC", "EC", "LCC", "M", "OMS", "PS", "TM")
_EQUATORIAL_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.694_379_990_14e-3  # WGS 84


class Locations:
    def __init__(self, objects: Objects, frames: Frames) -> None:
        self.ids = np.flatnonzero(LOCATION[objects.code])
        self.points = np.zeros((len(self.ids), 3))
        self.beyond_pole = np.zeros(len(self.ids), bool)
        codes, geodetic = objects.code[self.ids], np.zeros(len(self.ids), bool)
        units = np.array([frame.radians_per_unit for frame in frames.all])
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            rows = np.flatnonzero(codes == code)
            ids, prefix, count = self.ids[rows], NAMES[code].split()[0], 3 if "3D" in NAMES[code] else 2
            with objects.columns(ids) as fields:
                self.points[rows, :count] = fields.f64s(count)
            if prefix in _GEODETIC:
                self.points[rows, :2] *= units[frames.number[ids], None]
                geodetic[rows] = True
            elif prefix not in _CARTESIAN:
                self.points[rows] = _from_polar(prefix, count, self.points[rows], units[frames.number[ids]])
                message = f"locations in {prefix} frames are placed only roughly, as plain polar coordinates"
                objects.pass_over(message, ids[objects.reached[ids]][:1])
        self.beyond_pole[geodetic] = np.abs(self.points[geodetic, 1]) > np.pi / 2 + 1e-9
        self.points[geodetic] = _flattened(self.points[geodetic], ~self.beyond_pole[geodetic])

    def rows(self, ids: Array | list[int]) -> Array:
        return np.searchsorted(self.ids, ids)

    def vectors(self, ids: list[int]) -> list[Vector]:
        return [(x, y, z) for x, y, z in self.points[self.rows(ids)].tolist()]


def _flattened(points: Array, valid: Array) -> Array:
    """Metres east and north of the middle of all the points, at the scale that holds there.

    The map is linear, so what an anchor or a polygon spans in longitude and latitude keeps its proportions.
    """
    valid = valid & np.isfinite(points).all(axis=1)
    if not valid.any():
        return points
    longitude, latitude, height = points.T
    if np.ptp(longitude[valid]) > np.pi > np.ptp(longitude[valid] % (2 * np.pi)):  # across the 180th meridian
        longitude = longitude % (2 * np.pi)
    east, north = ((angle[valid].min() + angle[valid].max()) / 2 for angle in (longitude, latitude))
    flattening = 1 - _ECCENTRICITY_SQUARED * np.sin(north) ** 2
    along_parallel = _EQUATORIAL_RADIUS / flattening**0.5 * np.cos(north)
    along_meridian = _EQUATORIAL_RADIUS * (1 - _ECCENTRICITY_SQUARED) / flattening**1.5
    return np.column_stack([(longitude - east) * along_parallel, (latitude - north) * along_meridian, height])


def _from_polar(prefix: str, count: int, values: Array, radians_per_unit: Array) -> Array:
    first, second, third = values.T
    around = first * radians_per_unit
    if prefix in ("LSA", "LTSAS"):  # an azimuth runs clockwise from the second axis
        around = np.pi / 2 - around
    if prefix in ("LSA", "LSP", "LTSC"):
        radius, height = second, third
    else:
        elevation, distance = second * radians_per_unit, third if count == 3 else 1.0
        radius, height = distance * np.cos(elevation), distance * np.sin(elevation)
    return np.column_stack([radius * np.cos(around), radius * np.sin(around), height])
