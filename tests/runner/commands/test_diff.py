"""The `diff` command: folders, archives, externals, textures, trouble, findings and the output forms."""

import json
import shutil
from pathlib import Path

import flt
import pytest
import scenelint
from markdown_it import MarkdownIt
from PIL import Image
from scenelint.runner.commands.diff import DiffRun
from scenelint.runner.diff import pair_work
from support import QUAD, UVS, run
from support.diff_models import dof

pytestmark = pytest.mark.usefixtures("in_project")
INHERITS = 0


def model(name="turret", height=0, texture="wall.rgb", index=0, uvs=UVS, **options):
    db = flt.Database(*filter(None, [texture]), **options)
    face = db.face("p1", [(x, y, height) for x, y, _ in QUAD], index, uvs)
    return db.file(dof(name, flt.object_("body", face)) if name == "turret" else flt.object_(name, face))


def master(*paths, textures=(), flags=0xFF000000):
    return flt.Database(*textures).file(*(flt.external(path, flags) for path in paths))


@pytest.fixture
def sides(write, texture):
    """Writes the folders old and new. The new one is the old one with some changes, of which None is a deletion."""

    def sides(old, changes):
        old = {"wall.rgb": texture} | old
        for side, files in (("old", old), ("new", old | changes)):
            for name, content in files.items():
                if content is not None:
                    write(content, f"{side}/{name}")

    return sides


def told(*paths):
    result = scenelint.diff(*(paths or ("old", "new")))
    assert not result.trouble
    return [f"{'! ' * each.breaking}{each.kind} {each.file}" for each in result.changes]


def test_files_of_one_size_are_compared_to_their_ends(sides, monkeypatch):
    monkeypatch.setattr(pair_work, "_CHUNK_BYTES", 16)
    sides({"tank.flt": model(), "car.flt": model()}, {"tank.flt": model(height=2)})
    assert told() == ["geometry tank.flt"]


def test_the_text_form(sides):
    renamed = model(height=2, uvs=None).replace(b"turret", b"cupola")
    sides({"tank.flt": model(), "car.flt": model("hull")}, {"tank.flt": renamed})
    result = run("diff", "old", "new")
    assert (result.exit_code, result.stdout.splitlines()) == (1, TEXT.splitlines())


TEXT = """\
Breaking changes
  tank.flt
    node-renamed: degree of freedom turret is now cupola  (db/turret)

Other changes
  tank.flt
    geometry: body: 1 of 1 face moved, by up to 2 m  (db/cupola/body)
    texture-coordinates: body: 1 of 1 face got other texture coordinates  (db/cupola/body)

In the changed files
  Triangles       2, as before
  Texture memory  32 bytes, as before
  Bounds          (0, 0, 2) to (1, 1, 2) m, was (0, 0, 0) to (1, 1, 0) m

New findings
  tank.flt
    error[texture-coordinate-count]: face has 1 texture but its vertices have 0 UV sets; \
layer 0 (wall.rgb) has none  (db/cupola/body/p1)

3 changes in 1 file, 1 breaking.
"""


def test_the_json_form(sides):
    sides({"tank.flt": model()}, {"tank.flt": model().replace(b"turret", b"cupola")})
    assert run("diff", "old/tank.flt", "new", "--format", "json", "-o", "out.json").stdout == ""
    values = json.loads(Path("out.json").read_text())
    assert values["version"] == 1
    assert values["changes"] == [
        {
            "kind": "node-renamed",
            "file": "tank.flt",
            "node": "db/turret",
            "old": "turret",
            "new": "cupola",
            "breaking": True,
            "message": "degree of freedom turret is now cupola",
            "count": None,
        }
    ]
    assert values["summary"]["new"] == {"triangles": 2, "texture_memory": 32, "min": [0, 0, 0], "max": [1, 1, 0]}


def test_names_stay_text(sides):
    name = "<img src=x> `[a](b)`\n::error::\x1b[2J"
    sides({"tank.flt": model("hull")}, {"tank.flt": model(name)})
    html = MarkdownIt("commonmark").enable("table").render(run("diff", "old", "new", "--format", "markdown").stdout)
    assert ("<img" in html, "<a " in html, "&lt;img src=x&gt;" in html, "<table>" in html) == (False, False, True, True)
    assert "\\n::error::\\x1b[2J" in run("diff", "old", "new").stdout


def test_markdown_fits_in_a_comment(sides):
    groups = (flt.group(f"{number}-{'x' * 300}") for number in range(200))
    sides({"tank.flt": flt.Database().file()}, {"tank.flt": flt.Database().file(*groups, flt.external("lost.flt"))})
    text = run("diff", "old", "new", "--format", "markdown").stdout
    assert (len(text) < 65_536, "Left out to fit" in text, "missing-external" in text) == (True, True, True)


@pytest.mark.parametrize(
    ("new", "statuses"),
    [(model(), [0, 0, 0]), (model(height=1), [1, 0, 0]), (model(units=4), [1, 1, 0]), (model()[:-30], [2, 2, 2])],
    ids=["same", "changed", "broken", "damaged"],
)
def test_the_exit_status(sides, new, statuses):
    sides({"tank.flt": model()}, {"tank.flt": new})
    results = [run("diff", "old", "new", "--fail-on", each) for each in ("change", "breaking", "never")]
    assert [result.exit_code for result in results] == statuses


@pytest.mark.parametrize("content", [b"", model()[:-4], b"version https://git-lfs.github.com/spec/v1\n"], ids=len)
def test_a_damaged_file_is_trouble_even_if_it_is_the_same(sides, content):
    sides({"all.flt": master("tank.flt"), "tank.flt": content}, {})
    result = run("diff", "old/all.flt", "new/all.flt")
    assert (result.exit_code, "No change" in result.stdout, "tank.flt in old" in result.stdout) == (2, False, True)


@pytest.mark.parametrize(
    "arguments",
    [["nothing"], ["new", "--tolerance", "nan"], ["new", "-o", "new/wall.rgb"], ["new", "--select", "no-such-rule"]],
    ids=str,
)
def test_wrong_arguments(sides, texture, arguments):
    sides({"tank.flt": model()}, {})
    result = run("diff", "old", *arguments)
    assert (result.exit_code, "Error" in result.stderr, Path("new/wall.rgb").read_bytes()) == (2, True, texture)


def test_archives(sides):
    sides({"tank.flt": model()}, {"tank.flt": model(height=1)})
    for side in ("old", "new"):
        shutil.make_archive(f"flat-{side}", "zip", side)
        shutil.make_archive(f"wrapped-{side}", "zip", ".", side)
    for pair in (("flat-old.zip", "new"), ("wrapped-old.zip", "wrapped-new.zip"), ("old", "wrapped-new.zip")):
        assert told(*pair) == ["geometry tank.flt"]
    Path("cut.zip").write_bytes(Path("flat-new.zip").read_bytes()[:-40])
    result = scenelint.diff("old", "cut.zip")
    assert (result.exit_status(), result.changes) == (2, ())


DATABASE = {"all.flt": master("a.flt", "b.flt"), "a.flt": model("hull"), "b.flt": model("hull", 1)}
FILE_CASES = {
    "a child": ({"a.flt": model("hull", 5)}, "geometry a.flt"),
    "a child deleted": ({"a.flt": None}, "! file-removed a.flt"),
    "a reference deleted": ({"all.flt": master("a.flt")}, "node-removed all.flt"),
    "a child renamed": (
        {"all.flt": master("c.flt", "b.flt"), "a.flt": None, "c.flt": model("hull")},
        "! file-renamed c.flt",
    ),
    "a texture that both use deleted": ({"wall.rgb": None}, "! image wall.rgb"),
    "an .attr added": ({"wall.rgb.attr": flt.attr(4, 2, wrap=1)}, "image-attributes wall.rgb.attr"),
    "the spelling of a path": ({"a.flt": model("hull", texture=".\\wall.rgb")}, "image-path a.flt"),
    "a file that no scene names": ({"notes.png": b"notes"},),
}


@pytest.mark.parametrize("case", FILE_CASES)
def test_a_database(sides, case):
    changes, *expected = FILE_CASES[case]
    sides(DATABASE, changes)
    assert told("old/all.flt", "new/all.flt") == told("old", "new") == expected


def test_a_library_outside_the_folder(sides, write):
    sides({"site/all.flt": master("../lib/a.flt"), "lib/a.flt": model("hull")}, {"lib/a.flt": model("hull", 1)})
    assert told("old/site", "new/site") == ["geometry ../lib/a.flt"]
    Path("new/lib/a.flt").unlink()
    assert told("old/site", "new/site") == ["! file-removed ../lib/a.flt"]


def test_a_file_in_another_format_is_compared_as_bytes(sides):
    sides({"all.flt": master("tree.osg"), "tree.osg": "Group {}"}, {"tree.osg": "Geode {}"})
    assert told() == ["file-changed tree.osg"]


def test_a_node_that_another_file_asks_for(sides):
    sides({"all.flt": master("a.flt<o1>"), "a.flt": model("o1")}, {"a.flt": model("o2")})
    assert told() == ["! node-renamed a.flt"]
    assert [finding.rule for finding in scenelint.diff("old", "new").new_findings] == ["missing-external-node"]


def test_a_parent_that_is_not_compared_may_ask_too(sides):
    sides({"all.flt": master("a.flt<hull>"), "a.flt": model("hull")}, {"a.flt": model("shell")})
    assert told("old/a.flt", "new/a.flt") == ["! node-renamed a.flt"]
    Path("new/all.flt").unlink()
    assert told("old/a.flt", "new/a.flt") == ["node-renamed a.flt"]


def test_an_inherited_palette(sides, texture):
    def files(textures, index):
        children = {name: model("hull", z, None, index) for z, name in enumerate(["a.flt", "b.flt"])}
        return {"all.flt": master(*children, textures=textures, flags=INHERITS), **children}

    old = files(["wall.rgb", "roof.rgb"], 0) | {"roof.rgb": texture}
    sides(old, files(["roof.rgb", "wall.rgb"], 1))
    assert told() == []
    sides(old, files(["lost.rgb", "roof.rgb"], 0))
    assert told() == ["appearance all.flt"]
    sides(old, files(["roof.rgb", "wall.rgb"], 0))
    assert told() == ["appearance a.flt", "appearance b.flt"]


def test_textures_are_compared_by_their_pixels(sides):
    sides({"tank.flt": model(texture="wall.png")}, {})
    picture = Image.linear_gradient("L")
    picture.save("old/wall.png")
    picture.save("new/wall.png", compress_level=0)
    assert told() == []
    picture.resize((64, 32)).save("new/wall.png")
    result = scenelint.diff("old", "new")
    assert [change.message for change in result.changes] == ["the image is now 64 x 32 grey, was 256 x 256 grey"]
    assert (result.summary.old.texture_memory, result.summary.new.texture_memory) == (87381, 2730)
    Path("new/wall.png").write_bytes(Path("old/wall.png").read_bytes()[:-40])
    assert [(each.side, each.file) for each in scenelint.diff("old", "new").trouble] == [("new", "wall.png")]


@pytest.mark.parametrize(
    ("offset", "messages"),
    [
        (39, ["wrap s is now clamp, was repeat; wrap t is now clamp, was repeat"]),
        (131, ["internal format is now 1, was 0"]),
        (51, []),
    ],
)
def test_an_attr_file_is_compared_by_its_settings(sides, offset, messages):
    attr = flt.attr(4, 2)
    sides({"tank.flt": model(), "wall.rgb.attr": attr}, {"wall.rgb.attr": attr[:offset] + b"\1" + attr[offset + 1 :]})
    assert [change.message for change in scenelint.diff("old", "new").changes] == messages


def test_an_attr_file_that_is_cut_off_is_trouble(sides):
    sides({"tank.flt": model(), "wall.rgb.attr": flt.attr(4, 2)}, {"wall.rgb.attr": flt.attr(4, 2)[:40]})
    result = scenelint.diff("old", "new")
    assert ([(each.side, each.file) for each in result.trouble], result.changes) == ([("new", "wall.rgb.attr")], ())


def test_only_the_findings_that_differ_are_given(sides):
    sides({"tank.flt": model(texture="lost.rgb", uvs=None)}, {"tank.flt": model(texture="lost.rgb")})
    result = scenelint.diff("old", "new")
    assert ([each.rule for each in result.gone_findings], result.new_findings) == (["texture-coordinate-count"], ())


def test_a_crack_is_found_on_the_neighbour_that_did_not_change(sides):
    def tile(west, height=0):
        db = flt.Database()
        return db.file(db.face("p1", [(west, 0, 0), (west + 50, 0, height), (west + 50, 50, height), (west, 50, 0)]))

    sides({"all.flt": master("a.flt", "b.flt"), "a.flt": tile(0), "b.flt": tile(50)}, {"a.flt": tile(0, 0.5)})
    (finding,) = scenelint.diff("old", "new", select=["crack-between-files"]).new_findings
    assert (finding.rule, finding.file) == ("crack-between-files", "b.flt")


def test_processes_give_the_same_result(sides):
    tiles = {f"{number}.flt": model("hull", number) for number in range(24)}
    sides({"all.flt": master(*tiles), **tiles}, {"3.flt": model("hull", 0.5), "wall.rgb.attr": flt.attr(4, 2)})
    alone, shared = (run("diff", "old", "new", "--format", "json", "-j", jobs).stdout for jobs in (1, 2))
    assert (alone, json.loads(alone)["summary"]["changes"]) == (shared, 2)
    assert not list(Path().rglob(".scenelint_cache"))


def test_a_run_can_show_other_names_and_give_the_scenes(sides):
    sides({"tank.flt": model()}, {"tank.flt": model(height=1)})
    run = DiffRun(Path("old"), Path("new"), names=("HEAD", "the working tree"))
    result = run.compare()
    (change,) = result.changes
    assert (result.old, result.new) == ("HEAD", "the working tree")
    assert run.load(change.file, "new").primitives[change.rows.changed_new[0]].vertices[0].location == (0, 0, 1)
