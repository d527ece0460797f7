"""Getting the scans and results of a run: from the cache where it has them, and otherwise from the workers."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING

from ...loader.scan import FileScan
from ...schema.progress import Track
from ..plan.jobs import Job
from ..project.project import Config, Project
from .hashes import ContentHashes
from .results import Checked, CheckRequest, FileResult, KnownResults, LinkRequest, Results, ScanRequest, request_for
from .workers import Workers

if TYPE_CHECKING:
    from .decoding import Decoder
    from .result_cache import ResultCache


class Scheduler:
    def __init__(self, project: Project, workers: Workers, cache: "ResultCache | None", track: Track) -> None:
        self._project, self._workers, self._cache, self._track = project, workers, cache, track
        self._scans: dict[str, FileScan] = {}
        self.results: Results = {}
        self.known: KnownResults = {}
        self.files_read: set[str] = set()

    def rules_for(self, config: Config, file: str | None = None) -> list[str]:
        """Raises SettingsError if the settings name what does not exist."""
        if self._cache:
            return self._cache.rules_for(config, file)
        from ..project.policy import rules_for

        return rules_for(self._project, config, file)

    @cached_property
    def content_hashes(self) -> Callable[[Iterable[str]], Mapping[str, str | None]]:
        """Gives those of at least the files that it is given."""
        return self._cache.content_hashes if self._cache else ContentHashes(None, self._project.root).of

    def scan(self, paths: list[str]) -> dict[str, FileScan]:
        """The scans of at least these files."""
        if new := [path for path in dict.fromkeys(paths) if path not in self._scans]:
            self._scans |= self._cache.scans(new) if self._cache else {}
            waiting = [
                ScanRequest(path, self._project.text_encoding_of(path)) for path in new if path not in self._scans
            ]
            for index, scan in self._workers.scan(waiting):
                path = waiting[index].path
                self._scans[path] = FileScan() if scan is None else scan
                if self._cache and scan is not None:
                    self._cache.put_scan(path, scan)
        return self._scans

    def check(self, jobs: Iterable[Job]) -> None:
        """Adds the results of these jobs, and before each those of the children whose summaries it needs."""
        for ready in self._children_first(jobs, self.results):
            known = (job for job in ready if (job.path, job.folders) in self.known and not job.palettes)
            own = {job: self.known[job.path, job.folders] for job in known}
            self.results |= self._results_of({job: request_for(job, self.results) for job in ready}, own)

    def link(self, requests: Mapping[Job, LinkRequest]) -> Results:
        """The answers to these. They run no checks, and so are not among the run's results."""
        results = {job: result for job, result in self.results.items() if job not in requests}
        for ready in self._children_first(requests, results):
            asked = {job: request_for(job, results)._replace(link=requests.get(job, LinkRequest())) for job in ready}
            results |= self._results_of(asked, {})
        return {job: results[job] for job in requests}

    def _children_first(self, jobs: Iterable[Job], done: Container[Job]) -> Iterator[tuple[Job, ...]]:
        """Batches of the jobs that are not done, with the children whose summaries they need in earlier ones."""
        needs: dict[Job, list[Job]] = {}
        needed = [job for job in jobs if job not in done]
        for job in needed:  # it grows
            if job not in needs:
                children = (child for child, _, needs_summary in job.references.values() if needs_summary)
                needs[job] = [child for child in children if isinstance(child, Job) and child not in done]
                needed += needs[job]
        for config in dict.fromkeys(self._project.config_of(job.path) for job in needs):
            self.rules_for(config)
        order = TopologicalSorter(needs)
        order.prepare()
        while ready := order.get_ready():
            yield ready
            order.done(*ready)

    def _results_of(self, requests: dict[Job, CheckRequest], known: Results) -> Results:
        results = (self._cache.results(requests) if self._cache else {}) | known
        waiting = [job for job in requests if job not in results]
        unconfirmed: dict[Job, Checked] = {}
        for index, checked in self._track(self._workers.check([requests[job] for job in waiting]), len(waiting)):
            if checked.images:
                unconfirmed[waiting[index]] = checked
            else:
                results[waiting[index]] = self._kept(waiting[index], checked)
        if unconfirmed:
            results |= self._confirmed(unconfirmed, requests)
        for request in requests.values():
            self.files_read.update([request.path, *filter(None, request.found.values())])
        return results

    def _confirmed(self, unconfirmed: dict[Job, Checked], requests: dict[Job, CheckRequest]) -> Results:
        """These checks took their images to be sound, as most are. Those that were wrong are made again."""
        problems = self._decoder.problems([image for checked in unconfirmed.values() for image in checked.images])
        results: Results = {}
        again: dict[Job, CheckRequest] = {}
        for job, checked in unconfirmed.items():
            if own := {image.path: problems[image.path] for image in checked.images if image.path in problems}:
                again[job] = requests[job]._replace(image_problems=own)
            else:
                results[job] = self._kept(job, checked)
        jobs = list(again)
        for index, checked in self._workers.check(list(again.values())):
            job = jobs[index]
            checked.dependencies.is_cacheable &= not any(each.may_pass for each in again[job].image_problems.values())
            results[job] = self._kept(job, checked)
        return results

    def _kept(self, job: Job, checked: Checked) -> FileResult:
        self.files_read.update(checked.dependencies.files)
        if self._cache:
            self._cache.put_result(job, checked)
        return checked.result

    @cached_property
    def _decoder(self) -> "Decoder":
        from .decoding import Decoder  # late, as it imports NumPy

        return Decoder(self._workers, self._cache, self._project.root)
