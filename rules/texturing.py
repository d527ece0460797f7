"""Texture coordinates that pair off, but put the image on badly."""
