"""Reading files that may lie inside a ZIP archive. An archive is a folder of the same name: `a/b.zip/c.flt`."""

import errno
import io
import os
import posixpath
import re
import stat
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from ...schema import limits

if TYPE_CHECKING:
    import zipfile

AnyPath = str | os.PathLike[str]

_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_ARCHIVES_KEPT, _MEMBERS_KEPT = 1000, 200_000  # in the indexes, all together
_ARCHIVE_STEP = re.compile(r"\.zip(?=[\\/]|\Z)", re.IGNORECASE)


class TooLargeError(OSError):
    pass


class _Archive(NamedTuple):
    file: "zipfile.ZipFile"
    members: dict[str, "zipfile.ZipInfo"]
    folders: dict[str, set[str]]
    ambiguous: set[str]  # the names that different members have


_indexes: dict[tuple[object, ...], _Archive] = {}  # the most recently used last
_indexing = threading.Lock()
_overlay: ContextVar[Mapping[str, bytes] | None] = ContextVar("overlay", default=None)


@contextmanager
def overlaid(files: Mapping[str, bytes]) -> Iterator[None]:
    """Within it these bytes stand for the files at their real paths, so that edits can be checked before a write."""
    token = _overlay.set(files)
    try:
        yield
    finally:
        _overlay.reset(token)


def _from_overlay(path: AnyPath) -> bytes | None:
    if not (files := _overlay.get()):
        return None
    return files.get(os.fspath(path)) or files.get(os.path.realpath(path))


def is_archive(path: AnyPath) -> bool:
    return os.fspath(path).lower().endswith(".zip") and os.path.isfile(path)


def is_lfs_pointer(head: bytes | bytearray) -> bool:
    return head.startswith(b"version https://git-lfs.github.com/spec/")


def is_container(path: AnyPath) -> bool:
    if (parts := split(path)) and parts[1]:
        with suppress(OSError):
            return bool(names_in(path))
    return os.path.isdir(path) or is_archive(path)


def exists(path: AnyPath) -> bool:
    with suppress(OSError):
        return os.path.lexists(path) or is_container(path) or size_of(path) is not None
    return False


def is_file(path: AnyPath) -> bool:
    """Whether it is a regular file, or a member of an archive."""
    with suppress(OSError, ValueError):
        return is_archive(path) or size_of(path) is not None
    return False


def split(path: AnyPath) -> tuple[str, str] | None:
    """The archive that a path is or leads into, and the rest of the path."""
    text = os.fspath(path)
    for match in _ARCHIVE_STEP.finditer(text):
        if os.path.isfile(text[: match.end()]):
            return text[: match.end()], text[match.end() + 1 :].replace(os.sep, "/")
    return None


def on_disk(path: AnyPath) -> str:
    """The file itself, or the archive that it is in."""
    return (split(path) or [os.fspath(path)])[0]


def names_in(folder: AnyPath) -> list[str]:
    if not (parts := split(folder)):
        return os.listdir(folder)
    return list(_archive(parts[0]).folders.get(parts[1], ()))


def members_of(folder: str) -> list[str]:
    """All the files in an archive, or below a folder in one."""
    archive = on_disk(folder)
    paths = (member_path(archive, name) for name in sorted(_archive(archive).members))
    return [path for path in paths if path.startswith(folder + os.sep)]


def member_path(folder: AnyPath, name: str) -> str:
    """Not `os.path.join`, which on Windows would take a name such as `a:b.flt` for another drive's."""
    return os.fspath(folder).rstrip(os.sep) + os.sep + name.replace("/", os.sep)


def names_in_nested_archive(path: str) -> list[str]:
    import zipfile

    with open_file(path) as file:
        names: list[str] = _guarded(zipfile.ZipFile, io.BytesIO(file.read())).namelist()
    return names


def size_of(path: AnyPath) -> int | None:
    """None for what is there but is not a regular file."""
    if data := _from_overlay(path):
        return len(data)
    if parts := split(path):
        return _member(*parts)[1].file_size
    status = os.stat(path)
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def open_file(path: AnyPath) -> io.BufferedReader:
    """Whatever is wrong with an archive is an OSError. A member is inflated only as far as it is read."""
    if data := _from_overlay(path):
        return io.BufferedReader(io.BytesIO(data))
    if not (parts := split(path)):
        return open(path, "rb")
    archive, member = _member(*parts)
    if member.file_size > limits.INFLATED_BYTES:
        message = f"it inflates to {member.file_size:,} bytes; the limit in an archive is {limits.INFLATED_BYTES:,}"
        raise TooLargeError(errno.EFBIG, message)
    if parts[1] in archive.ambiguous:
        raise OSError(
            errno.EIO, "the archive has different members of this name, and programs differ in which they take"
        )
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise OSError(errno.EACCES, "the archive is encrypted")
    if member.compress_type not in (0, 8):  # zipfile inflates the others without regard to their stated size
        raise OSError(errno.EIO, f"it is compressed with ZIP method {member.compress_type}, and only Deflate is read")
    return io.BufferedReader(_Member(_guarded(archive.file.open, member)))


class _Member(io.RawIOBase):
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return int(_guarded(self._stream.seek, offset, whence))

    def tell(self) -> int:
        return self._stream.tell()

    def readinto(self, buffer: Any) -> int:
        data = _guarded(self._stream.read, min(len(buffer), 2**24))
        buffer[: len(data)] = data
        return len(data)


def _guarded(function: Any, *arguments: Any) -> Any:
    import zipfile
    import zlib

    try:
        return function(*arguments)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError) as error:
        raise OSError(errno.EIO, f"the ZIP archive is damaged ({str(error) or 'it is cut off'})") from error


def _member(archive_path: str, name: str) -> tuple[_Archive, "zipfile.ZipInfo"]:
    archive = _archive(archive_path)
    if name not in archive.members:
        raise FileNotFoundError(errno.ENOENT, "the archive has no such file")
    return archive, archive.members[name]


def _archive(path: str) -> _Archive:
    status = os.stat(path)
    key = path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    with _indexing:
        archive = _indexes.pop(key, None)
        if archive is None:
            archive = _indexed(path, status.st_size)
            _make_room()
        _indexes[key] = archive
    return archive


def _make_room() -> None:
    while len(_indexes) > _ARCHIVES_KEPT or sum(len(each.members) for each in _indexes.values()) > _MEMBERS_KEPT:
        del _indexes[next(iter(_indexes))]


class _Unheld(io.RawIOBase):
    """A file that is open only during a read. Its index can then be kept, and Windows still lets others replace it."""

    def __init__(self, path: str, size: int) -> None:
        self._path, self._size, self._position = path, size, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        if position < 0:
            raise OSError(errno.EINVAL, "the ZIP archive is damaged (it points before its own start)")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        with open(self._path, "rb", buffering=0) as file:
            file.seek(self._position)
            count = file.readinto(buffer)
        self._position += count
        return count


def _indexed(path: str, size: int) -> _Archive:
    import zipfile

    archive = _Archive(_guarded(zipfile.ZipFile, _Unheld(path, size)), {}, {}, set())
    for member in archive.file.infolist():
        name = member.filename
        if not member.flag_bits & _UTF8_FLAG:  # Unix tools write UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        # Windows tools write backslashes. No name can lead out of the archive.
        name = posixpath.normpath("/" + name.replace("\\", "/").lstrip("/"))[1:]
        if name and not member.filename.endswith(("/", "\\")):
            earlier = archive.members.setdefault(name, member)
            if (earlier.CRC, earlier.file_size) != (member.CRC, member.file_size):
                archive.ambiguous.add(name)
            while name:
                name, _, entry = name.rpartition("/")
                archive.folders.setdefault(name, set()).add(entry)
    return archive
