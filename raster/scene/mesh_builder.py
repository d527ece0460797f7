"""From the polygons that one file draws to their mesh."""

from collections.abc import Callable

import numpy as np

from ...geometry.draw_polygons import DrawPolygons
from ...geometry.triangulation import triangulate
from ...geometry.vectors import PolygonRanges, length, normal_matrices, transform_points, transform_vectors, unit
from ...schema.arrays import grouped_by, take
from ...schema.base import Array
from ...schema.scene import Scene
from ..options import FARTHEST
from .coordinates import Batch, coordinates_of
from .mesh import Mesh
from .passes import Draws
from .placing import WORLD
from .shaders import Shader


class MeshBuilder:
    def __init__(
        self, scene: Scene, polygons: DrawPolygons, draws: Draws, warnings: list[str], frame: Array | None = None
    ) -> None:
        """With `frame`, that one matrix stands for every placement, but for the texture coordinates."""
        self._scene, self._polygons, self._draws, self._warnings = scene, polygons, draws, warnings
        self._shaders = [shader for _, shader in draws.passes]
        self._ranges = PolygonRanges(polygons.start, draws.polygon)
        self._polygon = self._ranges.repeat(np.arange(len(draws.polygon), dtype=np.int32))
        self._frames = draws.placements[:, WORLD] if frame is None else np.tile(frame, (len(draws.placements), 1, 1))

        # Corners share a vertex within a placement, unless it is turned or aimed with its polygon.
        stored = len(polygons.location)
        keys = self._ranges.repeat(draws.placement) * stored + polygons.vertex[self._ranges.items]
        apart = np.flatnonzero(self._ranges.repeat(self._where(lambda s: bool(s.billboard or s.direction))))
        keys[apart] = len(self._frames) * stored + apart
        _, first, vertex = np.unique(keys, return_index=True, return_inverse=True)
        self._vertex, self._first_polygon = vertex.astype(np.int32), self._polygon[first]
        self._stored_vertex = polygons.vertex[self._ranges.items[first]]
        self._placement = draws.placement[self._first_polygon]

    def _where(self, test: Callable[[Shader], object]) -> Array:
        """By polygon."""
        result: Array = np.array([test(shader) for shader in self._shaders])[self._draws.pass_]
        return result

    def build(self, numbers: dict[Shader, int]) -> Mesh:
        polygons, draws, primitives = self._polygons, self._draws, self._scene.primitives
        position = transform_points(polygons.location[self._stored_vertex], self._frames, self._placement)
        in_range = np.abs(position).max(axis=1) < FARTHEST
        drawn = self._ranges.reduce(np.logical_and, in_range[self._vertex])
        if not in_range.all():
            lost = len(np.unique(polygons.row[draws.polygon[~drawn]]))
            self._warn(f"positions that are not finite keep {lost:,} of its primitives from being drawn")
            used = np.zeros(len(position), bool)
            used[self._vertex[self._ranges.repeat(drawn)]] = True
            position[~used] = position[used][0] if used.any() else 0  # so that they do not count in framing
        vertex_colour = take(primitives.vertices.colour, self._stored_vertex, (np.nan,) * 4).astype(np.float32)
        colour = self._colours(vertex_colour)
        billboards = np.flatnonzero(self._where(lambda shader: bool(shader.billboard)))
        points = np.flatnonzero(self._ranges.repeat(drawn & self._where(lambda shader: shader.draw == "points")))
        stretch = length(self._frames[:, :3, :3]).max(axis=1)
        return Mesh(
            shaders=[],
            position=position,
            normal=self._normals(),
            vertex_colour=vertex_colour,
            vertex=self._vertex,
            polygon=self._polygon,
            coordinates=self._coordinates(),
            count=self._ranges.counts,
            shader=self._where(lambda shader: numbers.setdefault(shader, len(numbers))).astype(np.int32),
            colour=colour,
            depth_offset=polygons.depth_offsets(primitives.parent)[draws.polygon] * stretch[draws.placement],
            translucent=self._where(_may_be_translucent) | (colour[:, 3] < 1),
            source=np.where(drawn, draws.polygon, -1).astype(np.int32),
            mark=draws.mark.astype(np.int8),
            triangles=self._triangles(drawn),
            segments=self._segments(drawn),
            points=points.astype(np.int32),
            point_scale=stretch[draws.placement[self._polygon[points]]],
            billboards=billboards,
            billboard_frames=self._frames[draws.placement[billboards]],
        )

    def _warn(self, message: str) -> None:
        self._warnings.append(f"{self._scene.source.path.name}: {message}")

    def _normals(self) -> Array:
        normal = take(self._scene.primitives.vertices.normal, self._stored_vertex, (0.0,) * 3).astype(np.float64)
        if any(shader.direction for shader in self._shaders):
            aimed = self._where(lambda shader: shader.direction or (0.0,) * 3)[self._first_polygon]
            normal = np.where(aimed.any(axis=1, keepdims=True), aimed, normal)
        normal[self._where(lambda shader: bool(shader.billboard))[self._first_polygon]] = 0  # the polygon's own will do
        return unit(transform_vectors(normal, normal_matrices(self._frames), self._placement)).astype(np.float32)

    def _colours(self, vertex_colour: Array) -> Array:
        """By polygon. A flat one takes the mean of its vertex colours."""
        own = take(self._scene.primitives.colour, self._polygons.row[self._draws.polygon], (np.nan,) * 4)
        has_own = self._where(lambda shader: shader.own_colour) & ~np.isnan(own[:, 0])
        colour = np.where(has_own[:, None], own, self._where(lambda shader: shader.colour)).astype(np.float32)
        flat = np.flatnonzero(self._where(lambda shader: shader.flat and shader.vertex_colours))
        ranges = PolygonRanges(self._ranges.start, flat)
        stated = vertex_colour[self._vertex[ranges.items]]
        colour[flat] = ranges.mean(np.where(np.isnan(stated), ranges.repeat(colour[flat]), stated))
        return colour

    def _coordinates(self) -> list[Array]:
        polygons, draws = self._polygons, self._draws
        tables = [np.zeros((len(self._vertex), 3)) for _ in range(max(len(shader.layers) for shader in self._shaders))]
        for number, members in grouped_by(np.arange(len(draws.pass_)), draws.pass_).items():
            scope, shader = draws.passes[number]
            if not shader.layers:
                continue
            ranges = PolygonRanges(self._ranges.start, members)
            items = self._ranges.items[ranges.items]
            batch = Batch(
                scene=self._scene,
                scope=scope,
                ranges=ranges,
                rows=polygons.row[draws.polygon[members]],
                own_functions=draws.own_functions[members],
                corner=polygons.corner[items],
                vertex=polygons.vertex[items],
                location=polygons.location,
                placement=ranges.repeat(draws.placement[members]),
                placements=draws.placements,
            )
            for table, layer in zip(tables, shader.layers, strict=False):
                values = coordinates_of(batch, layer)
                if values is not None:
                    table[ranges.items] = values
                    if np.isnan(values).any():
                        self._warn("some surfaces lack the coordinates for a texture, and are drawn without it")
        return tables

    def _triangles(self, drawn: Array) -> Array:
        filled = np.flatnonzero(drawn & self._where(lambda shader: shader.draw == "fill"))
        return triangulate(self._polygons, self._draws.polygon[filled], self._ranges.start[filled])

    def _segments(self, drawn: Array) -> Array:
        closed = self._where(lambda shader: shader.draw == "outline")
        chosen = np.flatnonzero(drawn & (closed | self._where(lambda shader: shader.draw == "line")))
        ranges = PolygonRanges(self._ranges.start, chosen)
        segments = np.stack([ranges.items, ranges.following(ranges.items)], axis=1).astype(np.int32)
        closing = ranges.start[1:] - 1  # each polygon's segment from its last corner to its first
        return np.delete(segments, closing[~closed[chosen]], axis=0)


def _may_be_translucent(shader: Shader) -> bool:
    """Vertex alpha alone counts only where it is asked for: runtimes ignore it, so files have junk there."""
    by_vertex = shader.vertex_colours and shader.blended is not None
    return by_vertex or shader.opacity < 1 or any(layer.translucent for layer in shader.layers)
