import shutil
from types import SimpleNamespace

import flt
import numpy as np
import scenelint
from scenelint.runner.commands.convert import convert
from scenelint.schema.images import Image
from support import QUAD, SAMPLES, UVS, assert_converts_faithfully, errors, rules, run
from support import scene_xml as xml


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
