"""The work that a worker does: scanning one file, checking one file in one context, or decoding one image."""

import os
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
from ...schema.findings import INTERNAL_ERROR
from ...schema.images import EncodedPixels, ImageProblem
from ...schema.scene import Scene
from ...schema.settings import SettingsError
from ...schema.stages import Stages
from ...schema.wording import nearest_of_each
from ..project.policy import policy_for
from .deletions import is_deletion_marker
from .externals import rule_context
from .facts import facts_of
from .link_work import link_findings, link_rules, link_summaries
from .results import Checked, CheckRequest, DecodeRequest, FileResult, FileSummary, ScanRequest, Task, as_values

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

    def check(self, request: CheckRequest) -> Stages[Checked]:
        format = format_of(request.path)
        engine = FileEngine(policy_for(self.task.project, request.path), format, self.task.max_locations)
        images = _ImageNeeds(request.image_problems)
        with self.resolver.tracker.recording() as dependencies:
            try:
                result = yield from self._check(request, engine, dependencies, images)
            except LoadError as error:
                if is_deletion_marker(self.task.project, request.path):
                    return Checked(FileResult([], FileSummary(complete=True, all_users_known=True)), Dependencies())
                result = FileResult([*map(as_values, engine.refused(error))], FileSummary())
                dependencies.is_cacheable &= not isinstance(error.__cause__, OSError)
            except Exception as error:
                if isinstance(error, SettingsError) or os.environ.get("SCENELINT_DEBUG"):
                    raise
                result = _failure(request.path, "memory ran out" if isinstance(error, MemoryError) else repr(error))
        dependencies.is_cacheable &= all(finding["rule"] != INTERNAL_ERROR for finding in result.findings)
        return Checked(result, dependencies, tuple(images.requests.values()))

    def decode(self, request: DecodeRequest) -> ImageProblem | None:
        try:
            return verify_pixels(Path(request.path), request.header)
        except Exception as error:
            if os.environ.get("SCENELINT_DEBUG"):
                raise
            return ImageProblem(kind="unchecked", reason=f"its decoder failed with {error!r}", may_pass=True)

    def _check(
        self, request: CheckRequest, engine: FileEngine, dependencies: Dependencies, images: _ImageNeeds
    ) -> Stages[FileResult]:
        scene = yield from self.loader.stages_of(loader_context(self.loader, request))
        dependencies.is_cacheable &= _is_as_planned(scene, request)
        context = rule_context(scene, request.externals)
        context.verify_pixels = images.problem_of
        if request.link:
            findings = [*map(as_values, link_findings(request.link.faults, context, engine))]
            summaries = link_summaries(request.link.summarise, context, request.wanted_nodes, is_alone=False)
            return FileResult(findings, _summary(context, request.wanted_nodes), link_summaries=summaries)
        return (yield from self.result_of(context, engine, request))

    def result_of(self, context: RuleContext, engine: FileEngine, request: CheckRequest) -> Stages[FileResult]:
        findings = [*map(as_values, (yield from engine.stages_of(context)))]
        facts = facts_of(context, self.task.project.root) if self.task.with_facts else None
        rules = link_rules(engine.policy, context)
        summaries = link_summaries(rules, context, request.wanted_nodes, request.is_alone)
        return FileResult(findings, _summary(context, request.wanted_nodes), facts, rules, summaries)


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
