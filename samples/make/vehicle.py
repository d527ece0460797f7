"""A small tank with two degrees of freedom, a damage switch and three levels of detail, and two faulty copies."""

import flt
import numpy as np
from flt import Point

STANDARD = """\
# What we ask of every vehicle that is delivered to us.
[[standard]]
name = "vehicles"
files = ["*.flt"]
units = "metres"
required-nodes = ["dof:turret", "dof:**/turret/gun", "switch:dmg*"]
node-names = { dof = "[a-z_]+", switch = "[a-z_]+" }
min-lods = 3
image-formats = ["rgb", "rgba", "dds"]
budgets = { too-many-triangles = 500, too-large-extent = 12 }
"""
_FEET = 4  # the header's code
_BURNT = (56, "4B", 255, 62, 68, 74)
_RANGES = ((0, 150), (150, 600), (600, 3000))
_PITCH, _YAW = 184, 248  # where a degree of freedom's least and greatest angle are
_LIMITS_PITCH = 0x10000000


def _prism(
    db: flt.Database, name: str, side: list[Point], left: float, right: float, inwards: bool = False, **look: tuple
) -> bytes:
    """`side` has the y and z of its outline, counter-clockwise as seen from the right."""
    near, far = [(right, *point) for point in side], [(left, *point) for point in side]
    around = [[near[n], near[n - 1], far[n - 1], far[n]] for n in range(len(side))]
    faces = []
    for points in (near, far[::-1], *around):
        corners = np.array(points, float)
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        normal /= np.linalg.norm(normal) * (-1 if inwards else 1)
        uvs = np.delete(corners, np.abs(normal).argmax(), axis=1) / 4
        normals = [(normal.round(6) + 0).tolist()] * len(points)
        faces.append(db.face(f"{name}{len(faces)}", points, 0, uvs.tolist(), normals=normals, **look))
    return flt.object_(name, *faces)


def _dof(name: str, pivot: Point, angle: int, least: float, most: float, *parts: bytes) -> bytes:
    x, y, z = pivot
    frame = (16, "9d", x, y, z, x + 1, y, z, x, y + 1, z)
    scales = {axis: (offset, "3d", 1, 1, 1) for axis, offset in (("z", 280), ("y", 312), ("x", 344))}
    flags = (376, "I", _LIMITS_PITCH if angle == _PITCH else 0)
    head = flt.named(14, 384, name, frame=frame, range=(angle, "2d", least, most), flags=flags, **scales)
    return head + flt.children(*parts)


def _level(db: flt.Database, number: int, turret: str, gun: str, bad_hatch: bool, **look: tuple) -> list[bytes]:
    """Level 0 has tracks and a hatch, and level 2 is too far off for its turret to turn."""
    hull = [(-3, 0.5), (2.6, 0.5), (3.3, 1.1), (2.2, 1.6), (-3, 1.6)]
    parts = [_prism(db, "hull", hull, -1.15, 1.15, **look)]
    track = [(-2.4, 0), (2.4, 0), (3.1, 0.7), (2.8, 1.15), (-2.8, 1.15), (-3.1, 0.7)]
    if number == 0:
        parts += [_prism(db, name, track, x, x + 0.6, colour=_BURNT) for name, x in (("left", -1.7), ("right", 1.1))]
    top = [_prism(db, "armour", [(-1.8, 1.55), (1.2, 1.55), (0.7, 2.45), (-1.5, 2.45)], -0.95, 0.95, **look)]
    if number == 2:
        return parts + top
    if number == 0:
        hatch = [(-1, 2.4), (-0.3, 2.4), (-0.4, 2.7), (-0.9, 2.7)]
        top.append(_prism(db, "hatch", hatch, 0.1, 0.7, inwards=bad_hatch, **look))
    barrel = _prism(db, "barrel", [(0.8, 1.93), (4.8, 1.97), (4.8, 2.13), (0.8, 2.17)], -0.1, 0.1, **look)
    top.append(_dof(gun, (0, 0.9, 2.05), _PITCH, -8, 20, barrel))
    return [*parts, _dof(turret, (0, -0.3, 1.6), _YAW, -180, 180, *top)]


def _tank(db: flt.Database, levels: int, turret: str, gun: str, bad_hatch: bool = False) -> bytes:
    states = []
    for state, look in (("intact", {}), ("burnt", {"colour": _BURNT})):
        lods = []
        for number, (near, far) in enumerate(_RANGES[:levels]):
            head = flt.named(73, 80, f"lod{number}", range=(16, "2d", far, near))
            lods.append(head + flt.children(*_level(db, number, turret, gun, bad_hatch and state == "intact", **look)))
        states.append(flt.group(state, *lods))
    switch = flt.named(96, 36, "dmg_state", counts=(16, "3i", 0, 2, 1), masks=(28, "2I", 0b01, 0b10))
    return db.file(flt.group("tank", switch + flt.children(*states)))


def tank() -> bytes:
    return _tank(flt.Database("camouflage.rgb"), 3, "turret", "gun")


def tank_as_delivered() -> bytes:
    """Its texture has a path on the modeller's drive, and the normals of the hatch point inwards."""
    return _tank(flt.Database("C:\\Models\\tank\\camouflage.rgb"), 3, "turret", "gun", bad_hatch=True)


def wrong_tank() -> bytes:
    """It is sound OpenFlight, and breaks each of the standard's five rules."""
    return _tank(flt.Database("camouflage.png", units=_FEET), 2, "turet", "Gun")
