"""A worker's part: the paths that one scene holds, and which of them it uses."""

from pathlib import Path
from typing import Literal, NamedTuple

from ...loader.context import Context
from ...loader.kinds import root_file
from ...loader.resolve.dependencies import Stamp, stamp_of
from ...loader.stf.root import read_root
from ...rules.engine.context import RuleContext
from ...schema.faults import LoadError
from ...schema.formats import STF
from ...schema.nodes import Library
from ...schema.scene import Scene
from ..execute.check_file import Worker, loader_context
from ..execute.results import CheckRequest

# By rule: what the copy will lack, though no file can be named as missing.
_WARNINGS = {
    "texture-not-in-palette": "it uses textures that are not in its palette; if it inherits them, pack its parent",
    "unresolved-reference": "it refers to another transmittal, for objects that were not read",
}


class StoredPath(NamedTuple):
    kind: Literal["texture", "shader file", "external file"]
    position: int
    href: str
    image: str | None = None  # a texture's id
    inherits: tuple[Library, ...] = ()  # of an external
    is_padded: bool = False  # white space was stripped to give `href`


class Uses(NamedTuple):
    images: frozenset[str] = frozenset()  # by id, in the palette in force
    own_shaders: frozenset[str] = frozenset()  # by path
    inherited_shaders: frozenset[str] = frozenset()


class Survey(NamedTuple):
    stamp: Stamp | None = None
    paths: tuple[StoredPath, ...] = ()
    uses: Uses = Uses()
    parts: dict[str, str] = {}  # the other files of a transmittal, by the names that it knows them by
    warnings: tuple[str, ...] = ()
    failure: str | None = None


def survey(worker: Worker, request: CheckRequest) -> Survey:
    stamp = stamp_of(request.path)
    try:
        context = loader_context(worker.loader, request)
        with worker.resolver.tracker.recording() as dependencies:
            scene = alone = worker.loader.load_in(context)
        if context.owners.keys() & {"images", "shaders"}:  # then the scene lacks the file's own palettes
            alone = worker.loader.load_in(Context.without_files(context.path, context.text_encoding))
        parts = _parts(request.path, list(dependencies.files)) if scene.source.format is STF else {}
    except LoadError as error:
        return Survey(failure=error.faults[0].message)
    if not scene.source.complete:
        reason = f": {scene.losses[0].message}" if scene.losses else ""
        return Survey(failure=f"it cannot be read to its end, so what it needs is not known{reason}")
    shaders = scene.source.shader_files
    uses = Uses(
        RuleContext(scene).used_image_ids,
        frozenset(shader.file.href for shader in shaders if not shader.owner),
        frozenset(shader.file.href for shader in shaders if shader.owner),
    )
    warnings = tuple(_WARNINGS[fault.rule] for fault in scene.faults if fault.rule in _WARNINGS)
    return Survey(stamp, _stored_paths(alone), uses, parts, warnings)


def died_on(request: CheckRequest) -> Survey:
    return Survey(failure="the process that was reading it died")


def _stored_paths(scene: Scene) -> tuple[StoredPath, ...]:
    paths = []
    for image in scene.images.values():
        if image.file:
            paths.append(StoredPath("texture", image.position or 0, image.file.href, image=image.id))
    for entry in scene.source.undrawn_palettes.get("shaders", {}).values():
        paths += [StoredPath("shader file", entry.position or 0, file.href) for file in entry.files]
    for external in scene.externals.values():
        position = external.position or 0
        is_padded = position in scene.source.padded_paths
        paths.append(StoredPath("external file", position, external.file.href, None, external.inherits, is_padded))
    return tuple(paths)


def _parts(path: str, files_read: list[str]) -> dict[str, str]:
    """Its content files, and the transmittals beside it that it takes images from."""
    roots = [path, *(file for file in files_read if root_file(file) == file)]
    spelt = {name.casefold(): name for root in roots for name in read_root(Path(root)).files}
    names = {file: Path(file).name for file in files_read if file != path}
    return {spelt.get(name.casefold(), name): file for file, name in names.items()}
