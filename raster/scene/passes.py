"""Listing what one file draws: each polygon, once for each of its passes and placements."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...geometry.draw_polygons import DrawPolygons, Form
from ...schema.arrays import distinct, spread, starts_of, take
from ...schema.base import Array
from ...schema.visits import Scope
from ..marks import NO_MARK, Marks
from .draw_graph import PlacedFile
from .placing import placement_table
from .shaders import Shader

PassesFor = Callable[[Scope, Form, int], list[Shader]]


@dataclass
class Draws:
    """The arrays have a row for each polygon that is drawn, in drawing order."""

    passes: list[tuple[Scope, Shader]]
    placements: Array
    polygon: Array
    pass_: Array
    placement: Array
    own_functions: Array
    mark: Array


def list_draws(file: PlacedFile, polygons: DrawPolygons, passes_for: PassesFor) -> Draws:
    visits = file.visits
    placements, first_placement, placement_count = placement_table(file.placed_nodes)
    placed_node, row, scope = _uses(file, polygons)
    visit = np.array([each.visit for each in file.placed_nodes])[placed_node]
    mark = np.array([each.mark for each in file.placed_nodes])[placed_node]
    if file.marks:
        mark = np.maximum(mark, own_marks(file, file.marks, row, scope))
    functions: dict[object, int] = {}
    group_of_scope = np.array([functions.setdefault(s.appearance.functions, len(functions)) for s in visits.scopes])
    own_functions = group_of_scope[scope] != group_of_scope[np.array(visits.scope)[visit]]

    use, polygon = spread(polygons.first[row], np.diff(polygons.first)[row])
    columns = scope[use], polygons.form[polygon], mark[use]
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
    node_of_item = placed_node[use[item]]
    copy, placement = spread(first_placement[node_of_item], placement_count[node_of_item])
    drawn = use[item[copy]]
    return Draws(flat, placements, polygon[item[copy]], pass_[copy], placement, own_functions[drawn], mark[drawn])


def _uses(file: PlacedFile, polygons: DrawPolygons) -> tuple[Array, Array, Array]:
    """The placed node, row and scope of each primitive and feature that is placed, in file order."""
    visits, uses = file.visits, file.visits.uses
    at = np.array([each.visit for each in file.placed_nodes])
    counts = np.bincount(uses.visit, minlength=len(visits.node))
    placed_node, use = spread(starts_of(counts)[at], counts[at])
    wanted = np.ones(len(use), bool)
    features = []
    for number, (visit, rows, *_) in enumerate(file.placed_nodes):
        if rows is not None:
            own = slice(*np.searchsorted(placed_node, [number, number + 1]))
            wanted[own] = np.isin(uses.primitive[use[own]], rows)
        elif visits.node[visit] in polygons.row_of_feature:
            features.append((number, polygons.row_of_feature[visits.node[visit]], visits.scope[visit]))
    table = np.stack([placed_node, uses.primitive[use], uses.scope[use]], axis=1)[wanted]
    table = np.concatenate([table, np.array(features, np.int64).reshape(-1, 3)])
    placed_node, row, scope = table[np.argsort(table[:, 1], kind="stable")].T
    return placed_node, row, scope


def own_marks(file: PlacedFile, marks: Marks, row: Array, scope: Array) -> Array:
    """The most severe mark on each row itself, or on an image that is drawn on it."""
    of_scope = []
    for each in file.visits.scopes:
        images = file.scene.images_drawn(each.appearance)
        of_scope.append(max((marks.images.get(id, NO_MARK) for id in images), default=NO_MARK))
    result: Array = np.maximum(take(marks.rows, row, NO_MARK), np.array(of_scope)[scope])
    return result
