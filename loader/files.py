"""Reading a scene file whole, or refusing it for a reason that has nothing to do with its format."""

import stat
from pathlib import Path

from ..schema.faults import LFS_HELP, refusal


def is_lfs_pointer(head: bytes | bytearray) -> bool:
    return head.startswith(b"version https://git-lfs.github.com/spec/")


def read_scene_file(path: Path, limit: int, padding: int = 0) -> bytearray:
    """The file's bytes, followed by `padding` zeros."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise refusal("unreadable-file", "this is not a regular file", "name a scene file")
        if status.st_size > limit:
            message = f"the file has {status.st_size:,} bytes; the limit for its format is {limit:,}"
            raise refusal("limit-exceeded", message, "split the database into externally referenced files")
        with path.open("rb") as file:
            data = bytearray(status.st_size + padding)
            size = file.readinto(memoryview(data)[: status.st_size])
    except OSError as error:
        message = f"the file cannot be read: {error.strerror}"
        raise refusal("unreadable-file", message, "check that it exists and that you may read it") from error
    if not size:
        raise refusal("unreadable-file", "the file is empty", "export or copy it again")
    if is_lfs_pointer(data):
        raise refusal("lfs-pointer", "the file is a Git LFS pointer, not the scene itself", LFS_HELP)
    return data
