"""Which parts of a scene its findings are about, for a preview to paint.

A finding lists only its first places, so the rule that gave it is run again to get them all.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from ...raster.marks import ERROR, NOTE, WARNING, FaultyParts, Marks
from ...rules.engine.context import RuleContext
from ...schema.faults import Fault, LoadError, Place
from ...schema.findings import Finding, Severity, fingerprint
from ...schema.images import ImageProblem
from ...schema.scene import Scene
from ..execute.externals import rule_context
from ..project.names import path_from, relative_name
from ..project.policy import policy_for
from ..project.project import Project
from .parts import faulty_parts
from .scenes import CheckedScenes

MARKS: dict[Severity, int] = {"note": NOTE, "warning": WARNING, "error": ERROR}


class Highlighter:
    def __init__(self, project: Project, scenes: CheckedScenes, findings: Iterable[Finding] | None) -> None:
        """Without `findings`, it marks all that the rules find in each scene by itself."""
        self._project, self._scenes, self._marks_all = project, scenes, findings is None
        self._findings: dict[str, list[Finding]] = {}
        for finding in findings or ():
            self._findings.setdefault(os.path.realpath(finding.file), []).append(finding)
        self._latest: tuple[Scene, Marks] | None = None
        self._latest_context: tuple[Scene, RuleContext] | None = None
        self._faults: dict[tuple[Path, str], list[Fault]] = {}  # by file and rule, in that context
        self.found_any = False

    def marks_of(self, scene: Scene) -> Marks:
        if self._latest and self._latest[0] is scene:  # it is drawn at several levels of detail
            return self._latest[1]
        context = self._context(scene)
        marked = list(self._reported(context, scene.source.path))
        if owner := scene.source.inherited.get("images"):
            of_owner = self._reported(context, owner)
            marked += [(mark, fault) for mark, fault in of_owner if any(place.image for place in fault.places)]
        marks = Marks(np.zeros(len(scene.primitives), np.int8))
        for mark, fault in sorted(marked, key=lambda pair: pair[0]):  # the most severe last
            if fault.primitives is not None:
                marks.rows[fault.primitives] = mark
            for place in fault.places:
                _mark_place(scene, marks, place, mark)
        self.found_any |= bool(marks.rows.any() or marks.nodes or marks.images.keys() & context.used_image_ids)
        self._latest = scene, marks
        return marks

    def parts_of(self, scene: Scene, finding: Finding) -> FaultyParts:
        """For a finding of that scene's own file."""
        context = self._context(scene)
        faults = [fault for _, fault in self._reported(context, scene.source.path, [finding])]
        return faulty_parts(context, finding, faults, MARKS[finding.severity])

    def _context(self, scene: Scene) -> RuleContext:
        if self._latest_context and self._latest_context[0] is scene:
            return self._latest_context[1]
        # An inherited image is reported in the file that owns it, but it is drawn here.
        own = scene.model_copy(update={"source": scene.source.model_copy(update={"inherited": {}})})
        request = self._scenes.request(scene.source.path)
        context = rule_context(own, request.externals, request.link_faults) if request else RuleContext(own)
        if not self._marks_all:  # the fingerprints pick out the corrupt images, so none is decoded again
            context.verify_pixels = lambda pixels: ImageProblem(kind="corrupt")
        self._latest_context, self._faults = (scene, context), {}
        return context

    def _reported(
        self, context: RuleContext, file: Path, findings: list[Finding] | None = None
    ) -> Iterator[tuple[int, Fault]]:
        """The scene's faults that are findings of that file, or else those given; each with its mark."""
        policy = policy_for(self._project, os.path.normpath(file))
        findings = findings or self._findings.get(os.path.realpath(file), [])
        fingerprints = {finding.fingerprint for finding in findings}
        name = relative_name(path_from(findings[0].file, self._project.cwd), self._project.root) if findings else ""
        for rule in (
            policy.rules if self._marks_all else sorted({finding.rule for finding in findings} & {*policy.rules})
        ):
            if (file, rule) not in self._faults:
                faults = self._faults[file, rule] = []
                with suppress(LoadError):  # a limit, which is a finding on no face
                    faults.extend(policy.faults(rule, context))
            for fault in self._faults[file, rule]:
                if self._marks_all or fingerprint(name, rule, fault.cause) in fingerprints:
                    yield MARKS[policy.severities[rule]], fault


def _mark_place(scene: Scene, marks: Marks, place: Place, mark: int) -> None:
    if place.image is not None:
        marks.images[place.image] = mark
    elif place.node is not None and place.label:
        primitives = scene.primitives
        rows = np.flatnonzero((primitives.node == place.node) & (primitives.position <= (place.position or 0)))
        marks.rows[rows[-1:]] = mark  # the place lies within the primitive that starts last before it
    elif place.node is not None:
        marks.nodes.update(dict.fromkeys(place.children or [place.node], mark))
