"""The shapes and normals of polygons."""

from . import flips, incomplete, light_points, mirroring, normals, overlaps, seams, shapes  # noqa: F401
