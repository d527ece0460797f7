"""Writes a model as binary glTF."""

from typing import BinaryIO

import numpy as np

from ...geometry.transforms import translation
from ...schema.base import Array
from ...schema.hierarchy import kind_of
from .axes import Json, decomposed
from .document import Document
from .extras import Extras
from .model import Model
from .pieces import origin_near
from .surfaces import Piece

_SHEAR = 1e-6  # a rotation that was stored in 32 bits has up to this much
_NEAR = 1000.0  # metres; within this, leaving that shear out moves no point by more than a millimetre


@np.errstate(all="ignore")
def write_model(model: Model, out: BinaryIO) -> None:
    """Far from the origin, the root takes the large offset, so that a reader with 32 bits shifts it all alike."""
    document, extras = Document(model.images), Extras(model.nodes)
    top, zero = origin_near(*model.bounds), np.zeros(3)
    root = document.add_node({"name": model.scene.source.path.name} | _moved(top), None)
    tolerance = shear_tolerance(model)
    # By node: the glTF node that its children go in, and where that one's origin lies in the node's own coordinates.
    holders: dict[int, tuple[int, Array]] = {-1: (root, top)}
    for number, placed in enumerate(model.nodes):
        parent, origin = holders[placed.parent]
        name, pieces = placed.node.label or kind_of(placed.node), model.pieces.get(placed.part, [])
        steps: list[Json] = [{}]
        if placed.matrix is not None:
            steps, origin = decomposed(placed.matrix @ translation(-origin), tolerance), zero
        elif len(pieces) == 1 and not placed.node.children:
            steps, origin = [_moved(pieces[0].origin - origin)], pieces[0].origin
        steps[0]["name"] = name
        if own := extras.of(placed, origin):
            steps[0]["extras"] = own
        holders[number] = add_steps(document, steps, parent, pieces, origin, name), origin
    document.write(out)


def shear_tolerance(model: Model) -> float:
    origins = [piece.origin for pieces in model.pieces.values() for piece in pieces]
    offsets = [node.matrix[3, :3] for node in model.nodes if node.matrix is not None]
    return max(_SHEAR * _NEAR / float(np.abs([*origins, *offsets]).max(initial=_NEAR)), 1e-14)


def add_steps(document: Document, steps: list[Json], parent: int, pieces: list[Piece], origin: Array, name: str) -> int:
    """Adds nodes, each inside the one before, and gives the last. That takes the meshes."""
    for step in steps:
        parent = document.add_node(step, parent)
    for piece in pieces:
        mesh, offset = {"mesh": document.mesh(piece, name)}, _moved(piece.origin - origin)
        if offset or len(pieces) > 1:
            document.add_node({"name": f"{name} mesh"} | mesh | offset, parent)
        else:
            steps[-1].update(mesh)
    return parent


def _moved(offset: Array) -> Json:
    return {"translation": offset.tolist()} if offset.any() else {}
