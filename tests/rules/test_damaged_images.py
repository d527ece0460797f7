"""Images whose name, size or pixels are wrong, and sound ones that come close."""

import os
import struct
import tracemalloc
import zipfile
import zlib

import PIL.Image
import PIL.ImageFile
import pytest
import scenelint
from scenelint.loader.images import reader
from scenelint.schema import limits
from support import findings, stf
from support.images import dds, noise, overwritten, png, run_length_sgi, run_length_tga
from support.projects import found, settle, textured

JPEG, ROWS = noise("JPEG"), zlib.compress(bytes(20))
SCAN = JPEG.index(b"\xff\xda")
TGA_FOOTER = bytes(8) + b"TRUEVISION-XFILE.\0"
SMALL_PAGE = {"save_all": True, "append_images": [PIL.Image.effect_mandelbrot((32, 32), (-2, -1, 1, 1), 99)]}
PAGES, FRAMES = noise("TIFF", compression="tiff_adobe_deflate", **SMALL_PAGE), noise("GIF", **SMALL_PAGE)


@pytest.fixture
def reported(write):
    def reported(name, content, **options):
        write(content, name)
        return findings(write(textured(name)), **{"select": ["images", "files"]} | options)

    return reported


def rules_of(found):
    return [finding.rule for finding in found]


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.png", "JPEG"), ("a.rgb", "PNG"), ("a.JPG", "SGI"), ("a.dds", "TGA"), ("a.tga", "BMP"), ("a.ktx", "DDS")],
)
def test_a_suffix_that_belies_the_content(name, format, reported):
    (finding,) = reported(name, noise(format), select=())
    assert (finding.rule, finding.severity) == ("misnamed-image", "warning")
    assert f"{name} is in {format} format" in finding.message


def test_a_misnamed_image_in_a_variety_that_is_not_read(reported):
    assert "misnamed-image" in rules_of(reported("a.png", dds(128, code=b"ETC1")))


@pytest.mark.parametrize(
    ("name", "format"), [("a.JPEG", "JPEG"), ("a.inta", "SGI"), ("a.tiff", "TIFF"), ("a.001", "PNG"), ("a", "PNG")]
)
def test_a_suffix_that_fits_or_says_nothing(name, format, reported):
    assert reported(name, noise(format)) == []


RGBA = (0x41, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000)
DDS_FILES = {
    "volume": dds(4 * 64, (4, 4), plain=RGBA, depth=4, shape=0x200000),
    "volume with mipmaps": dds(4 * (64 + 8 + 1), (4, 4), plain=RGBA, depth=4, levels=3, shape=0x200000),
    "cube with mipmaps": dds(6 * (128 + 32 + 3 * 8), levels=5, shape=0xFE00),
    "three sides of a cube": dds(3 * 128, shape=0x1E00),
    "low mipmaps": dds(4 * (64 + 16 + 8 + 4 + 2 + 1), (32, 2), plain=RGBA, levels=6),
    "low mipmaps in blocks": dds(8 * (8 + 4 + 2 + 1 + 1 + 1), (32, 2), levels=6),
    "more levels than can be": dds(128 + 32 + 3 * 8, levels=12),
    "sides that are not whole blocks": dds(4 * 16, (5, 5), code=b"DXT5"),
    "floats": dds(256 * 8, code=b"q\0\0\0"),
    "array": dds(3 * 256, dx10=(98, 3, 0, 3)),
    "array of cubes": dds(2 * 6 * 128, dx10=(71, 3, 4, 2)),
    "DX10 volume": dds(2 * 256 * 2, depth=2, dx10=(56, 4, 0, 1)),
    "alpha": dds(256, plain=(2, 8, 0, 0, 0, 0xFF)),
}


@pytest.mark.parametrize("name", DDS_FILES)
def test_a_dds_file_needs_every_byte_of_every_surface(name, reported):
    assert [each.rule for each in reported("a.dds", DDS_FILES[name]) if each.severity == "error"] == []
    for lost in (1, 8):
        assert rules_of(reported("a.dds", DDS_FILES[name][:-lost], select=())) == ["cut-off-image"]


@pytest.mark.parametrize("plain", [(0x44, 32, 0xFF, 0xFF00, 0xFF0000, 0), (0x40, 4, 1, 2, 4, 0)])
def test_a_dds_file_that_is_unclear_on_its_texels_does_not_pass(plain, reported):
    assert rules_of(reported("a.dds", dds(1024, plain=plain))) == ["unknown-image-format"]


def test_an_indexed_png_without_a_palette(reported):
    data = noise("PNG", "P")
    without = data[: data.index(b"PLTE") - 4] + data[data.index(b"IDAT") - 4 :]
    assert rules_of(reported("a.png", without)) == ["unreadable-texture"]


@pytest.mark.parametrize(("format", "part"), [("PNG", b"IDAT"), ("JPEG2000", b"jp2h")])
def test_a_stated_length_takes_no_memory(format, part, write):
    data = noise(format)
    write(overwritten(data, b"\x7f", data.index(part) - 4), "a.img")
    path = write(textured("a.img"))
    tracemalloc.start()
    try:
        pixels = scenelint.load(path).images["0"].pixels
        assert pixels is None or pixels.read().shape == (64, 64, 3)
        assert tracemalloc.get_traced_memory()[1] < 2**27
    finally:
        tracemalloc.stop()


SOUND = {
    **{f"{mode}.png": noise("PNG", mode) for mode in ("1", "L", "P", "LA", "RGBA", "I;16")},
    "interlaced.png": png(zlib.compress(bytes(2 + 2 + 3 + 4 + 10 + 2)), interlaced=True),
    "trailer.png": noise() + b"trailer",
    **{f"{mode}.jpg": noise("JPEG", mode) for mode in ("L", "RGB", "CMYK")},
    "progressive.jpg": noise("JPEG", progressive=True),
    "trailer.jpg": JPEG + b"trailer",
    "camera.jpg": noise("MPO", **SMALL_PAGE),
    "padded scan.jpg": JPEG[:-2] + bytes(40) + JPEG[-2:],
    "padded header.jpg": JPEG[:SCAN] + bytes(3) + JPEG[SCAN:],
    "later revision.jpg": overwritten(JPEG, b"\2", 11),
    "blank scan header.jpg": overwritten(JPEG, bytes(3), SCAN + 11),
    **{f"{kind}.tif": noise("TIFF", compression=kind) for kind in ("raw", "tiff_lzw", "packbits", "jpeg")},
    "pages.tif": PAGES,
    "frames.gif": FRAMES,
    "run-length.tga": noise("TGA", rle=True),
    "indexed.tga": noise("TGA", "P", rle=True),
    "long last run.tga": run_length_tga(b"\x8f\7"),
    "a.rgb": noise("SGI"),
    "a.bmp": noise("BMP"),
    "a.ppm": noise("PPM"),
    "a.jp2": noise("JPEG2000"),
    "a.dds": noise("DDS"),
}
CORRUPT = {
    "zeroed.png": overwritten(noise()),
    "chunk checksum.png": overwritten(png(ROWS), b"\0\0", -14),
    "stream checksum.png": png(ROWS[:-1] + b"\xff"),
    "few rows.png": png(zlib.compress(bytes(15))),
    "few passes.png": png(zlib.compress(bytes(18)), interlaced=True),
    "filter.png": png(zlib.compress(b"\7" * 20)),
    "closed early.jpg": JPEG[: len(JPEG) // 2] + b"\xff\xd9",
    "hole.jpg": JPEG[:1000] + JPEG[1500:],
    "marker.jpg": overwritten(JPEG, b"\xff\xd3"),
    "repeated.jpg": JPEG[:1500] + JPEG[1000:],
    "grey.jpg": noise("JPEG", "L")[:1000] + b"\xff\xd9",
    "cmyk.jpg": noise("JPEG", "CMYK")[:1000] + b"\xff\xd9",
    "progressive.jpg": noise("JPEG", progressive=True)[:1500] + b"\xff\xd9",
    "behind a quirk.jpg": overwritten(JPEG, b"\2", 11)[:1500] + b"\xff\xd9",
    "lzw.tif": overwritten(noise("TIFF", compression="tiff_lzw"), b"\xff" * 16),
    "deflate.tif": overwritten(noise("TIFF", compression="tiff_adobe_deflate")),
    "jpeg.tif": overwritten(noise("TIFF", compression="jpeg"), b"\xff\xd9"),
    "second page.tif": overwritten(PAGES, at=PAGES.rindex(b"\x78\x9c") + 20),
    "cut.gif": noise("GIF")[:-200],
    "second frame.gif": FRAMES[:-50],
    "cut.tga": noise("TGA", rle=True)[:-200],
    "cut before its footer.tga": run_length_tga(b"\x83\1\3\1\2" + TGA_FOOTER),
    "out of step.tga": run_length_tga(b"\xff\1\x83\2"),
    "short row.rgb": run_length_sgi(b"\4\1\0", b"\3\1\0"),
    "literal past its row.rgb": run_length_sgi(b"\x84\1\0", b"\4\1\0"),
    "zeroed table.rgb": overwritten(run_length_sgi(b"\4\1\0"), bytes(4), 512),
    "cut.ppm": noise("PPM")[:-1],
    "cut.jp2": noise("JPEG2000")[:-500],
}


@pytest.mark.parametrize("name", SOUND)
def test_sound_pixels(name, reported):
    assert reported(name, SOUND[name]) == []


@pytest.mark.parametrize("name", CORRUPT)
def test_corrupt_pixels(name, reported, monkeypatch):
    monkeypatch.setattr(PIL.ImageFile, "LOAD_TRUNCATED_IMAGES", True)  # as a program that calls us may have it
    (finding,) = reported(name, CORRUPT[name])
    assert (finding.rule, finding.severity) == ("corrupt-image", "error")
    assert name in finding.message


@pytest.mark.parametrize(("profile", "expected"), [("default", False), ("strict", True)])
def test_only_the_strict_profile_decodes(profile, expected, reported):
    found = reported("a.png", CORRUPT["zeroed.png"], select=(), profile=profile)
    assert ("corrupt-image" in rules_of(found)) == expected


@pytest.mark.parametrize("limit", ["DECODED_PIXELS", "DECODED_FILE_BYTES"])
def test_an_image_that_is_too_large_is_said_to_be_unchecked(limit, reported, monkeypatch):
    monkeypatch.setattr(limits, limit, 1000)
    (finding,) = reported("a.png", noise(), select=["corrupt-image"])
    assert finding.rule == "limit-exceeded"
    assert "a.png was not checked" in finding.message


@pytest.mark.parametrize(
    ("level", "expected"), [(bytes(3), []), (bytes(2), ["corrupt-image"]), (None, ["corrupt-image"])]
)
def test_the_mipmaps_of_an_embedded_image(level, expected, tmp_path):
    picture = stf.image(mipmaps=[((1, 1, 1), level)])
    path = stf.save(tmp_path, stf.world(stf.polygon(stf.function(picture), count=1)))
    assert rules_of(findings(path, select=["images"])) == expected


def damaged_archive(path, members, victim):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    data = path.read_bytes()
    path.write_bytes(overwritten(data, b"\1", data.index(members[victim]) + len(members[victim]) - 1))
    return path


def test_plain_pixels_with_a_wrong_checksum_in_an_archive(tmp_path):
    members = {"m.flt": textured("a.dds"), "a.dds": dds(2**17, (512, 512))}
    path = damaged_archive(tmp_path / "m.zip", members, "a.dds")
    assert rules_of(findings(path, select=["images"])) == ["corrupt-image"]


@pytest.mark.parametrize("size", [1604, 100_000])
def test_an_attr_file_with_a_wrong_checksum_in_an_archive(size, tmp_path):
    attr = struct.pack(">2I", 64, 64).ljust(size, b"\0")
    members = {"m.flt": textured("a.png"), "a.png": noise(), "a.png.attr": attr}
    (finding,) = findings(damaged_archive(tmp_path / "m.zip", members, "a.png.attr"))
    assert "has an .attr file that cannot be read: the ZIP archive is damaged" in finding.message


def dangling_link(path):
    try:
        path.symlink_to("gone")
    except OSError:
        pytest.skip("this user may not make links")
    if not os.path.lexists(path):
        pytest.skip("this system makes no links")


def pipe(path):
    if not hasattr(os, "mkfifo"):
        pytest.skip("this system has no pipes in folders")
    os.mkfifo(path)


@pytest.mark.usefixtures("in_project")
@pytest.mark.parametrize("make", [os.mkdir, dangling_link, pipe])
def test_an_attr_that_is_no_file_is_reported_after_a_cached_pass(make, write, tmp_path):
    write(textured("wall.rgb")), settle(tmp_path)
    assert found() == []
    make(tmp_path / "wall.rgb.attr")
    assert found() == [("model.flt", "invalid-attr-file")]


def test_an_attr_file_that_may_not_be_read(write, monkeypatch):
    def open_file(path):
        if path.suffix == ".attr":
            raise PermissionError(13, "Permission denied")
        return path.open("rb")

    monkeypatch.setattr(reader, "open_file", open_file)
    write(bytes(1604), "wall.rgb.attr")
    path = write(textured("wall.rgb"))
    (finding,) = findings(path)
    assert (finding.rule, scenelint.load(path).images["0"].attributes) == ("invalid-attr-file", None)
    assert finding.message.endswith("cannot be read: Permission denied")
