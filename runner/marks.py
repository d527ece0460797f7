"""Which parts of a scene its findings are about, for a preview to paint."""

from collections.abc import Iterable

import numpy as np

from ..raster.diagnostics import ERROR, NOTE, WARNING, Marks
from ..rules import RULES
from ..rules.subject import Subject
from ..schema.faults import Place
from ..schema.scene import Scene

_GRAVITY = {"note": NOTE, "warning": WARNING, "error": ERROR}


class Marker:
    def __init__(self, rules: Iterable[str]) -> None:
        self._rules = sorted((RULES[name] for name in rules), key=lambda rule: _GRAVITY[rule.severity])
        self.found_any = False

    def marks_of(self, scene: Scene) -> Marks:
        # An inherited image is reported in the file that owns it, but it is drawn here.
        own = scene.model_copy(update={"source": scene.source.model_copy(update={"inherited": {}})})
        subject, marks = Subject(own), Marks(np.zeros(len(scene.primitives), np.int8))
        for rule in self._rules:  # the gravest last
            gravity = _GRAVITY[rule.severity]
            for fault in rule.check(subject):
                if fault.primitives is not None:
                    marks.rows[fault.primitives] = gravity
                for place in fault.places:
                    _mark_place(scene, marks, place, gravity)
        self.found_any |= bool(marks.rows.any() or marks.nodes or marks.images.keys() & subject.used_image_ids)
        return marks


def _mark_place(scene: Scene, marks: Marks, place: Place, gravity: int) -> None:
    if place.image is not None:
        marks.images[place.image] = gravity
    elif place.node is not None and place.label:
        primitives = scene.primitives
        rows = np.flatnonzero((primitives.node == place.node) & (primitives.position <= (place.position or 0)))
        marks.rows[rows[-1:]] = gravity  # the place lies within the primitive that starts last before it
    elif place.node is not None:
        marks.nodes[place.node] = gravity
