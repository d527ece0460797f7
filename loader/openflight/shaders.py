"""The files that an entry of the shader palette names. The scan and the reader must agree on them."""

from .records import text

SHADER_PALETTE = 133
_CG, _GLSL = 0, 2
_TYPE, _AFTER_NAME = 8, 1036
SHADER_PATH_BYTES = 1024


def shader_paths(record: bytes | bytearray, encoding: str) -> list[str]:
    """Of the vertex programs, and then of the fragment programs. Either may be left blank."""
    paths = (text(record[start : start + SHADER_PATH_BYTES], encoding) for start in shader_path_starts(record))
    return [path for path in dict.fromkeys(paths) if path.strip()]


def shader_path_starts(record: bytes | bytearray) -> range:
    """CgFX has no layout."""
    kind = int.from_bytes(record[_TYPE : _TYPE + 4])
    if kind not in (_CG, _GLSL):
        return range(0)
    first, count = _AFTER_NAME, 2
    counts = record[first : first + 8]
    # GLSL has counts from 16.1 on. Before that a path stands here, and no path begins with a NUL.
    if kind == _GLSL and any(counts) and counts[0] == 0:
        first, count = first + 8, int.from_bytes(counts[:4]) + int.from_bytes(counts[4:])
    return range(first, len(record), SHADER_PATH_BYTES)[:count]
