"""The values of materials."""

import math

import flt
import pytest
from support import QUAD, findings, rules
from support.projects import INHERIT_ALL
from support.scene_xml import element, geometry, triangle

RULE = "material-out-of-range"
UP = [(0, 0, 1)] * 4
EXTENDED = flt.record(135, 28, index=(4, "i", 1))


def material(offset=72, value=128):
    return flt.record(113, 84, index=(4, "i", 1), ones=(24, "14f", *[1] * 14), changed=(offset, "f", value))


def model(*palettes, index=1, **changes):
    db = flt.Database()
    db.palettes += palettes
    return db.file(db.face("p", QUAD, normals=UP, material=(30, "h", index), **changes))


@pytest.mark.parametrize("value", [-1, 129, math.nan, math.inf])
@pytest.mark.parametrize("offset", range(24, 80, 4))
def test_every_field(offset, value, write):
    assert rules(write(model(material(offset, value)))) == [RULE]


@pytest.mark.parametrize(("offset", "value"), [(72, 128), (72, 0), (36, 0), (36, 1.000001), (76, 0)])
def test_the_ends_of_a_range_are_sound(offset, value, write):
    assert rules(write(model(material(offset, value)))) == []


def test_the_message_gives_the_value_and_the_range(write):
    (finding,) = findings(write(model(material(36, 1.5))))
    assert finding.message == "material 1 has a diffuse colour of 1.5 1 1, which is out of range"
    assert finding.help == "use 0 to 1"


@pytest.mark.parametrize("value", [0.5, -1, math.nan])
@pytest.mark.parametrize(
    ("opcode", "offset"), [(136, 4), (137, 8), (138, 4), (138, 16), (139, 12), (140, 4), (141, 4), (145, 4), (147, 8)]
)
def test_the_parts_of_an_extended_material(opcode, offset, value, write):
    part = flt.record(opcode, 52, value=(offset, "f", value))
    assert len(findings(write(model(EXTENDED, part)), select=[RULE])) == (value != 0.5)


def test_the_old_table(write):
    table = flt.record(66, 11780, shininess=(4 + 184 + 48, "f", 500))
    assert (rules(write(model(table))), rules(write(model(table, index=2)))) == ([RULE], [])


def test_a_material_that_is_not_drawn_is_not_judged(write):
    assert rules(write(model(material(72, -1), index=-1))) == []
    assert findings(write(model(material(72, -1), flags=(44, "I", 0x34000000))), select=[RULE]) == []


@pytest.mark.parametrize("given", ["parent.flt", "child.flt"])
def test_only_the_palette_in_force_counts(given, write, tmp_path):
    db = flt.Database()
    db.palettes.append(material())
    write(db.file(flt.external("child.flt", INHERIT_ALL)), "parent.flt"), write(model(material(72, -1)), "child.flt")
    assert rules(tmp_path / given) == []


def test_an_inherited_material_is_reported_where_it_is_used(write):
    db = flt.Database()
    db.palettes.append(material(76, 2))
    write(model(), "child.flt")
    (finding,) = findings(write(db.file(flt.external("child.flt", INHERIT_ALL)), "parent.flt"))
    assert finding.message == "material 1, inherited from parent.flt, has an alpha of 2, which is out of range"


@pytest.mark.parametrize("fields", [{"diffuse": "NaN 0 0"}, {"emissive": "255 0 0"}, {"shininess": -1}, {"alpha": 2}])
def test_scene_xml(fields, write_xml):
    library = element("MaterialLibrary", element("Material", id="steel", **fields))
    for content in geometry(triangle(0), material="steel"), geometry(triangle(0, material="steel")):
        assert len(findings(write_xml(library, content), select=[RULE])) == 1
