"""Writing a file so that it is either whole or untouched."""

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from ..loader.resolve.storage import on_disk


class OutputError(Exception):
    pass


def is_read_only(path: Path | str) -> bool:
    """The mode is read too, since an administrator may write to any file."""
    return not (os.stat(path).st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) and os.access(path, os.W_OK))


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if os.path.exists(output) and any(os.path.exists(path) and output.samefile(path) for path in map(on_disk, inputs)):
        raise OutputError(f"{output} is one of the inputs; choose another name for the output")


def text_output(path: Path | None, is_for_programs: bool) -> AbstractContextManager[TextIO]:
    """The file, or else standard output. A program gets UTF-8 there, whatever the console's encoding."""
    if path:
        return atomic_write(path)
    if is_for_programs and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    return nullcontext(sys.stdout)


@contextmanager
def atomic_write(path: Path) -> Iterator[TextIO]:
    with atomic_write_bytes(path) as out, io.TextIOWrapper(out, "utf-8", "backslashreplace", newline="\n") as text:
        yield text


@contextmanager
def atomic_write_bytes(path: Path) -> Iterator[BinaryIO]:
    """The data goes to a neighbour, which takes the file's place at the end. A device or a pipe is written directly."""
    mode = _mode_of(path)
    try:
        if mode is not None and (not stat.S_ISREG(mode) or path.as_posix().startswith(("/dev/std", "/dev/fd/"))):
            with path.open("ab") as out:
                yield out
        else:
            yield from _through_a_draft(_target_of(path), mode)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error


def _mode_of(path: Path) -> int | None:
    """None if nothing is there."""
    with suppress(OSError):
        return os.stat(path).st_mode
    return None


def _target_of(path: Path) -> Path:
    """In a folder that exists, past any link, and on Windows spelt as on disk. Resolving every folder is slow."""
    if os.name != "nt" and not os.path.islink(path) and os.path.isdir(path.parent):
        return path
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


def _through_a_draft(target: Path, mode: int | None) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as out:
            if mode is not None:
                draft.chmod(stat.S_IMODE(mode))  # before the data, which may be private
            yield out
        _replace(draft, target)
    except BaseException:
        if os.path.lexists(draft):
            with suppress(OSError):
                draft.chmod(stat.S_IRUSR | stat.S_IWUSR)  # Windows does not delete a read-only file
            draft.unlink()
        raise


def _replace(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        if os.name != "nt" or not target.exists():
            raise
        reason = "it is read-only" if is_read_only(target) else "another program may have it open"
        raise PermissionError(error.errno, f"access is denied; {reason}") from error
