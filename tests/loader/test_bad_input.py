"""Short, seeded runs of what tests/fuzz.py does at length."""

import flt
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import ROOT, SAMPLES, bad_input, stf

SHORT = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
PLACES = st.integers(0, 2**16)


@pytest.fixture
def whole(kind, tmp_path):
    """As a view, since Hypothesis objects to an argument with a long repr."""
    bad_input.prepare(tmp_path)
    return memoryview(sound(kind, tmp_path))


def sound(kind, tmp_path):
    if kind == "stf":
        scene = stf.world(stf.polygon(stf.function(stf.image()), stf.colour((1, 0, 0)), count=1), stf.line())
        return bad_input.seed_from(stf.save(tmp_path, scene, compress=False))
    files = {"flt": SAMPLES / "airfield" / "tower.flt", "xml": ROOT / "tests" / "data" / "pex.xml"}
    return files[kind].read_bytes().rstrip() if kind in files else flt.attr(4, 2)[:100]


@pytest.mark.parametrize("kind", bad_input.KINDS)
@SHORT
@given(st.lists(st.tuples(PLACES, st.integers(0, 7)), max_size=4), st.none() | st.tuples(PLACES, PLACES, PLACES))
def test_flips_and_splices_give_findings_and_no_traceback(kind, whole, tmp_path, flips, splice):
    data = bytearray(whole)
    for place, bit in flips:
        data[place % len(data)] ^= 1 << bit
    if splice:
        to, start, length = (each % len(data) for each in splice)
        data[to:to] = data[start : start + length % 200]
    assert bad_input.exercise(kind, bytes(data), tmp_path).summary.files == 1


@pytest.mark.parametrize("kind", ["flt", "stf", "xml"])
@SHORT
@given(PLACES)
def test_a_cut_off_file_never_passes(kind, whole, tmp_path, place):
    report = bad_input.exercise(kind, bytes(whole[: place % len(whole)]), tmp_path)
    assert {"damaged-record", "unbalanced-hierarchy", "unreadable-file"} & {each.rule for each in report.findings}


def test_a_scene_converts_after_it_has_been_checked_and_drawn(tmp_path):
    bad_input.prepare(tmp_path)
    data = (ROOT / "tests" / "data" / "pex.xml").read_bytes()
    bad_input.exercise("xml", data + b" " * (-len(data) % 4), tmp_path)
    assert "<TextureMapping " in (tmp_path / "converted.xml").read_text()
