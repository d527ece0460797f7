"""Finding image files, and reading their headers, `.attr` files and pixels."""

import io
import os
import struct
import zlib

import flt
import numpy as np
import pytest
import scenelint
from PIL import Image
from support import QUAD, UVS, findings, rules

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"


@pytest.fixture
def using(write):
    def using(*hrefs, name="model.flt"):
        db = flt.Database(*hrefs)
        faces = (db.face("p", [(x, y, index) for x, y, _ in QUAD], index, UVS) for index in range(len(hrefs)))
        return write(db.file(*faces), name)

    return using


def image_of(path):
    return scenelint.load(path).images["0"]


@pytest.mark.parametrize(
    ("href", "on_disk", "expected"),
    [
        ("maps/a.rgb", "db/maps/a.rgb", []),
        ("../maps/a b.rgb", "maps/a b.rgb", []),
        ("./maps//a.rgb ", "db/maps/a.rgb", ["padded-path"]),
        ("maps\\a.rgb", "db/maps/a.rgb", ["backslash-path"]),
        ("MAPS/A.rgb", "db/maps/a.RGB", ["path-case"]),
        ("C:\\Work\\a.rgb", "db/a.rgb", ["absolute-path"]),
        ("c:/Work/A.RGB", "db/a.rgb", ["absolute-path", "path-case"]),
        ("/usr/people/a.rgb", "db/a.rgb", ["absolute-path"]),
        ("\\\\server\\share\\a.rgb", "db/a.rgb", ["absolute-path"]),
        ("old/a.rgb", "db/a.rgb", ["misplaced-file"]),
        ("café.rgb", "db/café.rgb", []),
        ("café.rgb", "db/cafe\u0301.rgb", []),
        ("道路.rgb".encode(), "db/道路.rgb", []),
        ("D:/a.rgb", "db/maps/a.rgb", ["missing-texture"]),
        ("a.rgb", "a.rgb", ["missing-texture"]),
        ("maps", "db/maps/a.rgb", ["missing-texture"]),
        ("", "db/a.rgb", ["missing-texture"]),
    ],
)
def test_how_a_path_resolves(href, on_disk, expected, using, write, texture, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a.rgb in the working directory must not count
    write(texture, on_disk)
    assert rules(using(href, name="db/model.flt")) == expected


def test_an_absolute_path_that_exists_is_used_and_still_warned_of(using, tmp_path):
    path = using(str(tmp_path / "wall.rgb"), name="db/model.flt")
    assert (image_of(path).file.path, rules(path)) == (tmp_path / "wall.rgb", ["absolute-path"])


def test_paths_into_one_folder_fold_into_one_warning(using):
    assert [finding.count for finding in findings(using("D:/maps/wall.rgb", "D:/maps/wall.png"))] == [2]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_never_opened(using, tmp_path):
    os.mkfifo(tmp_path / "pipe.rgb"), os.mkfifo(tmp_path / "pipe.flt")
    assert rules(using("pipe.rgb"), tmp_path) == ["missing-texture", "unreadable-file"]


def test_a_missing_texture_that_nothing_uses_is_only_a_note(write):
    (finding,) = findings(write(flt.Database("D:\\gone.rgb", "wall.rgb").file(flt.group("g"))))
    assert (finding.rule, finding.severity, finding.count) == ("unused-texture", "note", 2)
    assert "gone.rgb" in finding.message


def sgi(planes, dimension):
    channels, height, width = np.shape(planes)
    return (
        struct.pack(">HBBHHHH", 474, 0, 1, dimension, width, height, channels).ljust(512, b"\0")
        + np.uint8(planes).tobytes()
    )


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_sgi_images_go_by_their_channel_count(channels, dimension, using, write):
    planes = np.arange(channels * 6).reshape(channels, 2, 3)
    write(sgi(planes, dimension), "a.rgb")
    image = image_of(using("a.rgb"))
    assert (image.header.width, image.header.height, image.header.channels) == (3, 2, channels)
    assert image.pixels.read().tolist() == planes.transpose(1, 2, 0).tolist()


@pytest.mark.parametrize("suffix", ["png", "bmp", "tga", "tif", "dds"])
def test_other_formats_come_bottom_row_first(suffix, using, tmp_path):
    Image.fromarray(np.uint8([[(255, 0, 0)], [(0, 0, 255)]])).save(tmp_path / f"a.{suffix}")
    assert image_of(using(f"a.{suffix}")).pixels.read().tolist() == [[[0, 0, 255]], [[255, 0, 0]]]


def test_check_reads_only_the_header_even_of_a_huge_image(using, write):
    small = io.BytesIO()
    Image.new("RGB", (1, 1)).save(small, "PNG")
    header = b"IHDR" + struct.pack(">II", 32768, 32768) + small.getvalue()[24:29]
    write(small.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + small.getvalue()[33:], "a.png")
    path = using("a.png")
    assert (rules(path), image_of(path).header.width) == (["oversized-image"], 32768)


@pytest.mark.parametrize(
    ("name", "content", "rule"),
    [
        ("a.rgb", b"", "unreadable-texture"),
        ("a.rgb", b"\x01\xda\x00\x01", "cut-off-image"),
        ("a.rgb", b"\x01\xda" + bytes(600), "unreadable-texture"),
        ("a.png", b"<html>Not found</html>", "unreadable-texture"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "cut-off-image"),
        ("a.png", LFS_POINTER, "lfs-pointer"),
        ("a.ktx", b"\xabKTX 20\xbb" + bytes(99), "unknown-image-format"),
        (
            "a.dds",
            b"DDS |\0\0\0" + bytes(68) + struct.pack("<II4s", 32, 4, b"ETC1") + bytes(99),
            "unknown-image-format",
        ),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else len(value),
)
def test_a_file_that_is_no_image(name, content, rule, using, write):
    write(content, name)
    assert rules(using(name)) == [rule]


def attr(size=1604, **at):
    data = bytearray(1604)
    for offset, value in at.items():
        struct.pack_into(">I", data, int(offset[1:]), value)
    return data[:size]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (attr(_28=5, _32=1, _36=1, _40=3, _44=4, _60=2), ("mipmap-bilinear", "clamp", "mirror", "decal")),
        (attr(size=60, _36=0, _40=1, _44=3, _60=3), ("point", "clamp", "repeat", "modulate")),
        (attr(_28=0x06000000, _36=1, _40=0x03000000, _44=3, _60=4), ("mipmap-trilinear", "repeat", "clamp", "add")),
        (b"", ("mipmap-trilinear", "repeat", "repeat", "modulate")),
    ],
    ids=["usual", "revision 11", "byte-swapped fields", "empty"],
)
def test_an_attr_file_sets_the_functions_wrap_and_method(content, expected, using, write):
    write(content, "wall.rgb.ATTR")
    scene = scenelint.load(using("wall.rgb"))
    (function,) = scene.primitives[0].appearance.functions
    assert (scene.images["0"].attributes.min_filter, function.wrap_s, function.wrap_t, function.method) == expected


@pytest.mark.parametrize(
    ("values", "expected"), [(np.float32([0.25, 0.5]), [64, 128]), (np.int32([32768, 131072]), [64, 255])]
)
def test_32_bit_grey_is_scaled_and_not_clipped(values, expected, write_xml, tmp_path):
    path = write_xml()
    Image.fromarray(values[None]).save(tmp_path / "wall.png", "TIFF")
    assert scenelint.load(path).images["plain"].pixels.read().ravel().tolist() == expected
