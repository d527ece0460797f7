"""From a path in a scene to a file, on disk or in an archive. Nothing here imports NumPy."""
