"""Working out the fixed bytes of one file. A worker does this, and writes nothing."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...rules import selected
from ...rules.engine.fixable import fix_for
from ...rules.path_fixes import relative_path
from ...schema.faults import Fault, LoadError
from ...schema.findings import INTERNAL_ERROR
from ...schema.fixes import DeleteTextures, FindTexture, Fix, NoFix, SetPath
from ...schema.stages import Stages
from ...schema.wording import listed
from ...writers.in_place import digest_of_bytes
from ...writers.patch.edits import CannotFixError, Patch, TakenBytes, apply_edits
from ...writers.patch.original import Original
from ...writers.patch.table import patch_for
from ..project.search import resolver_for
from .check_file import Worker
from .fix_inherited import uses_in_children
from .fix_trial import Trial, load_trial
from .results import CheckRequest, FileResult

_OF_BROKEN_IMAGES = ("unreadable-texture", "cut-off-image")


class FixRequest(NamedTuple):
    path: str  # the real one
    contexts: list[CheckRequest]  # those that the run has checked
    other_contexts: list[CheckRequest]  # under other parents and through links, where a fix must be right too
    rules: set[str]  # that have fired, and whose fixes may be made
    allowed: frozenset[str]  # the rules whose fixes may be made
    known: set[tuple[str, str]]  # the rule and cause of each finding that the baseline has
    textures: dict[str, str | NoFix]  # by the cause of a `missing-texture`: the one file of that name
    inheriting: list[str]  # the files that take their textures from its palette


class EditedFile(NamedTuple):
    path: str
    old_digest: bytes
    data: bytes
    changes: list[tuple[str, str]]  # each a rule, and the change in words


class FixResult(NamedTuple):
    files: list[EditedFile]
    refusals: list[tuple[str, str]]  # each a rule and a reason
    result: FileResult | None = None  # of a check of the edited file, if no other file or parent has a say in it


class _Proposal(NamedTuple):
    rule: str
    cause: str
    context: int  # in which the fault was seen
    path: str
    patch: Patch
    uncovers: tuple[str, ...]

    @property
    def key(self) -> tuple[str, str, str]:
        """It stays the same when other edits move the bytes."""
        return self.rule, self.cause, self.patch.description


def fix_file(worker: Worker, request: FixRequest) -> Stages[FixResult]:
    try:
        return (yield from _Fixer(worker, request).run())
    except OSError as error:
        return refused(request, f"{error.filename or 'the file'} cannot be read: {error.strerror}")
    except LoadError as error:
        return refused(request, error.faults[0].message)
    except Exception as error:
        if os.environ.get("SCENELINT_DEBUG"):
            raise
        return refused(request, f"scenelint failed on this file, which is a bug: {error!r}")


def died_fixing(request: FixRequest) -> FixResult:
    return refused(request, "the process that was fixing it died")


def refused(request: FixRequest, reason: str) -> FixResult:
    return FixResult([], [(rule, reason) for rule in sorted(request.rules)])


class _Fixer:
    """Works in passes, since two fixes may want the same bytes, and one may uncover a fault for another."""

    def __init__(self, worker: Worker, request: FixRequest) -> None:
        self._worker, self._request = worker, request
        self._originals: dict[str, bytes] = {}
        self._files = {request.path: self._original(request.path)}
        self._trials: list[Trial] = []
        self._rules = request.rules
        self._changes: dict[str, list[tuple[str, str]]] = {}
        self._rejected: dict[tuple[str, str, str], str] = {}  # each with the reason
        self._refusals: list[tuple[str, str]] = []  # of the latest pass

    def run(self) -> Stages[FixResult]:
        self._trials = yield from self._load(self._files)
        yield
        while batch := _without_overlaps(self._proposals()):
            # Halving finds a bad fix among many in a few tries. The others get their turn in the next pass.
            while (reason := (yield from self._try(batch))) and len(batch) > 1:
                batch = batch[: len(batch) // 2]
            if reason:
                self._rejected[batch[0].key] = reason
        files = [
            EditedFile(path, digest_of_bytes(self._originals[path]), self._files[path], changes)
            for path, changes in self._changes.items()
        ]
        first, *others = self._trials
        stands_alone = not (others or first.scene.externals or first.scene.source.inherited)
        return FixResult(files, list(dict.fromkeys(self._refusals)), first.result if stands_alone else None)

    def _original(self, path: str) -> bytes:
        if path not in self._originals:
            self._originals[path] = Path(path).read_bytes()
        return self._originals[path]

    def _load(self, files: dict[str, bytes]) -> Stages[list[Trial]]:
        task = self._worker.task
        # A worker remembers each `.attr` that it has read.
        worker = self._worker if len(files) == 1 else Worker(task, resolver_for(task.project))
        trials = []
        for context in (*self._request.contexts, *self._request.other_contexts):
            trial = yield from load_trial(worker, context, files)
            trials.append(trial)
        return trials

    def _proposals(self) -> Iterator[_Proposal]:
        self._refusals = []
        for context, trial in enumerate(self._trials[: len(self._request.contexts)]):
            originals: dict[str, Original] = {}
            for rule in sorted(self._rules):
                for fault in trial.faults(rule):
                    if (rule, fault.cause) not in self._request.known:
                        try:
                            yield self._proposal(rule, fault, context, originals)
                        except CannotFixError as error:
                            self._refusals.append((rule, str(error)))

    def _proposal(self, rule: str, fault: Fault, context: int, originals: dict[str, Original]) -> _Proposal:
        scene = self._trials[context].scene
        fix = fix_for(fault, scene) or NoFix(reason="this form of the fault has no fix")
        if isinstance(fix, FindTexture):
            fix = self._path_to_texture(fix, fault, scene.source.path)
        if isinstance(fix, NoFix):
            raise CannotFixError(fix.reason)
        if isinstance(fix, DeleteTextures):
            fault = self._without_textures_of_children(fault)
        path = os.path.realpath(fix.file) if fix.file else self._request.path
        if path not in originals:
            encoding = self._worker.task.project.text_encoding_of(str(scene.source.path))
            contexts = (*self._request.contexts, *self._request.other_contexts)
            wanted = frozenset(name for each in contexts for name in each.wanted_nodes)
            originals[path] = Original(self._files.get(path) or self._read_beside(path), scene, encoding, wanted)
        proposal = _Proposal(rule, fault.cause, context, path, patch_for(fix, fault, originals[path]), fix.uncovers)
        if reason := self._rejected.get(proposal.key):
            raise CannotFixError(reason)
        return proposal

    def _without_textures_of_children(self, fault: Fault) -> Fault:
        places = tuple(place for place in fault.places if place.image not in self._uses_in_children)
        if not places:
            raise CannotFixError(self._uses_in_children[fault.places[0].image or ""])
        return fault.model_copy(update={"places": places})

    @cached_property
    def _uses_in_children(self) -> dict[str, str]:
        scene = next(trial.scene for trial in self._trials if "images" not in trial.scene.source.inherited)
        return uses_in_children(self._worker, scene, self._request.inheriting)

    def _read_beside(self, path: str) -> bytes:
        if not os.path.isfile(path):
            raise CannotFixError(f"{os.path.basename(path)} is in an archive")
        return self._original(path)

    def _path_to_texture(self, fix: FindTexture, fault: Fault, scene: Path) -> Fix | NoFix:
        found = self._request.textures.get(fault.cause, NoFix(reason="the file changed during the run"))
        new = found if isinstance(found, NoFix) else relative_path(fix.missing, Path(found), scene)
        if isinstance(new, NoFix):
            return new
        # Any rule may have something to say about the image, but a file that is no image is no repair.
        uncovers = tuple(rule for rule in self._trials[0].catalogue if rule not in _OF_BROKEN_IMAGES)
        return SetPath(old=fix.missing.href, new=new, uncovers=uncovers)

    def _try(self, batch: list[_Proposal]) -> Stages[str | None]:
        """Keeps the edits if they are sound, and otherwise says why they are not."""
        files = dict(self._files)
        for path in {each.path for each in batch}:
            edits = (edit for each in batch if each.path == path for edit in each.patch.edits)
            files[path] = apply_edits(files.get(path) or self._originals[path], edits)
        try:
            trials = yield from self._load(files)
        except LoadError as error:
            return f"the file would no longer load: {error.faults[0].message}"
        firing: set[str] = set()
        for context, (before, after) in enumerate(zip(self._trials, trials, strict=True)):
            where = _where(before, self._trials[batch[0].context])
            if lost := list(after.files_lost_since(before)):
                return f"{listed(lost)} would no longer lead to the same file{where}"
            rules = yield from after.check()
            if reason := _what_got_worse(before, after, rules, batch, context):
                return reason + where
            firing |= rules
        self._files, self._trials, self._rules = files, trials, firing & self._request.allowed
        for each in batch:
            self._changes.setdefault(each.path, []).append((each.rule, each.patch.description))
        return None


def _where(trial: Trial, proposer: Trial) -> str:
    if trial.scene.source.path != proposer.scene.source.path:
        return f" if the scene is opened as {trial.scene.source.path}"
    return "" if trial is proposer else " under another of its parents"


def _without_overlaps(proposals: Iterator[_Proposal]) -> list[_Proposal]:
    """The first of those that want the same bytes, so one that several contexts propose comes once."""
    taken: dict[str, TakenBytes] = {}
    return [each for each in proposals if taken.setdefault(each.path, TakenBytes()).take(each.patch.edits)]


def _what_got_worse(before: Trial, after: Trial, firing: set[str], batch: list[_Proposal], context: int) -> str | None:
    if INTERNAL_ERROR in firing:
        return "a rule would fail on the edited file"
    old, new = before.count(firing), after.count(firing)
    fixed = Counter((each.rule, each.cause) for each in batch if each.context == context and each.rule in firing)
    if any(new[rule][cause] > max(old[rule][cause] - count, 0) for (rule, cause), count in fixed.items()):
        return "the fault would remain"
    uncovered = selected({name for each in batch for name in each.uncovers}, after.catalogue)
    if any(new[rule].total() >= old[rule].total() for rule, _ in fixed if rule not in uncovered):
        return "the fault would only move"
    if risen := sorted(rule for rule in firing - uncovered if new[rule].total() > old[rule].total()):
        return f"it would bring a new {listed(risen)}"
    return None
