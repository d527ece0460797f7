"""Palette indices and the units of externals; and what the rules on images, nodes and palettes find in real files."""

import struct
from collections import Counter

import flt
import pytest
from support import CORPUS, QUAD, SAMPLES, findings, need_corpus
from support import scene_xml as xml
from support.projects import INHERIT_ALL, found
from support.scene_xml import element

MATERIAL, COLOUR, LIGHT = "undefined-material", "undefined-colour-index", "undefined-light-point-style"
DUPLICATE, UNITS = "duplicate-palette-index", "external-in-other-units"
RULES = {MATERIAL, COLOUR, LIGHT, DUPLICATE, UNITS}
BEYOND = 1024 * 128
VERTEX_COLOURS = {"light_mode": (48, "B", 1)}


def reported(path):
    return [(each.rule, each.count) for each in findings(path, select=RULES)]


def material(index, red=1.0):
    return flt.record(113, 84, index=(4, "i", index), diffuse=(36, "f", red))


def appearance(index, size=1.0):
    return flt.record(128, 412, index=(264, "i", index), size=(320, "f", size), texture=(408, "h", -1))


def texture(index, path):
    return flt.record(64, 216, path=(4, "200s", path), index=(204, "i", index))


def face(**changes):
    return lambda db: db.face("p", QUAD, **changes)


def indexed(index, flags=0x20000000, **changes):
    return face(flags=(44, "I", flags), indices=(68, "2i", index, -1), **changes)


def with_vertex(index, **changes):
    def make(db):
        odd = db.add_vertex(flt.record(68, 40, index=(36, "i", index)))
        corners = flt.vertex_list([odd, *map(db.vertex, QUAD[1:])])
        return flt.face_record("p", **changes) + flt.children(corners) + db.face("other", QUAD, **changes)

    return make


def mesh(index):
    pool = struct.pack(">II", 3, 0xC0000000) + b"".join(struct.pack(">3dI", *at, 255 << 24 | index) for at in QUAD[:3])
    strip = flt.with_body(86, struct.pack(">hHI3I", 1, 4, 3, 0, 1, 2))
    return lambda db: flt.face_record("m", mesh=True, **VERTEX_COLOURS) + flt.with_body(85, pool) + flt.children(strip)


def light(index):
    head = flt.named(130, 28, "lamp", appearance=(12, "i", index))
    return lambda db: head + flt.children(flt.vertex_list([db.vertex(QUAD[0])]))


def database(make, *palettes, colours=True, units=0):
    db = flt.Database(units=units)
    db.palettes += palettes
    db.colours = db.colours if colours else b""
    return db.file(make(db))


IN_OPENFLIGHT = {
    "material": (database(face(material=(30, "h", 2)), material(2)), None),
    "no such material": (database(face(material=(30, "h", 0)), material(2)), MATERIAL),
    "material never set": (database(face(material=(30, "h", 0))), None),
    "material of a hidden face": (database(face(material=(30, "h", 2), flags=(44, "I", 0x34000000))), None),
    "last colour": (database(indexed(BEYOND - 1)), None),
    "no colour": (database(indexed(-1)), None),
    "no such colour": (database(indexed(BEYOND)), COLOUR),
    "no colour palette": (database(indexed(127), colours=False), COLOUR),
    "colour never set": (database(indexed(0), colours=False), None),
    "junk beside a packed colour": (database(indexed(BEYOND, flags=0x30000000)), None),
    "junk under vertex colours": (database(indexed(BEYOND, **VERTEX_COLOURS)), None),
    "no such vertex colour": (database(with_vertex(BEYOND, **VERTEX_COLOURS)), COLOUR),
    "junk in a vertex of a plain face": (database(with_vertex(BEYOND)), None),
    "no such colour in a mesh": (database(mesh(BEYOND)), COLOUR),
    "no colour in a mesh": (database(mesh(0xFFFFFF)), None),
    "appearance": (database(light(3), appearance(3)), None),
    "no such appearance": (database(light(4), appearance(3)), LIGHT),
    "two textures": (database(face(), texture(0, "wall.rgb"), texture(0, "wall.png")), DUPLICATE),
    "two materials": (database(face(), material(1), material(1, red=0.5)), DUPLICATE),
    "two appearances": (database(face(), appearance(1), appearance(1, size=2)), DUPLICATE),
    "entries repeated": (database(face(), *[material(1), texture(1, "wall.rgb"), appearance(1)] * 2), None),
}


@pytest.mark.parametrize(("content", "rule"), IN_OPENFLIGHT.values(), ids=IN_OPENFLIGHT)
def test_in_openflight(content, rule, write):
    assert reported(write(content)) == ([(rule, 1)] if rule else [])


@pytest.mark.usefixtures("in_project")
@pytest.mark.parametrize(
    ("child", "rule"), [(face(material=(30, "h", 2)), MATERIAL), (indexed(127), COLOUR), (light(3), LIGHT)]
)
def test_a_child_given_alone_takes_the_entry_from_its_parent(child, rule, write):
    write(database(child, colours=False), "child.flt")
    assert found("child.flt") == [("child.flt", rule)]
    write(database(lambda db: flt.external("child.flt", INHERIT_ALL), material(2), appearance(3)))
    assert found("child.flt") == []


def test_a_parent_with_lights_but_no_palette_leaves_the_child_its_own(write):
    write(database(light(3), appearance(3)), "child.flt")
    lamp = face(draw_type=(18, "B", 9))
    assert reported(write(database(lambda db: lamp(db) + flt.external("child.flt", INHERIT_ALL)))) == []


def test_in_xml(write_xml):
    library = element("MaterialLibrary", element("Material", id="steel"))
    path = write_xml(library, xml.geometry(xml.triangle(0, material="steal"), material="steal"))
    assert [(each.count, each.help) for each in findings(path, select=RULES)] == [(2, 'did you mean "steel"?')]
    assert reported(write_xml(library, xml.geometry(material="steel", light_point_style="red"))) == [(LIGHT, 1)]


def test_externals_in_other_units_fold_by_their_units(write, write_xml):
    for name, units in {"a.flt": 4, "b.flt": 4, "c.flt": 0}.items():
        write(database(face(), units=units), name)
    write(b"", "empty.flt")
    references = b"".join(map(flt.external, ["a.flt", "b.flt", "c.flt", "empty.flt"]))
    assert sorted(reported(write(flt.Database().file(references)))) == [(UNITS, 2), ("unreadable-file", 1)]
    assert reported(write_xml(element("External", href="a.flt"))) == []


def by_default(folder):
    chosen = {each.rule for each in findings(folder, select=["images", "nodes", "levels-of-detail", "budgets", *RULES])}
    return Counter((each.rule, each.file.rpartition("/")[2]) for each in findings(folder) if each.rule in chosen)


def test_real_files():
    need_corpus()
    assert by_default(CORPUS / "public") == {
        ("invalid-attr-file", "handL.flt"): 1,
        ("invalid-attr-file", "handR.flt"): 1,
        # A copy in text mode turned each byte 13 into 10.
        (DUPLICATE, "head.flt"): 2,
        (DUPLICATE, "wand.flt"): 3,
    }
    for folder in (CORPUS / "osg-written", CORPUS.parent / "stf" / "sdk", SAMPLES / "airfield", SAMPLES / "xml"):
        assert not by_default(folder)
