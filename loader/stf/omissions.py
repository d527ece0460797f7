"""What a transmittal holds that its scene leaves out."""

from typing import NamedTuple

import numpy as np

from .classes import ANCHOR, UNKNOWNS, kinds
from .frames import SpatialReferenceFrames
from .objects import Objects


class _Omission(NamedTuple):
    classes: tuple[str, ...]
    message: str
    cause: str


_SKIPPED = (
    _Omission(
        classes=("Property Grid", "Property Table"),
        message="data tables are not read",
        cause="data tables are not read",
    ),
    _Omission(
        classes=("Finite Element Mesh",),
        message="the faces of finite element meshes are not read; their vertices are checked",
        cause="the faces of finite element meshes are not read; their vertices are checked",
    ),
    _Omission(
        classes=("Volume Object", "Volumetric Feature"),
        message="volumes are not drawn",
        cause="volumes are not drawn",
    ),
    _Omission(
        classes=("Continuous LOD Related Geometry",),
        message="continuous levels of detail are all drawn together",
        cause="continuous levels of detail are all drawn together",
    ),
    _Omission(
        classes=("Arc",),
        message="arcs are drawn as straight lines",
        cause="arcs are drawn as straight lines",
    ),
    _Omission(
        classes=("* Control Link",),
        message="control links are not evaluated; the stored values are used",
        cause="control links are not evaluated; the stored values are used",
    ),
    _Omission(
        classes=("Infinite Light", "Positional Light", "Spot Light"),
        message="light sources are not used in previews",
        cause="light sources are not used in previews",
    ),
    _Omission(
        classes=("* Light Behaviour", "* Directional Light"),
        message="the behaviours of lights are not drawn",
        cause="the behaviours of lights are not drawn",
    ),
    _Omission(
        classes=("Stamp Behaviour", "Conformal Behaviour"),
        message="stamps are not turned to the eye, and nothing is conformed to terrain",
        cause="stamps are not turned to the eye, and nothing is conformed to terrain",
    ),
    _Omission(
        classes=("Reference Surface",),
        message="locations without a height are placed at height 0, not on their reference surface",
        cause="locations without a height are placed at height 0, not on their reference surface",
    ),
    _Omission(
        classes=("Label", "Symbol", "Sound"),
        message="labels, symbols and sounds are not read",
        cause="labels, symbols and sounds are not read",
    ),
)


def note_omissions(objects: Objects, frames: SpatialReferenceFrames) -> None:
    present = np.bincount(objects.code[objects.reached], minlength=len(UNKNOWNS)) > 0
    for names, message, cause in _SKIPPED:
        if (present & kinds(*names)).any():
            objects.skip(message, objects.every(kinds(*names)), cause=cause)
    spaces = objects.every(kinds("Environment Root", "Model")).tolist()
    other_units = [id for id in spaces if not frames.of(id).in_metres]
    message = "lengths in another unit than the metre are taken as metres"
    cause = "lengths in another unit than the metre are taken as metres"
    objects.skip(message, other_units, cause=cause)
    placed = objects.every(kinds("Environment Root")).tolist()
    if placed:
        placed += objects.components.of(objects.every(kinds("Image")), ANCHOR).target.tolist()
    apart = [id for id in placed if frames.of(id).identity != frames.of(placed[0]).identity]
    message = "{} is in another reference frame than the first environment root, and is not converted"
    cause = "{} is in another reference frame than the first environment root, and is not converted"
    objects.skip(message, apart, cause=cause)
