"""What a file gets from the files that refer to it: folders to search, and libraries to use."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ..schema.appearance import LightPointStyle, Material
from ..schema.base import Vector
from ..schema.images import FileReference, Image
from ..schema.nodes import Library
from ..schema.scene import Scene
from .images.reader import describe_image
from .resolve.path_resolver import PathResolver


@dataclass(frozen=True)
class Context:
    """A library that is empty here is not inherited: the file uses its own."""

    path: Path
    disk: PathResolver
    folders: tuple[Path, ...]
    owners: dict[Library, Path] = field(default_factory=dict)
    images: dict[str, Image] = field(default_factory=dict)
    materials: dict[str, Material] = field(default_factory=dict)
    light_point_styles: dict[str, LightPointStyle] = field(default_factory=dict)
    colours: tuple[Vector, ...] = ()

    @classmethod
    def alone(cls, path: Path, disk: PathResolver) -> Self:
        path = path.absolute()
        return cls(path, disk, (path.parent,))

    @classmethod
    def below(cls, parent: Scene, path: Path, inherits: tuple[Library, ...], disk: PathResolver) -> Self:
        libraries: dict[str, Any] = {}
        owners = {}
        for library in inherits:
            name = library.replace("-", "_")
            # As in OpenSceneGraph, a child keeps its own library when the parent has none of that kind.
            if content := getattr(parent, name):
                libraries[name] = content
                owners[library] = parent.source.inherited.get(library, parent.source.path)
        folders = tuple(dict.fromkeys((path.parent, *parent.source.folders)))
        return cls(path, disk, folders, owners, **libraries)

    def find(self, href: str) -> FileReference:
        return self.disk.find(href, self.folders)

    def image(self, href: str, **fields: Any) -> Image:
        file = self.find(href)
        return Image(file=file, **fields, **(describe_image(file.path, self.disk) if file.path else {}))
