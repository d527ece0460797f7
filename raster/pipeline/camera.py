"""Cameras, and placing one so that it frames a scene."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.vectors import length, unit
from ...schema.base import Array
from ..options import OptionError, Options

X, Y, W, DEPTH = range(4)  # the columns of clip coordinates; the pixel is (X / W, Y / W), with y downwards

_LOOKS_ALONG = {"iso": (-1, 1, -1), "top": (0, 0, -1), "front": (0, 1, 0), "side": (-1, 0, 0)}
_DEFAULT_FOV = 30.0
_MARGIN = 1.08
_NEAR = 1e-7  # of the distance to the scene's far end; depths are 64-bit, so it can be this close
_SAME_DEPTH = 1e-10  # of that distance
_ROUNDING = 1e-14  # of the distance from the origin


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]
    eye: Array
    axes: Array  # rows: right, up, forward
    perspective: bool
    scale: float  # pixels per unit; in perspective, at depth 1
    reach: float  # no point of the scene is farther from the eye
    cut: float = 0.0  # what is nearer than this is cut away

    @property
    def near(self) -> float:
        return max(self.reach * _NEAR if self.perspective else 0.0, self.cut)

    @property
    def depth_tolerance(self) -> float:
        """Depths closer than this differ only by rounding, so drawing order decides."""
        return self.reach * _SAME_DEPTH + float(length(self.eye)) * _ROUNDING

    @property
    def depth_rules(self) -> tuple[float, float, float]:
        """The tolerance, and how far a depth offset counts by the depth and by itself."""
        return (self.depth_tolerance, 1.0, 0.0) if self.perspective else (self.depth_tolerance, 0.0, 1.0)

    @property
    def projection(self) -> tuple[Array, Array]:
        """The 4 by 3 matrix from a point's offset from the eye to clip coordinates, and what is then added."""
        right, up, forward = self.axes
        matrix, shift = np.array([right * self.scale, up * -self.scale, forward * 0, forward]), np.zeros(4)
        centre = np.array([self.size[0] / 2, self.size[1] / 2, 1, 0])
        if self.perspective:
            matrix += centre[:, None] * forward
        else:
            shift = centre
        return matrix, shift

    def project(self, world: Array) -> Array:
        matrix, shift = self.projection
        clip: Array = np.einsum("nk,ck->nc", world - self.eye, matrix) + shift
        return clip

    def pixels(self, world: Array) -> Array:
        """The x and y of each point in the picture; NaN for one behind the eye."""
        clip = self.project(world)
        result: Array = np.where(clip[:, [DEPTH]] > self.near, clip[:, :2] / clip[:, [W]], np.nan)
        return result

    def reaching(self, points: Array) -> "Camera":
        """For a scene of which it frames only a part."""
        low, high = points.min(axis=0), points.max(axis=0)
        return replace(self, reach=max(self.reach, float(length(self.eye - (low + high) / 2) + length(high - low) / 2)))

    def towards_eye(self, world: Array) -> Array:
        return unit(self.eye - world) if self.perspective else np.broadcast_to(-self.axes[2], world.shape)


def _axes(forward: Array, up: Array | None) -> Array:
    forward = unit(forward)
    if not forward.any():
        raise OptionError("eye: it is the same point as the target")
    candidates = np.array([(0, 0, 1.0), (0, 1, 0)]) if up is None else [unit(up)]
    for candidate in candidates:
        right = np.cross(forward, candidate)
        if length(right) > 1e-9:
            return np.array([unit(right), np.cross(unit(right), forward), forward])
    raise OptionError("up: it must point across the line of sight")


def aim(options: Options, points: Array, direction: Array | None = None) -> Camera:
    """What the options leave open is chosen so that all the points are in the picture. `direction` beats the view's."""
    points = points if len(points) else np.zeros((1, 3))
    low, high = points.min(axis=0), points.max(axis=0)
    centre, diagonal = (low + high) / 2, float(length(high - low)) or 1.0
    target = centre if options.target is None else np.array(options.target)
    view = options.view or "iso"
    forward = np.array(_LOOKS_ALONG[view], float) if options.eye is None else target - options.eye
    axes = _axes(forward if direction is None else direction, None if options.up is None else np.array(options.up))
    perspective = options.ortho is None and (options.fov is not None or view == "iso")
    half = np.array(options.size) / 2

    fov = options.fov or _DEFAULT_FOV
    scale = half[0] * 2 / options.ortho if options.ortho else half[1] / _tan_half(fov)
    if options.eye is None:
        seen = axes @ (points - target).T
        slopes = half / scale / _MARGIN if perspective else np.zeros(2)
        # How far the sides of the view must stand from the target to hold every point.
        ahead, behind = ((sign * seen[:2] - slopes[:, None] * seen[2]).max(axis=1) for sign in (1, -1))
        if options.target is not None:
            ahead = behind = np.maximum(ahead, behind)
        spread, back = (ahead + behind) / 2, diagonal / 10 - seen[2].min()
        if perspective:
            back = max(back, (spread / slopes).max())
        elif options.ortho is None:
            scale = (half / np.maximum(spread, diagonal / 1000)).min() / _MARGIN
        eye = target + np.array([*(ahead - behind) / 2, -back]) @ axes
    else:
        eye = np.array(options.eye)
    reach = float(length(eye - centre)) + diagonal / 2
    return Camera(options.size, eye, axes, perspective, float(scale), reach)


def _tan_half(degrees: float) -> float:
    return math.tan(math.radians(degrees) / 2)
