"""The work that a worker does on one file's two versions: loading, checking, measuring and comparing them."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ...compare.images import pixel_change
from ...compare.scenes import Version, compare_scenes, content_digest
from ...geometry.extent import measure
from ...loader.diff_loading import load_with_details
from ...loader.kinds import format_of
from ...loader.resolve.storage import open_file, size_of
from ...rules.engine.engine import FileEngine
from ...schema import diff, formats, limits
from ...schema.diff import Change
from ...schema.faults import LoadError
from ...schema.images import Image
from ...schema.nodes import External
from ...schema.scene import Scene
from ...schema.settings import SettingsError
from ...schema.stages import Stages, finished
from ..execute.check_file import Worker, loader_context
from ..execute.deletions import is_deletion_marker
from ..execute.externals import rule_context
from ..execute.results import CheckRequest, FileResult, Task
from ..plan.jobs import Job
from ..project.policy import policy_for
from ..project.search import resolver_for

SIDES: tuple[diff.Side, diff.Side] = ("old", "new")
_CHUNK_BYTES = 2**16


class PairRequest(NamedTuple):
    old: CheckRequest | None  # None: the file was added
    new: CheckRequest | None
    has_same_context: bool = False  # so that equal bytes give equal scenes
    needs_children: bool = False  # for its findings, which are then left to the scheduler

    @property
    def path(self) -> str:
        return next(request.path for request in (self.new, self.old) if request)


class Survey(NamedTuple):
    """What is kept of one version."""

    result: FileResult | None
    triangles: int
    box: tuple[list[float], list[float]] | None  # in metres
    memory: dict[tuple[str, str], int]  # by the file of each texture in use, and its id if it is embedded
    content: int | None  # of a file without a partner: a digest, by which to find a rename


class PairResult(NamedTuple):
    """All is empty for a sound file that is the same on both sides."""

    trouble: dict[diff.Side, str] = {}
    surveys: dict[diff.Side, Survey] = {}
    changes: list[Change] = []
    images: list[tuple[Path | None, Path | None]] = []  # the old and the new file of each texture

    @property
    def has_lost_names(self) -> bool:
        return any(change.kind in ("node-removed", "node-renamed") and not change.breaking for change in self.changes)


JobPair = tuple[Job | None, Job | None]
PairResults = dict[JobPair, PairResult]


class PairWork:
    def __init__(self, old_task: Task, tolerance: float, renamed: dict[str, str]) -> None:
        self._old_task, self._tolerance, self._renamed = old_task, tolerance, renamed

    def __reduce__(self) -> tuple[Any, ...]:
        return PairWork, (self._old_task, self._tolerance, self._renamed)

    @cached_property
    def _old_worker(self) -> Worker:
        return Worker(self._old_task, resolver_for(self._old_task.project))

    def result(self, worker: Worker, request: PairRequest) -> Stages[PairResult]:
        """For `Workers.run`. The worker is the new side's."""
        try:
            if request.new and _is_unchanged(request):
                why = yield from _trouble_with(worker, request.new)
                return PairResult(dict.fromkeys(SIDES, why) if why else {})
            return self._compare(worker, request)
        except LoadError as error:  # a limit
            return failed(request, error.faults[0].message)
        except Exception as error:
            if isinstance(error, SettingsError) or os.environ.get("SCENELINT_DEBUG"):
                raise
            is_bug = not isinstance(error, MemoryError | OSError)
            return failed(request, f"scenelint failed on it, which is a bug: {error!r}" if is_bug else repr(error))

    def _compare(self, worker: Worker, pair: PairRequest) -> PairResult:
        workers: dict[diff.Side, Worker] = {"old": self._old_worker, "new": worker}
        given = {side: request for side, request in zip(SIDES, (pair.old, pair.new), strict=True) if request}
        requests = {
            side: each for side, each in given.items() if not is_deletion_marker(workers[side].task.project, each.path)
        }
        versions: dict[diff.Side, Version] = {}
        trouble: dict[diff.Side, str] = {}
        for side, request in requests.items():
            loader = workers[side].loader
            try:
                earlier = versions["old"].details if "old" in versions else None
                versions[side] = Version(*load_with_details(loader, loader_context(loader, request), earlier))
                if why := _damage(versions[side].scene):
                    trouble[side] = why
            except LoadError as error:
                trouble[side] = error.faults[0].message
        if trouble:
            return PairResult(trouble)
        surveys = {side: _survey(workers[side], requests[side], versions[side], pair) for side in versions}
        if len(versions) < 2:
            return PairResult(surveys=surveys, changes=_marker_changes(list(versions)) if len(given) == 2 else [])
        asked = requests["new"].wanted_nodes
        changes, images = compare_scenes(versions["old"], versions["new"], self._tolerance, asked, self._is_renamed)
        files = [(old.file.path, new.file.path) for old, new in images if old.file and new.file]
        changes += filter(None, (_embedded_change(old, new) for old, new in images if not (old.file and new.file)))
        return PairResult({}, surveys, changes, files)

    def _is_renamed(self, old: External, new: External) -> bool:
        return self._renamed.get(str(old.file.path)) == str(new.file.path)


def failed(request: PairRequest, why: str = "the process that was comparing it died") -> PairResult:
    return PairResult({"new" if request.new else "old": why})


def _is_unchanged(request: PairRequest) -> bool:
    """A transmittal is in several files, so the bytes of the first do not tell."""
    if not (request.old and request.new and request.has_same_context):
        return False
    paths = request.old.path, request.new.path
    old_format, new_format = map(format_of, paths)
    if old_format is not new_format or new_format is formats.STF:
        return False
    return _have_same_bytes(*paths)


def _have_same_bytes(old: str, new: str) -> bool:
    """False for files that cannot be loaded, as the attempt says why."""
    with suppress(OSError):
        size = size_of(old)
        if size is not None and size == size_of(new) and size <= limits.OPENFLIGHT_BYTES:
            with open_file(old) as old_file, open_file(new) as new_file:
                while (chunk := old_file.read(_CHUNK_BYTES)) == new_file.read(_CHUNK_BYTES):
                    if not chunk:
                        return True
    return False


def _trouble_with(worker: Worker, request: CheckRequest) -> Stages[str | None]:
    if is_deletion_marker(worker.task.project, request.path):
        return None
    try:
        scene = yield from worker.loader.stages_of(loader_context(worker.loader, request))
    except LoadError as error:
        return error.faults[0].message
    return _damage(scene)


def _damage(scene: Scene) -> str | None:
    for fault in (*scene.losses, *(fault for fault in scene.faults if fault.rule == "text-mode-transfer")):
        return fault.message
    return None if scene.source.complete else "it could not be read to its end"


def _marker_changes(with_a_scene: list[diff.Side]) -> list[Change]:
    """In a CDB datastore, an empty file says that a scene has been deleted."""
    if with_a_scene == ["old"]:
        return [Change(kind="file-removed", breaking=True, message="the file is now marked as deleted")]
    return [Change(kind="file-added", message="the file is no longer marked as deleted")] if with_a_scene else []


def _survey(worker: Worker, request: CheckRequest, version: Version, pair: PairRequest) -> Survey:
    scene, task = version.scene, worker.task
    context, result = rule_context(scene, request.externals), None
    if not pair.needs_children:
        engine = FileEngine(policy_for(task.project, request.path), scene.source.format, task.max_locations)
        result = finished(worker.result_of(context, engine, request))
    memory = {}
    for image in scene.images.values():
        if image.header and image.id in context.used_image_ids:
            memory[(str(image.file.path), "") if image.file else (request.path, image.id)] = image.header.memory
    triangles, box, _ = measure(scene)
    if box:
        box = [each * scene.metres_per_unit for each in box[0]], [each * scene.metres_per_unit for each in box[1]]
    return Survey(result, triangles, box, memory, None if pair.old and pair.new else content_digest(version))


def _embedded_change(old: Image, new: Image) -> Change | None:
    if old.pixels and new.pixels:
        change = pixel_change(old.pixels.read(), new.pixels.read())
    elif old.pixels or new.pixels:
        change = Change(kind="image", message=f"its pixels can {'now' if new.pixels else 'no longer'} be read")
    else:
        return None
    return change and change.model_copy(update={"message": f"image {new.id}: {change.message}"})
