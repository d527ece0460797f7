"""Which parts of a scene its findings are about, for a preview to paint."""

import os
from collections.abc import Collection

import numpy as np

from ...raster.diagnostics import ERROR, NOTE, WARNING, Marks
from ...rules.engine.context import RuleContext
from ...schema.faults import Place
from ...schema.findings import Finding, fingerprint
from ...schema.scene import Scene
from ..project.names import relative_name
from ..project.policy import policy_for
from ..project.project import Project

_GRAVITY = {"note": NOTE, "warning": WARNING, "error": ERROR}


class Marker:
    def __init__(self, project: Project, only: Collection[Finding] | None = None) -> None:
        """Without `only`, every finding is marked."""
        self._project, self._only = project, only
        self._fingerprints = {finding.fingerprint for finding in only or ()}
        self.found_any = False

    def marks_of(self, scene: Scene) -> Marks:
        path = os.path.normpath(scene.source.path)
        policy, name = policy_for(self._project, path), ""
        rules = set(policy.rules)
        if self._only is not None:
            here = [each for each in self._only if os.path.realpath(each.file) == os.path.realpath(path)]
            rules &= {finding.rule for finding in here}
            name = relative_name(os.path.abspath(here[0].file), self._project.root) if here else ""
        # An inherited image is reported in the file that owns it, but it is drawn here.
        own = scene.model_copy(update={"source": scene.source.model_copy(update={"inherited": {}})})
        context, marks = RuleContext(own), Marks(np.zeros(len(scene.primitives), np.int8))
        for gravity, rule in sorted((_GRAVITY[policy.severities[rule]], rule) for rule in rules):  # the gravest last
            for fault in policy.faults(rule, context):
                if self._only is None or fingerprint(name, rule, fault.cause) in self._fingerprints:
                    if fault.primitives is not None:
                        marks.rows[fault.primitives] = gravity
                    for place in fault.places:
                        _mark_place(scene, marks, place, gravity)
        self.found_any |= bool(marks.rows.any() or marks.nodes or marks.images.keys() & context.used_image_ids)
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
