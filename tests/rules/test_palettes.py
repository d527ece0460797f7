"""Shaders, light sources and light point animations: their indices, their files, and who inherits them."""

import shutil
import zipfile

import flt
import pytest
import scenelint
from scenelint.loader.scan import scan_file
from support import QUAD, assert_converts_faithfully, findings, recase, rules
from support.projects import INHERIT_ALL, OWN_ALL, found, settle

CG, CGFX, GLSL = 0, 1, 2
HIDDEN = (44, "I", 0x34000000)


def shader(index, *paths, kind=GLSL, counted=True):
    body = flt.record(133, 1036, index=(4, "2i", index, kind), name=(12, "8s", "glaze"))[4:]
    if kind == GLSL and counted:
        body += flt.record(0, 12, counts=(4, "2i", len(paths) // 2, len(paths) - len(paths) // 2))[4:]
    body += b"".join(path.encode().ljust(1024, b"\0") for path in paths)
    return flt.with_body(133, body + (b"\0\0\0\1\0\0\0\1main".ljust(520, b"\0") if kind == CG else b""))


def shaded(db, index, **changes):
    return db.face("p", QUAD, shader=(78, "h", index), **changes)


def light_source(db, index, flags=0x80000000):
    return flt.named(101, 64, "sun", index=(16, "i", index), flags=(24, "I", flags))


def animated(db, index):
    light = flt.named(130, 28, "beacon", appearance=(12, "i", -1), animation=(16, "i", index))
    return light + flt.children(flt.vertex_list([db.vertex((0, 0, 0))]))


# By rule: an entry of the palette, what uses one, and the palette's flag in an external reference.
KINDS = {
    "undefined-shader": (shader, shaded, 0x01000000),
    "undefined-light-source": (lambda index: flt.record(102, 240, index=(4, "i", index)), light_source, 0x04000000),
    "undefined-light-point-animation": (
        lambda index: flt.record(129, 1340, index=(264, "i", index)),
        animated,
        0x02000000,
    ),
}
each_kind = pytest.mark.parametrize("rule", KINDS)


def model(*palettes, use=shaded, index=None, revision=1610, externals=(), **options):
    db = flt.Database(revision=revision)
    db.palettes += palettes
    return db.file(*([] if index is None else [use(db, index, **options)]), *externals)


def problems(*paths):
    return sorted(each.rule for each in findings(*paths) if each.severity != "note")


@each_kind
@pytest.mark.parametrize(
    ("defined", "index", "is_reported"),
    [([5], 5, False), ([0], 5, True), ([], 5, True), ([], -1, False), ([5], 0, True)],
)
def test_an_index_must_be_in_its_palette(rule, defined, index, is_reported, write):
    entry, use, _ = KINDS[rule]
    assert problems(write(model(*map(entry, defined), use=use, index=index))) == [rule] * is_reported


@each_kind
def test_zero_without_a_palette_is_unset_unless_an_entry_is_needed(rule, write):
    expected = [rule] if rule == "undefined-light-source" else []
    assert problems(write(model(use=KINDS[rule][1], index=0))) == expected


def test_what_is_not_in_use_is_not_reported(write):
    assert problems(write(model(index=5, revision=1580))) == []
    assert problems(write(model(index=5, flags=HIDDEN))) == []
    assert problems(write(model(use=light_source, index=5, flags=0x40000000))) == []
    assert problems(write(model(shader(0), shader(1, "gone.vert", "gone.frag"), index=0))) == []


def test_a_short_face_has_no_shader(write):
    db = flt.Database()
    face = db.face("p", QUAD)
    assert problems(write(db.file(flt.with_body(5, face[4:76]) + face[80:]))) == []


def test_the_shader_of_a_mesh(write):
    mesh = flt.face_record("m", mesh=True, shader=(78, "h", 7))
    (finding,) = findings(write(flt.Database().file(mesh)), select=["undefined-shader"])
    assert (finding.message, finding.node) == ("shader 7 is not in the shader palette", "db/m")


@each_kind
@pytest.mark.parametrize("given", ["parent.flt", "parts/child.flt", "."])
def test_a_child_inherits_by_the_flag(rule, given, write, tmp_path):
    entry, use, flag = KINDS[rule]
    write("", "scenelint.toml"), write(model(use=use, index=5), "parts/child.flt")
    write(model(externals=[flt.external("parts/child.flt", INHERIT_ALL)]), "middle.flt")
    for flags, index, expected in (OWN_ALL ^ flag, 5, []), (OWN_ALL ^ flag, 4, [rule]), (flag, 5, [rule]):
        write(model(entry(index), externals=[flt.external("middle.flt", flags)]), "parent.flt")
        assert problems(tmp_path / given) == expected


@each_kind
def test_a_child_keeps_a_palette_that_its_parent_lacks(rule, write):
    entry, use, _ = KINDS[rule]
    write(model(entry(5), use=use, index=5), "child.flt")
    assert problems(write(model(externals=[flt.external("child.flt", INHERIT_ALL)]))) == []


def test_an_old_parent_has_no_flag_for_shaders(write):
    write(model(shader(5), index=5), "child.flt")
    assert problems(write(model(shader(4), revision=1580, externals=[flt.external("child.flt", INHERIT_ALL)]))) == []


@each_kind
def test_a_parent_that_lends_can_be_converted_loaded_and_drawn(rule, write, tmp_path):
    entry, use, _ = KINDS[rule]
    write(model(use=use, index=5), "child.flt")
    parent = write(model(entry(5), index=-1, externals=[flt.external("child.flt", INHERIT_ALL)]))
    assert_converts_faithfully(parent, tmp_path / "scene.xml")
    for path in parent, tmp_path / "scene.xml":
        scene = scenelint.load(path)
        (external,) = scene.externals.values()
        assert (problems(path), scene.load_external(external).faults) == ([], ())
    scenelint.render(parent, size=16)


@pytest.mark.parametrize(
    ("entry", "missing"),
    [
        (shader(0, "a.vert", "b.vert", "here.glsl", "c.frag"), ["a.vert", "b.vert", "c.frag"]),
        (shader(0, "c.frag"), ["c.frag"]),
        (shader(0, "a.vert", "c.frag", counted=False), ["a.vert", "c.frag"]),
        (shader(0, "", "c.frag", counted=False), ["c.frag"]),
        (shader(0, "a.cg", "c.cg", kind=CG), ["a.cg", "c.cg"]),
        (shader(0, "", "here.glsl", kind=CG), []),
        (shader(0, "a.fx", kind=CGFX), []),
    ],
    ids=["GLSL", "fragment only", "16.0", "16.0, fragment only", "Cg", "sound", "CgFX"],
)
def test_the_files_of_a_shader_in_use(entry, missing, write):
    write("", "here.glsl")
    path = write(model(entry, index=0))
    expected = [("missing-shader", f"shader file {name} was not found") for name in missing]
    assert sorted((each.rule, each.message) for each in findings(path)) == expected
    assert {*scan_file(path).shaders} - {"here.glsl"} == {*missing}


def test_a_shaders_path_is_judged_as_a_textures_is(write):
    write("", "glsl/a.vert")
    assert rules(write(model(shader(0, "glsl\\A.vert "), index=0))) == ["backslash-path", "padded-path", "path-case"]


def test_a_shader_in_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.flt", model(*map(shader, range(1, 200)), shader(0, "a.vert", "b.frag"), index=0))
        archive.writestr("a.vert", "")
    assert [each.message for each in findings(tmp_path / "all.zip")] == ["shader file b.frag was not found"]


def test_an_inherited_shader_is_looked_for_from_its_palette_and_reported_where_it_is_used(write, tmp_path):
    write("", "a.vert"), write(model(shader(1, "stale.vert"), index=1), "child.flt")
    palette = shader(1, "a.vert", "b.frag"), shader(2, "unused.vert")
    write(model(*palette, externals=[flt.external("child.flt", INHERIT_ALL)]), "parent.flt")
    for given in "parent.flt", "child.flt":
        (finding,) = findings(tmp_path / given)
        assert finding.message == "shader file b.frag, in the palette inherited from parent.flt, was not found"
        assert finding.file.endswith("child.flt")


@pytest.mark.parametrize("layout", ["own", "after the vertices", "late", "inherited"])
def test_a_shader_file_that_comes_or_goes_changes_a_cached_answer(
    layout, write, tmp_path, in_project, loaded, monkeypatch
):
    entry = shader(1, "glsl/a.vert")
    db = flt.Database()
    face = shaded(db, 1)
    if layout == "after the vertices":
        write(db.head() + entry + flt.children(face), "here/model.flt")
    elif layout == "late":
        write(db.head() + flt.children(entry, face), "here/model.flt")
    elif layout == "own":
        write(model(entry, index=1), "here/model.flt")
    else:
        write(model(index=1), "here/model.flt")
        write(model(entry, externals=[flt.external("model.flt", INHERIT_ALL)]), "here/parent.flt")
    write("", "here/scenelint.toml"), write("", "here/glsl/a.vert")

    def missing(folder):
        monkeypatch.chdir(tmp_path / folder)
        settle(tmp_path)
        return found("--select", "files")

    assert missing("here") == []
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    loaded.clear()
    assert missing("there") == []
    assert loaded == ["model.flt"] * (layout == "late")
    for folder in "there", "here":
        (tmp_path / folder / "glsl/a.vert").unlink()
        assert missing(folder) == [("model.flt", "missing-shader")]
        write("", f"{folder}/glsl/A.vert")
        assert missing(folder) == [("model.flt", "path-case")]
        recase(tmp_path / folder / "glsl/A.vert", "a.vert")
        assert missing(folder) == []
