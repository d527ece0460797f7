import os
import subprocess
import sys
import time
import zlib

import pytest
from scenelint.loader.loading import Loader
from support import run
from support.projects import INHERIT_ALL, SCENELINT, checked, found, referring, settle, textured

pytestmark = pytest.mark.usefixtures("in_project")


@pytest.fixture
def loaded(monkeypatch):
    """The names of the files that were loaded."""
    names, load_in = [], Loader.load_in
    monkeypatch.setattr(Loader, "load_in", lambda self, at: names.append(at.path.name) or load_in(self, at))
    return names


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
    "folder renamed": (lambda write, top: (top / "maps").rename(top / "MAPS"), BOTH, "path-case"),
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
    monkeypatch.setattr("scenelint.runner.execute.cache._code_version", lambda: "later")
    assert (found("model.flt"), loaded) == ([], ["model.flt", "child.flt"])


def test_a_result_does_not_depend_on_the_inputs_beside_it(write, texture, tmp_path):
    write(texture, "a/top.rgb"), write(referring("../b/mid.flt"), "a/top.flt")
    write(referring("../c/leaf.flt"), "b/mid.flt"), write(textured("top.rgb"), "c/leaf.flt")
    write(referring("y.flt"), "x.flt"), write(referring("x.flt"), "y.flt"), settle(tmp_path)
    assert found() == [("y.flt", "external-cycle")]
    assert found("b/mid.flt", "y.flt") == [("c/leaf.flt", "missing-texture"), ("x.flt", "external-cycle")]


@pytest.mark.usefixtures("cached")
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:40] + b"x" + data[41:],
        lambda _: zlib.compress(b"{"),
    ],
)
def test_a_damaged_cache_is_harmless(damage, tmp_path, loaded):
    for file in (tmp_path / ".scenelint_cache").glob("*.results"):
        file.write_bytes(damage(file.read_bytes()))
    assert (found(), "a.flt" in loaded) == ([], True)
    loaded.clear()
    assert (found(), loaded) == ([], [])


def test_a_cache_that_cannot_be_written_is_harmless(write, tmp_path, monkeypatch):
    def denied(*_):
        raise PermissionError(13, "Permission denied")

    write(textured("wall.rgb")), settle(tmp_path)
    expected = (0, "Passed: no findings in 1 file.\n")
    assert ((result := run("check", "--cache-dir", "wall.png/cache")).exit_code, result.output) == expected
    monkeypatch.setattr("pathlib.Path.replace", denied)  # file modes do not stop root
    assert ((result := run("check")).exit_code, result.output) == expected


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
    outputs = {each.communicate()[0].decode() for each in runs}
    assert (outputs, loaded) == ({run("check").output}, [])


@pytest.mark.usefixtures("cached")
def test_a_cached_run_imports_nothing_heavy():
    code = "import sys, scenelint.cli; scenelint.cli.main(['check'], standalone_mode=False); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"Passed:", "numpy", "lxml", "rich"}.intersection(words) == {"Passed:"}
