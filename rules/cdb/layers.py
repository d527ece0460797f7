"""How textures of the special kinds are put on faces: night maps, shadows, and the ways of blending."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...schema.appearance import Appearance
from ...schema.arrays import reduce_rows
from ...schema.base import Array
from ...schema.faults import Fault, count_in_cause, refusal
from ...schema.wording import counted
from .model import CdbModel, Texture, cdb_rule

_SHADOW, _NIGHT, _LIGHT = 7, 51, 53
_METHODS = {**dict.fromkeys((1, 2, *range(4, 10), 53, 54, 55), "modulate"), _NIGHT: "decal", 56: "add"}
_BUMP = 1
_NIGHT_MAPS = "V6-44 model-night-maps"
_MOST_TEXELS = 8192**2  # that are decoded to look at the alpha
_UV_ROUNDING = 1e-4


def _base_of(appearance: Appearance) -> str | None:
    return next((function.image for function in appearance.functions if function.layer == 0), None)


def _mismatches(model: CdbModel, faces: Array, night: Texture, base: Texture) -> Iterator[Fault]:
    own, other = night.image.header, base.image.header
    if not own or not other:
        return
    name, help = night.name.text, "make it from a copy of the base"
    wanted = 2 if other.channels <= 2 else 4
    if (own.width, own.height) != (other.width, other.height):
        message = f"night map {name} is {own.width} x {own.height}, "
        message += f"but its base {base.name.text} is {other.width} x {other.height}"
        cause = f"night map {name} is {own.width} x {own.height}, "
        cause += f"but its base {base.name.text} is {other.width} x {other.height}"
        yield from model.faults(faces, message, _NIGHT_MAPS, help, cause=cause)
    elif own.channels != wanted:
        message = f"night map {name} has {counted(own.channels, 'channel')}, "
        message += f"but its base's colour and an alpha make {wanted}"
        cause = f"night map {name} has {count_in_cause(own.channels, 'channel')}, "
        cause += f"but its base's colour and an alpha make {wanted}"
        yield from model.faults(faces, message, _NIGHT_MAPS, help, cause=cause)


def _with_other_uvs(model: CdbModel, layer: int) -> Array:
    """A mask of the primitives whose UVs differ between the base and a layer. Those that lack some are not in it."""
    corners = model.scene.primitives.corners
    both = 1 | (1 << layer)
    differs = (corners.layers & both) == both
    if differs.any():
        own, base = corners.coordinates[layer], corners.coordinates[0]
        differs &= ~np.isclose(own, base, atol=_UV_ROUNDING, equal_nan=True).all(axis=1)
    return reduce_rows(np.logical_or, differs, corners.start)


def _has_partial_alpha(texture: Texture) -> bool:
    header, pixels = texture.image.header, texture.image.pixels
    if header and pixels and header.channels in (2, 4):
        if header.width * header.height > _MOST_TEXELS:
            message = f"night map {texture.name.text} has more than {_MOST_TEXELS:,} texels"
            raise refusal("limit-exceeded", message, "scale it down")
        with suppress(OSError):
            alpha = pixels.read()[..., -1]
            return bool(((alpha > 0) & (alpha < 255)).any())
    return False


@cdb_rule("error")
def cdb_invalid_night_map(model: CdbModel) -> Iterator[Fault]:
    """A night map does not match its base texture, or comes without a light map.

    A night map (`S051`) replaces texels of the base texture one for one. It is a layer with effect 0, and has the
    base's size, UVs and colour format, and an alpha that is either 0 or full. It also needs a light map (`S053`).

    Make the night map from a copy of the base texture, and give its layer the base's UVs.
    """
    nights = model.with_texture_kind(_NIGHT)
    if not nights:
        return
    primitives = model.scene.primitives
    users: dict[tuple[str, int, str | None], list[int]] = {}  # appearances, by night map, layer and base
    for number, appearance in enumerate(primitives.appearances):
        for function in appearance.functions:
            if function.image in nights:
                users.setdefault((function.image, function.layer, _base_of(appearance)), []).append(number)
    upper_layers = {layer for _, layer, _ in users if layer}
    other_uvs = {layer: _with_other_uvs(model, layer) for layer in upper_layers}
    for (id, layer, base), numbers in users.items():
        faces, name = np.isin(primitives.appearance, numbers), model.palette[id].name.text
        if not layer or base is None:
            message = f"night map {name} lies on no base texture"
            cause = f"night map {name} lies on no base texture"
            yield from model.faults(faces, message, _NIGHT_MAPS, "make it a layer over one", cause=cause)
            continue
        if base in model.palette:
            yield from _mismatches(model, faces, model.palette[id], model.palette[base])
        message = f"night map {name} has other UVs than its base texture"
        cause = f"night map {name} has other UVs than its base texture"
        help = "copy the base's UVs to its layer"
        yield from model.faults(faces & other_uvs[layer], message, _NIGHT_MAPS, help, cause=cause)
        bumps = faces & model.with_offset(model.facts.effects.get((layer, _BUMP), []))
        message = f"night map {name} has the bump effect"
        cause = f"night map {name} has the bump effect"
        yield from model.faults(bumps, message, "V6-45 night-map-generation", "set effect 0", cause=cause)
    own = [texture for texture in model.textures if texture.image.id in nights]
    # By name, since a light map that was not found has a finding already.
    if own and not any(f"_S{_LIGHT:03}_" in image.file.name for image in model.scene.images.values() if image.file):
        message = "the model has a night map but no light map"
        cause = "the model has a night map but no light map"
        yield from model.faults(own[0].place, message, "V6 §6.13", "add a light map, of kind S053", cause=cause)
    for texture in filter(_has_partial_alpha, own):
        message = f"night map {texture.name.text} has alpha values between 0 and full"
        cause = f"night map {texture.name.text} has alpha values between 0 and full"
        yield from model.faults(texture.place, message, "V6 §6.13", "make each texel clear or opaque", cause=cause)


@cdb_rule("warning")
def cdb_wrong_blending(model: CdbModel) -> Iterator[Fault]:
    """A texture's `.attr` does not have the environment mode that its kind is blended with.

    Night maps are decals, detail textures add, and most other kinds modulate. The standard demands that mode in a night
    map's `.attr`, yet says that readers ignore `.attr` files. Other kinds need no such file.

    Set the mode, so that the model looks the same in every reader.
    """
    for image, _, name, place in model.textures:
        wanted = _METHODS.get(name.kind or 0)
        stated = image.attributes.method if image.attributes else None
        help = f"set the environment mode in its .attr to {wanted}"
        if name.kind == _NIGHT and stated != wanted:
            message = f"night map {name.text} must have an .attr that says decal; "
            message += "the standard contradicts itself, since it also says that .attr files are ignored"
            cause = f"night map {name.text} must have an .attr that says decal; "
            cause += "the standard contradicts itself, since it also says that .attr files are ignored"
            yield from model.faults(place, message, "V6-45 night-map-generation", help, cause=cause)
        elif wanted and stated and stated != wanted:
            message = f"the .attr of {name.text} says {stated}, but CDB readers {wanted} a texture of its kind"
            cause = f"the .attr of {name.text} says {stated}, but CDB readers {wanted} a texture of its kind"
            yield from model.faults(place, message, "V6 §6.13", help, cause=cause)


@cdb_rule("error")
def cdb_unflagged_shadow(model: CdbModel) -> Iterator[Fault]:
    """A face with a shadow map is not under an object with the shadow flag.

    A simulator that casts its own shadows leaves out such objects. Without the flag it draws the face as part of the
    model.

    Move the face to an object of its own, and set that object's shadow flag.
    """
    shadows = model.with_texture_kind(_SHADOW)
    if shadows:
        scene = model.scene
        objects = [index for index, node in enumerate(scene.nodes) if "shadow" in (node.appearance.roles or ())]
        flagged = model.below(objects)
        with_shadow_map = model.with_appearance(lambda appearance: _base_of(appearance) in shadows)
        faces = with_shadow_map & ~flagged[scene.primitives.node]
        message = "a face with a shadow map is not under a shadow object"
        cause = "a face with a shadow map is not under a shadow object"
        help = "set its object's shadow flag"
        yield from model.faults(faces, message, "V6-42 texture-shadow-geometry", help, cause=cause)
