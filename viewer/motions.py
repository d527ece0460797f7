"""Which motions of a DOF get a slider, and over what range."""

import math
from typing import NamedTuple, get_args

from ..schema.nodes import DegreeOfFreedom, Motion, MotionKind

_TURNS = ("yaw", "pitch", "roll")
_WIDEST = 1e9  # a range beyond this stands for "no limit", or is damage
_STEPS = 200  # at least


class Slider(NamedTuple):
    kind: str
    low: float
    high: float
    current: float

    @property
    def step(self) -> float:
        return float(10 ** math.floor(math.log10((self.high - self.low) / _STEPS)))


def all_motions(dof: DegreeOfFreedom) -> list[Motion]:
    stated = {motion.kind: motion for motion in dof.motions}
    at_rest = (Motion(kind=kind, current=float(kind.startswith("scale"))) for kind in get_args(MotionKind))
    return [stated.get(motion.kind, motion) for motion in at_rest]


def sliders(dof: DegreeOfFreedom) -> list[Slider]:
    """One for each motion that has a range. A DOF with no range at all can turn freely, where no limit forbids it."""
    motions = [motion for motion in all_motions(dof) if math.isfinite(motion.current)]
    found = [Slider(m.kind, m.min, m.max, m.current) for m in motions if 1 / _WIDEST < m.max - m.min < _WIDEST]
    return found or [Slider(m.kind, -180, 180, m.current) for m in motions if m.kind in _TURNS and not m.limited]
