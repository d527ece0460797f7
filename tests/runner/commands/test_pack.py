"""What goes into a pack, where it goes, and how the paths change."""

import os
import shutil
import struct
import sys
from pathlib import Path
from typing import NamedTuple

import flt
import pytest
import scenelint
from support import CORPUS, QUAD, UVS, need_corpus, need_links, scene_xml, stf
from support.images import noise
from support.packs import MANIFEST, file_findings, pack, put, tree
from support.projects import INHERIT_ALL, referring, textured, zipped

A, B, C = (noise(size=(side, side)) for side in (2, 4, 8))
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems cannot hold these names")


class Pack(NamedTuple):
    files: dict
    output: str
    folder: Path

    def textures(self, scene):
        """The bytes that each entry of its palette leads to."""
        images = scenelint.load(self.folder / scene).images.values()
        return [image.file.path and image.file.path.read_bytes() for image in images]


@pytest.fixture
def packed(tmp_path, monkeypatch):
    """Packs from the folder `project`, and checks the copy after it has been moved and the sources deleted."""
    sources = tmp_path / "sources"
    (sources / "project" / ".git").mkdir(parents=True)
    monkeypatch.chdir(sources / "project")

    def packed(*arguments, left=()):
        before = tree(sources)
        output = pack(*arguments, "-o", tmp_path / "out")
        assert tree(sources) == before
        assert sorted(os.listdir(tmp_path)) == ["out", "sources"]
        monkeypatch.chdir(tmp_path)
        shutil.rmtree(sources)
        moved = (tmp_path / "out").rename(tmp_path / "moved")
        assert file_findings(moved) == list(left)
        files = tree(moved)
        del files[MANIFEST]
        return Pack(files, output, moved)

    return packed


def using(*textures):
    db = flt.Database(*textures)
    return db.file(*(db.face(f"p{index}", QUAD, index, UVS) for index in range(len(textures))))


def with_shader(*paths, used=True, children=()):
    db = flt.Database()
    body = struct.pack(">2i1024s2i", 1, 2, b"glaze", 1, len(paths) - 1)
    db.palettes += [flt.with_body(133, body + b"".join(path.encode().ljust(1024, b"\0") for path in paths))]
    face = db.face("p", QUAD, shader=(78, "h", 1 if used else -1))
    return db.file(face, *(flt.external(child, INHERIT_ALL) for child in children))


def test_a_layout_that_works_is_kept_byte_for_byte(packed):
    files = {
        "maps/a.png": A,
        "maps/a.png.attr": flt.attr(2, 2),
        "models/parts/door.flt": textured("../../maps/a.png"),
        "models/tank.flt": referring("./parts/door.flt<door>"),
    }
    put(files | {"models/other.flt": textured("a.png")})
    result = packed("models/tank.flt")
    assert result.files == files
    assert result.output.startswith("Packed 4 files")
    assert "0 paths rewritten" in result.output


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("C:\\art\\a.png", "a.png"),
        ("old/a.png", "a.png"),
        ("maps\\b.png", "maps/b.png"),
        ("MAPS/B.PNG", "maps/b.png"),
        (" maps/b.png ", "maps/b.png"),
        ("gone/../a.png", "a.png"),
        ("../project/a.png", "a.png"),
    ],
)
def test_only_the_path_changes(stored, expected, packed):
    put({"m.flt": textured(stored), "a.png": A, "maps/b.png": B})
    assert packed("m.flt").files["m.flt"] == textured(expected)


@pytest.mark.parametrize("stored", ["D:\\x\\Part.flt<door>", " part.flt<door> ", "part.flt <door>"])
def test_an_external_keeps_its_node(stored, packed):
    put({"m.flt": referring(stored), "part.flt": textured("a.png"), "a.png": A})
    assert packed("m.flt").files["m.flt"] == referring("part.flt<door>")


def test_what_comes_from_outside_is_listed(packed):
    settings = 'search-paths = ["../library/maps"]\n[remap]\n"T:/" = "../other/maps"\n'
    put({"scenelint.toml": settings, "m.flt": using("a.png", "T:/a.png", "external/a.png"), "external/a.png": C})
    put({"../library/maps/a.png": A, "../library/maps/a.png.attr": flt.attr(2, 2), "../other/maps/a.png": B})
    result = packed("m.flt")
    assert result.textures("m.flt") == [A, B, C]
    assert result.output.splitlines()[:4] == [
        "Taken from outside the project:",
        "  ../library/maps/a.png -> external-2/maps/a.png",
        "  ../library/maps/a.png.attr -> external-2/maps/a.png.attr",
        "  ../other/maps/a.png -> external-2/maps-2/a.png",
    ]


def test_a_relative_path_out_of_the_project_is_kept(packed):
    put({"m.flt": textured("../shared/a.png"), "../shared/a.png": A})
    result = packed("m.flt")
    assert result.files == {"project/m.flt": textured("../shared/a.png"), "shared/a.png": A}
    assert "  ../shared/a.png -> shared/a.png" in result.output


def test_a_path_over_the_top_of_the_disk_stays_in_the_pack(packed, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(Path.cwd().parent))
    image = Path("../far/a.png").resolve()
    put({"m.flt": textured("../" * 20 + image.relative_to(image.anchor).as_posix()), image: A})
    assert packed("m.flt").files == {"external/far/a.png": A, "m.flt": textured("external/far/a.png")}


def test_a_scene_from_outside_keeps_the_layout_of_its_own_files(packed):
    tree_model = textured("../maps/a.png")
    put({"m.flt": referring("tree.flt"), "../lib/models/tree.flt": tree_model, "../lib/maps/a.png": A})
    assert packed("m.flt", "--search-path", "../lib/models").files == {
        "external/lib/maps/a.png": A,
        "external/lib/models/tree.flt": tree_model,
        "m.flt": referring("external/lib/models/tree.flt"),
    }


def test_links_become_files(packed):
    need_links()
    put({"m.flt": using("a.png", "maps/b.png"), "../secret/x.png": A, "../lib/b.png": B})
    os.symlink("../secret/x.png", "a.png")
    os.symlink("../lib", "maps")
    os.symlink("m.flt", "alias.flt")
    result = packed(".")
    assert list(result.files) == ["a.png", "alias.flt", "m.flt", "maps/b.png"]
    assert "../secret/x.png -> a.png" in result.output
    assert "../lib/b.png -> maps/b.png" in result.output


def test_two_archives_with_the_same_names_both_survive(packed):
    put({"one.zip": zipped({"m.flt": textured("a.png"), "a.png": A})})
    put({"two.zip": zipped({"m.flt": textured("a.png"), "a.png": B, "a.png.ATTR": flt.attr(4, 4)})})
    result = packed("one.zip/m.flt", "two.zip")
    assert list(result.files) == ["a-2.png", "a-2.png.attr", "a.png", "m-2.flt", "m.flt"]
    assert result.textures("m.flt") + result.textures("m-2.flt") == [A, B]


@only_linux
def test_names_are_made_fit_for_windows(packed):
    names = ["Wall.png", "wall.png", "wall-2.png", "Maps/a.png", "maps/a.png", "aux.png", "a?.png", "a_.png", "d./e"]
    images = [noise(size=(side + 1, 1)) for side in range(len(names))]
    put({"m.flt": using(*names), "wall.png.attr": flt.attr(2, 1), **dict(zip(names, images, strict=True))})
    result = packed("m.flt")
    assert result.textures("m.flt") == images
    assert set(result.files) == {
        *("m.flt", "Wall.png", "wall-3.png", "wall-3.png.attr", "wall-2.png", "Maps/a.png", "maps-2/a.png"),
        *("aux_.png", "a_-2.png", "a_.png", "d_/e"),
    }
    assert "Renamed:" in result.output
    assert "  aux.png -> aux_.png" in result.output


def test_no_file_takes_the_name_of_the_manifest(packed):
    put({"m.flt": textured(MANIFEST), MANIFEST: A})
    assert packed("m.flt").textures("m.flt") == [A]


@pytest.mark.parametrize("is_text_on_disk", [True, pytest.param(False, marks=only_linux)])
def test_openflight_paths_become_ascii(is_text_on_disk, packed):
    stored = "карты/стена.png".encode("cp1251")
    name = stored.decode("cp1251") if is_text_on_disk else os.fsdecode(stored)
    model = textured("x" * len(stored)).replace(b"x" * len(stored), stored)
    put({"scenelint.toml": 'text-encoding = "cp1251"', "танк.flt": model, name: A})
    assert packed("танк.flt").files == {"karty/stena.png": A, "танк.flt": textured("karty/stena.png")}


@pytest.mark.skipif(os.name == "nt", reason="these paths are too long for Windows")
def test_a_path_too_long_for_its_field_gets_a_copy_beside_the_scene(packed):
    deep, long = f"{'d' * 100}/{'e' * 100}", "n" * 193 + ".png"
    put({"m.flt": referring("part.flt<door>"), f"{deep}/part.flt": textured(long), f"{deep}/{long}": A})
    result = packed("m.flt", "--search-path", deep)
    assert result.files == {
        "m.flt": referring("part.flt<door>"),
        "nnnnnnnnnnnn.png": A,
        "part.flt": textured("nnnnnnnnnnnn.png"),
    }


def test_a_child_that_parents_resolve_differently_is_copied_for_each(packed):
    put({"top.flt": referring("a/p.flt", "b/p.flt"), "a/skin.png": A, "b/skin.png": B})
    put({"lib/mid.flt": referring("leaf.flt"), "lib/leaf.flt": textured("skin.png")})
    put({"a/p.flt": referring("../lib/mid.flt"), "b/p.flt": referring("../lib/mid.flt")})
    result = packed("top.flt")
    assert result.files["b/p.flt"] == referring("../lib/mid-2.flt")
    assert result.files["lib/mid-2.flt"] == referring("leaf-2.flt")
    assert result.textures("lib/leaf.flt") + result.textures("lib/leaf-2.flt") == [A, B]


def test_a_child_of_two_palettes_is_copied_once_and_its_own_is_not_needed(packed):
    put({"child.flt": using("stale.png", "C:\\c.png"), "a.png": A, "b.png": B, "c.png": C})
    put({"one.flt": referring("child.flt", textures=["C:\\a.png", "b.png", "unused.png"], flags=INHERIT_ALL)})
    put({"two.flt": referring("child.flt", textures=["b.png", "a.png"], flags=INHERIT_ALL)})
    result = packed(".")
    assert list(result.files) == ["a.png", "b.png", "c.png", "child.flt", "one.flt", "two.flt"]
    assert result.files["child.flt"] == using("stale.png", "c.png")
    assert result.textures("one.flt") == [A, B, None]
    assert "Left out: 2 missing files" in result.output


def test_shaders_are_packed(packed):
    put({"m.flt": with_shader("C:\\x\\a.vert", "glsl\\b.frag", "C:\\x\\a.vert"), "a.vert": "v", "glsl/b.frag": "f"})
    put({"idle.flt": with_shader("gone.vert", used=False)})
    files = packed("m.flt", "idle.flt").files
    assert list(files) == ["a.vert", "glsl/b.frag", "idle.flt", "m.flt"]
    assert files["m.flt"] == with_shader("a.vert", "glsl/b.frag", "a.vert")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_scene_xml_keeps_all_but_its_paths(encoding, packed):
    def scene(image, external):
        images = f"""<Image id="a" href="{image}"/><Image href='{image}' id="b"/>"""
        content = f'<External\n  href="{external}"/>{scene_xml.triangle(3, scene_xml.function("a"))}'
        library = f'<ImageLibrary><!-- <Image href="old.png"/> -->\r\n{images}</ImageLibrary>'
        return f'<Scene version="1">{library}<Geometry>{content}</Geometry></Scene>'.encode(encoding)

    put({"s.xml": scene("C:\\é&amp;.png", "Parts\\m.flt"), "é&.png": A, "parts/m.flt": referring()})
    assert packed("s.xml").files["s.xml"] == scene("é&amp;.png", "parts/m.flt")


def test_a_transmittal_travels_with_its_files_and_the_images_that_it_takes(packed):
    urn, logo = "urn:x-sedris:test:library:1", stf.image()
    stf.save(Path(), stf.make("Image Library", logo), name="library.stf", urn=urn, publish={"logo": logo})
    stf.save(Path(), stf.world(stf.polygon(stf.function(stf.Foreign(urn, "logo")), count=1)))
    files = tree(".")
    stf.save(Path(), stf.world(stf.polygon()), name="other.stf")
    Path("scene_00000.stf").rename("renaming")
    Path("renaming").rename("SCENE_00000.stf")
    assert packed("SCENE_00000.stf").files == files


def test_transmittals_of_one_name_get_separate_folders(packed):
    for name, polygon in (("one.zip", stf.polygon()), ("two.zip", stf.polygon(points=stf.raised(1)))):
        Path("made").mkdir(exist_ok=True)
        stf.save(Path("made"), stf.world(polygon))
        put({name: zipped(tree("made"))})
    files = packed("one.zip", "two.zip").files
    assert set(files) == {"scene.stf", "scene_00000.stf", "scene/scene.stf", "scene/scene_00000.stf"}
    assert files["scene_00000.stf"] != files["scene/scene_00000.stf"]


def test_a_cycle_and_a_foreign_model_are_packed_with_warnings(packed):
    put({"a.flt": referring("B.flt"), "b.flt": referring("A.flt", "c.obj"), "c.obj": "v 0 0 0"})
    result = packed("a.flt", left=["external-cycle", "unknown-external-format"])
    assert result.files["b.flt"] == referring("a.flt", "c.obj")
    assert "b.flt: warning: external references run in a circle" in result.output
    assert "c.obj: warning: its format cannot be read" in result.output


@pytest.mark.usefixtures("packed")
def test_all_that_is_missing_is_listed_and_nothing_is_written():
    put({"scenelint.toml": 'ignore = ["files"]', "cut.flt": textured("a.png")[:-30], "a.png": A, "a.png.attr/x": ""})
    put({"m.flt": using("gone\x1b.png", "lfs.png", "a.png"), "lfs.png": "version https://git-lfs.github.com/spec/v1"})
    put({"lender.flt": referring("mid.flt", "gone.flt", textures=["lent.png"], flags=INHERIT_ALL)})
    put({"mid.flt": referring("leaf.flt", flags=INHERIT_ALL), "leaf.flt": textured("own.png")})
    put({"shaded.flt": with_shader("lent.vert", used=False, children=["user.flt"]), "user.flt": with_shader("own")})
    stf.save(Path(), stf.world(stf.polygon()))
    os.remove("scene_00000.stf")
    cut, *lines = pack(".", "-o", "new/out", status=1).splitlines()
    assert cut.startswith("cut.flt: error: it cannot be read to its end")
    assert lines == [
        "lender.flt: error: external file gone.flt was not found",
        "lender.flt: error: texture lent.png was not found",
        "m.flt: error: texture a.png has an .attr file that is not a regular file",
        "m.flt: error: texture gone\\x1b.png was not found",
        "m.flt: error: texture lfs.png is a Git LFS pointer; run `git lfs pull`",
        "scene.stf: error: content file scene_00000.stf is missing",
        "shaded.flt: error: shader file lent.vert was not found",
        "Failed: 8 errors. Nothing was written.",
    ]
    assert not os.path.exists("new")


@pytest.mark.usefixtures("packed")
def test_a_folder_without_scenes_is_no_pack():
    assert "it holds no scene files" in pack(".", "-o", "out", status=1)


def test_real_models_stand_alone(packed):
    need_corpus()
    shutil.copytree(CORPUS / "public", "public", copy_function=shutil.copyfile)  # writable, to be deleted
    report = scenelint.check(["public"], select=["files"])
    broken = {finding.file for finding in report.findings if finding.rule.startswith("missing-")}
    whole = [file.file for file in report.files if file.file not in broken]
    assert len(whole) >= 50
    assert any(finding.file in whole for finding in report.findings)
    assert len([name for name in packed(*whole).files if name.lower().endswith(".flt")]) == len(whole)
