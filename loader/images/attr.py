"""The `.attr` side file that OpenFlight tools keep beside an image."""

import struct
from collections.abc import Iterator
from typing import Any

from ...schema.images import WRONG_BYTE_ORDER, TextureAttributes
from ..resolve.storage import is_lfs_pointer

ATTR_BYTES = 68

_MIN_FILTERS = {0: "point", 1: "bilinear", 3: "mipmap-point", 4: "mipmap-linear", 5: "mipmap-bilinear"}
_WRAPS = {0: "repeat", 1: "clamp", 4: "mirror"}
_WRAP_AS_BOTH_AXES = 3
_METHODS = {1: "blend", 2: "decal", 3: "replace", 4: "add"}
SHORTEST_ATTR = 60  # revision 11
# By offset: a field's name, and its greatest value.
_CHOICES = {
    28: ("minification filter", 12),
    32: ("magnification filter", 10),
    36: ("wrap", 4),
    40: ("wrap in u", 4),
    44: ("wrap in v", 4),
    60: ("environment mode", 4),
}


def _unknown_settings(head: bytes) -> Iterator[tuple[int, str, bool]]:
    """For each: its offset, its name, and whether it would be known in the other byte order."""
    for offset, (name, greatest) in _CHOICES.items():
        stored = head[offset : offset + 4]
        if len(stored) == 4 and int.from_bytes(stored) > greatest:
            yield offset, name, int.from_bytes(stored, "little") <= greatest


def swapped_fields(head: bytes) -> dict[int, str]:
    """The names of the settings that are in the wrong byte order, by offset."""
    return {offset: name for offset, name, is_swapped in _unknown_settings(head) if is_swapped}


def _flaws(head: bytes) -> Iterator[str]:
    if is_lfs_pointer(head):
        yield "a Git LFS pointer in place of its content"
    elif len(head) < SHORTEST_ATTR:
        yield "too few bytes to hold its settings"
    else:
        for offset, name, is_swapped in _unknown_settings(head):
            if not is_swapped:
                yield f"an unknown {name} ({int.from_bytes(head[offset : offset + 4], signed=True)})"
        if swapped_fields(head):
            yield WRONG_BYTE_ORDER


def parse_attributes(head: bytes) -> TextureAttributes:
    """Fields that an old file stops short of, and values that mean nothing, get the runtimes' defaults."""

    def at(offset: int, default: int = -1) -> int:
        return struct.unpack_from(">i", head, offset)[0] if len(head) >= offset + 4 else default

    def wrap(offset: int) -> str:
        value = at(offset, _WRAP_AS_BOTH_AXES)
        return _WRAPS.get(at(36) if value == _WRAP_AS_BOTH_AXES else value, "repeat")

    fields: dict[str, Any] = {
        "width": at(0, 0),
        "height": at(4, 0),
        "min_filter": _MIN_FILTERS.get(at(28), "mipmap-trilinear"),
        "mag_filter": "point" if at(32) == 0 else "bilinear",
        "wrap_s": wrap(40),
        "wrap_t": wrap(44),
        "method": _METHODS.get(at(60), "modulate"),
        "intensity_is_alpha": at(64, 0) != 0,
        "flaws": tuple(_flaws(head)),
    }
    return TextureAttributes(**fields)
