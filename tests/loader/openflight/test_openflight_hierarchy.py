"""Brackets, grouping nodes, transforms and instances."""

import struct

import flt
import pytest
import scenelint
from support import QUAD, UVS, assert_converts_faithfully, errors, findings, info, rules, run


@pytest.fixture
def db():
    return flt.Database("wall.rgb")


@pytest.fixture
def model(write, tmp_path):
    """Also shows that each construct survives conversion."""

    def model(data):
        path = write(data)
        assert_converts_faithfully(path, tmp_path / "converted.xml")
        return path

    return model


def bad(db, name, **options):
    """A face with a mapping fault, whose finding then shows its path."""
    return db.face(name, QUAD, 0, **options)


def paths(path):
    (finding,) = findings(path, ignore="switch-mask-mismatch")
    return [location.node for location in finding.locations]


def box(path):
    facts = info(path)
    return facts["triangles"], pytest.approx(facts["min"], abs=1e-9), pytest.approx(facts["max"], abs=1e-9)


def test_names_long_names_and_comments(db, model):
    comments = flt.text(31, "one\r\ntwo") + flt.text(31, "three")
    junk = flt.record(4, 28, id=(4, "8s", b"o\xe9\0junk"))
    path = model(
        db.file(flt.group("a long name", junk + flt.children(bad(db, "north gable", extra=comments)), extra=comments))
    )
    assert paths(path) == ["db/a long name/oé/north gable"]
    scene = scenelint.load(path)
    assert scene.nodes[1].comment == scene.primitives[0].comment == "one\ntwo\nthree"


def test_subfaces_find_their_base_wherever_the_vertices_are(db, model):
    vertices = flt.children(flt.vertex_list([db.vertex(point) for point in QUAD]))
    before = flt.face_record("b", 0) + flt.subfaces(db.face("c", QUAD)) + vertices
    nested = bad(db, "d") + flt.subfaces(flt.subfaces(bad(db, "e") + flt.subfaces(bad(db, "f")), bad(db, "g")))
    assert paths(model(db.file(before, nested, bad(db, "h")))) == [
        "db/b",
        "db/d",
        "db/d/e",
        "db/d/e/f",
        "db/d/g",
        "db/h",
    ]


def test_two_pushes_in_a_row_share_their_parent(db, model):
    assert paths(model(db.file(flt.children(flt.group("g", bad(db, "a"))), bad(db, "b")))) == ["db/g/a", "db/b"]


def test_extension_and_attribute_blocks_are_skipped(db, model):
    inner = flt.record(21, 24) + flt.record(100, 24) + flt.PUSH + bad(db, "no") + flt.record(22, 24)
    block = (
        flt.record(21, 24) + inner + flt.record(22, 24) + flt.record(122, 8) + flt.text(33, "no") + flt.record(123, 4)
    )
    assert paths(model(db.file(flt.group("g", bad(db, "p", extra=block), extra=block)))) == ["db/g/p"]


def test_unknown_records_are_skipped_and_counted(db, model):
    stranger = flt.record(200, 12)
    path = model(
        db.file(bad(db, "a", extra=stranger), flt.group("g", bad(db, "b")), stranger + flt.children(bad(db, "c")))
    )
    assert paths(path) == ["db/a", "db/g/b", "db/c"]
    assert info(path)["unknown_records"] == {"200": 2}


def test_records_padded_to_eight_bytes(db, write):
    data, padded = db.file(flt.group("g", db.face("p", QUAD, 0, UVS))), b""
    while data:
        opcode, length = struct.unpack_from(">HH", data)
        padded, data = padded + flt.with_body(opcode, data[4:length] + bytes(-length % 8)), data[length:]
    assert (rules(write(padded)), info(write(padded))["triangles"]) == ([], 2)


def test_nesting_thousands_deep(db, write, tmp_path):
    face = bad(db, "p")
    path = write(db.file((flt.group("g") + flt.PUSH) * 3000 + face + flt.POP * 3000))
    assert paths(path) == ["db/" + "g/" * 3000 + "p"]
    assert len(info(path, "--tree")["tree"]) == 3001
    run("convert", path, "-o", tmp_path / "deep.xml")
    assert paths(tmp_path / "deep.xml") == paths(path)


def test_matrices_apply_innermost_first_and_editing_steps_not_at_all(db, model):
    step = flt.record(78, 56, by=(32, "3d", 100, 0, 0))
    face = db.face("p", QUAD, extra=flt.matrix(x=1) + step)
    assert box(model(db.file(flt.group("g", face, extra=flt.matrix(z=5, scale=2))))) == (2, [2, 0, 5], [4, 2, 5])


def test_replicate_adds_copies_to_the_original(db, model):
    row = flt.group("g", db.face("p", QUAD), extra=flt.matrix(x=10) + flt.replicate(3))
    assert box(model(db.file(row))) == (8, [0, 0, 0], [31, 1, 0])


@pytest.mark.parametrize(
    ("frame", "current", "low", "high"),
    [
        ((1, 0, 0, 2, 0, 0, 1, 1, 0), {248: 90}, [0, -1, 0], [1, 0, 0]),  # yaw about x = 1
        ((0, 0, 0, 1, 0, 0, 0, 1, 0), {184: 90}, [0, 0, 0], [1, 0, 1]),  # pitch
        ((0, 0, 0, 1, 0, 0, 0, 1, 0), {216: 90}, [0, 0, -1], [0, 1, 0]),  # roll
        ((0, 0, 0, 1, 0, 0, 0, 1, 0), {248: 90, 184: 90}, [-1, 0, 0], [0, 0, 1]),  # yaw, then pitch
        ((0, 0, 0, 0, 1, 0, -1, 0, 0), {152: 3, 344: 2}, [0, 3, 0], [1, 5, 0]),  # the frame's x is the world's y
        ((-1e8,) * 9, {88: 4}, [0, 0, 4], [1, 1, 4]),  # no frame at all
    ],
)
def test_degree_of_freedom(frame, current, low, high, db, model):
    values = {
        f"at{offset}": (offset + 16, "d", value) for offset, value in ({280: 1, 312: 1, 344: 1} | current).items()
    }
    dof = flt.named(14, 384, "d", frame=(16, "9d", *frame), **values)
    assert box(model(db.file(dof + flt.children(db.face("p", QUAD))))) == (2, low, high)


def test_switch_masks_count_faces_and_groups_alike(db, model):
    switch = flt.named(96, 44, "s", head=(16, "3i", 1, 2, 2), masks=(28, "4I", 0b101, 0, 0b10, 1))
    switch += flt.with_body(132, struct.pack(">I", 1) + b"night\0\0\0")
    path = model(db.file(switch + flt.children(db.face("a", QUAD), flt.group("b"), bad(db, "c"))))
    scene = scenelint.load(path)
    node = scene.nodes[1]
    assert (node.switch.current, [(m.name, m.show) for m in node.switch.masks]) == (
        1,
        [("", (0, 2)), ("night", (1, 32))],
    )
    assert list(scene.primitives.node) == [node.children[0], node.children[2]]
    assert paths(path) == ["db/s/c"]


def test_levels_of_detail_animations_and_object_flags(db, model):
    lod = flt.named(73, 80, "l", far_near=(16, "2d", 900, 50), rest=(40, "5d", 1, 2, 3, 10, 0.5))
    frames = flt.group("a", db.face("p", QUAD), flags=(16, "I", 0x22000000), timing=(32, "if", 3, 1.5))
    nodes = scenelint.load(model(db.file(lod, flt.object_("o", flags=(12, "I", 0x90000000)), frames))).nodes
    assert nodes[1].lod.model_dump() == {
        "near": 50, "far": 900, "centre": (1, 2, 3), "transition": 10, "significant_size": 0.5, "additive": False
    }  # fmt: skip
    assert (nodes[2].appearance.hide_at, nodes[2].appearance.lit) == (("day",), False)
    animation = nodes[3].animation
    assert (animation.direction, animation.swing, animation.loops, animation.seconds) == ("backward", True, 3, 1.5)


def test_a_definition_is_drawn_only_where_it_is_placed_and_judged_once(db, model):
    definition = flt.definition(7, bad(db, "p"))
    path = model(db.file(definition, flt.instance(7) + flt.matrix(x=5), flt.instance(7) + flt.matrix(x=8)))
    assert box(path) == (4, [5, 0, 0], [9, 1, 0])
    assert paths(path) == ["instance 7/p"]


def test_a_number_defined_again_means_the_new_definition(db, model):
    first, second = flt.definition(1, db.face("a", QUAD)), flt.definition(1, db.face("b", QUAD[:3]))
    assert info(model(db.file(first, flt.instance(1), second, flt.instance(1))))["triangles"] == 3


def test_a_definition_must_come_first(db, model):
    assert errors(model(db.file(flt.instance(1), flt.definition(1, db.face("p", QUAD))))) == ["undefined-instance"]


def test_a_definition_that_places_itself(db, model):
    path = model(db.file(flt.definition(1, db.face("p", QUAD), flt.instance(1)), flt.instance(1)))
    assert (errors(path), info(path)["triangles"]) == (["hierarchy-cycle"], 2)


def test_the_box_is_left_out_when_instances_turn_in_too_many_ways(db, write):
    def turned(number, angle):
        return flt.instance(number) + flt.record(
            49, 68, rows=(4, "16f", 1, angle, 0, 0, 0, 1, angle / 2, 0, angle, 0, 1, 0, 0, 0, 0, 1)
        )

    levels = [flt.definition(n + 1, turned(n, 0.1 + n / 100), turned(n, -0.3 + n / 77)) for n in range(30)]
    facts = info(write(db.file(flt.definition(0, db.face("p", QUAD)), *levels, flt.instance(30))))
    assert (facts["triangles"], facts["min"]) == (2**31, None)
