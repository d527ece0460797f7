"""Which parts of a scene its findings are about, for a preview to paint."""

import os
from collections.abc import Collection

import numpy as np

from ..raster.diagnostics import ERROR, NOTE, WARNING, Marks
from ..rules.subject import Subject
from ..schema.faults import Place
from ..schema.scene import Scene
from .policy import policy_for
from .project import Project

_GRAVITY = {"note": NOTE, "warning": WARNING, "error": ERROR}


class Marker:
    def __init__(self, project: Project, only: Collection[tuple[str, str, str]] | None = None) -> None:
        """`only` gives the path, rule and cause of the findings to mark; by default, all are."""
        self._project, self._only = project, only
        self.found_any = False

    def marks_of(self, scene: Scene) -> Marks:
        path = os.path.normpath(scene.source.path)
        policy = policy_for(self._project, path)
        rules = set(policy.rules) - policy.ignored
        if self._only is not None:
            rules &= {rule for file, rule, _ in self._only if file == path}
        # An inherited image is reported in the file that owns it, but it is drawn here.
        own = scene.model_copy(update={"source": scene.source.model_copy(update={"inherited": {}})})
        subject, marks = Subject(own), Marks(np.zeros(len(scene.primitives), np.int8))
        for gravity, rule in sorted((_GRAVITY[policy.severities[rule]], rule) for rule in rules):  # the gravest last
            for fault in policy.faults(rule, subject):
                if self._only is None or (path, rule, fault.cause) in self._only:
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
