"""The reference rasterizer. Only this folder imports Numba."""
