"""Square tiles of ground, and masters that place them."""

import math
import struct
from dataclasses import dataclass, field

import flt


@dataclass
class Tile:
    """Lengths are in metres. `lift` and `hole` name a corner by where it is from the tile's own."""

    side: int = 40
    cell: int = 10
    x: float = 0
    slope: float = 0  # towards the north
    lift: dict = field(default_factory=dict)
    hole: tuple | None = None
    skirt: float = 0
    flare: float = 0  # how far the skirt's foot stands out to the east and west
    y_up: bool = False
    is_marked: bool = False  # as terrain
    lod: tuple | None = None
    in_feet: bool = False
    latitude: float | None = None  # in geocentric coordinates, on the prime meridian
    extra: bytes = b""
    name: str = "ground"

    def file(self):
        db = flt.Database(units=4 if self.in_feet else 0)
        return db.file(self.part(db))

    def part(self, db):
        steps, cell, side = range(0, self.side, self.cell), self.cell, self.side
        faces, flags = [], (44, "I", 0xB0000000 if self.is_marked else 0x30000000)
        for x, y in ((x, y) for x in steps for y in steps if (x, y) != self.hole):
            corners = [(x, y), (x + cell, y), (x + cell, y + cell), (x, y + cell)]
            faces.append(db.face(f"p{x}_{y}", [self._point(*corner) for corner in corners], flags=flags))
        rim = [((x, y), (x, y + cell)) for x in (0, side) for y in steps]
        rim += [((x, y), (x + cell, y)) for y in (0, side) for x in steps]
        for start, end in rim if self.skirt else ():
            top, bottom = [self._point(*start), self._point(*end)], self._point(*start, self.skirt)
            faces += [db.face("s", [*top, bottom]), db.face("s", [top[1], self._point(*end, self.skirt), bottom])]
        group = flt.group(self.name, *faces, extra=self.extra)
        return level(self.lod, group) if self.lod else group

    def _point(self, x, y, down=0):
        out = self.flare * (2 * x / self.side - 1) if down else 0
        point = self.x + x + out, y, self.slope * y + self.lift.get((x, y), 0) - down
        if self.y_up:
            point = point[0], point[2], -point[1]
        if self.latitude is not None:
            east, north, radius = point[0], point[1], 6.37e6 + point[2]
            cosine, sine = math.cos(math.radians(self.latitude)), math.sin(math.radians(self.latitude))
            point = radius * cosine - north * sine, east, radius * sine + north * cosine
        return [value / 0.3048 for value in point] if self.in_feet else point


def master(*parts, units=0):
    return flt.Database(units=units).file(*parts)


def placed(name, matrix=b"", node=None):
    return flt.external(f"{name}.flt<{node}>" if node else f"{name}.flt") + matrix


def turned(degrees, x=0, y=0):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return flt.record(49, 68, rows=(4, "16f", cosine, sine, 0, 0, -sine, cosine, 0, 0, 0, 0, 1, 0, x, y, 0, 1))


def upright(x=0, y=0, z=0):
    """It turns y to z."""
    return flt.record(49, 68, rows=(4, "16f", 1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, x, y, z, 1))


def level(lod, *parts):
    """`lod` is the near and far distances, and perhaps a significant size."""
    near, far, size = (*lod, 0)[:3]
    return flt.named(73, 80, "level", range=(16, "2d", far, near), size=(72, "d", size)) + flt.children(*parts)


def switch(*parts):
    """It has a mask for each child."""
    masks = struct.pack(f">{len(parts)}I", *(1 << number for number in range(len(parts))))
    head = struct.pack(">8s4x3i", b"switch", 0, len(parts), 1)
    return flt.with_body(96, head + masks) + flt.children(*parts)
