"""The fixes that delete faces or change their corners and normals."""

import struct

import flt
import pytest
from support import QUAD, UVS
from support.fixes import assert_becomes, fix, is_marked, refusal
from support.polygons import DOWN, UP, flat, moved

pytestmark = pytest.mark.usefixtures("in_project")
h = bytes.fromhex
LINE = flat(5, 0, 6, 0, 7, 0)
UNKNOWN = h("00c8 0008 cafe f00d")
STRIP, FAN, QUAD_STRIP, POLYGON = 1, 2, 3, 4
ZERO = (0, 0, 0)


@pytest.fixture
def db():
    return flt.Database("wall.rgb")


def face(*records, name="p", **fields):
    return flt.face_record(name, **fields) + flt.children(*records)


def extension(vertex=-1):
    return flt.record(21, 24, vertex=(22, "h", vertex)) + flt.group("vendor") + flt.record(22, 24, vertex=(22, "h", -1))


def mesh(points, *parts, normals=None):
    """Each part is a shape, followed by indices of one byte."""
    vertices = (struct.pack(">3d", *point) for point in points)
    if normals:
        vertices = (vertex + struct.pack(">3f", *normal) for vertex, normal in zip(vertices, normals, strict=True))
    pool = struct.pack(">II", len(points), 0x90000000 if normals else 0x80000000) + b"".join(vertices)
    bodies = (struct.pack(">hHI", shape, 1, len(i)) + bytes(i) + bytes(-len(i) % 4) for shape, *i in parts)
    record = flt.face_record("m", mesh=True, light_mode=(48, "B", 2 if normals else 0))
    return record + flt.with_body(85, pool) + flt.children(*(flt.with_body(86, body) for body in bodies))


def test_a_face_goes_with_all_its_records_and_no_others(db, write):
    first, last = db.face("a", QUAD), db.face("b", moved(QUAD, 2))
    extra = h("001f 0006 6869") + h("0017 0005 21") + flt.matrix(z=1) + UNKNOWN + extension()
    empty = db.face("a long name", LINE, 0, UVS[:3], layers={1: 0}, layer_uvs={1: UVS[:3]}, extra=extra)
    path = write(db.file(first, empty, UNKNOWN, last))
    messages = assert_becomes(path, db.file(first, UNKNOWN, last), "zero-area-polygon")
    assert messages == ["delete 1 face (a long name) without area"]


def test_copies_go_and_the_first_stays(db, write):
    a, b, c = (db.face(name, QUAD[n:] + QUAD[:n]) for n, name in enumerate("abc"))
    messages = assert_becomes(write(db.file(a, b, c)), db.file(a), "duplicate-polygon")
    assert messages == ["delete 2 faces (b and c) copied from others"]


@pytest.mark.parametrize(
    "parent",
    [
        flt.named(96, 32, "sw", masks=(16, "3iI", 0, 1, 1, 0b10)),
        flt.named(2, 44, "frames", flags=(16, "I", 0x40000000)),
        flt.named(55, 48, "plane"),
    ],
    ids=["switch", "animation", "separating plane"],
)
def test_a_numbered_child_leaves_an_empty_group(parent, db, write):
    empty, good = db.face("p1", LINE), db.face("p2", QUAD)
    group = h("0002 002c") + b"p1" + bytes(38)
    path = write(db.file(parent + flt.children(empty, good)))
    assert_becomes(path, db.file(parent + flt.children(group, good)), "zero-area-polygon")


def test_the_last_subfaces_take_their_brackets_along(db, write):
    base, empty, sound = db.face("base", QUAD), db.face("s", LINE), db.face("t", moved(QUAD, scale=0.5))
    path = write(db.file(base + flt.subfaces(empty, empty), base + flt.subfaces(empty, sound)))
    assert_becomes(path, db.file(base, base + flt.subfaces(sound)), "zero-area-polygon")


def test_a_face_with_subfaces_stays_while_the_others_go(db, write):
    plain = db.face("p", QUAD)
    with_subface = plain + flt.subfaces(db.face("s", moved(QUAD, scale=0.5)))
    path = write(db.file(plain, with_subface, plain))
    assert_becomes(path, db.file(plain, with_subface), "duplicate-polygon")
    assert refusal(path, "duplicate-polygon") == "the face has subfaces"
    assert not is_marked(path, "duplicate-polygon")


def morphing(db, points, targets):
    offsets = [db.vertex(point) for pair in zip(points, targets, strict=True) for point in pair]
    return face(flt.vertex_list(offsets, opcode=89))


@pytest.mark.parametrize(
    ("copy", "reason"),
    [
        (lambda db: db.face("q", QUAD, draw=(18, "B", 1)), "two-sided"),
        (lambda db: db.face("q", QUAD, code=(32, "h", 7)), "a surface material code that the earlier face lacks"),
        (lambda db: db.face("q", QUAD, code=(36, "i", 7)), "an infrared material"),
        (lambda db: db.face("q", QUAD, flags=(44, "I", 0x90000000)), "a terrain flag"),
        (lambda db: db.face("q", QUAD, extra=flt.text(31, "@dis hatch")), "a comment"),
        (lambda db: morphing(db, QUAD, moved(QUAD, z=1)), "morphs"),
        (lambda db: flt.object_("o", db.face("q", QUAD)), "left empty"),
        (lambda db: db.face("q", QUAD) + flt.text(31, "whose?"), "records after its pop"),
        (lambda db: db.face("q", QUAD) + flt.subfaces(db.face("s", QUAD, extra=flt.matrix())), "subfaces"),
        (lambda db: db.face("q", QUAD, extra=flt.record(113, 84)), "palette stands"),
        (lambda db: db.face("q", QUAD)[:-4] + flt.group("g") + flt.POP, "holds other nodes"),
        (lambda db: db.face("q", QUAD) + flt.record(90, 12), "linkage"),
    ],
)
def test_a_copy_that_stays(copy, reason, db, write):
    assert reason in refusal(write(db.file(db.face("p", QUAD), copy(db))), "duplicate-polygon")


def test_a_copy_with_the_same_codes_or_none_goes(db, write):
    coded = db.face("p", QUAD, code=(32, "h", 7))
    assert_becomes(write(db.file(coded, coded, db.face("q", QUAD))), db.file(coded), "duplicate-polygon")


def test_an_empty_face_that_closes_a_t_junction_stays(db, write):
    outlines = flat(0, 0, 2, 0, 1, 1), flat(0, 0, 1, -1, 1, 0), flat(1, 0, 1, -1, 2, 0), flat(0, 0, 1, 0, 2, 0)
    assert "T-junction" in refusal(write(db.file(*(db.face("p", each) for each in outlines))), "zero-area-polygon")


@pytest.mark.parametrize("wanted", ["q", "g"])
@pytest.mark.parametrize("fixed", [".", "model.flt"])
def test_what_another_file_asks_for_stays(wanted, fixed, db, write, tmp_path):
    data = db.file(db.face("p", QUAD), flt.group("g", db.face("q", QUAD), db.face("r", moved(QUAD, 2))))
    path = write(data)
    write(flt.Database().file(flt.external(f"model.flt<{wanted}>")), "parent.flt")
    (refused,) = fix(tmp_path / fixed, "duplicate-polygon").not_fixed
    assert refused.reason.startswith("another file asks for")
    assert path.read_bytes() == data


def test_an_ignored_node_is_left_alone(db, write):
    write('[per-node-ignores]\n"**/keep" = ["zero-area-polygon"]', "scenelint.toml")
    good, kept = db.face("p", QUAD), db.face("keep", LINE)
    assert_becomes(write(db.file(good, db.face("q", LINE), kept)), db.file(good, kept), "zero-area-polygon")


def test_a_face_with_an_empty_vertex_record_stays(db, write):
    path = write(db.file(db.face("p", [*QUAD, QUAD[3]])[:-4] + flt.with_body(8, b"") + flt.POP))
    assert refusal(path, "repeated-vertex") == "the face has an empty vertex record"


def test_meshes_lose_whole_parts_only(db, write):
    points, fan = [*QUAD, *LINE], (FAN, 0, 1, 2, 3)
    path = write(db.file(mesh(points, fan, (POLYGON, 4, 5, 6)), mesh(points, fan)))
    assert_becomes(path, db.file(mesh(points, fan)), "zero-area-polygon", "duplicate-polygon")
    path = write(db.file(mesh(points, fan, (FAN, 0, 1, 2, 6))))
    assert "part of a strip or fan" in refusal(path, "duplicate-polygon")


@pytest.mark.parametrize(
    ("corners", "kept"),
    [("abcda", [0, 1, 2, 3]), ("aabcd", [0, 2, 3, 4]), ("abbbcdaa", [0, 1, 4, 5]), ("aabcdda", [0, 2, 3, 4])],
)
def test_repeated_vertices_go_with_their_uvs(corners, kept, db, write):
    def file(numbers):
        points, uvs = [QUAD["abcd".index(corners[n])] for n in numbers], [(n, 0) for n in numbers]
        layer_uvs = {1: uvs, 3: [(0, n) for n in numbers]}
        return db.file(db.face("p", points, layers={1: 0, 3: 0}, layer_uvs=layer_uvs))

    assert_becomes(write(file(range(len(corners)))), file(kept), "repeated-vertex")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "0048 000c 00000008 00000030  0017 0010 00000030 00000058 00000080",
            "0048 000c 00000008 00000030  0017 000c 00000058 00000080",
        ),
        (
            "0048 0014 00000008 00000030 00000058 00000080  0017 0008 00000008",
            "0048 0014 00000008 00000030 00000058 00000080",
        ),
        (
            "0048 000c 00000008 00000030  0048 0008 00000030  0048 000c 00000058 00000080",
            "0048 000c 00000008 00000030  0048 000c 00000058 00000080",
        ),
    ],
    ids=["continued", "continuation emptied", "three lists"],
)
def test_a_repeated_vertex_in_a_list_of_several_records(before, after, db, write):
    db.face("p", QUAD)
    assert_becomes(write(db.file(face(h(before)))), db.file(face(h(after))), "repeated-vertex")


def test_a_padded_list_does_not_gain_a_zero_offset(db, write):
    def file(vertex_list):
        push, pop = h("000a 0008 00000000"), h("000b 0008 00000000")
        return db.head() + push + flt.face_record("p") + push + h(vertex_list) + pop + pop

    db.face("p", QUAD)
    path = write(file("0048 0018 00000008 00000030 00000058 00000058 00000000"))
    assert_becomes(path, file("0048 0010 00000008 00000030 00000058"), "repeated-vertex")


def test_a_repeated_vertex_of_a_mesh_or_among_old_vertices(db, write):
    old = [flt.record(7, 16, xyz=(4, "3i", *point)) for point in moved(QUAD, 2)]
    path = write(db.file(mesh(QUAD, (POLYGON, 0, 1, 1, 2, 3)), face(*old, old[0])))
    assert_becomes(path, db.file(mesh(QUAD, (POLYGON, 0, 1, 2, 3)), face(*old)), "repeated-vertex")


@pytest.mark.parametrize(
    ("extra", "inside", "reason"),
    [(extension(vertex=2), b"", "vendor"), (b"", UNKNOWN, "unknown"), (b"", flt.uv_list({1: UVS}), "too short")],
    ids=["vendor", "unknown", "short UV list"],
)
def test_a_face_that_keeps_its_corners(extra, inside, reason, db, write):
    data = db.face("p", [*QUAD, QUAD[0]], extra=extra)[:-4] + inside + flt.POP
    assert reason in refusal(write(db.file(data)), "repeated-vertex")


def test_a_uv_list_is_cut_to_its_vertices(db, write):
    def file(uvs, layers):
        return db.file(db.face("p", QUAD, 0, UVS, layers=layers, layer_uvs={1: uvs}))

    assert_becomes(write(file([*UVS, (9, 9)], {1: 0})), file(UVS, {1: 0}), "uv-list-too-long")
    assert "a layer that has none" in refusal(write(file(UVS * 2, {1: 0, 2: 0})), "uv-list-too-long")


def row_of(db, middle, **fields):
    """A face at x = 0, among three sound ones."""
    return db.file(*(db.face("n", moved(QUAD, x), **fields) for x in (-2, -1, 1)), middle)


def test_a_flipped_face_is_reversed_with_its_uvs(db, write):
    def file(step):
        uvs = {1: UVS[::step], 2: [(n, n * n) for n in range(4)][::step]}
        return row_of(db, db.face("p", QUAD[::step], layers={1: 0, 2: 0}, layer_uvs=uvs, extra=extension()))

    assert assert_becomes(write(file(-1)), file(1), "flipped-polygon") == ["reverse the vertices of 1 face (p)"]


def test_a_morph_list_is_reversed_by_pairs_and_several_lists_as_one(db, write):
    def morphs(step):
        uvs = flt.uv_list({1: [uv for n in range(4)[::step] for uv in ((n, 0), (n, 1))]})
        return row_of(db, morphing(db, QUAD[::step], moved(QUAD, z=1)[::step])[:-4] + uvs + flt.POP)

    assert_becomes(write(morphs(-1)), morphs(1), "flipped-polygon")
    a, b, c, d = map(db.vertex, QUAD)
    path = write(row_of(db, face(flt.vertex_list([d]), flt.vertex_list([c, b, a]))))
    assert_becomes(path, row_of(db, face(flt.vertex_list([a, b, c]), flt.vertex_list([d]))), "flipped-polygon")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((POLYGON, 3, 2, 1, 0), (POLYGON, 0, 1, 2, 3)),
        ((FAN, 0, 3, 2, 1), (FAN, 0, 1, 2, 3)),
        ((QUAD_STRIP, 0, 3, 1, 2), (QUAD_STRIP, 3, 0, 2, 1)),
        ((STRIP, 0, 3, 1, 2), (STRIP, 0, 0, 3, 1, 2)),
        ((STRIP, 0, 3, 1, 2, 2), (STRIP, 2, 2, 1, 3, 0)),
    ],
)
def test_a_flipped_part_of_a_mesh(before, after, db, write):
    assert_becomes(write(row_of(db, mesh(QUAD, before))), row_of(db, mesh(QUAD, after)), "flipped-polygon")


def test_a_face_is_flipped_only_if_its_subfaces_face_the_right_way(db, write):
    def file(step, subface_step):
        subface = db.face("s", moved(QUAD, scale=0.5)[::subface_step])
        return row_of(db, db.face("p", QUAD[::step]) + flt.subfaces(subface))

    assert_becomes(write(file(-1, 1)), file(1, 1), "flipped-polygon")
    assert "subfaces" in refusal(write(file(-1, -1)), "flipped-polygon")


@pytest.mark.parametrize("rules", [["reversed-normals"], ["flipped-polygon"], ["polygons"]])
def test_where_the_winding_is_wrong_the_normals_stay(rules, db, write):
    bad, good = (row_of(db, db.face("p", QUAD[::step], normals=[UP] * 4), normals=[UP] * 4) for step in (-1, 1))
    assert_becomes(write(bad), good, *rules)


def test_normals_that_follow_the_wrong_winding_turn_with_it(write):
    def file(step, normal):
        db = flt.Database()
        offsets = [db.vertex(point, (0, 0), normal) for point in QUAD]
        return row_of(db, face(flt.vertex_list(offsets[::step]), light_mode=(48, "B", 2)), normals=[UP] * 4)

    assert_becomes(write(file(-1, DOWN)), file(1, UP))


@pytest.mark.parametrize("wrong", [[ZERO, UP, UP, ZERO], [DOWN] * 4, [(0, 0, 0.25)] * 4, [(0, 0, -3)] * 4])
def test_normals_that_no_other_face_uses_change_in_place(wrong, write):
    def file(normals):
        db = flt.Database()
        return db.file(db.face("p", QUAD, normals=normals), mesh(moved(QUAD, 2), (FAN, 0, 1, 2, 3), normals=normals))

    assert_becomes(write(file(wrong)), file([UP] * 4))


def test_a_shared_vertex_is_copied_to_the_end_of_the_palette(write):
    def file(front_normal):
        db = flt.Database()
        return db.file(db.face("back", QUAD[::-1], normals=[DOWN] * 4), db.face("p", QUAD, normals=[front_normal] * 4))

    assert assert_becomes(write(file(DOWN)), file(UP)) == ["reverse the normals of 1 face (p)"]


def test_faces_back_to_back_each_get_their_own_normal(write):
    def file(front, back):
        db = flt.Database()
        return db.file(db.face("p", QUAD, normals=[front] * 4), db.face("q", QUAD[::-1], normals=[back] * 4))

    path = write(file(ZERO, ZERO))
    assert not fix(path).findings
    assert len(path.read_bytes()) == len(file(UP, DOWN))
    both_ways = mesh(QUAD, (POLYGON, 0, 1, 2, 3), (POLYGON, 3, 2, 1, 0), normals=[ZERO] * 4)
    assert "both ways" in refusal(write(flt.Database().file(both_ways)), "zero-normal")


def test_a_light_point_keeps_its_aim(write):
    def file(normal):
        db = flt.Database()
        lights = flt.named(111, 156, "lp") + flt.children(flt.vertex_list([db.vertex(p, None, DOWN) for p in QUAD]))
        return db.file(lights, db.face("p", QUAD, normals=[normal] * 4))

    assert_becomes(write(file(DOWN)), file(UP), "reversed-normals")


def test_the_normal_of_an_old_vertex(db, write):
    def file(z):
        vertices = (flt.record(9, 32, xyz=(4, "3i", *point), normal=(20, "3i", 0, 0, z)) for point in QUAD)
        return db.file(face(*vertices, light_mode=(48, "B", 2)))

    assert_becomes(write(file(-(2**30))), file(2**30), "reversed-normals")


def test_a_frozen_normal_is_only_scaled(write):
    def file(normal):
        db = flt.Database()
        return db.file(db.face("p", QUAD, normals=[normal] * 4)).replace(h("0045 0038 0000 20"), h("0045 0038 0000 60"))

    assert "frozen" in refusal(write(file(DOWN)), "reversed-normals")
    assert_becomes(write(file((0, 0, 2))), file(UP))
