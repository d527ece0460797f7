"""The fixes of palettes, the end of a file, bounding volumes and `.attr` files."""

import math
import struct

import flt
import pytest
from support import QUAD, UVS, need_links
from support.fixes import assert_becomes, fix, is_marked, refusal
from support.images import noise
from support.polygons import moved
from support.projects import INHERIT_ALL

pytestmark = pytest.mark.usefixtures("in_project")
h = bytes.fromhex
PUSH, POP = h("000a 0004"), h("000b 0004")
UNKNOWN = h("00c8 0008 cafe f00d")
MATERIAL = flt.record(113, 84, index=(4, "i", 0), alpha=(76, "f", 1))


@pytest.fixture
def db():
    return flt.Database()


def texture(index, path):
    return flt.record(64, 216, path=(4, "200s", path), index=(204, "i", index))


def vertex_palette(db):
    return db.head().removeprefix(db.header + db.colours + b"".join(db.palettes))


@pytest.mark.parametrize("stated", ["0000 0080", "0000 00b0", "ffff ffff"])
def test_the_length_of_the_vertex_palette(stated, db, write):
    good = db.file(db.face("p", QUAD))
    path = write(good.replace(h("0043 0008 0000 00a8"), h(f"0043 0008 {stated}")))  # 8 + 4 x 40 bytes
    (message,) = assert_becomes(path, good)
    assert message.endswith("to 168 bytes")


def test_late_palettes_move_in_their_order_with_their_continuations(db, write):
    face = db.face("p", QUAD, 1, UVS, material=(30, "h", 0))
    second = texture(1, "wall.rgb")
    second = h("0040 0008") + second[4:8] + h("0017 00d4") + second[8:]
    path = write(db.head() + PUSH + texture(5, "wall.png") + face + MATERIAL + second + POP)
    expected = db.head() + MATERIAL + texture(5, "wall.png") + second + PUSH + face + POP
    assert assert_becomes(path, expected, "late-palette") == [
        "move 1 material palette record before the first push",
        "move 2 texture palette records before the first push",
    ]


def test_a_late_vertex_palette_takes_its_vertices_along(db, write):
    face = db.face("p", QUAD)
    assert_becomes(write(db.header + db.colours + PUSH + face + vertex_palette(db) + POP), db.file(face))


def test_late_extended_materials_keep_their_parts(db, write):
    face = db.face("p", QUAD)
    first, second = (flt.record(135, 28, index=(4, "i", n)) + flt.record(140, 40, alpha=(4, "f", n)) for n in (0, 1))
    path = write(db.head() + PUSH + first + face + second + POP)
    assert_becomes(path, db.head() + first + second + PUSH + face + POP, "late-palette")


def test_a_late_entry_that_redefines_an_index_stays(write):
    db = flt.Database("wall.rgb")
    path = write(db.file(db.face("p", QUAD, 0, UVS), texture(0, "wall.png")))
    assert "replaces an earlier one" in refusal(path, "late-palette")


def test_nothing_moves_while_the_vertex_palette_is_split(db, write):
    face = flt.face_record("p") + flt.children(flt.vertex_list([8, 48, 88]))
    for point in QUAD:
        db.vertex(point)
    path = write(db.head()[:-40] + PUSH + MATERIAL + db.head()[-40:] + face + POP)
    assert {each.reason for each in fix(path, "late-palette").not_fixed} == {"the vertex palette is split"}


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_missing_pops_are_added(count, db, write):
    good = db.file(flt.group("g", flt.object_("o", db.face("p", QUAD))))
    (message,) = assert_becomes(write(good[: -4 * count]), good)
    assert message.startswith(f"add {count} pop")


def test_pops_are_of_the_kind_and_length_of_their_pushes(db, write):
    data = db.file(db.face("p", QUAD) + flt.subfaces(db.face("s", moved(QUAD, scale=0.5))))
    assert_becomes(write(data[:-12]), data[:-12] + h("000b 0004 0014 0004 000b 0004"))
    start = flt.Database().head() + h("000a 0008 0000 0000") + flt.external("gone.flt")
    assert_becomes(write(start), start + h("000b 0008 0000 0000"), "unbalanced-hierarchy")


def test_a_fault_that_the_missing_pop_hid_is_fixed_in_the_same_run(db, write):
    good = db.file(db.face("p", QUAD))
    assert_becomes(write(good.replace(h("0043 0008 0000 00a8"), h("0043 0008 0000 0008"))[:-4]), good)


def test_a_file_that_is_cut_between_any_two_records_gets_no_pops(write):
    db = flt.Database("wall.rgb")
    layered = db.face("q", moved(QUAD, 2), 0, UVS, layers={1: 0}, layer_uvs={1: UVS})
    data = db.file(flt.group("g", db.face("p", QUAD)), flt.group("h", layered, extra=flt.matrix(x=1)))
    end = len(db.head()) + 4
    while end < len(data) - 12:
        path = write(data[:end])
        assert not is_marked(path, "unbalanced-hierarchy"), end
        end += int.from_bytes(data[end + 2 : end + 4])
    assert "cut off: its last face is not whole" in refusal(path, "unbalanced-hierarchy")


def test_a_file_of_whole_blocks_gets_no_pops(db, write):
    data = db.file(flt.external("a.flt"))[:-4]
    assert "4,096" in refusal(write(data + flt.record(31, 8192 - len(data))), "unbalanced-hierarchy")


@pytest.mark.parametrize(
    ("node", "sign"),
    [
        (lambda face: face, "a face holds other nodes"),
        (lambda face: flt.object_("o", face), "an object holds more than faces"),
        (lambda face: flt.group("g", face), "a group near the end"),
        (lambda face: flt.group("g", flt.group("h", face), extra=flt.matrix(x=1)), "a group near the end"),
        (lambda face: flt.named(73, 80, "l") + flt.children(face), "a level of detail near the end"),
    ],
)
def test_a_pop_that_was_lost_further_up_is_not_added_at_the_end(node, sign, db, write):
    first, second = node(db.face("p", QUAD)), node(db.face("q", moved(QUAD, 2)))
    assert sign in refusal(write(db.file(first[:-4], second)), "unbalanced-hierarchy")


def test_a_pop_too_many_is_left(db, write):
    assert refusal(write(db.file(db.face("p", QUAD)) + POP), "unbalanced-hierarchy")


@pytest.mark.parametrize(
    "tail", [b"saved by a tool", flt.group("old"), PUSH + flt.group("old") + POP, flt.group("old") + b"and more"]
)
def test_trailing_data(tail, db, write):
    good = db.file(db.face("p", QUAD)) + flt.record(90, 12)  # the linkage palette belongs there
    assert_becomes(write(good + tail), good)


def test_trailing_nodes_that_are_the_model_or_come_before_a_palette_stay(db, write):
    face = db.face("p", QUAD)
    assert "most of the model" in refusal(write(db.file() + face), "trailing-data")
    assert "palette follows" in refusal(write(db.file(face) + flt.group("g") + MATERIAL), "trailing-data")


def test_unused_textures_go_and_nothing_is_renumbered(write):
    db = flt.Database("a.rgb", "wall.rgb", "b.rgb", "wall.png", "wall.rgb")
    face = db.face("p", QUAD, 1, UVS, layers={1: 3}, layer_uvs={1: UVS}, detail=(26, "h", 4))
    db.palettes.append(texture(2, "again.rgb"))
    path = write(db.file(face))
    db.palettes = [texture(1, "wall.rgb"), texture(3, "wall.png"), texture(4, "wall.rgb")]
    assert assert_becomes(path, db.file(face)) == ["delete a.rgb and again.rgb from the texture palette"]


@pytest.mark.parametrize(
    ("palette", "node", "reason"),
    [
        (UNKNOWN, b"", "vendor"),
        (b"", flt.record(21, 24) + flt.record(22, 24), "vendor"),
        (b"", flt.record(115, 80), "adaptive terrain"),
        (flt.record(135, 28) + flt.record(142, 12, texture=(4, "2i", 0, 0)), b"", "material"),
        (flt.record(128, 412, texture=(408, "h", 0)), b"", "light point"),
        (b"", flt.group("g", extra=flt.text(31, "skin=WALL.rgb")), "comment"),
    ],
    ids=["unknown", "extension", "terrain", "material", "lights", "comment"],
)
def test_a_texture_that_something_undrawn_may_use_stays(palette, node, reason, write):
    db = flt.Database("wall.rgb")
    db.palettes.append(palette)
    path = write(db.file(db.face("p", QUAD), node))
    assert reason in refusal(path, "unused-texture")
    assert not is_marked(path, "unused-texture")


@pytest.mark.parametrize(("used", "kept"), [(1, [1]), (-1, [0])])
def test_a_child_keeps_what_it_uses_and_the_last_entry(used, kept, write):
    child, parent = flt.Database(), flt.Database("wall.png", "wall.rgb", "c.rgb")
    write(child.file(child.face("p", QUAD, used, UVS)), "child.flt")
    path = write(parent.file(flt.external("child.flt", INHERIT_ALL)))
    parent.palettes = [parent.palettes[index] for index in kept]
    assert_becomes(path, parent.file(flt.external("child.flt", INHERIT_ALL)))


@pytest.mark.parametrize(
    ("extra", "kept", "reason"),
    [(flt.text(31, "skin: c.rgb"), [0, 2], "a comment names"), (UNKNOWN, [0, 1, 2], "the file has a vendor's data")],
)
def test_a_grandchild_keeps_what_it_may_use(extra, kept, reason, db, write):
    parent, external = flt.Database("wall.png", "wall.rgb", "c.rgb"), flt.external("child.flt", INHERIT_ALL)
    write(db.file(flt.group("g", db.face("p", QUAD, 0, UVS), extra=extra)), "grandchild.flt")
    write(flt.Database().file(flt.external("grandchild.flt", INHERIT_ALL)), "child.flt")
    path = write(parent.file(external))
    parent.palettes = [parent.palettes[index] for index in kept]
    assert_becomes(path, parent.file(external), "unused-texture")
    said = refusal(path, "unused-texture")
    assert said.startswith(reason)
    assert said.endswith("(in grandchild.flt, which inherits the palette)")


def test_no_texture_goes_while_a_child_cannot_be_read(write):
    data = flt.Database("wall.rgb", "wall.png").file(flt.external("gone.flt", INHERIT_ALL))
    assert assert_becomes(write(data), data) == []


def box(*numbers):
    return h("004a 0038 0000 0000") + struct.pack(">6d", *numbers)


FAR = box(100, 0, 0, 101, 1, 1)


@pytest.mark.parametrize(
    ("other", "own", "expected"),
    [
        (lambda db: b"", b"", (0, 0, 0, 1, 1, 0)),
        (lambda db: flt.group("c", db.face("q", QUAD), extra=flt.matrix(z=-3)), b"", (0, 0, -3, 1, 1, 0)),
        (lambda db: db.face("q", moved(QUAD, y=5), flags=(44, "I", 0x34000000)), b"", (0, 0, 0, 1, 6, 0)),
        (lambda db: b"", flt.matrix(y=7), (0, 0, 0, 1, 8, 0)),
        (lambda db: flt.external("gone.flt"), b"", (0, 0, 0, 101, 1, 1)),
        (lambda db: db.face("q", QUAD, template=(25, "B", 2)), b"", (0, 0, 0, 101, 1, 1)),
    ],
    ids=["plain", "moved child", "hidden face", "own matrix", "external", "billboard"],
)
def test_a_bounding_box(other, own, expected, db, write):
    parts = db.face("p", QUAD), other(db)
    path = write(db.file(flt.group("g", *parts, extra=own + FAR)))
    assert_becomes(path, db.file(flt.group("g", *parts, extra=own + box(*expected))), "stale-bounding-volume")


def test_a_box_holds_every_vertex_of_a_turned_child(db, write):
    ring = [(math.cos(step / 100), math.sin(step / 100), 0) for step in range(628)]
    cosine, sine = math.cos(0.4), math.sin(0.4)
    turn = flt.record(49, 68, rows=(4, "16f", cosine, sine, 0, 0, -sine, cosine, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1))
    data = db.file(flt.group("g", flt.group("c", db.face("p", ring), extra=turn), extra=FAR))
    fix(path := write(data), "stale-bounding-volume")
    stored = struct.unpack_from(">6d", path.read_bytes(), data.index(FAR) + 8)
    assert stored == pytest.approx((-1, -1, 0, 1, 1, 0), abs=1e-4)


def test_a_bounding_sphere_grows_about_its_centre(db, write):
    def file(radius):
        sphere = flt.record(105, 16, radius=(8, "d", radius)) + flt.record(108, 32, centre=(8, "3d", -2, -3, 0))
        return db.file(flt.group("g", db.face("p", QUAD), extra=sphere))

    assert assert_becomes(write(file(1)), file(5)) == ["change the radius of the bounding sphere of g from 1 to 5"]


def test_a_bounding_sphere_never_becomes_infinite(db, write):
    sphere = flt.record(105, 16, radius=(8, "d", 1)) + flt.record(108, 32, centre=(8, "3d", 1e300, 0, 0))
    path = write(db.file(flt.group("g", db.face("p", QUAD), extra=sphere)))
    assert refusal(path, "stale-bounding-volume") == "the bounding volume would not be finite"


def test_a_frozen_or_turned_box_stays(db, write):
    face = db.face("p", moved(QUAD, scale=9))
    path = write(db.file(flt.group("g", face, extra=FAR, flags=(16, "I", 0x18000000))))
    assert "frozen" in refusal(path, "stale-bounding-volume")
    path = write(db.file(flt.group("g", face, extra=FAR + flt.record(109, 32, yaw=(8, "d", 30)))))
    assert "turned" in refusal(path, "stale-bounding-volume")


SIZE = h("0000 0004 0000 0002")
SETTINGS = h("0000 0006 0000 0001 0000 0001 0000 0003 0000 0003")  # two filters and three wraps
SWAPPED = h("0600 0000 0100 0000 0100 0000 0300 0000 0300 0000")


def attr(size, settings, control_points=0):
    return (size + b"\x07" * 20 + settings).ljust(1599, b"\0") + bytes([control_points]) + bytes(4)


@pytest.fixture
def textured(write):
    db = flt.Database("wall.rgb")
    return write(db.file(db.face("p", QUAD, 0, UVS)))


@pytest.mark.parametrize(
    ("size", "settings"),
    [
        (SIZE, SWAPPED),
        (SIZE, SWAPPED[:4] + SETTINGS[4:]),
        (h("0400 0000 0200 0000"), SWAPPED),
        (h("0000 0100 0000 0100"), SETTINGS),
        (h("0000 0100 0000 0100"), SWAPPED),
    ],
)
def test_an_attr_file(size, settings, textured, write):
    path, model = write(attr(size, settings), "wall.rgb.ATTR"), textured.read_bytes()
    assert not fix(textured, "images").findings
    assert (path.read_bytes(), textured.read_bytes()) == (attr(SIZE, SETTINGS), model)


@pytest.mark.parametrize(
    ("data", "rule", "reason"),
    [
        (attr(SIZE, SWAPPED[:16] + h("1234 5678")), "invalid-attr-file", "more wrong"),
        (attr(h("0000 0100 0000 0100"), SETTINGS, control_points=1), "attr-size-mismatch", "control points"),
    ],
    ids=["unknown wrap", "control points"],
)
def test_an_attr_file_that_stays(data, rule, reason, textured, write):
    path = write(data, "wall.rgb.attr")
    assert reason in refusal(textured, rule)
    assert path.read_bytes() == data


def test_the_attr_file_of_another_image_keeps_its_size(write, tmp_path):
    need_links()
    path = write(attr(SIZE, SETTINGS), "wall.rgb.attr")
    write(noise(size=(8, 8)), "big.png")
    (tmp_path / "big.png.attr").symlink_to(path)
    db = flt.Database("big.png")
    model = write(db.file(db.face("p", QUAD, 0, UVS)))
    assert refusal(model, "attr-size-mismatch") == "the .attr file is also that of wall.rgb"
    assert path.read_bytes() == attr(SIZE, SETTINGS)
