"""64-bit digests of what objects say, so that a million equal functions need be decoded only once."""

import numpy as np

from ...schema.arrays import reduce_rows, starts_of
from ...schema.base import Array
from .classes import ANY_CLASS, UNKNOWNS
from .cursors import BatchCursor
from .objects import Objects

_ODD = np.uint64(0x9E3779B97F4A7C15)
_FIELD_BYTES = 128  # enough for the longest reference frame
_ALL_BITS = np.uint64(2**64 - 1)
_ANYTHING = ANY_CLASS | UNKNOWNS


def mixed(*columns: Array) -> Array:
    digest = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        digest += column.view(np.uint64) if column.dtype == np.float64 else column.astype(np.uint64)
        for _ in range(2):
            digest += _ODD
            digest *= _ODD
            digest ^= digest >> np.uint64(32)
    return digest


def _of_sequences(owner: Array, values: Array, owners: int) -> Array:
    starts = starts_of(np.bincount(owner, minlength=owners))
    return reduce_rows(np.add, mixed(values, np.arange(len(owner)) - starts[owner]), starts)


def of_parts(objects: Objects, holders: Array, kinds: Array, depth: int) -> Array:
    """Equal for holders whose components of those kinds are equal in all respects, to that depth."""
    owner, parts, _ = objects.components.of(holders, kinds)
    if not len(parts):
        return np.zeros(len(holders), np.uint64)
    parts, which = np.unique(parts, return_inverse=True)
    associates = objects.associates.of(parts, _ANYTHING)
    columns = [
        objects.code[parts],
        _of_fields(objects, parts),
        _of_sequences(associates.owner, associates.target, len(parts)),
    ]
    if depth > 1:
        columns.append(of_parts(objects, parts, _ANYTHING, depth - 1))
    return _of_sequences(owner, mixed(*columns)[which], len(holders))


def _of_fields(objects: Objects, ids: Array) -> Array:
    """Unused bytes after the fields count too, which only makes a few equal objects look different."""
    at = objects.fields_at[ids]
    length = np.where(ANY_CLASS[objects.code[ids]], objects.slots.end[ids] - at, 0).clip(0, _FIELD_BYTES)
    cursor = BatchCursor(objects.slots.bytes, "<", at)
    words = [length]
    for done in range(0, int(length.max()), 8):
        spare_bits = (8 * (8 - (length - done).clip(0, 8))).astype(np.uint64)
        words.append(cursor.fixed("<u8") & (_ALL_BITS >> spare_bits))
    return mixed(*words)
