"""Longitudes and latitudes, in radians, as metres east and north of the middle of the data."""

from typing import NamedTuple

import numpy as np

from ...schema.base import Array

_EQUATORIAL_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.694_379_990_14e-3  # WGS 84
_TURN, _ROUNDING = 2 * np.pi, 1e-9
_GLOBAL_SPAN = _EQUATORIAL_RADIUS / 2  # metres; a flat map says nothing of the angles in anything larger
_NEARLY_SQUARE = np.sin(np.radians(1))


def is_beyond_pole(latitude: Array) -> Array:
    beyond: Array = np.abs(latitude) > np.pi / 2 + _ROUNDING
    return beyond


def _cross_the_antimeridian(longitude: Array) -> bool:
    """Those that lie only on it span the whole world."""
    return bool(np.ptp(longitude) > np.pi and _ROUNDING < np.ptp(longitude % _TURN) < np.pi)


def _geocentric(points: Array) -> Array:
    longitude, latitude, height = points.T
    to_axis = _EQUATORIAL_RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    from_axis = (to_axis + height) * np.cos(latitude)
    north = (to_axis * (1 - _ECCENTRICITY_SQUARED) + height) * np.sin(latitude)
    return np.column_stack([from_axis * np.cos(longitude), from_axis * np.sin(longitude), north])


def _east_north_up(points: Array, origin: Array) -> Array:
    """Metres from the origin in its tangent frame, which keeps every angle."""
    longitude, latitude, _ = origin
    east = np.array([-np.sin(longitude), np.cos(longitude), 0])
    up = np.array([np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)])
    local: Array = (_geocentric(points) - _geocentric(origin[None])) @ np.array([east, np.cross(up, east), up]).T
    return local


def _skew(points: Array) -> float:
    """The cosine of the angle at the first of three points, without its sign. 1 if two of them coincide."""
    axis, seam = points[1:] - points[0]
    lengths = np.linalg.norm(axis) * np.linalg.norm(seam)
    return float(abs(axis @ seam) / lengths) if lengths else 1.0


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

    def placed_axes(self, points: Array) -> Array:
        """The anchor of a cylinder or sphere. Where the map would bend its axes, they keep their angle on the globe."""
        on_map = self.flattened_anchor(points)
        with np.errstate(all="ignore"):  # numbers that are not finite are reported by themselves
            from_centre = _east_north_up(points, points[0])
            if not np.isfinite(from_centre).all():
                return on_map
            if np.abs(from_centre).max() > _GLOBAL_SPAN:
                return _east_north_up(points, np.array([self.longitude, self.latitude, 0]))
            is_bent = _skew(from_centre) < min(_skew(on_map), _NEARLY_SQUARE)
        return on_map[0] + from_centre if is_bent else on_map

    def _brought_near(self, longitude: Array) -> Array:
        middle = (longitude.min() + longitude.max()) / 2
        near: Array = longitude - _TURN * np.round((middle - self.longitude) / _TURN)
        return near

    def _metres(self, longitude: Array, points: Array) -> Array:
        # The radii of curvature along the parallel and the meridian both follow from this.
        w_squared = 1 - _ECCENTRICITY_SQUARED * np.sin(self.latitude) ** 2
        east = (longitude - self.longitude) * (_EQUATORIAL_RADIUS / w_squared**0.5 * np.cos(self.latitude))
        north = (points[:, 1] - self.latitude) * (_EQUATORIAL_RADIUS * (1 - _ECCENTRICITY_SQUARED) / w_squared**1.5)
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
