"""Replacing a user's own file with an edited version, after keeping the original."""

import itertools
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path, PurePath
from typing import BinaryIO

from blake3 import blake3

from .atomic import OutputError, atomic_write_bytes, is_read_only
from .patch.edits import CannotFixError


def digest_of_bytes(data: bytes) -> bytes:
    return blake3(data).digest()


def refuse_read_only(path: str) -> None:
    if is_read_only(path):
        raise CannotFixError("the file is read-only; check it out, or make it writable")


class Backups:
    """One run's originals, in a folder that is new and is made when the first is kept. Threads may share it."""

    def __init__(self, root: str, name: str) -> None:
        self._root, self._lock = Path(os.path.realpath(root)), threading.Lock()
        self._top = self._root / name
        self.folder: Path | None = None

    def keep(self, path: Path, data: bytes) -> Path | None:
        """Gives the copy, or None if this run has an earlier one."""
        if path.is_relative_to(self._root):
            copy = self._made_folder() / path.relative_to(self._root)
        else:
            drive = PurePath(path.drive.replace(":", "").replace(os.sep, "/").strip("/"))
            copy = self._made_folder().joinpath(".outside", drive, *path.parts[1:])
        if copy.exists():
            return None
        with atomic_write_bytes(copy) as out:
            shutil.copymode(path, out.name)
            _write_through(out, data)
        with suppress(OSError):  # some shares keep no dates
            shutil.copystat(path, copy)
        return copy

    def _made_folder(self) -> Path:
        with self._lock:
            try:
                self.folder = self.folder or self._new_folder(self._top)
            except OSError as error:
                raise OutputError(f"cannot write {self._top}: {error.strerror}") from error
            return self.folder

    @staticmethod
    def _new_folder(top: Path) -> Path:
        top.mkdir(exist_ok=True)
        ignore_file = top / ".gitignore"
        if not (ignore_file.exists() and ignore_file.stat().st_size):
            ignore_file.write_text("*\n")
        now = time.strftime("%Y%m%d-%H%M%S")
        names = itertools.chain([now], (f"{now}-{number}" for number in itertools.count(2)))
        while True:
            with suppress(FileExistsError):
                (folder := top / next(names)).mkdir()
                return folder


def replace_file(path: str, old_digest: bytes, new: bytes, backups: Backups | None) -> None:
    """Raises CannotFixError if the file is no longer as it was read, and OutputError if a write fails."""
    target, copy = Path(path), None
    try:
        with atomic_write_bytes(target) as out:
            _keep_owner(target, out)
            _write_through(out, new)
            if backups:
                copy = backups.keep(target, _unchanged(target, old_digest))
            _unchanged(target, old_digest)  # once more, as the last step before it is replaced
    except CannotFixError:
        if copy:
            copy.unlink()
        raise


def _keep_owner(path: Path, out: BinaryIO) -> None:
    """As far as this user may. A team shares its files through their group."""
    if sys.platform != "win32":
        with suppress(OSError):
            status = path.stat()
            os.fchown(out.fileno(), -1, status.st_gid)
            os.fchown(out.fileno(), status.st_uid, -1)


def _unchanged(path: Path, digest: bytes) -> bytes:
    with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
        if digest_of_bytes(data := file.read()) == digest:
            return data
    raise CannotFixError("the file changed after it was read")


def _write_through(out: BinaryIO, data: bytes) -> None:
    """To the disk itself, so that a power cut cannot leave the name on an empty file."""
    out.write(data)
    out.flush()
    os.fsync(out.fileno())
