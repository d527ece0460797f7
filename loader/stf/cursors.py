"""The basic encodings, read from one place or from many places at once."""

import struct
from typing import Literal

import numpy as np

from ...schema.base import Array
from .root_file import decoded

Order = Literal["<", ">"]
PADDING = 256  # zeros after the data, so that a BatchCursor may read a record first and check its length afterwards
LONGEST_NUMBER = 5
_LOCALE_BYTES = 5


class MalformedError(Exception):
    """The bytes end too soon, or hold a value that leaves the rest of them without meaning."""


class Cursor:
    def __init__(self, data: bytes | bytearray, order: Order, at: int = 0, end: int | None = None) -> None:
        self._data, self._order, self.at = data, order, at
        self._end = len(data) if end is None else end

    def take(self, count: int) -> bytes:
        self.at += count
        if self.at > self._end:
            raise MalformedError
        return bytes(self._data[self.at - count : self.at])

    def rest(self) -> bytes:
        """What is left, which stays unread."""
        return bytes(self._data[self.at : self._end])

    def integers(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(self._order + layout, self.take(struct.calcsize(self._order + layout)))

    def f32s(self, count: int) -> tuple[float, ...]:
        return struct.unpack(f"{self._order}{count}f", self.take(4 * count))

    def f64s(self, count: int) -> tuple[float, ...]:
        return struct.unpack(f"{self._order}{count}d", self.take(8 * count))

    def f64(self) -> float:
        return self.f64s(1)[0]

    def flags(self, size: int) -> int:
        return int.from_bytes(self.take(size), "big")

    def uvar(self) -> int:
        value = 0
        for group in range(LONGEST_NUMBER):
            (byte,) = self.take(1)
            value |= (byte & 0x7F) << (7 * group)
            if byte < 0x80:
                break
        return value & 0xFFFFFFFF

    def svar(self) -> int:
        start = self.at
        value = self.uvar()
        bits = min(7 * (self.at - start), 32)
        is_negative = value >> (bits - 1)
        return value - (1 << bits) if is_negative else value

    def string(self) -> str:
        self.take(_LOCALE_BYTES)
        return self.take(self.uvar()).decode(errors="replace")

    def cstr(self) -> str:
        end = self._data.find(b"\0", self.at, self._end)
        if end < 0:
            raise MalformedError
        return decoded(self.take(end + 1 - self.at)[:-1])


class BatchCursor:
    """Each method reads one value at every position, and moves them all on."""

    def __init__(self, data: Array, order: Order, at: Array) -> None:
        self._data, self._order, self.at = data, order, at.astype(np.int64)

    def fixed(self, type: str) -> Array:
        size = np.dtype(type).itemsize
        at_every_byte: Array = np.ndarray(len(self._data) - size + 1, type, self._data, strides=(1,))
        values: Array = at_every_byte[self.at]
        self.at += size
        return values

    def f64s(self, count: int) -> Array:
        return np.stack([self.fixed(f"{self._order}f8") for _ in range(count)], axis=1, dtype=np.float64)

    def f64(self) -> Array:
        return self.f64s(1)[:, 0]

    def flags(self, size: int) -> Array:
        return self.fixed(f">u{size}").astype(np.int64)

    def uvar(self, where: Array | None = None) -> Array:
        """With the mask `where`, the other positions stay put and give 0. A small positive svar reads the same."""
        values = np.zeros(len(self.at), np.int64)
        active = np.arange(len(self.at)) if where is None else np.flatnonzero(where)
        for group in range(LONGEST_NUMBER):
            if not len(active):
                break
            byte = self._data[self.at[active]].astype(np.int64)
            values[active] |= ((byte & 0x7F) << (7 * group)) & 0xFFFFFFFF
            self.at[active] += 1
            active = active.compress(byte >= 0x80)
        return values
