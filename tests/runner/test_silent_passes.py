"""What was not looked at is always said."""

import json
import os
import zipfile

import pytest
import scenelint
from scenelint.schema import limits
from support import need_links, run
from support.projects import checked, found, referring, textured, zipped
from support.scene_xml import element, scene

pytestmark = pytest.mark.usefixtures("in_project")
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"
SOUND = element("Scene", version=1)


def in_a_folder_and_in_the_hook(name):
    result = found()
    assert found("--force-exclude", name) == result
    return result


def test_xml_that_is_an_lfs_pointer(write):
    write(POINTER, "a.xml")
    assert in_a_folder_and_in_the_hook("a.xml") == [("a.xml", "lfs-pointer")]
    os.unlink("a.xml"), write(zipped({"a.xml": POINTER}), "a.zip")
    assert in_a_folder_and_in_the_hook("a.zip") == [("a.zip/a.xml", "lfs-pointer")]


def test_xml_that_may_not_be_read(write, monkeypatch):
    def denied(path):
        raise PermissionError(13, "Permission denied")

    write(SOUND, "a.xml")
    for module in ("xml.detection", "files"):  # file modes do not stop root
        monkeypatch.setattr(f"scenelint.loader.{module}.open_file", denied)
    assert in_a_folder_and_in_the_hook("a.xml") == [("a.xml", "unreadable-file")]


def test_xml_past_the_limit_of_an_archive(write, monkeypatch):
    monkeypatch.setattr(limits, "INFLATED_BYTES", 10)
    write(zipped({"a.xml": SOUND}), "a.zip")
    assert in_a_folder_and_in_the_hook("a.zip") == [("a.zip/a.xml", "limit-exceeded")]


@pytest.mark.parametrize("size", [0, 3_000_000])
@pytest.mark.parametrize(("right", "wrong"), [(b"<Scene", b"<Scxne"), (b"<!--", b"<!-!")])
def test_xml_with_a_bad_crc(size, right, wrong, write):
    data = zipped({"a.xml": SOUND + f"<!--{' ' * size}-->"}, zipfile.ZIP_STORED)
    write(data.replace(right, wrong), "a.zip")
    assert in_a_folder_and_in_the_hook("a.zip") == [("a.zip/a.xml", "unreadable-file")]


@pytest.mark.parametrize("content", [bytes(500), "<?xml ver", '<?xml version="1.0"?>\n<Sce', "<Scene ver"])
def test_xml_that_a_failed_copy_has_left_without_a_root(content, write):
    write(content, "a.xml")
    assert in_a_folder_and_in_the_hook("a.xml") == [("a.xml", "unreadable-file")]


def test_other_xml_is_still_left_alone(write):
    write("<project/>", "pom.xml"), write("", "empty.xml"), write("<proj", "cut.xml")
    write(zipped({"pom.xml": "<project/>"}), "a.zip")
    assert checked()["files"] == []


@pytest.mark.parametrize("name", ["a.zip", "a.xml", "a.flt", "a.stf"])
def test_a_dangling_link(name):
    need_links()
    os.symlink("nowhere", name)
    assert in_a_folder_and_in_the_hook(name) == [(name, "unreadable-file")]
    assert "a link to nowhere" in checked()["findings"][0]["message"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("second", ["m.flt", "./m.flt"])
def test_two_members_of_one_name(second, write, texture):
    sound = textured("wall.rgb")
    write(zipped([("m.flt", b"junk"), (second, sound)]), "a.zip")
    (finding,) = checked()["findings"]
    assert (finding["rule"], "different members of this name" in finding["message"]) == ("unreadable-file", True)
    write(zipped([("m.flt", sound), ("wall.rgb", b"junk"), ("wall.rgb", texture)]), "a.zip")
    assert found() == [("a.zip/m.flt", "unreadable-texture")]
    write(zipped([("m.flt", sound), (second, sound)]), "a.zip")
    assert found() == []


@pytest.mark.parametrize("name", ["c:m.flt", "c:/m.flt", "12:30 m.flt", "in/a:b/m.flt"])
def test_a_member_with_a_colon_in_its_name(name, write):
    write(zipped({name: textured("gone.rgb")}), "a.zip")
    assert found() == [(f"a.zip/{name}", "missing-texture")]


def test_an_archive_in_an_archive_is_reported_if_it_may_hold_scenes(write):
    inner = {"scenes.zip": zipped({"m.flt": textured()}), "notes.zip": zipped({"a.txt": ""}), "junk.zip": b"junk"}
    write(zipped(inner), "a.zip")
    assert found() == [("a.zip/junk.zip", "limit-exceeded"), ("a.zip/scenes.zip", "limit-exceeded")]


@pytest.fixture
def hidden_by_a_baseline(in_project, write):
    write(scene(element("Polygn")), "invalid.xml"), write(b"junk", "junk.flt")
    write(textured("wall.rgb")[:-30], "cut.flt"), write(textured("gone.rgb"), "read.flt")
    run("check", "--write-baseline", "base.json"), write('baseline = "base.json"', "scenelint.toml")


@pytest.mark.usefixtures("hidden_by_a_baseline")
def test_the_summary_counts_the_files_that_a_baseline_leaves_unchecked():
    report = checked()
    assert report["summary"] == {"files": 4, "errors": 0, "warnings": 0, "notes": 0, "unchecked": 3}
    assert [file["file"] for file in report["files"] if file.get("unchecked")] == ["cut.flt", "invalid.xml", "junk.flt"]
    assert scenelint.check(".").summary.unchecked == 3
    assert "junk.flt: not checked in full" in run("check").stdout
    assert "unchecked" not in checked("--no-baseline")["summary"]  # the findings say it


@pytest.mark.usefixtures("hidden_by_a_baseline")
@pytest.mark.parametrize("format", ["text", "concise", "github", "markdown", "html"])
def test_each_verdict_says_so(format):
    result = run("check", "--format", format)
    assert (result.exit_code, "Not checked in full: 3 files." in result.stdout) == (0, True)


@pytest.mark.usefixtures("hidden_by_a_baseline")
def test_so_do_junit_and_sarif():
    assert run("check", "--format", "junit").stdout.count("<skipped>not checked in full") == 3
    (invocation,) = json.loads(run("check", "--format", "sarif").stdout)["runs"][0]["invocations"]
    notices = [each["message"]["text"] for each in invocation["toolExecutionNotifications"]]
    assert [notice.partition(":")[0] for notice in notices] == ["cut.flt", "invalid.xml", "junk.flt"]


@pytest.mark.usefixtures("hidden_by_a_baseline")
def test_so_do_merged_shards():
    for number in (1, 2):
        run("check", "--shard", f"{number}/2", "--format", "json", "-o", f"{number}.json")
    assert json.loads(run("merge", "1.json", "2.json", "--format", "json").stdout) == checked()


def test_so_does_a_run_whose_rules_are_off(write, monkeypatch):
    monkeypatch.setattr(limits, "EXTERNAL_DEPTH", 0)
    write(referring("a.flt")), write(textured("gone.rgb"), "a.flt"), write(b"junk", "junk.flt")
    assert checked("junk.flt", "--ignore", "unreadable-file")["summary"]["unchecked"] == 1
    assert checked("model.flt", "--select", "mapping", "--no-cache")["summary"]["unchecked"] == 1
