"""The paths of external references that are stored with white space around them, which the scene leaves out."""

from . import layouts
from .opcodes import Op
from .records import Records


def read_padded_paths(records: Records) -> dict[int, str]:
    """By the position of the record."""
    rows = records.rows(Op.EXTERNAL_REFERENCE)
    if not len(rows):
        return {}
    paths = map(records.text, records.read(layouts.EXTERNAL, rows)["path"].tolist())
    stored = zip(records.offset[rows].tolist(), paths, strict=True)
    return {position: path for position, path in stored if path != path.strip()}
