"""Loading a scene, in whichever format, alone or as another's external."""

from pathlib import Path

from ..schema import formats
from ..schema.faults import refusal
from ..schema.inspection import RecordFacts
from ..schema.nodes import External
from ..schema.scene import Scene
from ..schema.source import Source
from .context import Context
from .kinds import format_of, root_file
from .resolve.path_resolver import PathResolver


class Loader:
    """Loads scenes. Folder listings and image headers are remembered, so use one Loader for one run."""

    def __init__(self, disk: PathResolver | None = None) -> None:
        self._disk = disk or PathResolver()

    @property
    def images_met(self) -> list[Path]:
        return list(self._disk.image_facts)

    def load(self, path: Path) -> Scene:
        return self.load_in(self.context_alone(root_file(path)))

    def load_external(self, parent: Scene, external: External) -> Scene:
        return self.load_in(self.context_of(parent, external))

    def record_facts(self, source: Source) -> RecordFacts:
        from .openflight.inspection import read_record_facts

        return read_record_facts(source.path)

    def has_beside(self, path: Path, name: str) -> bool:
        return self._disk.follow(path.parent, [name], any_case=False) is not None

    def context_alone(self, path: Path) -> Context:
        return Context.alone(path, self._disk)

    def context_of(self, parent: Scene, external: External) -> Context:
        if external.file.path is None:
            raise refusal("missing-external", f"{external.file.href} was not found", "correct the path")
        return Context.below(parent, external.file.path, external.inherits, self._disk)

    def load_in(self, context: Context) -> Scene:
        # Imported late, so that a run pays only for the formats that it meets.
        if format_of(context.path) is formats.XML:
            from .xml.reader import read_scene
        elif format_of(context.path) is formats.STF:
            from .stf.reader import read_scene
        else:
            from .openflight.reader import read_scene
        return read_scene(context).model_copy(update={"loader": self})
