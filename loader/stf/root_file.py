"""From a content file to its root file. This runs for every input of a check, so it imports nothing heavy."""

import re
import struct
from contextlib import suppress
from pathlib import Path

from ..resolve import storage

ROOT_MARK, CONTENT_MARK = b"\x55", b"\x77"
VERSION = (4, 1)
MOST_FILES = 2**16

_FILE_LIST_AT, _LONGEST_NAME = 73, 1024
_NUMBERED = re.compile(r"_\d+(?=\.stf$)", re.IGNORECASE)


def usual_root_of(content: Path) -> Path:
    return content.with_name(_NUMBERED.sub("", content.name))


def root_file_of(path: Path) -> Path:
    """The root file that lists a content file; for any other file, that file."""
    if _read(path, 0, 1) == ROOT_MARK:
        return path
    name, usual = path.name.casefold(), usual_root_of(path)
    # If that root is unreadable, one finding about it says more than one about each of its files.
    if usual != path and storage.exists(usual):
        listed = _listed_by(usual)
        if not listed or name in listed:
            return usual
    with suppress(OSError):
        for other in sorted(storage.names_in(path.parent)):  # the root has been renamed
            if other.lower().endswith(".stf") and name in _listed_by(path.with_name(other)):
                return path.with_name(other)
    return path


def _listed_by(root: Path) -> list[str]:
    """In one letter case. Empty if this is no root file that can be read."""
    header = _read(root, 0, _FILE_LIST_AT + 8)
    if len(header) < _FILE_LIST_AT + 8 or header[:1] + header[2:4] != ROOT_MARK + bytes(VERSION):
        return []
    count, offset = struct.unpack_from("<II" if header[1] else ">II", header, _FILE_LIST_AT)
    names = _read(root, offset, min(count, MOST_FILES) * _LONGEST_NAME).split(b"\0", count)
    return [decoded(name).casefold() for name in names[:count]] if len(names) > count else []


def decoded(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:  # it is in some code page; Latin-1 keeps its bytes
        return name.decode("latin-1")


def _read(path: Path, offset: int, size: int) -> bytes:
    with suppress(OSError):
        if storage.size_of(path):  # a pipe has none, and opening one would block
            with storage.open_file(path) as file:
                file.seek(offset)
                return file.read(size)
    return b""
