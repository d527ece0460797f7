"""A scan must find all that loading the file finds."""

import flt
import pytest
import scenelint
from scenelint.loader.openflight.scan import _CHUNK_BYTES
from scenelint.loader.scan import FileScan, scan_file
from support import CORPUS, QUAD, SAMPLES, need_corpus
from support.projects import INHERIT_ALL, referring
from support.scene_xml import element


def assert_scan_agrees(path):
    scan, scene = scan_file(path), scenelint.load(path)
    assert {*scan.externals} == {(each.file.href, each.node, each.inherits) for each in scene.externals.values()}
    assert {*scan.images} >= {image.file.href for image in scene.images.values() if image.file}
    assert scan.units == scene.units


def test_real_files():
    need_corpus()
    paths = [*(CORPUS / "public").rglob("*.flt"), *(SAMPLES / "xml").glob("*.xml")]
    assert len(paths) > 50
    for path in paths:
        assert_scan_agrees(path)


@pytest.mark.parametrize("shift", [-210, -100, -5, -4, -3, -2, -1, 0, 1])
def test_a_reference_at_the_border_of_two_chunks(shift, write):
    db, reference = flt.Database(), flt.external("child.flt")
    gap = _CHUNK_BYTES + shift - db.file(reference).index(reference)
    padding = [flt.record(9999, length) for length in (60_000, 60_000, gap - 120_000)]
    data = db.file(*padding, reference)
    assert data.index(reference) == _CHUNK_BYTES + shift
    assert [each.href for each in scan_file(write(data)).externals] == ["child.flt"]


@pytest.mark.parametrize(
    ("length", "href"), [(216, "c"), (208, "child"), (220, "child.flt"), (1020, "c.ive"), (20, "c.flt")]
)
def test_references_of_unusual_length_or_name(length, href, write):
    assert_scan_agrees(write(flt.Database().file(flt.record(63, length, path=(4, "16s", href)))))


def test_what_only_looks_like_a_reference_is_none(write):
    comment = flt.with_body(31, flt.external("child.flt"))
    assert scan_file(write(flt.Database("wall.rgb").file(comment))) == FileScan("metres", ("wall.rgb",))


def test_a_palettes_digest_goes_by_its_entries_and_not_by_their_place(write):
    def digest(*textures, before=b""):
        db = flt.Database(*textures)
        db.palettes.insert(0, before)
        return scan_file(write(db.file(flt.external("child.flt", INHERIT_ALL)))).palettes["images"]

    assert digest("a.rgb") == digest("a.rgb", before=flt.record(9999, 8)) != digest("a.rgb", "b.rgb")
    assert scan_file(write(referring("child.flt", textures=["a.rgb"]))).palettes == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("last", ["", element("External", href="b.flt", node="door", inherits="images colours")])
def test_xml_whose_library_comes_late(encoding, last, write):
    groups = [element("Geometry", name="g" * 100)] * 2000
    library = element("ImageLibrary", element("Image", id="wall", href="wäll.png"))
    scene = element("Scene", *groups, library, *groups, last, version=1, units="Feet")
    assert_scan_agrees(write(scene.encode(encoding), "scene.xml"))


def test_a_texture_palette_may_follow_the_vertices(write):
    db = flt.Database()
    face = db.face("p", QUAD)
    late = flt.record(64, 216, path=(4, "200s", "wall.rgb"))
    assert scan_file(write(db.head() + late + flt.children(face))).images == ("wall.rgb",)
