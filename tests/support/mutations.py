"""Random damage that knows enough of each format to get past its first checks."""

import re
import struct
import zlib
from contextlib import suppress

import flt
from scenelint.loader.openflight.opcodes import NAMES

_INTEGERS = [0, 1, 2, 3, 4, 7, 8, 32, 127, 255, 256, 32767, 65535, 2**31 - 1, 2**31, -1, -2]
_FLOATS = [0, -1, 0.5, 1, 1e-45, 1e-20, 1e7, 1e20, 3e38, -3e38, float("inf"), float("-inf"), float("nan")]
_DOUBLES = [*_FLOATS, 5e-324, 1e-160, 1e39, 1e154, 1.7e308, -1.7e308]
_SPELT = [str(each).replace("inf", "INF").replace("nan", "NaN").encode() for each in [*_INTEGERS, *_DOUBLES, 10**30]]
_TEXTS = [
    b"",
    b" ",
    b".",
    b"/",
    b"\\",
    b"C:",
    b"<",
    b"<>",
    b"\n",
    b"\x1b",
    b"\xff",
    b"\xc3",
    b"\xef\xbf\xbf",
    b"a" * 300,
]
_OPCODES = sorted(NAMES)
_COLOUR_PALETTE = b"\0\x20"


def mutated(kind, data, other, chance):
    """`other` is another input of the kind, to take pieces from."""
    times = chance.choice([1, 1, 2, 2, 3, 5])
    if kind == "flt" and chance.random() < 0.92:
        records, spare = records_of(data), records_of(other)
        only_fields = chance.random() < 0.3  # so that more files stay whole, and their odd values get far
        for _ in range(times + 2 * only_fields):
            _change_records(records, spare, chance, only_fields)
        return b"".join(records)
    for _ in range(times):
        if chance.random() < 0.08:
            data = _with_other_length(data, other, chance)
        elif kind == "xml":
            data = _with_other_markup(data, other, chance)
        else:
            header_size = chance.choice([32, 160, len(data)]) if kind == "image" else len(data)
            data = _with_other_value(
                data, chance.randrange(min(header_size, len(data)) + 1), chance.choice("<>"), chance
            )
    return _with_png_checksums(data) if data.startswith(b"\x89PNG") and chance.random() < 0.8 else data


def records_of(data):
    """The last one holds whatever is not a record."""
    records, at = [], 0
    while (length := int.from_bytes(data[at + 2 : at + 4])) >= 4:
        records.append(data[at : at + length])
        at += length
    return [*records, data[at:]]


def _change_records(records, spare, chance, only_fields):
    at, to = (chance.randrange(min(1, len(records) - 1), len(records)) for _ in range(2))
    if chance.random() < 0.02:
        at = 0  # most changes to the header end the reading
    record, opcode = records[at], records[at][:2]
    match None if only_fields else chance.randrange(16):
        case 0:
            records[at] = b""
        case 1:
            records[to:to] = records[at : at + chance.randint(1, 8)] * chance.choice([1, 1, 2, 9])
        case 2:
            records[at], records[to] = records[to], record
        case 3 | 4:
            start = chance.randrange(len(spare))
            records[at:at] = spare[start : start + chance.choice([1, 1, 2, 4, 12])]
        case 5:
            records[at] = chance.choice(_OPCODES).to_bytes(2) + record[2:]
        case 6:
            size = chance.choice([chance.randrange(len(record) + 1), chance.randrange(len(record) + 40) // 4 * 4])
            records[at] = flt.with_body(int.from_bytes(opcode), record[4:].ljust(size, b"\0")[: min(size, 65531)])
        case 7:
            size = 4 * chance.choice([0, 1, 2, 3, 6, 20, 100])
            records.insert(at, flt.with_body(chance.choice(_OPCODES), chance.choice([bytes, chance.randbytes])(size)))
        case 8:
            records[at] = chance.choice([each for each in spare if each[:2] == opcode] or [record])
        case 9:
            records[at] = _with_other_text(record, chance)
        case _:
            place = chance.randrange(4, max(5, chance.choice([min(len(record), 48), len(record)])))
            records[at] = _with_other_value(record, place, ">", chance)


def without_most_colours(data):
    """A whole colour palette would take most of the changes to a small file's bytes."""
    return b"".join(
        flt.with_body(32, each[4:260]) if each[:2] == _COLOUR_PALETTE else each for each in records_of(data)
    )


def _with_other_value(data, at, order, chance):
    """The length stays, as a change would spoil all the offsets at once."""
    size, byte_order = chance.choice([1, 2, 4]), "big" if order == ">" else "little"
    if chance.random() < 0.9:
        at -= at % size
    old = int.from_bytes(data[at : at + size], byte_order)
    near = [old ^ 1 << chance.randrange(8 * size), old + 1, old - 1, chance.randrange(12), chance.getrandbits(32)]
    new = (chance.choice(chance.choice([near, _INTEGERS])) % 256**size).to_bytes(size, byte_order)
    if chance.random() < 0.4:
        code, values = chance.choice([("f", _FLOATS), ("d", _DOUBLES)])
        new = struct.pack(order + code, chance.choice(values))
        at -= at % len(new) * (chance.random() < 0.7)
        new *= chance.choice([1, 1, 1, 3])
    return (data[:at] + new + data[at + len(new) :])[: len(data)]


def _with_other_text(record, chance):
    if not (found := list(re.finditer(rb"[ -~]{2,}", record[4:]))):
        return record
    text = chance.choice(found)
    at = 4 + chance.choice([text.start(), text.end(), chance.randrange(*text.span())])
    return (record[:at] + chance.choice(_TEXTS) + chance.choice([b"\0", b""]) + record[at:])[: len(record)]


def _with_other_length(data, other, chance):
    at, start = chance.randrange(len(data) + 1), chance.randrange(len(other) + 1)
    cut, spliced = data[:at], data[:at] + other[start : start + chance.randrange(200)] + data[at:]
    return chance.choice([cut, spliced, cut + data[at + chance.randint(1, 8) :], data.replace(b"\n", b"\r\n")])


def _with_other_markup(data, other, chance):
    """Changes a value, or puts in an element."""
    value, element = rb'(?<==")[^"]*(?=")', rb"(?s)<\w[^<>]*/>|(?=(<(\w+)[^<>]*>.*?</\2>))"
    values, elements = (list(re.finditer(pattern, data)) for pattern in (value, element))
    if not (values and elements):
        return data
    if chance.random() < 0.7:
        old = chance.choice(values)
        words = old[0].split() or [b""]
        words[chance.randrange(len(words))] = chance.choice([*_SPELT, b"", *[chance.choice(values)[0]] * 10])
        return data[: old.start()] + b" ".join(words) + data[old.end() :]
    moved, at = (
        chance.choice(chance.choice([elements, list(re.finditer(element, other)) or elements])),
        chance.choice(elements),
    )
    kept = at.end() if chance.random() < 0.3 else at.start()
    return data[: at.start()] + (moved[0] or moved[1]) * chance.randrange(3) + data[kept:]


def _with_png_checksums(data):
    data, at = bytearray(data), 8
    with suppress(struct.error):
        while True:
            end = at + 8 + struct.unpack_from(">I", data, at)[0]
            struct.pack_into(">I", data, end, zlib.crc32(data[at + 4 : end]))
            at = end + 4
    return bytes(data)
