"""A copy in text mode is named as the cause of its damage, and of no other."""

import struct

import flt
import pytest
from support import CORPUS, QUAD, findings, need_corpus

ADDED, LOST, CHANGED = "put a CR before each LF", "took the CR out of each CR LF", "turned each CR byte into an LF"
WITH_CR_LF = struct.unpack(">d", b"\x40\x0d\x0a\0\0\0\0\0")[0]


def row_of_squares(count, x=0.0, comment="", uvs=None, skip=()):
    db = flt.Database()
    squares = [[(x + a, 4 * n + 2 * b + 4096, 0) for a, b, _ in QUAD] for n in range(count)]
    faces = [db.face(f"p{n}", square, uvs=uvs) for n, square in enumerate(squares)]
    kept = [face for n, face in enumerate(faces) if n not in skip]
    return db.file(flt.group("g", *kept, extra=flt.text(31, comment) if comment else b""))


def blamed(path, words):
    return [each.rule for each in findings(path) if words in each.message and "binary mode" in each.help]


@pytest.mark.parametrize("count", [1, 30, 400])
def test_lf_to_cr_lf(count, write):
    path = write(row_of_squares(count).replace(b"\n", b"\r\n"))
    assert blamed(path, ADDED) == [each.rule for each in findings(path)] == ["damaged-record"]


@pytest.mark.parametrize("count", [1, 30, 400])
def test_cr_lf_to_lf_in_a_coordinate(count, write):
    path = write(row_of_squares(count, x=WITH_CR_LF).replace(b"\r\n", b"\n"))
    assert blamed(path, LOST) == [each.rule for each in findings(path)] == ["damaged-record"]


@pytest.mark.parametrize("count", [1, 30])
@pytest.mark.parametrize("lines", [1, 2, 3, 4, 5, 8, 300])
def test_cr_lf_to_lf_in_a_comment(lines, count, write):
    sound = row_of_squares(count, comment="a line\r\n" * lines)
    assert findings(write(sound)) == []
    assert len(blamed(write(sound.replace(b"\r\n", b"\n")), LOST)) == 1


def test_cr_to_lf_that_leaves_offsets_between_vertices(write):
    assert blamed(write(row_of_squares(30).replace(b"\r", b"\n")), CHANGED) == ["vertex-not-in-palette"]


def test_cr_to_lf_that_leaves_offsets_on_other_vertices(write):
    sound = row_of_squares(30, uvs=[(0, 0)] * 4)
    assert findings(write(sound)) == []
    assert blamed(write(sound.replace(b"\r", b"\n")), CHANGED) == ["text-mode-transfer"]


def test_unused_vertices_at_the_offsets_with_a_cr_are_no_damage(write):
    sound = row_of_squares(30, uvs=[(0, 0)] * 4, skip=(17, 18))
    assert b"\r" not in sound
    assert findings(write(sound)) == []


def test_a_cut_is_not_blamed_on_text_mode(write):
    whole = row_of_squares(2, comment="a line\n" * 9)
    for size in range(len(whole) - 350, len(whole)):
        assert blamed(write(whole[:size]), "text mode") == [], size


def test_real_files(write):
    need_corpus()
    for name in ("panda3d__panda3d/dmodels/src/misc/objectHandles.flt", "gwaldron__osgearth/data/tank.FLT"):
        sound = (CORPUS / "public" / name).read_bytes()
        assert blamed(write(sound.replace(b"\n", b"\r\n")), ADDED)
        assert blamed(write(sound.replace(b"\r\n", b"\n")), LOST)
        assert blamed(write(sound.replace(b"\r", b"\n")), CHANGED)
