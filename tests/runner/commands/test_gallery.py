"""What `preview` on a folder may replace and delete."""

import pytest
from support import run
from support.projects import textured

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
