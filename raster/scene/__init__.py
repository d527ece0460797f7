"""From a Scene to a mesh with its shaders. Nothing here depends on the view, or imports Numba."""
