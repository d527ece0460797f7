"""The normals, colours and texture coordinates of some polygons' corners, and the vertices that they come to."""

import numpy as np

from ...geometry.vectors import PolygonRanges, dot
from ...raster.scene.layers import Layer
from ...raster.scene.mesh import Mesh
from ...raster.scene.projections import wrapped_around
from ...raster.scene.shaders import Faces, Shader
from ...schema.arrays import distinct
from ...schema.base import Array

_UP = (0.0, 1.0, 0.0)
_AT_POLE = 1e-9


def face_normals(mesh: Mesh, ranges: PolygonRanges) -> Array:
    return ranges.normals(mesh.points_at(ranges.items))


def normals(mesh: Mesh, ranges: PolygonRanges, shader: Shader, is_mirrored: bool) -> Array:
    """glTF needs one of length 1 at every corner. They are for the side that is written as the front."""
    result: Array = mesh.normal.take(mesh.vertex[ranges.items], axis=0)
    missing = dot(result, result) == 0
    may_be_for_back = shader.faces == Faces.BOTH and not shader.is_pex
    if missing.any() or may_be_for_back:
        of_face = face_normals(mesh, ranges) * (-1 if is_mirrored else 1)
        of_face[~of_face.any(axis=1)] = _UP
        result[missing] = ranges.repeat(of_face)[missing]
        if may_be_for_back:
            result[ranges.repeat(dot(of_face, ranges.mean(result)) < 0)] *= -1
    return -result if shader.faces == Faces.BACK else result


def colours(mesh: Mesh, polygons: Array, ranges: PolygonRanges, shader: Shader) -> Array:
    """One row if they are all the same."""
    result: Array = mesh.colour.take(polygons, axis=0)
    if shader.vertex_colours and not shader.flat:
        own = mesh.vertex_colour[mesh.vertex[ranges.items]]
        result = np.where(np.isnan(own), ranges.repeat(result), own)
    if (result == result[0]).all():
        return result[:1]
    return result if len(result) == len(ranges.items) else ranges.repeat(result)


def coordinates(values: Array, ranges: PolygonRanges, layer: Layer | None = None) -> Array:
    """glTF counts t from the top of the image."""
    s, t = values[:, 0], values[:, 1]
    if layer and layer.function and layer.function.projection != "planar":
        s, t = _wrapped(values, ranges, layer.function.projection)
    result = np.empty((len(values), 2), np.float32)
    result[:, 0], result[:, 1] = s, 1 - t
    return np.nan_to_num(result, copy=False)


def _wrapped(values: Array, ranges: PolygonRanges, projection: str) -> tuple[Array, Array]:
    """Each polygon takes the short way across the seam, and a corner at a pole the s of its polygon."""
    s, t = wrapped_around(projection, *values.T)
    middle = ranges.repeat(wrapped_around(projection, *ranges.mean(values).T)[0])
    at_pole = np.hypot(values[:, 0], values[:, 1]) < _AT_POLE
    return np.where(at_pole, middle, s + np.round(middle - s)), t


def welded(piece: Array, vertex: Array, attributes: list[Array]) -> tuple[Array, Array]:
    """Joins the corners that agree in all of those: a corner for each vertex, by piece, and each corner's vertex."""
    first, joined = distinct([piece, vertex], len(vertex))
    columns = [column for each in attributes for column in each.view(np.int32).T]
    # Most corners of one stored vertex agree, so only the others are sorted by their attributes.
    differs = np.zeros(len(vertex), bool)
    for column in columns:
        differs |= column != column[first][joined]
    if not differs.any():
        return first, joined
    variant = np.zeros(len(vertex), np.int64)
    digest = np.ascontiguousarray(np.stack([column[differs] for column in columns], axis=1))
    variant[differs] = 1 + np.unique(digest.view(f"V{4 * len(columns)}").ravel(), return_inverse=True)[1]
    return distinct([joined, variant], len(vertex))
