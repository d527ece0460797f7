"""The `fix` command: check, fix what was found, and go round again until nothing changes."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from ...rules import RULES
from ...schema.findings import Report
from ...schema.fix_report import AppliedFix, FixReport, RefusedFix
from ...schema.progress import Track
from ...writers.atomic import OutputError
from ...writers.in_place import Backups, refuse_read_only, replace_file
from ...writers.patch.edits import CannotFixError
from ..execute.fix_file import EditedFile, FixRequest, FixResult, died_fixing, fix_file
from ..execute.planning import Planning
from ..execute.results import FileResult
from ..project.names import relative_name
from ..report.fixable import BACKUP_FOLDER, FixScope
from .check import Run
from .fix_requests import FixPlanner

_MOST_ROUNDS = 10  # a fix in one file can make another's possible, but chains of that are short
_WRITERS = 4  # threads, which wait for the disk; more would spend their time waiting for the interpreter
_MOST_PENDING = 48  # files; over a worker's batch, so that the threads are never idle


class FixRun:
    def __init__(self, run: Run, *, unsafe: bool, dry_run: bool, backup: bool, track: Track | None = None) -> None:
        self._run, self._project, self._dry_run, self._track = run, run.project, dry_run, track or run.track
        safeties = ("safe", "unsafe") if unsafe else ("safe",)
        self._allowed = frozenset(name for name, rule in RULES.items() if rule.fix in safeties)
        self._backups = Backups(run.project.root, BACKUP_FOLDER) if backup else None
        self._fixes: list[AppliedFix] = []
        self._refusals: list[RefusedFix] = []  # of the latest round
        self._write_failed = False

    def fix(self) -> FixReport:
        run = self._run
        report = run.check()
        for _ in range(_MOST_ROUNDS):
            count = len(self._fixes)
            known = self._round(report, run)
            if self._dry_run or len(self._fixes) == count:
                break
            run = replace(self._run, known=known)
            report = run.check()
        folder = self._backups and self._backups.folder
        return FixReport(
            **dict(report),
            dry_run=self._dry_run,
            fixes=tuple(sorted(self._fixes, key=lambda each: each.file)),
            not_fixed=tuple(sorted(set(self._refusals), key=lambda each: (each.file, each.rule, each.reason))),
            backup=self._name(str(folder)) if folder and self._fixes else None,
            write_failed=self._write_failed,
        )

    def _round(self, report: Report, run: Run) -> dict[tuple[str, tuple[str, ...]], FileResult]:
        """Gives the results that the next check need not work out again."""
        self._refusals, self._write_failed = [], False
        with Planning(self._project, run.max_locations, run.jobs, run.track) as planning:
            planner = FixPlanner(self._project, planning.planner, planning.scheduler, self._allowed)
            requests = planner.requests(report, run.results)
            for refusal in planner.refusals:
                self._refuse(*refusal)
            answers = self._track(planning.workers.run(fix_file, requests, died_fixing), len(requests))
            results = ((requests[index], result) for index, result in answers)
            known, is_attr_edited = {}, False
            for request, result, path in self._written(results, planner.scope):
                is_attr_edited |= path != request.path
                if result:
                    known[request.contexts[0].path, request.contexts[0].folders] = result
        return {} if is_attr_edited else known

    def _written(
        self, results: Iterator[tuple[FixRequest, FixResult]], scope: FixScope
    ) -> Iterator[tuple[FixRequest, FileResult | None, str]]:
        """Writes while the workers go on. Gives the path of each file that was replaced."""
        started: set[str] = set()  # several scenes may propose the same for an `.attr`
        pending: deque[tuple[Future[None], FixRequest, FixResult, EditedFile]] = deque()

        def finished(leaving: int) -> Iterator[tuple[FixRequest, FileResult | None, str]]:
            while len(pending) > leaving:
                future, request, result, file = pending.popleft()
                if self._note_outcome(future, file):
                    yield request, result.result if len(result.files) == 1 else None, file.path

        with ThreadPoolExecutor(_WRITERS) as threads:
            for request, result in results:
                for rule, reason in result.refusals:
                    self._refuse(request.path, rule, reason)
                for file in result.files:
                    if file.path not in started:
                        started.add(file.path)
                        pending.append((threads.submit(self._write, file, request, scope), request, result, file))
                yield from finished(leaving=_MOST_PENDING)
            yield from finished(leaving=0)

    def _write(self, file: EditedFile, request: FixRequest, scope: FixScope) -> None:
        if reason := scope.why_not_edit(file.path):
            raise CannotFixError(reason)
        is_attr = file.path != request.path
        if is_attr and self._project.excludes(file.path) and not self._project.excludes(request.path):
            raise CannotFixError("the file is excluded")
        refuse_read_only(file.path)
        if not self._dry_run:
            replace_file(file.path, file.old_digest, file.data, self._backups)

    def _note_outcome(self, write: Future[None], file: EditedFile) -> bool:
        try:
            write.result()
        except (CannotFixError, OutputError, OSError) as error:
            self._write_failed |= not isinstance(error, CannotFixError)
            for rule, _ in file.changes:
                self._refuse(file.path, rule, str(error))
            return False
        name = self._name(file.path)
        self._fixes += [
            AppliedFix(file=name, rule=rule, fix=RULES[rule].fix, message=text) for rule, text in file.changes
        ]
        return True

    def _refuse(self, path: str, rule: str, reason: str) -> None:
        self._refusals.append(RefusedFix(file=self._name(path), rule=rule, reason=reason))

    def _name(self, path: str) -> str:
        return relative_name(path, self._project.cwd)
