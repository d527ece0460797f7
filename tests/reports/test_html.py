"""The HTML report and the gallery, in a real browser."""

import os
import unicodedata

import pytest
import scenelint
from scenelint.reports import Extras
from scenelint.reports.table import writer_for
from scenelint.rules import RULES
from support import QUAD, SAMPLES, findings, run
from support.close_ups import pixels_of, shares
from support.polygons import Face, moved, written
from support.projects import textured, unmapped

pytestmark = pytest.mark.usefixtures("in_project")


@pytest.fixture
def show(quiet_page, tmp_path):
    """Opens a page, after a check if there are arguments for one. It may load no file but its own thumbnails."""
    requests = []
    quiet_page.on("request", lambda request: requests.append(request.url))

    def show(*arguments, page="report.html", pictures=0):
        if arguments:
            run("check", *arguments, "--report", "html:report.html", "--max-pictures", pictures)
        quiet_page.goto(f"{tmp_path.as_uri()}/{page}")
        return quiet_page

    yield show
    assert [url for url in requests if not any(part in url for part in ("data:", ".html", "/thumbnails/"))] == []


@pytest.fixture
def many(write, tmp_path):
    """Writes a report of 130 files. The finding of m7.flt has the fingerprint 7."""
    (finding,) = findings(write(unmapped("roof")))
    copies = [finding.model_copy(update={"file": f"m{n}.flt", "fingerprint": str(n)}) for n in range(130)]
    summary = {"files": 130, "errors": 130, "warnings": 0, "notes": 0}
    with (tmp_path / "report.html").open("w") as out:
        extras = Extras(lambda name: RULES[name].text, lambda wanted: {}, 0, print)
        writer_for("html")(scenelint.Report(summary=summary, files=(), findings=copies), out, extras)


def names(page):
    return [text.rpartition("/")[2] for text in page.locator("main .name:visible").all_text_contents()]


def is_clear_of_the_bar(page, selector):
    bar, box = page.locator("#filters").bounding_box(), page.locator(selector).first.bounding_box()
    return bar["y"] + bar["height"] - 1 <= box["y"] < page.viewport_size["height"] - 20


def test_filters_outlast_a_reload_and_rules_are_explained(show):
    page = show(SAMPLES / "broken")
    assert (len(names(page)), names(page)[-1]) == (10, "hangar-wrong-case.flt")
    page.uncheck("input[value=error]"), page.reload()
    assert names(page) == ["hangar-wrong-case.flt"]
    page.check("input[value=error]"), page.select_option("#rule", "texture-coordinate-count")
    assert names(page) == ["hangar-lost-uvs.flt", "thermal-without-coordinates.xml"]
    page.fill("#text", "ROOF lost"), page.reload()
    assert (names(page), page.inner_text("#shown")) == (["hangar-lost-uvs.flt"], "1 finding in 1 file")
    page.click("article:visible .link"), page.reload()
    assert (names(page), "#finding-" in page.url) == (["hangar-lost-uvs.flt"], True)
    page.click("article:visible .rule")
    assert "Map the missing layer" in page.inner_text("#explanation")
    page.click("#explanation button"), page.fill("#text", "nothing like it")
    assert (names(page), page.is_visible("#nothing")) == ([], True)


def test_the_worst_file_is_first_and_fixable_findings_are_marked(show, write):
    write(textured("WALL.rgb", "x.rgb", "y.rgb"), "a.flt"), write(unmapped("one"), "b.flt")
    write(unmapped("one", "two"), "c.flt")
    page = show(".")
    assert names(page) == ["c.flt", "b.flt", "a.flt"]
    page.select_option("#sort", "name")
    assert names(page) == ["a.flt", "b.flt", "c.flt"]
    page.select_option("#sort", "findings")
    assert names(page) == ["a.flt", "c.flt", "b.flt"]
    fixable = [finding for finding in findings(".") if finding.fix]
    page.check("#fixable")
    assert page.locator("article:visible").count() == page.locator(".fix:visible").count() == len(fixable) > 0
    assert page.inner_text("#fixes b") == str(len(fixable))


def test_a_close_up_opens_large(show):
    page = show(SAMPLES / "broken" / "hangar-lost-uvs.flt", pictures=1)
    assert 0.05 < shares(pixels_of(page.get_attribute("article img", "src")))["red"] < 0.4
    page.press("article img", "Enter")
    small, large = (page.locator(each).bounding_box()["width"] for each in ("article img", "#viewer img"))
    assert large > 1.5 * small
    assert "at fault" in page.inner_text("#viewer")
    page.keyboard.press("Escape")
    assert (page.is_visible("#viewer"), page.locator(".zoom:focus").count()) == (False, 1)


def test_names_stay_text_fit_a_phone_and_are_found_in_any_unicode_form(show, write):
    name = "</script><img src=x onerror=alert(1)>{{7*7}}&amp;é" + "W" * 150
    file = unicodedata.normalize("NFD", "église.flt" if os.name == "nt" else "<i>église.flt")
    write(unmapped(name), file)
    page = show(".")
    page.set_viewport_size({"width": 360, "height": 700})
    assert (name in page.inner_text(".places"), page.locator("img").count()) == (True, 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for typed in ("ÉGLISE", "eglise", unicodedata.normalize("NFD", "amp;éw")):
        page.fill("#text", typed)
        assert names(page) == [file]


def test_names_stay_text_in_a_gallery_and_its_enlarged_picture(show, write):
    name = "<img src=x>&amp;"
    file = "&amp;.flt" if os.name == "nt" else f'"{name}.flt'
    write(textured(f'"{name}.rgb'), file)
    run("preview", ".", "-o", "gallery.html", "--size", 64)
    page = show(page="gallery.html")
    page.click("main img")
    assert (names(page), page.inner_text("#viewer form b"), page.locator("img").count()) == ([file], file, 2)
    assert name in page.locator("#viewer .rules li").first.evaluate("item => getComputedStyle(item, '::after').content")


def test_both_faces_are_named_and_the_thresholds_in_force_are_given(show, write):
    write("[thresholds]\ncoplanar-overlap = { metres = 0.25 }\n", "scenelint.toml")
    written(write, "flt", Face(), Face(moved(QUAD, 0.5), "red"))
    page = show("--select", "coplanar-overlap")
    assert " ".join(page.inner_text(".places").split()).count("with p byte") == 1
    page.click(".rule")
    assert "In force: metres = 0.25" in page.inner_text("#explanation")


@pytest.mark.usefixtures("many")
def test_files_are_shown_a_page_at_a_time_and_all_are_printed(show):
    page = show()
    assert (len(names(page)), page.inner_text("#more")) == (100, "Show more (30 files left)")
    page.emulate_media(media="print")
    assert len(names(page)) == 130
    page.emulate_media(media="screen"), page.click("#more")
    assert len(names(page)) == 130


@pytest.mark.usefixtures("many")
def test_links_results_and_the_focus_come_into_view(show):
    page = show(page="report.html#finding-120")
    assert is_clear_of_the_bar(page, "#finding-120")
    page.focus("#finding-120 .rule")
    for _ in range(3):
        page.keyboard.press("Shift+Tab")
        assert is_clear_of_the_bar(page, "main :focus")
    page.fill("#text", "m1")
    assert is_clear_of_the_bar(page, ".file:visible")
    page.evaluate("location.hash = 'finding-7'")  # which the filter hides
    page.wait_for_selector("#finding-7[aria-current]")
    assert is_clear_of_the_bar(page, "#finding-7")


def test_the_side_bar_filters_by_rule_and_leads_to_a_file(show):
    page = show(SAMPLES / "broken")
    page.click("#file-list li:nth-child(5) button")
    assert is_clear_of_the_bar(page, ".file:nth-child(5):has(:focus)")
    page.click("#rule-list [value=path-case]"), page.reload()
    assert names(page) == page.locator("#file-list span").all_text_contents() == ["hangar-wrong-case.flt"]
    page.click("#rule-list [aria-pressed=true]")
    assert len(names(page)) == 10


def test_the_standards_that_applied_are_named(show, write):
    write('[[standard]]\nname = "vehicles"\nfiles = ["a.flt"]\n', "scenelint.toml")
    write(textured("wall.rgb"), "a.flt"), write(textured("wall.rgb"), "b.flt")
    assert show(".").inner_text(".standard") == "Checked against the standard vehicles: 1 file."


def test_only_a_run_that_looked_at_something_is_styled_as_a_pass(show, tmp_path):
    (tmp_path / "empty").mkdir()
    assert show(SAMPLES / "airfield").inner_text("h1.passed") == "Passed: no findings in 2 files."
    assert show("empty").locator(".passed").count() == 0
    run("preview", "empty", "-o", "gallery")
    page = show(page="gallery/index.html")
    assert (page.locator(".passed").count(), page.inner_text(".warning")) == (0, "No scene files found.")


def test_a_gallery_names_the_rules_filters_by_them_and_opens_a_picture(show, write):
    write(textured("wall.rgb"), "a.flt"), write(textured("WALL.rgb"), "b.flt"), write(unmapped("roof"), "c.flt")
    run("preview", ".", "-o", "gallery", "--size", 64)
    page = show(page="gallery/index.html")
    assert page.locator(".rules li").all_text_contents() == ["path-case", "texture-coordinate-count"]
    page.check("#faulty"), page.select_option("#sort", "worst"), page.reload()
    assert names(page) == ["c.flt", "b.flt"]
    page.click("figure:visible img"), page.keyboard.press("ArrowRight")
    assert page.inner_text("#viewer form b") == "b.flt"
    assert page.locator("#viewer img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 64
    page.keyboard.press("Escape"), page.select_option("#rule", "path-case")
    assert names(page) == ["b.flt"]
    page.fill("#text", "A.FLT")
    assert (names(page), page.is_visible("#nothing")) == ([], True)
