"""Each texture by itself: its format and size, and the files that must lie beside it."""

from collections.abc import Iterator

from ...schema.faults import Fault, count_in_cause
from ...schema.images import Image, ImageHeader
from ...schema.wording import counted, listed
from .mipmaps import Mipmap, mipmaps_of
from .model import CdbModel, Texture, cdb_rule

# By kind: what messages call it, what causes call it, and how many channels it may have.
_CHANNELS = {
    7: ("shadow map", "shadow map", (1,)),
    52: ("normal map", "normal map", (3,)),
    56: ("detail texture", "detail texture", (1, 3)),
    58: ("gloss map", "gloss map", (1,)),
    59: ("heat map", "heat map", (1,)),
    61: ("mask", "mask", (1,)),
    62: ("occlusion, roughness and metalness map", "occlusion, roughness and metalness map", (3,)),
    63: ("roughness and metalness map", "roughness and metalness map", (2,)),
    64: ("occlusion map", "occlusion map", (1,)),
}
_QUARTERLY = (4, "quarterly", "V6-38 quarterly-textures")
_SETS = {2: (12, "monthly", "V6-39 monthly-textures"), 3: _QUARTERLY, 9: _QUARTERLY}


def _readable(model: CdbModel) -> Iterator[tuple[Texture, ImageHeader]]:
    return ((texture, texture.image.header) for texture in model.textures if texture.image.header)


def _size_problem(texture: Texture, header: ImageHeader) -> tuple[str, str] | None:
    """The message and the cause."""
    name, width, height, exponent = texture.name.text, header.width, header.height, texture.name.width
    if width.bit_count() != 1 or height.bit_count() != 1:
        message = f"texture {name} is {width} x {height}, and each side must be a power of two"
        cause = f"texture {name} is {width} x {height}, and each side must be a power of two"
        return message, cause
    if exponent is not None and max(width, height) != 2**exponent:
        side = 2**exponent
        message = f"texture {name} is {width} x {height}, but W{exponent:02} says that the longer side is {side}"
        cause = f"texture {name} is {width} x {height}, but W{exponent:02} says that the longer side is {side}"
        return message, cause
    return None


def _mipmaps(texture: Texture, header: ImageHeader) -> list[Mipmap]:
    """None can be worked out for a texture whose own size is wrong."""
    return [] if _size_problem(texture, header) else list(mipmaps_of(texture.name, header))


def _missing_mipmaps(model: CdbModel, texture: Texture, header: ImageHeader) -> dict[int, str]:
    """The field that tells each missing one apart, by its longer side."""
    return {
        max(mipmap.width, mipmap.height): mipmap.label
        for mipmap in _mipmaps(texture, header)
        if not model.inspector.has_beside(texture.path, mipmap.file)
    }


def _mipmap_problem(mipmap: Mipmap, image: Image) -> str | None:
    header, problem = image.header, image.problem
    if problem and problem.kind == "lfs-pointer":
        return "is a Git LFS pointer"
    if problem and problem.reason:
        return f"cannot be read: {problem.reason}"
    if not header or header.format != "SGI":
        return "is not an SGI image"
    if (header.width, header.height) != (mipmap.width, mipmap.height):
        return f"is {header.width} x {header.height}, not {mipmap.width} x {mipmap.height}"
    return None


def _is_there(model: CdbModel, texture: Texture, file: str) -> bool:
    """An empty file marks a deleted one."""
    return model.inspector.has_beside(texture.path, file) and not model.inspector.is_empty(texture.path.with_name(file))


@cdb_rule("error")
def cdb_wrong_texture_format(model: CdbModel) -> Iterator[Fault]:
    """A texture is not an SGI image named `.rgb`, or has the wrong number of channels for its kind.

    The suffix is `.rgb` whatever the channels. Shadow, gloss, heat and occlusion maps and masks have one channel,
    roughness and metalness maps two, normal and ORM maps three, and detail textures one or three.

    Convert or rename the image.
    """
    for (_, path, name, place), header in _readable(model):
        what, key, channels = _CHANNELS.get(name.kind or 0, ("", "", ()))
        if header.format != "SGI":
            message = f"texture {name.text} is a {header.format} image, not SGI"
            cause = f"texture {name.text} is a {header.format} image, not SGI"
            help = "convert it to SGI, named .rgb"
            yield from model.faults(place, message, "Volume 1, file formats", help, cause=cause)
        elif path.suffix != ".rgb":
            message = f"texture {name.text} does not end in .rgb"
            cause = f"texture {name.text} does not end in .rgb"
            help = "rename it, whatever its channels"
            yield from model.faults(place, message, "Volume 1, file formats", help, cause=cause)
        if channels and header.channels not in channels:
            allowed = [str(count) for count in channels]
            wanted = listed(allowed, joint="or")
            message = f"{what} {name.text} has {counted(header.channels, 'channel')}, not {wanted}"
            cause = f"{key} {name.text} has {count_in_cause(header.channels, 'channel')}, not {' or '.join(allowed)}"
            yield from model.faults(place, message, "V6 §6.13", f"save it with {wanted}", cause=cause)


@cdb_rule("error")
def cdb_wrong_texture_size(model: CdbModel) -> Iterator[Fault]:
    """A texture's sides are not powers of two, or are not what its name says.

    `Wnn` in a name says that the longer side has 2 to the power nn texels. Simulators budget memory by it.

    Resize the image to the nearest power of two, or correct the name.
    """
    for texture, header in _readable(model):
        if problem := _size_problem(texture, header):
            message, cause = problem
            yield from model.faults(texture.place, message, "V6 §6.13", "resize it, or correct the name", cause=cause)


@cdb_rule("error")
def cdb_missing_mipmap(model: CdbModel) -> Iterator[Fault]:
    """A library texture lacks some of its mipmaps.

    Each halving of a texture is a file of its own in the same folder, with the next lower `Wnn` or LOD in its name. A
    simulator loads only the one that it needs. Geospecific textures, whose mipmaps are in other tiles, are not judged.

    Generate the missing files.
    """
    for texture, header in _readable(model):
        missing = _missing_mipmaps(model, texture, header)
        if any(side > 1 for side in missing):  # the last one alone is left to `cdb-one-texel-side`
            message = f"texture {texture.name.text} lacks {counted(len(missing), 'mipmap')}: "
            message += listed(list(missing.values()))
            help = "put a file for each halving beside it"
            yield from model.faults(texture.place, message, "V6-40 texture-mipmap", help, cause=texture.name.text)


@cdb_rule("error")
def cdb_invalid_mipmap(model: CdbModel) -> Iterator[Fault]:
    """A mipmap file of a library texture is not an SGI image, or is not half the size of the one before.

    A simulator loads these files by name as the model recedes, so the fault shows only from a distance. Each halves
    both sides of the last, and a side stops at 1. Their pixels are not compared with the texture's.

    Generate the mipmaps again from the texture.
    """
    for texture, header in _readable(model):
        wrong = []
        for mipmap in _mipmaps(texture, header):
            image = model.inspector.image_beside(texture.path, mipmap.file)
            if image and (problem := _mipmap_problem(mipmap, image)):
                wrong.append((mipmap, problem))
        if wrong:
            (first, problem), *others = wrong
            message = f"mipmap {first.file} {problem}"
            if others:
                message += f"; also wrong: {listed([mipmap.label for mipmap, _ in others])}"
            help = f"generate the mipmaps of {texture.name.text} again"
            yield from model.faults(texture.place, message, "V6-40 texture-mipmap", help, cause=texture.name.text)


@cdb_rule("warning")
def cdb_one_texel_side(model: CdbModel) -> Iterator[Fault]:
    """A texture is one texel wide or high, or its mipmaps stop short of one texel.

    The standard says that each side has at least two texels, yet counts mipmaps down to one, so a reader may go by
    either.

    Both are met by textures of at least 2 x 2 whose mipmaps go down to 1 x 1.
    """
    dispute = "the standard contradicts itself, asking for sides of at least 2 and for mipmaps down to 1"
    cause_ending = "the standard contradicts itself, asking for sides of at least 2 and for mipmaps down to 1"
    for texture, header in _readable(model):
        if min(header.width, header.height) == 1 and not _size_problem(texture, header):
            message = f"texture {texture.name.text} is {header.width} x {header.height}; {dispute}"
            cause = f"texture {texture.name.text} is {header.width} x {header.height}; {cause_ending}"
            yield from model.faults(texture.place, message, "V6 §6.13", "make each side at least 2", cause=cause)
            continue
        missing = _missing_mipmaps(model, texture, header)
        if missing.keys() == {1}:
            message = f"texture {texture.name.text} lacks its 1 x 1 mipmap, {missing[1]}; {dispute}"
            cause = f"texture {texture.name.text} lacks its 1 x 1 mipmap, {missing[1]}; {cause_ending}"
            yield from model.faults(texture.place, message, "V6-40 texture-mipmap", "add the file", cause=cause)


@cdb_rule("error")
def cdb_incomplete_texture_set(model: CdbModel) -> Iterator[Fault]:
    """A monthly or quarterly texture lacks others of its set.

    A model names one of them, and the simulator picks the one for the date by changing `Tnnn`. All 12, or all 4, must
    lie in the same folder or archive. An empty file counts as deleted.

    Add the missing images, or make the texture a year-round one, `S001`.
    """
    in_palette = {image.file.name for image in model.scene.images.values() if image.file}  # reported as missing
    judged = set()
    for texture in model.textures:
        name = texture.name
        key = name.changed("index", "nnn")
        if name.kind not in _SETS or key in judged:
            continue
        judged.add(key)
        count, what, requirement = _SETS[name.kind]
        absent = []
        for index in range(1, count + 1):
            file = name.changed("index", f"{index:03}")
            if file not in in_palette and not _is_there(model, texture, file):
                absent.append(f"T{index:03}")
        if absent:
            message = f"the {what} set {key} lacks {listed(absent)}"
            yield from model.faults(texture.place, message, requirement, f"put all {count} beside it", cause=key)
