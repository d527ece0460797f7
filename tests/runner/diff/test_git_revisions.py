"""`diff --git`, with real Git."""

import io
import json
import os
import pickle
import shutil
import tempfile
from pathlib import Path

import flt
import pytest
from PIL import Image
from scenelint.runner.diff.checkout import Checkout
from scenelint.runner.project.mirror import Mirror, MirroredProject
from scenelint.runner.project.project import Flags
from scenelint.runner.project.search import resolver_for
from support import QUAD, need_links, run, stf
from support.git import commit, git, lfs_pointer, repository  # noqa: F401
from support.projects import referring, textured, zipped

pytestmark = pytest.mark.usefixtures("repository")
REPAINTED = [("image", "maps/a.png")]


def png(colour):
    data = io.BytesIO()
    Image.new("RGB", (4, 4), colour).save(data, "PNG")
    return data.getvalue()


def model(name="door", height=0):
    database = flt.Database()
    return database.file(flt.group(name, database.face("p1", [(x, y, height) for x, y, _ in QUAD])))


def compared(*arguments):
    result = run("diff", "--format", "json", "--git", *arguments)
    assert result.stdout, result.output
    return json.loads(result.stdout)


def changes(*arguments):
    result = compared(*arguments)
    assert (result["trouble"], result["new_findings"], result["gone_findings"]) == ([], [], [])
    return sorted((change["kind"], change["file"]) for change in result["changes"])


def refusal(*arguments):
    result = run("diff", "--git", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


@pytest.fixture
def written(monkeypatch):
    """The names of the files that were taken from Git."""
    names, add_file = [], Checkout._add_file

    def recording(self, path, *rest):
        names.append(self.name(path))
        add_file(self, path, *rest)

    monkeypatch.setattr(Checkout, "_add_file", recording)
    return names


def test_only_what_a_model_needs_is_read_and_nothing_is_left_or_touched(write, tmp_path, written, monkeypatch):
    write(referring("..\\parts\\WHEEL.flt"), "cars/car.flt"), write(textured("Z:/lost/a.png"), "parts/wheel.flt")
    write(png("red"), "maps/a.png"), write(flt.attr(4, 4), "maps/a.png.attr"), write(png("red"), "maps/b.png")
    write('search-paths = ["maps"]', "scenelint.toml"), write(model(), "other.flt")
    commit()
    write(png("blue"), "maps/a.png"), write(model("gate"), "other.flt"), (tmp_path / "maps/a.png.attr").unlink()
    (tmp_path / "temp").mkdir(), monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*") if path.name != "temp"}
    monkeypatch.chdir("cars")
    found = [(change["kind"], change["file"]) for change in compared("HEAD")["changes"]]
    assert found == [("image", "maps/a.png"), ("image-attributes", "maps/a.png.attr")]
    assert sorted(written) == ["cars/car.flt", "maps/a.png", "maps/a.png.attr", "parts/wheel.flt", "scenelint.toml"]
    assert before == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*") if path.name != "temp"}


def test_added_deleted_and_renamed_files(write, tmp_path):
    write(model("a", 1), "gone/a.flt"), write(model("b", 2), "b.flt"), write("*.old.flt\n", ".gitignore")
    commit()
    shutil.rmtree("gone"), Path("b.flt").rename("c.flt"), write(model("d", 3), "d.flt"), write(b"junk", "d.old.flt")
    expected = [("file-added", "d.flt"), ("file-removed", "gone/a.flt"), ("file-renamed", "c.flt")]
    assert changes("HEAD") == expected
    assert changes("HEAD", "gone", tmp_path / "d.flt") == expected[:2]
    assert "Git ignores d.old.flt" in refusal("HEAD", "d.old.flt")
    assert "e.flt is neither in HEAD nor in the working tree" in refusal("HEAD", "e.flt")
    commit()
    write(b"junk", "d.flt")
    assert changes("HEAD~..HEAD") == changes("HEAD~..") == expected


def test_three_dots_start_from_the_merge_base(write):
    write(model(), "a.flt"), write(model(), "b.flt"), commit(), git("branch", "work")
    write(model(height=1), "a.flt"), commit(), git("switch", "work")
    write(model(height=2), "b.flt"), commit()
    assert changes("main...work") == [("geometry", "b.flt")]
    assert changes("main..work") == [("geometry", "a.flt"), ("geometry", "b.flt")]


@pytest.mark.parametrize(
    "revision", ["--output=made", "HEAD..--output=made", "--all...HEAD", "-h", "", "HEAD\nHEAD", "HEAD:model.flt"]
)
def test_a_revision_is_never_an_option(write, revision):
    write(model()), commit()
    assert "Git knows no commit" in refusal(revision)
    assert not Path("made").exists()


def test_without_a_repository_or_git(write, monkeypatch, tmp_path, tmp_path_factory):
    write(model()), commit(), write(model(height=1))
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    assert "outside the repository" in refusal("HEAD", ".", elsewhere)
    monkeypatch.chdir(elsewhere), monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(elsewhere.parent))
    assert "git says: " in refusal("HEAD")
    assert changes("HEAD", tmp_path / "model.flt") == [("geometry", "model.flt")]
    monkeypatch.setenv("PATH", "")
    assert "git cannot be run" in refusal("HEAD")


def test_an_absolute_path_or_a_flag_that_leads_into_the_working_tree(write, tmp_path):
    write(textured(str(tmp_path / "maps/a.png")), "absolute.flt"), write(textured("a.png"), "bare.flt")
    write(png("red"), "maps/a.png"), commit(), write(png("blue"), "maps/a.png")
    write('search-paths = ["../maps"]', "ci/settings.toml")
    assert changes("HEAD", "absolute.flt") == REPAINTED
    assert changes("HEAD", "bare.flt", "--search-path", "maps") == REPAINTED
    assert changes("HEAD", "bare.flt", "--config", "ci/settings.toml") == REPAINTED


def test_a_worker_looks_in_the_mirror_too(write, tmp_path):
    mirror, wall = Mirror(str(tmp_path / "copy"), str(tmp_path / "tree")), str(tmp_path / "tree" / "wall.png")
    copy = write(png("red"), mirror.copy_of(wall))
    write(png("blue"), wall)
    resolver = pickle.loads(pickle.dumps(resolver_for(MirroredProject([copy], Flags(), mirror))))
    assert resolver.find(wall, (copy.parent,)).path == copy


def test_files_without_a_history_are_the_same_on_both_sides(write, tmp_path, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    write(png("red"), library / "a.png"), write(model(), library / "part.flt")
    write('search-paths = ["."]', library / "base.toml")
    write(f'extend = "../{library.name}/base.toml"', "scenelint.toml"), write("built/\n*.attr\n", ".gitignore")
    write(png("red"), "built/deep/b.png"), write(flt.attr(4, 2), "wall.rgb.attr")
    write(textured("a.png", "built/deep/b.png", "wall.rgb")), write(referring(f"../{library.name}/part.flt"), "m.flt")
    commit()
    assert changes("HEAD") == changes("HEAD..HEAD") == []


def test_each_side_has_its_own_search_paths_and_the_new_sides_exclusions(write):
    write('search-paths = ["old"]', "base.toml"), write('extend = "base.toml"', "scenelint.toml")
    write(textured("a.png")), write(png("red"), "old/a.png"), write(b"junk", "drafts/junk.flt"), commit()
    Path("old").rename("maps"), write('search-paths = ["maps"]\nexclude = ["/drafts"]', "base.toml")
    assert changes("HEAD") == []
    write(png("blue"), "maps/a.png"), commit()
    assert changes("HEAD~..HEAD") == REPAINTED


def test_a_revisions_settings_run_no_code_and_their_faults_name_it(write, tmp_path):
    write(f"open({str(tmp_path / 'ran')!r}, 'w')", "rules.py"), write('plugins = ["rules.py"]', "scenelint.toml")
    write(model()), commit(), write(model(height=1)), write("nonsense", "scenelint.toml"), commit()
    write("", "scenelint.toml")
    assert changes("HEAD~", "--allow-plugins") == [("geometry", "model.flt")]
    assert not Path("ran").exists()
    assert "Error: HEAD:scenelint.toml: it is not valid TOML" in refusal("HEAD")


def test_lfs_content_comes_from_the_local_store(write):
    write(lfs_pointer(textured("maps/a.png"))), write(lfs_pointer(png("red")), "maps/a.png"), commit()
    write(textured("maps/a.png")), write(png("blue"), "maps/a.png")
    assert changes("HEAD") == REPAINTED
    git("worktree", "add", "--detach", ".linked"), os.chdir(".linked")
    write(textured("maps/a.png"), ".linked/model.flt"), write(png("blue"), ".linked/maps/a.png")
    assert changes("HEAD") == REPAINTED


def test_lfs_content_that_is_missing_or_corrupt_is_named(write):
    write(lfs_pointer(model()), "corrupt.flt"), next(Path(".git/lfs").glob("*/*/*/*")).write_bytes(model("x"))
    write(textured("a.png", "same.png")), write(lfs_pointer(png("red"), is_stored=False), "a.png")
    write(lfs_pointer(png("green"), is_stored=False), "same.png"), commit()
    write(model(), "corrupt.flt"), write(png("blue"), "a.png")
    result = run("diff", "--git", "HEAD")
    assert result.exit_code == 2
    for name in ("a.png", "corrupt.flt"):
        assert f"{name} in HEAD: its content is not in the local Git LFS store" in result.stdout
    assert result.stderr == "warning: the local Git LFS store lacks same.png of HEAD\n"


def test_a_partial_clone_does_not_fetch(write, tmp_path):
    write(model()), commit(), write(model(height=1)), commit(), git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", tmp_path.as_uri(), ".clone"), os.chdir(".clone")
    assert "this clone lacks the content of HEAD~:model.flt" in refusal("HEAD~")


def test_links_lead_where_they_led(write, tmp_path):
    need_links()
    write(textured("current/a.png", "loop")), write(png("red"), "red/a.png"), write(png("blue"), "blue/a.png")
    Path("current").symlink_to("red"), Path("loop").symlink_to("loop"), Path("alias.flt").symlink_to("model.flt")
    commit()
    assert changes("HEAD") == []
    Path("current").unlink(), Path("current").symlink_to(tmp_path / "blue")
    assert changes("HEAD") == [("image", "current/a.png")]


def test_submodules(write):
    write(png("red"), "maps/a.png"), write(model(), "maps/part.flt"), git("init", "maps"), commit("maps")
    write(textured("maps/a.png")), commit()
    write(png("blue"), "maps/a.png"), write(model(height=1), "maps/part.flt"), commit("maps"), commit()
    assert changes("HEAD~") == changes("HEAD~..HEAD") == [("geometry", "maps/part.flt"), *REPAINTED]
    Path("maps").rename(".away"), Path("maps").mkdir()
    assert "submodule maps is not checked out" in run("diff", "--git", "HEAD~").stderr
    git("init", "maps")
    assert "submodule maps lacks commit" in refusal("HEAD~")


def test_odd_names_archives_and_transmittals(write):
    names = ["-a b.flt", "é [1].FLT", *([] if os.name == "nt" else [':(top)"*\n.flt', "a\\b.flt"])]
    for height in (0, 1):
        for name in names:
            write(model(height=height), name)
        write(zipped({"in/a.flt": model(height=height)}), "d.zip")
        stf.save(Path(), stf.world(*[stf.polygon()] * (height + 1)), name="town.stf")
        commit()
    assert {file for _, file in changes("HEAD~", "--select", "files")} == {*names, "d.zip/in/a.flt", "town.stf"}
    for name in (*names, "d.zip/in/a.flt"):
        assert changes("HEAD~..HEAD", "--", name) == [("geometry", name)]


def test_a_sparse_checkout_removes_nothing(write):
    write(model(), "near/a.flt"), write(model(), "far/b.flt"), commit(), git("sparse-checkout", "set", "near")
    assert (Path("far").exists(), changes("HEAD")) == (False, [])


def test_line_ends_that_git_converts_are_no_change(write):
    database = flt.Database()
    database.palettes.append(
        flt.record(133, 2068, type=(8, "i", 2), counts=(1036, "2i", 1, 0), path=(1044, "9s", "a.vert"))
    )
    write(database.file(flt.group("g"))), write("void\nmain\n", "a.vert"), commit()
    write("void\r\nmain\r\n", "a.vert")
    assert changes("HEAD") == []
    write("int\r\nmain\r\n", "a.vert")
    assert changes("HEAD") == [("file-changed", "a.vert")]


def test_a_parent_outside_the_paths_makes_a_rename_breaking(write):
    write(referring("../parts/part.flt<door>"), "site/site.flt"), write(model(), "parts/part.flt"), commit()
    write(model("gate"), "parts/part.flt"), commit()
    for revisions in ("HEAD~", "HEAD~..HEAD"):
        assert run("diff", "--git", revisions, "parts", "--fail-on", "breaking").exit_code == 1
