"""A revision's files in a temporary folder. Each is written only when it is asked for."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from ...loader.resolve.storage import member_path
from ...schema.settings import SettingsError
from ..project.mirror import Mirror
from ..project.names import is_below, is_hidden, relative_name
from ..project.settings_file import FILE_NAMES, read_settings
from .git import FOLDER, LINK, SUBMODULE, GitError, Repository, TreeEntry, lfs_id


class _Folder(NamedTuple):
    repository: Repository
    entries: dict[str, TreeEntry | None]  # None for what is borrowed from the working tree


class Checkout:
    """Its paths are those in the mirror. What Git ignores has no history, and is borrowed from the working tree."""

    def __init__(self, repository: Repository, commit: str, label: str, folder: str, is_sparse: bool) -> None:
        """With `is_sparse`, it lacks the files that a sparse working tree lacks."""
        self._repository, self._commit, self.label, self._is_sparse = repository, commit, label, is_sparse
        self.mirror = Mirror(folder, repository.top)
        self.top = self.mirror.copy_of(repository.top)
        self.borrowed: set[str] = set()
        self.pointers: list[str] = []  # the names of the files whose content Git LFS lacks
        self.absent_submodules: list[str] = []
        self._folders: dict[str, _Folder] = {}
        self._written: set[str] = set()

    def open(self) -> None:
        os.makedirs(os.path.join(self.top, ".git"))  # which marks the project's root
        self._add_folder(self.top, self._repository, self._commit)
        copy_settings_above(self.top, self.mirror)

    def name(self, path: str) -> str:
        return relative_name(path, self.top)

    def names_in(self, folder: str) -> list[str] | None:
        """Written or not. None unless it is a folder of the revision."""
        known = self._folders.get(os.path.realpath(folder))
        return list(known.entries) if known else None

    def fetch(self, path: str) -> None:
        """Writes what is there, if anything is, and the folders and links on the way to it."""
        if path in self._written or not is_below(path, self.top):
            return
        folder = self.top
        for name in PurePath(path).relative_to(self.top).parts:
            known, place = self._folders.get(folder), member_path(folder, name)
            if known is None or name not in known.entries:
                return
            if place not in self._written:
                self._written.add(place)  # first, as links may run in a circle
                self._write(place, known.repository, known.entries[name])
            # So nothing is ever written through a link: only real folders are known.
            folder = os.path.realpath(place) if os.path.islink(place) else place

    def files_below(self, folder: str, is_wanted: Callable[[str, bool], bool]) -> Iterator[str]:
        """The revision's own, not yet written. As on a disk, hidden entries and links to folders are not followed."""
        waiting = [folder]
        for each in waiting:  # it grows
            self.fetch(each)
            known = self._folders.get(os.path.realpath(each))
            for name, entry in known.entries.items() if known else ():
                path, is_folder = member_path(each, name), entry is not None and entry.mode in (FOLDER, SUBMODULE)
                if entry and not is_hidden(name) and is_wanted(path, is_folder):
                    if is_folder:
                        waiting.append(path)
                    else:
                        yield path

    def _write(self, path: str, repository: Repository, entry: TreeEntry | None) -> None:
        # A settings file may have been written with its folders, or this name in another letter case.
        may_be_folder = entry is None or entry.mode in (FOLDER, SUBMODULE)
        if os.path.islink(path) or os.path.isfile(path) or (os.path.isdir(path) and not may_be_folder):
            return
        try:
            if entry is None:
                self._borrow(path, repository)
            elif entry.mode == FOLDER:
                self._add_folder(path, repository, entry.id)
            elif entry.mode == SUBMODULE:
                self._add_submodule(path, repository, entry.id)
            elif entry.mode == LINK and repository.makes_links:
                self._add_link(path, os.fsdecode(b"".join(repository.read(entry.id, self._title(path)))))
            else:
                self._add_file(path, repository, entry.id)
        except OSError as error:
            raise GitError(f"{self._title(path)} cannot be copied to a temporary folder: {error.strerror}") from None

    def _title(self, path: str) -> str:
        return f"{self.label}:{self.name(path)}"

    def _add_folder(self, path: str, repository: Repository, id: str | None) -> None:
        os.makedirs(path, exist_ok=True)
        original = self.mirror.original(path)
        entries: dict[str, TreeEntry | None] = {}
        with suppress(OSError), os.scandir(original) as on_disk:
            for each in on_disk:
                if each.is_dir(follow_symlinks=False) or repository.ignores(each.path):
                    entries[each.name] = None
        entries |= repository.tree(id, self._title(path)) if id else {}
        left_out = repository.left_out if self._is_sparse else ()
        kept = (name for name in entries if _is_plain(name) and os.path.join(original, name) not in left_out)
        self._folders[path] = _Folder(repository, {name: entries[name] for name in kept})
        for name in FILE_NAMES:
            copy_settings(os.path.join(path, name), self.mirror, self.fetch)

    def _add_submodule(self, path: str, outer: Repository, commit: str) -> None:
        inner = outer.submodule(self.mirror.original(path))
        if inner is None:
            self.absent_submodules.append(self.name(path))
            self._add_folder(path, outer, None)
        elif inner.find_commit(commit):
            self._add_folder(path, inner, commit)
        else:
            raise GitError(f"submodule {self.name(path)} lacks commit {commit:.12} of {self.label}; fetch it there")

    def _add_link(self, path: str, text: str) -> None:
        target = self.mirror.place_of(os.path.normpath(os.path.join(os.path.dirname(path), text)))
        self.fetch(target)
        os.symlink(target, path, os.path.isdir(target))

    def _add_file(self, path: str, repository: Repository, id: str) -> None:
        chunks = repository.read(id, self._title(path))
        head = next(chunks, b"")
        with open(path, "xb") as file:
            file.write(head)
            file.writelines(chunks)
        if content := lfs_id(head):
            if stored := repository.lfs_content(content):
                shutil.copyfile(stored, path)
            else:
                self.pointers.append(self.name(path))
        elif b"\0" not in head:
            _take_line_ends(path, self.mirror.original(path))

    def _borrow(self, path: str, repository: Repository) -> None:
        self.borrowed.add(path)
        original = self.mirror.original(path)
        if os.path.islink(original):
            self._add_link(path, os.readlink(original))
        elif os.path.isdir(original):
            self._add_folder(path, repository, None)
        elif os.path.isfile(original):
            shutil.copyfile(original, path)


def copy_settings(file: str, mirror: Mirror, fetch: Callable[[str], None] = lambda path: None) -> None:
    """It and the files that it extends. Those that `fetch` does not write are taken from the disk."""
    seen = set()
    while is_below(file, mirror.folder) and file not in seen:
        seen.add(file)
        fetch(file)
        is_inside = is_below(os.path.realpath(file), mirror.folder)
        if is_inside and not os.path.lexists(file) and os.path.isfile(mirror.original(file)):
            os.makedirs(os.path.dirname(file), exist_ok=True)
            shutil.copyfile(mirror.original(file), file)
        try:
            settings = read_settings(file) if os.path.isfile(file) else None
        except SettingsError:  # it is reported if it is used
            return
        if settings and settings.extend:
            file = os.path.normpath(os.path.join(os.path.dirname(file), os.path.expanduser(settings.extend)))


def copy_settings_above(path: str, mirror: Mirror) -> None:
    for folder in PurePath(path).parents:
        for name in FILE_NAMES:
            copy_settings(str(folder / name), mirror)


def _is_plain(name: str) -> bool:
    """Git checks out no other name either. Such a one could lead out of the folder."""
    separators = "/\\:" if os.name == "nt" else "/"
    return name.lower() not in ("", ".", "..", ".git") and not any(each in name for each in separators)


def _take_line_ends(path: str, original: str) -> None:
    """Git may check text out with CRLF, and a shader's program is compared as bytes."""
    if os.path.isfile(original) and os.path.getsize(path) < os.path.getsize(original) <= 2 * os.path.getsize(path):
        with suppress(PermissionError):
            text = Path(original).read_bytes()
            if text.replace(b"\r\n", b"\n") == Path(path).read_bytes():
                Path(path).write_bytes(text)
