"""The paths of external references that are stored with white space around them, which the scene leaves out."""

from ...schema.scene import Scene
from . import layouts
from .opcodes import Op
from .records import Records


def with_padded_paths(scene: Scene, records: Records) -> Scene:
    rows = records.rows(Op.EXTERNAL_REFERENCE)
    if not len(rows):
        return scene
    paths = map(records.text, records.read(layouts.EXTERNAL, rows)["path"].tolist())
    stored = zip(records.offset[rows].tolist(), paths, strict=True)
    padded = {position: path for position, path in stored if path != path.strip()}
    return scene.model_copy(update={"source": scene.source.model_copy(update={"padded_paths": padded})})
