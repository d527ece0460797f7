"""A pack replaces nothing but an earlier pack, and is whole or as it was."""

import errno
import hashlib
import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from filelock import FileLock
from scenelint.writers.pack import archive, folder, manifest
from support import need_links
from support.images import noise
from support.packs import MANIFEST, file_findings, pack, put, tree
from support.projects import textured

A, B = noise(size=(2, 2)), noise(size=(4, 4))
either_kind = pytest.mark.parametrize("output", ["out", "out.zip"])


@pytest.fixture(autouse=True)
def _sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put({"src/m.flt": textured("old\\a.png"), "src/old/a.png": A, "src/new/b.png": B})


def change_the_model():
    put({"src/m.flt": textured("new/b.png")})


def test_the_manifest_gives_each_size_and_hash():
    pack("src/m.flt", "-o", "out")
    files = tree("out")
    assert json.loads(files.pop(MANIFEST)) == {
        "generator": "scenelint pack",
        "version": 1,
        "scenes": ["m.flt"],
        "files": [{"path": n, "size": len(d), "sha256": hashlib.sha256(d).hexdigest()} for n, d in files.items()],
    }
    assert list(files) == ["m.flt", "old/a.png"]


def test_the_same_files_give_the_same_archive_anywhere():
    put({"src/n.flt": textured("new/b.png")})
    shutil.copytree("src", "far/away")
    os.utime("far/away/m.flt", (10**9, 10**9))
    pack("src/m.flt", "src/n.flt", "-o", "one.zip")
    pack("far/away/n.flt", "far/away/m.flt", "-o", "two.ZIP")
    pack("src", "-o", "out")
    assert Path("one.zip").read_bytes() == Path("two.ZIP").read_bytes()
    with zipfile.ZipFile("one.zip") as packed:
        assert {name: packed.read(name) for name in packed.namelist()} == tree("out")
        assert {member.date_time for member in packed.infolist()} == {(1980, 1, 1, 0, 0, 0)}
    assert file_findings("one.zip") == []


@pytest.mark.parametrize(
    ("output", "files"),
    [
        ("out", {"out": "mine"}),
        ("out", {"out/notes.txt": "mine"}),
        ("out", {f"out/{MANIFEST}": '{"files": []}'}),
        ("out.zip", {"out.zip": "mine"}),
        ("out.zip", {"out.zip/notes.txt": "mine"}),
        ("src", {}),
        (".", {}),
        ("src/m.flt", {}),
    ],
)
def test_what_is_not_a_pack_is_refused(output, files):
    put(files)
    before = tree(".")
    assert "choose another" in pack("src/m.flt", "-o", output, status=2)
    assert tree(".") == before


@either_kind
def test_a_pack_that_holds_a_source_is_refused(output):
    pack("src/m.flt", "-o", output)
    put({"n.flt": textured(f"{output}/old/a.png")})
    for scene in ("n.flt", f"{output}/m.flt"):
        assert "which is to be packed" in pack(scene, "-o", output, status=2)


@either_kind
def test_an_output_among_the_sources_is_not_packed_again(output):
    pack("src", "-o", f"src/{output}")
    before = tree(".")
    pack("src", "-o", f"src/{output}")
    assert tree(".") == before


def test_packing_again_replaces_only_our_files():
    os.mkdir("out")
    pack("src/m.flt", "-o", "out")
    mine = {"notes.txt": b"mine", "new/readme": b"mine too"}
    put({f"out/{name}": data for name, data in mine.items()})
    change_the_model()
    pack("src/m.flt", "-o", "out")
    pack("src/m.flt", "-o", "fresh")
    assert tree("out") == tree("fresh") | mine
    assert sorted(os.listdir("out")) == ["m.flt", "new", "notes.txt", MANIFEST]


@pytest.mark.parametrize("name", ["m.flt", "new/b.png", "new/B.PNG", "new", "new/b.png/inside"])
def test_a_users_file_in_the_way_is_not_lost(name):
    pack("src/m.flt", "-o", "out")
    put({f"out/{name}": "mine"})
    change_the_model()
    before = tree(".")
    assert f"would be lost: {name}" in pack("src/m.flt", "-o", "out", status=2)
    assert tree(".") == before


@pytest.mark.parametrize(("output", "read_only"), [("out", "out/m.flt"), ("out.zip", "out.zip")])
def test_a_read_only_file_is_not_replaced(output, read_only):
    pack("src/m.flt", "-o", output)
    Path(read_only).chmod(0o444)
    change_the_model()
    before = tree(".")
    assert "read-only" in pack("src/m.flt", "-o", output, status=2)
    assert tree(".") == before


def test_a_changed_file_that_is_no_longer_needed_stays():
    pack("src/m.flt", "-o", "out")
    put({"out/old/a.png": "repainted"})
    change_the_model()
    pack("src/m.flt", "-o", "out")
    assert tree("out")["old/a.png"] == b"repainted"


def test_an_archive_is_replaced_unless_it_was_added_to():
    pack("src/m.flt", "-o", "out.zip")
    change_the_model()
    pack("src/m.flt", "-o", "out.zip")
    with zipfile.ZipFile("out.zip", "a") as packed:
        assert packed.namelist() == ["m.flt", "new/b.png", MANIFEST]
        packed.writestr("notes.txt", "mine")
    assert "since it was packed: notes.txt" in pack("src/m.flt", "-o", "out.zip", status=2)


def test_neither_a_manifest_nor_a_link_leads_out_of_the_output():
    need_links()
    pack("src/m.flt", "-o", "out")
    listed = json.loads(Path("out", MANIFEST).read_bytes())
    listed["files"].append(listed["files"][1] | {"path": "../src/old/a.png"})
    put({f"out/{MANIFEST}": json.dumps(listed)})
    shutil.rmtree("out/old")
    os.symlink("../src/old", "out/old")
    assert "would be lost: old" in pack("src/m.flt", "-o", "out", status=2)
    change_the_model()
    pack("src/m.flt", "-o", "out")
    assert tree("src")["old/a.png"] == A


@either_kind
@pytest.mark.parametrize("was_packed", [False, True])
def test_a_full_disk_leaves_all_as_it_was(output, was_packed, monkeypatch):
    def until_full(name, member, out):
        written = manifest.write_member(name, member, out)
        if name.endswith(".png"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return written

    if was_packed:
        pack("src/m.flt", "-o", output)
    change_the_model()
    before = tree("."), sorted(Path().rglob("*"))
    for writer in (archive, folder):
        monkeypatch.setattr(writer, "write_member", until_full)
    assert f"cannot write {output}: No space left" in pack("src/m.flt", "-o", output, status=2)
    assert (tree("."), sorted(Path().rglob("*"))) == before


def test_a_source_that_changes_meanwhile_is_not_packed(monkeypatch):
    def after_an_edit(name, member, out):
        put({"src/m.flt": textured("other.png", "longer.png")})
        return manifest.write_member(name, member, out)

    monkeypatch.setattr(folder, "write_member", after_an_edit)
    assert "changed while it was being packed" in pack("src/m.flt", "-o", "out", status=2)
    assert os.listdir() == ["src"]


@pytest.mark.parametrize("moves_done", range(6))
def test_an_exchange_that_is_stopped_is_undone(moves_done, monkeypatch):
    pack("src/m.flt", "-o", "out")
    put({"out/notes.txt": "mine"})
    before, rename, moves = tree("out"), Path.rename, []
    change_the_model()

    def interrupted(path, target):
        moves.append(path)
        if len(moves) == moves_done + 1:
            shutil.copytree("out", "killed", ignore=shutil.ignore_patterns("lock"))  # as SIGKILL would leave it
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    pack("src/m.flt", "-o", "out", status=130)
    assert tree("out") == before
    assert Path("killed", MANIFEST).exists() == (moves_done == 0)
    for output in ("out", "killed"):
        pack("src/m.flt", "-o", output)
    assert tree("killed") == tree("out")
    assert list(tree("out")) == ["m.flt", "new/b.png", "notes.txt", MANIFEST]


def test_a_second_run_at_once_is_refused():
    pack("src/m.flt", "-o", "out")
    put({"out/.scenelint-pack/new/m.flt": "being written"})
    with FileLock("out/.scenelint-pack/lock"):
        assert "another run is writing out" in pack("src/m.flt", "-o", "out", status=2)
    assert Path("out/.scenelint-pack/new/m.flt").exists()
