"""Checking a file together with everything that it refers to."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...loader.context import Context
from ...loader.kinds import format_of, is_foreign
from ...loader.resolve.dependencies import UNSETTLED, Evidence
from ...rules.engine.context import RuleContext
from ...rules.engine.engine import FileEngine, internal_error
from ...schema import limits
from ...schema.faults import Fault, LoadError, Place
from ...schema.findings import INTERNAL_ERROR, Finding
from ...schema.formats import OPENFLIGHT
from ...schema.nodes import External
from ...schema.scene import Scene, Units
from ...schema.settings import SettingsError
from ...schema.wording import nearest
from ..project.policy import loader_for, policy_for
from .cache import settings_question
from .results import FileResult, Task, Tree, as_values, numbered

_Problem = tuple[str, str, str]  # the rule, message and help of why an external was not entered
_MAY_PASS = (INTERNAL_ERROR, "unreadable-file", "unreadable-texture")  # a failing drive, or too little memory


@dataclass(eq=False)
class Outcome:
    """What came of checking one file in one context. The scene itself is not kept."""

    path: str
    real_path: str
    folders: tuple[Path, ...]
    findings: list[Finding] = field(default_factory=list)
    children: list["Outcome"] = field(default_factory=list)
    evidence: Evidence = field(default_factory=dict)
    borrowed_images: frozenset[str] = frozenset()  # the inherited images that it or its children use
    units: Units | None = None  # None if it could not be loaded
    complete: bool = False
    all_users_known: bool = False  # of its images, among the files below it
    depth: int = 0  # of the references below it
    self_contained: bool = True  # no referring file's folder could have changed what it found
    reusable: bool = True  # False if it holds only for the chain of files that led to it
    names: frozenset[str] | None = None  # of its nodes; gathered only if a reference asks for one
    facts: dict[str, Any] | None = None


class Walk:
    """Children are checked first, since a parent's textures may be used by them alone.

    What an input comes to does not depend on which inputs the same Walk has checked before.
    """

    def __init__(self, task: Task) -> None:
        self._project, self._max_locations, self._with_facts, self._route = task
        self._loader = loader_for(task.project)
        self._reusable: dict[tuple[object, ...], Outcome] = {}
        self._of_this_input: dict[tuple[object, ...], Outcome] = {}
        self._open: dict[str, Path] = {}  # the files that led to the current one, by real path

    def check(self, path: str) -> tuple[Tree, Evidence]:
        self._of_this_input.clear()
        numbers = numbered(self._outcome(self._loader.context_alone(Path(path))), lambda each: each.children)
        evidence = {question: answer for each in numbers for question, answer in each.evidence.items()}
        tree = [
            FileResult(
                each.path,
                each.real_path,
                format_of(Path(each.path)).name,
                each.complete,
                [*map(as_values, each.findings)],
                [numbers[child] for child in each.children],
                each.facts,
            )
            for each in numbers
        ]
        return tree, evidence

    def _outcome(self, context: Context) -> Outcome:
        real_path = os.path.realpath(context.path)
        kind = self._is_on_the_way(real_path), *context.owners.items()
        anywhere = (context.path, *kind)
        exactly = (*anywhere, context.folders)
        # Within an input, only the nearest referring folder tells contexts apart: chains could multiply without bound.
        roughly = (real_path, *kind, context.folders[:2])
        outcome = self._reusable.get(anywhere) or self._reusable.get(exactly)
        if outcome and len(self._open) + outcome.depth <= limits.EXTERNAL_DEPTH:
            return outcome
        if roughly not in self._of_this_input:
            outcome = self._of_this_input[roughly] = self._check_file(context, real_path)
            if outcome.reusable:
                self._reusable[anywhere if outcome.self_contained else exactly] = outcome
        return self._of_this_input[roughly]

    def _is_on_the_way(self, *next_files: str) -> bool:
        return self._route is not None and self._route.ends.isdisjoint([*self._open, *next_files])

    def _check_file(self, context: Context, real_path: str) -> Outcome:
        path, witness = os.path.normpath(context.path), context.disk.witness
        outcome = Outcome(path, real_path, context.folders)
        engine = FileEngine(policy_for(self._project, path), format_of(context.path), self._max_locations)
        outcome.evidence[settings_question(path)] = self._project.config_of(path).digest
        outer, witness.evidence = witness.evidence, outcome.evidence
        self._open[real_path] = context.path
        try:
            witness.is_file(path)
            context = self._subject(self._loader.load_in(context), outcome)
            outcome.findings = [] if self._is_on_the_way() else engine.run(context)
            if self._with_facts:
                from .facts import facts_of

                outcome.facts = facts_of(context)
        except LoadError as error:
            outcome.findings = engine.refused(error)
        except Exception as error:
            if isinstance(error, SettingsError) or os.environ.get("SCENELINT_DEBUG"):
                raise
            outcome.findings, outcome.complete = [internal_error(engine.format, repr(error))], False
        finally:
            witness.evidence = outer
            del self._open[real_path]
        if any(finding.rule in _MAY_PASS for finding in outcome.findings):
            outcome.evidence[path] = UNSETTLED
        return outcome

    def _subject(self, scene: Scene, outcome: Outcome) -> RuleContext:
        faults: list[Fault] = []
        lent: set[str] = set()
        all_users_known = True
        children: dict[tuple[object, ...], Outcome | _Problem | None] = {}
        for index, external in scene.externals.items():
            key = external.file.path, external.inherits
            if key not in children:
                children[key] = self._follow(scene, external, outcome)
            child, problem = children[key], None
            if isinstance(child, Outcome):
                lent |= child.borrowed_images
                problem = self._missing_node(scene, external, child)
                if child.units and child.units != scene.units and scene.source.origin == OPENFLIGHT.name:
                    faults.append(_other_units(scene, index, external, child.units))
            else:
                problem = child
            if "images" in external.inherits and not (isinstance(child, Outcome) and child.all_users_known):
                all_users_known = False
            if problem:
                rule, message, help = problem
                cause, places = f"{external.file.href} {external.node}", (_place(index, external),)
                faults.append(Fault(rule=rule, cause=cause, message=message, help=help, places=places))

        context = RuleContext(scene, frozenset(lent), tuple(faults), all_users_known)
        outcome.units, outcome.complete = scene.units, scene.source.complete
        outcome.all_users_known = outcome.complete and all_users_known
        if "images" in scene.source.inherited:
            outcome.borrowed_images = context.used_image_ids
        files = [image.file for image in context.used_images] + [each.file for each in context.externals.values()]
        outcome.self_contained &= all(file.local for file in files if file)
        return context

    def _follow(self, scene: Scene, external: External, outcome: Outcome) -> Outcome | _Problem | None:
        if external.file.path is None:
            return None
        real_path = os.path.realpath(external.file.path)
        if self._route and self._is_on_the_way(real_path) and real_path not in self._route.by:
            return None
        if is_foreign(external.file.path):
            message = f"external file {external.file.href} is in a format that cannot be checked"
            return "unknown-external-format", message, "make sure that the simulator reads it"
        if problem := self._problem_of_chain(real_path):
            outcome.reusable = False
            return problem
        context = self._loader.context_of(scene, external)
        child = self._outcome(context)
        outcome.children.append(child)
        outcome.depth = max(outcome.depth, child.depth + 1)
        outcome.self_contained &= child.self_contained
        outcome.reusable &= child.reusable and (child.self_contained or child.folders == context.folders)
        return child

    def _problem_of_chain(self, real_path: str) -> _Problem | None:
        if real_path in self._open:
            circle = [path.name for path in self._open.values()][list(self._open).index(real_path) :]
            message = f"external references run in a circle: {' -> '.join([*circle, circle[0]])}"
            return "external-cycle", message, "remove one of the references"
        if len(self._open) > limits.EXTERNAL_DEPTH:
            message = f"external references are nested more than {limits.EXTERNAL_DEPTH} deep"
            return "limit-exceeded", message, "refer to the deeper files from higher up"
        return None

    def _missing_node(self, scene: Scene, external: External, child: Outcome) -> _Problem | None:
        if external.node is None or not child.complete:
            return None
        if child.names is None:
            child.names = _names_in(self._loader.load_external(scene, external))
        if external.node in child.names:
            return None
        message = f'{external.file.href} has no node named "{external.node}"'
        meant = nearest(external.node, sorted(child.names))
        return "missing-external-node", message, f'did you mean "{meant}"?' if meant else "correct the name"


def _place(index: int, external: External) -> Place:
    return Place(position=external.position, length=external.length, node=index)


def _other_units(scene: Scene, index: int, external: External, units: Units) -> Fault:
    theirs, ours = units.replace("-", " "), scene.units.replace("-", " ")
    return Fault(
        rule="external-in-other-units",
        cause=units,
        message=f"external file {external.file.href} is in {theirs}, and this file is in {ours}",
        help=f"convert it to {ours}, unless the simulator does so",
        places=(_place(index, external),),
    )


def _names_in(scene: Scene) -> frozenset[str]:
    return frozenset([*(node.name for node in scene.nodes), *scene.primitives.names])
