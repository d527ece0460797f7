import os
import sys

import flt
import pytest
import scenelint
from support import QUAD, findings, run
from support.projects import INHERIT_ALL, found, referring, settle, textured, zipped

pytestmark = pytest.mark.usefixtures("in_project")
NAMES = {"cp1251": "стена", "gbk": "墙壁", "shift_jis": "表示", "utf-8": "façade"}  # 表 ends in the byte of a backslash


def stored(name, encoding):
    """As the builder must be given it, since that writes Latin-1."""
    return name.encode(encoding).decode("latin-1")


@pytest.mark.parametrize(("encoding", "name"), NAMES.items())
def test_paths_of_textures_and_externals(encoding, name, write, texture, tmp_path):
    write(texture, f"{name}.rgb"), write(textured(), f"{name}.flt")
    href = stored(name, encoding)
    write(referring(f"{href}.flt", textures=[f"{href}.rgb"], flags=INHERIT_ALL)), settle(tmp_path)
    found()  # so that the cache has the scan without the setting
    write(f'text-encoding = "{encoding}"', "scenelint.toml")
    assert found() == found(f"{name}.flt") == []


@pytest.mark.parametrize(("encoding", "name"), NAMES.items())
def test_names_and_comments(encoding, name, write):
    db, text = flt.Database(), stored(name, encoding)
    write(db.file(flt.group("g", db.face(text, QUAD), extra=flt.text(33, text * 3) + flt.text(31, text))))
    write(f'text-encoding = "{encoding.upper()}"', "scenelint.toml")
    scene = scenelint.load("model.flt")
    assert (scene.nodes[1].name, scene.nodes[1].comment, scene.primitives[0].name) == (name * 3, name, name)


def test_a_name_that_is_cut_inside_a_character(write):
    write('text-encoding = "utf-8"', "scenelint.toml")
    assert scenelint.load(write(flt.Database().file(flt.group("ab\xc3")))).nodes[1].name == "ab\ufffd"


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a name be any bytes")
def test_a_file_that_was_unpacked_with_the_stored_bytes_is_still_found(write, texture):
    write(texture, os.fsdecode("стена.rgb".encode("cp1251"))), write(textured(stored("стена.rgb", "cp1251")))
    write('text-encoding = "cp1251"', "scenelint.toml")
    assert found() == []


@pytest.mark.parametrize(("href", "hinted"), [(stored("стена.rgb", "cp1251"), True), ("gone.rgb", False)])
def test_the_help_names_the_setting_only_for_a_path_that_is_not_ascii(href, hinted, write):
    (finding,) = findings(write(textured(href)))
    assert ("text-encoding" in finding.help) == hinted


@pytest.mark.parametrize("encoding", ["cp9999", "utf-16", "hex", "idna", "", "a\\u0000"])
def test_what_is_no_encoding_of_a_file(encoding, write):
    write(f'text-encoding = "{encoding}"', "scenelint.toml")
    result = run("check")
    assert (result.exit_code, "text-encoding" in result.stderr) == (2, True)


@pytest.mark.parametrize("encoding", ["cp1251", "gbk"])
def test_a_member_of_an_archive_whose_name_has_the_stored_bytes(encoding, write, texture):
    raw = NAMES[encoding].encode(encoding)
    stand_in = "#" * len(raw)  # zipfile would write the name as UTF-8
    archive = zipped({"m.flt": textured(f"{raw.decode('latin-1')}.rgb"), f"{stand_in}.rgb": texture})
    write(archive.replace(stand_in.encode(), raw), "a.zip"), write(f'text-encoding = "{encoding}"', "scenelint.toml")
    assert found() == []
