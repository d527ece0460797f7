"""The empty files with which a version of a CDB datastore deletes those of an earlier one."""

import os

import pytest
from support import findings, info, rules, run
from support.cdb import ENTRY, GS_TEXTURES, GS_TILE, MOVING, TILED, Store, cdb, cdb_rules

MARKERS = [ENTRY, MOVING, TILED, f"{GS_TILE}.zip", f"{GS_TEXTURES}.zip", f"{GS_TILE}.zip".replace("D300", "D303")]


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Store(tmp_path)


@pytest.mark.parametrize("name", MARKERS)
def test_a_marker_is_sound_only_under_the_cdb_rules(store, name):
    path = store.put(name, b"")
    assert cdb(store.root) == cdb(path) == findings(store.root, select=["damage", "cdb"]) == []
    assert rules(store.root) == ["unreadable-file"]


@pytest.mark.parametrize(
    "name",
    [
        "tank.flt",
        "tiles.zip",
        MOVING.replace("D600", "d600"),
        ENTRY.replace("S001", "S007"),
        f"{GS_TILE}.zip".replace("N32", "N95"),
        f"{GS_TILE}.zip".replace("S001", "S009"),
        f"{GS_TILE}_AL015_000_Tower.flt",
    ],
)
def test_an_empty_file_of_another_name_is_unreadable(store, name):
    store.put(name, b"")
    assert cdb_rules(store.root) == ["unreadable-file"]


def test_an_empty_member_of_an_archive_deletes_nothing(store):
    store.zipped(f"{GS_TILE}.zip", {f"{GS_TILE.rpartition('/')[2]}_AL015_000_Tower.flt": b""})
    assert cdb_rules(store.root) == ["unreadable-file"]


@pytest.mark.parametrize("name", [MOVING, f"{GS_TILE}.zip"])
def test_a_file_of_one_byte_is_no_marker(store, name):
    store.put(name, b"\0")
    assert cdb_rules(store.root) == ["unreadable-file"]


def test_markers_count_as_read(store):
    for name in MARKERS:
        store.put(name, b"")
    store.put("scenelint.toml", b'profile = "cdb"')
    assert info(".")["incomplete"] == []
    assert run("check", ".").exit_code == 0


def test_a_deleted_member_leaves_a_set_incomplete(store):
    path = store.model(store.body(store.of_kind(9, 3)))
    for quarter in (1, 2, 4):
        store.of_kind(9, quarter)
    assert cdb(path) == []
    next(store.root.rglob("*T002_W02*")).write_bytes(b"")
    assert cdb_rules(path) == ["cdb-incomplete-texture-set"]


def test_the_cache_notices_that_an_external_was_deleted(store):
    def output(time):
        for each in store.root.rglob("*.flt"):
            os.utime(each, (time, time))  # a file that was just written is never cached
        return run("check", ".", "--profile", "cdb").stdout

    store.with_entry()
    assert "cdb-deleted-external" not in output(1e9)
    next(store.root.rglob("D510*L04*")).write_bytes(b"")
    assert "cdb-deleted-external" in output(1e9)
