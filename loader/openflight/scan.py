"""The textures and externals that an OpenFlight file names.

Splitting a file into records takes a third of the time of loading it, and most files have no external reference. So
the bytes are first searched for what looks like one, and only a file that may have one is split.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...schema import limits
from ..context import Context
from ..palettes import Palettes, scan_of_parent
from ..resolve.storage import open_file, size_of
from ..scan import FileScan
from .database import Database, read_database, units_in_header
from .opcodes import Op
from .records import text

_CHUNK_BYTES = 2**17  # few enough to stay in the processor's cache
_PATH_BYTES = 200
_USUAL_LENGTHS = (96, 208, 212, 216)


def scan(path: Path) -> FileScan:
    if not 0 < (size_of(path) or 0) <= limits.OPENFLIGHT_BYTES:
        return FileScan()
    with open_file(path) as file:
        data = file.read(_CHUNK_BYTES)
        units = units_in_header(data)
        images = []
        while data:
            following = file.read(_CHUNK_BYTES)
            for opcode, href in _likely_paths(data, following[: 4 + _PATH_BYTES]):
                if opcode == Op.EXTERNAL_REFERENCE:
                    return _scan_records(path)
                images.append(href)
            data = following
    return FileScan(units, tuple(dict.fromkeys(images)))


def read_palettes(context: Context) -> Palettes:
    return _palettes(read_database(context))


def _scan_records(path: Path) -> FileScan:
    database = read_database(Context.without_files(path))
    externals = map(database.external_reference, database.records.rows(Op.EXTERNAL_REFERENCE).tolist())
    return scan_of_parent(database.units, _palettes(database), externals)


def _palettes(database: Database) -> Palettes:
    colours = tuple(map(tuple, database.colours.entries.tolist()))
    return Palettes(database.images, database.materials, database.light_point_styles, colours)


def _likely_paths(chunk: bytes, following: bytes) -> Iterator[tuple[int, str]]:
    """The opcode and path of each external reference or texture record under 1,024 bytes, and of a few look-alikes."""
    data = chunk + following.ljust(4 + _PATH_BYTES, b"\0")
    values, size = np.frombuffer(data, np.uint8), len(chunk)
    is_likely = values[1 : size + 1] - np.uint8(Op.EXTERNAL_REFERENCE) < 2  # the texture palette's opcode is the next
    is_likely &= values[:size] == 0
    is_likely &= values[2 : size + 2] < 4
    is_likely &= values[4 : size + 4] != 0  # the path's first character
    starts = np.flatnonzero(is_likely)
    lengths = values[starts + 2].astype(np.int32) * 256 + values[starts + 3]
    is_long_enough = lengths > 4
    for start, length in zip(starts[is_long_enough].tolist(), lengths[is_long_enough].tolist(), strict=True):
        href = text(data[start + 4 : start + 4 + _PATH_BYTES])
        if length in _USUAL_LENGTHS or "." in href:
            yield data[start + 1], href
