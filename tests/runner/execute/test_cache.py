import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import flt
import pytest
from scenelint.loader.loading import Loader
from support import QUAD, SAMPLES, UVS, recase, run
from support.cdb import Store
from support.projects import INHERIT_ALL, SCENELINT, checked, found, referring, settle, textured

pytestmark = pytest.mark.usefixtures("in_project")
CACHE = ".scenelint_cache/cache.sqlite3"


@pytest.fixture
def cached(in_project, write, texture, tmp_path, loaded):
    """A sound project, whose results are all in the cache."""
    write(texture, "maps/brick.rgb"), write(texture, "lent.rgb"), write(b"\0" * 68, "maps/brick.rgb.attr")
    write(textured("maps/brick.rgb"), "a.flt"), write(textured("maps/brick.rgb"), "b.flt")
    write(textured(), "parts/child.flt")
    write(referring("parts/child.flt", textures=["lent.rgb"], flags=INHERIT_ALL), "parent.flt")
    settle(tmp_path)
    assert found() == []
    loaded.clear()
    assert (found(), loaded) == ([], [])


BOTH = ["a.flt", "b.flt"]
CHANGES = {
    "scene edited": (lambda write, top: write(textured("gone.rgb"), "a.flt"), ["a.flt"], "missing-texture"),
    "texture edited": (lambda write, top: write(b"junk", "maps/brick.rgb"), BOTH, "unreadable-texture"),
    "texture deleted": (lambda write, top: (top / "maps/brick.rgb").unlink(), BOTH, "missing-texture"),
    "folder renamed": (lambda write, top: recase(top / "maps", "MAPS"), BOTH, "path-case"),
    "external edited": (lambda write, top: write(b"junk", "parts/child.flt"), ["parts/child.flt"], "unreadable-file"),
    "external deleted": (lambda write, top: (top / "parts/child.flt").unlink(), ["parent.flt"], "missing-external"),
    "lent texture deleted": (lambda write, top: (top / "lent.rgb").unlink(), ["parent.flt"], "missing-texture"),
    "palette taken back": (
        lambda write, top: write(referring("parts/child.flt"), "parent.flt"),
        ["parts/child.flt"],
        "texture-not-in-palette",
    ),
}


@pytest.mark.usefixtures("cached")
@pytest.mark.parametrize(("change", "files", "rule"), CHANGES.values(), ids=CHANGES)
def test_a_change_changes_the_answer(change, files, rule, write, tmp_path):
    change(write, tmp_path)
    assert found() == [(file, rule) for file in files]
    assert checked() == checked("--no-cache")


@pytest.mark.parametrize("name", ["later/added.rgb", "later/ADDED.RGB", "added.rgb"])
def test_a_texture_that_appears_is_noticed(name, write, texture, tmp_path):
    write(textured("later/added.rgb")), settle(tmp_path)
    assert found() == [("model.flt", "missing-texture")]
    write(texture, name)
    assert found() == found("--no-cache") != [("model.flt", "missing-texture")]


def test_an_external_that_appears_is_noticed(write, tmp_path):
    write(referring("child.flt")), settle(tmp_path)
    assert found("model.flt") == [("model.flt", "missing-external")]
    write(textured("gone.rgb"), "child.flt")
    assert found("model.flt") == [("child.flt", "missing-texture")]


@pytest.mark.usefixtures("cached")
def test_editing_deleting_or_adding_an_attr_checks_its_users_again(write, tmp_path, loaded):
    attr = tmp_path / "maps" / "brick.rgb.attr"
    for change in (lambda: attr.write_bytes(b"\1" * 68), attr.unlink, lambda: attr.write_bytes(b"\0" * 68)):
        change(), settle(tmp_path), loaded.clear(), found()
        assert loaded == BOTH


@pytest.mark.usefixtures("cached")
def test_an_unrelated_file_costs_nothing(write, loaded):
    write("notes", "maps/readme.txt"), write(textured("wall.rgb"), "new.flt")
    assert (found(), loaded) == ([], ["new.flt"])


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of change")
@pytest.mark.usefixtures("cached")
def test_an_edit_that_keeps_the_size_and_the_date_is_noticed(write, tmp_path):
    before = (tmp_path / "a.flt").stat()
    os.utime(write(textured("maps/brack.rgb"), "a.flt"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert found() == [("a.flt", "missing-texture")]


def test_a_file_that_may_still_be_changing_is_not_cached(write, loaded):
    now = round(time.time())  # whole seconds, as on FAT
    os.utime(write(textured("gone.rgb")), (now + 1, now + 1))
    found(), found()
    assert loaded == ["model.flt"] * 2


def test_settings_flags_and_the_version_are_part_of_the_key(write, tmp_path, loaded, monkeypatch):
    write(textured("gone.rgb"), "parts/child.flt"), write(referring("parts/child.flt")), settle(tmp_path)
    assert (len(found("model.flt")), found("model.flt", "--ignore", "files")) == (1, [])
    write('ignore = ["files"]', "parts/scenelint.toml")
    assert found("model.flt") == []
    loaded.clear()
    monkeypatch.setattr("scenelint.runner.execute.cache.code_version", lambda: "later")
    assert (found("model.flt"), sorted(loaded)) == ([], ["child.flt", "model.flt"])


def test_a_result_does_not_depend_on_the_inputs_beside_it(write, texture, tmp_path):
    write(texture, "a/top.rgb"), write(referring("../b/mid.flt"), "a/top.flt")
    write(referring("../c/leaf.flt"), "b/mid.flt"), write(textured("top.rgb"), "c/leaf.flt")
    write(referring("y.flt"), "x.flt"), write(referring("x.flt"), "y.flt"), settle(tmp_path)
    assert found() == [("y.flt", "external-cycle")]
    assert found("b/mid.flt", "y.flt") == [("c/leaf.flt", "missing-texture"), ("x.flt", "external-cycle")]


DAMAGE = {
    "emptied": lambda data: b"",
    "cut off": lambda data: data[: len(data) // 2],
    "no database": lambda data: b"junk" * 999,
    "pages zeroed": lambda data: data[:4096].ljust(len(data), b"\0"),
    "another table": lambda data: data.replace(b"checksum", b"whatever"),
    "values altered": lambda data: data.replace(b'"metres"', b'"inches"'),
}


@pytest.mark.usefixtures("cached")
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_harmless(damage, tmp_path, loaded):
    (tmp_path / CACHE).write_bytes(damage((tmp_path / CACHE).read_bytes()))
    assert (found(), "a.flt" in loaded) == ([], True)
    loaded.clear()
    assert (found(), loaded) == ([], [])


def test_a_cache_that_cannot_be_written_is_harmless(write, tmp_path):
    write(textured("wall.rgb")), settle(tmp_path)
    expected = (0, "Passed: no findings in 1 file.\n")
    assert ((result := run("check", "--cache-dir", "wall.png/cache")).exit_code, result.output) == expected
    (tmp_path / CACHE).mkdir(parents=True)  # file modes do not stop root
    assert ((result := run("check")).exit_code, result.output) == expected


@pytest.mark.usefixtures("cached")
def test_a_cache_that_another_run_has_locked_is_left_whole(write, tmp_path, loaded, monkeypatch):
    monkeypatch.setattr("scenelint.runner.execute.cache._WAIT_SECONDS", 0)
    with closing(sqlite3.connect(CACHE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert (found(), "a.flt" in loaded) == ([], True)
    loaded.clear()
    assert (found(), loaded) == ([], [])


@pytest.mark.usefixtures("cached")
def test_the_cache_holds_json_and_no_absolute_path(tmp_path):
    assert {path.name for path in (tmp_path / CACHE).parent.iterdir()} == {
        ".gitignore",
        "CACHEDIR.TAG",
        "cache.sqlite3",
    }
    with closing(sqlite3.connect(CACHE)) as cache:
        values = str([json.loads(value) for (value,) in cache.execute("SELECT value FROM entries")])
    assert ("maps/brick.rgb" in values, tmp_path.name in values) == (True, False)


@pytest.mark.usefixtures("cached")
def test_entries_that_are_not_used_for_a_month_are_dropped(write, tmp_path, loaded):
    with closing(sqlite3.connect(CACHE)) as cache, cache:
        cache.execute("UPDATE entries SET day = day - 31")
    found("a.flt")
    assert (found("a.flt", "b.flt"), loaded) == ([], ["b.flt"])


@pytest.mark.usefixtures("cached")
@pytest.mark.parametrize("command", [["check"], ["info", "."]])
def test_a_copy_elsewhere_uses_the_saved_cache(command, write, tmp_path, tmp_path_factory, loaded, monkeypatch):
    shutil.copytree(SAMPLES / "broken", "broken"), write('search-paths = ["maps"]', "scenelint.toml"), settle(tmp_path)
    expected = run(*command, "--format", "json").stdout
    copy = tmp_path_factory.mktemp("elsewhere") / "deeper" / "copy"
    shutil.copytree(tmp_path, copy, copy_function=shutil.copyfile)  # with new times
    monkeypatch.chdir(copy), loaded.clear()
    assert (run(*command, "--format", "json").stdout, loaded) == (expected, [])
    (copy / "maps" / "brick.rgb").write_bytes(b"junk")
    assert (
        run(*command, "--format", "json").stdout == run(*command, "--format", "json", "--no-cache").stdout != expected
    )


def test_an_absolute_path_does_not_move_with_a_copy(write, tmp_path, tmp_path_factory, texture, monkeypatch):
    write(textured(write(texture, "maps/brick.rgb").as_posix())), settle(tmp_path)
    assert found() == [("model.flt", "absolute-path")]
    monkeypatch.chdir(shutil.copytree(tmp_path, tmp_path_factory.mktemp("elsewhere"), dirs_exist_ok=True))
    (tmp_path / "maps" / "brick.rgb").unlink()
    assert found() == [("model.flt", "missing-texture")]


@pytest.mark.parametrize("content", [b"", b"junk"])
def test_a_texture_that_is_no_image_is_a_result_like_any_other(content, write, tmp_path, loaded):
    write(content, "bad.rgb"), write(textured("bad.rgb"), "tile.flt"), write(referring("tile.flt")), settle(tmp_path)
    assert found() == [("tile.flt", "unreadable-texture")]
    loaded.clear(), (tmp_path / "model.flt").unlink()
    assert (found(), loaded) == ([("tile.flt", "unreadable-texture")], [])


@pytest.mark.parametrize("module", ["images.reader", "files"])
def test_an_error_of_the_drive_is_not_kept(module, write, tmp_path, monkeypatch):
    def failing(path):
        raise OSError(5, "Input/output error")

    write(textured("wall.rgb")), settle(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(f"scenelint.loader.{module}.open_file", failing)
        assert len(found()) == 1
    assert found() == []


def test_a_file_that_changes_while_it_is_checked_is_not_cached(write, tmp_path, monkeypatch):
    sound, stages_of = textured("wall.rgb"), Loader.stages_of
    write(sound), settle(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Loader, "stages_of", lambda self, at: write(b"junk") and stages_of(self, at))
        assert found() == [("model.flt", "unreadable-file")]
    write(sound), settle(tmp_path)
    assert found() == []


@pytest.fixture
def tiled(in_project, write, tmp_path, loaded):
    """A master, and tiles that inherit its palette."""
    tiles = [f"tile{number}.flt" for number in range(12)]
    for tile in tiles:
        write(textured(), tile)
    write(referring(*tiles, textures=["wall.rgb", "wall.png"], flags=INHERIT_ALL), "master.flt"), settle(tmp_path)
    assert (found("--jobs", 1), sorted(loaded)) == ([("master.flt", "unused-texture")], sorted(["master.flt", *tiles]))
    loaded.clear()


@pytest.mark.usefixtures("tiled")
def test_a_master_is_checked_again_only_when_a_tile_uses_other_images(write, tmp_path, loaded):
    os.utime("tile3.flt"), write(textured() + bytes(8), "tile7.flt"), settle(tmp_path)
    assert (len(found()), loaded) == (1, ["tile7.flt"])
    db = flt.Database()
    write(db.file(db.face("p", QUAD, 1, UVS)), "tile7.flt"), loaded.clear()
    assert (found(), loaded) == ([], ["tile7.flt", "master.flt"])


@pytest.mark.usefixtures("tiled")
def test_tiles_are_checked_again_only_when_what_they_inherit_changes(write, tmp_path, loaded):
    write((tmp_path / "master.flt").read_bytes() + bytes(8), "master.flt"), settle(tmp_path)
    assert (len(found()), loaded) == (1, ["master.flt"])
    write(flt.attr(4, 2, wrap=1), "wall.rgb.attr"), loaded.clear()
    assert (len(found("--jobs", 1)), len(loaded)) == (1, 13)


def test_no_cache_leaves_nothing_and_the_cache_hides_from_git(write, tmp_path):
    write(textured("wall.rgb")), settle(tmp_path), found("--no-cache")
    assert not (tmp_path / ".scenelint_cache").exists()
    found()
    assert (tmp_path / ".scenelint_cache" / ".gitignore").read_text() == "*\n"


def test_runs_at_once(write, tmp_path, loaded):
    for number in range(60):
        write(textured("gone.rgb"), f"d{number % 20}/{number}.flt")
    settle(tmp_path)
    runs = [subprocess.Popen([*SCENELINT, "check"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) for _ in range(3)]
    outputs = {each.communicate()[0].decode().replace(os.linesep, "\n") for each in runs}
    assert (outputs, loaded) == ({run("check").output}, [])


def imported_by_a_run():
    code = "import sys, scenelint.cli; scenelint.cli.main(['check'], standalone_mode=False); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "Passed:" in words
    return {"numpy", "lxml", "rich", "scenelint.rules"}.intersection(words)


@pytest.mark.usefixtures("cached")
def test_a_cached_run_imports_nothing_heavy():
    assert imported_by_a_run() == set()


@pytest.mark.usefixtures("cached")
def test_nor_does_one_with_xml_or_with_a_fixed_finding(write, write_xml, tmp_path):
    write(textured("gone.rgb"), "a.flt"), write_xml(), write("<notes/>", "notes.xml")
    run("check", "--write-baseline", "base.json")
    write('baseline = "base.json"\nper-file-ignores."b.flt" = ["files"]', "scenelint.toml")
    write(textured("wall.rgb"), "a.flt"), settle(tmp_path)
    assert checked()["baseline"]["mended"] == 1
    assert imported_by_a_run() == {"lxml"}


def test_a_rule_that_loads_an_external_depends_on_it(tmp_path):
    store, flags = Store(tmp_path), ("--select", "cdb-wrong-lod")
    store.with_entry(), settle(tmp_path)
    assert found(*flags) == []
    store.with_entry(triangles=(2, 2000))
    assert found(*flags) == found(*flags, "--no-cache") != []


def test_and_on_the_externals_of_that(write, tmp_path):
    mirror = flt.matrix(scale=-1)
    write(flt.Database().file(flt.group("g", flt.external("a.flt"), extra=mirror))), write(referring("b.flt"), "a.flt")
    settle(tmp_path), found()
    write(textured("wall.rgb"), "b.flt")
    assert found() == found("--no-cache") == [("model.flt", "mirrored-polygons")]
