"""The objects of a transmittal that its Scene leaves out, as digests on the nodes and primitives that hold them."""

import numpy as np
from blake3 import blake3

from ...schema.arrays import distinct, reduce_rows, spread, starts_of
from ...schema.base import Array
from ...schema.diff_details import Details, Fields
from ...schema.scene import Scene
from .appearances import POLYGON_FLAGS
from .blocks import opened
from .classes import ANY_CLASS, CODES, HIERARCHY, LOCATION, NAMES, PRIMITIVE, kinds
from .digests import mixed
from .frames import SpatialReferenceFrames
from .locations import Locations
from .objects import Objects

# What the Scene holds, and the containers of that.
_READ = (HIERARCHY | PRIMITIVE | LOCATION) | kinds(
    *("Transmittal Root", "Environment Root", "Model", "Geometry Model", "Feature Model", "* Library"),
    *("Vertex", "Tack Point", "Texture Coordinate", "Reference Vector", "Edge Direction", "Face Direction"),
    *("Feature Node", "Feature Edge", "Feature Face", "Feature Face Ring", "Union Of Feature Topology"),
    *("Image", "Image Anchor", "Image Mapping Function", "Presentation Domain"),
    *("* Colour", "Colour Index", "Colour Table", "Colour Table Group", "Translucency"),
    *("Property Set", "Property Set Index", "Property Set Table", "Property Set Table Group"),
    *("Rendering Properties", "Rendering Priority Level", "Distance LOD Data"),
    *("* Transformation", "Local 4x4", "World 3x3", "Rotation", "Scale", "Translation"),
) & ~kinds("Ambient Colour", "Specular Colour", "Emissive Colour")
# What a writer works out anew, or says about the saving itself.
_DERIVED = kinds(
    *("Identification", "Data Quality", "Transmittal Summary", "* Summary Item", "SRF Summary"),
    *("Spatial Extent", "Bounding Volume", "Geometric Centre"),
)
_CELLS = (506, 507, 509, 510)  # the storage objects of data tables and of meshes' faces
_UNREAD = ANY_CLASS & ~_READ & ~_DERIVED
_DEPTH = 8  # of components below an unread object
_BYTES_AT_ONCE = 2**22


@np.errstate(all="ignore")
def read_details(objects: Objects, scene: Scene) -> Details:
    frames = SpatialReferenceFrames(objects)
    environments = objects.every(kinds("Environment Root")).tolist()
    spaces = sorted({blake3(repr(frames.of(id).identity).encode()).digest(8) for id in environments})
    header: dict[str, Fields] = {
        "projection": {"spatial reference frame": b"".join(spaces)},
        "tables": {"the content of the data tables": _of_cells(objects)},
    }

    primitives = scene.primitives
    positions = [node.position for node in scene.nodes if node.position is not None]
    is_owner = np.isin(objects.address, np.concatenate([np.array(positions, np.int64), primitives.position]))
    owner_of = objects.nearest_above(np.flatnonzero(is_owner & ANY_CLASS[objects.code]))
    holders, parts = _unread_parts(objects)
    digests, owners = _digests(objects, parts, _DEPTH), owner_of[holders]
    by_address = np.argsort(objects.address, kind="stable")
    primitive_ids = by_address[np.searchsorted(objects.address[by_address], primitives.position, side="right") - 1]

    nodes: dict[int, Fields] = {}
    columns = {"set of flags": _unread_flags(objects, primitive_ids)}
    for code in np.unique(objects.code[parts]).tolist():
        word, chosen = f"{NAMES[code]} data".replace("Data data", "Data"), objects.code[parts] == code
        sums = np.zeros(len(objects.code), np.uint64)
        np.add.at(sums, owners[chosen], digests[chosen])
        columns[word] = sums[primitive_ids]
        sums[primitive_ids] = 0
        for id in np.flatnonzero(sums).tolist():
            if is_owner[id]:
                nodes.setdefault(int(objects.address[id]), {})[word] = sums[id].tobytes()
            else:
                subject = "origin" if NAMES[code] == "Reference Origin" else "libraries"
                header.setdefault(subject, {})[word] = sums[id].tobytes()
    first, group = distinct((np.unique(each, return_inverse=True)[1] for each in columns.values()), len(primitives))
    fields = [{word: each[row].tobytes() for word, each in columns.items() if each[row]} for row in first.tolist()]
    projection = Locations(objects, frames).projection
    return Details(header, nodes, primitive_fields=fields, primitive_group=group, map_projection=projection)


def _unread_flags(objects: Objects, primitives: Array) -> Array:
    is_polygon = objects.code[primitives] == CODES["Polygon"]
    flags = np.zeros(len(primitives), np.uint64)
    flags[~is_polygon] = _of_fields(objects, primitives[~is_polygon])
    with objects.columns(primitives[is_polygon]) as fields:
        flags[is_polygon] = fields.flags(4) & ~POLYGON_FLAGS
    return flags


def _unread_parts(objects: Objects) -> tuple[Array, Array]:
    """Each component or link that is not read, with the object that holds it, which is."""
    holders = objects.in_use(_READ)
    found = objects.components.of(holders, ANY_CLASS)
    # A link says something of the branch that it leads to.
    holders, parts = np.concatenate([holders[found.owner], found.target]), np.concatenate([found.target, found.link])
    is_unread = _UNREAD[objects.code[parts]]
    return holders[is_unread], parts[is_unread]


def _digests(objects: Objects, ids: Array, depth: int) -> Array:
    """Of each object's class, fields and components."""
    ids, which = np.unique(ids, return_inverse=True)
    own = np.zeros(len(ids), np.uint64)
    is_object = ANY_CLASS[objects.code[ids]]
    own[is_object] = _of_fields(objects, ids[is_object])
    found = objects.components.of(ids, ANY_CLASS & ~_DERIVED)
    if depth and len(found.target):
        starts = starts_of(np.bincount(found.owner, minlength=len(ids)))
        below = _digests(objects, np.concatenate([found.target, found.link]), depth - 1).reshape(2, -1)
        own += reduce_rows(np.add, mixed(*below, np.arange(len(found.owner)) - starts[found.owner]), starts)
    result: Array = mixed(objects.code[ids], own)[which]
    return result


def _of_fields(objects: Objects, ids: Array) -> Array:
    """No lengths are stored, so unused bytes after the fields count too, unless they are zero."""
    at = objects.fields_at[ids]
    lengths = np.maximum(objects.slots.end[ids] - at, 0)
    results = [np.zeros(0, np.uint64)]
    for some in np.split(np.arange(len(ids)), np.flatnonzero(np.diff(np.cumsum(lengths) // _BYTES_AT_ONCE)) + 1):
        owner, places = spread(at[some], lengths[some])
        values = objects.slots.bytes[places]
        results.append(
            reduce_rows(np.add, mixed(values, places - at[some][owner]) * (values != 0), starts_of(lengths[some]))
        )
    return np.concatenate(results)


def _of_cells(objects: Objects) -> bytes | None:
    """The cells of tables are not kept when a transmittal is read, and nothing says whose they are."""
    slots, digests = objects.slots, []
    latest, data = None, b""
    for id in np.flatnonzero(np.isin(objects.code, _CELLS)).tolist():
        if (number := slots.block_of(id)) != latest:
            with opened(slots.stored[number].path) as file:
                latest, data = number, slots.stored[number].read(file)
        start, end = (int(each[id] - slots.block_at[number]) for each in (slots.start, slots.end))
        digests.append(blake3(data[start:end].rstrip(b"\0")).digest())
    return blake3(b"".join(sorted(digests))).digest(8) if digests else None
