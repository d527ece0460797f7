"""Random scenes with planted faults. Each is also written without them, and the fixes must arrive at those bytes."""

import random
import struct

import flt
import pytest
import scenelint
from scenelint.rules import RULES
from support import QUAD, UVS
from support.polygons import DOWN, UP, moved

pytestmark = pytest.mark.usefixtures("in_project")
SEEDS = range(10)
# The wrong path and the right one.
PATHS = {
    "absolute-path": ("C:/art/beside{}", "beside{}"),
    "backslash-path": ("parts\\below{}", "parts/below{}"),
    "path-case": ("PARTS/Below{}", "parts/below{}"),
    "padded-path": (" parts/below{} ", "parts/below{}"),
    "misplaced-file": ("old/beside{}", "beside{}"),
}
BAD_NORMALS = {"zero-normal": (0, 0, 0), "reversed-normals": DOWN, "unscaled-normal": (0, 0, 0.5)}
FACE_FAULTS = ("flipped-polygon", "repeated-vertex", "uv-list-too-long", "duplicate-polygon", "zero-area-polygon")
EMPTY_GROUP = flt.group("gone")


class RandomScene:
    """The same seed gives the same scene and the same choice of faults. Only those of some safeties are written."""

    def __init__(self, seed, *safeties):
        self._random, self._safeties, self.planted = random.Random(seed), safeties, set()
        self._db, self._cells = flt.Database(), 0
        self._has_vendor_data = self._chance(0.5)
        self.attr = self._attr()
        self.model = self._model()

    def _chance(self, probability):
        return self._random.random() < probability

    def _plants(self, rule, probability=1):
        if not self._chance(probability) or RULES[rule].fix not in self._safeties:
            return False
        self.planted.add(rule)
        return True

    def _attr(self):
        data = bytearray(flt.attr(4, 2))
        data[1024:1040] = self._random.randbytes(16)
        rule = self._random.choice(["invalid-attr-file", "attr-size-mismatch"])
        if self._plants(rule, 0.6):
            at = 28 if rule == "invalid-attr-file" else 4
            data[at : at + 4] = data[at : at + 4][::-1]
        return bytes(data)

    def _path(self, ending):
        rule = self._random.choice(list(PATHS))
        wrong, right = PATHS[rule]
        return (wrong if self._plants(rule, 0.7) else right).format(ending)

    def _model(self):
        db = self._db
        paths = [self._path(".rgb"), "tex/only.png"]
        if self._plants("missing-texture", 0.3):
            paths[1] = "lost/only.png"
        entries = [flt.record(64, 216, path=(4, "200s", path), index=(204, "i", 2 * n)) for n, path in enumerate(paths)]
        if not self._has_vendor_data and self._plants("unused-texture", 0.6):
            db.palettes.append(flt.record(64, 216, path=(4, "200s", "spare.rgb"), index=(204, "i", 1)))
        db.palettes.append(entries[0])
        nodes = [self._node(depth=2) for _ in range(self._random.randint(1, 3))]
        nodes += [flt.external(self._path(".flt<door>")), self._object()]
        head = bytearray(db.head())
        if self._plants("wrong-vertex-palette-length", 0.3):
            struct.pack_into(">i", head, len(db.header + db.colours + b"".join(db.palettes)) + 4, 8)
        if self._plants("late-palette", 0.3):
            nodes[0] += entries.pop()
        data = bytes(head) + b"".join(entries[1:]) + flt.children(*nodes)
        rule = self._random.choice(["unbalanced-hierarchy", "trailing-data"])
        pops, tail = self._random.randint(1, 2), self._random.choice([b"exported by a tool", EMPTY_GROUP])
        if self._plants(rule, 0.6):
            return data + tail if rule == "trailing-data" else data[: -4 * pops]
        return data

    def _node(self, depth):
        kind = self._random.choice(["group", "moved", "switch", "boxed"] if depth else ["boxed"])
        if kind == "boxed":
            first = self._cells
            below = self._object()
            far = 50 if self._plants("stale-bounding-volume", 0.4) else 0
            box = flt.record(74, 56, corners=(8, "6d", 0, 3 * first, far, 4, 3 * self._cells - 2, far))
            return flt.group("boxed", below, extra=box)
        children = [self._node(depth - 1) for _ in range(self._random.randint(1, 2))]
        if kind != "switch":
            matrix = flt.matrix(z=self._cells) if kind == "moved" else b""
            return flt.group("a long name", *children, extra=matrix + self._ancillaries())
        empty = flt.face_record("gone") + flt.children(flt.vertex_list([8, 8, 8]))
        children.insert(0, empty if self._plants("zero-area-polygon", 0.5) else EMPTY_GROUP)
        return flt.named(96, 32, "sw", masks=(16, "3iI", 0, 1, 1, 2 ** len(children) - 1)) + flt.children(*children)

    def _ancillaries(self):
        junk = self._random.randbytes(self._random.randint(0, 9))
        choices = [b"", flt.with_body(31, b"odd"), flt.with_body(31, b"in two") + flt.with_body(23, b" parts\0")]
        if self._has_vendor_data:
            push, pop = (flt.record(opcode, 24, vertex=(22, "h", -1)) for opcode in (21, 22))
            choices += [flt.with_body(200, junk), push + flt.with_body(100, junk) + pop]
        return self._random.choice(choices)

    def _object(self):
        """Rows of four squares. One in each row may have a fault."""
        faces = []
        for _ in range(self._random.randint(1, 2)):
            y, faulty = 3 * self._cells, self._random.randint(1, 2)
            self._cells += 1
            rule = self._random.choice([*FACE_FAULTS, *BAD_NORMALS])
            faces += [self._face(x, y, rule if x == faulty and self._plants(rule, 0.7) else None) for x in range(4)]
        return flt.object_("o", *faces)

    def _face(self, x, y, rule):
        uvs, normal = [(x + 2 * u, v) for u, v in UVS], BAD_NORMALS.get(rule, UP)  # so that no vertex is shared
        offsets = [self._db.vertex(*corner, normal) for corner in zip(moved(QUAD, x, y), uvs, strict=True)]
        head = flt.face_record(f"p{x}", light_mode=(48, "B", 2), texture=0) + flt.multitexture({1: 2})
        head += self._ancillaries()

        def face(*corners, surplus=()):
            uv_list = flt.uv_list({1: [*(UVS[corner] for corner in corners), *surplus]})
            return head + flt.children(flt.vertex_list([offsets[corner] for corner in corners]), uv_list)

        sound = face(0, 1, 2, 3)
        return {
            "flipped-polygon": face(3, 2, 1, 0),
            "repeated-vertex": face(0, 1, 1, 2, 3, 0),
            "uv-list-too-long": face(0, 1, 2, 3, surplus=UVS[:2]),
            "duplicate-polygon": sound + face(2, 3, 0, 1),
            "zero-area-polygon": face(0, 2, 2) + sound,
        }.get(rule, sound)


@pytest.mark.parametrize("seed", SEEDS)
def test_planted_faults_go_and_no_other_byte_moves(seed, write, texture, tmp_path):
    door = flt.Database()
    for stem in ("beside", "parts/below"):
        write(door.file(flt.group("door", door.face("p", QUAD))), f"{stem}.flt")
        write(texture, f"{stem}.rgb")
    write((tmp_path / "wall.png").read_bytes(), "tex/only.png")
    scene = RandomScene(seed, "safe", "unsafe")
    model, attr = write(scene.model), write(scene.attr, "tex/only.png.attr")

    for unsafe, left in ((False, ["unsafe"]), (True, [])):
        options = {"unsafe": unsafe, "backup": False, "profile": "strict"}
        report, expected = scenelint.fix([model], **options), RandomScene(seed, *left)
        assert model.read_bytes() == expected.model
        is_attr_found = "missing-texture" not in expected.planted
        assert attr.read_bytes() == (expected.attr if is_attr_found else scene.attr)
        assert {RULES[finding.rule].fix for finding in report.findings} <= {None, *left}
        written = model.stat().st_mtime_ns, attr.stat().st_mtime_ns
        assert not scenelint.fix([model], **options).fixes
        assert (model.stat().st_mtime_ns, attr.stat().st_mtime_ns) == written


def test_the_seeds_plant_every_fault_that_has_a_fix():
    planted = set().union(*(RandomScene(seed, "safe", "unsafe").planted for seed in SEEDS))
    assert planted == {name for name, rule in RULES.items() if rule.fix}
