"""Faces that are spelt once and written as both OpenFlight and scene XML."""

import struct
from dataclasses import dataclass

import flt

from support import QUAD, findings
from support import scene_xml as xml

UP, DOWN = (0, 0, 1), (0, 0, -1)
STRIP, FAN, QUAD_STRIP, POLYGON = "triangle-strip", "triangle-fan", "quad-strip", "polygon"
_FLT_APPEARANCES = {
    "red": {"colour": (56, "4B", 255, 0, 0, 255)},
    "two-sided": {"draw": (18, "B", 1)},
    "wireframe": {"draw": (18, "B", 2)},
    "billboard": {"template": (25, "B", 2)},
    "priority": {"priority": (16, "h", 1)},
    "hidden": {"flags": (44, "I", 0x34000000)},
    "terrain": {"flags": (44, "I", 0xB0000000)},
    "lit": {"light_mode": (48, "B", 2)},
    "unlit": {"light_mode": (48, "B", 0)},
}
_XML_APPEARANCES = {
    "two-sided": {"two_sided": "true"},
    "wireframe": {"style": "closed-line"},
    "billboard": {"billboard": "axis"},
    "priority": {"priority": 1},
    "hidden": {"hidden": "true"},
    "terrain": {"roles": "terrain"},
    "lit": {"lit": "true"},
    "unlit": {"lit": "false"},
}


def moved(points, x=0, y=0, z=0, scale=1):
    return [(scale * a + x, scale * b + y, scale * c + z) for a, b, c in points]


def flat(*numbers):
    return [(x, y, 0) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


@dataclass
class Face:
    """With a `shape`, a mesh of one part."""

    points: list = tuple(QUAD)
    appearance: str = ""
    normals: list | None = None
    uvs: list | None = None
    subface: "Face | None" = None
    shape: str | None = None
    name: str = "p"

    def flt(self, db):
        appearance, texture = _FLT_APPEARANCES.get(self.appearance, {}), 0 if self.uvs else -1
        if self.shape:
            return self._flt_mesh(texture, appearance)
        face = db.face(self.name, self.points, texture, self.uvs, normals=self.normals, **appearance)
        return face + (flt.subfaces(self.subface.flt(db)) if self.subface else b"")

    def _flt_mesh(self, texture, appearance):
        count, mask = len(self.points), 0x80000000
        if self.normals:
            mask |= 0x10000000
        if self.uvs:
            mask |= 0x08000000
        pool = struct.pack(">II", count, mask)
        for point, normal, uv in self._corners():
            pool += struct.pack(f">3d{len(normal) + len(uv)}f", *point, *normal, *uv)
        shape = [STRIP, FAN, QUAD_STRIP, POLYGON].index(self.shape) + 1
        part = flt.with_body(86, struct.pack(f">hHI{count}I", shape, 4, count, *range(count)))
        appearance = (_FLT_APPEARANCES["lit"] if self.normals else {}) | appearance
        record = flt.face_record(self.name, texture, mesh=True, **appearance)
        return record + flt.with_body(85, pool) + flt.children(part)

    def _corners(self):
        none = [()] * len(self.points)
        corners = zip(self.points, self.normals or none, self.uvs or none, strict=True)
        return [(point, normal or (), uv or ()) for point, normal, uv in corners]

    def xml(self, **function):
        def numbers(tag, names, values, *content):
            return xml.element(tag, *content, **dict(zip(names, values, strict=True))) if values else ""

        content = [
            numbers("Vertex", "xyz", point, numbers("Normal", "xyz", normal), numbers("TextureCoordinate", "st", uv))
            for point, normal, uv in self._corners()
        ]
        if self.shape:
            content = [xml.element("MeshPart", *content, shape=self.shape)]
        content += [xml.function(**function)] if self.uvs else []
        content += [numbers("Colour", "rgb", (1, 0, 0))] if self.appearance == "red" else []
        content += [self.subface.xml()] if self.subface else []
        appearance = _XML_APPEARANCES.get(self.appearance, {})
        return xml.element("Mesh" if self.shape else "Polygon", *content, name=self.name, **appearance)


def written(write, format, *faces):
    if format == "xml":
        return write(xml.scene(xml.geometry(*(face.xml() for face in faces))), "scene.xml")
    db = flt.Database("wall.rgb")
    return write(db.file(flt.group("g", *(face.flt(db) for face in faces))))


def quality(path, *more):
    """The findings of every rule on polygons and texturing, and of those that may report the same fault."""
    select = ["polygons", "texturing", "damage", "mapping", "vertex-not-in-palette", *more]
    return findings(path, select=select, profile="strict")


def broken(path):
    return sorted(finding.rule for finding in quality(path))
