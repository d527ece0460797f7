"""References to other transmittals. Their images are taken if they lie beside this one; the rest is noted."""

from contextlib import suppress
from functools import cache

from ...schema.faults import LoadError
from ...schema.images import Image
from ..context import Context
from .anchors import Anchors
from .frames import SpatialReferenceFrames
from .geodetic import MapProjection
from .images import IMAGE, Images
from .locations import Locations
from .objects import Objects
from .root import read_root
from .slots import FIRST_FOREIGN

_HELP = "check that transmittal as well; whatever depends on the object is not judged here"


def resolve_foreign(context: Context, objects: Objects, images: Images, projection: MapProjection | None) -> None:
    @cache
    def published_images(urn: str) -> dict[str, Image]:
        """STF does not say how a URN leads to a file, but it usually has the file's name among its parts."""
        for part in urn.replace("\\", "/").replace("/", ":").split(":")[-3:]:
            name = part if part.lower().endswith(".stf") else f"{part}.stf"
            with suppress(LoadError):  # its faults are its own
                path = context.beside(name, any_case=True)
                if path and read_root(path).urn == urn:
                    return _published_images(Context.alone(path, context.resolver), projection)
        return {}

    holders, targets = objects.holders_of(FIRST_FOREIGN, objects.slots.first_object - 1)
    users: dict[int, list[int]] = {}
    for holder, target in zip(holders.tolist(), targets.tolist(), strict=True):
        users.setdefault(target, []).append(holder)
    for target, ids in users.items():
        urn, label = objects.root.foreign[target - FIRST_FOREIGN]
        if image := published_images(urn).get(label):
            position = int(objects.address[ids[0]])  # findings can name only addresses of this transmittal
            anchor = image.anchor and image.anchor.model_copy(update={"position": position})
            images.adopt(target, image.model_copy(update={"position": position, "anchor": anchor}))
        else:
            message = f'"{label}" of transmittal {urn} is not read'
            cause = f'"{label}" of transmittal {urn} is not read'
            objects.add_fault("unresolved-reference", message, _HELP, ids, cause=cause)


def _published_images(context: Context, projection: MapProjection | None) -> dict[str, Image]:
    objects = Objects(context, read_root(context.path))
    frames = SpatialReferenceFrames(objects)
    images = Images(objects, Anchors(objects, frames, Locations(objects, frames, projection)))
    ids = {label: objects.at(address) for label, address in objects.root.published.items()}
    return {label: images.by_id[images.id_of(id)] for label, id in ids.items() if IMAGE[objects.code[id]]}
