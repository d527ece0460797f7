"""The nodes of the Geometry and Feature trees. They name their children by index into `Scene.nodes`."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from .appearance import PLAIN, Appearance
from .base import Array, Vector
from .files import FileReference
from .frozen import Frozen
from .mapping import TextureCoordinateTable

Library = Literal[
    "images", "materials", "colours", "light-point-styles", "light-point-animations", "light-sources", "shaders"
]
MotionKind = Literal[
    "translate-x", "translate-y", "translate-z", "pitch", "roll", "yaw", "scale-x", "scale-y", "scale-z"
]
_UNSET_POINT = (-1e8, -1e8, -1e8)  # what some OpenFlight editors store for a frame that was never placed


class Transform(Frozen):
    """A matrix, row by row, for row vectors. With `copies` n, the node stands at identity, M, M^2 ... M^n."""

    matrix: Annotated[tuple[float, ...], Field(min_length=16, max_length=16)]
    copies: int = 0


class LevelOfDetail(Frozen):
    near: float = 0.0
    far: float = float("inf")
    centre: Vector = (0.0, 0.0, 0.0)
    transition: float = 0.0
    significant_size: float = 0.0
    additive: bool = False


class SwitchMask(Frozen):
    name: str = ""
    show: tuple[int, ...] = ()  # children, counted from 0


class Switch(Frozen):
    current: int = 0
    masks: tuple[SwitchMask, ...] = ()


class Motion(Frozen):
    kind: MotionKind
    current: float
    min: float = 0.0
    max: float = 0.0
    step: float = 0.0
    limited: bool = False


class DegreeOfFreedom(Frozen):
    origin: Vector = (0.0, 0.0, 0.0)
    x_axis_point: Vector = (1.0, 0.0, 0.0)
    xy_plane_point: Vector = (0.0, 1.0, 0.0)
    motions: tuple[Motion, ...] = ()

    @property
    def limits(self) -> dict[MotionKind, tuple[float, float]]:
        """The least and greatest value of each motion that is limited."""
        return {motion.kind: (motion.min, motion.max) for motion in self.motions if motion.limited}

    @property
    def frame(self) -> Array:
        """4 x 4: its rows are the unit x, y and z axes, and the origin."""
        frame = np.eye(4)
        x = np.subtract(self.x_axis_point, self.origin)
        z = np.cross(x, np.subtract(self.xy_plane_point, self.origin))
        is_unset = _UNSET_POINT in (self.origin, self.x_axis_point, self.xy_plane_point)
        if is_unset or not np.linalg.norm(z) > 0:  # runtimes then use the parent's frame
            return frame
        frame[:3, :3] = [axis / np.linalg.norm(axis) for axis in (x, np.cross(z, x), z)]
        frame[3, :3] = self.origin
        return frame


class Animation(Frozen):
    """Each child is one frame."""

    direction: Literal["forward", "backward"] = "forward"
    swing: bool = False
    loops: int = 0
    seconds: float = 0.0
    last_frame_seconds: float = 0.0


class LightPointSystem(Frozen):
    intensity: float = 1.0
    state: Literal["on", "off", "random"] = "on"
    enabled: bool = True


class Node(Frozen):
    name: str = ""
    comment: str = ""
    children: tuple[int, ...] = ()
    appearance: Appearance = PLAIN
    transform: Transform | None = None
    position: int | None = None  # byte offset or line, as `Source.unit` says
    length: int | None = None

    @property
    def label(self) -> str:
        """What a path calls it; nothing, for a group without a name."""
        return self.name


class Geometry(Node):
    """A group. Under a switch or an animation every child is a node, so that children can be counted."""

    lod: LevelOfDetail | None = None
    switch: Switch | None = None
    dof: DegreeOfFreedom | None = None
    animation: Animation | None = None
    light_system: LightPointSystem | None = None
    tables: tuple[TextureCoordinateTable, ...] = ()


class Feature(Node):
    kind: Literal["areal", "linear", "point"] | None = None
    locations: tuple[Vector, ...] = ()
    lod: LevelOfDetail | None = None

    @property
    def label(self) -> str:
        return self.name or (f"{self.kind} feature" if self.kind else "")


class Model(Node):
    """A subtree that is drawn only where an Instance places it. It inherits nothing."""

    id: str

    @property
    def label(self) -> str:
        return self.name or self.id


class Instance(Node):
    """Its one child is the Model; it has none if the model is undefined."""

    model: str


class External(Node):
    file: FileReference
    node: str | None = None
    inherits: tuple[Library, ...] = ()  # the libraries that the other file takes from this one

    @property
    def label(self) -> str:
        return self.name or self.file.name
