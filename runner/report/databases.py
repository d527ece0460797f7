"""Running the rules that look at a master with all that it refers to. What the cache answers imports no rule."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...loader.resolve.spelling import folded
from ...schema.files import FileReference
from ...schema.findings import INTERNAL_ERROR
from ..execute.results import FileResult, LinkRequest, Results
from ..execute.scheduler import Scheduler
from ..execute.workers import Workers
from ..plan.jobs import Job, with_descendants
from ..project.digests import digest_of
from ..project.names import real_path_finder, relative_name
from ..project.project import Project
from .database_values import DatabaseValues, FileValues, Found

if TYPE_CHECKING:
    from ..execute.result_cache import ResultCache

# It is on by default, and so must cost nothing where the plan already shows that no two files have one name.
_NAME_CLASH = "image-name-clash"


class _Search(NamedTuple):
    """One rule, on one database."""

    rule: str
    jobs: list[Job]  # the master is last
    needed: list[Job]  # those whose summaries can matter
    images: list[str]  # those whose pixels can


class DatabaseChecks:
    def __init__(self, project: Project, scheduler: Scheduler, workers: Workers, cache: "ResultCache | None") -> None:
        self._project, self._scheduler, self._workers, self._cache = project, scheduler, workers, cache
        self._real_path = real_path_finder()
        self._summaries: dict[Job, dict[str, list[Any]]] = {}  # those that the checks did not give

    def results(self, roots: list[Job], own: Results) -> Results:
        """Those of `own` that have such faults, with them added. A shard finds the faults of its own files."""
        searches = list(self._searches(roots, own))
        if not searches:
            return {}
        self._summarise(searches)
        faults: dict[Job, dict[tuple[str, str], dict[str, Any]]] = {}
        for search, found in zip(searches, self._found(searches, own), strict=True):
            master = relative_name(search.jobs[-1].path, self._project.root)
            for number, fault in found:
                if search.jobs[number] in own:  # what several masters show is one fault
                    of_job = faults.setdefault(search.jobs[number], {})
                    of_job.setdefault((fault["rule"], fault["cause"]), fault | {"master": master})
        requests = {job: LinkRequest(faults=tuple(each.values())) for job, each in faults.items()}
        return {
            job: own[job]._replace(findings=own[job].findings + answer.findings, link_faults=[*requests[job].faults])
            for job, answer in self._scheduler.link(requests).items()
        }

    def _searches(self, roots: list[Job], own: Results) -> Iterator[_Search]:
        namesakes = _namesakes(with_descendants(root for root in roots if root.children or len(root.found) > 1))
        if not namesakes and all(result.link_rules.keys() <= {_NAME_CLASH} for result in own.values()):
            return
        for root in roots:
            jobs = with_descendants([root])
            for rule in sorted({rule for job in jobs if job in own for rule in own[job].link_rules}):
                if not root.children and not _judges_a_lone_file(rule, own[root]):
                    continue
                if rule != _NAME_CLASH:
                    yield _Search(rule, jobs, jobs, [])
                elif shared := _namesakes([job for job in jobs if job in namesakes]):
                    yield _Search(rule, jobs, list(shared), sorted(set().union(*shared.values())))

    def _summarise(self, searches: list[_Search]) -> None:
        """Loads the files of other shards, and those for which a rule is off."""
        missing: dict[Job, set[str]] = {}
        for search in searches:
            for job in search.needed:
                result = self._scheduler.results.get(job)
                if result is None or (result.summary.units and search.rule not in result.link_summaries):
                    missing.setdefault(job, set()).add(search.rule)
        answers = self._scheduler.link({job: LinkRequest(tuple(sorted(rules))) for job, rules in missing.items()})
        self._summaries = {job: answer.link_summaries for job, answer in answers.items()}

    def _found(self, searches: list[_Search], own: Results) -> list[Found]:
        databases = [self._values(search, own) for search in searches]
        cache, keys, stored = self._cache, [], {}
        if cache:
            hashes = cache.content_hashes(image for search in searches for image in search.images)
            for search, values in zip(searches, databases, strict=True):
                keys.append(digest_of(*map(_digest, values.files), values[1:], [*map(hashes.get, search.images)]))
            stored = cache.link_values(keys)
            if all(key in stored for key in keys):
                return [stored[key] for key in keys]
        from .database_rules import DatabaseRules  # late, as it imports NumPy

        rules, found = DatabaseRules(self._project, self._workers, cache), []
        for number, (search, values) in enumerate(zip(searches, databases, strict=True)):
            if cache and keys[number] in stored:
                found.append(stored[keys[number]])
                continue
            found.append(rules.run(values, os.path.dirname(search.jobs[-1].real_path)))
            if cache and all(fault["rule"] != INTERNAL_ERROR for _, fault in found[-1]):
                cache.put_link_value(keys[number], found[-1], search.images)
        return found

    def _values(self, search: _Search, own: Results) -> DatabaseValues:
        master, needed = search.jobs[-1], set(search.needed)
        folder = os.path.dirname(master.real_path)
        numbers = {job: number for number, job in enumerate(search.jobs)}
        palettes: dict[object, int] = {}  # thousands of tiles may inherit one
        paths: list[dict[str, str]] = []
        files = []
        for job in search.jobs:
            inherited = job.palettes.get("images")
            if (inherited or job) not in palettes:
                palettes[inherited or job] = len(paths)
                named = inherited.images if inherited else _palette_files(job)
                found = [(file.href, str(file.path)) for file in named if file.path and job in needed]
                paths.append({href: relative_name(self._real_path(path), folder) for href, path in found})
            targets = [(key, target) for key, (target, _, _) in job.references.items() if isinstance(target, Job)]
            summary, stopped_by = self._summary(job, search.rule) if job in needed else (None, None)
            files.append(
                FileValues(
                    name=relative_name(job.real_path, folder),
                    summary=summary,
                    stopped_by=stopped_by,
                    externals=[(href, inherits, numbers[target]) for (href, inherits), target in targets],
                    paths=palettes[inherited or job],
                    thresholds=own[job].link_rules.get(search.rule) if job in own else None,
                )
            )
        return DatabaseValues(files, paths, search.rule)

    def _summary(self, job: Job, rule: str) -> list[Any]:
        result = self._scheduler.results.get(job)
        of_check = result.link_summaries.get(rule) if result else None
        return (of_check or self._summaries.get(job, {}).get(rule) or [None, None])[:2]


def _judges_a_lone_file(rule: str, result: FileResult) -> bool:
    """A result that was cached under a master has summaries that a file by itself has no use for."""
    _, _, needs_other_files = result.link_summaries.get(rule, (None, None, True))
    return not needs_other_files


def _digest(file: FileValues) -> str:
    """The same whether its summary is fresh or has been through the cache, which makes lists of tuples."""
    return digest_of(json.dumps(file))


def _palette_files(job: Job) -> list[FileReference]:
    externals = {href for href, _ in job.references}
    return [file for href, file in job.found.items() if href not in externals]


def _namesakes(jobs: list[Job]) -> dict[Job, set[str]]:
    """For the jobs that have any: the files in their palettes whose names other such files have too."""
    of_job = [{file.path for file in _palette_files(job) if file.path} for job in jobs]
    by_name: dict[str, list[Path]] = {}
    for path in set().union(*of_job):
        by_name.setdefault(folded(path.name), []).append(path)
    shared = {path for paths in by_name.values() if len(paths) > 1 for path in paths}
    return {job: set(map(str, paths & shared)) for job, paths in zip(jobs, of_job, strict=True) if paths & shared}
