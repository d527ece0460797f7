"""The family `images`. Each case has one fault, or comes close to one."""

import io
import struct
import zipfile

import flt
import numpy as np
import PIL.Image
import pytest
from scenelint.loader.images import reader as image_loader
from support import QUAD, UVS, findings, run, stf
from support import scene_xml as xml
from support.projects import found, settle

NOISE = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)


def picture(format="PNG", size=(32, 32), mode="RGB", **options):
    data = io.BytesIO()
    PIL.Image.fromarray(NOISE).resize(size).convert(mode).save(data, format, **options)
    return data.getvalue()


def run_length_sgi():
    """Two grey rows of four pixels, the first stored last."""
    tables = struct.pack(">4I", 531, 528, 3, 3)
    return struct.pack(">HBBHHHH", 474, 1, 1, 2, 4, 2, 1).ljust(512, b"\0") + tables + b"\4\1\0\4\2\0"


def dds(texel_bytes, levels=1, faces=0):
    """16 x 16 in DXT1, which takes 128 bytes."""
    head = struct.pack("<4s7I44x", b"DDS ", 124, 0x21007, 16, 16, 128, 0, levels)
    return head + struct.pack("<II4s20xII12x", 32, 4, b"DXT1", 0x1000, faces) + bytes(texel_bytes)


def model(*hrefs):
    db = flt.Database(*hrefs)
    return db.file(*(db.face("p", QUAD, index, UVS) for index in range(len(hrefs))))


def reported(path):
    return [each.rule for each in findings(path, select=["images", "files"])]


WHOLE = {
    "raw.rgb": picture("SGI"),
    "run-length.rgb": run_length_sgi(),
    "a.png": picture(),
    "a.jpg": picture("JPEG"),
    "progressive.jpg": picture("JPEG", progressive=True),
    "thumbnail.jpg": picture("JPEG", comment=b"\xff\xda\0\0\xff\xd9"),
    "raw.dds": picture("DDS"),
    "compressed.dds": dds(128),
    "mipmaps.dds": dds(128 + 32 + 8 + 2, levels=4),
    "cube.dds": dds(6 * 128, faces=0xFE00),
    "a.bmp": picture("BMP"),
    "indexed.bmp": picture("BMP", mode="P"),
    "a.tga": picture("TGA")[:-26],  # the footer is optional
    "indexed.tga": picture("TGA", mode="P")[:-26],
    "a.tif": picture("TIFF"),
    "big.tif": picture("TIFF", big_tiff=True),
}


@pytest.mark.parametrize("name", WHOLE)
def test_an_image_is_cut_off_only_if_some_is_missing(name, write):
    path, data = write(model(name)), WHOLE[name]
    for content in (data, data + bytes(100)):
        write(content, name)
        assert reported(path) == []
    for content in (data[:-1], data[: len(data) // 2]):
        write(content, name)
        assert reported(path) == ["cut-off-image"]


@pytest.mark.parametrize(
    ("name", "content", "kept"),
    [("a.tif", picture("TIFF", compression="tiff_lzw"), 1000), ("a.tga", picture("TGA", rle=True), 30)],
    ids=["directory at the end", "run-length"],
)
def test_compressed_images(name, content, kept, write):
    path = write(model(name))
    write(content, name)
    assert reported(path) == []
    write(content[:kept], name)
    assert reported(path) == ["cut-off-image"]


@pytest.mark.parametrize("name", WHOLE)
def test_a_garbled_header_never_stops_the_check(name, write):
    path, random = write(model(name)), np.random.default_rng(1)
    for _ in range(12):
        data = np.frombuffer(WHOLE[name], np.uint8).copy()
        data[random.integers(2, 128, 4)] = random.choice([0, 128, 255], 4)
        write(data.tobytes(), name)
        assert set(reported(path)) <= {
            *("cut-off-image", "corrupt-image", "unreadable-texture", "unknown-image-format"),
            *("oversized-image", "non-power-of-two-image"),
        }


def test_a_cut_off_image_fails_the_check_and_is_previewed_as_a_placeholder(write, write_xml, tmp_path):
    path = write_xml(xml.geometry(xml.function(), xml.triangle(1)))
    write(picture()[:-200], "wall.png")
    assert (run("check", path).exit_code, reported(path)) == (1, ["cut-off-image"])
    assert "a magenta checker is drawn" in run("preview", path, "-o", tmp_path / "out.png", "--size", 16).output


def test_images_in_an_archive(tmp_path):
    members = {"m.flt": model("a.png", "b.png", "c.jpg"), "a.png": picture(), "b.png": picture()}
    with zipfile.ZipFile(tmp_path / "m.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | {"c.jpg": picture("JPEG")[:-9]}).items():
            archive.writestr(name, content)
    assert sorted(reported(tmp_path / "m.zip")) == ["cut-off-image", "duplicate-image"]


@pytest.mark.parametrize(
    ("size", "expected"),
    [((8192, 1), []), ((1, 16384), ["oversized-image"]), ((32, 24), ["non-power-of-two-image"])],
)
def test_sizes(size, expected, write):
    write(picture(size=size), "a.png")
    assert reported(write(model("a.png"))) == expected


def test_the_largest_size_is_a_threshold_and_unused_images_do_not_count(write):
    write("[thresholds]\noversized-image.pixels = 16", "scenelint.toml"), write(picture(), "a.png")
    assert reported(write(model("a.png"))) == ["oversized-image"]
    assert reported(write(flt.Database("a.png").file())) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"b.bmp": picture("BMP")}, ["duplicate-image"]),
        ({"b.bmp": picture("BMP")[:-1] + b"\1"}, []),
        ({"b.bmp": picture("BMP"), "b.bmp.attr": flt.attr(32, 32, wrap=1)}, []),
    ],
    ids=["identical", "last byte differs", "clamped copy"],
)
def test_duplicates(files, expected, write):
    for name, content in ({"a.bmp": picture("BMP")} | files).items():
        write(content, name)
    assert reported(write(model("a.bmp", "b.bmp", "./a.bmp"))) == expected


def test_only_look_alikes_are_hashed_and_each_once(write, tmp_path, monkeypatch):
    hashed, digest = [], image_loader.hashlib.file_digest
    monkeypatch.setattr(image_loader.hashlib, "file_digest", lambda *given: hashed.append(1) or digest(*given))
    write(picture(), "a.png"), write(picture(), "b.png")
    write(model("a.png", "b.png", "wall.png"), "one.flt"), write(model("b.png", "a.png"), "two.flt")
    assert (reported(tmp_path), len(hashed)) == (["duplicate-image"] * 2, 2)


@pytest.mark.usefixtures("in_project")
def test_the_cache_sees_a_copy_change(write, tmp_path):
    write(picture("BMP"), "a.bmp"), write(picture("BMP"), "b.bmp"), write(model("a.bmp", "b.bmp")), settle(tmp_path)
    assert found("--select", "images") == [("model.flt", "duplicate-image")]
    write(picture("BMP")[:-1] + b"\1", "b.bmp"), settle(tmp_path)
    assert found("--select", "images") == []


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ({}, ["duplicate-image"]),
        ({"texels": bytes(12)}, []),
        ({"texels": bytes(9), "size": (3, 1, 1)}, ["non-power-of-two-image"]),
        ({"texels": bytes(3), "size": (3, 1, 1), "signature": 6, "bits": {5: 8}}, []),
    ],
    ids=["identical", "other texels", "three wide", "heights"],
)
def test_embedded_images(other, expected, tmp_path):
    polygons = (stf.polygon(stf.function(each), count=1) for each in (stf.image(), stf.image(name="b", **other)))
    assert reported(stf.save(tmp_path, stf.world(*polygons))) == expected


@pytest.mark.parametrize(
    ("content", "rule", "words"),
    [
        (flt.attr(4, 2, wrap=4, environment=4), None, ""),
        (flt.attr(4, 2)[:60], None, ""),
        (flt.attr(0, 0), None, ""),
        (flt.attr(8, 2), "attr-size-mismatch", "says 8 x 2"),
        (flt.attr(8, 2, wrap=5), "invalid-attr-file", "unknown wrap (5)"),
        (flt.attr(4, 2, environment=2 << 24), "invalid-attr-file", "byte order"),
        (flt.attr(4, 2)[:30], "invalid-attr-file", "too few bytes"),
        (b"version https://git-lfs.github.com/spec/v1\n" + bytes(80), "invalid-attr-file", "Git LFS"),
    ],
    ids=["greatest values", "revision 11", "size unset", "other size", "bad wrap", "swapped", "short", "pointer"],
)
def test_attr_files(content, rule, words, write):
    write(content, "wall.rgb.attr")
    seen = findings(write(model("wall.rgb")), select=["images"])
    assert [(each.rule, words in each.message) for each in seen] == ([(rule, True)] if rule else [])
