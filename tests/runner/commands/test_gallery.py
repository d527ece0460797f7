"""What `preview` on a folder reads, draws, replaces and deletes."""

from pathlib import Path

import pytest
from scenelint.loader.loading import Loader
from support import run
from support.close_ups import figures_in, shares
from support.projects import INHERIT_ALL, referring, textured, unmapped

pytestmark = pytest.mark.usefixtures("in_project")


def gallery(output):
    return run("preview", ".", "-o", output, "--size", 8)


def test_a_users_own_page_is_kept_even_beside_a_folder_of_thumbnails(write):
    write(textured()), write("mine", "site/thumbnails/cat.jpg")
    page = write("<title>My site</title>", "site/index.html")
    assert (gallery("site").exit_code, page.read_text()) == (2, "<title>My site</title>")
    run("check", "--report", "html:site/index.html")
    assert (gallery("site").exit_code, "Failed" in page.read_text()) == (2, True)


@pytest.mark.parametrize("output", [".", "gallery", "all.html"])
@pytest.mark.parametrize("model", [textured("wall.rgb"), b"junk"], ids=["drawn", "not drawn"])
def test_a_gallery_inside_the_folder_that_it_shows_is_refreshed(write, output, model):
    write(model)
    assert [gallery(output).exit_code for _ in range(2)] == [0, 0]


def test_only_its_own_stale_thumbnails_are_deleted(write, tmp_path):
    write(textured("wall.rgb"), "kept.flt")
    mine = write("mine", "out/thumbnails/0123456789abcdef.jpg")
    gallery("out")
    expected = set(mine.parent.iterdir())
    gone = write(textured("wall.rgb"), "gone.flt")
    gallery("out")
    assert len(list(mine.parent.iterdir())) == 3
    gone.unlink(), gallery("out")
    assert (set(mine.parent.iterdir()), mine.read_text()) == (expected, "mine")


@pytest.mark.parametrize("flags", [[], ["--highlight"]])
def test_a_master_is_not_read_again_for_each_tile(write, monkeypatch, loaded, flags):
    tiles = [f"{number}.flt" for number in range(3)]  # too few for another process
    for tile in tiles:
        write(unmapped("roof"), tile)
    write(referring(*tiles, textures=["wall.rgb"], flags=INHERIT_ALL), "master.flt")
    palettes, read = [], Loader._read_palettes
    monkeypatch.setattr(Loader, "_read_palettes", lambda *given: palettes.append(given) or read(*given))
    run("preview", ".", "-o", "out", "--size", 8, *flags)
    assert (loaded.count("master.flt"), len(palettes)) == (2, 2)  # once for the check, and once for the pictures


def test_only_the_files_with_findings_are_painted(write):
    write(unmapped("roof"), "bare.flt"), write(textured("wall.rgb"), "sound.flt")
    run("preview", ".", "-o", "all.html", "--size", 32, "--highlight")
    painted = {each.alt: "red" in shares(each.pixels) for each in figures_in(Path("all.html").read_text())}
    assert painted == {"bare.flt": True, "sound.flt": False}
