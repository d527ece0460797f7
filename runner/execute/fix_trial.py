"""A file with some edits, loaded in one context and checked without being written."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from ...loader.kinds import format_of
from ...loader.resolve.storage import overlaid
from ...rules.engine.engine import FileEngine
from ...rules.engine.profiles import rules_of
from ...schema.faults import Fault
from ...schema.findings import INTERNAL_ERROR
from ...schema.scene import Scene
from ...schema.stages import Stages
from ..project.policy import policy_for
from .check_file import Worker, loader_context
from .externals import rule_context
from .results import CheckRequest, Externals, FileResult

_DEFAULT_RULES = rules_of("default")


class Trial:
    """`files` has the bytes that stand for the scene, and for any `.attr` that has been edited."""

    def __init__(self, worker: Worker, request: CheckRequest, files: Mapping[str, bytes], scene: Scene) -> None:
        self._worker, self._request, self._files, self.scene = worker, request, files, scene
        self._policy = policy_for(worker.task.project, request.path)
        self.catalogue = self._policy.catalogue
        self._context = rule_context(self.scene, _externals_of(self.scene, request))
        self._counted: set[str] = set()  # rules
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by rule, then by cause
        self.result: FileResult | None = None

    def faults(self, rule: str) -> list[Fault]:
        if rule not in self._policy.rules:
            return []
        with overlaid(self._files):
            return list(self._policy.faults(rule, self._context))

    def check(self) -> Stages[set[str]]:
        """Runs the selected rules, and the default ones too, as a fix must not break those. Gives those that fire."""
        with overlaid(self._files):
            result = yield from self._worker.result_of(self._context, self._engine(self._policy.rules), self._request)
        self.result = result
        self._record(self._policy.rules, ((each["rule"], each["cause"], each["count"]) for each in result.findings))
        self.count(_DEFAULT_RULES - self._policy.ignored)
        return {rule for rule, counts in self._counts.items() if counts}

    def count(self, rules: Iterable[str]) -> Mapping[str, Counter[str]]:
        """The places that at least these rules find, by cause. Each rule runs only once."""
        if new := [rule for rule in rules if rule not in self._counted]:
            with overlaid(self._files):
                findings = self._engine(rule for rule in new if rule != INTERNAL_ERROR).run(self._context)
            self._record(new, ((each.rule, each.cause, each.count) for each in findings))
        return self._counts

    def files_lost_since(self, before: "Trial") -> Iterator[str]:
        """The paths that led to a file before the edits, and now lead to another or to none."""
        context, images = before._context, self.scene.images
        for image in context.own_images:
            is_needed = image.id in context.used_image_ids or not context.all_users_known
            if image.file and (is_needed or image.id in images):
                now = images[image.id].file if image.id in images else None
                if now is None or not _still_leads_to(image.file.path, now.path):
                    yield image.file.href
        # What a fix makes readable comes after the rest.
        for old, new in zip(before.scene.externals.values(), self.scene.externals.values(), strict=False):
            if not _still_leads_to(old.file.path, new.file.path):
                yield old.file.href

    def _engine(self, rules: Iterable[str]) -> FileEngine:
        policy = self._policy._replace(rules=tuple(rules))
        return FileEngine(policy, format_of(Path(self._request.path)), self._worker.task.max_locations)

    def _record(self, rules: Collection[str], findings: Iterable[tuple[str, str, int]]) -> None:
        self._counted.update(rules)
        for rule, cause, count in findings:
            self._counted.add(rule)
            self._counts[rule][cause] = count


def load_trial(worker: Worker, request: CheckRequest, files: Mapping[str, bytes]) -> Stages[Trial]:
    """Raises LoadError."""
    with overlaid(files):
        scene = yield from worker.loader.stages_of(loader_context(worker.loader, request))
    return Trial(worker, request, files, scene)


def _still_leads_to(old: Path | None, new: Path | None) -> bool:
    return old is None or old == new or (new is not None and os.path.realpath(old) == os.path.realpath(new))


def _externals_of(scene: Scene, request: CheckRequest) -> Externals:
    """The request knows the children by their paths as they were spelt before any edit."""
    by_file = {(request.found.get(href), inherits): child for (href, inherits), child in request.externals.items()}
    externals: Externals = {}
    for external in scene.externals.values():
        key = external.file.href, external.inherits
        externals[key] = request.externals.get(key) or by_file.get((str(external.file.path), external.inherits))
    return externals
