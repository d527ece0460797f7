import re
import shutil
from types import SimpleNamespace

import flt
import numpy as np
import scenelint
from scenelint.runner.commands.convert import convert
from scenelint.schema import limits
from scenelint.schema.images import Image
from support import QUAD, SAMPLES, UVS, assert_converts_faithfully, errors, rules, run
from support import scene_xml as xml

EVERY_PART_OF_A_PRIMITIVE = """\
<?xml version="1.0" encoding="UTF-8"?>
<Scene version="1">
  <Geometry>
    <Polygon name="a&#10;b" comment='"c"' two-sided="true">
      <ImageMappingFunction image="wall"/>
      <ImageMappingFunction image="wall" layer="2"/>
      <Colour r="1" g="0.5" b="-0" a="0.25"/>
      <BlendColour r="0" g="0" b="1"/>
      <Vertex x="0" y="-0" z="1e+22" uv="0 1" float-data="1 2.5">
        <TextureCoordinate s="0" t="-0" layer="1"/>
        <TextureCoordinate s="0.1" t="1"/>
        <Normal x="0" y="0" z="0"/>
        <Colour r="1" g="0.5" b="0"/>
        <MorphVertex x="1" y="2" z="3">
          <TextureCoordinate s="2" t="3"/>
        </MorphVertex>
      </Vertex>
      <Vertex x="NaN" y="INF" z="-INF" texture-coordinate-index="0" float-data="7"/>
      <TackPoint x="1" y="1" z="1">
        <TextureCoordinate s="1" t="1"/>
      </TackPoint>
      <Polygon>
        <Line/>
      </Polygon>
    </Polygon>
    <Point x="1" y="2" z="3" name="p">
      <Colour r="0" g="0" b="0"/>
      <TextureCoordinate s="0" t="0"/>
      <Normal x="0" y="0" z="1"/>
    </Point>
    <Geometry/>
    <Mesh>
      <MeshPart shape="triangle-fan">
        <Vertex x="1" y="0" z="0"/>
        <Vertex x="2" y="0" z="0"/>
      </MeshPart>
      <MeshPart shape="polygon">
        <Vertex x="3" y="0" z="0"/>
      </MeshPart>
    </Mesh>
    <Ellipse>
      <Location x="0" y="0" z="0"/>
      <Location x="1" y="0" z="0"/>
      <Location x="0" y="1" z="0"/>
    </Ellipse>
  </Geometry>
</Scene>
"""


def test_every_part_of_a_primitive_is_written_as_it_was_read(write, tmp_path):
    convert(scenelint.load(write(EVERY_PART_OF_A_PRIMITIVE, "in.xml")), tmp_path / "out.xml")
    assert (tmp_path / "out.xml").read_text() == EVERY_PART_OF_A_PRIMITIVE


def test_the_airfield_converts_to_a_clean_scene(tmp_path):
    source = shutil.copytree(SAMPLES / "airfield", tmp_path / "old")  # no relative path leads to another drive
    assert_converts_faithfully(source / "airfield.flt", tmp_path / "new" / "airfield.xml")
    assert rules(tmp_path / "new") == []


def test_paths_are_rebased_and_spelt_as_on_disk(write, tmp_path):
    source = write(flt.Database("D:\\WALL.RGB", "maps\\gone.rgb", "D:/gone.rgb").file())
    run("convert", source, "-o", tmp_path / "out" / "scene.xml")
    hrefs = [image.file.href for image in scenelint.load(tmp_path / "out" / "scene.xml").images.values()]
    assert hrefs == ["../wall.rgb", "../maps/gone.rgb", "D:/gone.rgb"]


def test_embedded_images_are_saved_beside_the_output_and_replace_nothing(write_xml, write, tmp_path):
    pixels = np.arange(24, dtype=np.uint8).reshape(2, 3, 4)
    image = Image(id="../logo", pixels=SimpleNamespace(read=lambda: pixels))
    scene = scenelint.load(write_xml(xml.geometry(xml.function("../logo"), xml.triangle(1))))
    neighbour = write(b"precious", "out/scene-___logo.png")
    convert(scene.model_copy(update={"images": {image.id: image}}), tmp_path / "out" / "scene.xml")
    saved = scenelint.load(tmp_path / "out" / "scene.xml").images[image.id]
    assert (saved.file.href, neighbour.read_bytes()) == ("scene-___logo-2.png", b"precious")
    assert saved.pixels.read().tolist() == pixels.tolist()


def test_names_stay_text(write, tmp_path):
    name = "<a href='x'>&\"\t\x1b"
    run("convert", write(flt.Database().file(flt.group(name))), "-o", tmp_path / "out.xml")
    assert scenelint.load(tmp_path / "out.xml").nodes[1].name == name.replace("\x1b", "␛")


def test_a_damaged_file_is_converted_as_far_as_it_goes_and_says_so(write, tmp_path):
    db = flt.Database("wall.rgb")
    result = run(
        "convert", write(db.file(db.face("a", QUAD, 0, UVS), db.face("b", QUAD))[:-60]), "-o", tmp_path / "o.xml"
    )
    assert (result.exit_code, "damaged-record" in result.stderr) == (1, True)
    assert (len(scenelint.load(tmp_path / "o.xml").primitives), errors(tmp_path / "o.xml")) == (1, [])


def test_an_input_is_never_overwritten(write_xml):
    source = write_xml()
    before = source.read_bytes()
    for command in ("convert", "check"):
        assert run(command, source, "-o", source).exit_code == 2
    assert source.read_bytes() == before


def test_a_failed_conversion_leaves_the_old_output(write, tmp_path):
    db = flt.Database()
    stack = db.face("p", QUAD)
    for _ in range(300):
        stack = db.face("p", QUAD) + flt.subfaces(stack)
    old = write("old", "out/scene.xml")
    result = run("convert", write(db.file(stack)), "-o", old)
    assert (result.exit_code, "limit-exceeded" in result.stderr) == (1, True)
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_the_deepest_subfaces_that_are_written_can_be_loaded(write, tmp_path):
    db = flt.Database("wall.rgb")

    def status(depth):
        stack = db.face("p", QUAD, 0, UVS)
        for _ in range(depth - 1):
            stack = db.face("p", QUAD) + flt.subfaces(stack)
        return run("convert", write(db.file(stack)), "-o", tmp_path / "out.xml").exit_code

    deepest = limits.XML_DEPTH - 4  # Scene and Geometry are above it; Vertex and TextureCoordinate below
    assert (status(deepest), status(deepest + 1)) == (0, 1)
    assert len(scenelint.load(tmp_path / "out.xml").primitives) == deepest


def test_corners_of_one_vertex_keep_their_own_coordinates(write, tmp_path):
    scene = scenelint.load(write(EVERY_PART_OF_A_PRIMITIVE, "in.xml"))
    corners = scene.primitives.corners
    count = len(corners.vertex)
    coordinates = np.zeros((count, 2))
    coordinates[3:6, 0] = 0.0, -0.0, 0.5  # the mesh's
    shared = {"vertex": np.zeros(count, int), "layers": np.ones(count, int), "coordinates": {0: coordinates}}
    primitives = scene.primitives.model_copy(update={"corners": corners.model_copy(update=shared)})
    convert(scene.model_copy(update={"primitives": primitives}), tmp_path / "out.xml")
    mesh = (tmp_path / "out.xml").read_text().partition("<Mesh>")[2]
    assert (re.findall(' s="(.*?)"', mesh), "Morph" in mesh) == (["0", "-0", "0.5"], False)
