"""Reading a scene file whole, or refusing it for a reason that has nothing to do with its format."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ..schema.faults import LFS_HELP, refusal
from .resolve.storage import TooLargeError, is_archive, is_lfs_pointer, open_file, size_of, split

_Buffer = TypeVar("_Buffer", bytearray, memoryview)
_POINTER_BYTES = 100  # enough to know one by


def is_empty(path: Path) -> bool:
    """Whether it is a regular file, an archive or a member of one, and has no bytes."""
    with suppress(OSError, ValueError):
        return (os.path.getsize(path) if is_archive(path) else size_of(path)) == 0
    return False


def read_scene_file(path: Path, limit: int, allocate: Callable[[int], _Buffer]) -> _Buffer:
    """The file's bytes, at the start of the zeros that `allocate` gives for its size."""
    try:
        if is_archive(path):  # one is an input only if it could not be listed
            with path.open("rb") as archive:
                _refuse_a_pointer(archive.read(_POINTER_BYTES))
        if path.suffix.lower() == ".zip" and split(path.parent):
            message = "this archive is inside another, so its scenes are not checked"
            raise refusal("limit-exceeded", message, "unpack the outer archive")
        if os.path.islink(path) and not os.path.exists(path):
            message = f"this is a link to {os.readlink(path)}, which is not there"
            raise refusal("unreadable-file", message, "restore that file, or remove the link")
        if (stated := size_of(path)) is None:
            if path.is_dir():
                os.listdir(path)  # likewise
            raise refusal("unreadable-file", "this is not a regular file", "name a scene file")
        if stated > limit:
            message = f"the file has {stated:,} bytes; the limit for its format is {limit:,}"
            raise refusal("limit-exceeded", message, "split the database into externally referenced files")
        with open_file(path) as file:
            data = allocate(stated)
            size = file.readinto(memoryview(data)[:stated])
    except TooLargeError as error:
        raise refusal("limit-exceeded", f"the file is too large: {error.strerror}", "unpack the archive") from error
    except OSError as error:
        message = f"the file cannot be read: {error.strerror}"
        raise refusal("unreadable-file", message, "check that you may read it, or copy it again") from error
    if not size:
        raise refusal("unreadable-file", "the file is empty", "export or copy it again")
    _refuse_a_pointer(bytes(data[:_POINTER_BYTES]))
    return data


def _refuse_a_pointer(head: bytes) -> None:
    if is_lfs_pointer(head):
        raise refusal("lfs-pointer", "the file is a Git LFS pointer, not the scene itself", LFS_HELP)
