"""The shapes and normals of polygons."""

from . import copies, cracks, flips, incomplete, light_points, mirroring, normals, overlaps, seams, shapes  # noqa: F401
