"""OpenFlight records in a place, or with a count or a code, that a runtime gets wrong."""

import math
import struct

import flt
import pytest
from support import QUAD, UVS, findings, info, rules, run
from support import scene_xml as xml
from support.projects import INHERIT_ALL

VERTEX_PALETTE = b"\x00\x43\x00\x08"
UNPACKED = {"flags": (44, "I", 0), "indices": (68, "2i", 0, -1)}


@pytest.fixture
def db():
    return flt.Database()


def reported(path):
    return [(each.rule, each.offset) for each in findings(path, select=["records", "damage"])]


def names(path):
    return [rule for rule, _ in reported(path)]


def square(db, x=0, **changes):
    return db.face("p", [(x + a, b, c) for a, b, c in QUAD], **changes)


def with_total(data, change):
    at = data.index(VERTEX_PALETTE)
    return data[: at + 4] + struct.pack(">i", int.from_bytes(data[at + 4 : at + 8]) + change) + data[at + 8 :], at


@pytest.mark.parametrize("change", [-40, -8, -1, 8, 10**6, -168, -1000])
def test_a_wrong_vertex_palette_length(change, db, write):
    data, at = with_total(db.file(square(db)), change)
    assert reported(write(data)) == [("wrong-vertex-palette-length", at)]
    assert info(write(data))["triangles"] == 2


@pytest.mark.parametrize(("change", "expected"), [(0, []), (-8, []), (44, ["wrong-vertex-palette-length"])])
def test_the_length_of_an_empty_vertex_palette(change, expected, db, write):
    assert names(write(with_total(db.file(flt.group("g")), change)[0])) == expected


def test_a_record_among_the_vertices(db, write):
    db.vertex((9, 9, 9))
    comment = flt.text(31, "here")
    db.add_vertex(comment)
    data = db.file(square(db))
    assert reported(write(data)) == [("split-vertex-palette", data.index(comment))]


@pytest.mark.parametrize("vertices", [b"", flt.record(68, 40)], ids=["empty", "filled"])
def test_a_second_vertex_palette(vertices, db, write):
    face = square(db)
    second = flt.record(67, 8, total=(4, "i", 8 + len(vertices))) + vertices
    assert reported(write(db.head() + second + flt.children(face))) == [("split-vertex-palette", len(db.head()))]


@pytest.mark.parametrize(
    ("opcode", "length"),
    [(32, 4228), (64, 216), (113, 84), (135, 28), (128, 412), (129, 1340), (133, 1036), (102, 240)],
)
def test_a_late_palette(opcode, length, db, write):
    palette, face = flt.record(opcode, length), square(db)
    for data in (db.file(face, palette), db.file(palette, face), db.file(face) + palette):
        assert reported(write(data)) == [("late-palette", data.rindex(palette))]


def test_late_vertices(db, write):
    face = square(db)
    before, head, vertices = db.head().partition(VERTEX_PALETTE)
    data = before + flt.children(face, head + vertices)
    assert reported(write(data)) == [("late-palette", data.index(VERTEX_PALETTE))]
    data = db.head() + flt.children(face, flt.record(68, 40))
    assert reported(write(data)) == [("late-palette", len(data) - 44)]


def test_the_linkage_palette_belongs_at_the_end(db, write):
    assert reported(write(db.file(square(db)) + flt.record(90, 24))) == []


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        (UNPACKED, ["missing-colour-palette"]),
        ({"flags": (44, "I", 0)}, ["missing-colour-palette"]),
        ({"flags": (44, "I", 0x40000000)}, ["missing-colour-palette"]),
        (UNPACKED | {"indices": (68, "2i", 127, -1)}, ["undefined-colour-index"]),
    ],
    ids=["packed", "index 0", "index -1", "no colour", "index 127"],
)
def test_no_colour_palette(changes, expected, db, write):
    db.colours = b""
    assert rules(write(db.file(square(db, **changes)))) == expected


def test_a_child_may_leave_the_colour_palette_to_its_parent(db, write, tmp_path, in_project):
    db.colours = b""
    child = write(db.file(square(db, **UNPACKED)), "child.flt")
    parent = write(flt.Database().file(flt.external("child.flt", INHERIT_ALL)))
    assert rules(parent) == rules(child) == []
    write(flt.Database().file(flt.external("child.flt")))
    assert rules(parent) == ["missing-colour-palette"]


@pytest.mark.parametrize(
    ("children", "words", "is_sound"),
    [(0, 0, True), (1, 0, False), (32, 1, True), (33, 1, False), (33, 2, True), (2, 2, True), (65, 2, False)],
)
def test_mask_words(children, words, is_sound, db, write):
    switch = flt.named(96, 28 + 4 * words, "sw", masks=(20, "2i", 1, words))
    data = db.file(switch + flt.children(*(square(db, 2 * n) for n in range(children))))
    assert reported(write(data)) == ([] if is_sound else [("too-few-mask-words", data.index(switch))])


def test_a_node_before_the_push(db, write):
    face = square(db)
    for nodes in (flt.definition(1, face) + flt.children(flt.instance(1)), flt.group("g", face), flt.group("g")):
        assert reported(write(db.head() + nodes)) == [("node-before-push", len(db.head()))]


@pytest.mark.parametrize(
    ("record", "rule"),
    [
        (flt.matrix(x=5), "misplaced-ancillary"),
        (flt.replicate(2), "misplaced-ancillary"),
        (flt.multitexture({1: -1}), "misplaced-ancillary"),
        (flt.text(33, "a long name"), "misplaced-annotation"),
        (flt.text(31, "a comment"), "misplaced-annotation"),
    ],
    ids=["matrix", "replicate", "multitexture", "long ID", "comment"],
)
def test_an_ancillary_after_a_push_or_pop(record, rule, db, write):
    face = square(db)
    for nodes in (flt.group("g", face) + record, flt.group("g", record, face), flt.group("g", face, record)):
        data = db.file(nodes)
        assert reported(write(data)) == [(rule, data.index(record))]
    skipped = flt.record(78, 56) + flt.record(21, 24) + flt.record(22, 24)
    assert reported(write(db.file(flt.group("g", face, extra=skipped + record)))) == []


def test_an_ancillary_of_a_vertex_list_or_of_an_unknown_node(db, write):
    corners = flt.vertex_list([*map(db.vertex, QUAD)])
    face = flt.face_record("p") + flt.children(corners, flt.text(31, "of the list"))
    assert reported(write(db.file(face, flt.record(170, 12), flt.matrix(x=1)))) == []


def test_damage_is_not_also_a_misplaced_record(db, write):
    assert names(write(db.file(flt.group("g", square(db)) + flt.POP + flt.matrix()))) == ["unbalanced-hierarchy"]


@pytest.mark.parametrize(
    ("offset", "sound", "unknown"),
    [(18, (0, 1, 2, 3, 4, 8, 9, 10), (5, 7, 11, 255)), (25, (0, 1, 2, 4), (3, 5)), (48, (0, 1, 2, 3), (4, 9))],
    ids=["draw type", "template", "light mode"],
)
@pytest.mark.parametrize("mesh", [False, True])
def test_the_codes_of_a_face(offset, sound, unknown, mesh, db, write):
    faces = {code: flt.face_record("p", mesh=mesh, code=(offset, "B", code)) for code in (*sound, *unknown)}
    data = db.file(*faces.values())
    assert reported(write(data)) == [("unknown-code", data.index(faces[code])) for code in unknown]


@pytest.mark.parametrize(
    ("offset", "format", "sound", "unknown"), [(62, "B", 8, 3), (92, "i", 6, 7), (268, "i", -1, 9)]
)
def test_the_codes_of_the_header(offset, format, sound, unknown, db, write):
    data = bytearray(db.file(square(db)))
    for code, expected in ((sound, []), (unknown, [("unknown-code", 0)])):
        struct.pack_into(f">{format}", data, offset, code)
        assert reported(write(data)) == expected


@pytest.mark.parametrize(("code", "expected"), [(2, []), (3, ["unknown-code"]), (-1, ["unknown-code"])])
def test_the_codes_of_lights_and_shaders(code, expected, db, write):
    for opcode, length, offset in ((111, 156, 96), (131, 24, 16)):
        assert names(write(db.file(flt.record(opcode, length, code=(offset, "i", code))))) == expected
    for opcode, length, offset in ((128, 412, 352), (102, 240, 88), (133, 1044, 8)):
        db.palettes = [flt.record(opcode, length, code=(offset, "i", code))]
        assert names(write(db.file(flt.group("g")))) == expected


@pytest.mark.parametrize(("effect", "expected"), [(1, []), (2, ["unknown-code"]), (100, ["unknown-code"]), (101, [])])
def test_the_effect_of_a_layer(effect, expected, write):
    db = flt.Database("wall.rgb")
    layer = flt.record(52, 16, mask=(4, "I", 0x80000000), entry=(8, "2h", 0, effect))
    assert names(write(db.file(square(db, extra=layer, layer_uvs={1: UVS})))) == expected


def test_a_continued_vertex_list(db, write):
    offsets = [*map(db.vertex, QUAD)]
    first = flt.vertex_list(offsets[:3])
    data = db.file(flt.face_record("p") + flt.children(first, flt.vertex_list(offsets[3:], opcode=23)))
    assert reported(write(data)) == [("unportable-continuation", data.index(first))]
    assert rules(write(data)) == []


def test_a_continued_vertex_pool_is_portable(db, write):
    pool = struct.pack(">II9d", 3, 0x80000000, *QUAD[0], *QUAD[1], *QUAD[2])
    strip = flt.with_body(86, struct.pack(">hHI3I", 1, 4, 3, 0, 1, 2))
    mesh = flt.face_record("m", mesh=True) + flt.with_body(85, pool[:40]) + flt.with_body(23, pool[40:])
    assert reported(write(db.file(mesh + flt.children(strip)))) == []


def test_a_matrix_on_an_instance_reference(db, write):
    definition, reference = flt.definition(1, square(db)), flt.instance(1)
    data = db.file(definition, reference + flt.matrix(x=10))
    assert reported(write(data)) == [("unportable-instance-matrix", data.index(reference))]
    sound = reference + flt.matrix(), flt.group("g", reference, extra=flt.matrix(x=10))
    assert reported(write(db.file(definition, *sound))) == []


def test_instance_numbers_have_32_bits_from_16_3_on(write, tmp_path):
    db = flt.Database(revision=1630)
    first, second = flt.definition(1, square(db)), flt.definition(65537, square(db, 5))
    path = write(db.file(first, second, flt.instance(1)))
    assert names(path) == ["unportable-instance-number"]
    assert info(path)["max"] == [1, 1, 0]
    assert run("convert", path, "-o", tmp_path / "out.xml").exit_code == 0
    assert rules(write(db.file(first, flt.instance(65537)))) == ["undefined-instance"]


def test_the_high_half_of_an_instance_number_was_reserved(db, write):
    assert rules(write(db.file(flt.definition(1, square(db)), flt.instance(65537)))) == []


@pytest.mark.parametrize(("z", "expected"), [(3e38, []), (4e38, ["float-overflow"]), (-1e300, ["float-overflow"])])
def test_a_position_too_large_for_32_bits(z, expected, db, write):
    points = [*QUAD[:3], (0, 1, z)]
    assert names(write(db.file(db.face("p", points)))) == expected
    assert names(write(db.file(db.face("hidden", points, flags=(44, "I", 0x34000000))))) == []
    assert names(write(db.file(square(db)))) == []


@pytest.mark.parametrize(("offset", "expected"), [(16, []), (24, ["float-overflow"]), (48, ["float-overflow"])])
def test_a_level_of_detail_too_large_for_32_bits(offset, expected, db, write):
    level = flt.named(73, 80, "l", value=(offset, "d", 1e300))
    assert names(write(db.file(level + flt.children(square(db))))) == expected


def test_a_matrix_too_large_for_32_bits(write_xml):
    transform = xml.element("Transform", xml.element("Scale", x=1e300))
    assert names(write_xml(xml.geometry(transform, xml.triangle(0)))) == ["float-overflow"]


def box(low, high):
    return flt.record(74, 56, corners=(8, "6d", *low, *high))


def centre(*point):
    return flt.record(108, 32, point=(8, "3d", *point))


def sphere(radius):
    return flt.record(105, 16, radius=(8, "d", radius))


def cylinder(radius, height):
    return flt.record(106, 24, size=(8, "2d", radius, height))


def turn(degrees):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return flt.record(49, 68, rows=(4, "16f", cosine, sine, 0, 0, -sine, cosine, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1))


UNIT_BOX, TURNED = box((0, 0, 0), (1, 1, 0)), flt.record(109, 32, yaw=(8, "d", 30))
VOLUMES = {
    "exact box": (UNIT_BOX, True),
    "loose box": (box((-5, -5, -5), (5, 5, 5)), True),
    "rounded box": (box((0, 0, 0), (0.999, 1, 0)), True),
    "short box": (box((0, 0, 0), (0.9, 1, 0)), False),
    "box elsewhere": (box((100, 0, 0), (101, 1, 0)), False),
    "box inside out": (box((1, 1, 0), (0, 0, 0)), False),
    "box before its own matrix": (UNIT_BOX + flt.matrix(x=7), True),
    "box after its own matrix": (box((7, 0, 0), (8, 1, 0)) + flt.matrix(x=7), True),
    "turned box": (box((-3, 0, 0), (-2, 1, 0)) + TURNED, True),
    "small turned box": (box((0, 0, 0), (0.3, 0.3, 0)) + TURNED, False),
    "sphere": (sphere(0.71) + centre(0.5, 0.5, 0), True),
    "small sphere": (sphere(0.6) + centre(0.5, 0.5, 0), False),
    "sphere without a centre": (sphere(0.71), True),
    "small sphere without a centre": (sphere(0.3), False),
    "cylinder": (cylinder(0.71, 1) + centre(0.5, 0.5, 0), True),
    "thin cylinder": (cylinder(0.6, 1) + centre(0.5, 0.5, 0), False),
    "cylinder overhead": (cylinder(0.71, 1) + centre(0.5, 0.5, 5), False),
}


@pytest.mark.parametrize(("volume", "is_sound"), VOLUMES.values(), ids=VOLUMES)
def test_a_bounding_volume(volume, is_sound, db, write):
    data = db.file(flt.group("g", square(db), extra=volume))
    assert reported(write(data)) == ([] if is_sound else [("stale-bounding-volume", data.index(volume))])


def test_a_box_must_hold_moved_children_instances_and_copies(db, write):
    face = square(db)
    for below in (
        flt.group("moved", face, extra=flt.matrix(x=12)),
        flt.group("copied", face, extra=flt.matrix(x=6) + flt.replicate(2)),
        flt.group("placed", flt.instance(1), extra=flt.matrix(x=12)),
    ):
        for right, expected in ((12, ["stale-bounding-volume"]), (13, [])):
            group = flt.group("g", face, below, extra=box((0, 0, 0), (right, 1, 0)))
            assert names(write(db.file(flt.definition(1, face), group))) == expected


def test_a_box_need_not_hold_the_box_of_a_turned_child(db, write):
    points = [(math.cos(n * math.tau / 400), math.sin(n * math.tau / 400), 0) for n in range(400)]
    disc = flt.group("turned", db.face("disc", points), extra=turn(45))
    assert names(write(db.file(flt.group("g", disc, extra=box((-1, -1, 0), (1, 1, 0)))))) == []
    assert names(write(db.file(flt.group("g", disc, extra=box((-1, -1, 0), (1, 0.9, 0)))))) == ["stale-bounding-volume"]


def test_the_default_profile_does_not_read_bounding_volumes(db, write, monkeypatch):
    monkeypatch.delattr("scenelint.loader.loading.Loader.bounding_volumes")
    assert rules(write(db.file(flt.group("g", square(db, 5), extra=UNIT_BOX)))) == []
