"""The HTML form of a comparison."""

import base64
import io

import flt
import lxml.html
import numpy as np
import pytest
from PIL import Image
from scenelint.raster import change_views
from support import QUAD, UVS, run
from support.diff_models import lod, switch
from support.projects import textured

pytestmark = pytest.mark.usefixtures("in_project")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def _small_pictures(monkeypatch):
    monkeypatch.setattr(change_views, "SIZE", (160, 120))


def tile(database, name, x, z=0, size=4):
    return flt.group(name, database.face("p1", [(x, 0, z), (x + size, 0, z), (x + size, size, z), (x, size, z)]))


def tiles(**places):
    database = flt.Database()
    return database.file(*(tile(database, name, *place) for name, place in places.items()))


def page_of(*flags):
    result = run("diff", "old", "new", "--format", "html", "-o", "changes.html", "--select", "files", *flags)
    assert result.exit_code in (1, 2), result.output
    return lxml.html.parse("changes.html").getroot()


def pictures(element, path):
    sources = element.xpath(f"{path}//img/@src")
    images = (Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))) for source in sources)
    return [np.asarray(image.convert("RGB")).astype(int) for image in images]


def colours_of_the_key(page, picture):
    """The words of the key whose colours the picture has."""
    found = set()
    for swatch in page.xpath("(//*[contains(@class, 'key')])[1]/*"):
        rule = page.findtext(".//style").partition(f".{swatch.get('class').split()[1]} {{ --paint: #")[2]
        if (np.abs(picture - list(bytes.fromhex(rule[:6]))).max(axis=2) < 45).sum() > 30:
            found.add(swatch.text)
    return found


@pytest.fixture
def edited(write):
    write(tiles(kept=(0,), lifted=(5,), gone=(10,)), "old/a.flt")
    write(tiles(kept=(0,), lifted=(5, 1), come=(15, 0, 3)), "new/a.flt")


@pytest.mark.usefixtures("edited")
def test_faces_have_the_colours_of_the_key_and_the_camera_stays():
    page = page_of()
    before, after = pictures(page, "//div[@class='painted']")
    assert colours_of_the_key(page, before) == {"removed", "changed"}
    assert colours_of_the_key(page, after) == {"added", "changed"}
    before, after = pictures(page, "//div[@class='plain']")
    assert colours_of_the_key(page, before) == set()
    kept = np.s_[:, :16]  # the corner of the tile that both have, which the lifted one does not cover
    assert before[kept].max() > 150
    assert np.abs(before[kept] - after[kept]).max() < 8


def test_a_change_is_drawn_in_the_level_and_the_state_that_have_it(write):
    for folder, z in (("old", 0), ("new", 1)):
        database = flt.Database()
        states = switch("damage", [1, 2], tile(database, "whole", 0), tile(database, "wreck", 0, z))
        write(database.file(lod("near", 0, 9, tile(database, "fine", 0)), lod("far", 9, 99, states)), f"{folder}/a.flt")
    page = page_of()
    assert "level of detail 1, switch damage at mask 1" in page.text_content()
    assert [colours_of_the_key(page, each) for each in pictures(page, "//div[@class='painted']")] == [{"changed"}] * 2


@pytest.mark.parametrize("is_coarse", [False, True])
def test_a_mask_that_shows_nothing_now(write, is_coarse):
    for folder, masks in (("old", [1, 2]), ("new", [1, 0])):
        database = flt.Database()
        states = switch("damage", masks, tile(database, "whole", 0), tile(database, "wreck", 0))
        levels = lod("near", 0, 9, tile(database, "fine", 0)), lod("far", 9, 99, states)
        write(database.file(*(levels if is_coarse else [states])), f"{folder}/a.flt")
    before, after = pictures(page_of(), "//div[@class='plain']")
    assert (before.max() > 150, after.max() < 80) == (True, True)


def test_a_state_that_only_one_version_has_is_drawn_beside_the_current_one(write):
    for folder, names in (("old", ["whole"]), ("new", ["whole", "wreck"])):
        database = flt.Database()
        states = [tile(database, name, 0) for name in names]
        write(database.file(switch("damage", [1, 2][: len(names)], *states)), f"{folder}/a.flt")
    page = page_of()
    painted = pictures(page, "//div[@class='painted']")
    assert [colours_of_the_key(page, each) for each in painted] == [set(), {"added"}]


def test_a_small_change_gets_a_closer_view(write):
    write(tiles(ground=(0, 0, 100), hatch=(9, 1, 2)), "old/a.flt")
    write(tiles(ground=(0, 0, 100), hatch=(9, 2, 2)), "new/a.flt")
    far, _, near, _ = (
        (each[..., 0] - each[..., 2] > 150).sum() for each in pictures(page_of(), "//div[@class='painted']")
    )
    assert near > 4 * far > 0


@pytest.mark.parametrize("palette", [["snow.rgb"], ["grass.rgb", "snow.rgb"]])
@pytest.mark.parametrize(("lift", "views"), [(0, 1), (1, 2)])
def test_a_texture_on_every_face_hides_no_smaller_change(write, palette, lift, views):
    for folder, textures, z in (("old", ["grass.rgb"], 0), ("new", palette, lift)):
        database, last = flt.Database(*textures), len(textures) - 1
        ground = database.face("ground", [(x * 9, y * 9, 0) for x, y, _ in QUAD], last, UVS)
        hatch = database.face("hatch", [(x * 3 + 10, y * 3, z) for x, y, _ in QUAD], last, UVS)
        write(database.file(flt.group("g", ground, hatch)), f"{folder}/a.flt")
    page = page_of()
    after = pictures(page, "//div[@class='painted']")[1::2]
    amber = [(each[..., 0] - each[..., 2] > 150).sum() for each in after]
    assert len(amber) == views
    assert ("for the changes in appearance" in page.text_content()) == (views == 2)
    assert all(0 < 4 * own < amber[-1] for own in amber[:-1])
    assert amber[-1] > 1000


def test_textures_stand_upright_beside_their_difference(write, tmp_path):
    for folder, corner in (("old", 0), ("new", 255)):
        write(textured("a.png", "b.png"), f"{folder}/a.flt")
        image = Image.new("L", (1024, 4))
        image.putpixel((1, 0), corner)
        image.save(tmp_path / folder / "a.png")
    Image.new("LA", (2, 2)).save(tmp_path / "old" / "b.png")
    page = page_of()
    _, before, after, difference = pictures(page, "//div[@class='textures']")
    assert (before.max(), after[0, 0, 0] > after[1, 0, 0]) == (0, True)
    assert np.argwhere(difference[..., 0] == 255).tolist() == [[0, 0]]
    assert "After: there is none" in page.text_content()


@pytest.mark.usefixtures("edited")
def test_what_is_left_out_is_said(write):
    write(b"junk", "old/junk.flt"), write(b"junk", "new/junk.flt"), write(textured("gone.rgb"), "new/b.flt")
    page = page_of("--max-pictures", "0", "--select", "missing-texture")
    assert page.xpath("//img") == []
    for words in ("Pictures are left out for 2 files", "Could not be compared", "junk.flt", "error: missing-texture"):
        assert words in page.text_content()


@pytest.mark.usefixtures("edited")
def test_the_controls_in_a_browser(quiet_page, write, tmp_path):
    write(tiles(**{MARKUP: (0,)}), "old/b.flt"), write(tiles(plain=(0,)), "new/b.flt")
    page_of()
    page = quiet_page
    page.goto((tmp_path / "changes.html").as_uri())
    assert f"group {MARKUP} is now plain" in page.inner_text("main")
    before, after = (page.locator(".pair img:visible").nth(number) for number in (0, 1))
    assert before.bounding_box()["x"] < after.bounding_box()["x"]
    assert (page.is_visible(".key"), "painted" in after.get_attribute("alt")) == (True, True)
    page.uncheck("[name=paint]")
    assert (page.is_visible(".key"), after.get_attribute("alt")) == (False, "After: a.flt")

    page.check("[value=slider]")
    box = before.bounding_box()
    assert box == after.bounding_box()
    page.locator(".pair input").click(position={"x": box["width"] / 4, "y": 50})
    clip = page.locator(".pair figure").last.evaluate("figure => getComputedStyle(figure).clipPath")
    assert float(clip.split()[-1].rstrip("%)")) == pytest.approx(25, abs=2)

    page.set_viewport_size({"width": 340, "height": 700})
    for layout in ("slider", "side"):
        page.check(f"[value={layout}]")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    before.click()
    assert page.inner_text("#viewer b") == "Before: a.flt"
