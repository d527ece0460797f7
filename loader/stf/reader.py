"""A SEDRIS transmittal to a Scene."""

from collections.abc import Iterator

import numpy as np

from ...schema.faults import Fault, Place
from ...schema.formats import STF
from ...schema.nodes import Instance
from ...schema.scene import Scene
from ...schema.source import Source
from ..context import Context
from ..cycles import cut_cycles
from .anchors import Anchors
from .appearances import AppearanceReader
from .colours import Colours
from .constraints import check_domains, check_emptiness
from .foreign import resolve_foreign
from .frames import SpatialReferenceFrames
from .geodetic import MapProjection
from .images import Images
from .locations import Locations
from .objects import Objects
from .omissions import note_omissions
from .primitives import read_primitives
from .root import read_root
from .root_file import VERSION
from .tables import check_tables
from .tree import NodeBuilder


@np.errstate(all="ignore")  # a rule reports the values that are not finite
def read_scene(context: Context) -> Scene:
    return scene_of(context, Objects(context, read_root(context.path)))


@np.errstate(all="ignore")
def scene_of(context: Context, objects: Objects, projection: MapProjection | None = None) -> Scene:
    """With `projection`, geodetic locations are placed on the map of another transmittal."""
    frames = SpatialReferenceFrames(objects)
    locations, colours = Locations(objects, frames, projection), Colours(objects)
    anchors = Anchors(objects, frames, locations)
    images = Images(objects, anchors)
    resolve_foreign(context, objects, images, locations.projection)
    appearance_reader = AppearanceReader(objects, frames, anchors, images, colours)
    builder = NodeBuilder(objects, frames, locations, appearance_reader)
    primitives = read_primitives(objects, locations, colours, appearance_reader, builder.primitive_holders)
    has_instances = any(type(node) is Instance for node in builder.nodes)
    cycles = cut_cycles(builder.nodes, [*builder.roots, *builder.models.values()]) if has_instances else []

    anchors.check_sharing()
    colours.check()
    check_tables(objects)
    check_emptiness(objects)
    check_domains(objects)
    note_omissions(objects, frames)
    faults = (*objects.slots.faults, *_misspelt_files(objects), *cycles, *_located_faults(objects, builder))
    source = Source(
        path=context.path,
        format=STF,
        revision=10 * VERSION[0] + VERSION[1],
        complete=not any(fault.rule == "damaged-record" for fault in faults),
        objects=objects.class_counts(),
        folders=context.folders,
        images_used_elsewhere=images.used_elsewhere(),
    )
    return Scene(
        source=source,
        nodes=tuple(builder.nodes),
        roots=tuple(builder.roots),
        models=builder.models,
        primitives=primitives,
        images=images.by_id,
        property_sets=appearance_reader.property_sets,
        faults=faults,
    )


def _misspelt_files(objects: Objects) -> Iterator[Fault]:
    for file in objects.files:
        if file.wrong_case:
            message = f"content file {file.name} is spelt {file.path.name} on disk"
            help = "rename the file; Linux tells the two apart"
            yield Fault(rule="path-case", cause=file.name, message=message, help=help, places=(Place(),))


def _located_faults(objects: Objects, builder: NodeBuilder) -> Iterator[Fault]:
    """Each object is named by its class, below the nearest node that it belongs to."""
    if not objects.pending_faults:
        return
    node = np.full(len(objects.code), -1, np.int32)
    node[list(builder.index)] = list(builder.index.values())
    nearest = objects.nearest_above(np.flatnonzero(node >= 0))
    for (rule, cause, message, help), found in objects.pending_faults.items():
        ids = np.unique(found)
        columns = (column.tolist() for column in (ids, objects.address[ids], node[nearest[ids]]))
        places = [
            Place(
                position=address,
                node=None if index < 0 else index,
                label="" if id in builder.index else objects.name(id),
            )
            for id, address, index in zip(*columns, strict=True)
        ]
        yield Fault(rule=rule, cause=cause, message=message, help=help, places=tuple(places))
