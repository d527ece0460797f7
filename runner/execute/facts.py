"""What an inventory keeps of each file. Paths start from the project's root, as everything in the cache does."""

from typing import Any

from ...geometry.extent import triangles_by_level
from ...rules.engine.context import RuleContext
from ...schema.files import FileReference
from ..project.names import relative_name


def facts_of(context: RuleContext, root: str) -> dict[str, Any]:
    def name(file: FileReference | None) -> str:
        """Empty for a file that was not found, and for an embedded image."""
        return relative_name(str(file.path), root) if file and file.path else ""

    scene = context.scene
    memory, references = [], []
    for image in scene.images.values():
        is_used = image.id in context.used_image_ids
        if is_used and image.header:
            memory.append((name(image.file), image.id, image.header.memory))
        if image.file and (is_used or "images" not in scene.source.inherited):
            references.append(("texture" if is_used else "unused texture", image.file.href, name(image.file)))
    references += [("external", external.file.href, name(external.file)) for external in context.externals.values()]
    return {
        "triangles_by_lod": triangles_by_level(scene, context.visits),
        "memory": memory,
        "references": list(dict.fromkeys(references)),
    }
