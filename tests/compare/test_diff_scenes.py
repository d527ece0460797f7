"""What `diff` says of one scene file."""

import flt
import pytest
import scenelint
from scenelint.compare import faces
from scenelint.compare.values import differing
from support import QUAD, UVS, stf
from support import scene_xml as xml
from support.diff_models import dof, lod, material, put, switch

NO_RULES = ["unreadable-file"]
UP = [(0, 0, 1)] * 4


def quad(db, x=0, name="p1", points=QUAD, **fields):
    return db.face(name, [(a + x, b, c) for a, b, c in points], **fields)


def part(db, name, x=0):
    return flt.object_(name, quad(db, x))


def built(build):
    db = flt.Database("wall.rgb", "wall.png")
    db.palettes += [material(0, (1, 0, 0)), material(1, (0, 1, 0))]
    parts = build(db)
    return db.file(*([parts] if isinstance(parts, bytes) else parts))


@pytest.fixture
def compare(write):
    def compare(old, new, **options):
        result = scenelint.diff(write(built(old), "old.flt"), write(built(new), "new.flt"), select=NO_RULES, **options)
        assert not result.trouble
        return result.changes

    return compare


def told(changes):
    return [f"{'! ' * each.breaking}{each.kind}: {each.message}" for each in changes]


def hull(**fields):
    return lambda db: flt.object_("hull", quad(db, **fields), quad(db, 5, "p2"))


def strip(*orders, points=QUAD):
    pool = flt.record(
        85, 12 + 24 * len(points), head=(4, "II", len(points), 1 << 31), xyz=(12, "12d", *sum(points, ()))
    )
    parts = [
        flt.record(86, 16, head=(4, "hHI", 1, 1, len(order)), indices=(12, f"{len(order)}B", *order))
        for order in orders
    ]
    return lambda db: flt.object_("hull", flt.face_record("m1", mesh=True) + pool + flt.children(*parts))


def states(masks, *names, **options):
    return lambda db: switch("damage", masks, *(part(db, name, ord(name)) for name in names), **options)


def frames(*names):
    return lambda db: flt.group("flag", *(part(db, name, ord(name)) for name in names), flags=(16, "I", 0x40000000))


def placed(number, first=1):
    def build(db):
        models = (flt.definition(first + n, part(db, name, n)) for n, name in enumerate(["oak", "elm"]))
        return [*models, flt.group("wood", flt.instance(first + number))]

    return build


def painted(colour, index=5, name=""):
    def build(db):
        db.palettes.append(material(index, colour, name))
        return [flt.object_(each, quad(db, x, material=(30, "h", index))) for x, each in enumerate("ab")]

    return build


def with_record(*records):
    return lambda db: flt.group("hull", part(db, "a"), extra=b"".join(records))


def extension(value):
    return flt.record(21, 24) + flt.record(100, 28, value=(24, "i", value)) + flt.record(22, 24)


def box(size):
    return flt.record(74, 56, high=(32, "3d", size, size, size))


def shaded(program, index):
    def build(db):
        db.palettes.append(flt.record(133, 3084, index=(4, "i", index), file=(1036, "20s", program)))
        return hull(shader=(78, "h", index))(db)

    return build


RAISED = [*QUAD[:3], (0, 1, 0.4)]
CASES = {
    "a vertex": (hull(), hull(points=RAISED), "geometry: hull: 1 of 2 faces moved, by up to 0.4 m"),
    "a textured face turned over": (
        hull(texture=0, uvs=UVS),
        hull(points=QUAD[::-1], texture=0, uvs=UVS[::-1]),
        "geometry: hull: 1 of 2 faces flipped",
    ),
    "a corner": (hull(), hull(points=QUAD[:3]), "geometry: hull: 1 of 2 faces gained or lost corners"),
    "normals": (hull(normals=UP), hull(normals=[(0, 1, 0)] * 4), "geometry: hull: 1 of 2 faces got other normals"),
    "a vertex that is no number": (
        hull(),
        hull(points=[*QUAD[:3], (0, 1, float("nan"))]),
        "geometry: hull: 1 of 2 faces moved",
    ),
    "a second copy of a face": (
        lambda db: flt.object_("hull", quad(db)),
        lambda db: flt.object_("hull", quad(db), quad(db)),
        "geometry: hull: 1 face added",
    ),
    "the start of an open line": (
        hull(style=(18, "B", 3)),
        hull(points=QUAD[1:] + QUAD[:1], style=(18, "B", 3)),
        "geometry: hull: 1 of 2 faces moved, by up to 1 m",
    ),
    "a subface's base": (
        lambda db: flt.object_("hull", quad(db) + flt.subfaces(quad(db, 9)), quad(db, 5)),
        lambda db: flt.object_("hull", quad(db), quad(db, 5) + flt.subfaces(quad(db, 9))),
        "geometry: hull: 1 of 3 faces got another base face",
    ),
    "a base under its subface": (
        lambda db: flt.object_("hull", quad(db) + flt.subfaces(quad(db, 9))),
        lambda db: flt.object_("hull", quad(db, points=RAISED) + flt.subfaces(quad(db, 9))),
        "geometry: hull: 1 of 2 faces moved, by up to 0.4 m",
    ),
    "a mesh's vertex": (
        strip((0, 1, 3, 2)),
        strip((0, 1, 3, 2), points=RAISED),
        "geometry: hull: 2 of 2 faces moved, by up to 0.4 m",
    ),
    "a texture turned on its face": (
        hull(texture=0, uvs=UVS),
        hull(texture=0, uvs=UVS[1:] + UVS[:1]),
        "texture-coordinates: hull: 1 of 2 faces got other texture coordinates",
    ),
    "a texture applied": (
        hull(),
        hull(texture=1, uvs=UVS),
        "appearance: hull: 1 of 2 faces changed in appearance: texture is now wall.png, was none",
    ),
    "a colour": (
        hull(),
        hull(colour=(56, "4B", 0, 0, 0, 255)),
        "appearance: hull: 1 of 2 faces changed in appearance: colour is now (1, 0, 0, 1), was (1, 1, 1, 1)",
    ),
    "a material that two nodes use": (
        painted((1, 1, 0)),
        painted((1, 0.5, 0)),
        "appearance: material 5 (on 2 faces): diffuse is now (1, 0.5, 0), was (1, 1, 0)",
    ),
    "a shader": (
        shaded("a.cg", 1),
        shaded("b.cg", 1),
        "appearance: shader 1 (on 1 face): programs are now (b.cg), were (a.cg)",
    ),
    "a face's name": (hull(name="hatch"), hull(name="door"), "node-renamed: face hatch is now door"),
    "a face's comment": (hull(), hull(extra=flt.text(31, "x")), "comment: hull: 1 of 2 faces got another comment"),
    "a name given": (lambda db: part(db, "o1"), lambda db: part(db, "hull"), "node-renamed: object o1 is now hull"),
    "an automatic name of a DOF": (
        lambda db: dof("d1", part(db, "a")),
        lambda db: dof("d2", part(db, "a")),
        "! node-renamed: degree of freedom d1 is now d2",
    ),
    "one of three namesakes renamed": (
        lambda db: [part(db, "wheel", x) for x in (0, 2, 4)],
        lambda db: [part(db, name, x) for name, x in (("wheel", 4), ("spare", 2), ("wheel", 0))],
        "node-renamed: object wheel is now spare",
    ),
    "a rename with an edit below": (
        lambda db: dof("turret", part(db, "a"), part(db, "b", 3)),
        lambda db: dof("cupola", part(db, "a"), flt.object_("b", quad(db, 3, points=RAISED))),
        "! node-renamed: degree of freedom turret is now cupola",
        "geometry: b: 1 of 1 face moved, by up to 0.4 m",
    ),
    "a node put into a new group": (
        lambda db: part(db, "hull"),
        lambda db: flt.group("body", part(db, "hull")),
        "node-added: group body was added",
        "node-moved: object hull moved from db to db/body",
    ),
    "a group with a DOF in it": (
        lambda db: [flt.group("top", dof("gun", part(db, "a"))), part(db, "b", 2)],
        lambda db: part(db, "b", 2),
        "! node-removed: group top was removed, with 2 nodes and 1 face; it held degree of freedom gun",
    ),
    "a DOF made a group": (
        lambda db: dof("gun", part(db, "a")),
        lambda db: flt.group("gun", part(db, "a")),
        "! dof: gun is no longer a degree of freedom",
    ),
    "a DOF's limits": (
        lambda db: dof("gun"),
        lambda db: dof("gun", yaw=(-45, 45, 0)),
        "! dof: degree of freedom gun: yaw range is now (-45, 45), was (-90, 90)",
    ),
    "a distance": (
        lambda db: lod("l2", 0, 200),
        lambda db: lod("l2", 0, 150),
        "lod: level of detail l2 now switches in at 150 m, was 200 m",
    ),
    "zeroed masks": (
        states([1, 2], "a", "b"),
        states([0, 0], "a", "b"),
        "! switch: switch damage: mask 0 now shows nothing, was a; mask 1 now shows nothing, was b",
    ),
    "children swapped under their masks": (
        states([1], "a", "b"),
        states([1], "b", "a"),
        "! switch: switch damage: mask 0 now shows b, was a",
    ),
    "a further mask": (states([1], "a", "b"), states([1, 2], "a", "b"), "switch: switch damage: mask 1 was added"),
    "the current mask": (
        states([1, 2], "a", "b"),
        states([1, 2], "a", "b", current=1),
        "switch: switch damage: current mask is now 1, was 0",
    ),
    "a child that a mask showed": (
        states([1, 2], "a", "b"),
        states([0, 1], "b"),
        "! node-removed: object a was removed, with 1 face",
    ),
    "the order of frames": (
        frames("a", "b"),
        frames("b", "a"),
        "animation: animation flag: order of children is now (b, a), was (a, b)",
    ),
    "an instance": (placed(0), placed(1), "instance: an instance in wood now places instance 2, was instance 1"),
    "a matrix": (with_record(), with_record(flt.matrix(3, 4)), "transform: group hull: its transform moved it by 5 m"),
    "an extension": (
        with_record(extension(1)),
        with_record(extension(2)),
        "attributes: group hull: extension data changed",
    ),
    "an unknown record": (
        with_record(),
        with_record(flt.record(999, 8)),
        "attributes: group hull: opcode 999 data was added",
    ),
    "a bounding box alone": (
        with_record(box(1)),
        with_record(box(2)),
        "attributes: group hull: bounding volume changed",
    ),
    "an object made a group": (
        lambda db: part(db, "a"),
        lambda db: flt.group("a", quad(db)),
        "attributes: group a: record is now group, was object",
    ),
    "an object's flag": (
        lambda db: part(db, "a"),
        lambda db: flt.object_("a", quad(db), flags=(12, "I", 0x08000000)),
        "appearance: object a: flat shaded is now on",
    ),
    "a mesh in other strips": (strip((0, 1, 3, 2)), strip((3, 1, 2), (1, 3, 0))),
    "children swapped with their masks": (states([1, 2], "a", "b"), states([2, 1], "b", "a")),
    "the numbers of instances": (placed(1), placed(1, first=7)),
    "the index and name of a material": (painted((1, 1, 0)), painted((1, 1, 0), 9, "gold")),
    "the index of a shader": (shaded("a.cg", 1), shaded("a.cg", 2)),
    "an identity matrix": (with_record(), with_record(flt.matrix())),
    "an editor's own records": (with_record(), with_record(flt.record(122, 8), flt.record(999, 8), flt.record(123, 4))),
}


@pytest.mark.parametrize("case", CASES)
def test_an_edit_in_words(compare, case):
    old, new, *expected = CASES[case]
    assert told(compare(old, new)) == expected


def test_a_change_gives_its_rows(compare):
    (change,) = compare(
        lambda db: flt.object_("hull", quad(db, 20, "p3", QUAD[:3]), quad(db, 5, "p2"), quad(db)),
        lambda db: flt.object_(
            "hull", quad(db, points=RAISED), quad(db, 5, "p2"), quad(db, 9, "p4"), quad(db, 12, "p5")
        ),
    )
    assert (change.count, change.rows) == (4, ([0], [2, 3], [2], [0]))


def test_the_tolerance_hides_only_what_is_within_it(compare):
    def grid(noise, lifted=0):
        def build(db):
            cells = range(30) if noise else reversed(range(30))
            shapes = {x: [(a + noise, b - noise, c + lifted * (x == 7)) for a, b, c in QUAD] for x in cells}
            faces = (quad(db, x, f"p{number}", points) for number, (x, points) in enumerate(shapes.items()))
            return flt.group("g1", flt.object_(f"o{int(noise > 0)}", *faces), extra=flt.matrix(1 + noise))

        return build

    assert [change.kind for change in compare(grid(0), grid(0.004))] == ["transform", "geometry"]
    assert compare(grid(0), grid(0.004), tolerance=0.01) == ()
    assert told(compare(grid(0), grid(0.004, 0.5), tolerance=0.01)) == [
        "geometry: o1: 1 of 30 faces moved, by up to 0.5 m"
    ]


def test_rounding_breaks_nothing_and_any_tolerance_hides_it(compare):
    def gun(limit, scale):
        return lambda db: flt.group("hull", dof("gun", yaw=(0, limit, 0)), extra=flt.matrix(scale=scale))

    exact, rounded = gun(360, 1), gun(360.00001, 1.0000001)
    assert [(each.kind, each.breaking) for each in compare(exact, rounded)] == [("transform", False), ("dof", False)]
    assert compare(exact, rounded, tolerance=0.001) == ()
    assert [each.breaking for each in compare(exact, gun(360.01, 1.001), tolerance=0.1)] == [True, False]


@pytest.mark.parametrize(
    ("setting", "used_with"),
    [((236, "d", 45), (92, "i", 3)), ((276, "h", 32), (92, "i", 4)), ((308, "d", 6e6), (268, "i", -1))],
)
def test_a_setting_counts_only_in_a_projection_that_uses_it(write, setting, used_with):
    def model(name, *fields):
        header = bytearray(built(hull()))
        for field in fields:
            put(header, *field)
        return write(bytes(header), name)

    assert scenelint.diff(model("a.flt"), model("b.flt", setting), select=NO_RULES).changes == ()
    (change,) = scenelint.diff(model("c.flt", used_with), model("d.flt", used_with, setting), select=NO_RULES).changes
    assert (change.kind, change.breaking) == ("header", True)


def test_a_large_node_that_moves_between_namesakes_is_one_change(compare):
    def sides(moved):
        def build(db):
            cargo = flt.object_("cargo", *(quad(db, 10 + 2 * x) for x in range(8)))
            left, right = [part(db, "a", 0)], [part(db, "b", 2), part(db, "c", 4)]
            (left if moved else right).append(cargo)
            return flt.group("side", *left), flt.group("side", *right)

        return build

    assert told(compare(sides(False), sides(True))) == ["node-moved: object cargo moved to another parent"]


def test_the_settings_of_a_new_texture_are_no_further_change():
    old, new = {"texture": "a"}, {"texture": "a", "method of texture": "add"}
    new |= {"texture of layer 1": "b", "method of texture of layer 1": "add"}
    assert differing(old, new) == differing(new, old) == ["method of texture", "texture of layer 1"]


def test_a_deep_hierarchy(compare):
    def chain(points):
        return lambda db: (flt.group("g1") + flt.PUSH) * 1500 + quad(db, points=points) + flt.POP * 1500

    assert [change.kind for change in compare(chain(QUAD), chain(RAISED))] == ["geometry"]


XML_CASES = {
    "a property set": (
        [xml.property_sets(a=xml.function()), xml.geometry(xml.triangle(1), property_sets="a")],
        [xml.property_sets(a=xml.function(method="add")), xml.geometry(xml.triangle(1), property_sets="a")],
        "appearance: property set a: method of texture is now add, was the default",
    ),
    "a tack point": (
        [xml.geometry(xml.triangle(0, xml.tack_points(1, 1, 1)))],
        [xml.geometry(xml.triangle(0, xml.tack_points(1, 1, 0)))],
        "texture-coordinates: g: 1 of 1 polygon got other tack points",
    ),
    "a feature": (
        [xml.feature()],
        [xml.feature().replace('x="1"', 'x="3"')],
        "geometry: f: 1 of 1 outline moved, by up to 2 m",
    ),
    "the id of a property set": (
        [xml.property_sets(a=xml.function()), xml.geometry(xml.triangle(1), property_sets="a")],
        [xml.property_sets(b=xml.function()), xml.geometry(xml.triangle(1), property_sets="b")],
    ),
}


@pytest.mark.parametrize("case", XML_CASES)
def test_an_edit_to_scene_xml(write_xml, case):
    old, new, *expected = XML_CASES[case]
    result = scenelint.diff(write_xml(*old, name="old.xml"), write_xml(*new, name="new.xml"), select=NO_RULES)
    assert (told(result.changes), result.trouble) == (expected, ())


def classified(code):
    return stf.world(stf.polygon(stf.make("Classification Data", fields=[code])))


def geodetic(east):
    shapes = [(10, 50, 0), (10.1, 50, 0), (10, 50.1, 0)], [(11, 50, 0), (east, 50, 0), (11, 50.1, 0)]
    polygons = (stf.polygon(points=points, kind="CD 3D Location") for points in shapes)
    return stf.environment(stf.primitives(*polygons), space=stf.GEODETIC)


def textured(texels):
    return stf.world(stf.polygon(stf.function(stf.image(texels=texels)), count=1))


def unions(*heights):
    return stf.environment(stf.group(*(stf.primitives(stf.polygon(points=stf.raised(z))) for z in heights)))


def sharing(times):
    shared = stf.primitives(stf.polygon())
    own = (stf.primitives(stf.polygon(points=stf.raised(z))) for z in (1, 2))
    return stf.environment(
        stf.group(*(stf.group(each, *[shared] * uses) for each, uses in zip(own, times, strict=True)))
    )


STF_CASES = {
    "a classification": (classified(1), classified(2), "attributes", "Classification Data changed"),
    "a polygon's flags": (stf.world(stf.polygon()), stf.world(stf.polygon(flags=2)), "attributes", "set of flags"),
    "the end of a map": (geodetic(11.1), geodetic(11.2), "geometry", "1 of 2 polygons moved"),
    "a texel": (textured(bytes(12)), textured(bytes(11) + b"\7"), "image", "1 of 4 pixels changed, by up to 7"),
    "the first of three unions": (unions(1, 2, 3), unions(2, 3), "node-removed", "Primitive Geometry 1 was removed"),
    "a further parent": (sharing((0, 1)), sharing((1, 1)), "node-added", "shared group"),
    "a parent fewer": (sharing((1, 1)), sharing((0, 1)), "node-removed", "shared group"),
    "another parent": (sharing((1, 0)), sharing((0, 1)), "node-moved", "moved"),
    "the frame": (
        stf.environment(stf.primitives(stf.polygon())),
        stf.environment(stf.primitives(stf.polygon()), space=stf.frame(length=100)),
        "header",
        "spatial reference frame changed",
    ),
}


@pytest.mark.parametrize("case", STF_CASES)
def test_an_edit_to_a_transmittal(tmp_path, case):
    old, new, kind, words = STF_CASES[case]
    paths = stf.save(tmp_path, old, name="old.stf"), stf.save(tmp_path, new, name="new.stf")
    (change,) = scenelint.diff(*paths, select=NO_RULES).changes
    assert (change.kind, words in change.message) == (kind, True), change.message


def test_a_transmittal_stored_in_another_way(tmp_path):
    old = stf.save(tmp_path, unions(1, 2, 3), name="old.stf")
    new = stf.save(tmp_path, unions(3, 1, 2), name="new.stf", order=">", compress=False, slots=4, blocks=2)
    assert scenelint.diff(old, new).exit_status() == 0


def test_a_face_is_the_same_in_any_batch(compare, monkeypatch):
    def row(places):
        return lambda db: flt.object_("hull", *(quad(db, 2 * x, uvs=[(s + x, t) for s, t in UVS]) for x in places))

    monkeypatch.setattr(faces, "_BATCH_ROWS", 3)
    assert not compare(row(range(7)), row(range(6, -1, -1)))
    assert compare(row(range(7)), row([*range(6), 9]))
