"""Checking a file together with everything that it refers to."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..loader import Loader, format_of, is_foreign
from ..loader.context import Context
from ..rules.engine import FileEngine
from ..rules.subject import Subject
from ..schema import limits
from ..schema.faults import Fault, LoadError, Place
from ..schema.findings import Finding
from ..schema.nodes import External
from ..schema.scene import Scene
from ..schema.wording import nearest
from .discovery import relative_name, shown_name


@dataclass(eq=False)
class Outcome:
    """What came of checking one file in one context. The scene itself is not kept."""

    real_path: str
    engine: FileEngine
    findings: list[Finding] = field(default_factory=list)
    children: list["Outcome"] = field(default_factory=list)
    borrowed_images: frozenset[str] = frozenset()  # the inherited images that it or its children use
    complete: bool = False
    self_contained: bool = True  # no referring file's folder could have changed what it found
    names: frozenset[str] | None = None  # of its nodes; gathered only if a reference asks for one

    def with_descendants(self) -> Iterator["Outcome"]:
        seen, stack = {self}, [self]
        while stack:
            yield (outcome := stack.pop())
            stack += [child for child in outcome.children if child not in seen]
            seen.update(outcome.children)


class Walk:
    """Children are checked first, since a parent's textures may be used by them alone."""

    def __init__(self, rules: list[str], ignored: set[str], max_locations: int | None) -> None:
        self._rules, self._ignored, self._max_locations = rules, ignored, max_locations
        self._loader = Loader()
        self._outcomes: dict[tuple[object, ...], Outcome] = {}
        self._engines: dict[str, FileEngine] = {}
        self._open: dict[str, Path] = {}  # the files that led to the current one, by real path
        self._input = Path()

    def check(self, path: Path) -> Outcome:
        self._input = path
        return self._outcome(self._loader.context_alone(path))

    def _outcome(self, context: Context) -> Outcome:
        real_path = os.path.realpath(context.path)
        anywhere = (real_path, *context.owners.items())
        # Only the nearest referring folder tells contexts apart; whole chains of them could multiply without bound.
        here = (*anywhere, context.folders[:2])
        if outcome := self._outcomes.get(anywhere) or self._outcomes.get(here):
            return outcome
        if real_path not in self._engines:
            names = shown_name(context.path, self._input), relative_name(context.path)
            self._engines[real_path] = FileEngine(*names, format_of(context.path), self._max_locations)
        outcome = Outcome(real_path, self._engines[real_path])
        try:
            scene = self._loader.load_in(context)
        except LoadError as error:
            findings = outcome.engine.refused(error)
        else:
            self._open[real_path] = context.path
            findings = self._judge(scene, outcome)
            del self._open[real_path]
        # A file that was not read to its end says so whichever rules are selected, unless that very rule is ignored.
        outcome.findings = [finding for finding in findings if finding.rule not in self._ignored]
        self._outcomes[anywhere if outcome.self_contained else here] = outcome
        return outcome

    def _judge(self, scene: Scene, outcome: Outcome) -> list[Finding]:
        faults: list[Fault] = []
        lent: set[str] = set()
        all_users_known = True
        children: dict[tuple[object, ...], Outcome | tuple[str, str, str] | None] = {}
        for index, external in scene.externals.items():
            key = external.file.path, external.inherits
            if key not in children:
                children[key] = self._follow(scene, external)
            child, problem = children[key], None
            if isinstance(child, Outcome):
                lent |= child.borrowed_images
                problem = self._missing_node(scene, external, child)
            else:
                problem = child
            if "images" in external.inherits and not (isinstance(child, Outcome) and child.complete):
                all_users_known = False
            if problem:
                rule, message, help = problem
                place = Place(position=external.position, length=external.length, node=index)
                cause = f"{external.file.href} {external.node}"
                faults.append(Fault(rule=rule, cause=cause, message=message, help=help, places=(place,)))

        subject = Subject(scene, frozenset(lent), tuple(faults), all_users_known)
        outcome.children = [child for child in children.values() if isinstance(child, Outcome)]
        outcome.complete = scene.source.complete and all_users_known
        if "images" in scene.source.inherited:
            outcome.borrowed_images = subject.used_image_ids
        files = [image.file for image in subject.used_images if image.file]
        outcome.self_contained = not children and all(file.local and not file.by_name for file in files)
        stopped_by = [] if scene.source.complete else [fault.rule for fault in scene.losses]
        return outcome.engine.run(subject, dict.fromkeys([*self._rules, *stopped_by]))

    def _follow(self, scene: Scene, external: External) -> Outcome | tuple[str, str, str] | None:
        """The child's outcome, or the rule, message and help of why it was not entered."""
        if external.file.path is None:
            return None
        if is_foreign(external.file.path):
            message = f"external file {external.file.href} is in a format that cannot be checked"
            return "unknown-external-format", message, "make sure that the simulator reads it"
        real_path = os.path.realpath(external.file.path)
        if real_path in self._open:
            circle = [path.name for path in self._open.values()][list(self._open).index(real_path) :]
            message = f"external references run in a circle: {' -> '.join([*circle, circle[0]])}"
            return "external-cycle", message, "remove one of the references"
        if len(self._open) > limits.EXTERNAL_DEPTH:
            message = f"external references are nested more than {limits.EXTERNAL_DEPTH} deep"
            return "limit-exceeded", message, "refer to the deeper files from higher up"
        return self._outcome(self._loader.context_of(scene, external))

    def _missing_node(self, scene: Scene, external: External, child: Outcome) -> tuple[str, str, str] | None:
        if external.node is None or not child.complete:
            return None
        if child.names is None:
            child.names = _names_in(self._loader.load_external(scene, external))
        if external.node in child.names:
            return None
        message = f'{external.file.href} has no node named "{external.node}"'
        meant = nearest(external.node, sorted(child.names))
        return "missing-external-node", message, f'did you mean "{meant}"?' if meant else "correct the name"


def _names_in(scene: Scene) -> frozenset[str]:
    return frozenset([*(node.name for node in scene.nodes), *scene.primitives.names])
