"""`info` and `preview` on a folder, and `check --statistics`."""

import json
import os

import pytest
from lxml import etree
from PIL import Image
from support import SAMPLES, info, run
from support.projects import INHERIT_ALL, referring, textured, unmapped
from support.scene_xml import element, geometry, triangle

pytestmark = pytest.mark.usefixtures("in_project")


@pytest.fixture
def store(write, write_xml, texture, tmp_path):
    """wall.rgb is 4 x 2 and big.png 16 x 16, both with three channels."""
    Image.new("RGB", (16, 16)).save(tmp_path / "big.png")
    write(texture, "maps/orphan.rgb"), write(texture, "listed.rgb")
    write(textured("big.png", "listed.rgb"), "a.flt"), write(textured("maps\\GONE.rgb"), "b.flt")
    write(textured(), "parts/child.flt")
    write(referring("parts/child.flt", textures=["wall.rgb"], flags=INHERIT_ALL), "top.flt")
    fine = geometry(element("LevelOfDetail", far=9), triangle(0) * 3)
    model = element("Model", fine, geometry(element("LevelOfDetail", near=9), triangle(0)), id="m")
    write_xml(element("ModelLibrary", model), element("Instance", model="m") * 2, geometry(triangle(0)))


@pytest.mark.usefixtures("store")
def test_totals_and_the_heaviest():
    assert info(".", "--top", 1) == {
        "files": 5,
        "formats": {"openflight": 4, "xml": 1},
        "triangles_by_lod": [2 + 2 + 2 + 7, 2 + 2 + 2 + 3],
        "textures": 2,
        "texture_bytes": 16 * 16 * 4 + 4 * 2 * 4,
        "most_triangles": [{"file": "scene.xml", "triangles_by_lod": [7, 3], "textures": 0, "texture_bytes": 0}],
        "most_texture_bytes": [{"file": "a.flt", "triangles_by_lod": [2], "textures": 1, "texture_bytes": 1024}],
        "unused_images": ["listed.rgb", "maps/orphan.rgb", "wall.png"],
        "incomplete": [],
    }
    text = run("info", ".").stdout
    assert all(part in text for part in ("13 / 9", "1.0 KiB  a.flt", "Images that nothing uses (3)"))


@pytest.mark.usefixtures("store")
@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("wall.rgb", [("parts/child.flt", "texture"), ("top.flt", "texture")]),
        ("listed.rgb", [("a.flt", "unused texture")]),
        ("parts/child.flt", [("top.flt", "external")]),
        ("gone.rgb", [("b.flt", "texture")]),
        ("maps/orphan.rgb", []),
    ],
)
def test_who_refers_to_a_file(file, expected):
    assert [(each["file"], each["as"]) for each in info(".", "--refers-to", file)["referrers"]] == expected
    assert len(run("info", ".", "--refers-to", file).stdout.splitlines()) == len(expected) + 1


def test_an_inventory_says_what_it_could_not_read(write):
    write(b"junk")
    result = run("info", ".")
    assert (result.exit_code, "not read whole (1)\n  model.flt" in result.stdout) == (1, True)
    assert run("info", ".", "--tree").exit_code == run("info", "model.flt", "--top", 1).exit_code == 2


def test_statistics(write):
    write(unmapped("a", "b"), "a.flt"), write(unmapped("a"), "b.flt"), write(textured("WALL.rgb"), "c.flt")
    flags = ["--statistics", "--select", "mapping,files"]
    assert json.loads(run("check", *flags, "--format", "json").stdout) == [
        {"rule": "texture-coordinate-count", "severity": "error", "findings": 2, "files": 2, "places": 3},
        {"rule": "path-case", "severity": "warning", "findings": 1, "files": 1, "places": 1},
    ]
    result = run("check", *flags)
    assert (result.exit_code, result.stdout.splitlines()[1].split()[:4]) == (1, ["2", "2", "3", "error"])
    assert run("check", "--statistics", "--format", "sarif").exit_code == 2


@pytest.mark.usefixtures("store")
def test_a_gallery_as_a_folder(write, tmp_path):
    markup = "&lt;b.flt" if os.name == "nt" else "<b>.flt"  # Windows allows no < in a name
    write(b"junk", markup)
    assert run("preview", ".", "-o", "out", "--size", 40).exit_code == 0
    cards = {
        card.findtext(".//b"): card for card in etree.HTML((tmp_path / "out/index.html").read_text()).iter("figure")
    }
    assert list(cards) == [markup, "a.flt", "b.flt", "child.flt", "scene.xml", "top.flt"]
    assert cards[markup].findtext(".//i").startswith("No picture: this is not an OpenFlight file")
    assert ("GONE.rgb" in cards["b.flt"].findtext(".//i"), cards["child.flt"].find(".//i")) == (True, None)
    with Image.open(tmp_path / "out" / cards["a.flt"].find("img").get("src")) as thumbnail:
        assert thumbnail.size == (40, 40)
    assert run("preview", ".", "-o", "out", "--size", 8).exit_code == 0
    write("mine", "site/index.html")
    assert run("preview", ".", "-o", "site").exit_code == run("preview", ".", "-o", "a.png").exit_code == 2


def test_a_gallery_as_one_page_with_findings(tmp_path):
    run("preview", SAMPLES / "broken", "-o", "all.html", "--size", 40, "--highlight", "--select", "path-case")
    page = etree.HTML((tmp_path / "all.html").read_text())
    assert {image.get("src")[:16] for image in page.iter("img")} == {"data:image/jpeg;"}
    assert "1 warning" in [span.text for span in page.iter("span")]
