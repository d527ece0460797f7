from pathlib import Path

import flt
import pytest
import scenelint
from scenelint.schema import limits
from support import QUAD, UVS, errors, findings, rules, run

INHERIT_ALL, OWN_ALL = 0, 0xFF000000


def textured(*textures, index=0, **options):
    db = flt.Database(*textures, **options)
    return db.file(flt.group("door", db.face("p", QUAD, index, UVS)))


def referring(*hrefs, textures=(), flags=OWN_ALL, **options):
    return flt.Database(*textures, **options).file(*(flt.external(href, flags) for href in hrefs))


def where(*paths):
    return [(Path(finding.file).name, finding.rule) for finding in findings(*paths)]


def test_a_child_is_checked_and_reported_once(write, tmp_path):
    child = write(textured("gone.rgb"), "parts/child.flt")
    write(referring("parts/child.flt", "./parts/../parts/child.flt"), "a.flt")
    write(referring("../parts/child.flt", flags=INHERIT_ALL), "other/b.flt")
    report = scenelint.check([child, tmp_path, child])
    assert [Path(file.file).name for file in report.files] == ["a.flt", "b.flt", "child.flt"]
    assert [(finding.rule, finding.count) for finding in report.findings] == [("missing-texture", 1)]


@pytest.mark.parametrize("names", [("a.flt", "z.flt"), ("z.flt", "a.flt")])
def test_a_child_is_judged_in_its_parents_context_whichever_comes_first(names, write, tmp_path):
    child = write(textured("ignored.rgb", index=1), names[0])
    parent = write(referring(names[0], textures=["wall.rgb"] * 2, flags=INHERIT_ALL), names[1])
    assert where(tmp_path) == where(child, parent) == [(names[1], "unused-texture")]
    assert where(child) == []
    parent.unlink()
    assert errors(child) == ["texture-not-in-palette"]


def test_a_palette_passes_down_through_a_file_that_is_no_input(write):
    leaf = write(textured(), "leaf.flt")
    write(referring("../leaf.flt", textures=["other.rgb"], flags=INHERIT_ALL), "mid/mid.flt")
    assert rules(leaf, write(referring("mid/mid.flt", textures=["wall.rgb"], flags=INHERIT_ALL))) == []


def test_a_missing_texture_that_only_children_use_is_the_parents_error(write):
    write(textured(), "one.flt"), write(textured(), "two.flt")
    parent = write(referring("one.flt", "two.flt", textures=["gone.rgb"], flags=INHERIT_ALL))
    assert where(parent) == [("model.flt", "missing-texture")]


def test_a_child_that_is_right_alone_can_be_wrong_in_context(write, tmp_path):
    write(textured("wall.rgb", "wall.rgb", index=1), "child.flt")
    write(referring("child.flt", textures=["wall.rgb"], flags=INHERIT_ALL))
    (finding,) = findings(tmp_path, ignore=["unused-texture"])
    assert (Path(finding.file).name, finding.rule) == ("child.flt", "texture-not-in-palette")
    assert "model.flt" in finding.message


def test_a_child_with_two_parents_is_judged_under_each(write, tmp_path):
    write(textured(), "child.flt")
    write(referring("child.flt", textures=["wall.rgb"], flags=INHERIT_ALL), "lends.flt")
    write(referring("child.flt"), "keeps.flt")
    assert where(tmp_path) == [("child.flt", "texture-not-in-palette")]


@pytest.mark.parametrize(("revision", "inherits"), [(14, False), (1420, True), (1541, False), (1600, True)])
def test_some_revisions_flags_are_not_heeded(revision, inherits, write):
    write(textured(), "child.flt")
    parent = write(referring("child.flt", textures=["wall.rgb"], flags=INHERIT_ALL, revision=revision))
    assert errors(parent) == ([] if inherits else ["texture-not-in-palette"])


def test_a_child_keeps_its_palette_when_the_parent_has_none(write):
    write(textured("wall.rgb"), "child.flt")
    assert rules(write(referring("child.flt", flags=INHERIT_ALL))) == []


def test_textures_are_not_called_unused_while_a_child_that_inherits_them_is_missing(write):
    assert rules(write(referring("gone.flt", textures=["wall.rgb"], flags=INHERIT_ALL))) == ["missing-external"]


def test_a_childs_texture_may_lie_below_its_parents_folder(write, tmp_path):
    child = write(textured("wall.rgb"), "parts/child.flt")
    write(referring("parts/child.flt"))
    assert (rules(tmp_path), rules(child)) == ([], ["missing-texture"])
    write(referring("../parts/child.flt"), "elsewhere/other.flt")
    assert rules(tmp_path) == ["missing-texture"]


def test_loading_a_child_gives_its_units_and_the_inherited_colours(write, tmp_path):
    child = flt.Database(units=4)
    write(child.file(child.face("p", QUAD, flags=(44, "I", 0), indices=(68, "2i", 127, -1))), "child.flt")
    db = flt.Database()
    db.colours = flt.record(32, 136, red=(132, "4B", 0, 0, 0, 255))
    parent = write(db.file(flt.external("child.flt<p>", INHERIT_ALL)))
    run("convert", parent, "-o", tmp_path / "out" / "parent.xml")
    for scene in map(scenelint.load, (parent, tmp_path / "out" / "parent.xml")):
        (external,) = scene.externals.values()
        loaded = scene.load_external(external)
        colour = loaded.primitives[0].appearance.colour
        assert (external.node, loaded.metres_per_unit, (colour.r, colour.g, colour.b)) == ("p", 0.3048, (1, 0, 0))


@pytest.mark.parametrize(("node", "expected"), [("door", []), ("p", []), ("Door", ["missing-external-node"])])
def test_a_named_node(node, expected, write):
    write(textured("wall.rgb"), "child.flt")
    assert rules(write(referring(f"child.flt<{node}>"))) == expected


def test_a_cycle_is_one_finding_from_anywhere(write, tmp_path):
    write(referring("../b/b.flt"), "a/a.flt"), write(referring("../c/c.flt"), "b/b.flt")
    last = write(referring("../a/a.flt"), "c/c.flt")
    assert rules(tmp_path) == rules(last) == ["external-cycle"]
    assert "c.flt -> a.flt -> b.flt -> c.flt" in findings(last)[0].message
    assert rules(write(referring("model.flt"))) == ["external-cycle"]


def test_files_that_double_at_each_level_are_not_expanded(write):
    for level in range(30):
        for side in "ab":
            top = write(
                referring(f"../a{level - 1}/x.flt", f"../b{level - 1}/x.flt") if level else textured("gone.rgb"),
                f"{side}{level}/x.flt",
            )
    assert rules(top) == ["missing-texture"] * 2


def test_a_chain_past_the_limit(write):
    for level in range(limits.EXTERNAL_DEPTH + 2):
        top = write(referring(*[f"{level - 1}.flt"][:level]), f"{level}.flt")
    assert rules(top) == ["limit-exceeded"]
    assert rules(top.with_name(f"{limits.EXTERNAL_DEPTH}.flt")) == []


def test_an_unreadable_child_is_reported_as_itself(write):
    write(b"", "child.flt")
    assert where(write(referring("child.flt<door>"))) == [("child.flt", "unreadable-file")]
