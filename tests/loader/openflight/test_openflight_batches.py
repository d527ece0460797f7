"""Reading a file in many batches and chunks, on threads, must give what reading it whole gives."""

from unittest import mock

import flt
import numpy as np
import pytest
import scenelint
from hypothesis import given
from hypothesis import strategies as st
from scenelint.loader.openflight import batches, offsets
from scenelint.schema.arrays import distinct, distinct_in_runs, is_constant, values_in
from scenelint.schema.equality import are_equal
from support import CORPUS, QUAD, UVS, need_corpus


def assert_batches_change_nothing(path, rows):
    whole = scenelint.load(path, isolated=True)
    with (
        mock.patch.object(batches, "BATCH_ROWS", rows),
        mock.patch.multiple(offsets, CHUNK_BYTES=200, WINDOW_BYTES=3001, FEWEST_CHUNKS=2, FEWEST_IN_A_RUN=4),
    ):
        in_parts = scenelint.load(path, isolated=True)
    assert are_equal(whole.primitives, in_parts.primitives)
    assert whole.nodes == in_parts.nodes
    assert are_equal(whole.faults, in_parts.faults)
    return whole


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_mixed_records_and_their_faults(write, rows):
    db = flt.Database("wall.rgb")
    corners = [db.vertex(point) for point in QUAD]
    not_a_number = db.add_vertex(flt.record(71, 48, no_colour=(6, "H", 0x2000), uv=(32, "I", 0x7F800001)))
    faces = [
        *[db.face("alike", QUAD, 0, UVS)] * 3,
        db.face("layers", QUAD, 0, UVS, layers={1: 0}, layer_uvs={1: UVS}, extra=flt.text(33, "a long name")),
        db.face("colour", QUAD, flags=(44, "I", 0), indices=(68, "2i", 2**20, 2**21), outlined=(18, "B", 4)),
        db.face("codes", QUAD, draw_type=(18, "B", 77), shader=(78, "h", 3)),
        flt.face_record("dangling") + flt.children(flt.vertex_list([*corners, corners[0] + 4, not_a_number, -8])),
        flt.face_record("morph") + flt.children(flt.vertex_list(corners, opcode=89)),
        flt.face_record("empty"),
        db.face("base", QUAD) + flt.subfaces(db.face("decal", QUAD)),
    ]
    scene = assert_batches_change_nothing(write(db.file(flt.group("g", *faces), flt.object_("o", *faces))), rows)
    expected = {"undefined-colour-index", "unknown-code", "vertex-not-in-palette", "undefined-shader"}
    assert {fault.rule for fault in scene.faults} == expected


def test_real_models():
    need_corpus()
    paths = sorted(path for path in CORPUS.rglob("*.flt") if 20_000 < path.stat().st_size < 60_000)
    assert paths
    for path in paths[::3]:
        assert_batches_change_nothing(path, 64)


def test_a_vertex_is_found_beside_a_record_that_is_too_short(write):
    db = flt.Database()
    short = db.add_vertex(flt.record(68, 16, x=(8, "d", 5)))
    corners = [short, *map(db.vertex, QUAD)]
    scene = scenelint.load(write(db.file(flt.face_record("p") + flt.children(flt.vertex_list(corners)))))
    assert scene.primitives.corners.vertex.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("length", [2, 3, 5000])
@pytest.mark.parametrize("dtype", [bool, np.int16, np.int64])
def test_one_different_row_makes_a_column_vary(length, dtype):
    assert is_constant(np.ones(length, dtype))
    for row in (0, length // 2, length - 1):
        assert not is_constant((np.arange(length) != row).astype(dtype))


def test_an_error_on_either_thread_is_raised():
    parts = [slice(number, number + 1) for number in range(50)]
    assert batches.on_two_threads(lambda part: part.start, parts) == list(range(50))
    for bad in (0, 1, 49):
        with pytest.raises(ZeroDivisionError):
            batches.on_two_threads(lambda part, bad=bad: 1 / (part.start - bad), parts)


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(0, 1)), max_size=12))
def test_looking_at_runs_agrees_with_looking_at_every_row(rows):
    columns = np.array(rows, np.int16).reshape(-1, 2).T
    assert are_equal(distinct_in_runs(columns, len(rows)), distinct(columns, len(rows)))
    assert values_in(columns[0]) == np.unique(columns[0]).tolist()
