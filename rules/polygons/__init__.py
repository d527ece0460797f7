"""The shapes and normals of polygons."""
