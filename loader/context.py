"""What a file gets from the files that refer to it: folders to search, and libraries to use."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ..schema.appearance import LightPointStyle, Material
from ..schema.base import Vector
from ..schema.files import FileReference
from ..schema.images import Image
from ..schema.nodes import Library
from ..schema.scene import Scene
from ..schema.settings import DEFAULT_TEXT_ENCODING
from ..schema.source import UNDRAWN_LIBRARIES, UndrawnPalette
from .images.reader import describe_image
from .palettes import UNKNOWN_PALETTES, Palettes
from .resolve.path_resolver import NullResolver, PathResolver, Search


@dataclass(frozen=True)
class Context:
    """A library that is empty here is not inherited: the file uses its own."""

    path: Path
    resolver: PathResolver
    folders: tuple[Path, ...]
    owners: dict[Library, Path] = field(default_factory=dict)
    images: dict[str, Image] = field(default_factory=dict)
    materials: dict[str, Material] = field(default_factory=dict)
    light_point_styles: dict[str, LightPointStyle] = field(default_factory=dict)
    colours: tuple[Vector, ...] = ()
    undrawn_palettes: dict[Library, UndrawnPalette] = field(default_factory=dict)

    @classmethod
    def alone(cls, path: Path, resolver: PathResolver) -> Self:
        path = path.absolute()
        return cls(path, resolver, (path.parent,))

    @classmethod
    def without_files(cls, path: Path, text_encoding: str = DEFAULT_TEXT_ENCODING) -> Self:
        return cls.alone(path, NullResolver(lambda folder: Search(text_encoding=text_encoding)))

    @classmethod
    def below(cls, parent: Scene, path: Path, inherits: tuple[Library, ...], resolver: PathResolver) -> Self:
        source = parent.source
        undrawn = source.undrawn_palettes or UNKNOWN_PALETTES
        offered = Palettes(parent.images, parent.materials, parent.light_point_styles, parent.colours, undrawn)
        # As in OpenSceneGraph, a child keeps its own library when the parent has none of that kind.
        lent = {library: offered.of(library) for library in inherits if offered.of(library)}
        owners = {library: source.inherited.get(library, source.path) for library in lent}
        return cls.inheriting(path, resolver, tuple(dict.fromkeys((path.parent, *source.folders))), owners, lent)

    @classmethod
    def inheriting(
        cls,
        path: Path,
        resolver: PathResolver,
        folders: tuple[Path, ...],
        owners: dict[Library, Path],
        lent: dict[Library, Any],
    ) -> Self:
        undrawn = {library: lent[library] for library in lent if library in UNDRAWN_LIBRARIES}
        drawn = {library.replace("-", "_"): lent[library] for library in lent if library not in undrawn}
        return cls(path, resolver, folders, owners, undrawn_palettes=undrawn, **drawn)

    @property
    def text_encoding(self) -> str:
        return self.resolver.search_in(self.path.parent).text_encoding

    def find(self, href: str) -> FileReference:
        return self.resolver.find(href, self.folders)

    def beside(self, name: str, any_case: bool) -> Path | None:
        """Another file of this scene, which is about to be read."""
        path = self.resolver.beside(self.path, name, any_case)
        if path:
            self.resolver.tracker.will_read(str(path))
        return path

    def image(self, href: str, **fields: Any) -> Image:
        file = self.find(href)
        return Image(file=file, **fields, **(describe_image(file.path, self.resolver) if file.path else {}))
