"""Helpers for the tests of settings, baselines, reports and the cache."""

import io
import json
import os
import sys
import time
import zipfile
from pathlib import Path

import flt

from support import QUAD, ROOT, UVS, run

SCENELINT = [sys.executable, "-m", "scenelint"]
SCHEMAS = ROOT.parent / "shared" / "schemas"
INHERIT_ALL, OWN_ALL = 0, 0xFF000000
# So that a program started by a test finds this installation's commands.
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def textured(*textures):
    db = flt.Database(*textures)
    return db.file(flt.group("door", db.face("p", QUAD, 0, UVS)))


def unmapped(*groups, padding=0):
    """Each group has one textured face without UVs."""
    db = flt.Database("wall.rgb")
    faulty = [flt.group(name, db.face(f"p{number}", QUAD, 0)) for number, name in enumerate(groups)]
    return db.file(*[flt.group("pad")] * padding, flt.group("site", *faulty))


def referring(*hrefs, textures=(), flags=OWN_ALL):
    return flt.Database(*textures).file(*(flt.external(href, flags) for href in hrefs))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, content)
    return data.getvalue()


def checked(*arguments):
    result = run("check", *arguments, "--format", "json")
    assert result.exit_code in (0, 1), result.output
    return json.loads(result.stdout)


def found(*arguments):
    return [(finding["file"], finding["rule"]) for finding in checked(*arguments)["findings"]]


def settle(folder):
    """Files written a moment ago are never cached, so make them older."""
    past = time.time() - 60.5
    for path in Path(folder).rglob("*"):
        if path.stat().st_mtime > past + 30:
            os.utime(path, (past, past))
