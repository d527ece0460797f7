"""How a model refers to other files."""

from collections.abc import Iterator

import numpy as np

from ...schema.faults import Fault, list_in_cause
from ...schema.wording import listed
from .model import CdbModel, cdb_rule
from .naming import GT_ENTRY, is_replaceable

_PALETTE_WORDS = {"images": "texture", "materials": "material", "light-point-styles": "light point"}
_PALETTES_IN_CAUSES = {"images": "texture", "materials": "material", "light-point-styles": "light point"}


@cdb_rule("error")
def cdb_absolute_path(model: CdbModel) -> Iterator[Fault]:
    """A palette entry or an external reference has an absolute path.

    A datastore must work wherever it is copied to. In the `cdb` profile this rule stands in for `absolute-path`. A file
    that is needed and not found is reported as missing instead.

    Make the path relative to the model's own folder.
    """
    context = model.context
    help = "make the path relative to this file"
    for image in context.own_images:
        file = image.file
        if file and file.absolute and (file.path or image.id not in context.used_image_ids):
            message = f"texture {file.href} has an absolute path"
            cause = f"texture {file.href.removesuffix(file.name)}"
            place = context.image_place(image)
            yield from model.faults(place, message, "V6-41 texture-palette-path", help, cause=cause)
    for index, external in context.externals.items():
        file = external.file
        if file.absolute and file.path:
            message = f"external file {file.href} has an absolute path"
            cause = f"external file {file.href.removesuffix(file.name)}"
            yield from model.faults(index, message, "V6-6 xref", help, cause=cause)


@cdb_rule("error")
def cdb_deleted_external(model: CdbModel) -> Iterator[Fault]:
    """An external reference leads to an empty file.

    An empty file is how a version of a datastore deletes the file of an earlier version. A simulator takes it as
    absent, and leaves out that part of the model.

    Remove the reference. If the file was not meant to be deleted, export or copy it again.
    """
    for index, external in model.context.externals.items():
        file = external.file
        if file.path and is_replaceable(file.path.name) and model.inspector.is_empty(file.path):
            message = f"external file {file.href} is empty, which marks it as deleted"
            help = "remove the reference, or restore the file"
            yield from model.faults(index, message, "Volume 1, file replacement", help, cause=file.href)


@cdb_rule("warning")
def cdb_unsupported_external_option(model: CdbModel) -> Iterator[Fault]:
    """An external reference relies on an option that CDB does not have.

    The standard supports neither a `<node>` after the path, nor viewing the file as a box, nor the palette flags. The
    flags are reported only where they hand down textures, materials or light point appearances that this file has.

    Refer to whole files, and give each its own palettes.
    """
    scene, requirement = model.scene, "V6-6 xref, §6.2"
    palettes = {"images": scene.images, "materials": scene.materials, "light-point-styles": scene.light_point_styles}
    for index, external in model.context.externals.items():
        if external.node:
            message = f"the external reference takes only the node <{external.node}>, which CDB does not support"
            cause = f"the external reference takes only the node <{external.node}>, which CDB does not support"
            yield from model.faults(index, message, requirement, "move the node to a file of its own", cause=cause)
        if external.position in model.facts.shown_as_box:
            message = "the external reference is to be viewed as a box, which CDB does not support"
            cause = "the external reference is to be viewed as a box, which CDB does not support"
            yield from model.faults(index, message, requirement, "clear the option", cause=cause)
        passed_down = [library for library, entries in palettes.items() if entries and library in external.inherits]
        if passed_down:
            words = listed([_PALETTE_WORDS[library] for library in passed_down])
            message = f"the external reference hands down this file's {words} palette, which CDB does not support"
            keys = list_in_cause([_PALETTES_IN_CAUSES[library] for library in passed_down])
            cause = f"the external reference hands down this file's {keys} palette, which CDB does not support"
            help = "let the other file use its own palettes"
            yield from model.faults(index, message, requirement, help, cause=cause)


@cdb_rule("warning")
def cdb_geometry_in_entry_file(model: CdbModel) -> Iterator[Fault]:
    """A geotypical model's entry file holds geometry.

    A `D500` file is meant to hold only references to the `D510` files, one for each level of detail, so that a
    simulator loads no more than it needs. Real datastores also have whole models under such names.

    Move each level of detail to a `D510` file, and refer to it from under an LOD node.
    """
    if model.name.dataset == GT_ENTRY:
        everything = np.ones(len(model.scene.primitives), bool)
        message = "an entry file should hold only external references, and this one has geometry"
        cause = "an entry file should hold only external references, and this one has geometry"
        help = "move each level of detail to a D510 file"
        yield from model.faults(everything, message, "V6 §6.2", help, cause=cause)


@cdb_rule("warning")
def cdb_missing_skin(model: CdbModel) -> Iterator[Fault]:
    """A palette entry that no face uses is not on disk.

    A CDB palette also lists the skins that a simulator may switch to, so an unused entry is normal, but it may be
    loaded. An entry that faces use is reported by `missing-texture`.

    Add the image, or delete the entry.
    """
    context = model.context
    for image in context.own_images:
        if image.file and not (image.file.path or image.file.absolute) and image.id not in context.used_image_ids:
            message = f"texture {image.file.href} was not found; no face uses it, but the palette offers it"
            cause = f"texture {image.file.href} was not found; no face uses it, but the palette offers it"
            help = "add the file, or delete the entry"
            yield from model.faults(context.image_place(image), message, "V6 §6.13", help, cause=cause)
