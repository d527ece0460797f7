"""From the results of pairs of files to the changes, the trouble and the totals of a comparison."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...loader.resolve.storage import is_container
from ...schema import diff
from ...schema.diff import Change, Totals, Trouble
from ...schema.wording import counted
from ..plan.jobs import Job, Problem
from .file_pairs import FilePairs
from .pair_work import SIDES, PairResult, PairResults
from .sides import Side
from .textures import other_file_changes, texture_changes


class Collector:
    def __init__(self, old: Side, new: Side, files: FilePairs, results: PairResults) -> None:
        self._old, self._new = old, new
        self.jobs: dict[str, dict[diff.Side, Job]] = {}  # by the name that changes give the file
        self._changed: dict[str, PairResult] = {}  # likewise, for those that count in the totals
        self._textures: dict[tuple[Path | None, Path | None], list[Change | Trouble]] = {}
        # A folder or an archive that could not be listed is itself an input. What it holds is not known.
        self._unlisted = [side.name(path) for side in (old, new) for path in side.inputs if is_container(path)]
        found: dict[object, Change | Trouble] = {}
        for pair, result in results.items():
            jobs = {side: job for side, job in zip(SIDES, pair, strict=True) if job}
            name = new.name(jobs["new"].path) if "new" in jobs else old.name(jobs["old"].path)
            self.jobs.setdefault(name, jobs)
            own = list(self._of_scene(name, jobs, result, files))
            if any(each in (".", name) or name.startswith(f"{each}/") for each in self._unlisted):
                own = [each for each in own if isinstance(each, Trouble)]
            shared = list(self._of_other_files(jobs, result))
            if any(isinstance(each, Change) for each in (*own, *shared)):
                self._changed.setdefault(name, result)
            # A file may be met under several parents, but siblings of one name may also have changed alike.
            repeats: Counter[object] = Counter()
            for each in own:
                repeats[_identity(each)] += 1
                found.setdefault((_identity(each), repeats[_identity(each)]), each)
            found |= {_identity(each): each for each in shared}
        changes = (each for each in found.values() if isinstance(each, Change))
        self.changes = tuple(sorted(changes, key=lambda change: (not change.breaking, change.file)))
        trouble = (each for each in found.values() if isinstance(each, Trouble))
        self.trouble = tuple(sorted(trouble, key=lambda each: each.file))

    def _of_scene(
        self, name: str, jobs: dict[diff.Side, Job], result: PairResult, files: FilePairs
    ) -> Iterator[Change | Trouble]:
        sides: dict[diff.Side, Side] = {"old": self._old, "new": self._new}
        for side, job in jobs.items():
            unfollowed = [each.target for each in job.references.values() if isinstance(each.target, Problem)]
            reasons = [
                result.trouble.get(side),
                *(each.message for each in unfollowed if each.rule == "limit-exceeded"),
            ]
            for reason in filter(None, reasons):
                yield Trouble(side=side, file=sides[side].name(job.path), message=reason)
        triangles = [survey.triangles for survey in result.surveys.values() if survey.triangles]
        contents = f", with {counted(triangles[0], 'triangle')}" if triangles else ""
        if "new" not in jobs:
            yield Change(kind="file-removed", file=name, breaking=True, message=f"the file was removed{contents}")
        elif "old" not in jobs:
            yield Change(kind="file-added", file=name, message=f"the file was added{contents}")
        elif jobs["old"].path in files.renamed:
            was = self._old.name(jobs["old"].path)
            yield Change(
                kind="file-renamed",
                file=name,
                old=was,
                new=name,
                breaking=True,
                message=f"the file was renamed from {was}",
            )
        for change in result.changes:
            yield change.model_copy(update={"file": name})

    def _of_other_files(self, jobs: dict[diff.Side, Job], result: PairResult) -> Iterator[Change | Trouble]:
        for paths in result.images:
            if paths not in self._textures:
                self._textures[paths] = list(texture_changes(self._old, self._new, *paths))
            yield from self._textures[paths]
        if len(result.surveys) == 2:
            yield from other_file_changes(self._old, self._new, jobs["old"], jobs["new"])

    def totals(self, side: diff.Side) -> Totals:
        surveys = [result.surveys[side] for result in self._changed.values() if side in result.surveys]
        memory = {image: size for survey in surveys for image, size in survey.memory.items()}
        corners = np.array([corner for survey in surveys for corner in survey.box or ()])
        return Totals(
            triangles=sum(survey.triangles for survey in surveys),
            texture_memory=sum(memory.values()),
            min=corners.min(axis=0).tolist() if len(corners) else None,
            max=corners.max(axis=0).tolist() if len(corners) else None,
        )


def _identity(each: Change | Trouble) -> object:
    return (each.file, each.kind, each.node, each.message) if isinstance(each, Change) else each
