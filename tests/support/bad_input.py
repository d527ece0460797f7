"""Taking any bytes through a loader, every rule, the other commands and a small preview."""

import warnings
from contextlib import suppress

import flt
import scenelint
from PIL import Image
from scenelint.runner.commands.convert import convert
from scenelint.runner.commands.info import describe

from support import QUAD, UVS

KINDS = ("flt", "attr", "stf", "xml")
BETWEEN_FILES = b"<next file>"  # a transmittal is its root file, this, and its content file


def seed_from(path):
    """None for a transmittal's other files."""
    if path.suffix != ".stf":
        return path.read_bytes()
    content = path.with_name("scene_00000.stf")
    is_seed = path.name == "scene.stf" and content.is_file()
    return path.read_bytes() + BETWEEN_FILES + content.read_bytes() if is_seed else None


def prepare(folder):
    for name in ("wall.rgb", "wall.png"):
        Image.new("RGB", (4, 2), "red").save(folder / name)
    db = flt.Database("wall.rgb")
    (folder / "textured.flt").write_bytes(db.file(db.face("p", QUAD, 0, UVS)))


def lay_out(kind, data, folder):
    if kind == "attr":
        (folder / "wall.rgb.attr").write_bytes(data)
        return folder / "textured.flt"
    if kind == "stf":
        data, _, content = data.partition(BETWEEN_FILES)
        (folder / "scene_00000.stf").write_bytes(content)
    (folder / f"scene.{kind}").write_bytes(data)
    return folder / f"scene.{kind}"


def exercise(kind, data, folder):
    """Returns the report of the check. Anything but a LoadError that comes out of here is a bug."""
    path = lay_out(kind, data, folder)
    report = scenelint.check(path, select="all", isolated=True)
    assert report.exit_status < 2
    with suppress(scenelint.LoadError):
        scene = scenelint.load(path, isolated=True)
        describe(scene, path.name, tree=True)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # what could not be drawn
            scenelint.render(scene, size=16, samples=1, highlight=len(data) % 2 == 1, isolated=True)
        if len(data) % 4 == 0 and len(scene.primitives) < 50:  # it is slow
            convert(scene, folder / "converted.xml")
    return report
