"""The fixes of paths: what is written, that no other byte moves, and when nothing is done."""

import json
import os
import shutil

import flt
import pytest
import scenelint
from support import QUAD, UVS, need_links, run, stf
from support.projects import INHERIT_ALL, checked, referring, textured, zipped
from support.scene_xml import function, geometry, scene, triangle

pytestmark = pytest.mark.usefixtures("in_project")


def fixed(*arguments):
    return json.loads(run("fix", *arguments, "--format", "json").stdout)


def reasons(*arguments):
    return [each["reason"] for each in fixed(*arguments)["not_fixed"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"C:\art\wall.rgb", "wall.rgb"),
        ("/home/art/WALL.RGB", "wall.rgb"),
        (r".\tex\brick.rgb", "./tex/brick.rgb"),
        ("./TEX/Brick.rgb", "./tex/brick.rgb"),
        ("tex/../TEX/Brick.rgb", "tex/../tex/brick.rgb"),
        ("TEX/old/../Brick.rgb", "tex/old/../brick.rgb"),
        ("elsewhere/wall.rgb", "wall.rgb"),
        (" tex/brick.rgb\t", "tex/brick.rgb"),
        (r" Tex\BRICK.rgb ", "tex/brick.rgb"),
    ],
)
def test_a_texture_path(old, new, write, texture):
    write(texture, "tex/brick.rgb")
    model = write(textured(old))
    assert fixed()["findings"] == []
    assert model.read_bytes() == textured(new)
    assert fixed()["fixes"] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"D:\db\Child.flt<door>", "child.flt<door>"),
        (r"parts\part.flt<door>", "parts/part.flt<door>"),
        (" parts/part.flt <door> ", "parts/part.flt<door>"),
        ("gone/child.flt", "child.flt"),
    ],
)
def test_an_external_keeps_its_node(old, new, write):
    write(textured("wall.rgb"), "child.flt")
    write(textured("../wall.rgb"), "parts/part.flt")
    master = write(referring(old))
    assert fixed()["findings"] == []
    assert master.read_bytes() == referring(new)


def test_a_real_absolute_path_leads_up_and_down(write, texture, tmp_path):
    model = write(textured(str(write(texture, "tex/brick.rgb"))), "models/a.flt")
    fixed()
    assert model.read_bytes() == textured("../tex/brick.rgb")


def test_only_the_selected_fault_is_fixed(write, texture):
    write(texture, "tex/brick.rgb")
    model = write(textured(r"TEX\brick.rgb"))
    fixed("--select", "path-case")
    assert model.read_bytes() == textured(r"tex\brick.rgb")


def test_what_follows_the_end_of_a_path_stays(write):
    model = write(textured("C:/wall.rgb\0vendor"))
    fixed()
    assert model.read_bytes() == textured("wall.rgb\0\0\0\0vendor")


@pytest.mark.skipif(os.name == "nt", reason="there the bytes spell another name")
def test_stored_bytes_that_are_not_ascii_stay(write, texture):
    write(texture, "壁1a.rgb")
    stored = "壁".encode().decode("latin-1")
    model = write(textured(f"C:/art/{stored}1A.RGB"))
    assert fixed()["findings"] == []
    assert model.read_bytes() == textured(f"{stored}1a.rgb")


def test_a_new_name_that_is_not_ascii_needs_the_encoding(write, texture):
    write(texture, "узоры/brick.rgb")
    model = write(textured("brick.rgb"))
    assert "text-encoding" in reasons("--unsafe")[0]
    write('text-encoding = "cp1251"', "scenelint.toml")
    assert fixed("--unsafe")["findings"] == []
    assert model.read_bytes() == textured("узоры/brick.rgb".encode("cp1251").decode("latin-1"))


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_scene_xml_keeps_its_comments_and_layout(encoding, newline, write, tmp_path):
    shutil.copy(tmp_path / "wall.png", tmp_path / "a&b.png")

    def document(href):
        text = scene('<!-- é <Image href="C:\\A&amp;B.png"/> -->\n', geometry(triangle(1, function())))
        return text.replace('id="plain" href="wall.png"', f"id='plain'\n   href = '{href}' ").replace("\n", newline)

    path = write(document("C:\\A&amp;B.png").encode(encoding), "scene.xml")
    assert [each["rule"] for each in fixed()["fixes"]] == ["absolute-path"]
    assert path.read_bytes() == document("a&amp;b.png").encode(encoding)


def test_a_missing_texture_needs_unsafe_and_one_candidate(write, texture):
    write(texture, "tex/Brick.rgb")
    write(texture, ".svn/brick.rgb")
    model = write(textured("old/brick.rgb"), "models/a.flt")
    assert [each["fix"] for each in checked()["findings"]] == ["unsafe"]
    assert (run("fix").exit_code, model.read_bytes()) == (1, textured("old/brick.rgb"))
    second = write(texture, "other/brick.rgb")
    assert "fix" not in checked()["findings"][0]
    assert reasons("--unsafe") == [
        "2 files in the project have the name of the missing texture: other/brick.rgb and tex/Brick.rgb"
    ]
    second.unlink()
    assert (run("fix", "--unsafe").exit_code, model.read_bytes()) == (0, textured("../tex/Brick.rgb"))


@pytest.mark.skipif(os.name == "nt", reason="there the bytes spell another name")
def test_a_missing_texture_is_found_by_the_bytes_of_its_name(write, texture):
    write(texture, "tex/façade.rgb")
    stored = "façade.rgb".encode().decode("latin-1")
    model = write(textured(f"old/{stored}"))
    assert fixed("--unsafe")["findings"] == []
    assert model.read_bytes() == textured(f"tex/{stored}")


def test_links_are_no_rivals_of_a_missing_texture(write, texture, tmp_path):
    need_links()
    (tmp_path / "a").mkdir()
    (tmp_path / "a/brick.rgb").symlink_to(write(texture, "tex/brick.rgb"))
    (tmp_path / "b").mkdir()
    (tmp_path / "b/brick.rgb").symlink_to("nowhere")
    model = write(textured("old/brick.rgb"))
    fixed("--unsafe")
    assert model.read_bytes() == textured("tex/brick.rgb")


def test_a_missing_texture_is_not_pointed_at_what_is_no_image(write):
    write("junk", "tex/brick.rgb")
    write(textured("old/brick.rgb"))
    assert reasons("--unsafe") == ["it would bring a new unreadable-texture"]


def test_a_path_that_would_not_fit_does_not_stop_the_others(write, texture):
    write(texture, f"{'d' * 100}/brick.rgb")
    db = flt.Database("brick.rgb", "C:/wall.rgb")
    deep = "a/" * 35
    write(texture, f"{deep}wall.rgb")
    write(db.file(db.face("a", QUAD, 0, UVS), db.face("b", QUAD, 1, UVS)), f"{deep}m.flt")
    report = fixed("--unsafe", "--select", "files")
    assert [each["rule"] for each in report["fixes"]] == ["absolute-path"]
    assert "would take 215 bytes, and its field holds 199" in report["not_fixed"][0]["reason"]


def test_archives_and_damaged_files_are_left_with_a_reason(write, texture):
    db = flt.Database("C:/wall.rgb")
    model = db.file(db.face("p", QUAD, 0, UVS), flt.group("last"))
    files = {"a.zip": zipped({"m.flt": model, "wall.rgb": texture}), "cut.flt": model[:-18]}
    paths = [write(content, name) for name, content in files.items()]
    assert not any("fix" in each for each in checked()["findings"])
    assert reasons() == ["the file is in an archive", "the file is damaged"]
    assert [path.read_bytes() for path in paths] == list(files.values())


def test_a_transmittal_is_left_with_a_reason(tmp_path):
    stf.save(tmp_path, stf.world(stf.polygon(), stf.polygon()), name="town.stf")
    assert reasons("--unsafe", "--select", "duplicate-polygon") == ["an STF transmittal is never edited"]


@pytest.mark.parametrize("inputs", [["."], ["a/master.flt"], ["parts/child.flt", "a/master.flt"]])
def test_a_child_that_parents_resolve_differently_is_left(inputs, write, texture):
    write("", "scenelint.toml")
    for folder in "ab":
        write(texture, f"{folder}/skin.rgb")
        write(referring("../parts/child.flt"), f"{folder}/master.flt")
    child = write(textured("C:/art/skin.rgb"), "parts/child.flt")
    assert any("under another of its parents" in reason for reason in reasons(*inputs))
    assert child.read_bytes() == textured("C:/art/skin.rgb")


def test_a_child_alone_is_not_fixed_against_its_parent(write, texture):
    write("", "scenelint.toml")
    write(texture, "parts/skin.rgb")
    write(texture, "tex/skin.rgb")
    write(referring("parts/child.flt"), "master.flt")
    child = write(textured("tex/skin.rgb"), "parts/child.flt")
    assert "under another of its parents" in reasons("parts/child.flt")[0]
    assert child.read_bytes() == textured("tex/skin.rgb")


def test_a_fix_that_suits_every_parent_is_made(write, texture):
    write(texture, "parts/skin.rgb")
    write(referring("../parts/child.flt"), "a/master.flt")
    write(referring("../parts/child.flt", textures=["../wall.rgb"], flags=INHERIT_ALL), "b/master.flt")
    child = write(textured("C:/skin.rgb"), "parts/child.flt")
    assert len(fixed()["fixes"]) == 1
    assert child.read_bytes() == textured("skin.rgb")


def test_an_external_outside_the_project_is_fixed_only_when_named(write, texture, tmp_path, monkeypatch):
    write("", "project/scenelint.toml")
    write(referring("../library.flt"), "project/master.flt")
    library = write(textured("C:/wall.rgb"), "library.flt")
    monkeypatch.chdir(tmp_path / "project")
    assert "outside the project" in reasons()[0]
    assert library.read_bytes() == textured("C:/wall.rgb")
    fixed("../library.flt")
    assert library.read_bytes() == textured("wall.rgb")


def test_a_link_stays_a_link(write, tmp_path):
    need_links()
    model = write(textured("C:/wall.rgb"))
    (tmp_path / "alias.flt").symlink_to(model)
    fixed("alias.flt")
    assert (tmp_path / "alias.flt").is_symlink()
    assert model.read_bytes() == textured("wall.rgb")


@pytest.mark.parametrize("named", [".", "site/model.flt", "model.flt"])
def test_a_path_must_be_right_from_a_link_and_from_its_file(named, write, tmp_path):
    need_links()
    data = textured((tmp_path / "wall.rgb").as_posix())
    model = write(data)
    (tmp_path / "site").mkdir()
    (tmp_path / "site/model.flt").symlink_to(model)
    assert "if the scene is opened as" in reasons(named)[0]
    assert model.read_bytes() == data


def test_known_findings_are_left_unless_asked_for(write):
    old = write(textured("C:/wall.rgb"), "old.flt")
    run("check", "--write-baseline", "known.json")
    new = write(textured("C:/wall.rgb", "spare"), "new.flt")
    assert [each.file for each in scenelint.fix(".", baseline="known.json").fixes] == [new.name]
    assert [each.file for each in scenelint.fix(".").fixes] == [old.name]
