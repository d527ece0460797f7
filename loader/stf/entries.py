"""The reference lists at the front of every object, decoded for all objects at once."""

import numpy as np

from ...schema.arrays import ranges, starts_of
from ...schema.base import Array
from .blocks import ContentFile
from .classes import ANY_CLASS, FIRST_STORAGE, UNKNOWN
from .cursors import LONGEST_NUMBER, BatchCursor
from .lists import Lists
from .slots import DANGLING, FIRST_FOREIGN, NOTHING, Slots

_NEAR, _FAR, _OTHER_FILE, _FOREIGN, _LOCAL = range(5)
# By a reference's first byte:
_FORM = [_LOCAL if byte & 0x80 else byte >> 4 & 3 for byte in range(256)]
_SIZE = [(2, 3, 3, 1, 1)[form] for form in _FORM]  # without the number that ends two of the forms
_HAS_NUMBER = [form in (_OTHER_FILE, _FOREIGN) for form in _FORM]
_HAS_LINK = [byte >> 6 == 1 for byte in range(256)]
_FORMS, _SIZES, _NUMBERED, _LINKED = (np.array(each) for each in (_FORM, _SIZE, _HAS_NUMBER, _HAS_LINK))
_BATCH = 2**17  # objects decoded together, which bounds the memory that it takes
_FEW_OBJECTS = 100  # below this, an array step costs more than a plain loop


def read_lists(slots: Slots, files: list[ContentFile]) -> tuple[Lists, Lists, Array]:
    """The associates, the components, and where the fields start. An object that makes no sense becomes UNKNOWN."""
    code = slots.code
    is_object = (code > UNKNOWN) & (code < FIRST_STORAGE)
    is_readable = ANY_CLASS[code] & (slots.start < slots.end)
    code[is_object & ~is_readable] = UNKNOWN
    objects = np.flatnonzero(ANY_CLASS[code])
    fields_at, counts = np.zeros(len(code), np.int64), np.zeros((2, len(code)), np.int32)
    targets: tuple[list[Array], list[Array]] = [], []
    for ids in np.array_split(objects, len(objects) // _BATCH + 1):
        fields_at[ids], entry_at, first, sizes = _lay_out(slots, ids)
        for which, size in enumerate(sizes[1:]):  # the aggregates only mirror the components
            first = first + sizes[which]
            counts[which, ids] = size
            at, own = entry_at[ranges(first, size)], np.repeat(slots.address[ids], size)
            linked = np.flatnonzero(_LINKED[slots.bytes[at]])
            link = np.full(len(at), NOTHING, np.int32)
            link[linked] = _targets(slots, files, _past(slots, at[linked]), own[linked])
            targets[which].append(np.stack([_targets(slots, files, at, own), link]))
    associates, components = (Lists(code, starts_of(counts[n]), *np.hstack(targets[n])) for n in range(2))
    return associates, components, fields_at


def _lay_out(slots: Slots, ids: Array) -> tuple[Array, Array, Array, Array]:
    """Where the fields start, where all the entries do, each object's first entry, and the sizes of its three lists."""
    start, end = slots.start[ids], slots.end[ids]
    cursor = BatchCursor(slots.bytes, slots.order, start)
    flags = cursor.fixed("u1")
    distance = cursor.uvar(flags >= 0x80)
    stated = ((flags >> 5 & 3, 3), (flags >> 3 & 3, 3), (flags & 7, 7))
    sizes = np.array([np.where(size == escape, cursor.uvar(size == escape), size) for size, escape in stated])
    valid = cursor.at + sizes.sum(axis=0) <= end  # an entry takes a byte at least
    total = np.where(valid, sizes.sum(axis=0), 0)
    entry_at = _step_through(slots, cursor.at, end, total)
    fields = np.where(flags >= 0x80, start + distance, cursor.at)
    valid &= (cursor.at <= fields) & (fields <= end)
    slots.code[ids[~valid]] = UNKNOWN
    return np.where(valid, fields, 0), entry_at, starts_of(total)[:-1], np.where(valid, sizes, 0)


def _past(slots: Slots, at: Array) -> Array:
    """Where the references end."""
    first = slots.bytes[at]
    cursor = BatchCursor(slots.bytes, slots.order, at + _SIZES[first])
    cursor.uvar(_NUMBERED[first])
    return cursor.at


def _step_through(slots: Slots, at: Array, end: Array, counts: Array) -> Array:
    """Where every entry starts. Moves `at` past the lists, or past `end` if they do not fit."""
    first = starts_of(counts)
    entry_at = np.zeros(first[-1], np.int64)
    active, done = np.flatnonzero(counts), 0
    while len(active) > _FEW_OBJECTS:
        here = at[active]
        entry_at[first[active] + done] = here
        linked = np.flatnonzero(_LINKED[slots.bytes[here]])
        here = _past(slots, here)
        here[linked] = _past(slots, here[linked])
        at[active], done = here, done + 1
        active = active[(counts[active] > done) & (here <= end[active])]
    for row in active.tolist():
        *starts, at[row] = _step_alone(slots.data, int(at[row]), int(end[row]), int(counts[row]) - done)
        next_entry = first[row] + done
        entry_at[next_entry : next_entry + len(starts)] = starts
    return entry_at


def _step_alone(data: bytearray, at: int, end: int, count: int) -> list[int]:
    """Where the entries start, and where the last one ends."""
    starts = [at]
    for _ in range(count):
        if at > end:
            break
        if _HAS_LINK[data[at]]:
            at = _past_one(data, at)
        at = _past_one(data, at)
        starts.append(at)
    return starts


def _past_one(data: bytearray, at: int) -> int:
    first = data[at]
    at += _SIZE[first]
    if not _HAS_NUMBER[first]:
        return at
    last = at + LONGEST_NUMBER - 1
    while at < last and data[at] >= 0x80:
        at += 1
    return at + 1


def _targets(slots: Slots, files: list[ContentFile], at: Array, own: Array) -> Array:
    """The ids that some references name. `own` is the address of the object that each is in."""
    first, second, third = (slots.bytes[at + n].astype(np.int32) for n in range(3))
    form, low = _FORMS[first], first & 15
    file, block = (own >> 32).astype(np.int32), (own >> 16 & 0xFFFF).astype(np.int32)
    local, near = form == _LOCAL, form == _NEAR
    block = np.select([local, near], [block, block + low - 7], (low << 8) | second)
    slot = np.select([local, near], [(first & 0x7F) | (own & 0x80).astype(np.int32), second], third)
    number = BatchCursor(slots.bytes, slots.order, at + _SIZES[first]).uvar(_NUMBERED[first])

    other = np.flatnonzero(form == _OTHER_FILE)
    tables = [(*each.referenced_files, len(files)) for each in files]  # an index past the end leads to no file
    sizes = np.array([len(table) for table in tables], np.int64)
    entry = starts_of(sizes)[file[other]] + np.minimum(number[other], sizes[file[other]] - 1)
    file[other] = np.array([each for table in tables for each in table], np.int32)[entry]

    ids = slots.find(file, block, slot)
    foreign = np.flatnonzero(form == _FOREIGN)
    listed = FIRST_FOREIGN + number[foreign]
    ids[foreign] = np.where(listed < slots.first_object, listed, DANGLING)
    return ids
