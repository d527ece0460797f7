"""Listing what one file draws: each facet, once for each of its passes and placements."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...geometry.draw_polygons import Facets, Form
from ...schema.arrays import distinct, spread, starts_of, take
from ...schema.base import Array
from ...schema.visits import Scope
from ..diagnostics import NO_MARK, Marks
from .placing import PlacedFile, placement_table
from .shaders import Shader

PassesFor = Callable[[Scope, Form, int], list[Shader]]


@dataclass
class Draws:
    """The arrays have a row for each facet that is drawn, in drawing order."""

    passes: list[tuple[Scope, Shader]]
    placements: Array
    facet: Array
    pass_: Array
    placement: Array
    own_functions: Array


def list_draws(file: PlacedFile, facets: Facets, passes_for: PassesFor) -> Draws:
    visits = file.visits
    placements, first_placement, placement_count = placement_table(file.standings)
    standing, row, scope = _uses(file, facets)
    visit = np.array([each.visit for each in file.standings])[standing]
    mark = np.array([each.mark for each in file.standings])[standing]
    if file.marks:
        mark = np.maximum(mark, own_marks(file, file.marks, row, scope))
    functions: dict[object, int] = {}
    group_of_scope = np.array([functions.setdefault(s.appearance.functions, len(functions)) for s in visits.scopes])
    own_functions = group_of_scope[scope] != group_of_scope[np.array(visits.scope)[visit]]

    use, facet = spread(facets.first[row], np.diff(facets.first)[row])
    columns = scope[use], facets.form[facet], mark[use]
    firsts, kind = distinct(columns, len(use))
    passes = []
    for number, form, severity in zip(*(column[firsts].tolist() for column in columns), strict=True):
        in_force = visits.scopes[number]
        passes.append([(in_force, shader) for shader in passes_for(in_force, Form(form), severity)])
    counts = np.array([len(each) for each in passes], np.int64)
    item, pass_ = spread(starts_of(counts)[kind], counts[kind])
    flat = [each for some in passes for each in some]
    order = np.argsort(np.array([shader.priority for _, shader in flat], np.int64)[pass_], kind="stable")
    item, pass_ = item[order], pass_[order]
    stands = standing[use[item]]
    copy, placement = spread(first_placement[stands], placement_count[stands])
    return Draws(flat, placements, facet[item[copy]], pass_[copy], placement, own_functions[use[item[copy]]])


def _uses(file: PlacedFile, facets: Facets) -> tuple[Array, Array, Array]:
    """The placed node, row and scope of each primitive and feature that is placed, in file order."""
    visits, uses = file.visits, file.visits.uses
    at = np.array([each.visit for each in file.standings])
    counts = np.bincount(uses.visit, minlength=len(visits.node))
    standing, use = spread(starts_of(counts)[at], counts[at])
    wanted = np.ones(len(use), bool)
    features = []
    for number, (visit, rows, *_) in enumerate(file.standings):
        if rows is not None:
            own = slice(*np.searchsorted(standing, [number, number + 1]))
            wanted[own] = np.isin(uses.primitive[use[own]], rows)
        elif visits.node[visit] in facets.row_of_feature:
            features.append((number, facets.row_of_feature[visits.node[visit]], visits.scope[visit]))
    table = np.stack([standing, uses.primitive[use], uses.scope[use]], axis=1)[wanted]
    table = np.concatenate([table, np.array(features, np.int64).reshape(-1, 3)])
    standing, row, scope = table[np.argsort(table[:, 1], kind="stable")].T
    return standing, row, scope


def own_marks(file: PlacedFile, marks: Marks, row: Array, scope: Array) -> Array:
    """The gravest mark on each row itself, or on an image that is drawn on it."""
    of_scope = []
    for each in file.visits.scopes:
        images = file.scene.images_drawn(each.appearance)
        of_scope.append(max((marks.images.get(id, NO_MARK) for id in images), default=NO_MARK))
    result: Array = np.maximum(take(marks.rows, row, NO_MARK), np.array(of_scope)[scope])
    return result
