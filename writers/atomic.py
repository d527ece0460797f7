"""Writing a file so that it is either whole or untouched."""

import io
import os
import shutil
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
    direct = os.path.exists(path) and (not path.is_file() or path.as_posix().startswith(("/dev/std", "/dev/fd/")))
    target = Path(os.path.realpath(path))
    draft = path if direct else target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("ab" if direct else "wb") as out:
            if not direct and target.exists():
                shutil.copymode(target, draft)  # before the data, which may be private
            yield out
        if not direct:
            _replace(draft, target)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if not direct and os.path.lexists(draft):
            with suppress(OSError):
                draft.chmod(stat.S_IRUSR | stat.S_IWUSR)  # Windows does not delete a read-only file
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        if os.name != "nt" or not target.exists():
            raise
        reason = "it is read-only" if is_read_only(target) else "another program may have it open"
        raise PermissionError(error.errno, f"access is denied; {reason}") from error
