"""How a model refers to other files."""

from collections.abc import Iterator

import numpy as np

from ...schema.faults import Fault
from ...schema.wording import listed
from ..registry import rule
from .model import Model, on_models
from .naming import GT_ENTRY


@rule("error", family="cdb", profile="cdb")
@on_models
def cdb_absolute_path(model: Model) -> Iterator[Fault]:
    """A palette entry or an external reference has an absolute path.

    A datastore must work wherever it is copied to. In the `cdb` profile this rule stands in for `absolute-path`. A file
    that is needed and not found is reported as missing instead.

    Make the path relative to the model's own folder.
    """
    subject = model.subject
    links = [
        ("texture", image.file, subject.image_place(image), "V6-41 texture-palette-path")
        for image in subject.own_images
        if image.file and (image.file.path or image.id not in subject.used_image_ids)
    ]
    for index, external in subject.externals.items():
        if external.file.path:
            links.append(("external file", external.file, subject.node_place(index), "V6-6 xref"))
    for what, file, place, requirement in links:
        if file.absolute:
            complaint, folder = f"{what} {file.href} has an absolute path", file.href.removesuffix(file.name)
            help = "make the path relative to this file"
            yield from model.faults(place, complaint, requirement, help, cause=f"{what} {folder}")


@rule("warning", family="cdb", profile="cdb")
@on_models
def cdb_unsupported_external_option(model: Model) -> Iterator[Fault]:
    """An external reference relies on an option that CDB does not have.

    The standard supports neither a `<node>` after the path, nor viewing the file as a box, nor the palette flags. The
    flags are reported only where they hand down textures, materials or light point appearances that this file has.

    Refer to whole files, and give each its own palettes.
    """
    scene = model.scene
    palettes = {
        "images": ("texture", scene.images),
        "materials": ("material", scene.materials),
        "light-point-styles": ("light point", scene.light_point_styles),
    }
    for index, external in model.subject.externals.items():
        complaints = {}
        if external.node:
            complaints[f"takes only the node <{external.node}>"] = "move the node to a file of its own"
        if external.position in model.facts.shown_as_box:
            complaints["is to be viewed as a box"] = "clear the option"
        if lent := [word for library, (word, entries) in palettes.items() if entries and library in external.inherits]:
            complaints[f"hands down this file's {listed(lent)} palette"] = "let the other file use its own palettes"
        for what, help in complaints.items():
            complaint = f"the external reference {what}, which CDB does not support"
            yield from model.faults(index, complaint, "V6-6 xref, §6.2", help)


@rule("warning", family="cdb", profile="cdb")
@on_models
def cdb_geometry_in_entry_file(model: Model) -> Iterator[Fault]:
    """A geotypical model's entry file holds geometry.

    A `D500` file is meant to hold only references to the `D510` files, one for each level of detail, so that a
    simulator loads no more than it needs. Real datastores also have whole models under such names.

    Move each level of detail to a `D510` file, and refer to it from under an LOD node.
    """
    if model.name.dataset == GT_ENTRY:
        everything = np.ones(len(model.scene.primitives), bool)
        complaint = "an entry file should hold only external references, and this one has geometry"
        yield from model.faults(everything, complaint, "V6 §6.2", "move each level of detail to a D510 file")


@rule("warning", family="cdb", profile="cdb")
@on_models
def cdb_missing_skin(model: Model) -> Iterator[Fault]:
    """A palette entry that no face uses is not on disk.

    A CDB palette also lists the skins that a simulator may switch to, so an unused entry is normal, but it may be
    loaded. An entry that faces use is reported by `missing-texture`.

    Add the image, or delete the entry.
    """
    subject = model.subject
    for image in subject.own_images:
        if image.file and not (image.file.path or image.file.absolute) and image.id not in subject.used_image_ids:
            complaint = f"texture {image.file.href} was not found; no face uses it, but the palette offers it"
            yield from model.faults(
                subject.image_place(image), complaint, "V6 §6.13", "add the file, or delete the entry"
            )
