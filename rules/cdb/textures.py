"""Each texture by itself: its format and size, and the files that must lie beside it."""

from collections.abc import Iterator

from ...schema.faults import Fault, count_in_cause
from ...schema.images import ImageHeader
from ...schema.wording import counted, listed
from .model import CdbModel, Texture, cdb_rule
from .naming import ARCHIVED, COARSEST_LOD, lod_name

# By kind: what messages call it, what causes call it, and how many channels it may have.
_CHANNELS = {
    7: ("shadow map", "shadow map", (1,)),
    52: ("normal map", "normal map", (3,)),
    56: ("detail texture", "detail texture", (1, 3)),
    58: ("gloss map", "gloss map", (1,)),
    59: ("heat map", "heat map", (1,)),
    61: ("mask", "mask", (1,)),
    62: ("occlusion, roughness and metalness map", "occlusion, roughness and metalness map", (3,)),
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


def _missing_mipmaps(model: CdbModel, texture: Texture, header: ImageHeader) -> dict[int, str]:
    """The field that tells each missing one apart, by its longer side. A tile's mipmaps are in other tiles."""
    name, missing = texture.name, {}
    if not name.is_valid or name.dataset in ARCHIVED or _size_problem(texture, header):
        return {}
    side = max(header.width, header.height)
    for step in range(1, side.bit_length()):
        if name.width is not None:
            label = f"W{name.width - step:02}"
            file = name.changed("width", label[1:])
        elif name.lod is not None and name.lod - step >= COARSEST_LOD:
            label = lod_name(name.lod - step)
            file = name.changed("lod", label)
        else:
            break
        if not model.inspector.has_beside(texture.path, file):
            missing[side >> step] = label
    return missing


@cdb_rule("error")
def cdb_wrong_texture_format(model: CdbModel) -> Iterator[Fault]:
    """A texture is not an SGI image named `.rgb`, or has the wrong number of channels for its kind.

    The suffix is `.rgb` whatever the channels. Shadow, gloss and heat maps and masks have one channel, normal and ORM
    maps three, and detail textures one or three.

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
    lie in the same folder. Geospecific sets, which are spread over several archives, are not judged.

    Add the missing images, or make the texture a year-round one, `S001`.
    """
    in_palette = {image.file.name for image in model.scene.images.values() if image.file}  # reported as missing
    judged = set()
    for _, path, name, place in model.textures:
        key = name.changed("index", "nnn")
        if name.kind not in _SETS or name.dataset in ARCHIVED or key in judged:
            continue
        judged.add(key)
        count, what, requirement = _SETS[name.kind]
        absent = []
        for index in range(1, count + 1):
            file = name.changed("index", f"{index:03}")
            if file not in in_palette and not model.inspector.has_beside(path, file):
                absent.append(f"T{index:03}")
        if absent:
            message = f"the {what} set {key} lacks {listed(absent)}"
            yield from model.faults(place, message, requirement, f"put all {count} in its folder", cause=key)
