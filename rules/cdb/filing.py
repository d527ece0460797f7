"""What a model and its textures are called, and where in the datastore they lie."""

from collections.abc import Iterator
from pathlib import Path

from ...schema.faults import Fault
from .model import CdbModel, cdb_rule
from .naming import ARCHIVED, GT_GEOMETRY, OLD_GT_TEXTURE, Name, lod_name
from .tiles import Tile

_TEXTURE_KINDS = {*range(1, 11), *range(51, 65), 99}
_TILED_DATASETS = {
    300: "GSModelGeometry",
    301: "GSModelTexture",
    305: "GSModelInteriorGeometry",
    306: "GSModelInteriorTexture",
    310: "T2DModelGeometry",
}


def _tile_folders(dataset: int, tile: Tile) -> tuple[str, ...]:
    level = lod_name(tile.lod) if tile.lod >= 0 else "LC"
    return tile.latitude, tile.longitude, f"{dataset}_{_TILED_DATASETS[dataset]}", level, tile.row


def _tile_folder_of(path: Path, name: Name) -> Path | None:
    """The folder of the file, or of its archive. None if it is in another archive, which is `cdb-wrong-archive`."""
    if name.dataset not in ARCHIVED:
        return path.parent
    if path.parent.name == name.archive:
        return path.parent.parent
    return None if any(part.lower().endswith(".zip") for part in path.parts) else path.parent


@cdb_rule("error")
def cdb_misnamed_file(model: CdbModel) -> Iterator[Fault]:
    """The name of a model or a texture does not follow the pattern of its dataset.

    A simulator works out the name of the file that it needs, and learns a texture's purpose from the `Snnn` field.
    Letter case matters. [The manual](cdb.md#file-names) lists the patterns.

    Rename the file, and correct the paths that lead to it.
    """
    for what, _, name, place in model.files:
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
    """A texture is named in a way that the standard has replaced.

    That is dataset `D501`, now `D511`, and the kinds `S003` and `S099`. The standard still uses `S003` for quarterly
    textures in one place, so readers may differ.

    Use `D511` names, and `S009` for quarterly textures.
    """
    for _, _, name, place in model.textures:
        if name.is_valid and name.dataset == OLD_GT_TEXTURE:
            message = f"texture {name.text} has the deprecated D501 style of name"
            help = "name it D511_Snnn_Tnnn_LOD_TNAM.rgb"
            yield from model.faults(place, message, "V1-49 GT texture names", help, cause="D501")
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
    """A model or a texture is not in the folder that its name calls for.

    A `D510` file lies in the folder of its level of detail. A library texture lies in `A/B/TNAM`, where A and B are the
    first two characters of its own name, in upper case. A tile's file or archive lies in five folders that repeat its
    name, such as `N32/W118/300_GSModelGeometry/L05/U3`, with all the levels below 0 in `LC`. The folders above those
    are not checked.

    Move the file, and correct the paths that lead to it.
    """
    for what, path, name, place in model.files:
        if name.dataset == GT_GEOMETRY and name.lod is not None:
            # Tiled datasets keep all the levels below 0 in one folder, and libraries may follow them.
            if path.parent.name not in (lod_name(name.lod), "LC" if name.lod < 0 else None):
                message = f"the model's name says {lod_name(name.lod)}, but it is in another folder"
                cause = f"the model's name says {lod_name(name.lod)}, but it is in another folder"
                yield from model.faults(place, message, "V1-47 GT geometry names", "move or rename it", cause=cause)
        elif name.tile and name.dataset:
            wanted, folder = _tile_folders(name.dataset, name.tile), _tile_folder_of(path, name)
            if folder and folder.parts[-len(wanted) :] != wanted:
                message = f"{what} {name.text} is not in a folder {'/'.join(wanted)}"
                help = "move it or its archive there, or correct its name"
                yield from model.faults(place, message, "V1-67 tile names, §3.6.2", help, cause="/".join(wanted))
        elif name.texture:
            wanted = (*name.texture[:2].upper(), name.texture)
            if path.parts[-4:-1] != wanted:
                message = f"{what} {name.text} is not in a folder {'/'.join(wanted)}"
                cause = f"{what} {name.text} is not in a folder {'/'.join(wanted)}"
                help = "move it, and correct its path"
                yield from model.faults(place, message, "V1-43 texture folders", help, cause=cause)


@cdb_rule("error")
def cdb_wrong_archive(model: CdbModel) -> Iterator[Fault]:
    """A geospecific model or texture is not in the ZIP archive of its tile.

    A simulator looks for it only at the top of the archive of its tile and dataset. That archive is named `S001_T001`,
    whatever the selectors of the file.

    Pack the file. Ignore this rule while you work on unpacked files.
    """
    for what, path, name, place in model.files:
        if name.is_valid and name.dataset in ARCHIVED and path.parent.name != name.archive:
            message = f"{what} {name.text} is not in the archive {name.archive}"
            cause = "_".join(name.text.split("_")[:7]) + ".zip"
            help = "pack it at the top of that archive"
            yield from model.faults(place, message, "V1-68 GS archives", help, cause=cause)
