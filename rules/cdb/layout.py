"""Where a model's geometry lies: its origin, its layers, and the tile of a 2D model."""

from collections.abc import Iterator

import numpy as np

from ...schema.faults import Fault, list_in_cause
from ...schema.wording import listed
from .model import CdbModel, cdb_rule
from .naming import INTERIORS

_TILE_MARGIN = 1e-3  # of a tile's side


@cdb_rule("warning")
def cdb_off_centre_origin(model: CdbModel, *, fraction: float = 0.1) -> Iterator[Fault]:
    """A model's origin is not at the centre of its bounding rectangle.

    The simulator puts the origin at the feature's position and turns the model about it. The standard gives no
    tolerance, so `fraction` is how far off it may be in X or Y, as a part of the longer side. Interiors, and models
    that are spread over several parts or files, are not judged.

    Move the geometry so that it is centred in X and Y.
    """
    if model.is_2d or model.is_part or model.name.dataset in INTERIORS or model.context.externals:
        return
    box = model.context.extent.box
    if box:
        low, high = np.array(box)[:, :2]
        centre = low / 2 + high / 2  # halved first, so that huge coordinates do not overflow
        side = (high / 2 - low / 2).max() * 2
        if np.abs(centre).max() > fraction * side:
            message = f"the centre of the bounding rectangle is at x = {centre[0]:.4g}, y = {centre[1]:.4g}, not at 0"
            yield from model.faults(0, message, "V6-8 model-origin", "centre the model in X and Y", cause="")


@cdb_rule("warning")
def cdb_misnumbered_layers(model: CdbModel) -> Iterator[Fault]:
    """The relative priorities of siblings do not run 0, 1, 2 and so on.

    CDB takes each priority as the number of a layer of coplanar geometry, with layer 0 as the base.

    Renumber the priorities from 0, without gaps.
    """
    nodes, primitives = model.scene.nodes, model.scene.primitives
    layers = [{nodes[child].appearance.priority or 0 for child in node.children} for node in nodes]
    priorities = np.array([appearance.priority or 0 for appearance in primitives.appearances], np.int64)
    if priorities.any():
        pairs = np.stack([primitives.node, priorities[primitives.appearance]], axis=1)[primitives.parent < 0]
        for index, priority in np.unique(pairs, axis=0).tolist():
            layers[index].add(priority)
    for index, numbers in enumerate(layers):
        if len(numbers) < 2:
            continue
        # Layer 0 of a 2D model is the terrain, and need not have a node.
        present = numbers | {0} if model.is_2d else numbers
        if present != set(range(len(present))):
            stated = [str(number) for number in sorted(numbers)]
            message = f"the children have relative priorities {listed(stated, 8)}"
            cause = f"the children have relative priorities {list_in_cause(stated, 8)}"
            help = "number the layers from 0, without gaps"
            yield from model.faults(index, message, "V6-12 geometry-layer-constraint", help, cause=cause)


@cdb_rule("error")
def cdb_outside_tile(model: CdbModel) -> Iterator[Fault]:
    """A tiled 2D model reaches outside its tile.

    Its x is longitude and its y latitude, in degrees from the south-west corner of the tile that the file is named
    after. Coordinates in metres, or absolute ones, land far outside.

    Convert the coordinates, or clip the model to the tile.
    """
    tile = model.name.tile
    if not model.is_2d or tile is None:
        return
    box = model.context.extent.box
    if box is None:
        return
    size = np.array([tile.geocell_width, 1]) / tile.divisions
    low, high = np.array(box)[:, :2]
    if (low < -_TILE_MARGIN * size).any() or (high > (1 + _TILE_MARGIN) * size).any():
        message = f"the model runs from ({low[0]:g}, {low[1]:g}) to ({high[0]:g}, {high[1]:g}), "
        message += f"but its tile from (0, 0) to ({size[0]:g}, {size[1]:g})"
        help = "give longitude and latitude in degrees from the tile's south-west corner"
        yield from model.faults(0, message, "V6-9 t2-model-coordinates", help, cause="")


@cdb_rule("error")
def cdb_invalid_2d_model(model: CdbModel) -> Iterator[Fault]:
    """A tiled 2D model is not made of zones and layers.

    Each 2D model is a zone below the global one. Its layers are groups, numbered by relative priority, and layer 0
    stays empty because it is the terrain. There are no subfaces, and only zones have attributes.

    Restructure the model.
    """
    if not model.is_2d:
        return
    nodes, primitives, zones = model.scene.nodes, model.scene.primitives, model.tagged("Zone")
    inner = [index for index in zones if index not in nodes[0].children]
    in_zone = model.below([*inner, *model.unreadable_nodes])[primitives.node]
    if len(zones) - len(inner) == 1:  # or else the global zone is what is missing
        message = "the geometry is not in a zone of its own, below the global one"
        cause = "the geometry is not in a zone of its own, below the global one"
        yield from model.faults(~in_zone, message, "V6-3 2dmodel", "make each 2D model a zone", cause=cause)
    layered = model.below(index for index, node in enumerate(nodes) if node.appearance.priority)[primitives.node]
    message = "layer 0 has geometry, but stands for the terrain"
    cause = "layer 0 has geometry, but stands for the terrain"
    help = "put it in a group of relative priority 1"
    yield from model.faults(in_zone & ~layered, message, "V6-4 2dmodel-rules", help, cause=cause)
    message = "a 2D model has subfaces"
    cause = "a 2D model has subfaces"
    yield from model.faults(primitives.parent >= 0, message, "V6 §6.2", "make them a further layer", cause=cause)
    for at, comment in model.all_comments:
        if any(tag.kind != "Zone" and tag.has_content for tag in comment.tags):
            message = "a node that is no zone has attributes"
            cause = "a node that is no zone has attributes"
            yield from model.faults(at, message, "V6-5 2dmodels", "move them to the zone", cause=cause)
