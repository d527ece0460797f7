"""Content files: finding them, and inflating their blocks."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ...schema import limits
from ...schema.faults import LFS_HELP, LoadError, refusal
from ..context import Context
from ..resolve import storage
from ..resolve.storage import is_lfs_pointer
from .cursors import Cursor, MalformedError, Order
from .root import RESTORE, Root, require_version
from .root_file import CONTENT_MARK

_HEADER_BYTES = 277
_MOST_BLOCKS = 4096
_BEST_RATIO = 1032  # that Deflate can reach


class BlockError(OSError):
    """Its text says what is wrong with one block."""

    def __init__(self, complaint: str, *, cause: str) -> None:
        super().__init__(complaint)
        self.cause = cause


class StoredBlock(NamedTuple):
    path: Path
    offset: int
    size: int
    inflated_size: int  # 0: not compressed

    def read(self, file: BinaryIO) -> bytes:
        if max(self.size, min(self.inflated_size, _BEST_RATIO * self.size)) > limits.STF_BLOCK_BYTES:
            message = f"a block of {self.path.name} is said to have more than {limits.STF_BLOCK_BYTES:,} bytes"
            raise refusal("limit-exceeded", message, "divide its image or table")
        file.seek(self.offset)
        stored, stream = file.read(self.size), zlib.decompressobj()
        try:
            data = stream.decompress(stored, self.inflated_size + 1) if self.inflated_size else stored
        except zlib.error:
            complaint = "cannot be inflated: its compressed data is corrupt"
            raise BlockError(complaint, cause="cannot be inflated: its compressed data is corrupt") from None
        if self.inflated_size and len(data) > self.inflated_size:
            raise BlockError("inflates past its stated size", cause="inflates past its stated size")
        if self.inflated_size and not stream.eof:
            raise BlockError("is cut off", cause="is cut off")
        if len(data) < self.inflated_size:
            raise BlockError("inflates to less than its stated size", cause="inflates to less than its stated size")
        return data


@dataclass(frozen=True)
class ContentFile:
    name: str  # as the root file spells it
    path: Path
    referenced_files: tuple[int, ...]
    blocks: list[StoredBlock]

    @property
    def wrong_case(self) -> bool:
        return self.name != self.path.name and self.name.casefold() == self.path.name.casefold()


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with storage.open_file(path) as file:
            # Blocks lie in any order, and each step back in an archive would inflate the file from its start.
            yield io.BytesIO(file.read()) if storage.split(path) else file
    except OSError as error:
        message = f"content file {path.name} cannot be read: {error.strerror}"
        raise refusal("unreadable-file", message, "check that you may read it") from error


def read_content_files(context: Context, root: Root) -> list[ContentFile]:
    files: dict[Path, ContentFile] = {}
    for name in root.files:
        path = _find(context, name)
        if path in files:
            raise refusal("damaged-record", f"the root file lists content file {name} twice", RESTORE)
        with opened(path) as file:
            files[path] = _read_tables(name, path, file, root.order)
    return list(files.values())


def _find(context: Context, name: str) -> Path:
    if "/" in name or "\\" in name or name in ("", ".", ".."):
        raise refusal("damaged-record", f'the root file lists "{name}", which is not a bare file name', RESTORE)
    for any_case in (False, True):
        if path := context.beside(name, any_case):
            return path
    help = "put it beside the root file; the files of a transmittal travel together, and keep their names"
    raise refusal("unreadable-file", f"content file {name} is missing", help)


def _read_tables(name: str, path: Path, file: BinaryIO, order: Order) -> ContentFile:
    header, size = file.read(_HEADER_BYTES), file.seek(0, io.SEEK_END)

    def damaged(complaint: str) -> LoadError:
        return refusal("damaged-record", f"content file {name} {complaint}", RESTORE)

    def table(count: int, offset: int, type: str) -> tuple[int, ...]:
        file.seek(offset)
        return Cursor(file.read(4 * count), order).integers(f"{count}{type}")

    if is_lfs_pointer(header):
        raise refusal("lfs-pointer", f"content file {name} is a Git LFS pointer, not the file itself", LFS_HELP)
    if header and not header.startswith(CONTENT_MARK):
        raise damaged("does not start as an STF content file does")
    if len(header) < _HEADER_BYTES:
        raise damaged(f"is cut off: it ends within its header, after {size:,} bytes")
    require_version(header[1:3], f"content file {name}")
    files, files_at, count, blocks_at, sizes, sizes_at = Cursor(header, order, 3).integers("HIHIHI")
    try:
        referenced, places = table(files, files_at, "H"), table(2 * count, blocks_at, "I")
        inflated = table(sizes, sizes_at, "I") or (0,) * count
    except MalformedError:
        raise damaged(f"is cut off: it has {size:,} bytes, and its tables lie beyond them") from None
    # Blocks that overlap would let a small file stand for any amount of work.
    if count > _MOST_BLOCKS or len(inflated) != count or sum(places[::2]) > size:
        raise damaged("has a block table that does not fit it")
    blocks = [StoredBlock(path, *block) for block in zip(places[1::2], places[::2], inflated, strict=True)]
    return ContentFile(name, path, referenced, blocks)
