"""The fields of the face and mesh records. Neighbours are mostly alike, so each run of equal ones is read once."""

from typing import NamedTuple

import numpy as np

from ...schema.base import Array
from . import layouts
from .batches import joined_batches, look_up, running_index
from .opcodes import Op
from .records import Records

_COMPARED_FROM, _COMPARED_WORDS = 16, 8  # the whole layout, in 64-bit words


class Faces(NamedTuple):
    fields: dict[str, Array]  # by run
    length: Array  # by run, as if of a face; a light point has the default fields
    is_surface: Array  # by run
    run: Array  # by primitive

    def primitives_of(self, is_chosen: Array) -> Array:
        """Those of some runs."""
        return look_up(is_chosen, self.run).nonzero()[0] if is_chosen.any() else np.zeros(0, np.int64)


def read_faces(records: Records, rows: Array) -> Faces:
    """`rows` are the records of the primitives."""
    starts_run = np.ones(len(rows), bool)

    def runs_in(batch: slice) -> tuple[Array, Array, Array]:
        some = rows[batch].astype(np.intp)
        opcodes = records.opcode.take(some)
        starts, lengths = records.start.take(some), records.length.take(some)
        is_surface = opcodes == Op.FACE.value
        if records.has(Op.MESH):
            is_mesh = opcodes == Op.MESH.value
            is_surface |= is_mesh
            shift = is_mesh * layouts.MESH_SHIFT
            starts, lengths = starts + shift, lengths.astype(np.int32) - shift
        lengths = lengths * is_surface
        words = records.gather(f"V{8 * _COMPARED_WORDS}", starts + _COMPARED_FROM).view(np.uint64)
        differs = (words[_COMPARED_WORDS:] != words[:-_COMPARED_WORDS]).view(np.uint64)  # eight truths in each
        starts_run[batch][1:] = (differs != 0) | (lengths[1:] != lengths[:-1]) | (opcodes[1:] != opcodes[:-1])
        firsts = starts_run[batch].nonzero()[0]
        return starts[firsts], lengths[firsts], is_surface[firsts]

    starts, lengths, is_surface = joined_batches(runs_in, len(rows))
    run = running_index(starts_run)
    return Faces(records.read_columns(layouts.FACE, starts, lengths), lengths, is_surface, run)
