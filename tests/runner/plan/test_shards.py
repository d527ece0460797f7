import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scenelint.reports import FORMATS
from support import SAMPLES, run
from support.projects import INHERIT_ALL, OWN_ALL, checked, referring, textured

pytestmark = pytest.mark.usefixtures("in_project")


def shards(count, *arguments):
    names = [f"shard{number}.json" for number in range(1, count + 1)]
    for number, name in enumerate(names, 1):
        assert run("check", *arguments, "--shard", f"{number}/{count}", "--format", "json", "-o", name).exit_code < 2
    return names


def merged(*arguments):
    return json.loads(run("merge", *arguments, "--format", "json").stdout)


NAMES = [f"{folder}/{name}.flt" for folder in "ab" for name in "wxyz"]
FILES = st.one_of(
    st.sampled_from([textured(), textured("gone.rgb"), textured("../../wall.rgb"), b"junk"]),
    st.builds(
        lambda children, textures, flags: referring(*(f"../{x}" for x in children), textures=textures, flags=flags),
        st.lists(st.sampled_from(NAMES), max_size=3),
        st.sampled_from([[], ["../../wall.rgb"], ["lost.rgb"]]),
        st.sampled_from([INHERIT_ALL, OWN_ALL]),
    ),
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(FILES, min_size=len(NAMES), max_size=len(NAMES)), st.integers(1, 4))
def test_shards_merge_into_the_whole_run_whatever_refers_to_what(write, tmp_path, contents, count):
    with tempfile.TemporaryDirectory(dir=tmp_path) as folder:
        for name, content in zip(NAMES, contents, strict=True):
            write(content, Path(folder, name))
        assert merged(*shards(count, folder, "--no-cache")) == checked(folder, "--no-cache")


def test_a_file_keeps_its_shard_and_a_shared_child_does_not_glue_its_parents_together(write):
    write(textured("gone.rgb"), "tree.flt")
    for number in range(40):
        write(referring("tree.flt"), f"tile{number}.flt")

    def tiles():
        parts = [checked("--shard", f"{number}/4")["files"] for number in range(1, 5)]
        return [{each["file"] for each in part} - {"tree.flt", "new.flt"} for part in parts]

    before = tiles()
    assert (sum(map(len, before)), min(map(len, before)) >= 4) == (40, True)
    write(textured(), "new.flt")
    assert tiles() == before


@pytest.mark.parametrize("target", ["master.flt", "."])
@pytest.mark.parametrize("flags", [OWN_ALL, INHERIT_ALL])
def test_the_tiles_of_one_master_are_dealt_out(target, flags, write, loaded):
    tiles = [f"tiles/{number}.flt" for number in range(40)]
    for tile in tiles:
        write(textured("gone.rgb"), tile)
    write(referring(*tiles, textures=["lost.rgb", "wall.rgb"], flags=flags), "master.flt")
    parts = shards(4, target, "--no-cache", "--jobs", 1)
    sizes = [json.loads(Path(part).read_text())["summary"]["files"] for part in parts]
    assert (sum(sizes), min(sizes) >= 5) == (41, True)
    # The master's shard must learn which of its textures the other shards' tiles use.
    assert len(loaded) == 41 if flags == OWN_ALL else len(loaded) < 82
    assert merged(*parts) == checked(target)


@pytest.mark.parametrize(
    "other",
    [
        ["b"],
        ["a", "--exclude", "x.flt"],
        ["a", "--select", "mapping"],
        ["a", "--search-path", "b"],
        ["a", "--baseline", "base.json"],
    ],
)
def test_a_shard_of_another_run_is_refused(other, write):
    write(textured("gone.rgb"), "a/m.flt"), write(textured("gone.rgb"), "b/m.flt")
    run("check", "--write-baseline", "base.json")
    first, second = shards(2, "a")
    run("check", *other, "--shard", "2/2", "--format", "json", "-o", second)
    result = run("merge", first, second)
    assert (result.exit_code, "shards of different runs" in result.stderr) == (2, True)


def test_whole_sets_of_shards_merge_and_so_do_those_from_two_checkouts(write, tmp_path, tmp_path_factory, monkeypatch):
    write(textured("gone.rgb"), "a/m.flt"), write(textured("gone.rgb"), "b/m.flt")
    write('search-paths = ["a"]', "scenelint.toml")
    of_b = [Path(name).rename(f"b-{name}").absolute() for name in shards(2, "b")]
    here = Path(shards(2, "a")[0]).absolute()
    monkeypatch.chdir(shutil.copytree(tmp_path, tmp_path_factory.mktemp("elsewhere"), dirs_exist_ok=True))
    assert merged(here, shards(2, "a")[1], *of_b) == checked()


def test_shards_that_do_not_name_their_run_still_merge(write):
    write(textured("gone.rgb"))
    for name in (parts := shards(2)):
        report = json.loads(Path(name).read_text())
        del report["shard"]["run"]
        write(json.dumps(report), name)
    assert merged(*parts) == checked()


def test_a_baseline_is_counted_once(write):
    write(textured("gone.rgb"), "tree.flt"), write(textured("lost.rgb"), "bush.flt"), write(b"junk", "deleted.flt")
    for number in range(9):
        write(referring("tree.flt", "bush.flt"), f"tile{number}.flt")
    run("check", "--write-baseline", "base.json")
    write(textured("wall.rgb"), "bush.flt"), Path("deleted.flt").unlink()
    report = merged(*shards(3, "--baseline", "base.json"))
    assert report == checked("--baseline", "base.json")
    assert report["baseline"] == {"known": 1, "mended": 2}


def test_merge_writes_every_format_as_check_does():
    parts, flags = shards(2, SAMPLES / "broken"), ["--max-pictures", 0]
    for format in FORMATS:
        result = run("merge", *parts, "--format", format, *flags)
        assert (result.exit_code, result.stdout) == (
            1,
            run("check", SAMPLES / "broken", "--format", format, *flags).stdout,
        )
    assert run("merge", *parts, "--fail-on", "never").exit_code == 0


def test_merged_html_has_the_same_pictures(write):
    write(textured("gone.rgb"))
    page = run("merge", *shards(2), "--format", "html").stdout
    assert (page, "data:image/jpeg" in page) == (run("check", "--format", "html").stdout, True)


def test_what_cannot_be_merged(write):
    first, _, third = shards(3, SAMPLES / "xml")
    for arguments, said in (
        ([first, third], "no report of 2/3"),
        ([write("[]", "gitlab.json")], "not a report"),
        ([write("{", "cut.json")], "not a report"),
        ([first, _, third, "-o", first], "one of the inputs"),
    ):
        result = run("merge", *arguments)
        assert (result.exit_code, said in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize("flags", ["0/2", "3/2", "2", "1/2 --write-baseline a.json"])
def test_a_wrong_shard(flags):
    assert run("check", "--shard", *flags.split()).exit_code == 2


def test_names_in_another_script_are_dealt_out_too(write):
    write(textured("gone.rgb"), "lib/дерево.flt")
    for number in range(20):
        write(referring("../lib/дерево.flt".encode().decode("latin-1")), f"t{number}/плитка.flt")
    assert 5 < checked("--shard", "1/2")["summary"]["files"] < 17
    assert merged(*shards(2)) == checked()


def test_runs_of_different_projects_keep_their_findings_apart(write):
    for name in "ab":
        write("", f"{name}/scenelint.toml"), write(textured("gone.rgb"), f"{name}/m.flt")
        run("check", name, "--format", "json", "-o", f"{name}.json")
    assert len({finding["fingerprint"] for finding in merged("a.json", "b.json")["findings"]}) == 2
