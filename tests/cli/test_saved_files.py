"""Files as people's editors save them, and paths as people name them. test_xml.py has the spellings within XML."""

import html
import json
import shutil
from pathlib import Path

import pytest
from support import SAMPLES, run
from support import scene_xml as xml
from support.projects import checked, found, unmapped

pytestmark = pytest.mark.usefixtures("in_project")

SCENE = xml.scene(xml.geometry(xml.function(), xml.function("anchored"), xml.triangle(1, name="façade")))
SETTINGS = """# Réglages
profile = " Default "
[severity]
Mapping = "NOTE"  # for now
[thresholds]
non-orthogonal-anchor.degrees = 1.5e0
"""


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>{SCENE}'


def refusal(*arguments):
    result = run("check", *arguments)
    assert result.exit_code == 2
    return result.stderr


@pytest.mark.parametrize(
    "data",
    [
        SCENE.replace("\n", " \t\r\n").encode("utf-8-sig"),
        SCENE.encode("utf-16"),
        ("\ufeff" + declared("UTF-16")).encode("utf-16-be"),
        declared("UTF-16").encode("utf-16-le"),
        declared("ISO-8859-1").encode("latin-1"),
        declared("windows-1252").encode("cp1252"),
        f"<!-- {'licence ' * 20_000}-->{SCENE}",
    ],
    ids=["BOM and CRLF", "UTF-16 undeclared", "UTF-16 BE", "UTF-16 without BOM", "Latin-1", "Windows", "long comment"],
)
def test_xml_in_a_folder_gives_the_report_of_a_clean_file(data, write):
    write(SCENE, "scene.xml")
    clean = checked()
    write(data, "scene.xml")
    assert checked() == clean
    assert [finding["node"] for finding in clean["findings"]] == ["g/façade"]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (f"<!-- é -->{SCENE}".encode("latin-1"), "encoding"),
        (declared("Klingon"), "encoding"),
        ("\n" + declared("UTF-8"), "start of the document"),
        (SCENE.replace("0.25", "0,25"), "comma"),
    ],
    ids=["Latin-1 undeclared", "unknown encoding", "blank first line", "decimal comma"],
)
def test_xml_in_a_folder_is_refused_with_the_cause(data, said, write):
    write(data, "scene.xml")
    (finding,) = checked()["findings"]
    assert said in finding["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_settings_with_crlf_comments_spaces_exponents_and_capitals(encoding, write):
    write(unmapped("door"))
    write(SETTINGS.replace("\n", " \r\n").encode(encoding), "scenelint.toml")
    assert [finding["severity"] for finding in checked()["findings"]] == ["note"]


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("scenelint.toml", SETTINGS.encode("latin-1"), "save it as UTF-8"),
        ("scenelint.toml", "select = []".encode("utf-16-le"), "save it as UTF-8"),
        ("pyproject.toml", "[tool.scenelint]".encode("utf-16"), "save it as UTF-8"),
        ("scenelint.toml", SETTINGS.replace("1.5e0", "1,5"), "decimal point"),
        ("scenelint.toml", SETTINGS.replace("1.5e0", '"1,5"'), "must be a valid number, as in 1.5"),
        ("scenelint.toml", SETTINGS.replace("\n", "\r"), "LF or CRLF"),
    ],
    ids=["Latin-1", "UTF-16 without BOM", "UTF-16 pyproject", "decimal comma", "quoted comma", "CR"],
)
def test_settings_are_refused_with_the_cause(name, data, said, write):
    write(unmapped("door"))
    write(data, name)
    assert said in refusal()


def test_another_tools_pyproject_may_have_any_encoding(write):
    write("[tool.other]".encode("utf-16"), "pyproject.toml")
    assert len(found(write(unmapped("door")))) == 1


def test_a_baseline_that_was_edited(write):
    write(SCENE, "façade.xml")
    run("check", "--write-baseline", "known.json")
    text = json.dumps(json.loads(Path("known.json").read_text()), indent=4, sort_keys=True, ensure_ascii=False)
    assert found("--baseline", write(text.replace('"count": 1', '"count": 1e0').encode("utf-16"), "known.json")) == []
    assert "save it as UTF-8" in refusal("--baseline", write(text.encode("latin-1"), "known.json"))
    assert "comment on line 2" in refusal("--baseline", write(text.replace("\n", "\n// old\n", 1), "known.json"))


def test_spaces_and_accents_in_every_path(write):
    folder, model = "données d'été", "données d'été/aérodrome 1.flt"
    shutil.copytree(SAMPLES / "airfield", folder)
    Path(folder, "airfield.flt").rename(model)
    Path("mes matières").mkdir()
    Path(folder, "textures", "soot.rgb").rename("mes matières/soot.rgb")
    write('search-paths = ["mes matières"]', "mes réglages.toml")
    shutil.make_archive("livré 2", "zip", folder)
    settings, small = ("--config", "mes réglages.toml"), ("--size", 64)
    for command in [
        ("check", folder, *settings, "--format", "json", "-o", "à voir/un é.json", "--report", "html:à voir/un é.html"),
        ("check", "livré 2.zip", "--search-path", "mes matières", "--cache-dir", "déjà vu"),
        ("check", model, "--write-baseline", "déjà là.json"),
        ("check", model, "--baseline", "déjà là.json"),
        ("merge", "à voir/un é.json", "--report", "sarif:à voir/un é.sarif"),
        ("info", model, "--tree"),
        ("info", folder),
        ("convert", model, *settings, "-o", "à voir/un é.xml"),
        ("check", "à voir/un é.xml", "--fail-on", "note"),
        ("preview", "à voir/un é.xml", *small, "-o", "à voir/un é.png"),
        ("preview", folder, *settings, *small, "-o", "à voir/la galerie é"),
    ]:
        result = run(*command)
        assert result.exit_code == 0, (command, result.output)
        assert "warning" not in result.stderr, command
    assert {path.suffix for path in Path("à voir").glob("un é.*")} == {".json", ".html", ".sarif", ".xml", ".png"}
    assert "aérodrome 1.flt" in html.unescape(Path("à voir/la galerie é/index.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("declared", "saved", "said"),
    [("utf-16", "utf-8", "not saved in it"), ("UTF-32", "utf-32", "UTF-32"), ("Latin-1", "latin-1", "ISO-8859-1")],
)
def test_xml_in_a_wrong_encoding_is_met_in_a_folder_and_explained(declared, saved, said, write, tmp_path):
    write(f'<?xml version="1.0" encoding="{declared}"?>\n<Scene version="1">\n</Scene>'.encode(saved), "a.xml")
    result = run("check", tmp_path)
    assert (result.exit_code, said in result.stdout) == (1, True), result.output
