"""The OpenFlight samples: an airfield, and the control tower that it refers to."""

import math
from collections.abc import Sequence
from itertools import pairwise

import flt
import numpy as np
from flt import Point

TEXTURES = ("grass.rgb", "runway.rgb", "concrete.rgb", "corrugated.rgb", "soot.rgb", "doors.rgb", "tree.rgba")
_GRASS, _RUNWAY, _CONCRETE, _CORRUGATED, _SOOT, _DOORS, _TREE = range(len(TEXTURES))
_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_UP = [(0, 0, 1)] * 4


def _unit(vector: Point) -> Point:
    return (np.array(vector) / np.linalg.norm(vector)).round(6).tolist()


def _flat_normals(points: Sequence[Point]) -> list[Point]:
    first, second, third = np.array(points[:3])
    return [_unit(np.cross(second - first, third - first))] * len(points)


def _height(x: float, y: float) -> float:
    """Level around the runway and the apron, and rolling beyond."""
    beyond = math.hypot(max(abs(x) - 160, 0), max(y - 100, -40 - y, 0))
    return round(min(beyond / 50, 1) ** 2 * (11 + 7 * math.sin(x / 37) + 4 * math.cos(y / 23 + x / 61)), 2)


def _terrain(db: flt.Database) -> bytes:
    faces = []
    for left in range(-200, 200, 20):
        for bottom in range(-100, 160, 20):
            corners = [(left + 20 * u, bottom + 20 * v) for u, v in _SQUARE]
            for half in (corners[:3], [corners[0], *corners[2:]]):
                slopes = [
                    (_height(x - 5, y) - _height(x + 5, y), _height(x, y - 5) - _height(x, y + 5)) for x, y in half
                ]
                points, uvs = [(x, y, _height(x, y)) for x, y in half], [(x / 160, y / 160) for x, y in half]
                normals = [_unit((*slope, 10)) for slope in slopes]
                faces.append(db.face(f"t{len(faces)}", points, _GRASS, uvs, normals=normals))
    return flt.object_("terrain", *faces)


def _slab(left: float, bottom: float, width: float, depth: float) -> list[Point]:
    return [(left + width * u, bottom + depth * v, 0.25) for u, v in _SQUARE]


def _runway(db: flt.Database) -> bytes:
    faces = []
    for section in range(10):
        first, last = {0: (0, 0.5), 9: (0.5, 0)}.get(section, (0.5, 1))
        uvs = [(first + (last - first) * u, v) for u, v in _SQUARE]
        faces.append(db.face(f"r{section}", _slab(-150 + 30 * section, -15, 30, 30), _RUNWAY, uvs, normals=_UP))
    return flt.object_("runway", *faces)


def _apron(db: flt.Database) -> bytes:
    slabs = {"apron": _slab(-70, 35, 130, 60), "west": _slab(-60, 15, 20, 20), "east": _slab(30, 15, 20, 20)}
    faces = [
        db.face(name, points, _CONCRETE, [(x / 10, y / 10) for x, y, _ in points], normals=_UP)
        for name, points in slabs.items()
    ]
    return flt.object_("paving", *faces)


def _edge_lights(db: flt.Database) -> bytes:
    pair = flt.vertex_list([db.vertex((-150, y, 0.6)) for y in (-17, 17)])
    light = flt.named(111, 156, "edge", intensity=(24, "f", 1), pixels=(56, "3f", 2, 6, 0.5))
    return flt.group("lights", light + flt.matrix(x=20) + flt.replicate(15) + flt.children(pair))


def hangar(db: flt.Database, lose_soot_uvs: bool = False) -> bytes:
    """An arched roof with two layers: corrugated iron that repeats, under soot that covers it once."""
    angles = [math.pi * step / 12 for step in range(13)]
    arch = [(round(20 * math.cos(angle), 3), round(14 * math.sin(angle), 3)) for angle in angles]
    roof = []
    for step, ((x0, z0), (x1, z1)) in enumerate(pairwise(arch)):
        points = [(x0, 0, z0), (x0, 30, z0), (x1, 30, z1), (x1, 0, z1)]
        normals = [_unit((x / 20**2, 0, z / 14**2)) for x, _, z in points]
        iron, soot = [(3 * u, step + v) for u, v in _SQUARE], [(u, (step + v) / 12) for u, v in _SQUARE]
        layer_uvs = None if lose_soot_uvs and step in (3, 4) else {1: soot}
        roof.append(
            db.face(f"p{step}", points, _CORRUGATED, iron, normals=normals, layers={1: _SOOT}, layer_uvs=layer_uvs)
        )

    def end_wall(name: str, y: float, outline: list[tuple[float, float]]) -> bytes:
        points = [(x, y, z) for x, z in outline]
        return db.face(name, points, _CORRUGATED, [(x / 10, z / 10) for x, z in outline], normals=_flat_normals(points))

    opening = [(-13 + 26 * u, 0, 9 * v) for u, v in _SQUARE]
    doors = db.face("doors", opening, _DOORS, [(2 * u, v) for u, v in _SQUARE], normals=_flat_normals(opening))
    walls = flt.object_("walls", end_wall("front", 0, arch) + flt.subfaces(doors), end_wall("back", 30, arch[::-1]))
    return flt.group("hangar", flt.object_("roof", *roof), walls, extra=flt.matrix(-35, 62, 0.25))


def _trees(db: flt.Database) -> bytes:
    cut_out = {"both_sides": (18, "B", 1), "blended": (25, "B", 1)}
    cards = [
        db.face(name, [((10 * u - 5) * dx, (10 * u - 5) * dy, 14 * v) for u, v in _SQUARE], _TREE, _SQUARE, **cut_out)
        for name, (dx, dy) in {"along": (1, 0), "across": (0, 1)}.items()
    ]
    random = np.random.default_rng(12)
    woods = [random.normal(centre, (22, 10), (16, 2)) for centre in ((-135, 80), (125, 100), (10, 130), (90, -65))]
    placed = [
        flt.group(f"tree{number}", flt.instance(1), extra=flt.matrix(x, y, _height(x, y) - 0.5, 0.8 + number % 5 / 10))
        for number, (x, y) in enumerate(np.concatenate(woods).round(1).tolist())
    ]
    return flt.group("trees", flt.definition(1, flt.object_("conifer", *cards)), *placed)


def new_database(folder: str) -> flt.Database:
    return flt.Database(*(f"{folder}/{name}" for name in TEXTURES))


def airfield() -> bytes:
    db = new_database("textures")
    control = flt.group("control", flt.external("tower.flt"), extra=flt.matrix(35, 78, 0.25))
    return db.file(
        flt.group("field", _terrain(db), _runway(db), _apron(db), _edge_lights(db), hangar(db), control, _trees(db))
    )


def tower() -> bytes:
    db = flt.Database("textures/tower.rgb")

    def ring(radius: float, z: float) -> list[Point]:
        turns = [math.pi * step / 4 for step in range(9)]
        return [(round(radius * math.cos(turn), 3), round(radius * math.sin(turn), 3), z) for turn in turns]

    profile = [(4, 0, 0), (3.2, 20, 0.74), (5.5, 21.5, 0.76), (6.5, 26, 0.99)]  # radius, height, and t on the texture
    faces = []
    for (radius0, z0, t0), (radius1, z1, t1) in pairwise(profile):
        low, high = ring(radius0, z0), ring(radius1, z1)
        for side in range(8):
            points = [low[side], low[side + 1], high[side + 1], high[side]]
            uvs = [((side + u) / 4, t1 if v else t0) for u, v in _SQUARE]
            faces.append(db.face(f"p{len(faces)}", points, 0, uvs, normals=_flat_normals(points)))
    roof = db.face("roof", ring(6.5, 26)[:8], normals=_UP * 2, colour=(56, "4B", 255, 92, 86, 82))
    return db.file(flt.group("tower", flt.object_("shell", *faces, roof)))
