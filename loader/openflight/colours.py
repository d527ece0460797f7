"""The colour palette, and the two ways of naming a colour: an index into it, or four packed bytes."""

from functools import cached_property

import numpy as np

from ...schema.base import Array
from .batches import in_batches
from .opcodes import Op
from .records import Records

VERTEX_COLOUR_MODES = (1, 3)  # the light modes of a face that shows its vertices' colours
HIDDEN = 0x04000000  # the flag of a face that shows none

_OPAQUE = 0xFF000000
_OLD_SHADED, _OLD_FIXED = 32, 56
_OLD_FIXED_FLAG = 0x1000
_NO_COLOUR = (-1, 0xFFFF, 0xFFFFFF)  # in fields of 32, 16 and 24 bits


def unpack(packed: Array) -> Array:
    """Stored A, B, G, R to RGBA in 0..1."""
    return packed.astype("<u4").view(np.uint8).reshape(-1, 4) / np.float32(255)


def read_colour_palette(records: Records, revision: int) -> Array:
    """RGB rows in 0..1."""
    rows = records.rows(Op.COLOUR_PALETTE)
    body = records.body(rows[0]) if len(rows) else b""
    if revision <= 1300:
        count = min(_OLD_SHADED + _OLD_FIXED, len(body) // 6)
        return np.frombuffer(body, ">u2", count * 3).clip(0, 255).astype(np.float32).reshape(-1, 3) / np.float32(255)
    entries = body[128:]
    count = min(1024 if revision >= 1500 else 512, len(entries) // 4)
    return unpack(np.frombuffer(entries, ">u4", count))[:, :3]


class ColourPalette:
    def __init__(self, entries: Array, revision: int) -> None:
        self.entries = entries
        self._old = revision <= 1300

    @cached_property
    def _rgba(self) -> Array:
        """With white after the last."""
        rgba = np.ones((len(self.entries) + 1, 4), np.float32)
        rgba[:-1, :3] = self.entries
        return rgba

    def _split(self, index: Array) -> tuple[Array, Array]:
        """The entry and the intensity."""
        index = index.astype(np.int32)
        entry, intensity = index >> 7, index & 127
        if self._old:
            fixed = (index >= 0) & ((index & _OLD_FIXED_FLAG) != 0)
            entry = np.where(fixed, _OLD_SHADED + (index & 0xFFF), entry)
            intensity[fixed] = 127
        return entry, intensity

    def lacks(self, index: Array) -> Array:
        """Which indices name an entry that is not there. Converters that write no palette leave 0 in the field."""
        entry, _ = self._split(index)
        lacking: Array = ((entry < 0) | (entry >= len(self.entries))) & (index != 0)
        if lacking.any():
            lacking &= ~np.isin(index, _NO_COLOUR)
        return lacking

    def look_up(self, index: Array) -> Array:
        """Opaque RGBA. No colour (-1) and an index past the palette are white, as runtimes draw them."""
        entry, intensity = self._split(index)
        undefined = (entry < 0) | (entry >= len(self.entries))
        entry[undefined], intensity[undefined] = -1, 127
        colours: Array = self._rgba.take(entry, axis=0)
        colours[:, :3] *= (intensity.astype(np.float32) / np.float32(127))[:, None]
        return colours

    def choose(self, is_packed: Array, packed: Array, index: Array) -> Array:
        """Opaque RGBA from whichever of the two fields each row uses."""
        colours = np.empty((len(packed), 4), np.float32)

        def fill(batch: slice) -> None:
            colours[batch] = unpack(packed[batch] | _OPAQUE)
            indexed = (~is_packed[batch]).nonzero()[0] + batch.start
            if len(indexed):
                colours[indexed] = self.look_up(index[indexed])

        in_batches(fill, len(packed))
        return colours
