"""Taking any bytes through each command, and what must hold of the results. Whatever is raised here is a bug."""

import io
import json
import re
import warnings
from contextlib import suppress

import flt
import numpy as np
import scenelint
from PIL import Image
from scenelint.loader.resolve.storage import overlaid
from scenelint.loader.scan import scan_file
from scenelint.raster.options import Options
from scenelint.rules.engine.engine import FileEngine
from scenelint.runner.commands.convert import convert
from scenelint.runner.commands.info import describe
from scenelint.runner.commands.textconv import text_form
from scenelint.runner.execute.externals import rule_context
from scenelint.runner.project.policy import loader_for, policy_for
from scenelint.runner.project.project import Flags, Project
from scenelint.schema import limits
from scenelint.writers.gltf.model import Model
from scenelint.writers.gltf.writer import write_model

from support import QUAD, UVS

FILES = {"flt": "scene.flt", "image": "wall.rgb", "attr": "wall.rgb.attr", "stf": "scene.stf", "xml": "scene.xml"}
COMMANDS = ("check", "info", "preview", "xml", "gltf", "diff", "fix")
WHOLE = "read to its end, with something to draw"
BETWEEN_FILES = b"<next file>"  # a transmittal is its root file, this, and its content file
_COMPONENTS = {5123: "<u2", 5125: "<u4", 5126: "<f4"}
_PARTICULARS = re.compile(r'"[^"]*"|\S*[\d./\\]\S*')


def seed_from(path):
    """Empty for a transmittal's other files."""
    if path.suffix != ".stf":
        return path.read_bytes()
    content = path.with_name(f"{path.stem}_00000.stf")
    root = path.read_bytes().replace(content.name.encode(), b"scene_00000.stf".ljust(len(content.name), b"\0"))
    return root + BETWEEN_FILES + content.read_bytes() if content.is_file() else b""


class Folder:
    """It has the textures and externals that the seeds name, and a place for one input."""

    def __init__(self, kind, path):
        self.kind, self.path = kind, path
        self.scene = path / FILES["flt" if kind in ("image", "attr") else kind]
        path.mkdir(parents=True, exist_ok=True)
        for name in ("wall.rgb", "wall.png", "roof.rgb", "a.rgb"):
            Image.new("RGB", (4, 2), "red").save(path / name)
        db = flt.Database("wall.rgb")
        for name in ("scene.flt", "tower.flt", "part.flt"):
            (path / name).write_bytes(db.file(db.face("p", QUAD, 0, UVS)))
        self.write(b"")

    def files(self, data):
        if self.kind != "stf":
            return {self.path / FILES[self.kind]: data}
        root, _, content = data.partition(BETWEEN_FILES)
        return {self.scene: root, self.path / "scene_00000.stf": content}

    def write(self, data):
        for path, content in self.files(data).items():
            path.write_bytes(content)
        return self.scene


class Trials:
    """`read` is quick. The commands work on real files."""

    def __init__(self, kind, folder):
        self.kind = kind
        self._empty, self._new, self._old = (Folder(kind, folder / name) for name in ("empty", "new", "old"))
        self._project = Project([self._empty.scene], Flags(isolated=True))
        self._policy = policy_for(self._project, str(self._empty.scene))
        self.forget_files()

    def forget_files(self):
        self._loader = loader_for(self._project)

    def read(self, data):
        """Scans and loads it in memory, and runs the default rules. It yields between the steps, as `in_turn` needs.

        Returns whether it loaded, and what was seen: the kinds of record, and the messages without their particulars.
        """
        if self.kind in ("image", "attr"):
            self.forget_files()
        loader, path = self._loader, self._empty.scene
        with overlaid({str(path): content for path, content in self._empty.files(data).items()}):
            scan_file(path)
            yield
            try:
                scene = yield from loader.stages_of(loader.context_alone(path))
            except scenelint.LoadError as error:
                return False, _kinds_of(error.faults)
            findings = yield from FileEngine(self._policy, scene.source.format, 20).stages_of(rule_context(scene, {}))
            seen = _kinds_of(findings) | set(scene.source.records)
            if scene.source.complete and len(scene.primitives):
                seen.add(WHOLE)
            if self.kind in ("image", "stf"):
                seen |= {_decoded(image) for image in scene.images.values() if image.pixels}
            return True, seen

    def run(self, command, data, original):
        """Says whether the command had anything to work on."""
        return bool(self.diff(data, original) if command == "diff" else getattr(self, command)(data))

    def check(self, data):
        report = scenelint.check(self._new.write(data), select="all", isolated=True)
        assert report.exit_status < 2
        assert report.summary.files >= 1
        json.loads(report.model_dump_json())
        return report

    def info(self, data):
        scene = self._load(data)
        text_form(self._new.path / FILES[self.kind]).encode()
        with suppress(scenelint.LoadError):  # it may be past a limit
            return scene and describe(scene, "scene", tree=True)

    def preview(self, data):
        with suppress(scenelint.LoadError), warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # what could not be drawn
            return scenelint.render(
                self._new.write(data), size=16, samples=1, highlight=len(data) % 3 == 0, isolated=True
            )

    def xml(self, data):
        if scene := self._load(data):
            convert(scene, self._new.path / "converted.xml")
            return scenelint.load(self._new.path / "converted.xml", isolated=True)

    def gltf(self, data):
        with suppress(scenelint.LoadError):
            scene = scenelint.load(self._new.write(data), isolated=True)
            write_model(Model(scene, Options(), all_states=len(data) % 3 == 0), out := io.BytesIO())
            return _checked_gltf(out.getvalue()).get("meshes")

    def diff(self, data, original):
        scene = self._load(data)
        copy = _saved_later(data) if self.kind == "flt" else data
        same = scenelint.diff(self._old.write(copy), self._new.scene, isolated=True)
        assert not same.changes, "it differs from itself"
        assert same.trouble or (scene and scene.source.complete), "damage is no trouble"
        other = scenelint.diff(self._old.write(original), self._new.scene, isolated=True)
        json.loads(other.model_dump_json())
        return not other.trouble

    def fix(self, data):
        def fixed():
            return scenelint.fix(self._new.scene, unsafe=True, backup=False, profile="strict", isolated=True).fixes

        before, files = self._load(data), self._new.files(data)
        if not fixed():
            assert all(path.read_bytes() == content for path, content in files.items()), "it changed without a fix"
            return False
        after = scenelint.load(self._new.scene, isolated=True)
        assert after.source.complete or not (before and before.source.complete), "the fix damaged it"
        assert not fixed(), "a second fix is not idle"
        return True

    def _load(self, data):
        with suppress(scenelint.LoadError):
            return scenelint.load(self._new.write(data), isolated=True)


def _kinds_of(faults):
    return {(each.rule, _PARTICULARS.sub("", each.message)[:60]) for each in faults}


def _decoded(image):
    """An image that passes must give the pixels that its header promises."""
    header = image.header
    problem = image.pixels.verify() if image.file else None
    if header.width * header.height > limits.DECODED_PIXELS or (problem and problem.kind == "unchecked"):
        return header.format, "unchecked"
    try:
        pixels = image.pixels.read()
    except OSError as error:
        assert problem or not image.file, "it passes, and cannot be read"
        return header.format, _PARTICULARS.sub("", str(error))
    assert (pixels.shape, pixels.dtype) == ((header.height, header.width, header.channels), np.uint8)
    return header.format, header.channels, problem and _PARTICULARS.sub("", problem.reason)


def _checked_gltf(data):
    size = int.from_bytes(data[12:16], "little")
    assert int.from_bytes(data[8:12], "little") == len(data)
    document, binary = json.loads(data[20 : 20 + size]), data[28 + size :]
    json.dumps(document, allow_nan=False)
    arrays = []
    for accessor in document.get("accessors", ()):
        view = document["bufferViews"][accessor["bufferView"]]
        assert view["byteOffset"] + view["byteLength"] <= document["buffers"][0]["byteLength"] <= len(binary)
        stored = binary[view["byteOffset"] :][: view["byteLength"]]
        arrays.append(np.frombuffer(stored, _COMPONENTS[accessor["componentType"]]).reshape(accessor["count"], -1))
        assert np.isfinite(arrays[-1]).all(), "an accessor is not finite"
    for primitive in (each for mesh in document.get("meshes", ()) for each in mesh["primitives"]):
        attributes = {name: arrays[number] for name, number in primitive["attributes"].items()}
        (count,) = {len(values) for values in attributes.values()}
        assert "indices" not in primitive or arrays[primitive["indices"]].max() < count
        assert np.allclose(np.linalg.norm(attributes.get("NORMAL", [[1]]), axis=1), 1, atol=1e-3)
        assert np.all(np.abs(attributes.get("COLOR_0", 0) - 0.5) <= 0.5), "a colour is out of range"
    return document


def _saved_later(data):
    """With another date, since files with the same bytes are not compared."""
    has_date = data[:2] == b"\0\1" and min(len(data), int.from_bytes(data[2:4])) > 52
    return data[:20] + b"later" + data[25:] if has_date else data
