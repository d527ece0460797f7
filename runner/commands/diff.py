"""The `diff` command: plan each side as `check` does, pair the files, and compare those that differ."""

import errno
import math
import os
from dataclasses import dataclass, field
from pathlib import Path

from ...loader.resolve.storage import exists, is_container, member_path
from ...schema import diff
from ...schema.diff import Diff, DiffSummary
from ...schema.progress import Track, untracked
from ...schema.scene import Scene
from ...schema.settings import SettingsError
from ..diff.collector import Collector
from ..diff.file_pairs import FilePairs
from ..diff.findings import needs_children, new_and_gone_findings
from ..diff.pair_work import SIDES, JobPair, PairRequest, PairResults, PairWork, failed
from ..diff.sides import Side, source_at
from ..execute.check_file import loader_context
from ..project.policy import loader_for
from ..project.project import Flags


@dataclass
class DiffRun:
    """Each path is a file, a folder or an archive. Nothing is written, not even a cache."""

    old: Path
    new: Path
    names: tuple[str, str] | None = None  # to show for the two; by default their paths
    flags: Flags = field(default_factory=Flags)
    tolerance: float = 0.0  # in each file's own units
    jobs: int | None = 1  # None: one process for each core
    track: Track = untracked
    files_read: set[str] = field(default_factory=set, init=False)
    warnings: list[str] = field(default_factory=list, init=False)

    def compare(self) -> Diff:
        """Raises FileNotFoundError for a path that does not exist, and SettingsError for what cannot be used."""
        old, new = (Side(source_at(path, self.flags), self.jobs) for path in _of_one_sort(self.old, self.new))
        return self.compare_sides(old, new)

    def compare_sides(self, old: Side, new: Side) -> Diff:
        """For sides that are not simply the two paths."""
        if not 0 <= self.tolerance < math.inf:
            raise SettingsError("the tolerance must be a length of 0 or more")
        with old, new:
            self._sides: dict[diff.Side, Side] = {"old": old, "new": new}
            old.workers.use_processes_of(new.workers)
            old.plan()
            new.plan()
            result = self._compare(old, new)
        self.files_read = old.files_read | new.files_read
        self.warnings = list(dict.fromkeys([*old.project.warnings, *new.project.warnings]))
        return result

    def load(self, file: str, side: diff.Side) -> Scene | None:
        """After `compare`: the scene that a change's `file` and `rows` speak of. None if that side has none."""
        job = self._jobs.get(file, {}).get(side)
        if job is None:
            return None
        loader = loader_for(self._sides[side].project)
        return loader.load_in(loader_context(loader, self._sides[side].request(job)))

    def _compare(self, old: Side, new: Side) -> Diff:
        files = FilePairs(old, new)
        results = self._results(files)
        collector = Collector(old, new, files, results)
        self._jobs = collector.jobs
        come, gone = new_and_gone_findings(old, new, files, results)
        changes = collector.changes
        summary = DiffSummary(
            files=len(collector.jobs),
            changed_files=len({change.file for change in changes}),
            changes=len(changes),
            breaking=sum(change.breaking for change in changes),
            old=collector.totals("old"),
            new=collector.totals("new"),
        )
        old_name, new_name = self.names or (str(self.old), str(self.new))
        return Diff(
            old=old_name,
            new=new_name,
            summary=summary,
            changes=changes,
            new_findings=come,
            gone_findings=gone,
            trouble=collector.trouble,
        )

    def _results(self, files: FilePairs) -> PairResults:
        """Files without a partner are loaded first, as their content may show that they were renamed."""
        old = self._sides["old"]
        files.find_renames(Side.hash)
        lone = self._run(files.lone_jobs(), {})
        contents = {
            (job.path, side): result.surveys[side].content
            for pair, result in lone.items()
            for side, job in zip(SIDES, pair, strict=True)
            if job and side in result.surveys
        }
        files.find_renames(lambda side, path: contents.get((path, "old" if side is old else "new")))
        files.find_renames(lambda side, path: os.path.basename(path).casefold())
        paired: list[JobPair] = [pair for paths in files.new_of.items() for pair in files.jobs(*paths)]
        results = self._run(paired, files.renamed)
        # A search for parents that are not compared is slow, so it needs a cause: a name that has gone.
        if doubtful := {job.path for (_, job), result in results.items() if job and result.has_lost_names}:
            asked = self._sides["new"].ask_from_outside(doubtful)
            results |= self._run([pair for pair in paired if pair[1] and pair[1].path in asked], files.renamed)
        return results | {pair: lone[pair] for pair in files.lone_jobs()}

    def _run(self, pairs: list[JobPair], renamed: dict[str, str]) -> PairResults:
        old, new = self._sides.values()
        requests = [
            PairRequest(
                old.request(before) if before else None,
                new.request(after) if after else None,
                has_same_context=bool(before and after and old.signature(before) == new.signature(after)),
                needs_children=any(map(needs_children, filter(None, (before, after)))),
            )
            for before, after in pairs
        ]
        answers = new.workers.run(PairWork(old.task, self.tolerance, renamed).result, requests, failed)
        by_index = dict(self.track(answers, len(requests)))
        return {pair: by_index[index] for index, pair in enumerate(pairs)}


def _of_one_sort(old: Path, new: Path) -> tuple[Path, Path]:
    """As with diff(1), a file and a folder mean that file and its namesake in the folder."""
    for path in (old, new):
        if not exists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if is_container(old) == is_container(new):
        return old, new
    if is_container(old):
        return _of_one_sort(Path(member_path(old, new.name)), new)
    return _of_one_sort(old, Path(member_path(new, old.name)))
