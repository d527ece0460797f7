import json

import flt
import pytest
import scenelint
from support import QUAD, SAMPLES, findings, run
from support.projects import checked, settle, textured, zipped

pytestmark = pytest.mark.usefixtures("in_project")
MISSING, NAME = "missing-required-node", "nonstandard-node-name"


def dof(name, *parts):
    return flt.named(14, 384, name) + flt.children(*parts)


def lod(near, far, *parts):
    return flt.named(73, 80, "l", range=(16, "2d", far, near)) + flt.children(*parts)


def model(*parts):
    return flt.Database().file(*parts)


def breaches(path="model.flt"):
    return [(each.rule, each.message, each.help) for each in findings(path, select="standards")]


@pytest.fixture
def standard(write):
    return lambda text: write(f'[[standard]]\nname = "ours"\n{text}', "scenelint.toml")


@pytest.mark.parametrize("profile", ["default", "strict", "cdb"])
def test_the_sample_vehicles(profile):
    found = [each for each in findings(SAMPLES / "vehicles", profile=profile) if not each.rule.startswith("cdb-")]
    assert {(each.file.split("/")[-2], each.severity) for each in found} == {("wrong", "error")}
    assert [(each.rule, each.help) for each in found] == [
        (MISSING, 'if "turet" is the one, rename it to "turret"'),
        (MISSING, 'if "turet" is the one, rename it to "turret"'),
        ("nonstandard-units", "convert the model to metres"),
        ("too-few-lods", "add coarser levels"),
        ("nonstandard-image-format", "convert it to .rgb, .rgba or .dds, and correct its path"),
        (NAME, 'rename it to "gun"'),
    ]
    assert all(each.message.startswith('standard "vehicles" asks for ') for each in found)


@pytest.mark.parametrize(
    ("required", "parts"),
    [
        ("dof:**/turret/gun", [flt.group("hull", dof("turret", dof("gun")))]),
        ("DOF: db/turret", [dof("turret")]),
        ("any:tur*", [flt.group("turret")]),
        ("dof:**/turret/**/gun", [dof("turret", lod(0, 9, dof("gun")))]),
        ("dof:**/turret/gun", [flt.definition(1, dof("gun")), flt.instance(1), dof("turret", flt.instance(1))]),
    ],
)
def test_a_required_node_that_is_there(required, parts, standard, write):
    standard(f'required-nodes = ["{required}"]'), write(model(*parts))
    assert breaches() == []


@pytest.mark.parametrize(
    ("required", "parts", "found", "help"),
    [
        ("dof:turret", [dof("turet")], "has dof db/turet", 'if "turet" is the one, rename it to "turret"'),
        ("dof:turret", [flt.group("turret", dof("gun"))], "has group db/turret", "make it a node of the kind dof"),
        ("dof:turret", [flt.group("turet")], "has group db/turet", 'to "turret", and make it a node of the kind dof'),
        ("dof:**/turret/gun", [dof("turret"), dof("gun")], "has dof db/gun", "move it"),
        ("dof:dmg*", [dof("dmh_state")], "has dof db/dmh_state", "rename it to match dmg*"),
        ("dof:turret", [dof("wheel"), dof("door")], "dof nodes are only door and wheel", "add it"),
        ("switch:*", [dof("wheel")], "has no switch node", "add it"),
        ("any:turret", [], "has no such node", "add it"),
        ("dof:turret", [flt.definition(1, dof("turret"))], "has no dof node", "add it"),
        ("dof:turret", [flt.external("gone.flt")], "(gone.flt could not be read)", "add it"),
    ],
)
def test_a_missing_node_comes_with_what_is_there(required, parts, found, help, standard, write):
    standard(f'required-nodes = ["{required}"]'), write(model(*parts))
    ((rule, message, advice),) = breaches()
    assert (rule, message.startswith(f'standard "ours" asks for {required}, and ')) == (MISSING, True)
    assert found in message
    assert help in advice


@pytest.mark.parametrize("names", ["", 'node-names.dof = "[a-z]+"'])
def test_a_required_node_in_another_letter_case_is_reported_once(names, standard, write):
    standard(f'required-nodes = ["dof:turret", "dof:**/turret/gun"]\n{names}'), write(model(dof("Turret", dof("gun"))))
    assert [(each.rule, each.node, each.help) for each in findings("model.flt", select="standards")] == [
        (NAME, "db/Turret", 'rename it to "turret"')
    ]


@pytest.mark.parametrize(
    ("required", "parts", "node"),
    [
        ("dof:turret", [dof("Turret", flt.group("turret"))], "db/Turret"),
        ("dof:turret", [flt.group("TURRET"), dof("Turret")], "db/Turret"),
        ("dof:**/turret/gun", [dof("gun"), dof("turret", dof("Gun"))], "db/turret/Gun"),
        ("dof:**/turret/gun", [flt.group("turret"), dof("Turret", dof("gun"))], "db/Turret"),
    ],
)
def test_a_namesake_does_not_excuse_the_letter_case_of_a_required_node(required, parts, node, standard, write):
    standard(f'required-nodes = ["{required}"]'), write(model(*parts))
    assert [(each.rule, each.node) for each in findings("model.flt", select="standards")] == [(NAME, node)]


@pytest.mark.parametrize(
    ("names", "part", "helps"),
    [
        ('dof = "[a-z]+"', dof("gun"), []),
        ('dof = "[a-z]+"', dof("gun2"), ["rename it"]),
        ('dof = "[a-z]+"', dof(""), ["rename it"]),
        ('dof = "[a-z]+"', flt.group("G1"), []),
        ('dof = "[a-z_]+"', dof("MainGun"), ['rename it to "main_gun"']),
        ('dof = "turret|gun"', dof("turet"), ['rename it to "turret"']),
        ('any = "[A-Z]+", dof = "[a-z]+"', flt.group("hull", dof("gun"), flt.group("")), ['rename it to "HULL"']),
        ('any = "[A-Z]+"', flt.definition(1, flt.group("A")) + flt.instance(1), []),
    ],
)
def test_node_names(names, part, helps, standard, write):
    standard(f"node-names = {{ {names} }}"), write(model(part))
    assert [(rule, help) for rule, _, help in breaches()] == [(NAME, help) for help in helps]


@pytest.mark.parametrize(
    ("parts", "count"),
    [
        ([dof("a")], 1),
        ([lod(0, 9), lod(9, 99)], 2),
        ([flt.group(name, lod(0, 9), lod(9, 99)) for name in "ab"], 2),
        ([flt.group("a", lod(near, far)) for near, far in ((0, 9), (9, 99), (99, 999))], 3),
    ],
)
def test_levels_are_counted_as_a_preview_does(parts, count, standard, write):
    path = write(model(*parts))
    assert len(scenelint.SceneGraph(scenelint.load(path)).triangles_by_level) == count
    standard(f"min-lods = {count}")
    assert breaches() == []
    standard(f"min-lods = {count + 1}")
    assert [message.rpartition(", and ")[2] for _, message, _ in breaches()] == [f"the model has {count}"]


def test_image_formats_go_by_the_suffix_in_any_case(standard, write):
    standard('image-formats = [".RGB", "dds"]'), write(textured("a.Rgb", "maps.rgb\\b.png", "c", "d.dds"))
    assert [message.split()[-1] for _, message, _ in breaches()] == ["b.png", "c"]


def test_what_damage_hides_is_not_called_missing(standard, write):
    standard('required-nodes = ["dof:gun"]\nmin-lods = 2'), write(model(dof("gun", lod(0, 9), lod(9, 99)))[:-400])
    assert [rule for rule, _, _ in breaches()] == ["damaged-record"]
    write(model(flt.external("model.flt")), "master.flt")
    assert breaches("master.flt")[0][1].endswith("(model.flt could not be read)")


def test_a_model_is_judged_with_its_externals(standard, write, tmp_path):
    standard('files = ["*.flt", "!parts/"]\nrequired-nodes = ["dof:**/turret/gun"]\nmin-lods = 2')
    write(model(flt.external("parts/gun.flt"), dof("turret", flt.external("parts/gun.flt"))))
    write(model(dof("gun", lod(0, 9), lod(9, 99)), flt.external("../model.flt")), "parts/gun.flt")
    assert breaches() == []

    def cached_messages(part):
        write(part, "parts/gun.flt"), settle(tmp_path)
        return [each["message"] for each in checked("--select", "standards")["findings"]]

    assert cached_messages(model(dof("gun", lod(0, 9), lod(9, 99)))) == []
    assert cached_messages(model(dof("Gun", lod(0, 9)))) == [
        'standard "ours" asks for "gun", and gun.flt has "Gun"',
        'standard "ours" asks for 2 levels of detail, and the model has 1',
    ]


@pytest.mark.parametrize(("node", "expected"), [("gun", []), ("wheel", [MISSING])])
def test_only_the_node_that_an_external_names_counts(node, expected, standard, write):
    standard('files = ["model.flt"]\nrequired-nodes = ["dof:gun"]')
    write(model(dof("gun"), dof("wheel")), "library.flt"), write(model(flt.external(f"library.flt<{node}>")))
    assert [rule for rule, _, _ in breaches()] == expected


def test_the_tightest_budget_holds_for_the_files_of_its_standard(write):
    db = flt.Database()
    two_triangles = db.file(flt.group("g", db.face("p", QUAD)))
    write(two_triangles, "cars/a.flt"), write(two_triangles, "b.flt")
    standards = (
        '[[standard]]\nname = "cars"\nfiles = ["cars/"]\nbudgets.too-many-triangles = 1\n'
        '[[standard]]\nname = "all"\nbudgets.too-many-triangles = 2\n'
    )
    write(f"thresholds.too-many-triangles.most = 0\n{standards}", "scenelint.toml")
    assert [(each.file, each.severity, each.message) for each in findings(".")] == [
        ("cars/a.flt", "error", 'the file draws 2 triangles; the budget is 1 in standard "cars"')
    ]
    write(f'severity.budgets = "note"\n{standards}', "scenelint.toml")
    assert [each.severity for each in findings(".")] == ["note"]


def test_a_standard_that_matches_no_file(standard, write):
    warning = 'warning: scenelint.toml: standard "ours" matches no file\n'
    standard('files = ["vehicles/"]'), write(textured("wall.rgb")), write("", "vehicles/notes.txt")
    assert run("check").stderr == run("check", "model.flt").stderr == warning
    with pytest.warns(UserWarning, match="matches no file"):
        scenelint.check(".")
    write(model(), "vehicles/tank.flt")
    assert run("check").stderr == run("check", "model.flt").stderr == ""
    assert run("check", "model.flt", "--config", "scenelint.toml").stderr == warning


def test_a_select_that_leaves_a_standard_out_draws_a_warning(write):
    write('select = ["mapping"]\n[[standard]]\nname = "ours"\nunits = "feet"', "scenelint.toml"), write(model())
    assert '`select` has no rule of standard "ours"' in run("check").stderr
    assert checked()["unmatched_standards"] == ["ours"]
    assert run("check", "--select", "files").stderr == run("check", "--extend-select", "standards").stderr == ""


def test_settings_that_hide_a_standard_draw_a_warning(standard, write):
    standard('units = "feet"'), write(model()), write(model(), "sent/tank.flt"), write("", "sent/scenelint.toml")
    warning = 'warning: scenelint.toml: standard "ours" does not apply under sent/scenelint.toml; use --config'
    assert all(run("check", path).stderr.startswith(warning) for path in (".", "sent"))
    assert [checked(path).get("unmatched_standards") for path in (".", "sent")] == [None, ["ours"]]
    standard('files = ["!sent/"]')
    assert run("check").stderr == ""
    standard(""), write('extend = "../scenelint.toml"', "sent/scenelint.toml")
    assert run("check").stderr == ""


@pytest.mark.parametrize("format", ["text", "concise", "markdown", "github", "html", "sarif", "junit"])
def test_a_report_says_that_a_standard_matched_no_file(format, standard, write):
    standard('files = ["vehicles/"]'), write(model())
    assert "No file was checked against standard " in run("check", "--format", format).stdout


def test_a_standard_that_matches_only_an_excluded_file(standard, write):
    standard('files = ["part.flt"]'), write(model(flt.external("part.flt"))), write(model(), "part.flt")
    assert checked("--exclude", "part.flt")["unmatched_standards"] == ["ours"]


def test_a_merge_keeps_the_standards_that_no_run_matched(standard, write):
    standard('files = ["a.flt"]\n[[standard]]\nname = "idle"\nfiles = ["c.flt"]')
    for name in "ab":
        write(json.dumps(checked(write(model(), f"{name}.flt"), "--config", "scenelint.toml")), f"{name}.json")
    merged = json.loads(run("merge", "a.json", "b.json", "--format", "json").stdout)
    assert merged["unmatched_standards"] == ["idle"]
    assert [each.get("standards") for each in merged["files"]] == [["ours"], None]


@pytest.mark.parametrize("top", ["", "Delivery/"])
def test_a_pattern_also_starts_from_the_top_of_an_archive(top, standard, write):
    standard('files = ["vehicles/*.flt", "!vehicles/part*"]\nunits = "feet"')
    names = ["vehicles/tank.flt", "vehicles/part.flt", "vehicles/old/tank.flt", "docs/vehicles/tank.flt"]
    write(zipped({top + name: model() for name in names}), "incoming/delivery.zip")
    found = findings("incoming/delivery.zip", select="standards")
    assert [each.file for each in found] == [f"incoming/delivery.zip/{top}vehicles/tank.flt"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('files = ["[z-a]"]', 'standard "ours": files: the pattern "[z-a]" is not valid'),
        ('files = ["tank["]', 'standard "ours": files: the pattern "tank[" has a [ that is not closed'),
        ('files = "vehicles/"', "files must be a list"),
        ('required-nodes = ["turret"]', 'required-nodes: "turret" must be KIND:PATTERN'),
        ('required-nodes = ["dfo:turret"]', "where KIND is group, lod, switch, dof"),
        ('required-nodes = ["dof:"]', 'required-nodes: the pattern "" names no node'),
        ('required-nodes = ["dof:[z-a]"]', 'required-nodes: the pattern "[z-a]" is not valid'),
        ('node-names.dof = "[a-z"', 'node-names.dof: "[a-z" is not a valid regular expression'),
        ('node-names.dfo = "a"', "not 'dfo'"),
        ('units = "furlongs"', "units must be 'metres', "),
        ("min-lods = 2.5", "min-lods must be a whole number"),
        ("min-lod = 2", 'did you mean "min-lods"'),
        ('image-formats = ["*.rgb"]', 'image-formats: "*.rgb" is not a suffix'),
        ("budgets.too-many-triangle = 1", 'budgets: there is none named "too-many-triangle"; did you mean'),
        ("budgets.path-case = 1", "they are too-"),
        ('ignore = ["files"]', "move it above the first table"),
        ('[[standard]]\nname = "ours"', 'two are named "ours"'),
        ('[[standard]]\nunits = "feet"', "standard 2 needs a name"),
    ],
)
def test_a_wrong_standard_is_refused_with_its_key(text, said, standard):
    standard(text)
    result = run("check")
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


@pytest.mark.parametrize("text", ['[standard]\nname = "a"', 'standard = ["a"]', "min-lods = 3"])
def test_a_standard_without_its_heading(text, write):
    write(text, "scenelint.toml")
    assert "[[standard]]" in run("check").stderr
