"""What changed between two versions of a scene. `scenes.py` is the way in."""
