"""The shapes and normals of polygons."""

from . import normals, overlaps, seams, shapes  # noqa: F401
