import io
import json
import re
import sys
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import jsonschema
import pytest
from lxml import etree
from markdown_it import MarkdownIt
from scenelint import check
from scenelint.reports import FORMATS, Extras
from scenelint.reports.table import writer_for
from support import CORPUS, SAMPLES, need, need_corpus, run
from support.projects import SCHEMAS, checked, textured, unmapped

pytestmark = pytest.mark.usefixtures("in_project")
HOSTILE = "<b>[a](1) `x` {0} @all |\r\n::error::%0A\x1b[2J ##[error] [[ATTACHMENT|x]] ]]>"


def report(format, *arguments):
    result = run("check", *arguments, "--format", format, "--max-pictures", 0)
    assert result.exit_code in (0, 1), result.stderr
    return result.stdout


@pytest.fixture
def _mixed(write):
    """An error in two places, a warning, a clean file and a file that is not one."""
    write(unmapped("roof", "wall"), "a b.flt"), write(textured("WALL.rgb"), "b.flt")
    write(textured("wall.rgb"), "clean.flt"), write('<Scene version="1">\n<Geometri/></Scene>', "d.xml")


@pytest.mark.usefixtures("_mixed")
def test_one_run_writes_every_format_as_it_would_be_printed(tmp_path):
    result = run("check", "--max-pictures", 0, *(f"--report={format}:out/{format}" for format in FORMATS))
    assert (result.exit_code, result.stdout) == (1, report("text"))
    for format in FORMATS:
        text = (tmp_path / "out" / format).read_text()
        assert text == report(format, "d.xml", "clean.flt", "b.flt", tmp_path / "a b.flt")
        assert str(tmp_path) not in text


@pytest.mark.usefixtures("_mixed")
@pytest.mark.parametrize(
    "flags",
    ["sarif", "yaml:a", "json:a --report junit:./a", "json:b.flt", "json:wall.rgb", "json:scenelint.toml", "json:."],
)
def test_a_wrong_destination_is_refused(flags, write, texture, tmp_path):
    write("", "scenelint.toml")
    assert run("check", "--report", *flags.split()).exit_code == 2
    assert (tmp_path / "wall.rgb").read_bytes() == texture


@pytest.mark.usefixtures("_mixed")
def test_sarif_has_bytes_and_its_github_form_has_lines():
    first = checked()["findings"][0]
    (plain,), (github,) = (json.loads(report(format))["runs"] for format in ("sarif", "sarif-github"))

    def regions(log):
        return [result["locations"][0]["physicalLocation"]["region"] for result in log["results"]]

    assert regions(plain)[::2] == [{"byteOffset": first["offset"], "byteLength": 80}, {"startLine": 2}]
    assert regions(github) == [{"startLine": 1}, {"startLine": 2}, {"startLine": 1}]
    assert [result["level"] for result in github["results"]] == ["error", "error", "warning"]
    result = plain["results"][0]
    rule = plain["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], "Map the missing layer" in rule["help"]["text"]) == (first["rule"], True)
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.flt"
    assert (len(result["relatedLocations"]), *result["partialFingerprints"].values()) == (1, first["fingerprint"])
    assert f"byte {first['offset']}" in github["results"][0]["message"]["text"]
    assert len({each["partialFingerprints"]["primaryLocationLineHash"] for each in github["results"]}) == 3


@pytest.mark.parametrize("format", ["sarif", "sarif-github"])
@pytest.mark.parametrize(
    ("file", "uri"),
    [
        ("D:/my models/a#1.flt", "file:///D:/my%20models/a%231.flt"),
        ("//server/share/a.flt", "file://server/share/a.flt"),
        ("../models/a:b.flt", "../models/a%3Ab.flt"),
    ],
)
def test_a_file_on_another_drive_has_an_absolute_uri(format, file, uri, write):
    here = check(write(unmapped("roof", "wall")))
    there = here.model_copy(update={"findings": (here.findings[0].model_copy(update={"file": file}),)})
    text = dict.fromkeys(("name", "family", "severity", "summary", "explanation"), "")
    writer_for(format)(there, out := io.StringIO(), Extras(lambda rule: text, dict, 0, print))
    assert set(re.findall('"uri": "(.*)"', out.getvalue())) == {uri}


@pytest.mark.usefixtures("_mixed")
def test_sarif_and_junit_are_valid_and_regions_lie_inside_their_files(write, tmp_path):
    need(SCHEMAS.is_dir(), "the schemas are not in ../shared"), need_corpus()
    whole = unmapped(HOSTILE)
    for size in [0, 1, 3, *range(len(whole) - 150, len(whole) + 1)]:
        write(whole[:size], f"cut{size}.flt")
    validator = jsonschema.Draft4Validator(json.loads((SCHEMAS / "sarif-schema-2.1.0.json").read_text()))
    xsd = etree.XMLSchema(file=SCHEMAS / "junit-10.xsd")
    for paths in (["clean.flt"], [".", SAMPLES, CORPUS / "cases", CORPUS.parent / "stf" / "cases"]):
        xsd.assertValid(etree.fromstring(report("junit", *paths).encode()))
        validator.validate(json.loads(report("sarif-github", *paths)))
        validator.validate(log := json.loads(report("sarif", *paths)))
    for result in log["runs"][0]["results"]:
        for place in (each["physicalLocation"] for each in result["locations"] + result.get("relatedLocations", [])):
            uri, region = urlsplit(place["artifactLocation"]["uri"]), place.get("region", {})
            path = url2pathname(uri.path) if uri.scheme else unquote(uri.path)  # it may be on another drive
            size = (tmp_path / path).stat().st_size
            assert "byteOffset" not in region or region["byteOffset"] + max(region["byteLength"], 1) <= size, place


@pytest.mark.usefixtures("_mixed")
def test_caps_keep_the_most_severe_and_say_what_they_left_out(monkeypatch):
    monkeypatch.setattr("scenelint.reports.formats.sarif_github.MAX_RESULTS", 2)
    result = run("check", "--format", "sarif-github", "--fail-on", "warning")
    (log,) = json.loads(result.stdout)["runs"]
    assert [each["level"] for each in log["results"]] == ["error", "error"]
    assert "leaves out 1 warning" in result.stderr
    assert "leaves out 1 warning" in log["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    monkeypatch.setattr("scenelint.reports.formats.markdown.MAX_CHARACTERS", len(report("markdown")) - 1)
    text = report("markdown")
    assert ("Left out to fit in a comment: 1 warning." in text, "d.xml" in text, "`b.flt`" in text) == (
        True,
        True,
        False,
    )


@pytest.mark.usefixtures("_mixed")
@pytest.mark.parametrize(("fail_on", "failures"), [("error", 3), ("warning", 4), ("never", 0)])
def test_junit(fail_on, failures, write):
    write(unmapped("roof").replace(b"wall.rgb", b"gone.rgb"), "a b.flt")
    suite = etree.fromstring(report("junit", "--fail-on", fail_on).encode())[0]
    cases = {case.get("name"): case for case in suite}
    assert (int(suite.get("tests")), int(suite.get("failures"))) == (len(cases), failures)
    assert (len(cases), len(suite.findall("*/failure")), len(cases["clean.flt"])) == (len(suite), failures, 0)
    assert "path-case" in "".join(suite.itertext())


@pytest.mark.usefixtures("_mixed")
def test_gitlab():
    issues = json.loads(report("gitlab"))
    assert [(each["check_name"], each["severity"], each["location"]) for each in issues] == [
        ("texture-coordinate-count", "major", {"path": "a b.flt", "lines": {"begin": 1}}),
        ("path-case", "minor", {"path": "b.flt", "lines": {"begin": 1}}),
        ("invalid-xml", "major", {"path": "d.xml", "lines": {"begin": 2}}),
    ]
    assert len({each["fingerprint"] for each in issues}) == 3
    assert "db/site/roof/p0" in issues[0]["description"]
    assert json.loads(report("gitlab", "clean.flt")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a colon in a file name")
def test_github_escapes_properties_and_messages(write):
    write(unmapped("5%\r\n,:"), "a:b,c%\n.flt")
    command, verdict = report("github").splitlines()
    assert command.startswith("::error file=a%3Ab%2Cc%25%0A.flt,line=1,title=scenelint (texture-coordinate-count)::")
    assert ("db/site/5%25%0D%0A,:/p0" in command, verdict) == (True, "Failed: 1 error in 1 file.")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a colon in a file name")
@pytest.mark.parametrize("format", FORMATS)
def test_no_name_can_give_a_command(format, write):
    write(unmapped(HOSTILE), " ::warning::a.flt"), write(textured(HOSTILE), "::stop-commands::\n\udce9.flt")
    text = report(format)
    assert len(re.findall(r"^\s*::", text, re.MULTILINE)) == (2 if format == "github" else 0)
    assert not re.search(r"[\x00-\x09\x0b-\x1f]|##\[|\[\[ATTACHMENT", text)


def test_names_are_not_markup(write):
    write(unmapped(HOSTILE), "_a_ `b`.flt")
    assert HOSTILE in checked()["findings"][0]["node"]
    page = etree.HTML(MarkdownIt("commonmark").enable("table").render(report("markdown")))
    spans = [code.text for code in page.iter("code")]
    assert ("_a_ `b`.flt" in spans, any("<b>[a](1) `x` {0} @all |" in span for span in spans)) == (True, True)
    assert not page.xpath("//b | //a | //em")
    assert "\\[a\\](1) `x` {{0}}" in json.loads(report("sarif"))["runs"][0]["results"][0]["message"]["text"]


@pytest.mark.usefixtures("_mixed")
def test_a_forgotten_output_name_costs_no_model(tmp_path):
    before = (tmp_path / "b.flt").read_bytes()
    assert run("check", "-o", "b.flt", "clean.flt").exit_code == 2
    assert (tmp_path / "b.flt").read_bytes() == before
    assert run("check", "-o", "-", "clean.flt").stdout.startswith("Passed")
