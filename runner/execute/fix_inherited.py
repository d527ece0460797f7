"""Keeping the entries of a texture palette that the files which inherit it may use without drawing them."""

from collections.abc import Iterable
from pathlib import Path

from ...loader.context import Context
from ...rules.palette_fixes import undrawn_uses
from ...schema.scene import Scene
from .check_file import Worker


def uses_in_children(worker: Worker, scene: Scene, children: Iterable[str]) -> dict[str, str]:
    """By id: why to keep a texture of the scene. Raises LoadError."""
    images = list(scene.images.values())
    reasons: dict[str, str] = {}
    for path in children:
        child = worker.loader.load_in(Context.without_files(Path(path), worker.task.project.text_encoding_of(path)))
        for id, reason in undrawn_uses(child, images).items():
            reasons.setdefault(id, f"{reason} (in {Path(path).name}, which inherits the palette)")
    return reasons
