"""Faces, meshes, vertices and colours."""

import struct

import flt
import pytest
import scenelint
from scenelint.schema.primitives import Kind
from support import QUAD, UVS, assert_converts_faithfully, errors, findings, info, rules

COUNT = "texture-coordinate-count"
POSITION, INDEXED, PACKED, NORMAL, UV0 = (0x80000000 >> bit for bit in range(5))


@pytest.fixture
def load(write, tmp_path):
    """Also shows that each construct survives conversion."""

    def load(data):
        assert_converts_faithfully(write(data), tmp_path / "converted.xml")
        return scenelint.load(tmp_path / "model.flt")

    return load


def rgba(colour):
    return pytest.approx((colour.r, colour.g, colour.b, colour.a), abs=1e-6)


def uvs_of(vertex):
    return {each.layer: (each.s, each.t) for each in vertex.coordinates}


def pool(mask, format, vertices):
    return flt.with_body(
        85, struct.pack(">II", len(vertices), mask) + b"".join(struct.pack(f">{format}", *v) for v in vertices)
    )


def strip(shape, indices, width=2):
    packed = struct.pack(f">{len(indices)}{' BH I'[width]}", *indices)
    return flt.with_body(86, struct.pack(">hHI", shape, width, len(indices)) + packed + bytes(-len(packed) % 4))


def test_a_file_spelt_out_in_hex(load):
    """Typed from the specification, so that the test writer and the loader cannot share a mistake."""
    one, two, zero = "3ff0000000000000", "4000000000000000", "0000000000000000"
    data = bytes.fromhex(
        "0001 0040 6462000000000000 00000622" + "00" * 44 + "0001 04 00"  # header: db, 15.7, feet
        "0040 0060 77616c6c2e726762" + "00" * 72 + "00000005" + "00" * 8  # short texture record: wall.rgb is 5
        + "0043 0008 00000098"  # vertex palette
        + f"0047 0030 0000 1000 {zero}{zero}{zero} 00000000 00000000 ff0000ff 00000000"  # at 8: packed red
        + f"0047 0030 0000 2000 {two}{zero}{zero} 3f800000 00000000 00000000 00000000"  # at 56: uv 1, 0
        + f"0047 0030 0000 2000 {zero}{one}{zero} 00000000 3f000000 00000000 00000000"  # at 104: uv 0, 0.5
        + "000a 0004"  # push
        + "0005 0050 7031000000000000 00000000 0000 01 00 00000000 00 00 ffff 0005 ffff"  # p1: two-sided, texture 5
        + "00000000 00000000 0000 0000 10000000 01000000 00000000 00ff8000"  # packed, vertex colours; blue and green
        + "00000000 ffff0000 ffffffff ffffffff 0000ffff"
        + "0034 0010 40000000 0005 0000 ffff 0000"  # multitexture: layer 2 is texture 5
        + "000a 0004 0048 0010 00000008 00000038 00000068"  # push, vertex list
        + "0035 0020 40000000 3e800000 3f400000 00000000 00000000 00000000 40000000"  # UV list for layer 2
        + "000b 0004 000b 0004"
    )  # fmt: skip
    scene = load(data)
    face = scene.primitives[0]
    assert (scene.source.revision, scene.units, scene.faults, face.name) == (1570, "feet", (), "p1")
    assert [vertex.location for vertex in face.vertices] == [(0, 0, 0), (2, 0, 0), (0, 1, 0)]
    assert [uvs_of(vertex) for vertex in face.vertices] == [
        {0: (0, 0), 2: (0.25, 0.75)},
        {0: (1, 0), 2: (0, 0)},
        {0: (0, 0.5), 2: (0, 2)},
    ]
    assert [(function.layer, function.image) for function in face.appearance.functions] == [(0, "5"), (2, "5")]
    assert (face.appearance.two_sided, face.appearance.vertex_colours, face.appearance.lit) == (True, True, False)
    assert rgba(face.appearance.colour) == (0, 128 / 255, 1, 1)
    assert rgba(face.vertices[0].colour) == (1, 0, 0, 1)
    assert face.vertices[1].colour is None
    assert scene.images["5"].header.width == 4


def test_uv_lists_run_by_vertex_then_by_layer_and_cover_only_their_own_list(load):
    db = flt.Database("wall.rgb")
    offsets = [db.vertex(point, uv) for point, uv in zip(QUAD, UVS, strict=True)]
    first = flt.vertex_list(offsets[:2]) + flt.uv_list({1: [(1, 2), (3, 4)], 7: [(5, 6), (7, 8)]})
    second = flt.vertex_list(offsets[2:]) + flt.uv_list({7: [(9, 9), (8, 8)]})
    face = load(
        db.file(flt.face_record("p", 0) + flt.multitexture({1: 0, 7: 0}) + flt.children(first, second))
    ).primitives[0]
    assert [uvs_of(vertex) for vertex in face.vertices[1:3]] == [
        {0: (1, 0), 1: (3, 4), 7: (7, 8)},
        {0: (1, 1), 7: (9, 9)},
    ]


@pytest.mark.parametrize(
    ("texture", "layers", "uv_layers", "expected"),
    [
        (-1, {1: 0}, [1], []),  # the shared palette UVs are not this face's
        (0, {1: -1}, [1], []),  # a layer that is set to no texture needs nothing, and may keep its UVs
        (0, {1: -1}, [], []),
        (-1, {}, [1], [COUNT]),
        (0, {1: 0, 2: 0}, [2], [COUNT]),
    ],
)
def test_layers_pair_by_number(texture, layers, uv_layers, expected, write):
    db = flt.Database("wall.rgb")
    face = db.face("p", QUAD, texture, UVS, layers=layers, layer_uvs=dict.fromkeys(uv_layers, UVS))
    assert errors(write(db.file(face))) == expected


def test_a_vertex_shared_by_faces_with_different_layers_fails_only_where_it_differs(write):
    db = flt.Database("wall.rgb")
    (finding,) = findings(write(db.file(db.face("one", QUAD, 0, UVS), db.face("two", QUAD, 0, UVS, layers={1: 0}))))
    assert (finding.node, finding.count) == ("db/two", 1)


def test_a_uv_list_that_is_too_long_is_a_warning(write):
    db = flt.Database("wall.rgb")
    assert rules(write(db.file(db.face("p", QUAD, 0, UVS, layers={1: 0}, layer_uvs={1: UVS * 2})))) == [
        "uv-list-too-long"
    ]


def test_morph_targets_keep_their_place_and_uvs(load):
    db = flt.Database("wall.rgb")
    pairs = [db.vertex((x, y, z), (x, y)) for x, y, _ in QUAD for z in (0, 5)]
    uvs = flt.uv_list({1: [(step, end) for step in range(4) for end in (0, 1)]})
    face = flt.face_record("p", 0) + flt.multitexture({1: 0}) + flt.children(flt.vertex_list(pairs, 89), uvs)
    vertex = load(db.file(db.face("before", QUAD), face)).primitives[1].vertices[2]
    assert (vertex.location, uvs_of(vertex)) == ((1, 1, 0), {0: (1, 1), 1: (2, 0)})
    assert (vertex.morph.location, uvs_of(vertex.morph)) == ((1, 1, 5), {0: (1, 1), 1: (2, 1)})


@pytest.mark.parametrize(("target", "rule"), [(None, COUNT), (12, "vertex-not-in-palette")])
def test_a_faulty_morph_target_is_reported(target, rule, write):
    db = flt.Database("wall.rgb")
    pairs = [offset for p in QUAD for offset in (db.vertex(p, p[:2]), target or db.vertex(p))]
    assert errors(write(db.file(flt.face_record("p", 0) + flt.children(flt.vertex_list(pairs, 89))))) == [rule]


@pytest.mark.parametrize("width", [1, 2, 4])
def test_mesh_shapes(width, load, tmp_path):
    db = flt.Database()
    vertices = pool(POSITION, "3d", [(n // 2, n % 2, 0) for n in range(7)])
    parts = [
        strip(1, range(5), width),
        strip(2, range(4), width),
        strip(3, range(6), width),
        strip(4, [0, 2, 3], width),
    ]
    mesh = load(db.file(flt.face_record("m", mesh=True) + vertices + flt.children(*parts))).primitives[0]
    assert (mesh.kind, mesh.parts) == (Kind.MESH, ((1, 5), (2, 4), (3, 6), (4, 3)))
    facts = info(tmp_path / "model.flt")
    assert (facts["faces"], facts["meshes"], facts["triangles"], facts["max"]) == (0, 1, 3 + 2 + 4 + 1, [2, 1, 0])


def test_mesh_pools_of_different_layouts_and_a_continued_one(load):
    db = flt.Database("wall.rgb")
    rich = pool(
        POSITION | PACKED | NORMAL | UV0 | UV0 >> 3, "3d4B7f", [(*p, 51, 0, 0, 255, 0, 0, 1, 1, 2, 3, 4) for p in QUAD]
    )
    continued = flt.with_body(85, rich[4:50]) + flt.with_body(23, rich[50:90]) + flt.with_body(23, rich[90:])
    indexed = pool(POSITION | INDEXED, "3dI", [(x, y, 9, 0xFF000000 | 127) for x, y, _ in QUAD])
    scene = load(
        db.file(
            flt.face_record("a", 0, mesh=True)
            + flt.multitexture({3: 0})
            + continued
            + flt.children(strip(2, range(4))),
            flt.face_record("b", mesh=True) + indexed + flt.children(strip(2, [3, 2, 1])),
        )
    )
    first, second = scene.primitives[0].vertices[2], scene.primitives[1].vertices[0]
    assert (first.location, first.normal, uvs_of(first)) == ((1, 1, 0), (0, 0, 1), {0: (1, 2), 3: (3, 4)})
    assert rgba(first.colour) == (1, 0, 0, 0.2)
    assert (second.location, second.normal, rgba(second.colour)) == ((0, 1, 9), None, (1, 1, 1, 1))


@pytest.mark.parametrize(
    ("vertices", "part", "expected"),
    [
        (pool(POSITION, "3d", QUAD), strip(1, [0, 1, 4]), "vertex-not-in-palette"),
        (b"", strip(1, [0, 1, 2]), "vertex-not-in-palette"),
        (flt.with_body(85, pool(POSITION, "3d", QUAD)[4:-24]), strip(1, range(4)), "damaged-record"),
        (pool(POSITION, "3d", QUAD), strip(9, range(4)), "damaged-record"),
        (pool(POSITION, "3d", QUAD), flt.with_body(86, strip(1, range(4))[4:-4]), "damaged-record"),
        (pool(POSITION | UV0, "3d2f", [(*p, 0, 0) for p in QUAD]), strip(1, range(4)), COUNT),
    ],
    ids=["index past the pool", "no pool", "short pool", "unknown shape", "short indices", "UVs and no texture"],
)
def test_a_faulty_mesh_is_one_finding(vertices, part, expected, write):
    found = findings(write(flt.Database().file(flt.face_record("m", mesh=True) + vertices + flt.children(part, part))))
    assert [finding.rule for finding in found] == [expected]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"flags": (44, "I", 0), "indices": (68, "2i", 128 + 127, -1)}, (1, 0.2, 0, 1)),
        ({"flags": (44, "I", 0), "indices": (68, "2i", 128 + 64, -1)}, (64 / 127, 0.2 * 64 / 127, 0, 1)),
        ({"flags": (44, "I", 0), "indices": (68, "2i", 0, -1)}, (0, 0, 0, 1)),
        ({"flags": (44, "I", 0), "indices": (68, "2i", 200_000, -1)}, (1, 1, 1, 1)),
        ({"flags": (44, "I", 0x40000000), "indices": (68, "2i", 0, -1)}, (1, 1, 1, 1)),
        ({"colour": (56, "4B", 0, 255, 0, 0)}, (0, 0, 1, 1)),
        ({"colour": (56, "4B", 0, 255, 0, 0), "white": (19, "B", 1)}, (0, 0, 1, 1)),
        ({"colour": (56, "4B", 0, 255, 0, 0), "white": (19, "B", 1), "also": (28, "h", 0)}, (1, 1, 1, 1)),
    ],
)
def test_face_colour(changes, expected, load):
    db = flt.Database("wall.rgb")
    db.colours = flt.record(32, 4228, entries=(132, "8B", 0, 255, 255, 255, 0, 0, 51, 255))
    assert rgba(load(db.file(db.face("p", QUAD, uvs=UVS, **changes))).primitives[0].appearance.colour) == expected


@pytest.mark.parametrize(("revision", "alpha"), [(1570, 1), (1580, 0.2)])
def test_vertex_alpha_counts_from_15_8(revision, alpha, load):
    db = flt.Database(revision=revision)
    offset = db.add_vertex(flt.record(68, 40, packed=(6, "H", 0x1000), colour=(32, "4B", 51, 0, 255, 0)))
    scene = load(db.file(flt.face_record("p") + flt.children(flt.vertex_list([offset]))))
    assert rgba(scene.primitives[0].vertices[0].colour) == (0, 1, 0, alpha)


def test_revision_14_2_short_faces_and_vertices(load):
    db = flt.Database(revision=1420)
    db.colours = flt.record(32, 132 + 2048, entries=(132, "8B", 0, 255, 255, 255, 0, 255, 0, 0))
    offsets = [db.add_vertex(flt.record(68, 36, index=(4, "H", 255), xyz=(8, "3d", *point))) for point in QUAD]
    face = flt.record(5, 64, id=(4, "7s", "old"), index=(20, "H", 255), none=(26, "3h", -1, -1, -1))
    polygon = load(db.file(face + flt.children(flt.vertex_list(offsets)))).primitives[0]
    assert [rgba(polygon.appearance.colour), rgba(polygon.vertices[3].colour)] == [(0, 0, 1, 1)] * 2
    assert polygon.vertices[2].location == (1, 1, 0)


def test_revision_12_inline_vertices_and_old_palettes(load):
    header = flt.record(1, 256, revision=(12, "i", 12), multiplier=(60, "h", -10))
    colours = flt.record(32, 532, shaded=(10, "3H", 255, 0, 0), fixed=(202, "3H", 0, 255, 0))
    materials = flt.record(66, 11780, diffuse=(4 + 184 + 12, "3f", 0.5, 0.25, 0), name=(4 + 184 + 60, "12s", "rust"))
    texture = flt.record(64, 96, path=(4, "80s", "wall.rgb"), index=(84, "i", 3))
    face = flt.record(5, 44, colour=(20, "H", 0x1001), indices=(26, "3h", -1, 3, 1))
    vertices = [
        flt.record(7, 24, xyz=(4, "3i", 0, 0, 0), uv=(16, "2f", 0, 1)),
        flt.record(8, 28, xyz=(4, "3i", 20, 0, 0), colour=(18, "h", 255), uv=(20, "2f", 2, 3)),
        flt.record(9, 40, xyz=(4, "3i", 0, 30, 0), normal=(20, "3i", 0, 0, 2**30), uv=(32, "2f", 4, 5)),
    ]
    lod = flt.record(3, 40, distances=(12, "2I", 500, 100), centre=(28, "3i", 10, 0, 0))
    scene = load(
        header + colours + materials + texture + flt.children(lod + flt.children(face + flt.children(*vertices)))
    )
    polygon = scene.primitives[0]
    assert [vertex.location for vertex in polygon.vertices] == [(0, 0, 0), (2, 0, 0), (0, 3, 0)]
    assert [uvs_of(vertex)[0] for vertex in polygon.vertices] == [(0, 1), (2, 3), (4, 5)]
    assert (rgba(polygon.appearance.colour), rgba(polygon.vertices[1].colour)) == ((0, 1, 0, 1), (1, 0, 0, 1))
    assert polygon.vertices[2].normal == (0, 0, 1)
    material = scene.materials[polygon.appearance.material]
    assert (material.name, material.diffuse) == ("rust", (0.5, 0.25, 0))
    assert (scene.nodes[1].lod.near, scene.nodes[1].lod.far, scene.nodes[1].lod.centre) == (10, 50, (1, 0, 0))


def test_only_filled_visible_faces_count_as_triangles(load, tmp_path):
    db, far = flt.Database(), [(x + 9, y, z) for x, y, z in QUAD]
    scene = load(
        db.file(
            db.face("solid", QUAD),
            db.face("outlined", QUAD, draw=(18, "B", 4), flags=(44, "I", 0x10000000), second=(60, "4B", 0, 0, 0, 255)),
            db.face("wire", far, draw=(18, "B", 2)),
            db.face("lights", far, draw=(18, "B", 9), extra=flt.record(50, 16, direction=(4, "3f", 0, 1, 0))),
            db.face("hidden", far, flags=(44, "I", 0x34000000)),
            db.face("line", far[:2]),
        )
    )
    facts = info(tmp_path / "model.flt")
    assert (facts["faces"], facts["triangles"], facts["max"]) == (6, 4, [1, 1, 0])
    assert rgba(scene.primitives[1].appearance.alternate_colour) == (1, 0, 0, 1)
    lights = scene.primitives[3].appearance
    assert (lights.direction, scene.light_point_styles[lights.light_point_style].directions) == ((0, 1, 0), "one")


def test_light_points(load, tmp_path):
    db = flt.Database("wall.rgb")
    db.palettes.append(
        flt.record(128, 412, name=(8, "9s", "taxi"), index=(264, "i", 4), two=(352, "i", 2), texture=(408, "h", 0))
    )
    points = flt.children(flt.vertex_list([db.vertex(point, (0, 0), normal=(0, 1, 0)) for point in QUAD]))
    inline = flt.named(111, 156, "inline", intensity=(24, "f", 0.5), sizes=(56, "3f", 2, 8, 0.25))
    indexed = flt.named(130, 28, "indexed", appearance=(12, "i", 4))
    system = flt.named(131, 24, "system", values=(12, "fiI", 0.75, 2, 0x80000000))
    scene = load(db.file(system + flt.children(inline + points, indexed + points)))
    first, second = (scene.light_point_styles[each.appearance.light_point_style] for each in scene.primitives)
    assert (first.intensity, first.min_pixels, first.max_pixels, first.size) == (0.5, 2, 8, 0.25)
    assert (second.name, second.directions, second.image) == ("taxi", "two", "0")
    assert scene.nodes[1].light_system.state == "random"
    assert (rules(tmp_path / "model.flt"), info(tmp_path / "model.flt")["triangles"]) == ([], 0)


def test_an_extended_material_uses_textures_and_uv_sets(load, tmp_path):
    db = flt.Database("wall.rgb", "wall.png", revision=1630)
    db.palettes += [flt.record(135, 28, index=(4, "i", 2)), flt.record(142, 12, normal_map=(4, "2i", 1, 1))]
    scene = load(db.file(db.face("p", QUAD, 0, UVS, layer_uvs={1: UVS}, material=(30, "h", 2))))
    assert scene.materials["2"].images == ("1",)
    assert rules(tmp_path / "model.flt") == []


def test_a_detail_texture_is_a_use_and_not_a_function(write):
    db = flt.Database("wall.rgb", "gone.rgb")
    assert rules(write(db.file(db.face("p", QUAD, 0, UVS, detail=(26, "h", 1))))) == ["missing-texture"]


def test_a_detail_field_left_at_zero_is_no_reference(write):
    db = flt.Database()
    assert rules(write(db.file(db.face("p", QUAD, detail=(26, "h", 0))))) == []


def test_only_values_that_are_drawn_must_be_finite(write):
    db, nan = flt.Database("wall.rgb"), float("nan")
    db.vertex((nan, 0, 0))
    quiet = (
        db.face("unlit", QUAD, normals=[(nan, 0, 0)] * 4, light_mode=(48, "B", 0)),
        db.face("bare", QUAD, uvs=[(nan, 0)] * 4),
    )
    loud = db.face("lit", QUAD, normals=[(nan, 0, 0)] * 4), db.face("textured", QUAD, 0, [(nan, 0)] * 4)
    found = findings(
        write(db.file(*quiet, *loud, flt.group("moved", extra=flt.matrix(x=float("inf"))))), ignore="coincident-polygon"
    )
    assert [(f.rule, f.node, f.count) for f in found] == [
        ("non-finite-value", f"db/{n}", 1) for n in ("lit", "textured", "moved")
    ]
