"""CDB models that come close to a fault, on either side: revisions, parts, comments, nested levels and mipmaps."""

import io
import os

import pytest
from flt import external, group, object_
from PIL import Image
from support import run
from support.cdb import MIPMAP, MOVING, Store, cdb, cdb_rules, lod, sgi, switch, zone


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def png():
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize("revision", [14, 1420, 1570, 1580])
def test_an_earlier_revision_is_an_error(store, revision):
    assert ("cdb-unsupported-revision", "error") in [(f.rule, f.severity) for f in cdb(store.model(revision=revision))]


@pytest.mark.parametrize("revision", [1600, 1610, 1640])
def test_a_later_revision_is_sound(store, revision):
    assert cdb(store.model(revision=revision)) == []


@pytest.mark.parametrize("selectors", ["S002_T001", "S001_T002", "S003_T002"])
def test_a_part_need_not_be_centred_or_coarse(store, selectors):
    name = MOVING.replace("S001_T001", selectors)
    aside = object_("tank", store.face(points=[(50, 0, 0), (51, 0, 0), (50, 1, 0)]))
    store.model(aside, store.triangles(50), name=name)
    store.model(store.body(), external(name.rpartition("/")[2]))
    assert cdb(store.root) == []


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ('<Acme:Attribute name="MyAttr" value="-1.23"/>', []),
        ('<a.b-c:X/><Attribute\nÉté:unit = "m" xml:lang="en"/>', []),
        ('<Acme:X xmlns:Acme="urn:acme" a:n="1" b:n="2"/>', []),
        ('<Acme:Material>steel</Acme:Material><Acme:Conformal mode="Drape"/>', []),
        ("<Acme:Attribute/><Material>steel</Material>", ["cdb-invalid-attribute"]),
        ("<Acme:Attribute>", ["cdb-invalid-comment"]),
        ("<cdb:Material>1</cdb:Material>", ["cdb-invalid-comment"]),
        *((f'<Conformal mode="{mode}"/>', []) for mode in ("Absolute", "Point", "Vertex", "Line", "Plane", "Surface")),
        ('<CDB:Conformal mode="surface"/>', ["cdb-invalid-conformal-mode"]),
        ("<Conformal/>", ["cdb-invalid-conformal-mode"]),
    ],
)
def test_what_a_zone_may_hold(store, inside, expected):
    assert cdb_rules(store.save(zone("Tank", store.body(), inside=inside))) == expected


@pytest.mark.parametrize(("size", "is_valid"), [(4, True), (3, False), (2, False)])
def test_a_nested_level_is_larger_than_the_successor_of_any_above_it(store, size, is_valid):
    inner = group("g", lod(6, store.body(), lod(size, store.body())))
    middle = lod(3, store.triangles(9), lod(2, store.body()))
    path = store.model(lod(9, store.body(), inner), middle, lod(1, store.triangles(20)))
    assert cdb_rules(path) == ([] if is_valid else ["cdb-invalid-significant-size"])


def test_the_states_of_a_switch_do_not_succeed_each_other(store):
    assert cdb(store.model(switch(lod(9, store.body(), lod(1, store.body())), lod(3, store.body())))) == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "the file is empty"),
        (b"no picture", "cannot be read"),
        (sgi(2, 2)[:-3], "cannot be read"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
        (png(), "SGI"),
        (sgi(2, 1), "is 2 x 1, not 2 x 2"),
    ],
    ids=["empty", "text", "cut off", "pointer", "PNG", "size"],
)
def test_a_faulty_mipmap(store, content, words):
    path = store.model(store.body(store.texture()))
    store.put(MIPMAP, content)
    (finding,) = cdb(path)
    assert finding.rule == "cdb-invalid-mipmap"
    assert words in finding.message


def test_the_short_side_of_mipmaps_stops_at_one(store):
    texture = store.texture("D511_S001_T001_L{:02}_hull.rgb", top=5, lowest=1, width=16, height=2)
    assert cdb(store.model(store.body(texture))) == []


def test_the_cache_notices_an_edited_mipmap(store, monkeypatch):
    path = store.model(store.body(store.texture()))
    monkeypatch.chdir(store.root)

    def output(time):
        for each in store.root.rglob("D60*"):
            os.utime(each, (time, time))  # a file that was just written is never cached
        return run("check", path, "--profile", "cdb").stdout

    assert "cdb-invalid-mipmap" not in output(1e9)
    with monkeypatch.context() as patch:
        patch.delattr("scenelint.loader.loading.Loader.image_beside")
        assert "Passed" in output(1e9)  # so the cache answered
    store.put(MIPMAP, sgi(4, 1))  # of the same length
    assert "cdb-invalid-mipmap" in output(1.1e9)
    store.put(MIPMAP, sgi(2, 2))
    assert "cdb-invalid-mipmap" not in output(1.2e9)
