"""What the search for cracks keeps of a file: the outline of its ground, and where its references stand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...geometry.digests import digests
from ...geometry.polygon_batch import cross, dot, length
from ...geometry.shells import Sides, components, sides_of
from ...geometry.transforms import scaling
from ...geometry.visibility import Placements, Visibility, nodes_leading_to, placements_below, tops_of
from ...schema.appearance import Appearance
from ...schema.arrays import grouped
from ...schema.base import Array
from ..engine.context import RuleContext
from ..engine.database import reference_key
from ..polygons.matching import draw_groups
from .edges import GROUND, LEAST_GROUND_METRES, MARKED_GROUND, WALL, Edges, joined, require_few_edges
from .upwards import UPS, Up, level_axes

_LEVEL = 0.3  # the upward part of the normal of ground, up to a slope of 72 degrees
_NOT_UPRIGHT = 0.01  # the same for what is marked as terrain
_DETAIL = 0.1  # a surface that spans less of its file, and is not at the rim, stands on the ground and is no part of it
_RIM = 0.01
_STOREY_METRES = 1.0
_SKIRT = 1 / 40  # of the ground's width; a building is higher
_MARKED_SKIRT = 1 / 5  # the same if all of it is marked as terrain; a building's floor alone may be
_SHEET = 0.1  # of a file's area; what faces one way in a closed shape is cancelled by what faces the other


class Border(NamedTuple):
    """The edges of a file that are shown at the same times. All lengths in a summary are in metres."""

    visibility: Sequence[Any]
    way: int  # which of `UPS` it takes for up
    low: list[float]
    high: list[float]
    area: list[float]  # points up, and is as long as the ground is large, seen from above
    edge_count: int
    has_ground: bool
    is_raised: bool  # its walls reach well below all its ground, which may then be a roof
    is_thin: bool  # its walls are too low for a building of its width
    edges: str  # packed


class Reference(NamedTuple):
    key: str
    node: str
    visibility: Sequence[Any]
    matrices: list[float]


@np.errstate(all="ignore")
def summarise_borders(context: RuleContext, wanted_nodes: Sequence[str]) -> dict[str, Any]:
    """Its `parts` are the borders and the references of the whole file, under "", and of each wanted node."""
    scene = context.scene
    faces = context.faces
    # If some faces were lost, their neighbours' edges would all seem open.
    chosen = np.flatnonzero(faces.mask(_is_solid) & (scene.primitives.parent[faces.row] < 0) & faces.are_complete)
    outlines = {way: _open_edges(context, chosen, UPS[way]) for way in _ways_up(context, chosen)}
    nodes = {node for edges, _ in outlines.values() for node in faces.nodes(edges.face).tolist()}
    order = nodes_leading_to(scene, {*nodes, *context.externals})
    parts = {}
    for name, tops in tops_of(scene, wanted_nodes).items():
        placed = placements_below(scene, tops, order, scaling([scene.metres_per_unit] * 3))
        borders: list[Border] = []
        for way, (edges, surface) in outlines.items():
            borders += _borders(way, edges, surface, faces.nodes(edges.face), placed)
        parts[name] = [borders, _references(context, placed)]
    return {"metres_per_unit": scene.metres_per_unit, "parts": parts}


def _is_solid(appearance: Appearance) -> bool:
    return not appearance.billboard and {"footprint", "roofline", "shadow"}.isdisjoint(appearance.roles or ())


def _in_metres(context: RuleContext, points: Array) -> Array:
    return points * np.float64(context.scene.metres_per_unit)


def _ways_up(context: RuleContext, chosen: Array) -> list[int]:
    """The usual one, and any other that much of the file faces."""
    facing, total, differs = np.zeros(len(UPS)), 0.0, np.zeros(len(UPS), bool)
    for batch in context.faces.batches(chosen):
        ups = [up(_in_metres(context, batch.points[:, 0])) for up in UPS]
        facing += [np.nansum(dot(batch.area_vector, up)) for up in ups]
        differs |= [not np.array_equal(up, ups[0]) for up in ups]
        total += np.nansum(length(batch.area_vector))
    return [0, *np.flatnonzero(differs & (facing > max(facing[0] / 2, _SHEET * total))).tolist()]


def _kinds(context: RuleContext, chosen: Array, up: Up) -> Array:
    """By face."""
    faces = context.faces
    marked, kinds = faces.mask(lambda appearance: "terrain" in (appearance.roles or ())), np.full(len(faces), WALL)
    for batch in faces.batches(chosen):
        is_marked = marked[batch.faces]
        upward = dot(batch.normal, up(_in_metres(context, batch.points[:, 0])))
        is_ground = upward > np.where(is_marked, _NOT_UPRIGHT, _LEVEL)
        kinds[batch.faces[is_ground]] = np.where(is_marked[is_ground], MARKED_GROUND, GROUND)
    return kinds


def _open_edges(context: RuleContext, chosen: Array, up: Up) -> tuple[Edges, Array]:
    """In the coordinates of their nodes, each with the number of the surface that it bounds.

    Ground and walls do not close each other's edges, since a skirt may be too short.
    """
    faces, primitives = context.faces, context.scene.primitives
    kinds = _kinds(context, chosen, up)
    sides = sides_of(faces, chosen, 2 * draw_groups(context, chosen) + (kinds[chosen] == WALL))
    _, first, count = np.unique(sides.key, return_index=True, return_counts=True)
    is_open = np.sort(first[count == 1])
    face = sides.face[is_open]
    start, end = (primitives.vertices.location.T.take(ends[is_open], 1).astype(np.float64) for ends in sides[2:])
    ups, (below, above, aside) = up(_in_metres(context, start)), np.zeros((3, len(face)))
    edges = Edges(start, end, ups, below, above, aside, kinds[face], face, faces.row[face], faces.visits(face))
    surface = _surfaces(context, sides)[is_open]

    # Leaves, tiles on a roof and the like are left out early, since they may be placed very many times.
    spans = _spans(edges, surface) * context.node_transforms.metres_per_unit[faces.nodes(face)]
    is_large = spans >= min(LEAST_GROUND_METRES, spans.max(initial=0) / 2)
    kept = is_large & (length(edges.level_run) > 0)
    return _with_wall_sizes(context, edges.only(kept)), surface[kept]


def _surfaces(context: RuleContext, sides: Sides) -> Array:
    """By side: a number that the faces have in common which hang together, if only at corners."""
    places, place = np.unique(digests(context.scene.primitives.vertices.location), return_inverse=True)
    start, end = place[sides.start], place[sides.end]
    return components(len(places), start, end)[start]


def _boxes(edges: Edges, surface: Array) -> tuple[Array, Array]:
    """By edge: the box around the edges of its surface."""
    surfaces, number = np.unique(surface, return_inverse=True)
    low, high = np.full((len(surfaces), 3), np.inf), np.full((len(surfaces), 3), -np.inf)
    np.minimum.at(low, number, np.minimum(edges.start, edges.end).T)
    np.maximum.at(high, number, np.maximum(edges.start, edges.end).T)
    return low[number].T, high[number].T


def _spans(edges: Edges, surface: Array) -> Array:
    low, high = _boxes(edges, surface)
    return length(high - low)


def _with_wall_sizes(context: RuleContext, edges: Edges) -> Edges:
    walls = np.flatnonzero(edges.kind == WALL)
    walls = walls[np.argsort(context.faces.count[edges.face[walls]], kind="stable")]  # as the batches take them
    done, runs, level_runs = 0, edges.end - edges.start, edges.level_run
    for batch in context.faces.batches(edges.face[walls]):
        some = walls[done : done + len(batch.faces)]
        done += len(some)
        run, level, up = (vectors[:, None, some] for vectors in (runs, level_runs, edges.up))
        corners = batch.points - edges.start[:, None, some]
        heights = dot(corners, up) - dot(run, up) * dot(corners, level) / dot(level, level)
        edges.below[some], edges.above[some] = -heights.min(axis=0), heights.max(axis=0)
        edges.aside[some] = np.abs(dot(corners, cross(level, up)) / length(level)).max(axis=0)
    return edges


def _borders(way: int, edges: Edges, surface: Array, nodes: Array, placed: dict[int, Placements]) -> Iterator[Border]:
    distinct_nodes, number = np.unique(nodes, return_inverse=True)
    alike: dict[int, tuple[Placements, list[Array]]] = {}  # by the identity of the placements
    for node, members in zip(distinct_nodes.tolist(), grouped(np.arange(len(nodes)), number), strict=True):
        if node in placed:
            alike.setdefault(id(placed[node]), (placed[node], []))[1].append(members)
    parts: dict[Visibility, list[tuple[Edges, Array]]] = defaultdict(list)
    count = surfaces_used = 0
    for placements, some in alike.values():
        members = np.concatenate(some)
        surfaces, number = np.unique(surface[members], return_inverse=True)
        for visibility, matrices in placements.items():
            count += len(members) * len(matrices)
            require_few_edges(count, "in the file")
            own = surfaces_used + np.arange(len(matrices))[:, None] * len(surfaces) + number
            surfaces_used += len(matrices) * len(surfaces)
            parts[visibility].append((edges.only(members).placed(matrices), own.ravel()))
    for visibility, each in parts.items():
        all_edges, all_surfaces = joined([part for part, _ in each]), np.concatenate([part for _, part in each])
        is_finite = np.isfinite(all_edges.start + all_edges.end + all_edges.up).all(axis=0)
        if is_finite.any():
            yield _border(visibility, way, all_edges.only(is_finite), all_surfaces[is_finite])


def _border(visibility: Visibility, way: int, edges: Edges, surface: Array) -> Border:
    lows, highs = _boxes(edges, surface)
    low, high = lows.min(axis=1), highs.max(axis=1)
    span = length(high - low)
    to_rim = np.minimum(lows - low[:, None], high[:, None] - highs)[level_axes(edges.up.sum(axis=1))].min(axis=0)
    edges = edges.only((length(highs - lows) >= _DETAIL * span) | (to_rim <= _RIM * span))
    is_wall, heights = edges.kind == WALL, dot(edges.start, edges.up)
    drop = heights[~is_wall].min(initial=np.inf) - heights[is_wall].min(initial=np.inf)
    ground = edges.only(~is_wall)
    area = _area(ground, (low + high) / 2)
    width = 4 * length(area) / length(ground.level_run).sum()  # the side, if it is a square
    tallest = max(drop, (edges.below + edges.above).max(initial=0))
    skirt = _MARKED_SKIRT if (ground.kind == MARKED_GROUND).all() else _SKIRT
    return Border(
        visibility,
        way,
        low.tolist(),
        high.tolist(),
        area.tolist(),
        edge_count=len(heights),
        has_ground=not is_wall.all(),
        is_raised=bool(drop > _STOREY_METRES),
        is_thin=bool(tallest <= max(_STOREY_METRES, skirt * width)),
        edges=edges.packed(),
    )


def _area(ground: Edges, centre: Array) -> Array:
    """By the shoelace formula."""
    shares = dot(cross(ground.start - centre[:, None], ground.end - centre[:, None]), ground.up) / 2
    area: Array = ground.up @ shares
    return area


def _references(context: RuleContext, placed: dict[int, Placements]) -> list[Reference]:
    from_metres = scaling([1 / context.scene.metres_per_unit] * 3)
    matrices: dict[tuple[str, str, Visibility], list[float]] = defaultdict(list)
    for index, external in context.externals.items():
        key = reference_key(external.file.href, external.inherits)
        for visibility, worlds in placed.get(index, {}).items():
            matrices[key, external.node or "", visibility] += (from_metres @ worlds).ravel().tolist()
    return [Reference(*key, values) for key, values in matrices.items()]
