"""Making a stored bounding volume hold its geometry."""

import struct

import numpy as np

from ...geometry.enclosures import placed_points
from ...geometry.transforms import placements
from ...loader.openflight.opcodes import Op
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.fixes import FitBoundingVolume
from .edits import CannotFixError, Patch
from .original import Original
from .records import overwritten, record_at

_FIRST_NUMBER = 8
_GROUP_FLAGS, _FROZEN = slice(16, 20), 0x08000000


def fit_bounding_volume(fix: FitBoundingVolume, fault: Fault, original: Original) -> Patch:
    place, data = fault.places[0], original.data
    node, volume = original.scene.nodes[place.node or 0], record_at(data, place.position or 0)
    owner = record_at(data, node.position or 0)
    if owner.opcode == Op.GROUP and int.from_bytes(owner.stored[_GROUP_FLAGS]) & _FROZEN:
        raise CannotFixError("the bounding volume is frozen")
    layout = struct.Struct(">d" if fix.centre else ">6d")
    if len(volume.pieces[0]) + 4 < _FIRST_NUMBER + layout.size:
        raise CannotFixError("the bounding volume record is too short")
    points, is_whole = original.enclosures[place.node or 0]
    # Runtimes differ on whether a group's own matrix moves its volume, so it must hold the geometry either way.
    points = np.concatenate([points, placed_points(points, placements(node))])
    old, name = np.array(layout.unpack_from(volume.stored, _FIRST_NUMBER)), node.name or "a group"
    if fix.centre:
        new = [np.linalg.norm(points - fix.centre, axis=1).max()]
        description = f"change the radius of the bounding sphere of {name} from {old[0]:.6g} to {new[0]:.6g}"
    else:
        if not is_whole:  # the old box may allow for the rest
            points = np.concatenate([points, old.reshape(2, 3)])
        new = [*points.min(axis=0), *points.max(axis=0)]
        description = f"change the bounding box of {name} from {_box(old)} to {_box(np.array(new))}"
    if not np.isfinite(new).all():
        raise CannotFixError("the bounding volume would not be finite")
    return Patch(description, [overwritten(data, volume.offset + _FIRST_NUMBER, layout.pack(*new))])


def _box(numbers: Array) -> str:
    return "..".join(f"({x:.6g}, {y:.6g}, {z:.6g})" for x, y, z in numbers.reshape(2, 3).tolist())
