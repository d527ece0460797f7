"""After damage: what was read is kept, and the cause is reported once."""

import struct

import flt
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import QUAD, SAMPLES, UVS, errors, findings, info, rules, run


def two_layer_file():
    db = flt.Database("wall.rgb")
    faces = [db.face(f"p{n}", QUAD, 0, UVS, layers={1: 0}, layer_uvs={1: UVS}) for n in range(2)]
    return db.file(flt.group("g", faces[0] + flt.subfaces(faces[1]), faces[1])), len(db.head())


WHOLE, FIRST_PUSH = two_layer_file()
LAST_FACE = WHOLE.rindex(b"\x00\x05\x00\x50")
VERTEX_PALETTE = WHOLE.index(b"\x00\x43\x00\x08")


def test_a_cut_anywhere_is_exactly_one_finding(write):
    for size in {*range(1, 340), *range(VERTEX_PALETTE + 1, len(WHOLE))} - {324}:
        found = rules(write(WHOLE[:size]))
        assert found in (["damaged-record"], ["unbalanced-hierarchy"], ["unreadable-file"]), size


@pytest.mark.parametrize("size", [324, 324 + 4228, VERTEX_PALETTE])
def test_a_cut_between_two_palettes_is_a_warning(size, write):
    assert rules(write(WHOLE[:size]), severity="warning") == ["file-without-nodes"]


def test_the_help_for_a_file_of_no_known_format_names_every_format(write):
    (finding,) = findings(write("hello\n"))
    assert finding.rule == "unreadable-file"
    assert all(suffix in finding.help for suffix in (".flt", ".stf", ".xml"))


def test_faults_before_the_damage_are_still_found(write):
    db = flt.Database("wall.rgb")
    path = write(db.file(db.face("bare", QUAD, 0), db.face("good", QUAD, 0, UVS), db.face("cut", QUAD))[:-60])
    assert errors(path) == ["damaged-record", "texture-coordinate-count"]
    assert info(path)["triangles"] == 4
    assert run("info", path).exit_code == 1


@pytest.mark.parametrize("length", [0, 3, 6, 31, 60, 83, 90, 0xFFFF])
def test_a_wrong_length_is_one_finding(length, write):
    data = bytearray(WHOLE)
    struct.pack_into(">H", data, LAST_FACE + 2, length)
    (finding,) = findings(write(data))
    assert finding.rule == "damaged-record"
    assert LAST_FACE <= finding.offset <= LAST_FACE + 90


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (WHOLE + b"\x1a", []),
        (WHOLE + bytes(500), []),
        (WHOLE[:-4] + b"\x0b\x00\x04\x00", []),
        (WHOLE[:-4] + b"\x0b\x00\x04\x00" + bytes(2000), []),
        (WHOLE + b"saved by a tool", ["trailing-data"]),
        (WHOLE + flt.POP * 3, ["unbalanced-hierarchy"]),
        (WHOLE[:-4] + flt.with_body(20, b""), ["unbalanced-hierarchy"]),
        (WHOLE[:-8] + flt.record(21, 24) + WHOLE[-8:], ["unbalanced-hierarchy"]),
        (WHOLE[:-4] + flt.record(22, 24) + flt.POP, ["unbalanced-hierarchy"]),
        (WHOLE[:-4] + flt.record(49, 20) + flt.POP, ["damaged-record"]),
        (WHOLE[:-4] + flt.record(96, 28, masks=(20, "2i", 2**31 - 1, 5)) + flt.POP, ["damaged-record"]),
        (flt.Database().head(), ["file-without-nodes"]),
        (flt.Database().file(), []),
        (b"\x89PNG\r\n\x1a\n", ["unreadable-file"]),
        (b"\x01\x00\x44\x01" + WHOLE[4:], ["unreadable-file"]),
    ],
    ids=lambda value: "-".join(value) or "clean" if isinstance(value, list) else len(value),
)
def test_the_end_of_a_file(data, expected, write):
    assert rules(write(data)) == expected


def test_a_short_multitexture_record_does_not_also_fail_the_mapping(write):
    db = flt.Database("wall.rgb")
    face = db.face("p", QUAD, 0, UVS, layer_uvs={1: UVS}, extra=flt.record(52, 8, mask=(4, "I", 0x80000000)))
    assert rules(write(db.file(face))) == ["damaged-record"]


def test_dangling_vertices_of_many_faces_fold_into_one_finding(write):
    db = flt.Database("wall.rgb")
    good = [db.vertex(point, point[:2]) for point in QUAD]
    faces = [flt.face_record("p", 0) + flt.children(flt.vertex_list([*good, wild])) for wild in (0, -4, 9, 2**31 - 1)]
    assert [(f.rule, f.count) for f in findings(write(db.file(*faces)))] == [("vertex-not-in-palette", 4)]


def _record_offsets(data):
    offset = 0
    while offset < len(data):
        yield offset
        offset += int.from_bytes(data[offset + 2 : offset + 4])


HANGAR = (SAMPLES / "broken" / "hangar-lost-uvs.flt").read_bytes()
OPCODES = [
    1,
    2,
    3,
    5,
    7,
    9,
    10,
    11,
    14,
    19,
    20,
    21,
    23,
    32,
    49,
    52,
    53,
    60,
    61,
    62,
    63,
    64,
    66,
    67,
    72,
    73,
    84,
    85,
    86,
    89,
]
edits = st.tuples(
    st.sampled_from(list(_record_offsets(HANGAR))),
    st.tuples(
        st.just(0), st.sampled_from([*OPCODES, 96, 111, 113, 128, 130, 131, 132, 135, 138]).map(lambda n: n.to_bytes(2))
    )
    | st.tuples(st.integers(2, 40), st.binary(min_size=1, max_size=4)),
)


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.lists(edits, min_size=1, max_size=6))
def test_no_edit_gives_a_traceback_or_xml_that_will_not_load(write, tmp_path, edits):
    data = bytearray(HANGAR)
    for record, (offset, new) in edits:
        data[record + offset : record + offset + len(new)] = new
    path, output = write(data), tmp_path / "out.xml"
    output.unlink(missing_ok=True)
    for command in (["check"], ["info", "--tree"], ["convert", "-o", output]):
        assert run(*command, path).exit_code in (0, 1)
    assert not output.exists() or not {"invalid-xml", "unreadable-file"} & set(rules(output))
