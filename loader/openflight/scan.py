"""The textures, shader files and externals that an OpenFlight file names.

Splitting a file into records takes a third of the time of loading it, and most files have no external reference. So
the bytes are first searched for what looks like one, and only a file that may have one is split. Of any other, only
the few records before its nodes are read.
"""

import io
import re
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np

from ...schema import limits
from ...schema.base import Array
from ..context import Context
from ..palettes import Palettes, scan_of_parent
from ..resolve.storage import open_file, size_of
from ..scan import FileScan
from .database import Database, read_database, units_in_header
from .opcodes import ROLES, Op, Role
from .palettes import texture_path
from .records import text
from .shaders import SHADER_PALETTE, shader_paths
from .undrawn_palettes import read_own_palettes

_CHUNK_BYTES = 2**17  # few enough to stay in the processor's cache
_OVERLAP = 204  # a record, to the end of its path
_MOST_PALETTE_RECORDS = 2**16
_EXTERNAL_REFERENCE = Op.EXTERNAL_REFERENCE.value
_USUAL_LENGTHS = (208, 212, 216)
_WITH_A_SUFFIX = re.compile(r"[^\0-\x1f]+\.[A-Za-z][A-Za-z0-9]{1,4}(<.*>)?\s*")


def scan(path: Path, text_encoding: str) -> FileScan:
    size = size_of(path) or 0
    if not 0 < size <= limits.OPENFLIGHT_BYTES:
        return FileScan()
    with open_file(path) as file:
        units = units_in_header(file.peek())
        if _may_have_an_external(file, size, text_encoding):
            return _scan_records(path, text_encoding)
        file.seek(0)
        images: list[str] = []
        shaders: list[str] = []
        for opcode, record in _records_before_the_nodes(file):
            if opcode == Op.TEXTURE_PALETTE:
                images.append(texture_path(record, text_encoding))
            elif opcode == SHADER_PALETTE:
                shaders += shader_paths(record, text_encoding)
    return FileScan(units, tuple(dict.fromkeys(images)), shaders=tuple(shaders))


def read_palettes(context: Context) -> Palettes:
    return _palettes(read_database(context))


def _scan_records(path: Path, text_encoding: str) -> FileScan:
    database = read_database(Context.without_files(path, text_encoding))
    externals = map(database.external_reference, database.records.rows(Op.EXTERNAL_REFERENCE).tolist())
    return scan_of_parent(database.units, _palettes(database), externals)


def _palettes(database: Database) -> Palettes:
    colours = tuple(map(tuple, database.colours.entries.tolist()))
    undrawn = read_own_palettes(database)
    return Palettes(database.images, database.materials, database.light_point_styles, colours, undrawn)


def _records_before_the_nodes(file: BufferedReader) -> Iterator[tuple[int, bytes]]:
    """Without the vertices. A file with a later palette, which is an error, is just not cached."""
    for number in range(_MOST_PALETTE_RECORDS):
        head = file.read(4)
        opcode, length = int.from_bytes(head[:2]), int.from_bytes(head[2:])
        if length < 4 or (number and ROLES[opcode] > Role.DATA.value):
            return
        record = head + file.read(length - 4)
        yield opcode, record
        if opcode == Op.VERTEX_PALETTE:
            file.seek(max(int.from_bytes(record[4:8]) - length, 0), io.SEEK_CUR)


def _may_have_an_external(file: BufferedReader, size: int, text_encoding: str) -> bool:
    """True for any external reference record under 1,024 bytes that names a file, and for a rare look-alike."""
    chunk_bytes = min(size, _CHUNK_BYTES)
    data = bytearray(chunk_bytes + _OVERLAP)
    filled = file.readinto(data)
    while filled:
        data[filled : filled + _OVERLAP] = bytes(min(len(data) - filled, _OVERLAP))
        for start in _likely_starts(np.frombuffer(data, np.uint8, min(filled, chunk_bytes) + 4)):
            href = text(data[start + 4 : start + _OVERLAP], text_encoding)
            if int.from_bytes(data[start + 2 : start + 4]) in _USUAL_LENGTHS or _WITH_A_SUFFIX.fullmatch(href):
                return True
        kept = max(filled - chunk_bytes, 0)
        data[:_OVERLAP] = data[chunk_bytes:]
        filled = kept + file.readinto(memoryview(data)[kept:]) if kept else 0
    return False


def _likely_starts(values: Array) -> list[int]:
    starts = (values[1:-3] == _EXTERNAL_REFERENCE).nonzero()[0]
    starts = starts[(values.take(starts) | values[2:].take(starts) >> 2) == 0]  # the high bytes of opcode and length
    return [start for start in starts.tolist() if values[start + 4]]
