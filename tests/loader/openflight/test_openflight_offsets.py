"""Following many chunks of a file at once must give what following its one chain gives."""

from unittest import mock

import flt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenelint.loader.openflight import offsets

SWAPPED_POP = b"\x0b\x00\x04\x00"
SMALL_PARTS = {"CHUNK_BYTES": 24, "SEARCHED_BYTES": 16, "WINDOW_BYTES": 333, "PLAIN_BYTES": 50, "FEWEST_CHUNKS": 1}
LONG = flt.with_body(31, flt.PUSH * 64)  # the low byte of its length leads into its text
run_lengths = st.sampled_from([1, 3, 32])
decoys = st.lists(st.sampled_from([flt.PUSH, b"\x00\x44\x00\x28", b"\0", bytes(4)]), max_size=12).map(b"".join)
records = st.sampled_from([flt.PUSH, flt.POP, flt.record(68, 40), SWAPPED_POP, LONG]) | decoys.map(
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
@given(st.lists(records, min_size=20, max_size=60), st.binary(max_size=5), st.integers(0, 1500), run_lengths)
def test_chunks_agree_with_the_one_chain(records, junk, at, fewest_in_a_run):
    whole = b"".join(records)
    for data in (whole, whole[:at], whole[:at] + junk + whole[at:]):
        if len(data) < 4:
            continue
        with mock.patch.multiple(offsets, **SMALL_PARTS, FEWEST_IN_A_RUN=fewest_in_a_run):
            found, opcodes, stop = offsets.follow_records(memoryview(data + bytes(8)), len(data))
        assert (found.tolist(), stop) == one_chain(data)
        assert opcodes.tolist() == [int.from_bytes(data[offset : offset + 2]) for offset in found]


@pytest.mark.parametrize(("narrow_bytes", "itemsize"), [(2**29, 4), (0, 8)])
def test_chunks_leave_little_of_a_sound_file_to_the_plain_loop(narrow_bytes, itemsize, monkeypatch):
    monkeypatch.setattr(offsets, "_NARROW_BYTES", narrow_bytes)
    face = flt.face_record("f") + flt.children(flt.vertex_list([8, 56, 104]))
    data = (face * 2000 + flt.with_body(31, bytes(301))) * 3
    with mock.patch.object(offsets, "_follow", wraps=offsets._follow) as plain:
        found, _, stop = offsets.follow_records(memoryview(data + bytes(8)), len(data))
    assert (found.tolist(), stop) == one_chain(data)
    assert found.itemsize == itemsize
    assert sum(len(call.args[0]) for call in plain.call_args_list) < len(data) / 20


@pytest.mark.parametrize("before", [1016, 1020, 1024, 1028])
def test_a_swapped_pop_does_not_lead_to_the_next_chunk(before):
    """Read as any other record, it is 1,024 bytes long."""
    pairs = (flt.PUSH + flt.POP) * 40_000
    at = 80 * offsets.CHUNK_BYTES - before
    data = pairs[:at] + SWAPPED_POP + pairs[at + 4 :]
    found, _, stop = offsets.follow_records(memoryview(data + bytes(8)), len(data))
    assert (found.tolist(), stop) == one_chain(data)
