"""Texture mapping controls that do not suit their map, or the vertices that they are used on."""

from collections.abc import Iterator

import numpy as np

from ..schema.arrays import reduce_rows
from ..schema.faults import Fault
from ..schema.images import Image
from ..schema.pex.textures import TextureMapping
from ..schema.primitives import Kind
from ..schema.wording import counted
from .engine.context import RuleContext
from .engine.registry import rule
from .pex.entries import entry_of, spelt, states_in_use


@rule("error", family="texture-maps")
def mipmap_magnification(context: RuleContext) -> Iterator[Fault]:
    """A texture mapping has a mipmap method as its mag method.

    A magnified map is always read from its base level. Calling this `BadValue` is this project's choice.

    Use `single-base` or `weighted-base`.
    """
    for mapping in context.scene.tables.texture_mappings:
        method = mapping.supported().mag_sample
        if "mipmap" in method:
            help = f"use {method.partition('-')[0]}-base"
            yield entry_of(mapping).fault("", f"mag-sample cannot be the mipmap method {method} (BadValue)", help)


@rule("error", family="texture-maps")
def invalid_map_shape(context: RuleContext) -> Iterator[Fault]:
    """An image's size does not suit its `dimensions` and `depth`.

    A 1D map is a picture of one row. A 3D map holds its slices one above the other, so its height is a multiple of
    its depth. Other maps have no depth.

    Correct the attributes or the picture.
    """
    for image in context.used_images:
        height = image.header.height if image.header else image.depth
        if image.dimensions < 3 and image.depth > 1:
            problem, help = f"has a depth of {image.depth}", 'say dimensions="3"'
        elif image.dimensions == 1 and height > 1:
            problem, help = f"is {height} texels high", "use a picture of one row"
        elif height % image.depth:
            problem, help = f"is {height} texels high, which {image.depth} slices cannot share", "correct the depth"
        else:
            continue
        message = f"{context.image_label(image.id)} is a {image.dimensions}D map, but {problem}"
        yield Fault(cause=image.id, message=message, help=help, places=(context.image_place(image),))


def _idle_controls(mapping: TextureMapping, image: Image) -> Iterator[tuple[str, str]]:
    """The fields that cannot have an effect, and why."""
    for axis in range(image.dimensions, 3):
        for name in (f"t{axis}_boundary", f"t{axis}_frequency"):
            yield name, f"its map is {image.dimensions}D"
    if not mapping.is_reflection:
        yield "reflection_matrix", f"{mapping.parameterization} reflects nothing"
    if mapping.parameterization != "float-data":
        yield "fp_data_index", f"{mapping.parameterization} reads no float data"
    if "clamp-explicit" not in mapping.boundaries:
        yield "clamp_method", "no boundary is clamp-explicit"
    if mapping.clamp_method != "color":
        yield "clamp_colour", "clamp-method is not color"


@rule("warning", family="texture-maps")
def unsuitable_texture_control(context: RuleContext) -> Iterator[Fault]:
    """A texture mapping has a control that does not suit its map or its other controls.

    Examples are a boundary condition for a direction that the map does not have, a clamp colour that is never
    applied, a 3D map whose method gives only two coordinates, and an entry without a map. PEX accepts them, but the
    picture is not what was meant. A control at its fallback value is not reported.

    Remove the control, or change the map or the method.
    """
    fields = TextureMapping.model_fields
    for mapping in context.scene.tables.texture_mappings:
        entry, image = entry_of(mapping), context.scene.images.get(mapping.image or "")
        if mapping.image is None:
            yield entry.fault("image", "it has no map, so a checkerboard is drawn", "name an image")
        if image is None or mapping.supported() != mapping:
            continue  # reported by other rules
        for name, reason in _idle_controls(mapping, image):
            value = getattr(mapping, name)
            if value != fields[name].default and not (name == "reflection_matrix" and value.is_identity):
                yield entry.fault(name, f"{spelt(name)} has no effect, because {reason}", "remove it")
        flat = mapping.is_reflection or mapping.parameterization == "nurb-uv"
        if image.dimensions == 3 and flat and not mapping.orientation_matrix:
            message = f"its map is 3D, but {mapping.parameterization} gives no t2"
            yield entry.fault("t2", message, "use another method, or choose a slice with the orientation matrix")
        if mapping.composition.startswith("decal") and image.signature == "alpha":
            message = f"{mapping.composition} lays down the map's colour, and an alpha map has none"
            yield entry.fault("composition", message, "use replace or modulate")


@rule("error", family="texture-maps")
def missing_vertex_data(context: RuleContext) -> Iterator[Fault]:
    """A vertex lacks the numbers that an active texture takes its coordinates from.

    `nurb-uv` reads a vertex's `uv`. `float-data` reads one number of its `float-data` for each dimension of the map,
    from `fp-data-index` on, which counts from 0. Calling a short list an error is this project's choice.

    Add the numbers to every vertex, or correct the index.
    """
    scene, primitives = context.scene, context.scene.primitives
    for mapping in scene.tables.texture_mappings:
        if mapping.fp_data_index < 0:
            message = f"fp-data-index {mapping.fp_data_index} is out of range (BadValue)"
            yield entry_of(mapping).fault("", message, "count from 0")
    for state, rows, visits in states_in_use(context):
        active = [mapping for side in scene.tables.sides(state) for mapping in scene.tables.textures_on(side)]
        for mapping in active:
            image = scene.images.get(mapping.image or "")
            if image and mapping.parameterization == "nurb-uv":
                column, needed, what = primitives.vertices.uv, 2, "a uv"
            elif image and mapping.parameterization == "float-data" and mapping.fp_data_index >= 0:
                column, needed = primitives.vertices.float_data, mapping.fp_data_index + image.dimensions
                what = f"{counted(needed, 'number')} of float-data"
            else:
                continue
            short = np.isin(primitives.kind[rows], (Kind.POLYGON, Kind.MESH))
            if column is not None and column.shape[1] >= needed:
                lacking = np.isnan(column[primitives.corners.vertex, needed - 1])
                short &= reduce_rows(np.logical_or, lacking, primitives.corners.start)[rows]
            if short.any():
                yield Fault(
                    cause=f"texture mapping {mapping.index}",
                    message=f"texture mapping {mapping.index} needs {what} on every vertex",
                    help="add what is missing, or use another parameterization",
                    primitives=rows[short],
                    visits=visits[short],
                )
