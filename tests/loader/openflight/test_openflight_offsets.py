"""Following many chunks of a file at once must give what following its one chain gives."""

from unittest import mock

import flt
from hypothesis import given, settings
from hypothesis import strategies as st
from scenelint.loader.openflight import offsets

SWAPPED_POP = b"\x0b\x00\x04\x00"
decoys = st.lists(st.sampled_from([flt.PUSH, b"\x00\x44\x00\x28", b"\0", bytes(4)]), max_size=12).map(b"".join)
records = st.sampled_from([flt.PUSH, flt.POP, flt.record(68, 40), SWAPPED_POP]) | decoys.map(
    lambda body: flt.with_body(31, body)
)


def one_chain(data):
    found, position = [], 0
    while position + 4 <= len(data):
        length = 4 if data.startswith(SWAPPED_POP, position) else int.from_bytes(data[position + 2 : position + 4])
        if length < 4 or position + length > len(data):
            break
        found.append(position)
        position += length
    return found, position


@settings(max_examples=300)
@given(st.lists(records, min_size=20, max_size=60), st.binary(max_size=5), st.integers(0, 1500))
def test_chunks_agree_with_the_one_chain(records, junk, at):
    whole = b"".join(records)
    for data in (whole, whole[:at], whole[:at] + junk + whole[at:]):
        with mock.patch.multiple(offsets, CHUNK_BYTES=24, WINDOW_BYTES=333, FEWEST_CHUNKS=2):
            found, stop = offsets.record_offsets(bytearray(data + bytes(8)), len(data))
        assert (found.tolist(), stop) == one_chain(data)
