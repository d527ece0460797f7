"""Longitudes and latitudes, in radians, as metres east and north of the middle of the data."""

from typing import NamedTuple

import numpy as np

from ...schema.base import Array

_EQUATORIAL_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.694_379_990_14e-3  # WGS 84
_TURN, _ROUNDING = 2 * np.pi, 1e-9


def is_beyond_pole(latitude: Array) -> Array:
    beyond: Array = np.abs(latitude) > np.pi / 2 + _ROUNDING
    return beyond


def _cross_the_antimeridian(longitude: Array) -> bool:
    """Those that lie only on it span the whole world."""
    return bool(np.ptp(longitude) > np.pi and _ROUNDING < np.ptp(longitude % _TURN) < np.pi)


class MapProjection(NamedTuple):
    """The map is linear, so what an anchor or a polygon spans in longitude and latitude keeps its proportions."""

    longitude: float  # of the middle, whose scale holds everywhere
    latitude: float
    width: float
    crosses_antimeridian: bool

    def flattened(self, points: Array) -> Array:
        return self._metres(points[:, 0] % _TURN if self.crosses_antimeridian else points[:, 0], points)

    def flattened_anchor(self, points: Array) -> Array:
        """An image may be far larger than the data, so its corners are brought near to the data together."""
        longitude = points[:, 0]
        if _cross_the_antimeridian(longitude):
            short_way = self._brought_near(longitude % _TURN)
            if short_way.min() - self.width / 2 <= self.longitude <= short_way.max() + self.width / 2:
                return self._metres(short_way, points)
        return self._metres(self._brought_near(longitude), points)

    def _brought_near(self, longitude: Array) -> Array:
        middle = (longitude.min() + longitude.max()) / 2
        near: Array = longitude - _TURN * np.round((middle - self.longitude) / _TURN)
        return near

    def _metres(self, longitude: Array, points: Array) -> Array:
        flattening = 1 - _ECCENTRICITY_SQUARED * np.sin(self.latitude) ** 2
        east = (longitude - self.longitude) * (_EQUATORIAL_RADIUS / flattening**0.5 * np.cos(self.latitude))
        north = (points[:, 1] - self.latitude) * (_EQUATORIAL_RADIUS * (1 - _ECCENTRICITY_SQUARED) / flattening**1.5)
        return np.column_stack([east, north, points[:, 2]])


def projection_for(points: Array) -> MapProjection | None:
    """None if no point is on the globe."""
    on_globe = np.isfinite(points).all(axis=1) & ~is_beyond_pole(points[:, 1])
    longitude, latitude, _ = points[on_globe].T
    if not len(longitude):
        return None
    crosses = _cross_the_antimeridian(longitude)
    if crosses:
        longitude = longitude % _TURN
    east, north = (float(angle.min() + angle.max()) / 2 for angle in (longitude, latitude))
    return MapProjection(east, north, float(np.ptp(longitude)), crosses)
