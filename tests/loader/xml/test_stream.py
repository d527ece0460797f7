"""What a file gives must not depend on where the stream cuts it."""

import pytest
import scenelint
from lxml import etree
from scenelint.loader.xml import stream
from support import ROOT, findings, outline, run
from support import scene_xml as xml

VERTEX = '<Vertex x="0" y="0" z="0"/>'


@pytest.fixture(params=[7, 100, 2**15], autouse=True)
def _chunks(request, monkeypatch):
    monkeypatch.setattr(stream, "_CHUNK_BYTES", request.param)


def scene(*lines):
    return "\n".join(['<Scene version="1">', *lines, "</Scene>"])


@pytest.mark.parametrize("name", ["everything", "pex", "transmittal"])
def test_the_stored_examples_load_as_in_one_piece(name, monkeypatch):
    path = ROOT / "tests" / "data" / f"{name}.xml"
    in_parts = outline(scenelint.load(path))
    monkeypatch.setattr(stream, "_CHUNK_BYTES", 2**30)
    assert in_parts == outline(scenelint.load(path))


def test_a_switch_that_comes_last_counts_the_primitives_before_it(write):
    text = scene(
        '<Geometry><Polygon name="a"><Polygon name="on a"/></Polygon>',
        '<Geometry name="inner"><Line name="b"/></Geometry>',
        '<Line name="c"/><Switch/></Geometry>',
    )
    loaded = scenelint.load(write(text, "scene.xml"))
    assert (loaded.nodes[0].children, [node.position for node in loaded.nodes]) == ((1, 2, 3), [2, 2, 3, 4])
    assert (loaded.primitives.names, loaded.primitives.node.tolist()) == (["a", "on a", "b", "c"], [1, 1, 2, 3])


def test_a_library_that_comes_last_defines_its_images(write):
    faces = (f'<Polygon name="{id}">\n<ImageMappingFunction image="{id}"/></Polygon>' for id in ("late", "gone"))
    library = '<ImageLibrary><Image id="late" href="a.png"/></ImageLibrary>'
    path = write(scene("<Geometry>", *faces, "</Geometry>", library), "scene.xml")
    assert [(each.node, each.line) for each in findings(path, select=["undefined-image"])] == [("gone", 6)]


def test_letter_case_is_corrected_in_primitives(write):
    mesh = f'<Mesh lit="FALSE"><MeshPart shape="Triangle-Fan">{VERTEX * 3}</MeshPart></Mesh>'
    (loaded,) = scenelint.load(write(scene(xml.geometry(mesh)), "scene.xml")).primitives
    assert (loaded.appearance.lit, [(shape.name, n) for shape, n in loaded.parts]) == (False, [("TRIANGLE_FAN", 3)])


@pytest.mark.parametrize(("text", "message"), [("oops", '"oops"'), ("\xa0", "other than whitespace")])
def test_text_between_children_is_reported_at_their_parent(text, message, write):
    (finding,) = findings(write(scene("<Geometry>", "<Line/>", text, "<Line/>" * 30, "</Geometry>").encode(), "a.xml"))
    assert (finding.rule, finding.line, message in finding.message) == ("invalid-xml", 2, True)


def test_a_mistake_on_every_line_is_counted(write):
    text = scene('<Geometry name="g"><Line name="l">', *[VERTEX.replace("z=", "w=")] * 50, "</Line></Geometry>")
    (finding,) = findings(write(text, "scene.xml"))
    assert (finding.count, [(x.node, x.line) for x in finding.locations]) == (50, [("g/l", n) for n in range(3, 23)])


@pytest.mark.parametrize(
    ("ending", "rule"), [("", "limit-exceeded"), ("<Geometri/>", "invalid-xml"), ("<Geometri/><", "unreadable-file")]
)
def test_a_graver_mistake_at_the_end_comes_before_a_limit(ending, rule, write):
    (finding,) = findings(write(scene(xml.geometry(xml.triangle(33)), "<Geometry/>" * 20, ending), "scene.xml"))
    assert finding.rule == rule


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_vertex_has_its_line_in_a_long_file(encoding, write):
    faulty = '<Vertex x="0" y="0" z="0">' + '<Normal x="0" y="0" z="1"/>\n' * 2 + "</Vertex>"
    text = scene("<!-- <Line>" + "\n" * 70_000 + "-->", "<Geometry><Line>", *[VERTEX] * 9, faulty, "</Line></Geometry>")
    (finding,) = findings(write(text.encode(encoding), "scene.xml"))
    assert (finding.message, finding.line) == ("<Vertex> has more than one <Normal>", 70_014)


def test_running_out_of_memory_is_named(write_xml, monkeypatch):
    def fail(self):
        raise etree.XMLSyntaxError("unknown error", etree.ErrorTypes.ERR_NO_MEMORY, 1, 1)

    monkeypatch.setattr(stream.Stream, "_feed", fail)
    monkeypatch.delenv("SCENELINT_DEBUG", raising=False)
    result = run("check", write_xml())
    assert (result.exit_code, "memory ran out\n" in result.stdout, "well formed" in result.stdout) == (2, True, False)
