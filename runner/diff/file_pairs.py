"""Finding what each scene file has become."""

import os
from collections.abc import Callable, Hashable, Iterator
from itertools import product

from ...loader.resolve.storage import is_archive, member_path
from ..plan.jobs import Job
from ..project.names import relative_name
from .pair_work import JobPair
from .sides import Side

Key = Callable[[Side, str], Hashable]  # of a path; None says nothing of it


class FilePairs:
    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new = old, new
        self.new_of: dict[str, str] = {}
        self.renamed: dict[str, str] = {}  # some of those
        if old.is_folder and new.is_folder:
            _skip_top_folders(old, new)
        elif not (old.is_folder or new.is_folder):
            self.new_of[min(old.inputs)] = min(new.inputs)
        self._pair(Side.name)
        self._pair(lambda side, path: side.planner.real_path(path))  # a library that lies outside both
        self._follow_references()

    def _unpaired(self) -> tuple[list[str], list[str]]:
        """The removed and the added. A file that is on both sides, and that only one of them leads to, is neither."""
        old, new, paired = self._old, self._new, set(self.new_of.values())
        removed = [path for path in old.files if path not in self.new_of and not _is_on_both(old, path, new)]
        return removed, [path for path in new.files if path not in paired and not _is_on_both(new, path, old)]

    def lone_jobs(self) -> list[JobPair]:
        removed, added = self._unpaired()
        gone: list[JobPair] = [(self._old.files[path][0], None) for path in removed]
        return [*gone, *((None, self._new.files[path][0]) for path in added)]

    def find_renames(self, key: Key) -> None:
        found = dict(self._with_equal(key, *self._unpaired()))
        self.renamed |= found
        self.new_of |= found

    def _pair(self, key: Key) -> None:
        paired = set(self.new_of.values())
        olds = [path for path in self._old.files if path not in self.new_of]
        self.new_of.update(self._with_equal(key, olds, [path for path in self._new.files if path not in paired]))

    def _with_equal(self, key: Key, olds: list[str], news: list[str]) -> Iterator[tuple[str, str]]:
        if not (olds and news):
            return
        candidates: dict[Hashable, list[str]] = {}
        for path in olds:
            candidates.setdefault(key(self._old, path), []).append(path)
        candidates.pop(None, None)
        for path in news:
            if paths := candidates.get(key(self._new, path)):
                namesakes = [each for each in paths if os.path.basename(each) == os.path.basename(path)]
                paths.remove(chosen := (namesakes or paths)[0])
                yield chosen, path

    def _follow_references(self) -> None:
        """One reference may lead to files of different names, as each side's settings say where to look."""
        waiting, paired = list(self.new_of.items()), set(self.new_of.values())
        for old_path, new_path in waiting:  # it grows
            old_found, new_found = self._old.files[old_path][0].found, self._new.files[new_path][0].found
            for href in (href for href in old_found if href in new_found):
                before, after = str(old_found[href].path), str(new_found[href].path)
                is_free = before not in self.new_of and after not in paired
                is_outside = any(name.startswith("../") for name in (self._old.name(before), self._new.name(after)))
                if is_free and before in self._old.files and after in self._new.files and is_outside:
                    self.new_of[before] = after
                    paired.add(after)
                    waiting.append((before, after))

    def jobs(self, old_path: str, new_path: str) -> list[tuple[Job, Job]]:
        """A file is compared under each of its parents' palettes that both sides have, and at least once."""
        olds, news = list(self._old.files[old_path]), list(self._new.files[new_path])
        first, pairs = (olds[0], news[0]), []
        for key in (Side.inheritance, _owners) if len(olds) + len(news) > 2 else ():
            for old in list(olds):
                if new := next((job for job in news if key(self._new, job) == key(self._old, old)), None):
                    pairs.append((old, new))
                    olds.remove(old)
                    news.remove(new)
        return pairs or [first]


def _owners(side: Side, job: Job) -> Hashable:
    return frozenset((library, side.name(palette.owner)) for library, palette in job.palettes.items())


def _is_on_both(side: Side, path: str, other: Side) -> bool:
    """A file that is no input has merely been referred to, and the other side may have it without referring to it."""
    name = side.name(path)
    if path in side.inputs or os.path.basename(path).casefold() in other.missing_names:
        return False
    return name.startswith("../") or os.path.isabs(name) or other.has_file(name)


def _skip_top_folders(old: Side, new: Side) -> None:
    """A delivery's archive often holds one folder that is named for its version."""

    def tops(side: Side) -> list[str]:
        folders = {side.name(path).partition("/")[0] for path in side.inputs}
        is_wrapped = len(folders) == 1 and "/" in side.name(min(side.inputs)) and is_archive(side.top)
        return [side.top, member_path(side.top, *folders)] if is_wrapped else [side.top]

    def shared(pair: tuple[str, str]) -> int:
        old_names, new_names = (
            {relative_name(path, top) for path in side.inputs} for side, top in zip((old, new), pair, strict=True)
        )
        return len(old_names & new_names)

    old.top, new.top = max(product(tops(old), tops(new)), key=shared)
