"""What an inventory keeps of each file."""

import os
from typing import Any

from ...geometry.extent import triangles_by_level
from ...rules.engine.context import RuleContext
from ...schema.images import FileReference


def facts_of(context: RuleContext) -> dict[str, Any]:
    scene = context.scene
    used = [image for image in scene.images.values() if image.id in context.used_image_ids]
    memory = {_path(image.file) or f"\0{image.id}": image.header.memory for image in used if image.header}
    references = [
        (image.file, "texture" if image.id in context.used_image_ids else "unused texture")
        for image in scene.images.values()
        if image in used or "images" not in scene.source.inherited
    ]
    references += [(external.file, "external") for external in context.externals.values()]
    return {
        "triangles_by_lod": triangles_by_level(scene, context.visits),
        "memory": memory,
        "references": [*dict.fromkeys((how, file.href, _path(file)) for file, how in references if file)],
    }


def _path(file: FileReference | None) -> str:
    """Empty for a file that was not found, and for an embedded image."""
    return os.path.realpath(file.path) if file and file.path else ""
