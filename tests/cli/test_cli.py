import contextlib
import json
import os
import subprocess
import sys

import flt
import pytest
import scenelint
from scenelint.rules import RULES
from support import QUAD, SAMPLES, UVS, findings, run

SCENELINT = [sys.executable, "-m", "scenelint"]


def hangar(faults=2, padding=0, name="p"):
    db = flt.Database("wall.rgb", "wall.png")
    faces = [db.face(f"{name}{n}", QUAD, 0, UVS, layers={1: 1}) for n in range(faults)]
    return db.file(flt.group("hangar", *[flt.group("pad")] * padding, flt.object_("roof", *faces)))


@pytest.fixture(autouse=True)
def _in_the_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_json_report(write):
    data = hangar()
    first, second = data.index(b"p0\0") - 4, data.index(b"p1\0") - 4
    result = run("check", write(data, "hangar.flt"), "--format", "json")
    report = json.loads(result.stdout)
    assert len(report["findings"][0].pop("fingerprint")) == 16
    assert (result.exit_code, result.stderr) == (1, "")
    assert report == {
        "version": 1,
        "summary": {"files": 1, "errors": 1, "warnings": 0, "notes": 0},
        "files": [{"file": "hangar.flt", "format": "openflight"}],
        "findings": [
            {
                "rule": "texture-coordinate-count",
                "severity": "error",
                "file": "hangar.flt",
                "node": "db/hangar/roof/p0",
                "offset": first,
                "length": 80,
                "count": 2,
                "locations": [
                    {"node": "db/hangar/roof/p0", "offset": first, "position": [0.5, 0.5, 0]},
                    {"node": "db/hangar/roof/p1", "offset": second, "position": [0.5, 0.5, 0]},
                ],
                "message": "face has 2 textures but its vertices have 1 UV set; layer 1 (wall.png) has none",
                "help": "map layer 1 onto the face, or remove the layer",
            }
        ],
    }


def test_text_and_concise_reports(write):
    offset = write(hangar(faults=5)).read_bytes().index(b"p0\0") - 4
    text, concise = run("check").stdout, run("check", "--format", "concise").stdout
    assert text.splitlines()[0] == "model.flt"
    assert all(part in text for part in ("at db/hangar/roof/p2 (byte ", "and 2 more", "help: map layer 1"))
    assert concise.startswith(f"model.flt:@{offset}: error[texture-coordinate-count] face has 2 textures")
    assert text.splitlines()[-1] == concise.splitlines()[1] == "Failed: 1 error in 1 file."


def test_the_cap_on_locations_never_changes_the_count(write):
    path = write(hangar(faults=30))
    for flags, listed in (([], 20), (["--max-locations", "0"], 30), (["--max-locations", "1"], 1)):
        (finding,) = json.loads(run("check", path, "--format", "json", *flags).stdout)["findings"]
        assert (finding["count"], len(finding["locations"])) == (30, listed)


def test_a_fingerprint_follows_the_file_and_cause_and_not_the_position(write):
    (before,), (moved,) = findings(write(hangar())), findings(write(hangar(faults=3, padding=4)))
    (other,) = findings(write(hangar(), "other.flt"))
    assert before.offset != moved.offset
    assert before.fingerprint == moved.fingerprint != other.fingerprint


def test_a_folder_gives_scenes_in_any_letter_case_and_nothing_else(write):
    for name in ("a/TANK.FLT", "b.Flt", ".git/x.flt", "a/._TANK.FLT", "notes.txt"):
        write(flt.Database().file(), name)
    write('<Scene version="1"/>', "a/S.XML")
    write("<Scene><Geometry>", "cut.xml")
    for number, text in enumerate(
        ["<project/>", "not XML", "", "<Scene><Camera/></Scene>", '<Scene xmlns="urn:x" version="1"/>']
    ):
        write(text, f"other{number}.xml")
    assert [file.file for file in scenelint.check(".").files] == ["a/S.XML", "a/TANK.FLT", "b.Flt", "cut.xml"]


def test_exit_status(write):
    warned = flt.Database("WALL.rgb")
    assert run("check").stdout == "No scene files found.\n"
    assert run("check", write(warned.file(warned.face("p", QUAD, 0, UVS)))).exit_code == 0
    assert run("check", write(b"junk")).exit_code == run("info", "model.flt").exit_code == 1
    for arguments in (["gone.flt"], ["--format", "yaml"], ["--select", "nothing"], ["-o", "model.flt/report"]):
        assert run("check", *arguments).exit_code == 2


def test_select_and_ignore_take_rules_and_families(write):
    path = write(hangar().replace(b"wall.rgb", b"gone.rgb"))

    def reported(*flags):
        return [
            finding["rule"] for finding in json.loads(run("check", path, "--format", "json", *flags).stdout)["findings"]
        ]

    assert reported("--select", "files") == reported("--ignore", "mapping, anchors") == ["missing-texture"]
    assert reported("--select", "files", "--select", "mapping", "--ignore", "missing-texture") == [
        "texture-coordinate-count"
    ]
    assert 'did you mean "missing-texture"' in run("check", "--ignore", "mising-texture").stderr


def test_a_file_that_was_not_checked_fails_whatever_is_selected(write):
    write(b"junk")
    assert run("check", "--select", "mapping").exit_code == 1
    assert run("check", "--ignore", "unreadable-file").exit_code == 0


def test_output_file(write, tmp_path):
    result = run("check", write(hangar()), "--format", "json", "--output", "out/report.json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert json.loads((tmp_path / "out" / "report.json").read_text())["summary"]["errors"] == 1


def test_a_bug_exits_with_2_and_no_traceback(write, monkeypatch):
    monkeypatch.delenv("SCENELINT_DEBUG")
    monkeypatch.setattr("scenelint.runner.commands.check.find_inputs", lambda paths: 1 / 0)
    result = run("check")
    assert (result.exit_code, "bug in scenelint" in result.stderr) == (2, True)


@pytest.mark.parametrize("command", [["check"], ["check", "--format", "concise"], ["info", "--tree"]])
def test_names_from_a_database_stay_text(command, write, monkeypatch):
    db = flt.Database("wall.rgb")
    path = write(db.file(flt.group("[red]\x1b[2J\n:smile:", db.face("p", QUAD, 0))))
    assert "[red]\\x1b[2J\\n:smile:" in run(*command, path).stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "[red]\\x1b[2J\\n:smile:" in run(*command, path).stdout


def test_rules_and_explain():
    listed = json.loads(run("rules", "--format", "json").stdout)
    assert sorted(rule["name"] for rule in listed) == sorted(RULES)
    assert all(name in run("rules").stdout for name in RULES)
    assert "Linux" in run("explain", "path-case").stdout
    result = run("explain", "pathcase")
    assert (result.exit_code, '"path-case"' in result.stderr) == (2, True)


def test_info_as_text():
    text = run("info", SAMPLES / "airfield" / "airfield.flt", "--tree").stdout
    for part in (
        "revision 1600",
        "textures/tree.rgba (64 x 64, 4 channels)",
        "\n      roof (group, 12 primitives, 24 triangles)",
    ):
        assert part in text


def on_a_terminal(*arguments, **environment):
    pty = pytest.importorskip("pty")
    reader, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "CI": "", "TTY_COMPATIBLE": ""} | environment
    with subprocess.Popen([*SCENELINT, *arguments], stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        output = b""
        with contextlib.suppress(OSError):  # Linux ends a terminal with an error
            while chunk := os.read(reader, 4096):
                output += chunk
    os.close(reader)
    return output.decode()


def test_colour_and_progress_only_on_a_terminal(write):
    write(hangar()), write(hangar(), "second.flt")
    shown = on_a_terminal("check")
    assert "\x1b[1;31merror" in shown
    assert "Checking" in shown
    assert "\x1b" not in on_a_terminal("check", "model.flt", NO_COLOR="1")
    piped = subprocess.run([*SCENELINT, "check"], capture_output=True)
    assert (b"\x1b" in piped.stdout, piped.stderr) == (False, b"")


def test_a_pipe_that_is_closed_or_cannot_encode(write):
    write(hangar(name="é"))
    narrow = subprocess.run([*SCENELINT, "check"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (narrow.returncode, b"roof/\\xe90" in narrow.stdout) == (1, True)
    reader, writer = os.pipe()
    os.close(reader)
    closed = subprocess.run([*SCENELINT, "check"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (closed.returncode, closed.stderr) == (2, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not text")
@pytest.mark.parametrize("format", ["text", "json"])
def test_a_file_name_that_is_not_valid_utf_8(format, write):
    write(hangar(), os.fsdecode(b"caf\xe9.flt"))
    result = run("check", "--format", format)
    assert (result.exit_code, "caf\\udce9.flt" in result.stdout) == (1, True)


def test_help_imports_nothing_heavy():
    code = "import sys, scenelint.cli; scenelint.cli.main(['--help'], standalone_mode=False); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pydantic", "lxml", "rich"}.intersection(modules)
