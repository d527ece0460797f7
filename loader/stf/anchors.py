"""Image anchors, and what their constraint says about reference frames and sharing."""

import numpy as np

from ...schema.base import Array
from ...schema.mapping import ImageAnchor
from .classes import ANCHOR, FUNCTION, LOCATION, kinds
from .frames import SpatialReferenceFrames
from .locations import Locations
from .objects import Objects


class Anchors:
    def __init__(self, objects: Objects, frames: SpatialReferenceFrames, locations: Locations) -> None:
        self._objects, self._frames, self._locations = objects, frames, locations

    def read(self, id: int, upright: bool = False, planar: bool = True) -> ImageAnchor | None:
        """None if it does not have its three locations. With `upright` it is turned as a root in its frame would be."""
        objects, frame = self._objects, self._frames.of(id)
        corners = objects.components.all(id, LOCATION)
        if len(corners) != 3:
            objects.require([id], "exactly three locations", cause="exactly three locations")
            return None
        help = "give the anchor locations that its own reference frame allows"
        for name in map(objects.name, corners):
            if frame.location_prefix not in (None, name.split()[0]):
                message = f"{{}} has a location of class {name}, which does not belong to its reference frame"
                cause = f"{{}} has a location of class {name}, which does not belong to its reference frame"
                objects.add_fault("anchor-in-wrong-frame", message, help, [id], cause=cause)
        if self._locations.beyond_pole[self._locations.rows(corners)].any():
            message = "{} has a latitude beyond the pole"
            cause = "{} has a latitude beyond the pole"
            objects.add_fault("anchor-in-wrong-frame", message, help, [id], cause=cause)
        points = self._locations.of_anchor(corners, planar)
        if upright and (turn := frame.upright) is not None:
            points = points @ turn[:3, :3]
        return ImageAnchor(locations=points.tolist(), position=int(objects.address[id]))

    def check_use(self, anchor: int, holders: Array) -> None:
        """The `holders` stand in one reference frame, and each has a function with this anchor or an equal one."""
        here = self._frames.of(int(holders[0]))
        if here.identity and here.surely_differs_from(self._frames.of(anchor)):
            message = "{} has a function whose anchor is in another reference frame than the place where it is used"
            cause = "{} has a function whose anchor is in another reference frame than the place where it is used"
            help = "give the anchor the reference frame of the model or environment root, or move it to the image"
            self._objects.add_fault("anchor-in-wrong-frame", message, help, holders, cause=cause)

    def check_sharing(self) -> None:
        objects = self._objects
        of_images = objects.components.of(objects.every(kinds("Image")), ANCHOR).target
        of_functions = objects.components.of(objects.every(FUNCTION), ANCHOR).target
        message = "{} belongs to both an image and an image mapping function"
        cause = "{} belongs to both an image and an image mapping function"
        shared = of_images[np.isin(of_images, of_functions)]
        objects.add_fault("anchor-shared-with-image", message, "give each an anchor of its own", shared, cause=cause)
