"""The HTML report, in a real browser."""

import base64
import io
import shutil

import numpy as np
import pytest
import scenelint
from lxml import etree
from PIL import Image
from playwright.sync_api import sync_playwright
from scenelint.reports import Extras
from scenelint.reports.table import writer_for
from scenelint.rules import RULES
from support import SAMPLES, findings, need, run
from support.projects import INHERIT_ALL, referring, textured, unmapped
from support.scene_xml import element, function, geometry, triangle

pytestmark = pytest.mark.usefixtures("in_project")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    need(program, "Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens report.html. The page may load nothing else, and may not complain."""
    page, noises = browser.new_page(), []
    for event in ("console", "pageerror"):
        page.on(event, lambda noise: noises.append(noise))
    page.on(
        "request",
        lambda request: request.url.startswith("data:") or "report.html" in request.url or noises.append(request),
    )

    def show(*arguments):
        if arguments:
            run("check", *arguments, "--report", "html:report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield show
    page.close()
    assert noises == []


def names(page):
    return [name.rpartition("/")[2] for name in page.locator(".file:visible .name").all_text_contents()]


def red_share(source):
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))).astype(int)
    return (pixels[..., 0] - pixels[..., 1:].max(axis=2) > 100).mean()


def test_filters_and_explanations(show):
    page = show(SAMPLES / "broken")
    assert (len(names(page)), names(page)[-1]) == (10, "hangar-wrong-case.flt")
    page.uncheck("input[value=error]")
    assert names(page) == ["hangar-wrong-case.flt"]
    page.check("input[value=error]"), page.select_option("#rule", "texture-coordinate-count")
    assert names(page) == ["hangar-lost-uvs.flt", "thermal-without-coordinates.xml"]
    page.fill("#text", "ROOF lost")
    assert (names(page), page.inner_text("#shown")) == (["hangar-lost-uvs.flt"], "1 finding in 1 file")
    assert page.locator("img:visible").evaluate("image => image.naturalWidth") > 300
    assert 0.01 < red_share(page.locator("img:visible").get_attribute("src")) < 0.2
    page.click("article:visible a")
    assert "Map the missing layer" in page.inner_text("dialog")
    page.click("dialog button"), page.fill("#text", "nothing like it")
    assert (names(page), page.is_visible("#nothing")) == ([], True)


def test_names_stay_text_and_fit_a_phone(show, write):
    name = "</script><img src=x onerror=alert(1)>{{7*7}}&amp;é" + "W" * 150
    write(unmapped(name), "<i>.flt")
    page = show(".")
    page.set_viewport_size({"width": 360, "height": 700})
    assert (names(page), name in page.inner_text("details"), page.locator("img").count()) == (["<i>.flt"], True, 1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_gallery_shows_its_pictures_and_can_be_searched(browser, tmp_path):
    run("preview", SAMPLES / "xml", "-o", "gallery", "--size", 64)
    with browser.new_page() as page:
        page.goto((tmp_path / "gallery" / "index.html").as_uri())
        page.fill("#text", "SPHERE")
        assert page.locator("figure:visible .name").all_text_contents() == ["sphere.xml"]
        assert page.locator("img:visible").evaluate("image => image.decode().then(() => image.naturalWidth)") == 64


def test_a_clean_run(show):
    assert show(SAMPLES / "airfield").inner_text("h1") == "Passed: no findings in 2 files."


def test_thousands_of_files_are_shown_a_page_at_a_time(show, write, tmp_path):
    (finding,) = findings(write(unmapped("roof")))
    many = tuple(finding.model_copy(update={"file": f"m{number}.flt"}) for number in range(5000))
    summary = {"files": 5000, "errors": 5000, "warnings": 0, "notes": 0}
    with (tmp_path / "report.html").open("w") as out:
        extras = Extras(lambda name: RULES[name].text, lambda files: {}, 0, print)
        writer_for("html")(scenelint.Report(summary=summary, files=(), findings=many), out, extras)
    page = show()
    assert (len(names(page)), page.inner_text("#more")) == (100, "Show more (4,900 files left)")
    page.click("#more")
    assert len(names(page)) == 200
    page.fill("#text", "m4999")
    assert names(page) == ["m4999.flt"]


def test_the_picture_is_of_the_level_of_detail_that_has_the_fault(write_xml):
    fine = geometry(element("LevelOfDetail", far=9), triangle(0))
    write_xml(fine, geometry(element("LevelOfDetail", near=9), function(), triangle(0)))
    page = etree.HTML(run("check", "--format", "html").stdout)
    assert red_share(page.find(".//img").get("src")) > 0.1
    assert "level of detail 1" in page.findtext(".//figcaption")


def test_pictures_are_capped_and_a_child_is_drawn_in_its_context(write):
    write(textured("WALL.rgb"), "a.flt"), write(b"junk", "b.flt")
    write(unmapped("roof").replace(b"wall.rgb", b"gone.rgb"), "parts/child.flt")
    write(referring("parts/child.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    page = etree.HTML(run("check", "--format", "html", "--max-pictures", 2).stdout)
    (image,) = page.iter("img")
    assert (image.get("alt"), red_share(image.get("src")) > 0.1) == ("Preview of parts/child.flt", True)
    assert page.findtext(".//figcaption").startswith("No picture: this is not an OpenFlight file")
    assert "drawn for 2 of the 3 files" in page.findtext(".//p[@class='cap']")
