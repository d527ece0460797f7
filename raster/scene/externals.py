"""Loading the files that a scene refers to, with one scene for each way in which a file's references resolve.

A file's textures and externals are also looked for in the folders of the files that lead to it, so one file can look
different under two parents.
"""

import os
from collections.abc import Hashable
from functools import cache
from pathlib import Path

from ...schema.faults import LoadError
from ...schema.files import FileReference
from ...schema.nodes import External
from ...schema.scene import Scene

Folders = tuple[Path, ...]  # where references are looked for, nearest first

# Chains of references can double at each level. Past this many to one file, only the referring folder counts.
_MAX_CHAINS = 64


class Externals:
    def __init__(self, top: Scene, warnings: list[str]) -> None:
        self._warnings = warnings
        self._identity = cache(_identity)
        self._chains: dict[Hashable, set[Folders]] = {}  # by target: a file with what it inherits
        self._first_chain: dict[tuple[Hashable, Path], Folders] = {}  # by target and referring folder
        self._in_any_chain: dict[Hashable, Scene | None] = {}  # by target; None if it cannot be loaded
        self._in_chain: dict[tuple[Hashable, Folders], Scene] = {}
        self._distinct: dict[Hashable, Scene] = {}
        self._resolved_images: dict[int, Hashable] = {}  # by the id of a scene in `_distinct`
        self._shared(top)

    def load(self, parent: Scene, folders: Folders, external: External) -> tuple[Scene | None, Folders]:
        """The external's scene, or None after a warning; and the folders that it searches, given the parent's.

        Scenes that resolve alike are one object, so their own `source.folders` may be those of another chain.
        """
        target = self._target(parent, external)
        folders = self._bounded(target, folders)
        if target not in self._in_any_chain and (target, folders) not in self._in_chain:
            self._read(target, parent, folders, external)
        if external.file.path is None:
            return None, ()
        scene = self._in_any_chain[target] if target in self._in_any_chain else self._in_chain[target, folders]
        return scene, tuple(dict.fromkeys((external.file.path.parent, *folders)))

    def _target(self, parent: Scene, external: External) -> Hashable:
        owners = {}
        for library in external.inherits:
            # A child keeps a library that its parent lacks. Those that a scene does not hold are not drawn.
            if getattr(parent, library.replace("-", "_"), None):
                owners[library] = parent.source.inherited.get(library, parent.source.path)
        images = self._resolved_images[id(parent)] if "images" in owners else None
        return self._resolved(external.file), frozenset(owners.items()), images

    def _bounded(self, target: Hashable, folders: Folders) -> Folders:
        chains = self._chains.setdefault(target, set())
        first = self._first_chain.setdefault((target, folders[0]), folders)
        if folders not in chains and len(chains) >= _MAX_CHAINS:
            return first
        chains.add(folders)
        return folders

    def _read(self, target: Hashable, parent: Scene, folders: Folders, external: External) -> None:
        source = parent.source.model_copy(update={"folders": folders})
        try:
            scene = parent.model_copy(update={"source": source}).load_external(external)
        except LoadError as error:
            self._warnings.append(f"external {external.file.href} is left out: {error.faults[0].message}")
            self._in_any_chain[target] = None
            return
        if _needs_referring_folders(scene):
            self._in_chain[target, folders] = self._shared(scene)
        else:
            self._in_any_chain[target] = self._shared(scene)

    def _shared(self, scene: Scene) -> Scene:
        """The first scene of this file whose references all led to the same files."""
        images = frozenset((key, self._resolved(image.file)) for key, image in scene.images.items() if image.file)
        externals = tuple(self._resolved(external.file) for external in scene.externals.values())
        owners = frozenset(scene.source.inherited.items())
        first = self._distinct.setdefault((self._identity(scene.source.path), owners, images, externals), scene)
        self._resolved_images[id(first)] = images
        return first

    def _resolved(self, file: FileReference) -> Hashable:
        return self._identity(file.path) if file.path else file.href


def _identity(path: Path) -> tuple[str, str]:
    """The folder counts too: a symbolic link has its own neighbours, such as textures or an `.attr` file."""
    return os.path.realpath(path.parent), os.path.realpath(path)


def _needs_referring_folders(scene: Scene) -> bool:
    files = [external.file for external in scene.externals.values()]
    if "images" not in scene.source.inherited:
        files += [image.file for image in scene.images.values() if image.file]
    return not all(_is_found_first(file, scene.source.path.parent) for file in files)


def _is_found_first(file: FileReference, own_folder: Path) -> bool:
    """Whether the search ended before it came to any referring folder."""
    if file.path is None or file.wrong_case:
        return False
    if file.absolute:
        return not file.by_name or file.path.parent == own_folder
    return file.local
