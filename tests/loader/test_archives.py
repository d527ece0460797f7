import os
import sys
import zipfile
from pathlib import Path

import pytest
import scenelint
from support import SAMPLES, info, run
from support.projects import INHERIT_ALL, checked, found, referring, settle, textured, unmapped, zipped

pytestmark = pytest.mark.usefixtures("in_project")
TILE = "N32W118_D30{}_S001_T001_L00_U0_R0"


def test_zipped_samples_give_the_same_findings_and_picture_and_nothing_is_unpacked(write, tmp_path):
    folders = [SAMPLES / name for name in ("airfield", "broken", "xml")]
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    members = {path.relative_to(SAMPLES).as_posix(): path.read_bytes() for path in files}
    write(zipped(members | {"__MACOSX/._a.flt": "junk", "pom.xml": "<project/>", "empty/": ""}), "in/All.ZIP")

    def outline(*paths):
        report = checked(*paths, "--no-cache")
        return report["summary"], [(x["file"].split("/")[-1], x["rule"], x["locations"]) for x in report["findings"]]

    assert outline("in") == outline("in/All.ZIP") == outline(*folders)
    member, plain = "in/All.ZIP/airfield/airfield.flt", SAMPLES / "airfield" / "airfield.flt"
    assert (found(member), info(member)["triangles"]) == ([], info(plain)["triangles"])
    assert scenelint.render(member, size=48).tobytes() == scenelint.render(plain, size=48).tobytes()
    assert [path.name for path in (tmp_path / "in").iterdir()] == ["All.ZIP"]
    assert run("check", "in/All.ZIP/gone.flt").exit_code == run("check", "in", "-o", "in/All.ZIP").exit_code == 2


@pytest.mark.parametrize(
    ("href", "expected"),
    [("maps/a.rgb", []), ("beside.rgb", []), ("../wall.rgb", []), ("MAPS/a.rgb", ["path-case"]), ("b.rgb", None)],
)
def test_a_member_finds_files_in_the_archive_or_as_if_it_were_unpacked(href, expected, write, texture):
    write(texture, "sub/beside.rgb"), write(zipped({"m.flt": textured(href), "maps\\a.rgb": texture}), "sub/a.zip")
    assert [rule for _, rule in found()] == (["missing-texture"] if expected is None else expected)


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        (f"../../../301_GSModelTexture/L00/U0/{TILE.format(1)}_roof.rgb", []),
        (f"{TILE.format(1)}_roof.rgb", []),
        ("../../../301_GSModelTexture/L06/U47/N32W118_D301_S001_T001_L06_U47_R50_roof.rgb", []),
        (f"../../../301_GSModelTexture/L00/U0/{TILE.format(1)}_wall.rgb", ["missing-texture"]),
    ],
)
def test_a_geospecific_model_finds_its_textures_in_the_archive_of_its_tile(href, expected, write, texture):
    models = {f"{TILE.format(0)}_AL015_000_house.flt": textured(href)}
    write(zipped(models), f"W118/300_GSModelGeometry/L00/U0/{TILE.format(0)}.zip")
    write(zipped({f"{TILE.format(1)}_roof.rgb": texture}), f"W118/301_GSModelTexture/L00/U0/{TILE.format(1)}.zip")
    assert [rule for _, rule in found()] == expected


def test_the_cache_and_the_search_for_parents_see_into_archives(write, texture, tmp_path):
    members = {"child.flt": textured(), "top.flt": referring("child.flt", textures=["t.rgb"], flags=INHERIT_ALL)}
    write(zipped(members | {"t.rgb": texture}), "a.zip"), settle(tmp_path)
    assert found() == found("a.zip/child.flt") == []
    write(zipped(members), "a.zip")
    assert found() == [("a.zip/top.flt", "missing-texture")]


def spoilt(data, at, new):
    return data[:at] + new + data[at + len(new) :]


SOUND = zipped({"m.flt": unmapped("roof")})
DIRECTORY = SOUND.rindex(b"PK\x01\x02")
DAMAGE = {
    "cut off": (SOUND[:-30], "a.zip", "unreadable-file", "ZIP archive is damaged"),
    "empty": (b"", "a.zip", "unreadable-file", "ZIP archive is damaged"),
    "pointer": (b"version https://git-lfs.github.com/spec/v1\n", "a.zip", "lfs-pointer", "Git LFS"),
    "corrupt": (spoilt(SOUND, 60, b"\xff" * 9), "a.zip/m.flt", "unreadable-file", "ZIP archive is damaged"),
    "encrypted": (spoilt(SOUND, DIRECTORY + 8, b"\1"), "a.zip/m.flt", "unreadable-file", "encrypted"),
    "too large": (spoilt(SOUND, DIRECTORY + 24, b"\0\0\0\x40"), "a.zip/m.flt", "limit-exceeded", "inflates to"),
    "larger than stated": (spoilt(SOUND, DIRECTORY + 24, b"\x40\0\0\0"), "a.zip/m.flt", "unreadable-file", "CRC"),
    "bzip2": (zipped({"m.flt": b"x"}, zipfile.ZIP_BZIP2), "a.zip/m.flt", "unreadable-file", "only Deflate"),
}


@pytest.mark.parametrize(("data", "file", "rule", "said"), DAMAGE.values(), ids=DAMAGE)
def test_a_bad_archive_is_one_clear_finding(data, file, rule, said, write):
    write(data, "a.zip")
    (finding,) = checked()["findings"]
    assert (finding["file"], finding["rule"], said in finding["message"]) == (file, rule, True), finding


def test_a_members_name_cannot_lead_out_of_the_archive(write):
    write(zipped({"../../up.flt": b"junk", "/root.flt": b"junk"}), "a.zip")
    assert [file for file, _ in found()] == ["a.zip/root.flt", "a.zip/up.flt"]


def test_accents_in_an_archive_from_a_unix_tool_and_a_folder_in_it(write, texture):
    data = zipped({"m/a.flt": textured("é.rgb"), "m/QQ.rgb": texture, "mm/junk.flt": b"junk"})
    write(data.replace(b"QQ.rgb", "é.rgb".encode()), "a.zip")
    assert checked("a.zip/m")["summary"] == {"files": 1, "errors": 0, "warnings": 0, "notes": 0}


def test_archives_that_are_read_in_turn_are_each_indexed_once(write, texture, monkeypatch):
    for number in range(40):
        write(zipped({f"{each}.rgb": texture for each in range(3)}), f"{number}.zip")
    write(textured(*(f"{number}.zip/{each}.rgb" for each in range(3) for number in range(40))))
    indexed, index = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda file: indexed.append(file) or index(file))
    images = scenelint.load("model.flt").images.values()
    assert (len(indexed), [image.header.width for image in images]) == (40, [4] * 120)


def test_an_archive_is_not_left_open(write):
    archive = write(zipped({"m.flt": textured("gone.rgb")}), "a.zip")
    assert len(scenelint.check(archive).findings) == 1
    if sys.platform == "linux":
        assert str(archive) not in [os.path.realpath(each) for each in Path("/proc/self/fd").iterdir()]
    archive.unlink()  # which Windows refuses for an open file
