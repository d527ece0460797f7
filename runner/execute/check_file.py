"""The work that a worker does: scanning one file, checking one file in one context, or decoding one image."""

import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ...loader.context import Context
from ...loader.images.verification import verify_pixels
from ...loader.kinds import format_of
from ...loader.loading import Loader
from ...loader.resolve.dependencies import Dependencies
from ...loader.resolve.path_resolver import PathResolver
from ...loader.scan import FileScan, scan_file
from ...rules.engine.context import RuleContext
from ...rules.engine.engine import FileEngine, internal_error
from ...schema.faults import LoadError
from ...schema.findings import INTERNAL_ERROR, Finding
from ...schema.images import EncodedPixels, ImageProblem
from ...schema.scene import Scene
from ...schema.settings import SettingsError
from ...schema.wording import nearest_of_each
from ..project.policy import policy_for
from .deletions import is_deletion_marker
from .externals import rule_context
from .facts import facts_of
from .link_work import link_findings, link_rules, link_summaries
from .results import Checked, CheckRequest, DecodeRequest, FileResult, FileSummary, ScanRequest, Task, as_values

_SECONDS_LOADING_AHEAD = 0.05  # this bounds the memory too
_path = lru_cache(256)(Path)  # neighbours have the same folders, and a new Path is slow to make and to hash


class _ImageNeeds:
    """Answers the rules with what is known of each image, and notes which ones they asked about."""

    def __init__(self, problems: dict[str, ImageProblem]) -> None:
        self._problems = problems
        self.requests: dict[str, DecodeRequest] = {}

    def problem_of(self, pixels: EncodedPixels) -> ImageProblem | None:
        path = str(pixels.path)
        self.requests[path] = DecodeRequest(path, pixels.header)
        return self._problems.get(path)


@dataclass
class _Check:
    """One that is under way."""

    request: CheckRequest
    steps: Iterator[FileResult | None]
    dependencies: Dependencies
    images: _ImageNeeds
    result: FileResult | None = None

    def checked(self) -> Checked:
        assert self.result is not None
        self.dependencies.is_cacheable &= all(finding["rule"] != INTERNAL_ERROR for finding in self.result.findings)
        return Checked(self.result, self.dependencies, tuple(self.images.requests.values()))


class Worker:
    """It remembers folder listings and image headers, so use one for one run."""

    def __init__(self, task: Task, resolver: PathResolver) -> None:
        self.task, self.resolver, self.loader = task, resolver, Loader(resolver)

    def scan(self, request: ScanRequest) -> FileScan | None:
        """None if it failed. The file's check then says why."""
        try:
            return scan_file(Path(request.path), request.text_encoding)
        except Exception as error:
            if not isinstance(error, OSError) and os.environ.get("SCENELINT_DEBUG"):
                raise
            return None

    def check(self, requests: Iterable[CheckRequest]) -> Iterator[Checked]:
        """Small files are loaded a few at a time, and take each rule in turn: code is twice as fast if it just ran."""
        waiting = deque(requests)
        while waiting:
            yield from self._finish(self._start_some(waiting))

    def _start_some(self, waiting: deque[CheckRequest]) -> list[_Check]:
        deadline = time.process_time() + _SECONDS_LOADING_AHEAD
        checks = [self._start(waiting.popleft())]
        while waiting and time.process_time() < deadline:
            checks.append(self._start(waiting.popleft()))
        return checks

    def _start(self, request: CheckRequest) -> _Check:
        """Loads the file."""
        images = _ImageNeeds(request.image_problems)
        with self.resolver.tracker.recording() as dependencies:
            try:
                scene = self.loader.load_in(loader_context(self.loader, request))
                dependencies.is_cacheable &= _is_as_planned(scene, request)
                steps = self._steps(request, scene, images)
            except Exception as error:
                steps = iter([self._stopped_by(error, request, dependencies)])
        return _Check(request, steps, dependencies, images)

    def _finish(self, checks: list[_Check]) -> list[Checked]:
        tracker, running = self.resolver.tracker, checks
        with tracker.recording():
            while running := [check for check in running if check.result is None]:
                for check in running:
                    tracker.current = check.dependencies
                    try:
                        check.result = next(check.steps)
                    except Exception as error:
                        check.result = self._stopped_by(error, check.request, check.dependencies)
        return [check.checked() for check in checks]

    def _steps(self, request: CheckRequest, scene: Scene, images: _ImageNeeds) -> Iterator[FileResult | None]:
        """None after each rule, and at last the result."""
        engine, context = self._engine_for(request), rule_context(scene, request.externals)
        context.verify_pixels = images.problem_of
        if request.link:
            findings = link_findings(request.link.faults, context, engine)
            summaries = link_summaries(request.link.summarise, context, request.wanted_nodes, is_alone=False)
            summary = _summary(context, request.wanted_nodes)
            yield FileResult([*map(as_values, findings)], summary, link_summaries=summaries)
        else:
            findings = []
            for of_one_rule in engine.steps(context):
                findings += of_one_rule
                yield None
            yield self._result(findings, context, engine, request)

    def _stopped_by(self, error: Exception, request: CheckRequest, dependencies: Dependencies) -> FileResult:
        if isinstance(error, LoadError):
            if is_deletion_marker(self.task.project, request.path):
                return FileResult([], FileSummary(complete=True, all_users_known=True))
            dependencies.is_cacheable &= not isinstance(error.__cause__, OSError)
            return FileResult([*map(as_values, self._engine_for(request).refused(error))], FileSummary())
        if isinstance(error, SettingsError) or os.environ.get("SCENELINT_DEBUG"):
            raise error
        return _failure(request.path, "memory ran out" if isinstance(error, MemoryError) else repr(error))

    def _engine_for(self, request: CheckRequest) -> FileEngine:
        return FileEngine(policy_for(self.task.project, request.path), format_of(request.path), self.task.max_locations)

    def decode(self, request: DecodeRequest) -> ImageProblem | None:
        try:
            return verify_pixels(Path(request.path), request.header)
        except Exception as error:
            if os.environ.get("SCENELINT_DEBUG"):
                raise
            return ImageProblem(kind="unchecked", reason=f"its decoder failed with {error!r}", may_pass=True)

    def result_of(self, context: RuleContext, engine: FileEngine, request: CheckRequest) -> FileResult:
        return self._result(engine.run(context), context, engine, request)

    def _result(
        self, findings: list[Finding], context: RuleContext, engine: FileEngine, request: CheckRequest
    ) -> FileResult:
        facts = facts_of(context, self.task.project.root) if self.task.with_facts else None
        rules = link_rules(engine.policy, context)
        summaries = link_summaries(rules, context, request.wanted_nodes, request.is_alone)
        return FileResult([*map(as_values, findings)], _summary(context, request.wanted_nodes), facts, rules, summaries)


def loader_context(loader: Loader, request: CheckRequest) -> Context:
    owners = {library: (_path(path), tuple(map(_path, folders))) for library, (path, folders) in request.owners.items()}
    return loader.context_under(Path(request.path), tuple(map(_path, request.folders)), owners)


def died_on(request: CheckRequest) -> Checked:
    return Checked(_failure(request.path, "the process that was checking it died"), Dependencies(is_cacheable=False))


def died_decoding(request: DecodeRequest) -> ImageProblem:
    return ImageProblem(kind="unchecked", reason="the process that was decoding it died", may_pass=True)


def _failure(path: str, what: str) -> FileResult:
    return FileResult([as_values(internal_error(format_of(Path(path)), what))], FileSummary())


def _is_as_planned(scene: Scene, request: CheckRequest) -> bool:
    """The cache knows a job by the files that the plan found for it, so the loader must have found the same."""
    files = [external.file for external in scene.externals.values()]
    if "images" not in scene.source.inherited:
        files += [image.file for image in scene.images.values() if image.file]
    files += [shader.file for shader in scene.source.shader_files if not shader.owner]
    found = {file.href: None if file.path is None else str(file.path) for file in files if file.href.strip()}
    return found.items() <= request.found.items()


def _summary(context: RuleContext, wanted_nodes: list[str]) -> FileSummary:
    scene, source = context.scene, context.scene.source
    missing_nodes = {}
    if wanted_nodes and source.complete:
        names = {*(node.name for node in scene.nodes), *scene.primitives.names}
        missing_nodes = nearest_of_each([name for name in wanted_nodes if name not in names], names)
    inherits_images = "images" in source.inherited
    return FileSummary(
        units=scene.units,
        complete=source.complete and not context.met_a_limit,
        inherited_images_used=sorted(context.used_image_ids) if inherits_images else [],
        all_users_known=source.complete and context.all_users_known,
        missing_nodes=missing_nodes,
    )
