import pytest
import scenelint
from lxml import etree
from scenelint.loader.xml.vocabulary import vocabulary
from scenelint.schema import limits
from support import ALLOWS_ONE_MORE_LEVEL, ROOT, assert_converts_faithfully, findings, info, outline, rules
from support import scene_xml as xml

EVERYTHING = (ROOT / "tests" / "data" / "everything.xml").read_text()
PEX = (ROOT / "tests" / "data" / "pex.xml").read_text()
TRANSMITTAL = (ROOT / "tests" / "data" / "transmittal.xml").read_text()
TOO_DEEP = limits.XML_DEPTH + 1 if ALLOWS_ONE_MORE_LEVEL else limits.XML_DEPTH
GOOD = xml.scene(xml.geometry(xml.function(), xml.function("anchored", domain="OTW"), xml.triangle(2, name="façade")))


@pytest.fixture
def everything(write):
    write('<Scene version="1"><Geometry name="door"/></Scene>', "annex.xml")
    return write(EVERYTHING, "scene.xml")


def test_the_stored_examples_have_every_element_and_attribute():
    examples = (EVERYTHING, PEX, TRANSMITTAL)
    elements = [each for text in examples for each in etree.fromstring(text.encode()).iter(etree.Element)]
    assert {element.tag for element in elements} == set(vocabulary())
    attributes = {name for kind in vocabulary().values() for name in kind.attributes}
    assert attributes - {name for element in elements for name in element.attrib} == {"projection"}


@pytest.mark.parametrize("text", [EVERYTHING, PEX, TRANSMITTAL], ids=["core", "PEX", "STF"])
def test_everything_loads_and_converts_without_loss(text, everything, tmp_path):
    everything.write_text(text)
    assert rules(everything) == ["missing-normal"] * (text is EVERYTHING)  # its wall has only one
    assert_converts_faithfully(everything, tmp_path / "out" / "again.xml")
    schema = etree.XMLSchema(file=str(ROOT / "schema" / "scene.xsd"))
    schema.assertValid(etree.parse(tmp_path / "out" / "again.xml"))


def test_values_arrive_in_the_model(everything):
    scene = scenelint.load(everything)
    wall = next(each for each in scene.primitives if each.name == "wall")
    base, detail = wall.appearance.functions
    assert (base.method, base.wrap_s, base.wrap_t, base.intensity, base.gain) == ("blend", "clamp", "mirror", 0.5, 0.1)
    assert (detail.projection, detail.method, detail.wrap_s, detail.intensity) == ("planar", "modulate", "repeat", 1)
    assert (detail.layer, detail.detail, detail.domain) == (3, True, ("NVG",))
    assert (wall.vertices[0].table_index, wall.vertices[0].normal, wall.appearance.colour.a) == (1, (0, 0, 1), 0.4)
    assert (wall.vertices[2].morph.location, wall.tack_points[0].coordinates[0].s) == ((1, 1, 2), 0.7)
    assert scene.nodes[scene.roots[0]].comment == "two\nlines & <markup>"
    # The sign is stretched to x = 2, turned to y = 2, moved to x = 10 and lifted by 1.
    facts = info(everything)
    assert (facts["triangles"], facts["max"]) == (3, pytest.approx([10, 2, 2]))


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + GOOD.replace("\n", "\r\n").encode(),
        ('<?xml version="1.0" encoding="UTF-16"?>' + GOOD).encode("utf-16"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>' + GOOD).encode("latin-1"),
        "<!DOCTYPE Scene>" + GOOD.replace("\n", "<!-- remark --><?tool hint?>"),
        GOOD.replace('s="0.25"', 's=" 2.5E-1 "')
        .replace('image="plain"', 'image=" plain "')
        .replace('"planar"', '"planar "'),
        GOOD.replace('"planar"', '"PLANAR"').replace("OTW", "otw"),
        GOOD.replace('t="0.5"/>', 't="0.5">\n</TextureCoordinate>'),
        GOOD.replace(
            "<Scene", '<Scene xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="a"'
        ),
    ],
    ids=["BOM and CRLF", "UTF-16", "Latin-1", "comments", "spaces", "letter case", "end tags", "schema hint"],
)
def test_a_file_as_people_save_it(data, write, tmp_path):
    assert outline(scenelint.load(write(data, "saved.xml"))) == outline(scenelint.load(write(GOOD, "clean.xml")))
    assert scenelint.check(tmp_path).summary.files == 2


@pytest.mark.parametrize(
    ("old", "new", "message", "help"),
    [
        ("TextureCoordinate", "TextureCordinate", "<TextureCordinate>", '"TextureCoordinate"'),
        ("ImageMappingFunction", "imagemappingfunction", "<imagemappingfunction>", '"ImageMappingFunction"'),
        (
            "<ImageLibrary>",
            '<Vertex x="0" y="0" z="0"/><ImageLibrary>',
            "<Vertex> cannot stand inside <Scene>",
            "<Polygon>",
        ),
        ("projection=", "projektion=", '"projektion"', '"projection"'),
        (' s="0.25"', ' u="0.25"', '"u"', '"s"'),
        (' s="0.25"', "", 'lacks the attribute "s"', "add"),
        (' version="1"', "", 'lacks the attribute "version"', 'version="1"'),
        ('"planar"', '"sperical"', '"sperical"', '"spherical"'),
        ('"OTW"', '"OTW Termal"', "Termal", '"Thermal"'),
        ('"0.25"', '"0,25"', '"0,25"', "decimal point"),
        ('"0.25"', '"1e"', '"1e"', "number"),
        ('"0.25"', '""', 's=""', "number"),
        ('domain="OTW"', 'layer="32"', 'layer="32"', "0 to 31"),
        ('domain="OTW"', 'layer="0"', "layer 0", "own layer"),
        ('domain="OTW"', 'detail="yes"', '"yes"', "true"),
        ('name="g"', 'direction="1 2"', "2 numbers", "give 3"),
        ('name="g">', 'name="g">oops', '"oops"', "attributes"),
        ('name="g">', 'name="g"><Transform/><Transform/>', "more than one <Transform>", "keep one"),
        ('id="anchored"', 'id="plain"', '"plain"', "own id"),
        ("<ImageAnchor>", '<ImageAnchor><Location x="0" y="0" z="0"/>', "4 <Location>", "exactly 3"),
        ("<Vertex ", '<Vertex texture-coordinate-index="1" ', "both", "keep one"),
    ],
)
def test_a_mistake_is_named_with_its_line(old, new, message, help, write):
    (finding,) = findings(write(GOOD.replace(old, new), "scene.xml"))
    assert (finding.rule, finding.line) == ("invalid-xml", GOOD[: GOOD.index(old)].count("\n") + 1)
    assert message in finding.message
    assert help in finding.help


def test_lines_are_exact_in_long_files(write):
    padded = GOOD.replace("<Geometry", "<Geometry/>\n" * 70_000 + "<Geometry")
    for marker, text in (
        ("<Polygon", padded.replace(xml.function(), "")),
        ("colour=", padded.replace("<Polygon", '<Polygon colour=""')),
    ):
        (finding,) = findings(write(text, "scene.xml"), ignore=["unused-texture"])
        assert finding.line == text[: text.index(marker)].count("\n") + 1


@pytest.mark.parametrize(
    ("text", "rule", "message"),
    [
        (GOOD[:-30], "unreadable-file", "not well formed"),
        (GOOD + "<Scene/>", "unreadable-file", "not well formed"),
        (GOOD.encode("latin-1"), "unreadable-file", "encoding"),
        ("  \n", "unreadable-file", "not well formed"),
        ("<project/>", "unreadable-file", "<project>"),
        ('<Scene version="2"><New/></Scene>', "unreadable-file", "version 2"),
        (xml.scene("<Geometry>" * TOO_DEEP, "</Geometry>" * TOO_DEEP), "limit-exceeded", "256"),
        (xml.scene(xml.geometry(xml.triangle(limits.LAYERS + 1))), "limit-exceeded", "layer 32"),
    ],
    ids=["cut", "two roots", "wrong encoding", "blank", "other XML", "newer", "deep", "layers"],
)
def test_a_file_that_gives_no_scene(text, rule, message, write):
    path = write(text, "scene.xml")
    (finding,) = findings(path)
    assert (finding.rule, message in finding.message, finding.line > 0) == (rule, True, True)
    with pytest.raises(scenelint.LoadError, match=message):
        scenelint.load(path)


def test_nesting_up_to_the_limit_loads(write_xml):
    depth = limits.XML_DEPTH - 1
    assert len(scenelint.load(write_xml("<Geometry>" * depth, "</Geometry>" * depth)).nodes) == depth


def test_external_entities_and_dtds_are_never_read(write):
    private = write('<!ENTITY name "LEAKED">', "private.txt")
    entity = f'<!DOCTYPE Scene [<!ENTITY e SYSTEM "{private.as_uri()}">]><Scene version="1">&e;</Scene>'
    body = '<Scene version="1"><Geometry name="&name;"><X/></Geometry></Scene>'
    dtd = f'<!DOCTYPE Scene SYSTEM "{private.as_uri()}">{body}'
    for text in (entity, dtd):
        report = scenelint.check(write(text, "scene.xml"))
        assert report.summary.errors == 1
        assert "LEAKED" not in report.model_dump_json()


def test_undefined_models_and_nodes_and_cycles(write_xml):
    library = xml.element("ModelLibrary", xml.element("Model", xml.element("Instance", model="m"), id="m"))
    loop = xml.geometry(xml.geometry(xml.element("Use", ref="top")), id="top")
    path = write_xml(library, loop, xml.element("Instance", model="gone"), xml.element("Use", ref="gone"))
    assert rules(path, severity="error") == ["hierarchy-cycle"] * 2 + ["undefined-instance"] * 2
    assert info(path)["triangles"] == 0


def test_shared_nodes_with_too_many_contexts_are_refused(write_xml, monkeypatch):
    monkeypatch.setattr(limits, "REVISITED_NODES", 1000)
    table = xml.element("TextureCoordinateTable")
    levels = [xml.geometry(xml.geometry(table, xml.element("Use", ref=f"n{n + 1}")) * 2, id=f"n{n}") for n in range(40)]
    path = write_xml(xml.element("NodeLibrary", *levels, xml.geometry(id="n40")), xml.element("Use", ref="n0"))
    assert rules(path) == ["limit-exceeded", "unused-texture"]  # rules that do not meet the limit still run


def test_a_file_past_the_size_limit_is_refused_unread(write_xml, monkeypatch):
    monkeypatch.setattr(limits, "XML_BYTES", 10)
    assert rules(write_xml()) == ["limit-exceeded"]
