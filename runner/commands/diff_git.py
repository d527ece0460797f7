"""`diff --git` and `diff --as`: comparing versions that Git has, through copies in a temporary folder."""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...loader.resolve.storage import exists, on_disk
from ...schema.diff import Diff, Trouble
from ...schema.settings import SettingsError
from ...schema.wording import listed
from ..diff.checkout import Checkout, copy_settings, copy_settings_above
from ..diff.fetching import fetch_inputs, fetch_references
from ..diff.git import GitError, Repository
from ..diff.mirrored_sides import MirroredSide, RevisionSide
from ..diff.sides import Side, Source
from ..project.discovery import find_inputs
from ..project.mirror import Mirror, MirroredProject
from ..project.names import absolute, as_on_disk, is_below, relative_name
from ..project.project import Flags, Project
from .diff import DiffRun

WORKING_TREE = "the working tree"
_NOT_IN_STORE = "its content is not in the local Git LFS store; `git lfs fetch` can get it for that revision"


class _WithCopies(ExitStack):
    """Leaving its `with` block removes the copies, so draw the scenes before."""

    def __init__(self, run: DiffRun) -> None:
        """`run` has the options. Its paths and names are not used."""
        super().__init__()
        self.run, self._cwd = run, as_on_disk(os.getcwd())
        # A revision's code never runs. Nor does the working tree's, or all that it finds would be new.
        self._flags = replace(run.flags, baseline=None, no_baseline=True, allow_plugins=False)

    def _temporary_folder(self) -> str:
        folder = self.enter_context(TemporaryDirectory(prefix="scenelint-", ignore_cleanup_errors=True))
        return as_on_disk(os.path.realpath(folder))

    def _flags_in(self, mirror: Mirror) -> Flags:
        """The patterns of a settings file start from its folder, so one that is named is copied too."""
        if self._flags.config is None:
            return self._flags
        file = mirror.copy_of(absolute(str(self._flags.config), self._cwd))
        copy_settings(file, mirror)
        return replace(self._flags, config=Path(file))

    def _compare(self, old: Side, new: Side) -> Diff:
        result = self.run.compare_sides(old, new)
        self.run.warnings = [] if isinstance(new, MirroredSide) else new.project.warnings
        return result


class GitDiff(_WithCopies):
    def compare(self, revisions: str, paths: Iterable[Path]) -> Diff:
        """Raises SettingsError, also for whatever Git cannot give."""
        self._revisions, self._paths = revisions, [absolute(str(path), self._cwd) for path in paths] or [self._cwd]
        self._checkouts: list[Checkout] = []  # the new side's first
        self._repository = self._open_repository()
        old_commit, new_commit = self._commits()
        old_name, new_name = self.run.names = self._names()
        try:
            new = self._revision(new_commit, new_name) if new_commit else self._working_tree()
            old = self._revision(old_commit, old_name, new, is_sparse=not new_commit)
            self._refuse_unknown_paths(has_working_tree=not new_commit)
            return self._with_what_is_missing(self._compare(old, new))
        except SettingsError as error:
            message = str(error)
            for checkout in self._checkouts:
                message = message.replace(f"{relative_name(checkout.top, self._cwd)}/", f"{checkout.label}:")
            raise SettingsError(message) from None

    def _open_repository(self) -> Repository:
        """That of the working directory, unless the paths are elsewhere."""
        try:
            repository = self.enter_context(Repository(self._cwd))
        except GitError:
            if self._paths[0] == self._cwd:
                raise
            repository = None
        if repository is None or not is_below(self._paths[0], repository.top):
            first = Path(self._paths[0])
            repository = self.enter_context(Repository(str(next(filter(Path.is_dir, (first, *first.parents))))))
        for number, path in enumerate(self._paths):
            self._paths[number] = absolute(path, repository.top)
            if not is_below(self._paths[number], repository.top):
                raise GitError(f"{path} is outside the repository at {repository.top}")
        return repository

    def _range(self) -> tuple[str, str, str]:
        """As in Git, an end that is left out is HEAD."""
        if match := re.fullmatch(r"(.*?)(\.\.\.?)(.*)", self._revisions):
            return match[1] or "HEAD", match[2], match[3] or "HEAD"
        return self._revisions, "", WORKING_TREE

    def _names(self) -> tuple[str, str]:
        first, dots, second = self._range()
        first, second = (name[:12] if re.fullmatch("[0-9a-f]{40,}", name) else name for name in (first, second))
        return f"the merge base with {first}" if dots == "..." else first, second

    def _commits(self) -> tuple[str, str | None]:
        first, dots, second = self._range()
        old = self._repository.merge_base(first, second) if dots == "..." else self._repository.commit(first)
        return old, self._repository.commit(second) if dots else None

    def _working_tree(self) -> Side:
        top = self._repository.top
        present = [Path(path) for path in self._paths if exists(path)]
        project = Project(present or [Path(top)], self._flags)
        inputs = find_inputs(project) if present else []
        tracked = {path for path in inputs if not self._repository.ignores(path)}
        return Side(Source(project, tracked, top, is_folder=True), self.run.jobs)

    def _revision(self, commit: str, name: str, new: Side | None = None, is_sparse: bool = False) -> Side:
        """The new side's settings say what is excluded from both, or a new `exclude` would remove files."""
        checkout = Checkout(self._repository, commit, name, self._temporary_folder(), is_sparse)
        self._checkouts.append(checkout)
        mirror, flags = checkout.mirror, self._flags_in(checkout.mirror)
        checkout.open()
        paths = [mirror.copy_of(path) for path in self._paths]
        for path in paths:
            checkout.fetch(path)
        project = MirroredProject([Path(path) for path in paths if exists(path)] or [Path(checkout.top)], flags, mirror)
        judge = new.project if new else project

        def excludes(path: str, is_folder: bool) -> bool:
            path = mirror.original(path)
            return judge.excludes(judge.mirror.copy_of(path) if isinstance(judge, MirroredProject) else path, is_folder)

        inputs = {each for path in paths for each in fetch_inputs(checkout, path, excludes)}
        fetch_references(checkout, project, inputs)
        return RevisionSide(checkout, project, inputs, self.run.jobs)

    def _refuse_unknown_paths(self, has_working_tree: bool) -> None:
        for path in self._paths:
            is_ignored = self._repository.ignores(path)
            copies = ((checkout, checkout.mirror.copy_of(path)) for checkout in self._checkouts)
            if not any(exists(copy) and on_disk(copy) not in checkout.borrowed for checkout, copy in copies):
                if is_ignored:
                    raise GitError(f"Git ignores {relative_name(path, self._cwd)}, and has no version of it")
                if not (has_working_tree and exists(path)):
                    old, new = self._names()
                    raise GitError(f"{relative_name(path, self._cwd)} is neither in {old} nor in {new}")

    def _with_what_is_missing(self, result: Diff) -> Diff:
        """Content that Git LFS lacks is trouble where it is needed, and a warning where both sides have one pointer."""
        trouble: list[Trouble] = list(result.trouble)
        for side, checkout in zip(("old", "new"), reversed(self._checkouts), strict=False):
            unneeded = set(checkout.pointers)
            for number, each in enumerate(trouble):
                if each.side == side and each.file in checkout.pointers:
                    trouble[number] = each.model_copy(update={"message": _NOT_IN_STORE})
                    unneeded.discard(each.file)
            if unneeded:
                self.run.warnings.append(
                    f"the local Git LFS store lacks {listed(sorted(unneeded))} of {checkout.label}"
                )
        for name in sorted({name for checkout in self._checkouts for name in checkout.absent_submodules}):
            self.run.warnings.append(f"submodule {name} is not checked out, so its files are not compared")
        return result.model_copy(update={"trouble": tuple(trouble)})


class DifftoolDiff(_WithCopies):
    """Two versions of one file. Each is read as if it lay at `path`, among the working tree's other files."""

    def compare(self, path: Path, old: Path | None, new: Path | None) -> Diff:
        """None for a version that does not exist."""
        self.run.names = "the old version", "the new version"
        place = absolute(str(path), self._cwd)
        result = self._compare(self._side(place, old), self._side(place, new))
        self.run.files_read |= {place, *map(str, filter(None, (old, new)))}
        return result

    def _side(self, place: str, version: Path | None) -> Side:
        mirror = Mirror(self._temporary_folder(), place)
        copy, flags = mirror.copy_of(place), self._flags_in(mirror)
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        copy_settings_above(copy, mirror)
        if version:
            shutil.copyfile(version, copy)
        project = MirroredProject([Path(copy).parent], flags, mirror)
        return MirroredSide(project, {copy} if version else set(), self._cwd, self.run.jobs)
