"""Some faces where they stand in the browser, to be painted and framed. Hidden faces are among them."""

from typing import NamedTuple

import numpy as np

from ..geometry.draw_polygons import Form
from ..geometry.triangulation import triangulate
from ..geometry.vectors import PolygonRanges, length, transform_points
from ..raster.options import FARTHEST
from ..raster.scene.draw_graph import PlacedFile
from ..schema.arrays import spread
from ..schema.base import Array
from ..writers.gltf.axes import to_gltf
from .checked import SUBFACE_LIFT, Checked

_MOST_FACES = 500_000


class Faces(NamedTuple):
    node: Array  # by face: of the tree
    polygon: Array
    ranges: PolygonRanges
    points: Array  # by corner
    normals: Array  # by face, out of the side that is drawn; zero for lines and points
    triangles: Array  # rows of corners
    edges: Array


def placings(checked: Checked, files: list[PlacedFile], chosen: Array, among: Array) -> tuple[Array, Array]:
    """Pairs of a node of the tree and one of the chosen polygons, of a file that `files` are all loaded from.

    `among` is a mask of nodes. The pairs of one node follow each other.
    """
    if not len(chosen):
        return chosen, chosen
    polygons, own = checked.polygons(files[0]), set(files)
    chosen = chosen[np.argsort(polygons.node[chosen], kind="stable")]
    nodes = np.array([n for n in np.flatnonzero(among).tolist() if checked.model.nodes[n].drawn.file in own], np.int64)
    numbers = [checked.model.nodes[n].number for n in nodes.tolist()]
    first, last = (np.searchsorted(polygons.node[chosen], numbers, side) for side in ("left", "right"))
    counts = np.diff(np.minimum(np.cumsum(last - first), _MOST_FACES), prepend=0)
    which, index = spread(first, counts)
    return nodes[which], chosen[index]


@np.errstate(all="ignore")
def placed(checked: Checked, file: PlacedFile, node: Array, polygon: Array, worlds: Array) -> Faces:
    """Faces with a position that is not finite are left out."""
    polygons, scene = checked.polygons(file), file.scene
    stored = PolygonRanges(polygons.start, polygon)
    is_sound = stored.reduce(np.maximum, length(polygons.points(stored))) < FARTHEST
    node, polygon = node[is_sound], polygon[is_sound]
    ranges = PolygonRanges(polygons.start, polygon)
    local = polygons.points(ranges)
    lift = polygons.depth_offsets(scene.primitives.parent, SUBFACE_LIFT)[polygon]
    local = local + ranges.repeat(ranges.normals(local) * lift[:, None])
    points = transform_points(local, to_gltf(scene) @ worlds, ranges.repeat(node))

    form = polygons.form[polygon]
    is_filled = np.isin(form, (Form.SURFACE, Form.AREA))
    filled = np.flatnonzero(is_filled)
    corners = np.arange(len(points))
    edges = np.stack([corners, ranges.following(corners)], axis=1)
    is_edge = ranges.repeat(is_filled) | (ranges.repeat(form == Form.LINE) & (edges[:, 1] > edges[:, 0]))
    triangles = triangulate(polygons, polygon[filled], ranges.start[filled])
    return Faces(node, polygon, ranges, points, ranges.normals(points) * is_filled[:, None], triangles, edges[is_edge])
