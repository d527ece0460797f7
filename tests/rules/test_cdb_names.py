"""The numbers in a CDB file's name, and the folders and archives that they call for."""

import pytest
from support.cdb import GS_TEXTURES, GS_TILE, MOVING, TILED, Store, cdb, cdb_rules, sgi, zone

GS_MODEL = f"{GS_TILE.rpartition('/')[2]}_AL015_000_Tower.flt"
GS_TEXTURE = GS_TEXTURES.rpartition("/")[2] + "_roof.rgb"


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def tiled(store, tile):
    latitude, longitude, level, row, column = tile.split()
    folder = f"Tiles/{latitude}/{longitude}/310_T2DModelGeometry/{'LC' if 'C' in level else level}/{row}"
    return store.tiled(side=0.01, name=f"{folder}/{latitude}{longitude}_D310_S001_T001_{level}_{row}_{column}.flt")


def with_textures(store, named, members, archive=GS_TEXTURES):
    """A geospecific model whose palette names a texture of its tile by these selectors."""
    store.zipped(f"{archive}.zip", {GS_TEXTURE.replace("S001_T001", each): sgi() for each in members})
    href = f"../../../301_GSModelTexture/L02/U1/{GS_TEXTURE.replace('S001_T001', named)}"
    store.zipped(f"{GS_TILE}.zip", {GS_MODEL: store.file(zone("Tower", store.body(store.palette_entry(href))))})


@pytest.mark.parametrize(
    ("name", "is_valid"),
    [
        ("L02/D510_S007_T000_L02_AL015_050_Church.flt", False),
        ("L02/D510_S001_T002_L02_AL015_050_Church.flt", False),
        ("D500_S002_T001_AL015_050_Church.flt", False),
        ("D506_S001_T002_L02_AL015_050_Church.flt", True),
        ("D506_S002_T001_L02_AL015_050_Church.flt", False),
        (MOVING.replace("S001_T001", "S999_T999"), True),
        (MOVING.replace("S001", "S000"), False),
        (TILED.replace("T001", "T002"), False),
        (GS_MODEL.replace("T001", "T002"), True),
        (GS_MODEL.replace("S001", "S002"), False),
    ],
)
def test_the_selectors_of_models(store, name, is_valid):
    assert ("cdb-invalid-selector" not in cdb_rules(store.model(name=name))) == is_valid


@pytest.mark.parametrize(("kind", "highest"), [(1, 1), (2, 12), (3, 4), (9, 4), (99, 3)])
def test_the_highest_index_of_a_texture(store, kind, highest):
    for index in (0, highest, highest + 1):
        store.of_kind(kind, index)
    store.of_kind(5, 999)
    found = [finding.message for finding in cdb(store.model()) if finding.rule == "cdb-invalid-selector"]
    assert [message.split()[3] for message in found] == ["T000", f"T{highest + 1:03}"]


@pytest.mark.parametrize(
    "tile",
    [
        "N00 E000 L00 U0 R0",
        "S01 W001 LC10 U0 R0",
        "N49 E179 L05 U31 R31",
        "S50 W179 L01 U1 R0",
        "N62 W162 L02 U3 R3",
        "N89 E168 L00 U0 R0",
        "S90 W180 L00 U0 R0",
    ],
)
def test_tiles_at_the_edges_exist(store, tile):
    assert cdb(tiled(store, tile)) == []


@pytest.mark.parametrize(
    ("tile", "field"),
    [
        ("N95 W200 L00 U0 R0", "N95"),
        ("N90 E000 L00 U0 R0", "N90"),
        ("S00 E000 L00 U0 R0", "S00"),
        ("S91 E000 L00 U0 R0", "S91"),
        ("N32 E180 L00 U0 R0", "E180"),
        ("N32 W000 L00 U0 R0", "W000"),
        ("N32 W181 L00 U0 R0", "W181"),
        ("N50 W161 L00 U0 R0", "W161"),
        ("S51 E001 L00 U0 R0", "E001"),
        ("N32 W118 L05 U32 R0", "U32"),
        ("N32 W118 L00 U0 R1", "R1"),
        ("N32 W118 LC01 U1 R0", "U1"),
        ("N32 W118 L05 U3 R07", "R07"),
    ],
)
def test_tiles_that_do_not_exist(store, tile, field):
    (finding,) = cdb(tiled(store, tile))
    assert finding.rule == "cdb-invalid-tile"
    assert f"has {field}, but" in finding.message


@pytest.mark.parametrize(
    ("right", "wrong"), [("N32", "N33"), ("W118", "w118"), ("300_GSModelGeometry", "300"), ("L02", "LC"), ("U1", "U0")]
)
def test_each_folder_of_an_archive_must_agree_with_its_name(store, right, wrong):
    store.zipped(f"{GS_TILE}.zip".replace(f"/{right}/", f"/{wrong}/"), {GS_MODEL: store.file(zone("A", store.body()))})
    assert cdb_rules(store.root) == ["cdb-wrong-folder"]


def test_a_texture_archive_in_the_folder_of_the_models(store):
    store.zipped(GS_TILE.replace("D300", "D301") + ".zip", {GS_TEXTURE: sgi()})
    body = store.body(store.palette_entry(GS_TEXTURE))
    store.zipped(f"{GS_TILE}.zip", {GS_MODEL: store.file(zone("A", body))})
    (finding,) = cdb(store.root)
    assert "is not in a folder N32/W118/301_GSModelTexture/L02/U1" in finding.message


def test_an_archive_holds_members_with_any_selectors(store):
    with_textures(store, "S009_T003", [f"S009_T00{quarter}" for quarter in range(1, 5)])
    assert cdb(store.root) == []


def test_the_second_file_of_a_model_is_in_the_archive_of_the_first(store):
    store.zipped(f"{GS_TILE}.zip", {GS_MODEL.replace("T001", "T002"): store.file(zone("A", store.body()))})
    assert cdb(store.root) == []


def test_an_archive_that_is_named_with_the_selectors_of_its_member(store):
    with_textures(store, "S005_T002", ["S005_T002"], GS_TEXTURES.replace("S001_T001", "S005_T002"))
    (finding,) = cdb(store.root)
    assert "is not in the archive N32W118_D301_S001_T001_L02_U1_R3.zip" in finding.message


def test_a_set_in_an_archive_must_be_whole(store):
    with_textures(store, "S009_T003", ["S009_T003"])
    assert cdb_rules(store.root) == ["cdb-incomplete-texture-set"]


def test_a_lost_texture_is_not_taken_for_another_kind_of_the_same_name(store):
    with_textures(store, "S005_T001", ["S001_T001"])
    assert cdb_rules(store.root) == ["missing-texture"]


@pytest.mark.parametrize("folder", ["501_GTModelTexture", "511_GTModelTexture"])
def test_either_folder_holds_geotypical_textures(store, folder):
    texture = store.texture("D511_S001_T001_L{:02}_hull.rgb", folder=f"{folder}/H/U/hull")
    assert cdb(store.model(store.body(texture))) == []
