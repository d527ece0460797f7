"""The stages of a comparison: each side's plan, the pairs of files, their textures and their findings."""
