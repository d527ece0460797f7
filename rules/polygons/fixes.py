"""Dividing the faces at fault into those that can be fixed and those that cannot."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...geometry.mesh_parts import part_starts
from ...schema.base import Array
from ...schema.faults import Fault
from ...schema.fixes import Fix, NoFix
from ...schema.primitives import Kind
from ..engine.context import RuleContext

IN_STRIP = "the triangle is part of a strip or fan"


class Repair(NamedTuple):
    fix_of: Callable[[Array], Fix]  # it takes the faces that are left
    refusals: Mapping[str, Array]  # by reason: rows of the primitives


def fixable_faults(
    context: RuleContext, found: Array, message: str, help: str, repair: Repair, others: Array | None = None
) -> Iterator[Fault]:
    """As `face_faults`, with a fix or the first reason against one. A mesh is fixed whole or not at all."""

    def faults(chosen: Array, fix: Fix | NoFix) -> Iterator[Fault]:
        paired = None if others is None else others[chosen]
        for fault in context.face_faults(found[chosen], message, help, cause="", others=paired):
            yield fault.model_copy(update={"fix": fix})

    rows, is_left = context.faces.row[found], np.ones(len(found), bool)
    for reason, refused in repair.refusals.items():
        is_refused = is_left & np.isin(rows, refused)
        yield from faults(is_refused, NoFix(reason=reason))
        is_left &= ~is_refused
    if is_left.any():
        yield from faults(is_left, repair.fix_of(found[is_left]))


def morphing_rows(context: RuleContext) -> Array:
    return np.flatnonzero(np.diff(context.scene.primitives.morphs.start))


def in_meshes(context: RuleContext, chosen: Array) -> Array:
    result: Array = chosen[context.scene.primitives.kind[context.faces.row[chosen]] == Kind.MESH]
    return result


def first_corners(context: RuleContext, chosen: Array) -> Array:
    """In the order of the chosen faces."""
    first = np.zeros(len(context.faces), np.int64)
    for batch in context.faces.batches(chosen):
        first[batch.faces] = batch.corners[0]
    result: Array = first[chosen]
    return result


def partly_chosen_meshes(context: RuleContext, chosen: Array) -> Array:
    """The rows of those with a strip or fan that has both chosen triangles and others that show."""
    faces, primitives = context.faces, context.scene.primitives
    chosen = in_meshes(context, chosen)
    if not len(chosen):
        return chosen
    others = np.setdiff1d(np.flatnonzero(np.isin(faces.row, faces.row[chosen])), chosen)
    others = faces.where(others, lambda batch: batch.has_area)
    starts = part_starts(primitives)
    own, other = (starts.searchsorted(first_corners(context, some), side="right") - 1 for some in (chosen, others))
    result: Array = primitives.parts.primitive[np.intersect1d(own, other)]
    return result
