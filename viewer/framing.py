"""Where to put the camera."""

from typing import NamedTuple

import numpy as np

from ..geometry.vectors import SIX_DIRECTIONS, box_centre, box_diagonal, transformed, unit
from ..raster.options import Options
from ..raster.pipeline.camera import aim
from ..raster.scene.assembly import assemble
from ..raster.scene.backdrop import without_backdrop
from ..schema.base import Array
from ..writers.gltf.axes import to_gltf
from .checked import Checked
from .faces import Faces
from .picking import Picker

FOV = 40.0  # degrees, from top to bottom
_ISO = unit(np.array([1.0, -1, 0.8]))  # towards the eye
_AROUND = unit(np.array([(x, y, z) for z in (0.8, 0.2, -0.8) for x, y in ((1, -1), (-1, -1), (1, 1), (-1, 1))]))
_CONTEXT = 2.5  # how much wider than the faces the view of them is
_MOST_POINTS = 20_000
_SEARCHED_FOR_BACKDROP = 200_000  # triangles; a larger scene is not a model in a sky box


class Shot(NamedTuple):
    points: Array  # all are to be in the picture
    towards_eye: Array

    def eye_and_target(self, aspect: float) -> tuple[Array, Array]:
        size = max(round(1000 * aspect), 1), 1000
        camera = aim(Options(size=size, fov=FOV), self.points, -self.towards_eye)
        centre = box_centre(self.points)
        return camera.eye, camera.eye + camera.axes[2] * ((centre - camera.eye) @ camera.axes[2])


def whole(checked: Checked, visible: Array, worlds: Array) -> Shot:
    """The model, without its sky box or ground plane."""
    model = checked.model
    shown = [n for n in np.flatnonzero(visible).tolist() if model.nodes[n].part in model.pieces]
    if not shown:
        return Shot(np.zeros((1, 3)), _ISO)
    sizes = {part: sum(len(s.indices) for p in pieces for s in p.surfaces) for part, pieces in model.pieces.items()}
    mesh = None
    if sum(sizes.get(node.part, 0) for node in model.nodes) <= _SEARCHED_FOR_BACKDROP:
        mesh = assemble(checked.scene, Options(mode="checker"), None, [])  # that mode reads no image
    if mesh is None:
        boxes = np.array([model.boxes[model.nodes[n].part] for n in shown])
        return Shot(transformed(boxes, worlds[shown]).reshape(-1, 3), _ISO)
    matrix = to_gltf(checked.scene) @ checked.from_gltf
    return Shot(transformed(without_backdrop(mesh).position, matrix), _ISO)


def close_up(faces: Faces, model_size: float, picker: Picker) -> tuple[Shot, bool]:
    """From a side where the largest of the faces is in sight; and whether there is one."""
    ranges, points = faces.ranges, faces.points
    centre, size = box_centre(points), box_diagonal(points)
    reach = max(min(size * _CONTEXT, model_size), size) if size else model_size / 10
    around = centre + reach / 2 * SIX_DIRECTIONS * 0.7
    framed = np.vstack([points[:: len(points) // _MOST_POINTS + 1], around if reach > size * 1.5 else [centre]])
    largest = int(ranges.diagonals(points).argmax())
    own = faces.triangles[np.searchsorted(ranges.start, faces.triangles[:, 0], "right") - 1 == largest]
    spot = points[own[0]].mean(axis=0) if len(own) else points[ranges.start[largest]]
    shots = [Shot(framed, side) for side in _sides(faces.normals[largest])]
    for shot in shots:
        eye, _ = shot.eye_and_target(1)
        hit = picker.first_hit(eye, spot - eye)
        if hit is None or hit.distance > 0.999:
            return shot, True
    return shots[0], False


def _sides(normal: Array) -> list[Array]:
    """The best first. A face shows its shape better from a little above and aside than from straight ahead."""
    if not normal.any():
        return list(_AROUND)
    before, behind = (unit(2 * side + _AROUND[np.argmax(_AROUND[:4] @ side)]) for side in (normal, -normal))
    others = [side for side in _AROUND if side @ normal > 0.3]
    return [behind, before, *others] if normal[2] < -0.9 else [before, *others, behind]
