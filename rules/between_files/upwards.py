"""Which way is up. A file cannot always tell, so it offers the ways that it may be meant, and its database chooses."""

from collections.abc import Callable

import numpy as np

from ...geometry.polygon_batch import dot, length, unit
from ...schema.base import Array

Up = Callable[[Array], Array]  # from points in metres to unit vectors, both (axis, point)

_EARTH_RADII = 6.33e6, 6.40e6  # metres, from the deepest sea to above the highest peak
_ABOVE_ANY_MAP = 20_000  # metres; a projected map may be as far from its origin, but not so high
_, _Y, _Z = np.eye(3)[:, :, None]


def _is_at_earth_radius(points: Array) -> Array:
    radius = length(points)
    result: Array = (_EARTH_RADII[0] < radius) & (radius < _EARTH_RADII[1])
    return result


def geocentric_up(points: Array) -> Array:
    return np.where(_is_at_earth_radius(points), unit(points), _Z)


def usual_up(points: Array) -> Array:
    """Along z, unless the points can only be geocentric."""
    return np.where(np.abs(points[2]) > _ABOVE_ANY_MAP, geocentric_up(points), _Z)


def y_up(points: Array) -> Array:
    return np.repeat(_Y, points.shape[1], axis=1)


UPS: tuple[Up, ...] = usual_up, geocentric_up, y_up


def are_upright(way: Array, placement: Array, centre: Array, area: Array) -> Array:
    """Marks the borders of each placement whose way, an index into `UPS`, leaves the most ground facing the sky."""

    def facing(up: Up) -> Array:
        table = np.zeros((len(UPS), placement.max(initial=0) + 1))
        np.add.at(table, (way, placement), dot(area, up(centre)))
        return table

    # Near the equator, only the lie of the ground as a whole tells geocentric coordinates from a map's.
    areas = max(facing(usual_up), facing(geocentric_up), key=lambda table: table.max(axis=0).sum())
    # Rounding must not choose between ways that all lie on their side.
    whole = np.bincount(placement, length(area), minlength=areas.shape[1])
    areas[0] = np.maximum(areas[0], 0) + whole / 100
    result: Array = way == areas.argmax(axis=0)[placement]
    return result


def level_axes(up: Array) -> Array:
    """The two axes that are nearest to level."""
    return np.delete(np.arange(3), np.abs(up).argmax() if up.any() else 2)
