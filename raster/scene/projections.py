"""The formulas that give texture coordinates: anchors, tack points, and the reflection sphere."""

import numpy as np

from ...geometry.vectors import dot, length, unit
from ...schema.base import Array
from ...schema.mapping import ImageAnchor
from ...schema.pex.textures import TextureMatrix


def _along(points: Array, origin: Array, u: Array, v: Array) -> Array:
    """How many u and how many v lead from the origin to the foot of each point. NaN if they span no plane."""
    du, dv = dot(points - origin, u), dot(points - origin, v)
    uu, uv, vv = dot(u, u), dot(u, v), dot(v, v)
    determinant = uu * vv - uv**2
    scale = 1 / determinant if determinant > 1e-12 * uu * vv else np.nan
    result: Array = np.stack([du * vv - dv * uv, dv * uu - du * uv], axis=1) * scale
    return result


def planar(anchor: ImageAnchor, points: Array) -> Array:
    lower_left, upper_left, upper_right = np.array(anchor.locations)
    return _along(points, lower_left, upper_right - upper_left, upper_left - lower_left)


def in_anchor_frame(anchor: ImageAnchor, points: Array) -> Array:
    """Towards the seam, a quarter turn on, and up the axis, in lengths of the axis. This part is linear."""
    centre, top, seam = np.array(anchor.locations)
    axis, to_seam = unit(top - centre), unit(seam - centre)
    across = np.cross(axis, to_seam)
    result: Array = (points - centre) @ np.array([to_seam, across, axis]).T
    return result / (length(top - centre) if across.any() else np.nan)


def wrapped_around(projection: str, x: Array, y: Array, z: Array) -> tuple[Array, Array]:
    """From the anchor's frame to s and t. This part is not linear, so it is worked out for each pixel."""
    s = np.arctan2(y, x) / (2 * np.pi) % 1
    if projection == "cylindrical":
        return s, 0.5 + z / 2
    return s, 0.5 + np.arctan2(z, np.hypot(x, y)) / np.pi


def from_tack_points(tacks: Array, coordinates: Array, points: Array, anchored: tuple[Array, Array] | None) -> Array:
    """`anchored` is what the planar anchor gives for the tack points and for the points; fewer than three need it."""
    second = int(length(tacks - tacks[0]).argmax())
    third = int(length(np.cross(tacks - tacks[0], tacks[second] - tacks[0])).argmax())
    shares = _along(points, tacks[0], tacks[second] - tacks[0], tacks[third] - tacks[0])
    result: Array = coordinates[0] + shares @ (coordinates[[second, third]] - coordinates[0])
    if anchored is None or not np.isnan(shares).all():
        return result
    # As complex numbers, so that a turn is a product.
    at_tacks, at_points, pinned = (pairs @ np.array([1, 1j]) for pairs in (*anchored, coordinates))
    rotation = (pinned[second] - pinned[0]) * np.conj(at_tacks[second] - at_tacks[0])
    turn = np.exp(1j * np.angle(rotation + 0))  # adding 0 clears a negative zero, whose angle is half a turn
    placed = pinned[0] + (at_points - at_tacks[0]) * turn
    return np.stack([placed.real, placed.imag], axis=1)


def reflection_sphere(incident: Array, normal: Array, matrix: TextureMatrix | None) -> Array:
    reflected = incident - 2 * dot(normal, incident)[:, None] * normal
    if matrix:
        reflected = reflected @ np.reshape(matrix.values, (4, 4))[:3, :3].T
    x, y, z = unit(reflected).T
    longitude, latitude = np.arctan2(x, z), np.arcsin(np.clip(y, -1, 1))
    return np.stack([0.5 + longitude / (2 * np.pi), 0.5 + latitude / np.pi, 0 * x], axis=1)


def oriented(coordinates: Array, matrix: TextureMatrix | None) -> Array:
    if matrix is None:
        return coordinates
    values = np.reshape(matrix.values, (4, 4))
    moved = coordinates @ values[:, :3].T + values[:, 3]
    result: Array = moved[:, :3] / moved[:, 3:]
    return result
