"""What a model and its textures are called, and where in the datastore they lie."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from ...schema.faults import Fault, Place
from .model import CdbModel, cdb_rule
from .naming import ARCHIVED, GT_GEOMETRY, GT_TEXTURE, OLD_GT_TEXTURE, Name, lod_name

_TEXTURE_KINDS = {*range(1, 11), *range(51, 65), 99}


def _files(model: CdbModel) -> Iterator[tuple[Literal["model", "texture"], Path, Name, Place]]:
    """The first of each is a key that goes into causes, so it must not be reworded."""
    yield "model", model.scene.source.path, model.name, model.context.node_place(0)
    for texture in model.textures:
        yield "texture", texture.path, texture.name, texture.place


@cdb_rule("error")
def cdb_misnamed_file(model: CdbModel) -> Iterator[Fault]:
    """The name of a model or a texture does not follow the pattern of its dataset.

    A simulator works out the name of the file that it needs, and learns a texture's purpose from the `Snnn` field.
    Letter case matters. [The manual](cdb.md#file-names) lists the patterns.

    Rename the file, and correct the paths that lead to it.
    """
    for what, _, name, place in _files(model):
        suffix = ".flt" if what == "model" else ".rgb"
        if not name.pattern:
            message = f"{what} {name.text} is not named after any CDB dataset of {what}s"
            cause = f"{what} {name.text} is not named after any CDB dataset of {what}s"
            example = "D500, D510, D600 or a tile and D300" if what == "model" else "D511, D601 or a tile and D301"
            help = f"start the name with {example}"
            yield from model.faults(place, message, "Volume 1, file names", help, cause=cause)
        elif not name.is_valid or (what == "model" and not name.text.endswith(suffix)):
            message = f"{what} {name.text} is not named as {name.pattern.fields}{suffix}"
            cause = f"{what} {name.text} is not named as {name.pattern.fields}{suffix}"
            help = "rename it; letter case matters, and the modeller's own part has 32 characters at most"
            yield from model.faults(place, message, name.pattern.requirement, help, cause=cause)
        elif what == "texture" and name.kind not in _TEXTURE_KINDS:
            message = f"texture {name.text} is of kind S{name.kind:03}, which does not exist"
            cause = f"texture {name.text} is of kind S{name.kind:03}, which does not exist"
            help = "use S001 for an ordinary texture"
            yield from model.faults(place, message, "Volume 1, Table 5-8", help, cause=cause)


@cdb_rule("warning")
def cdb_deprecated_texture_name(model: CdbModel) -> Iterator[Fault]:
    """A texture is named or filed in a way that the standard has replaced.

    That is dataset `D501`, now `D511`, and the kinds `S003` and `S099`. The standard still uses `S003` for quarterly
    textures in one place, and the folder `501_GTModelTexture` for `D511` files in another, so readers may differ.

    Use `D511` names in `511_GTModelTexture`, and `S009` for quarterly textures.
    """
    for _, path, name, place in model.textures:
        if name.is_valid and name.dataset == OLD_GT_TEXTURE:
            message = f"texture {name.text} has the deprecated D501 style of name"
            help = "name it D511_Snnn_Tnnn_LOD_TNAM.rgb"
            yield from model.faults(place, message, "V1-49 GT texture names", help, cause="D501")
        elif name.dataset == GT_TEXTURE and "501_GTModelTexture" in path.parts:
            message = "a D511 texture is in 501_GTModelTexture; the standard contradicts itself, naming both that "
            message += "folder and 511_GTModelTexture"
            yield from model.faults(place, message, "V6 §6.13", "move it to 511_GTModelTexture", cause="folder")
        if name.kind == 3:
            message = f"texture {name.text} is of kind S003; the standard contradicts itself, giving that kind to "
            message += "quarterly textures and deprecating it"
            requirement = "V6-38 quarterly-textures, and Volume 1, Table 5-8"
            yield from model.faults(place, message, requirement, "use S009", cause="S003")
        elif name.kind == 99:
            message = f"texture {name.text} is of the deprecated kind S099"
            yield from model.faults(place, message, "Volume 1, Table 5-8", "use a current kind", cause="S099")


@cdb_rule("error")
def cdb_wrong_folder(model: CdbModel) -> Iterator[Fault]:
    """A model or a library texture is not in the folder that its name calls for.

    A `D510` file lies in the folder of its level of detail. A library texture lies in `A/B/TNAM`, where A and B are the
    first two characters of its own name, in upper case. The folders above those are not checked.

    Move the file, and correct the paths that lead to it.
    """
    for what, path, name, place in _files(model):
        if name.dataset == GT_GEOMETRY and name.lod is not None:
            # Tiled datasets keep all the levels below 0 in one folder, and libraries may follow them.
            if path.parent.name not in (lod_name(name.lod), "LC" if name.lod < 0 else None):
                message = f"the model's name says {lod_name(name.lod)}, but it is in another folder"
                cause = f"the model's name says {lod_name(name.lod)}, but it is in another folder"
                yield from model.faults(place, message, "V1-47 GT geometry names", "move or rename it", cause=cause)
        elif name.texture and name.dataset not in ARCHIVED:
            wanted = (*name.texture[:2].upper(), name.texture)
            if path.parts[-4:-1] != wanted:
                message = f"{what} {name.text} is not in a folder {'/'.join(wanted)}"
                cause = f"{what} {name.text} is not in a folder {'/'.join(wanted)}"
                help = "move it, and correct its path"
                yield from model.faults(place, message, "V1-43 texture folders", help, cause=cause)


@cdb_rule("error")
def cdb_wrong_archive(model: CdbModel) -> Iterator[Fault]:
    """A geospecific model or texture is not in the ZIP archive of its tile.

    A simulator looks for it only at the top of the archive whose name is the start of the file's own.

    Pack the file. Ignore this rule while you work on unpacked files.
    """
    for what, path, name, place in _files(model):
        archive = f"{name.tile}.zip"
        if name.is_valid and name.dataset in ARCHIVED and path.parent.name != archive:
            message = f"{what} {name.text} is not in the archive {archive}"
            help = "pack it at the top of that archive"
            yield from model.faults(place, message, "V1-68 GS archives", help, cause=archive)
