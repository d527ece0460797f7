import pytest
import scenelint
from support import ROOT, info, run
from support.projects import INHERIT_ALL, checked, found, referring, textured, unmapped
from support.scene_xml import anchor, element, geometry, triangle

pytestmark = pytest.mark.usefixtures("in_project")
MISSING, COUNT = "missing-texture", "texture-coordinate-count"


@pytest.fixture
def settings(write):
    return lambda text, folder=".": write(text, f"{folder}/scenelint.toml")


@pytest.fixture
def _two_faults(write):
    write(textured("gone.rgb"), "a.flt"), write(unmapped("roof"), "sub/b.flt")
    write(write(b"", "unused").with_name("wall.rgb").read_bytes(), "sub/wall.rgb")


@pytest.mark.usefixtures("_two_faults")
@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ('select = ["files"]', [], [MISSING]),
        ('ignore = ["files"]', [], [COUNT]),
        ('ignore = ["files"]', ["--ignore", "mapping"], []),
        ('select = ["files"]\nignore = ["mapping"]', ["--select", "mapping"], [COUNT]),
        ('ignore = ["all"]', ["--isolated"], [MISSING, COUNT]),
        ('exclude = ["SUB/"]', [], [MISSING]),
        ('exclude = ["*.flt", "!b.flt"]', [], [COUNT]),
        ("exclude = ['.\\sub\\b.flt']", [], [MISSING]),
        ("", ["--exclude", "a.*"], [COUNT]),
        ('[per-file-ignores]\n"sub" = ["all"]\n"a.flt" = ["mapping"]', [], [MISSING]),
        ('\ufeff# a comment\r\nselect = [" Files "]\r\n', [], [MISSING]),
    ],
)
def test_choosing_rules_and_files(text, flags, expected, settings):
    settings(text)
    assert [rule for _, rule in found(*flags)] == expected


@pytest.mark.usefixtures("_two_faults")
def test_each_file_takes_the_nearest_settings_from_wherever_the_check_is_run(write, settings, monkeypatch, tmp_path):
    write('[tool.scenelint]\nignore = ["files"]', "pyproject.toml")
    write("[not even TOML", "sub/pyproject.toml")
    assert found() == [("sub/b.flt", COUNT)]
    settings('ignore = ["mapping"]', "sub")
    assert found() == found("sub/b.flt") == []
    monkeypatch.chdir(tmp_path.parent)
    assert found(tmp_path) == list(scenelint.check(tmp_path).findings) == []
    assert len(found(tmp_path, "--config", write("", "other.toml"))) == 2
    assert len(scenelint.check(tmp_path, isolated=True).findings) == 2
    settings("")
    assert [rule for _, rule in found(tmp_path)] == [MISSING]


@pytest.mark.usefixtures("_two_faults")
def test_a_named_file_is_checked_although_it_is_excluded(write, settings):
    settings('exclude = ["sub"]')
    others = write("<project/>", "pom.xml"), write(b"junk", ".old/x.flt")
    assert found("sub") == found("sub/b.flt") == [("sub/b.flt", COUNT)]
    assert checked("sub", "sub/b.flt", *others, "--force-exclude")["files"] == []
    assert run("check", "pom.xml").exit_code == 1


def test_an_excluded_child_is_not_reported_but_still_uses_its_parents_textures(write, settings):
    settings('exclude = ["vendor/"]')
    write(unmapped("roof"), "vendor/child.flt")
    write(referring("vendor/child.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    assert checked()["summary"] == {"files": 1, "errors": 0, "warnings": 0, "notes": 0}


@pytest.mark.parametrize(
    ("text", "flags", "severity", "status"),
    [
        ('severity.files = "warning"', [], "warning", 0),
        ('[severity]\nmissing-texture = "Note"\nfiles = "warning"\nall = "error"', [], "note", 0),
        ('fail-on = "warning"\nseverity.files = "warning"', [], "warning", 1),
        ('fail-on = "warning"\nseverity.files = "note"', [], "note", 0),
        ('fail-on = "warning"\nseverity.files = "warning"', ["--fail-on", "error"], "warning", 0),
        ('fail-on = "never"', [], "error", 0),
    ],
)
def test_severities_and_what_fails(text, flags, severity, status, write, settings):
    write(textured("gone.rgb")), settings(text)
    result = run("check", *flags)
    assert (result.exit_code, f"{severity}[{MISSING}]" in result.stdout) == (status, True)
    assert result.stdout.splitlines()[-1] == f"{['Passed', 'Failed'][status]}: 1 {severity} in 1 file."


@pytest.mark.parametrize(
    ("pattern", "rule", "left"),
    [
        ("roof", COUNT, ["wall", "door"]),
        ("db/site/ROOF", "mapping", ["wall", "door"]),
        ("**/site/?oo?", "all", ["wall"]),
        ("site/roof", "all", ["roof", "wall", "door"]),
        ("roof", "files", ["roof", "wall", "door"]),
        ("model.flt::p1", "all", ["roof", "door"]),
        ("other.flt::p1", "all", ["roof", "wall", "door"]),
        ("site", "all", []),
    ],
)
def test_node_ignores_apply_before_faults_fold(pattern, rule, left, write, settings):
    write(unmapped("roof", "wall", "door")), settings(f'[per-node-ignores]\n"{pattern}" = ["{rule}"]')
    findings = checked()["findings"]
    assert [place["node"].split("/")[2] for each in findings for place in each["locations"]] == left
    assert sum(each["count"] for each in findings) == len(left)


def test_a_highlight_heeds_the_ignores(write, settings):
    write(unmapped("roof")), settings('[per-node-ignores]\nroof = ["all"]')
    assert "nothing is highlighted" in run("preview", "model.flt", "-o", "a.png", "--size", 16, "--highlight").stderr


@pytest.mark.parametrize(
    ("href", "text", "expected"),
    [
        ("brick.rgb", 'search-paths = ["nowhere", "art/maps"]', []),
        ("maps/brick.rgb", 'search-paths = ["art"]', []),
        ("old/brick.rgb", 'search-paths = ["art/maps"]', []),
        ("C:/old/brick.rgb", 'search-paths = ["art/maps"]', ["absolute-path"]),
        ("d:\\Textures\\maps\\brick.rgb", 'remap."D:/textures/" = "art"', []),
        ("\\\\server\\share\\brick.rgb", "remap.'\\\\server\\share' = 'art/maps'", []),
        ("/old/maps/brick.rgb", '[remap]\n"/old" = "nowhere"\n"/old/maps" = "art/maps"', []),
        ("D:/textures/BRICK.rgb", 'remap."D:/textures" = "art/maps"', ["path-case"]),
        ("D:/textures2/brick.rgb", 'remap."D:/textures" = "art/maps"', [MISSING]),
        ("old/brick.rgb", 'remap."/old" = "art/maps"', [MISSING]),
    ],
)
def test_search_paths_and_remapped_prefixes(href, text, expected, write, settings, texture):
    write(texture, "art/maps/brick.rgb"), settings(text)
    path = write(textured(href), "models/a.flt")
    assert [rule for _, rule in found()] == expected
    assert (
        info(path)["images"][0]["found"] == bool(scenelint.load(path).images["0"].header) == (MISSING not in expected)
    )


def test_a_search_path_as_a_flag(write, texture):
    write(texture, "art/brick.rgb"), write(textured("brick.rgb"))
    assert (len(found()), found("--search-path", "art")) == (1, [])


def test_a_threshold(write_xml, settings):
    skewed = anchor([(0, 0, 0), (0, 0, 1), (1, 0, 0.01)])
    write_xml(geometry(element("ImageMappingFunction", skewed, image="plain", projection="spherical"), triangle(0)))
    assert found("--select", "anchors") == [("scene.xml", "non-orthogonal-anchor")]
    settings("[thresholds]\nnon-orthogonal-anchor.degrees = 1")
    assert found("--select", "anchors") == []
    assert "non-orthogonal-anchor.degrees = 0.1" in run("explain", "non-orthogonal-anchor").stdout


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("selct = []", 'did you mean "select"'),
        ('fail_on = "note"', 'did you mean "fail-on"'),
        ("zzz = 1", "the keys are profile, select"),
        ('ignore = ["mising-texture"]', 'did you mean "missing-texture"'),
        ('severity.maping = "note"', 'did you mean "mapping"'),
        ('per-file-ignores."no match" = ["pathcase"]', 'did you mean "path-case"'),
        ('per-node-ignores.x = ["pathcase"]', 'did you mean "path-case"'),
        ("thresholds.non-orthogonal-anchor.degree = 1", 'did you mean "degrees"'),
        ("thresholds.path-case.size = 1", "it has none"),
        ('thresholds.non-orthogonal-anchor.degrees = "0,5"', "valid number"),
        ('severity.files = "fatal"', "'error', 'warning' or 'note', not 'fatal'"),
        ('select = "files"', "select must be a list"),
        ('[remap]\nexclude = ["a"]', "move it above the first table"),
        ('[per-file-ignores]\nignore = ["files"]', "move it above the first table"),
        ('per-file-ignores."!a.flt" = ["files"]', "only `exclude` takes"),
        ("[tool.scenelint]", "only pyproject.toml"),
        ('remap."D:\\textures" = "art"', "control character"),
        ('search-paths = ["C:\\Users"]', "write paths with /"),
        ("select = [", "not valid TOML"),
        ("select = []".encode("utf-16"), "save it as UTF-8"),
    ],
)
@pytest.mark.parametrize("folder", [".", "sub"])
def test_wrong_settings_are_refused_with_the_cause(text, said, folder, write, settings):
    write(textured("gone.rgb"), "sub/a.flt"), settings(text, folder)
    result = run("check")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{folder}/scenelint.toml: ".removeprefix("./") in result.stderr
    assert said in result.stderr
    with pytest.raises(ValueError, match=r"scenelint\.toml"):
        scenelint.check(".")


def test_a_folder_that_does_not_exist_is_pointed_out(write, settings, tmp_path):
    write(textured("wall.rgb")), settings('search-paths = ["txx"]')
    result = run("check")
    assert (result.exit_code, result.stderr) == (0, "warning: scenelint.toml: the folder txx does not exist\n")
    assert checked("--exclude", tmp_path / "model.flt")["files"] == []


@pytest.mark.parametrize(
    ("text", "flags", "runs"),
    [
        ("", [], False),
        ('profile = "Strict"', [], True),
        ('profile = "strict"', ["--profile", "default"], False),
        ('select = ["files"]', ["--profile", "strict"], True),
        ('extend-select = ["empty-node"]', [], True),
        ('extend-select = ["empty-node"]', ["--select", "files"], False),
        ('ignore = ["empty-node"]', ["--extend-select", "nodes"], True),
        ("", ["--extend-select", "nodes", "--ignore", "empty-node"], False),
    ],
)
def test_profiles(text, flags, runs, write, settings):
    write(unmapped("roof", padding=1)), settings(text)
    assert (("model.flt", "empty-node") in found(*flags)) == runs


def test_settings_as_they_were_stored(write, settings):
    text = (ROOT / "tests" / "data" / "settings.toml").read_text()
    settings(text), write('{"version": 1, "findings": []}', "baseline.json")
    (
        write(unmapped("roof").replace(b"wall.rgb", b"gone.rgb")),
        write(b"junk", "vendor/a.flt"),
        write(b"", "legacy/a.flt"),
    )
    assert sorted((each["rule"], each["severity"]) for each in checked()["findings"]) == [
        (MISSING, "warning"),
        ("too-many-triangles", "warning"),
    ]
    assert run("check").exit_code == 1
