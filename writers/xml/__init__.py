"""A Scene to scene XML."""
