"""`extend`, and the `settings` command that shows what it comes to."""

import json
import re
import tomllib

import jsonschema
import pytest
from support import ROOT, SAMPLES, run
from support.projects import checked, found, settle, textured, unmapped

pytestmark = pytest.mark.usefixtures("in_project")
MISSING, COUNT = "missing-texture", "texture-coordinate-count"


@pytest.fixture
def extending(write):
    def extending(base, own=""):
        write(base, "scenelint.toml"), write(f'extend = "../scenelint.toml"\n{own}', "sub/scenelint.toml")

    write(unmapped("roof").replace(b"wall.rgb", b"gone.rgb"), "sub/a.flt")
    return extending


@pytest.mark.parametrize(
    ("base", "own", "expected"),
    [
        ('ignore = ["files"]', "", [COUNT]),
        ('ignore = ["files"]', 'ignore = ["mapping"]', []),
        ('ignore = ["all"]', f'extend-select = ["{MISSING}"]', [MISSING]),
        ('ignore = ["files"]', 'select = ["files"]', [MISSING]),
        ('select = ["files"]', "", [MISSING]),
        ('select = ["files"]', 'profile = "default"', [MISSING, COUNT]),
        ('per-file-ignores."sub/a.flt" = ["files"]', 'per-file-ignores."/a.flt" = ["mapping"]', []),
        ('per-file-ignores."/a.flt" = ["all"]', 'per-file-ignores."sub/a.flt" = ["all"]', [MISSING, COUNT]),
        ('per-node-ignores."sub/a.flt::roof" = ["all"]', "", [MISSING]),
        ('search-paths = ["art"]', "", [COUNT]),
        ("", 'search-paths = ["art"]', [MISSING, COUNT]),
    ],
)
def test_what_is_inherited_and_where_its_paths_start(base, own, expected, extending, write, texture):
    extending(base, own), write(texture, "art/gone.rgb")
    assert [rule for _, rule in found("sub")] == expected


def test_a_value_is_replaced_and_a_table_is_merged(extending):
    base = 'fail-on = "warning"\nseverity = { files = "note", mapping = "note" }'
    extending(base, 'severity.mapping = "warning"')
    assert [each["severity"] for each in checked()["findings"]] == ["note", "warning"]
    assert run("check", "sub").exit_code == 1
    extending(base, 'severity.mapping = "warning"\nfail-on = "error"')
    assert run("check", "sub").exit_code == 0


def test_a_standard_is_inherited_unless_one_has_its_name(extending):
    base = '[[standard]]\nname = "a"\nfiles = ["/sub/"]\nunits = "feet"'
    extending(base, '[[standard]]\nname = "b"\nmin-lods = 2')
    assert [rule for _, rule in found("--select", "standards")] == ["nonstandard-units", "too-few-lods"]
    extending(base, '[[standard]]\nname = "a"\nmin-lods = 2')
    assert [rule for _, rule in found("--select", "standards")] == ["too-few-lods"]


def test_a_base_elsewhere_brings_its_exclusions_remap_and_baseline(write, texture):
    write('[tool.scenelint]\nexclude = ["old.flt"]\nremap."D:/t" = "art"\nbaseline = "b.json"', "x/pyproject.toml")
    write('extend = "x/pyproject.toml"', "scenelint.toml"), write('{"version": 1, "findings": []}', "x/b.json")
    write(textured("D:/t/brick.rgb")), write(texture, "x/art/brick.rgb"), write(b"junk", "old.flt")
    assert run("check").output == "Passed: no new findings in 1 file. Baseline: 0 known, 0 fixed.\n"
    assert run("check", "-o", "x/pyproject.toml").exit_code == 2


def test_an_edit_of_the_base_is_not_hidden_by_the_cache(extending, tmp_path):
    extending(""), settle(tmp_path)
    assert len(found("sub")) == 2
    extending('ignore = ["files"]')
    assert len(found("sub")) == 1


@pytest.mark.parametrize(
    ("base", "said"),
    [
        ('extend = "sub/scenelint.toml"', "loop: sub/scenelint.toml extends scenelint.toml extends sub/scenelint.toml"),
        ('extend = "./scenelint.toml"', "scenelint.toml extends scenelint.toml"),
        ('extend = "gone.toml"', "Error: scenelint.toml: extend: there is no file gone.toml"),
        ('extend = "sub"', "there is no file sub"),
        ('extend = ["a.toml"]', "extend must be text in quotes"),
        ('ignore = ["maping"]', "Error: scenelint.toml: there is no rule"),
        ('exclude = ["[z-a]"]', 'scenelint.toml: exclude: the pattern "[z-a]" is not valid'),
        ('per-file-ignores."[z-a]" = []', "scenelint.toml: per-file-ignores: a pattern"),
    ],
)
def test_a_wrong_base_is_refused_under_its_own_name(base, said, extending):
    extending(base)
    result = run("check", "sub")
    assert (result.exit_code, said in result.stderr) == (2, True), result.stderr


def test_the_settings_in_force_and_their_sources(extending, write):
    base = 'fail-on = "note"\nignore = ["nodes"]\nexclude = ["a.flt"]\nper-file-ignores."other/" = ["all"]\n'
    standards = '[[standard]]\nname = "a"\nunits = "feet"\n[[standard]]\nname = "b"\nfiles = ["other/"]'
    extending(base + standards, 'fail-on = "never"\nper-file-ignores."*.flt" = ["mapping"]')
    arguments = "settings", "sub/a.flt", "--ignore", "files"
    shown = json.loads(run(*arguments, "--format", "json").stdout)
    assert [(".".join(row["key"]), row["value"], row["from"]) for row in shown["settings"]] == [
        ("profile", "default", "the default"),
        ("ignore", ["nodes"], "scenelint.toml"),
        ("ignore", ["files"], "the command line"),
        ("per-file-ignores.*.flt", ["mapping"], "sub/scenelint.toml"),
        ("exclude", ["a.flt"], "scenelint.toml"),
        ("text-encoding", "latin-1", "the default"),
        ("fail-on", "never", "sub/scenelint.toml"),
        ("standard.a.files", ["*"], "scenelint.toml"),
        ("standard.a.units", "feet", "scenelint.toml"),
    ]
    assert (shown["files"], shown["excluded"]) == (["sub/scenelint.toml", "scenelint.toml"], True)
    assert {MISSING, COUNT, "nonstandard-units"} & set(shown["rules"]) == {"nonstandard-units"}
    assert re.search(r'"\*.flt" = \["mapping"\] +# from sub/scenelint.toml\n', run(*arguments).stdout)
    write("", "sub/scenelint.toml")
    assert re.findall("(.*?) +# from scenelint.toml", run("settings", "sub").stdout) == ['exclude = ["a.flt"]']


def test_the_published_schema_is_current_and_judges_as_the_reader_does():
    published = (ROOT / "schema" / "settings.schema.json").read_text()
    assert published == run("settings", "--schema").stdout, "run `make docs`"
    schema = json.loads(published)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    good = [path.read_text() for path in (ROOT / "tests/data/settings.toml", SAMPLES / "vehicles/scenelint.toml")]
    for page in ("settings", "standards", "plugins"):
        good += re.findall("```toml\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(encoding="utf-8"), re.DOTALL)
    for text in good:
        validator.validate(tomllib.loads(text))
    wrong = ["selct = []", 'fail-on = "fatal"', "[[standard]]", "thresholds.too-many-nodes.least = 1", "extend = 1"]
    assert [text for text in wrong if validator.is_valid(tomllib.loads(text))] == []
