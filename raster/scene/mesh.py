"""Everything that is drawn, in world coordinates and flat tables. It does not depend on the view."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from ...schema.arrays import starts_of
from ...schema.base import Array
from .shaders import Shader


@dataclass
class Mesh:
    shaders: list[Shader]
    # By vertex:
    position: Array
    normal: Array  # zero for none
    vertex_colour: Array  # NaN for none
    # By corner. Those of a polygon follow each other.
    vertex: Array
    polygon: Array
    coordinates: list[Array]  # one table for the first layer of every shader, one for the second, and so on
    # By polygon:
    count: Array
    shader: Array
    colour: Array
    depth_offset: Array
    translucent: Array
    source: Array  # which of the first file's `DrawPolygons` it is; -1 for those of other files
    mark: Array  # the severity of its worst finding, or `NO_MARK`
    # What is drawn, as three corners, two, or one:
    triangles: Array
    segments: Array
    points: Array
    point_scale: Array  # for each of those: how much its placement enlarges it
    # Polygons that turn to the eye, and the matrix that places each:
    billboards: Array
    billboard_frames: Array

    @cached_property
    def start(self) -> Array:
        return starts_of(self.count)

    @cached_property
    def triangle_vertices(self) -> Array:
        result: Array = self.vertex[self.triangles]
        return result

    @cached_property
    def triangle_polygon(self) -> Array:
        result: Array = self.polygon[self.triangles[:, 0]]
        return result

    @cached_property
    def triangle_faces(self) -> Array:
        return self.of_shader("faces", self.triangle_polygon).astype(np.int8)

    @cached_property
    def triangle_translucent(self) -> Array:
        result: Array = self.translucent[self.triangle_polygon]
        return result

    @cached_property
    def size(self) -> float:
        """The longest side of the box around it."""
        return float(np.ptp(self.position, axis=0).max()) or 1.0

    @cached_property
    def boxes(self) -> tuple[Array, Array]:
        """The low and the high corner of the box around each polygon."""
        points = self.position.take(self.vertex, axis=0)
        return np.minimum.reduceat(points, self.start[:-1]), np.maximum.reduceat(points, self.start[:-1])

    def points_at(self, corners: Array) -> Array:
        result: Array = self.position[self.vertex[corners]]
        return result

    def only(self, polygons: Array) -> "Mesh":
        """Those of a mask, and the vertices that they use."""
        corners = polygons[self.polygon]
        vertices = np.zeros(len(self.position), bool)
        vertices[self.vertex[corners]] = True
        new_polygon, new_corner, new_vertex = (np.cumsum(m, dtype=np.int32) - 1 for m in (polygons, corners, vertices))
        return replace(
            self,
            **{name: getattr(self, name)[vertices] for name in ("position", "normal", "vertex_colour")},
            **{name: getattr(self, name)[polygons] for name in _BY_POLYGON},
            vertex=new_vertex[self.vertex[corners]],
            polygon=new_polygon[self.polygon[corners]],
            coordinates=[table[corners] for table in self.coordinates],
            triangles=new_corner[self.triangles[corners[self.triangles[:, 0]]]],
            segments=new_corner[self.segments[corners[self.segments[:, 0]]]],
            points=new_corner[self.points[corners[self.points]]],
            point_scale=self.point_scale[corners[self.points]],
            billboards=new_polygon[self.billboards[polygons[self.billboards]]].astype(np.int64),
            billboard_frames=self.billboard_frames[polygons[self.billboards]],
        )

    def of_shader(self, name: str, polygons: Array) -> Array:
        result: Array = np.array([getattr(shader, name) for shader in self.shaders])[self.shader[polygons]]
        return result


_BY_POLYGON = ("count", "shader", "colour", "depth_offset", "translucent", "source", "mark")
# For each column of indices, a column of the table that it indexes.
_POINTS_INTO = {
    "vertex": "position",
    "polygon": "count",
    "billboards": "count",
    "triangles": "vertex",
    "segments": "vertex",
    "points": "vertex",
}


def joined(meshes: list[Mesh]) -> Mesh:
    """The meshes must share one list of shaders."""
    if len(meshes) == 1:
        return meshes[0]
    columns = {}
    for name in {each.name for each in fields(Mesh)} - {"shaders", "coordinates"}:
        parts = [getattr(mesh, name) for mesh in meshes]
        if name in _POINTS_INTO:
            offsets = starts_of(np.array([len(getattr(mesh, _POINTS_INTO[name])) for mesh in meshes])).tolist()
            parts = [part + offset for part, offset in zip(parts, offsets, strict=False)]
        columns[name] = np.concatenate(parts)
    coordinates = []
    for slot in range(max(len(mesh.coordinates) for mesh in meshes)):
        parts = []
        for mesh in meshes:
            has_layer = slot < len(mesh.coordinates)
            parts.append(mesh.coordinates[slot] if has_layer else np.zeros((len(mesh.vertex), 3)))
        coordinates.append(np.concatenate(parts))
    return Mesh(shaders=meshes[0].shaders, coordinates=coordinates, **columns)
