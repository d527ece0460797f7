"""Loading a scene, in whichever format, alone or as another's external."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from ..schema import formats
from ..schema.faults import refusal
from ..schema.images import Image
from ..schema.inspection import BoundingVolume, RecordFacts
from ..schema.nodes import External, Library
from ..schema.scene import Scene
from ..schema.source import Source
from ..schema.stages import Stages, finished
from .context import Context
from .files import is_empty
from .images.reader import describe_image
from .kinds import format_of, root_file
from .palettes import Palettes
from .resolve.path_resolver import PathResolver

_OWNERS_KEPT = 32


class Loader:
    """Loads scenes. Folder listings and image headers are remembered, so use one Loader for one run."""

    def __init__(self, resolver: PathResolver | None = None) -> None:
        self._resolver = resolver or PathResolver()
        self._palettes_of = lru_cache(_OWNERS_KEPT)(self._read_palettes)

    def __reduce__(self) -> tuple[object, ...]:
        """A pickled Scene takes its Loader along, to find its externals; but not what that remembers."""
        return type(self), (self._resolver,)

    @property
    def files_read(self) -> list[Path]:
        """The images and other files that its scenes have needed."""
        return [*map(Path, self._resolver.tracker.current.files)]

    def load(self, path: Path) -> Scene:
        return self.load_in(self.context_alone(Path(root_file(path))))

    def load_external(self, parent: Scene, external: External) -> Scene:
        context = self.context_of(parent, external)
        self._resolver.tracker.will_read(str(context.path))  # a rule that asks for it depends on all of it
        scene = self.load_in(context)
        if scene.externals:  # the cache does not know where their paths lead
            self._resolver.tracker.current.is_cacheable = False
        return scene

    def record_facts(self, source: Source) -> RecordFacts:
        from .openflight.inspection import read_record_facts

        return read_record_facts(source.path)

    def bounding_volumes(self, source: Source) -> list[BoundingVolume]:
        from .openflight.inspection import read_bounding_volumes

        return read_bounding_volumes(source.path)

    def has_beside(self, path: Path, name: str) -> bool:
        return self._resolver.beside(path, name) is not None

    def image_beside(self, path: Path, name: str) -> Image | None:
        found = self._resolver.beside(path, name)
        return Image(id=name, **describe_image(found, self._resolver)) if found else None

    def is_empty(self, path: Path) -> bool:
        self._resolver.tracker.will_read(str(path))
        return is_empty(path)

    def context_alone(self, path: Path) -> Context:
        return Context.alone(path, self._resolver)

    def context_of(self, parent: Scene, external: External) -> Context:
        if external.file.path is None:
            raise refusal("missing-external", f"{external.file.href} was not found", "correct the path")
        return Context.below(parent, external.file.path, external.inherits, self._resolver)

    def context_under(
        self, path: Path, folders: tuple[Path, ...], owners: Mapping[Library, tuple[Path, tuple[Path, ...]]]
    ) -> Context:
        """`owners` has the path and folders of the file that holds each inherited palette. Its scene is not built."""
        inherited = {}
        for library, owner in owners.items():
            palettes, is_cacheable = self._palettes_of(*owner)
            inherited[library] = palettes.of(library)
            self._resolver.tracker.current.is_cacheable &= is_cacheable
        paths = {library: owner[0] for library, owner in owners.items()}
        return Context.inheriting(path, self._resolver, folders, paths, inherited)

    def _read_palettes(self, path: Path, folders: tuple[Path, ...]) -> tuple[Palettes, bool]:
        if format_of(path) is formats.XML:
            from .xml.scan import read_palettes
        else:
            from .openflight.scan import read_palettes
        with self._resolver.tracker.recording() as dependencies:
            return read_palettes(Context(path, self._resolver, folders)), dependencies.is_cacheable

    def load_in(self, context: Context) -> Scene:
        return finished(self.stages_of(context))

    def stages_of(self, context: Context) -> Stages[Scene]:
        # Imported late, so that a run pays only for the formats that it meets.
        format = format_of(context.path)
        if format is formats.XML:
            from .xml import reader as xml

            scene = xml.read_scene(context)
        elif format is formats.STF:
            from .stf import reader as stf

            scene = stf.read_scene(context)
        else:
            from .openflight import reader as openflight

            scene = yield from openflight.stages_of(context)
        return scene.model_copy(update={"loader": self})
