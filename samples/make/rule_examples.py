"""Checks a faulty model for each rule, and keeps the finding for `explain`: python rule_examples.py OUT.json"""

import contextlib
import io
import json
import sys
import tempfile
import textwrap
from pathlib import Path

import flt
import scenelint
import small_hangar as hangar
from scenelint.reports.console.terminal import write_lines
from scenelint.reports.console.text import finding_lines
from small_hangar import ROOF, Files, beside_roof, image, model, project, with_nodes, with_roof, with_texture

_BY_INDEX = (44, "I", 0x20000000)  # a face's flags, without that of a packed colour
_TOWER = flt.external("tower.flt")


def _damage() -> dict[str, Files]:
    db = flt.Database("roof.rgb")
    roof = hangar.roof(db)
    corners = flt.vertex_list([8, 56, 104, 152])
    chain = {f"part{n}.flt": flt.Database().file(flt.external(f"part{n + 1}.flt")) for n in range(70)}
    return {
        "damaged-record": project(model()[:-60]),
        "file-without-nodes": project(flt.Database("roof.rgb").head()),
        "float-overflow": with_roof(points=[*ROOF[:3], (0, 5, 1e39)]),
        "limit-exceeded": beside_roof(flt.external("part0.flt")) | chain,
        "non-finite-value": with_roof(points=[*ROOF[:3], (0, 5, float("nan"))]),
        "text-mode-transfer": project(model(hangar.panels).replace(b"\r", b"\n")),
        "trailing-data": project(model() + b"exported by a script"),
        "unbalanced-hierarchy": project(model()[:-4]),
        "unreadable-file": project(b""),
        "uv-list-too-long": with_roof(layers={1: 0}, layer_uvs={1: [*hangar.UVS, (0, 0)]}),
        "vertex-not-in-palette": hangar.edited(corners, flt.vertex_list([8, 56, 104, 150])),
        "late-palette": project(model(lambda other: hangar.roof(other) + db.palettes[0], textures=())),
        "misplaced-ancillary": with_nodes(lambda db: hangar.roof(db) + flt.matrix(x=10)),
        "misplaced-annotation": with_nodes(lambda db: hangar.roof(db) + flt.text(31, "heated")),
        "missing-colour-palette": project(with_roof(flags=_BY_INDEX)["hangar.flt"].replace(db.colours, b"")),
        "node-before-push": project(db.head() + flt.group("annex", roof) + flt.children(roof)),
        "split-vertex-palette": project(
            db.head()[:-48] + hangar.material(1, 1, 1) + db.file(roof)[len(db.head()) - 48 :]
        ),
        "too-few-mask-words": hangar.switch(0),
        "unknown-code": with_roof(draw_type=(18, "B", 7)),
        "wrong-vertex-palette-length": hangar.edited(*(flt.record(67, 8, size=(4, "i", n)) for n in (200, 152))),
    }


def _files() -> dict[str, Files]:
    in_folder = {"textures/roof.rgb": image()}
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12800\n".encode()
    glass = flt.record(133, 2068, index=(4, "2i5s", 0, 2, "glass"), programs=(1036, "2i10s", 0, 1, "glass.frag"))
    other_roof = {"tower/tower.flt": model(), "tower/roof.rgb": image(colour="red")}
    return {
        "absolute-path": with_texture("C:/Models/roof.rgb"),
        "backslash-path": with_texture("textures\\roof.rgb") | in_folder,
        "external-cycle": beside_roof(_TOWER) | {"tower.flt": flt.Database().file(flt.external("hangar.flt"))},
        "external-in-other-units": beside_roof(_TOWER) | {"tower.flt": flt.Database(units=4).file()},
        "lfs-pointer": with_roof() | {"roof.rgb": pointer},
        "misplaced-file": with_texture("textures/roof.rgb"),
        "missing-external": beside_roof(flt.external("radar.flt")),
        "missing-external-node": beside_roof(flt.external("tower.flt<cabin>")),
        "missing-shader": with_roof(glass, shader=(78, "h", 0)),
        "missing-texture": with_texture("doors.rgb"),
        "padded-path": with_texture("roof.rgb "),
        "path-case": with_texture("Roof.RGB"),
        "unknown-external-format": beside_roof(flt.external("radar.obj")) | {"radar.obj": b"v 0 0 0\n"},
        "unknown-image-format": with_texture("roof.ktx") | {"roof.ktx": b"\xabKTX 11\xbb\r\n\x1a\n".ljust(200, b"\0")},
        "unreadable-texture": with_roof() | {"roof.rgb": b""},
        "cut-off-image": with_roof() | {"roof.rgb": image()[:5000]},
        "invalid-attr-file": with_roof() | {"roof.rgb.attr": flt.attr(64, 64, wrap=1 << 24)},
        "misnamed-image": with_roof() | {"roof.rgb": image(format="PNG")},
        "oversized-image": with_roof() | {"roof.rgb": image((16384, 2))},
        "image-name-clash": beside_roof(flt.external("tower/tower.flt")) | other_roof,
    }


def _references() -> dict[str, Files]:
    second_entry = flt.record(64, 216, path=(4, "200s", "doors.rgb"))
    lamp = flt.record(128, 412, index=(264, "i", 0), texture=(408, "h", -1))
    one_way = flt.record(128, 412, index=(264, "i", 0), directions=(352, "i", 1), texture=(408, "h", -1))
    return {
        "duplicate-palette-index": with_roof(second_entry) | {"doors.rgb": image()},
        "hierarchy-cycle": beside_roof(flt.definition(1, flt.group("tree", flt.instance(1))) + flt.instance(1)),
        "material-out-of-range": with_roof(hangar.material(200, 200, 210), material=(30, "h", 0)),
        "texture-not-in-palette": with_roof(texture=3),
        "undefined-colour-index": with_roof(texture=-1, flags=_BY_INDEX, indices=(68, "2i", 200_000, -1)),
        "undefined-instance": beside_roof(flt.instance(2)),
        "undefined-light-point-animation": hangar.beacon(0, 2, lamp),
        "undefined-light-point-style": hangar.beacon(2),
        "undefined-light-source": beside_roof(flt.named(101, 64, "lamp", index=(16, "i", 2), on=(24, "I", 1 << 31))),
        "undefined-material": with_roof(material=(30, "h", 2)),
        "undefined-shader": with_roof(shader=(78, "h", 2)),
        "unused-texture": project(model(textures=("roof.rgb", "doors.rgb"))),
        "light-without-direction": hangar.beacon(0, -1, one_way),
    }


def _geometry() -> dict[str, Files]:
    a, b, c, d = ROOF
    return {
        "texture-coordinate-count": with_roof(layers={1: 0}),
        "heavier-coarse-lod": hangar.levels(500, 500, [(x, y, 0) for x, y, _ in ROOF]),
        "inverted-lod-range": with_nodes(lambda db: hangar.level("near", 500, 0, hangar.roof(db))),
        "lod-range-gap": hangar.levels(400, 500),
        "overlapping-lod-ranges": hangar.levels(900, 500),
        "degenerate-dof-frame": hangar.door(x_axis=(0, 2, 0)),
        "dof-outside-limits": hangar.door(yaw=(248, "3d", 0, 90, 120), limited=(376, "I", 0x04000000)),
        "singular-matrix": hangar.moved(1, 1, 0),
        "switch-mask-mismatch": hangar.switch(1, 0b101),
        "coincident-polygon": with_nodes(hangar.two_roofs),
        "mirrored-polygons": hangar.moved(-1, 1, 1),
        "missing-normal": with_roof(light_mode=(48, "B", 2)),
        "reversed-normals": with_roof(normals=[(0, 0, -1)] * 4),
        "self-crossing-polygon": with_roof(points=[a, b, d, c]),
        "subface-off-plane": with_nodes(hangar.sign_above_roof),
        "zero-normal": with_roof(normals=[(0, 0, 1)] * 3 + [(0, 0, 0)]),
        "imprecise-uvs": with_roof(uvs=[(u + 50_000, v) for u, v in hangar.UVS]),
        "uvs-outside-clamped-image": with_roof(uvs=[(8 * u, 5 * v) for u, v in hangar.UVS])
        | {"roof.rgb.attr": flt.attr(64, 64, wrap=1)},
    }


def _budgets_and_standards() -> dict[str, Files]:
    budgets = {
        "too-large-extent": 5,
        "too-many-nodes": 2,
        "too-many-total-triangles": 3,
        "too-many-triangles": 1,
        "too-much-texture-memory": 2,
        "too-much-total-texture-memory": 2,
    }
    large = {"roof.rgb": image((1024, 1024))}
    standards = ["missing-required-node", "nonstandard-image-format", "nonstandard-node-name", "nonstandard-units"]
    projects = {rule: hangar.over_budget(rule, most, _TOWER) | large for rule, most in budgets.items()}
    return projects | dict.fromkeys([*standards, "too-few-lods"], hangar.off_standard())


def _example(rule: str, files: Files) -> str:
    """The rule's first finding, as the text report has it."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, content in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content)
        report = scenelint.check(next(iter(files)), max_locations=1)
        findings = [finding for finding in report.findings if finding.rule == rule]
        if not findings:
            raise ValueError(f"the model for {rule} gives {[finding.rule for finding in report.findings]}")
        _file, *lines = finding_lines(report.model_copy(update={"findings": findings[:1]}))
    write_lines(lines[: lines.index([])], text := io.StringIO())
    return textwrap.dedent(text.getvalue()).strip()


def faulty_projects() -> dict[str, Files]:
    return _damage() | _files() | _references() | _geometry() | _budgets_and_standards()


def examples() -> dict[str, str]:
    return {rule: _example(rule, files) for rule, files in sorted(faulty_projects().items())}


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(examples(), indent=1) + "\n", encoding="utf-8")
