"""From a mesh and a camera to pixels."""
