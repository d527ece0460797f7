import os
import re
import struct
from collections import Counter

import pytest
import scenelint
from flt import children, external, face_record, group, named, object_, subfaces, with_body
from PIL import Image
from scenelint.rules import RULES
from scenelint.rules.engine.profiles import rules_of
from support import ROOT, UVS, findings, need_corpus, run, scene_xml
from support.cdb import (
    BOX,
    CESIUM_DATA,
    CUT_OUT,
    ENTRY,
    GS_TILE,
    HIDDEN,
    MIPMAP,
    MOVING,
    SQUARE,
    TILED,
    Store,
    cdb,
    cesium_datastore,
    comment,
    dof,
    flags,
    lod,
    point,
    sgi,
    switch,
    zone,
)

PART = MOVING.replace("T001", "T002")
PART_NAME = PART.rpartition("/")[2]


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def with_part(s, reference):
    part = s.model(name=PART)
    s.model(s.body(s.texture()), reference(part))


def layer_with_effect(s, effect, kind=54, **image):
    layer = with_body(52, struct.pack(">I4h", 0x80000000, s.of_kind(kind, **image), effect, -1, 0))
    s.of_kind(53)
    s.model(s.body(s.texture(), extra=layer, layer_uvs={1: UVS}))


def mesh():
    pool = with_body(85, struct.pack(">2I12d", 4, 0x80000000, *(value for xyz in SQUARE for value in xyz)))
    return face_record("mesh", mesh=True) + pool + children(with_body(86, struct.pack(">hHI4B", 2, 1, 4, 0, 1, 2, 3)))


def png_as_texture(s):
    s.model(s.body(s.texture()))
    Image.new("RGB", (4, 4)).save(next(s.root.rglob("*W02*")), "PNG")


def faces(s, *outlines, **options):
    s.model(object_("body", *(s.face(points=[(*xy, 0)[:3] for xy in each], **options) for each in outlines)))


def overlapping(s):
    small = s.face(points=[(x / 2, y / 2, 0) for x, y, _ in SQUARE], colour=(56, "4B", 255, 0, 0, 255))
    s.model(object_("body", s.face(points=SQUARE), small))


def ranked(s, *priorities):
    return [s.body() if n is None else object_("layer", s.face(), priority=(16, "h", n)) for n in priorities]


def two_states(s, **options):
    s.model(switch(s.body(), s.body(), **options))


# The rule, words of its message, and what makes a datastore with that one fault.
FAULTS = [
    ("not-openflight", "XML scene", lambda s: s.put("scene.xml", scene_xml.scene().encode())),
    ("unsupported-revision", "1580", lambda s: s.model(revision=1580)),
    ("wrong-units", "feet, not metres (CDB V1-7 uom)", lambda s: s.model(units=4)),
    ("wrong-projection", "V6-1 header-crs", lambda s: s.model(projection=4)),
    ("wrong-projection", "must be 5", lambda s: s.tiled(projection=0)),
    ("wrong-projection", "ellipsoid is 2", lambda s: s.tiled(ellipsoid=2)),
    ("nonzero-significance", "object has", lambda s: s.model(object_("o", s.face(), weight=(24, "h", 3)))),
    ("unsupported-drawing", "draw type 2", lambda s: s.model(s.body(draw=(18, "B", 2)))),
    ("unsupported-drawing", "effect 101", lambda s: layer_with_effect(s, 101)),
    ("ignored-content", "sound", lambda s: s.model(s.body(), named(91, 88, "horn"))),
    ("ignored-content", "not indexed", lambda s: s.model(s.body(), named(111, 156, "lamp"))),
    ("ignored-content", "detail", lambda s: s.model(s.body(s.texture(), detail=(26, "h", s.of_kind(56))))),
    ("disputed-mesh", "contradicts itself", lambda s: s.model(object_("body", mesh()))),
    ("absolute-path", "V6-6 xref", lambda s: with_part(s, lambda part: external(f"C:/{part.name}"))),
    ("absolute-path", "V6-41", lambda s: (s.palette_entry("D:/skin.rgb"), s.model())),
    ("unsupported-external-option", "<body>", lambda s: with_part(s, lambda _: external(f"{PART_NAME}<body>"))),
    ("unsupported-external-option", "texture palette", lambda s: with_part(s, lambda _: external(PART_NAME, 0))),
    ("unsupported-external-option", "box", lambda s: with_part(s, lambda _: external(PART_NAME)[:212] + b"\0\1\0\0")),
    ("deleted-external", "marks it as deleted", lambda s: (s.put(PART, b""), s.model(s.body(), external(PART_NAME)))),
    ("geometry-in-entry-file", "§6.2", lambda s: s.model(name=ENTRY)),
    ("missing-skin", "desert.rgb", lambda s: (s.palette_entry("desert.rgb"), s.model())),
    ("misnamed-file", "any CDB dataset", lambda s: s.model(name="tank.flt")),
    ("misnamed-file", "V1-58", lambda s: s.model(name=MOVING.replace("_3_0", ""))),
    ("misnamed-file", "V1-58", lambda s: s.model(name=MOVING.replace("D600", "d600"))),
    ("misnamed-file", "V1-60", lambda s: s.model(s.body(s.texture("D601_S1_T001_W{:02}_hull.rgb")))),
    ("misnamed-file", "S020", lambda s: s.model(s.body(s.of_kind(20)))),
    ("deprecated-texture-name", "D501", lambda s: s.model(s.body(s.texture("D501_S001_T001_W{:02}_hull.rgb")))),
    ("deprecated-texture-name", "contradicts", lambda s: ([s.of_kind(3, t) for t in range(1, 5)], s.model())),
    ("invalid-selector", "T000 in place of T001 to T999", lambda s: s.model(name=MOVING.replace("T001", "T000"))),
    ("invalid-tile", "R4, but the last at its level is R3", lambda s: s.tiled(name=TILED.replace("R3", "R4"))),
    ("wrong-folder", "310_T2DModelGeometry/L02/U1", lambda s: s.tiled(name=TILED.replace("/U1/", "/U2/"))),
    ("wrong-folder", "H/U/hull", lambda s: s.model(s.body(s.texture(folder="h/u/hull")))),
    ("wrong-folder", "says L04", lambda s: s.with_entry(folder="L02")),
    ("wrong-archive", "V1-68", lambda s: s.model(name=f"{GS_TILE}_AL015_000_Tower.flt")),
    ("wrong-archive", "R3.zip", lambda s: s.geospecific(archive=f"{GS_TILE[:-1]}2.zip")),
    ("invalid-comment", "Zone is never closed", lambda s: s.save(group("g", s.body(), extra=comment("<CDB:Zone>")))),
    ("invalid-comment", "cannot be read", lambda s: s.model(s.body(extra=comment("<CDB:Face a=1/>")))),
    ("invalid-comment", "more than one", lambda s: s.model(group("g", s.body(), extra=comment("a") * 2))),
    ("invalid-comment", "more than one", lambda s: s.model(s.body(extra=comment("a") * 2))),
    ("missing-global-zone", "V6-15 global-zone", lambda s: s.save(group("g", zone("Hull", s.body())))),
    ("missing-global-zone", "whole model", lambda s: s.save(zone("A", s.body()), zone("B", s.body()))),
    ("missing-global-zone", "whole model", lambda s: s.save(zone("A", s.body()), s.face())),
    ("missing-global-zone", "V6-22", lambda s: s.model(name="D506_S001_T001_L02_AL015_050_Church.flt")),
    ("invalid-zone", "V6-13", lambda s: s.save(zone("Tank", s.body(), box=b""))),
    ("invalid-zone", "V6-14 zone-name", lambda s: s.save(zone("", s.body()))),
    ("invalid-zone", "ajar", lambda s: s.save(zone("Tank", s.body(), more=' volume="ajar"'))),
    ("invalid-zone", "object", lambda s: s.model(s.body(), named(4, 28, "o") + BOX + comment('<CDB:Zone name="A"/>'))),
    ("invalid-attribute", "V6-16", lambda s: s.save(zone("A", s.body(), inside="<Temperature>9.5</Temperature>"))),
    ("invalid-attribute", "positive", lambda s: s.model(s.body(extra=comment("<CDB:Material>0</CDB:Material>")))),
    ("invalid-conformal-mode", "Drape", lambda s: s.save(zone("A", s.body(), inside='<Conformal mode="Drape"/>'))),
    ("invalid-point", "no matrix", lambda s: s.model(s.body(), point("Viewpoint", placed=False))),
    ("invalid-point", "no name", lambda s: s.model(s.body(), point(""))),
    ("invalid-point", "more than once", lambda s: s.model(s.body(), point("DIS_Origin"), point("DIS_Origin"))),
    ("invalid-point", "only one level", lambda s: s.model(lod(9, s.body()), lod(1, s.body(), point("DIS_Origin")))),
    ("invalid-footprint", "V6-18", lambda s: s.model(s.body(), s.body(**flags(HIDDEN | CUT_OUT)))),
    ("invalid-footprint", "V6-17", lambda s: s.model(zone("Footprint", s.body(**flags(CUT_OUT))))),
    ("invalid-footprint", "V6-19", lambda s: s.model(s.body(), zone("Cutout", s.body(**flags(HIDDEN))))),
    ("invalid-switch", "current mask is 1", lambda s: two_states(s, current=1)),
    ("invalid-switch", "1 mask for 2 states", lambda s: two_states(s, masks=1)),
    ("invalid-switch", "V6-28", lambda s: two_states(s, names=False)),
    ("invalid-switch", "group", lambda s: s.model(group("g", s.body(), extra=comment('<CDB:Switch name="A"/>')))),
    ("invalid-transitions", '"100"', lambda s: two_states(s, inside="<Damage_Level>100</Damage_Level>")),
    ("invalid-transitions", "V6-31", lambda s: two_states(s, name="Motion_Blur")),
    (
        "invalid-transitions",
        "V6-30",
        lambda s: s.model(switch(s.body(), s.body(), s.body(), masks=3, inside="<Damage_Level>75 25</Damage_Level>")),
    ),
    ("invalid-articulation", "V6-34", lambda s: s.model(dof(s.body(), flags=0))),
    ("invalid-articulation", "§6.10", lambda s: s.model(dof(s.body(), dof(s.body())))),
    ("angle-out-of-range", "yaw reaches 270", lambda s: s.model(dof(s.body(), yaw=270))),
    ("invalid-light-point", "V6-35", lambda s: s.model(s.body(), s.light(vertices=0))),
    ("invalid-light-point", "light type", lambda s: s.model(s.body(), s.light(type=""))),
    ("invalid-significant-size", "no significant size", lambda s: s.model(lod(0, s.triangles(50)))),
    ("invalid-significant-size", "110 km", lambda s: s.model(lod(2e5, s.body()))),
    ("invalid-significant-size", "siblings", lambda s: s.model(lod(1, s.body()), lod(9, s.body()))),
    ("invalid-significant-size", "above", lambda s: s.model(lod(1, s.body(), group("g", lod(1, s.body()))))),
    ("invalid-significant-size", "never shows", lambda s: s.model(lod(9, lod(1, s.body())), lod(3, s.body()))),
    ("too-many-vertices", "129 vertices", lambda s: s.model(lod(9, s.triangles(43)), lod(1, s.triangles(50)))),
    ("too-many-vertices", "129 vertices", lambda s: s.with_entry(triangles=(43, 200))),
    ("wrong-lod", "belongs at L04", lambda s: s.with_entry(fine="L03")),
    ("wrong-lod", "belongs at L04", lambda s: s.with_entry(fine="L07")),
    ("wrong-lod", "belongs at L02", lambda s: s.with_entry(coarse="L03")),
    ("wrong-lod", "calls for L05", lambda s: s.geospecific(size=2)),
    ("off-centre-origin", "x = 1, y = 1", lambda s: faces(s, [(0, 0), (2, 0), (0, 2)])),
    ("misnumbered-layers", "0 and 2", lambda s: s.model(*ranked(s, None, 2))),
    ("misnumbered-layers", "-1 and 0", lambda s: s.model(object_("o", s.face(), s.face(rank=(16, "h", -1))))),
    ("outside-tile", "(0.25, 0.25)", lambda s: s.tiled(side=0.3)),
    ("invalid-2d-model", "V6-3", lambda s: s.tiled(own_zone=False)),
    ("invalid-2d-model", "V6-4", lambda s: s.tiled(priority=0)),
    ("invalid-2d-model", "V6-5", lambda s: s.tiled(extra=comment("<CDB:Face><Material>1</Material></CDB:Face>"))),
    (
        "invalid-2d-model",
        "subfaces",
        lambda s: s.tiled(after=subfaces(s.face(points=[(0, 0, 0), (0.1, 0, 0), (0, 0.1, 0)]))),
    ),
    ("wrong-texture-format", ".rgb", lambda s: s.model(s.body(s.texture("D601_S001_T001_W{:02}_hull.rgba")))),
    ("wrong-texture-format", "normal map", lambda s: (s.of_kind(52, channels=4), s.model())),
    ("wrong-texture-format", "3 channels, not 2", lambda s: (s.of_kind(63), s.model())),
    ("wrong-texture-format", "3 channels, not 1", lambda s: (s.of_kind(64), s.model())),
    ("wrong-texture-size", "power of two", lambda s: s.model(s.body(s.texture(height=3)))),
    ("wrong-texture-size", "W03", lambda s: s.model(s.body(s.texture(top=3, lowest=3)))),
    ("missing-mipmap", "W01 and W00", lambda s: s.model(s.body(s.texture(lowest=2)))),
    (
        "missing-mipmap",
        "L00 and LC01",
        lambda s: (s.texture("D511_S001_T001_L{:02}_hull.rgb", top=1, lowest=1), s.model()),
    ),
    ("invalid-mipmap", "is 4 x 4, not 2 x 2", lambda s: (s.model(s.body(s.texture())), s.put(MIPMAP, sgi()))),
    ("one-texel-side", "contradicts", lambda s: s.model(s.body(s.texture(lowest=1)))),
    ("one-texel-side", "4 x 1", lambda s: s.model(s.body(s.texture(height=1)))),
    ("incomplete-texture-set", "lacks T002 and T004", lambda s: (s.of_kind(9, 1), s.of_kind(9, 3), s.model())),
    ("incomplete-texture-set", "V6-39", lambda s: s.model(s.body(s.of_kind(2, 6)))),
    ("invalid-night-map", "4 x 2", lambda s: s.model(s.lit_by_night(height=2))),
    ("invalid-night-map", "3 channels", lambda s: s.model(s.lit_by_night(channels=3))),
    ("invalid-night-map", "other UVs", lambda s: s.model(s.lit_by_night(uvs=UVS[::-1]))),
    ("invalid-night-map", "alpha values", lambda s: s.model(s.lit_by_night(value=128))),
    ("invalid-night-map", "no light map", lambda s: s.model(s.lit_by_night(light=False))),
    ("invalid-night-map", "V6-45", lambda s: layer_with_effect(s, 1, kind=51, channels=4, mode=2)),
    ("invalid-night-map", "no base", lambda s: (s.of_kind(53), s.model(s.body(s.of_kind(51, channels=4, mode=2))))),
    ("wrong-blending", "contradicts", lambda s: s.model(s.lit_by_night(mode=None))),
    ("wrong-blending", "says replace", lambda s: s.model(s.body(s.texture(mode=3)))),
    ("unflagged-shadow", "V6-42", lambda s: s.model(s.body(s.of_kind(7, channels=1)))),
    ("nonconvex-polygon", "concave", lambda s: faces(s, [(-1, -1), (0, 0), (1, -1), (0, 1)])),
    ("nonconvex-polygon", "cross", lambda s: faces(s, [(-1, -1), (1, -1), (-1, 1), (1, 1)])),
    ("nonplanar-polygon", "V6-11 geometry", lambda s: faces(s, [*SQUARE[:3], (-1, 1, 1)])),
    ("clockwise-polygon", "V6-11 geometry", lambda s: faces(s, SQUARE[::-1], normals=[(0, 0, 1)] * 4)),
    ("discouraged-geometry", "overlaps", overlapping),
    (
        "discouraged-geometry",
        "along an edge",
        lambda s: faces(s, [(-1, 0), (1, 0), (0, 1)], [(-1, 0), (0, -1), (0, 0)], [(0, 0), (0, -1), (1, 0)]),
    ),
]


@pytest.mark.parametrize(("rule", "words", "make"), FAULTS, ids=[rule for rule, _, _ in FAULTS])
def test_one_fault_gives_one_finding_that_cites_the_standard(store, rule, words, make):
    make(store)
    found = cdb(store.root)
    assert [finding.rule for finding in found] == [f"cdb-{rule}"]
    assert words in found[0].message
    assert re.search(r"\(CDB (V[16]-\d+|V6 §6|Volume [16])[^()]*\)$", found[0].message)


def test_every_rule_has_a_fixture_and_a_place_in_the_manual():
    family = {name for name, rule in RULES.items() if rule.family == "cdb"}
    assert family == {f"cdb-{rule}" for rule, _, _ in FAULTS} == rules_of("cdb") - rules_of("default")
    assert family == set(re.findall("`(cdb-[a-z0-9-]+)`", (ROOT / "docs/cdb.md").read_text(encoding="utf-8")))


def test_a_conforming_datastore_has_no_finding(store):
    s = store
    s.with_entry()
    s.tiled()
    s.geospecific()
    s.model(name=PART)
    s.save(zone("Interior", s.body()), name="D506_S001_T001_L02_AL015_050_Church.flt")
    for quarter in range(1, 5):
        s.of_kind(9, quarter)
    s.texture("D511_S001_T001_L{:02}_hull.rgb", top=5, lowest=3)
    s.of_kind(63, channels=2)
    s.of_kind(64, channels=1)
    s.model(
        zone("Footprint", s.body(**flags(HIDDEN | CUT_OUT))),
        zone("Engine", s.body(), inside="<Temperature>-5</Temperature><CDB:Material>\n2\n</CDB:Material>"),
        zone("Turret", dof(s.body(), zone("Gun", lod(3, dof(s.body())), lod(1, dof(s.triangles(50)))))),
        switch(s.lit_by_night(), s.triangles(50)),
        switch(s.body(), name="Door", inside="", masks=1),
        group("remark", *ranked(s, None, 1, 1, 2), extra=comment("R&D <draft>")),
        object_("shadow", s.face(s.of_kind(7, channels=1)), shadow=(12, "I", 0x04000000)),
        point("DIS_Origin"),
        s.light(),
        external(f".\\{PART_NAME}"),
    )
    assert cdb(s.root) == []


def test_a_child_is_reported_in_its_own_file_under_its_entry_file(store):
    (finding,) = cdb(store.with_entry(units=4))
    assert (finding.rule, finding.file.rpartition("/")[2][:18]) == ("cdb-wrong-units", "D510_S001_T001_L02")


def test_a_lost_child_is_not_also_a_fault_of_the_other_levels(store):
    entry = store.with_entry()
    next(store.root.rglob("D510*L02*")).unlink()
    assert [finding.rule for finding in cdb(entry)] == ["missing-external"]


def test_a_file_that_is_cut_short_is_not_judged(store):
    path = store.save(group("no zone", store.body()))
    path.write_bytes(path.read_bytes()[:-10])
    assert [finding.rule for finding in cdb(path)] == ["damaged-record"]


def test_a_model_that_was_converted_to_scene_xml_is_not_judged(store):
    path = store.model(name="tank.flt", projection=4)
    converted = path.with_suffix(".xml")
    run("convert", path, "-o", converted)
    assert "cdb-wrong-projection" in [finding.rule for finding in cdb(path)]
    assert [finding.rule for finding in cdb(converted) if finding.rule.startswith("cdb-")] == ["cdb-not-openflight"]


def test_a_comment_cannot_read_a_file(store):
    secret = store.put("secret.txt", b"swordfish")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><CDB:Face><Material>&e;</Material></CDB:Face>'
    (finding,) = cdb(store.model(store.body(extra=comment(xml))))
    assert finding.rule == "cdb-invalid-comment"
    assert "swordfish" not in finding.message


def test_a_finding_keeps_its_fingerprint_when_it_moves(store):
    def fingerprint(*before):
        return cdb(store.model(*before, zone("Hull", store.body(), box=b"")))[0].fingerprint

    assert fingerprint() == fingerprint(store.body())


def test_the_cache_notices_a_new_mipmap(store):
    path = store.model(store.body(store.texture(lowest=1)))
    for each in store.root.rglob("*"):
        os.utime(each, (1e9, 1e9))  # a file that was just written is never cached
    assert "cdb-one-texel-side" in run("check", path, "--profile", "cdb").stdout
    store.put("Textures/H/U/hull/D601_S001_T001_W00_hull.rgb", sgi(1, 1))
    assert "cdb-one-texel-side" not in run("check", path, "--profile", "cdb").stdout


def test_units_that_openflight_does_not_have_break_both_standards(store):
    own, general = cdb(store.model(units=3))
    assert (own.rule, "unknown code 3" in own.message, general.rule) == ("cdb-wrong-units", True, "unknown-code")


def test_a_png_under_the_name_of_an_sgi_image_is_wrong_in_two_ways(store):
    png_as_texture(store)
    own, general = cdb(store.root)
    assert (own.rule, "PNG" in own.message, general.rule) == ("cdb-wrong-texture-format", True, "misnamed-image")


def test_other_profiles_do_not_read_what_only_the_cdb_rules_need(store, monkeypatch):
    monkeypatch.delattr("scenelint.loader.loading.Loader.record_facts")
    found = findings(store.model(name="tank.flt", projection=4), profile="strict")
    assert [finding.rule for finding in found] == ["stale-bounding-volume"]  # the builder's box is only a token


CESIUM = {
    "cdb-absolute-path": 1,
    "cdb-deprecated-texture-name": 18,
    "cdb-discouraged-geometry": 4,
    "cdb-disputed-mesh": 1,
    "cdb-geometry-in-entry-file": 3,
    "cdb-missing-global-zone": 1,
    "cdb-missing-mipmap": 34,
    "cdb-off-centre-origin": 2,
    "missing-texture": 3,
}


def counts(path):
    return Counter(each.rule for each in cdb(path) if each.rule.startswith(("cdb-", "missing-texture")))


def test_the_cesium_datastore(tmp_path):
    need_corpus()
    assert counts(cesium_datastore(tmp_path / "store")) == CESIUM


def test_the_cesium_models_unpacked():
    need_corpus()
    assert counts(CESIUM_DATA) == CESIUM | {"cdb-wrong-archive": 19, "missing-texture": 5}


def test_a_night_map_that_is_too_large_to_look_at_is_not_passed(tmp_path, monkeypatch):
    monkeypatch.setattr("scenelint.rules.cdb.layers._MOST_TEXELS", 1)
    store = Store(tmp_path)
    store.model(store.lit_by_night(light=False))
    found = scenelint.check(tmp_path, select=["cdb-invalid-night-map"]).findings
    assert sorted(finding.rule for finding in found) == ["cdb-invalid-night-map", "limit-exceeded"]
