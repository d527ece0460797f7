"""Inputs past a limit, and runs that are cut short. Each runs in a process with caps on its memory and CPU time."""

import json
import os
import signal
import struct
import subprocess
import sys
import time
import zipfile
import zlib

import flt
import pytest
from scenelint.reports import FORMATS
from scenelint.rules import RULES
from scenelint.schema import limits
from support import QUAD, SAMPLES, run
from support.projects import SCENELINT, checked, referring, textured
from support.scene_xml import element, geometry, scene, triangle

pytestmark = [
    pytest.mark.usefixtures("in_project"),
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits and signals"),
]


def capped(*arguments, file_bytes=2**30):
    def cap():
        import resource

        for kind, most in (
            (resource.RLIMIT_DATA, 2**30),
            (resource.RLIMIT_CPU, 30),
            (resource.RLIMIT_FSIZE, file_bytes),
        ):
            resource.setrlimit(kind, (most, most))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [*SCENELINT, *map(str, arguments)]
    return subprocess.run(command, preexec_fn=cap, env=environment, capture_output=True, text=True, timeout=300)


def sparse(write, name, size):
    os.truncate(path := write(b"\0\1", name), size + 1)
    return "check", path


def deep_xml(write):
    return "check", write(scene("<Geometry>" * 300, "</Geometry>" * 300), "deep.xml")


def deep_externals(write):
    for level in range(limits.EXTERNAL_DEPTH + 2):
        top = write(referring(*[f"{level - 1}.flt"][:level]), f"{level}.flt")
    return "check", top


def doubling_inheritance(write):
    def level(number):
        return geometry(geometry(element("TextureCoordinateTable"), element("Use", ref=number + 1)) * 2, id=number)

    library = element("NodeLibrary", *map(level, range(40)), geometry(id=40))
    return "check", write(scene(library, element("Use", ref=0)), "doubling.xml")


def doubling_instances(write):
    db = flt.Database()
    levels = [flt.definition(number + 1, flt.instance(number) * 2) for number in range(40)]
    return "preview", write(db.file(flt.definition(0, db.face("p", QUAD)), *levels, flt.instance(40))), "-o", "a.png"


def huge_image(write):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0))
    write(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(999))) + chunk(b"IEND"), "huge.png")
    return "preview", write(textured("huge.png")), "-o", "a.png"


def huge_member(write):
    path = write(b"", "a.zip")
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped,
        zipped.open("m.flt", "w") as member,
    ):
        for _ in range(limits.INFLATED_BYTES // 2**24 + 1):
            member.write(bytes(2**24))
    return "check", path


PAST_A_LIMIT = [
    lambda write: sparse(write, "huge.flt", limits.OPENFLIGHT_BYTES),
    lambda write: sparse(write, "huge.xml", limits.XML_BYTES),
    lambda write: sparse(write, "huge.stf", limits.STF_BYTES),
    *(deep_xml, deep_externals, doubling_inheritance, doubling_instances, huge_image, huge_member),
]


@pytest.mark.parametrize("make", PAST_A_LIMIT)
def test_past_a_limit(make, write):
    result = capped(*make(write))
    assert (result.returncode, (result.stdout + result.stderr).count("error[limit-exceeded]")) == (1, 1), result


def test_info_gives_up_the_box_of_too_many_orientations(write):
    turned = [
        geometry(element("Transform", element("Rotate", axis=axis, degrees=0.37), copies=400), "{}") for axis in "xy"
    ]
    leaves = geometry(element("Transform", element("Scale", x=2)), triangle(0)) * 2000
    facts = json.loads(
        capped("info", write(scene(turned[0].format(turned[1].format(leaves))), "a.xml"), "--format", "json").stdout
    )
    assert (facts["triangles"], facts["min"]) == (401 * 401 * 2000, None)


def test_what_is_not_a_regular_file_is_never_opened(write, tmp_path):
    for name in ("pipe.rgb", "pipe.flt", "pipe.xml", "pipe.stf", "pipe.zip", "wall.rgb.attr", "scenelint.toml"):
        os.mkfifo(name)
    (tmp_path / "folder.rgb").mkdir()
    os.symlink("loop.rgb", "loop.rgb"), os.symlink("loop.flt", "loop.flt"), os.symlink(".", "again")
    for number, href in enumerate(["pipe.rgb", "/dev/zero", "folder.rgb", "loop.rgb", "pipe.zip/a.rgb", "wall.rgb"]):
        write(textured(href), f"{number}.flt")
    write(referring("pipe.flt", "/dev/zero", "loop.flt", "again/again/top.flt"), "top.flt")
    lines = capped("check", "--format", "concise").stdout.splitlines()
    assert sorted(line.split()[1] for line in lines[:-1]) == [
        "error[external-cycle]",
        *["error[missing-external]"] * 3,
        *["error[missing-texture]"] * 5,
        *["error[unreadable-file]"] * 3,
        "warning[invalid-attr-file]",
    ]


@pytest.mark.parametrize("command", ["convert old.xml", "preview old.png", "check old.txt"])
def test_a_full_disk_leaves_the_old_output(command, write, tmp_path):
    verb, name = command.split()
    write("old", name)
    result = capped(verb, SAMPLES / "broken" / "hangar-lost-uvs.flt", "-o", name, file_bytes=100)
    assert (result.returncode, f"cannot write {name}" in result.stderr) == (2, True), result
    assert ((tmp_path / name).read_text(), list(tmp_path.rglob("*.tmp"))) == ("old", [])


STALLED = """
import multiprocessing, os, time, scenelint.cli, scenelint.runner.commands.convert as convert
from scenelint.loader.loading import Loader

def stall(*_):
    open(f"started{{os.getpid()}}", "w").close()
    time.sleep(600)

multiprocessing.set_start_method("fork")
{stalled} = stall
scenelint.cli.main()
"""


@pytest.mark.parametrize(
    ("command", "send", "number", "status"),
    [
        ("check --jobs 2", os.killpg, signal.SIGINT, 130),
        ("check --jobs 2", os.kill, signal.SIGTERM, 143),
        ("check --jobs 2", os.kill, 9, -9),
        ("convert 0.flt", os.killpg, signal.SIGINT, 130),
        ("convert 0.flt", os.kill, signal.SIGTERM, 143),
    ]
    if sys.platform == "linux"
    else [],
)
def test_an_interrupted_run_leaves_no_worker_and_no_output(command, send, number, status, write, tmp_path):
    for name in range(50):
        write(textured("wall.rgb"), f"{name}.flt")
    code = STALLED.format(stalled="Loader.stages_of" if "check" in command else "convert.write_scene")
    with subprocess.Popen(
        [sys.executable, "-c", code, *command.split(), "-o", "out.xml"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        while process.poll() is None and len(list(tmp_path.glob("started*"))) < 1 + ("check" in command):
            time.sleep(0.05)
        send(process.pid, number)
        errors = process.communicate(timeout=60)[1]  # the pipe closes only when every worker has ended
    assert (process.returncode, errors, list(tmp_path.glob("*out.xml*"))) == (status, b"", [])


def test_a_bug_in_one_rule_leaves_the_other_rules_and_files(write, monkeypatch):
    monkeypatch.delenv("SCENELINT_DEBUG")
    monkeypatch.setitem(vars(RULES["path-case"]), "check", lambda subject: 1 / 0)
    write(textured("gone.rgb")), write('ignore = ["path-case"]', "sub/scenelint.toml"), write(b"junk", "sub/b.flt")
    result = run("check", "--format", "concise", "--max-pictures", 0, *(f"--report={x}:out/{x}" for x in FORMATS))
    assert result.exit_code == 2
    assert all(part in result.stdout for part in ("internal-error", "rule path-case", "missing-texture", "sub/b.flt"))
    assert checked("sub")["summary"]["errors"] == 1
