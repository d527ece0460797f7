"""Reading files that may lie inside a ZIP archive. An archive is a folder of the same name: `a/b.zip/c.flt`."""

import errno
import io
import os
import posixpath
import re
from contextlib import suppress
from functools import lru_cache
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from ...schema import limits

if TYPE_CHECKING:
    import zipfile

AnyPath = str | os.PathLike[str]

_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_ARCHIVE_STEP = re.compile(r"\.zip(?=[\\/]|\Z)", re.IGNORECASE)


class TooLargeError(OSError):
    pass


class _Archive(NamedTuple):
    file: "zipfile.ZipFile"
    members: dict[str, "zipfile.ZipInfo"]
    folders: dict[str, set[str]]


def is_archive(path: AnyPath) -> bool:
    return os.fspath(path).lower().endswith(".zip") and os.path.isfile(path)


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
    paths = (os.path.join(archive, *name.split("/")) for name in sorted(_archive(archive).members))
    return [path for path in paths if path.startswith(folder + os.sep)]


def size_of(path: AnyPath) -> int | None:
    """None for what is there but is not a regular file."""
    if parts := split(path):
        return _member(*parts)[1].file_size
    size = os.path.getsize(path)
    return size if os.path.isfile(path) else None


def open_file(path: AnyPath) -> io.BufferedReader:
    """Whatever is wrong with an archive is an OSError. A member is inflated only as far as it is read."""
    if not (parts := split(path)):
        return open(path, "rb")
    archive, member = _member(*parts)
    if member.file_size > limits.INFLATED_BYTES:
        message = f"it inflates to {member.file_size:,} bytes; the limit in an archive is {limits.INFLATED_BYTES:,}"
        raise TooLargeError(errno.EFBIG, message)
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
    return _indexed(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, os.getpid())


@lru_cache(maxsize=16)
def _indexed(path: str, *_key: int) -> _Archive:
    """The key holds the process, since a forked one would share its parent's position in the open file."""
    import zipfile

    archive = _Archive(_guarded(zipfile.ZipFile, path), {}, {})
    for member in archive.file.infolist():
        name = member.filename
        if not member.flag_bits & _UTF8_FLAG:  # Unix tools write UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        # Windows tools write backslashes. No name can lead out of the archive.
        name = posixpath.normpath("/" + name.replace("\\", "/").lstrip("/"))[1:]
        if name and not member.filename.endswith(("/", "\\")):
            archive.members[name] = member
            while name:
                name, _, entry = name.rpartition("/")
                archive.folders.setdefault(name, set()).add(entry)
    return archive
