"""`info` does not call an image unused that a CDB simulator loads by name."""

import pytest
from support import info
from support.cdb import Store, sgi

HULL = "Textures/H/U/hull"
TILE = "Tiles/N32/W118"


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store = Store(tmp_path)
    store.geospecific()
    store.texture("D511_S051_T001_L{:02}_hull.rgb", top=1, lowest=1)
    store.put(f"{HULL}/D604_S001_T001_W02_hull.tif", sgi())
    store.palette_entry(f"../../{HULL}/D604_S001_T001_W02_hull.tif")
    store.palette_entry("plain.rgb")
    store.model(store.body(store.texture()))
    return store


@pytest.mark.parametrize(
    "name",
    [
        f"{HULL}/D601_S002_T012_W00_hull.rgb",
        f"{HULL}/D601_S005_T003_W02_hull.rgb",
        f"{HULL}/D511_S051_T001_LC01_hull.rgb",
        f"{HULL}/D604_S002_T002_W01_hull.tif",
        f"{TILE}/301_GSModelTexture/L01/U0/N32W118_D301_S001_T001_L01_U0_R1_roof.rgb",
        f"{TILE}/001_Elevation/LC/U0/N32W118_D001_S001_T001_LC03_U0_R0.tif",
    ],
)
def test_levels_skins_and_rasters_are_wanted(store, name):
    store.put(name, sgi())
    assert info(".")["unused_images"] == []


@pytest.mark.parametrize(
    "name",
    [
        f"{HULL}/D601_S001_T001_W02_turret.rgb",
        f"{HULL}/D601_S052_T001_W02_hull.rgb",
        f"{HULL}/D511_S051_T002_L01_hull.rgb",
        f"{HULL}/D601_S001_T001_W01_hull.png",
        "Old/D601_S001_T001_W01_hull.rgb",
        f"{TILE}/301_GSModelTexture/L01/U0/N32W118_D301_S001_T001_L01_U0_R1_wall.rgb",
        "MModel/600_MModelGeometry/plain.rgb",
    ],
)
def test_what_no_palette_leads_to_is_unused(store, name):
    store.put(name, sgi())
    assert info(".")["unused_images"] == [name]


def test_a_deletion_marker_is_wanted(store):
    store.put(f"{HULL}/D601_S001_T001_W02_turret.rgb", b"")
    assert info(".")["unused_images"] == []
