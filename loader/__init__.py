"""Bytes to Scene: one subfolder per format, and the finding and reading of the files that a scene names."""

from contextlib import suppress
from pathlib import Path

from ..schema import source
from ..schema.faults import refusal
from ..schema.nodes import External
from ..schema.scene import Scene
from .context import Context
from .disk import Disk

SCENE_SUFFIXES = (".flt", ".stf", ".xml")


def format_of(path: Path) -> source.Format:
    return {".xml": source.XML, ".stf": source.STF}.get(path.suffix.lower(), source.OPENFLIGHT)


def is_scene_file(path: Path) -> bool:
    """Whether a file met in a folder is ours to check."""
    if path.suffix.lower() not in SCENE_SUFFIXES:
        return False
    if format_of(path) is source.XML:
        from .xml.document import is_scene_xml

        return is_scene_xml(path)
    return True


def leading_file(path: Path) -> Path:
    """The file to load for this one. They differ where a scene is spread over several files."""
    if format_of(path) is source.STF:
        from .stf.leading import root_file_of

        return root_file_of(path)
    return path


def is_foreign(path: Path) -> bool:
    """Whether a file that a scene refers to is in some other program's format, by both its name and its start."""
    if path.suffix.lower() not in SCENE_SUFFIXES:
        with suppress(OSError), path.open("rb") as file:
            return file.read(2) not in (b"", b"\0\1")
    return False


class Loader:
    """Loads scenes. Folder listings and image headers are remembered, so use one Loader for one run."""

    def __init__(self) -> None:
        self._disk = Disk()

    @property
    def images_met(self) -> list[Path]:
        return list(self._disk.image_facts)

    def load(self, path: Path) -> Scene:
        return self.load_in(self.context_alone(leading_file(path)))

    def load_external(self, parent: Scene, external: External) -> Scene:
        return self.load_in(self.context_of(parent, external))

    def context_alone(self, path: Path) -> Context:
        return Context.alone(path, self._disk)

    def context_of(self, parent: Scene, external: External) -> Context:
        if external.file.path is None:
            raise refusal("missing-external", f"{external.file.href} was not found", "correct the path")
        return Context.below(parent, external.file.path, external.inherits, self._disk)

    def load_in(self, context: Context) -> Scene:
        # Imported late, so that a run pays only for the formats that it meets.
        if format_of(context.path) is source.XML:
            from .xml.reader import read_scene
        elif format_of(context.path) is source.STF:
            from .stf.reader import read_scene
        else:
            from .openflight.reader import read_scene
        return read_scene(context).model_copy(update={"loader": self})
