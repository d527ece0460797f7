"""Levels of detail: their significant sizes, their vertices, and the CDB LOD that each is filed at."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...geometry.levels import lod_of
from ...geometry.states import is_selector
from ...schema.base import Array
from ...schema.faults import Fault, LoadError
from ...schema.nodes import Geometry
from ...schema.scene import Scene
from .model import CdbModel, cdb_rule
from .naming import COARSEST_LOD, FINEST_LOD, GS_GEOMETRY, GT_ENTRY, GT_GEOMETRY, MODEL_PATTERNS, MOVING, Name, lod_name

_SIZE = "V6-26 significant-size"
_VERTICES = "V6 §6.8, Table 6-25"
_GEOCELL = 110_000  # metres
_MOST_VERTICES = [128 * 4**level for level in range(8)]
_ROUNDING = 1.01  # entry files copy the bounds of Table 3-1, to a few digits


def _size_of(scene: Scene, index: int) -> float | None:
    lod = lod_of(scene.nodes[index])
    return lod.significant_size if lod and lod.significant_size > 0 else None


def _cdb_lod(size: float) -> int:
    for lod in range(COARSEST_LOD, FINEST_LOD):
        if size > 111_319 / 2 ** (lod + 11):  # the bounds of Table 3-1
            return lod
    return FINEST_LOD


def _model_lod(vertices: int) -> int:
    """The first level that allows so many vertices, or else the last."""
    return min(bisect_left(_MOST_VERTICES, vertices), len(_MOST_VERTICES) - 1)


def _sizes_in_force(scene: Scene) -> Array:
    """For each node, the least significant size above it: infinite under no LOD, 0 outside the first switch state."""
    sizes = [math.inf if index in scene.roots else 0.0 for index in range(len(scene.nodes))]
    for index in scene.parents_first():
        node = scene.nodes[index]
        sizes[index] = min(sizes[index], _size_of(scene, index) or math.inf)
        masks = node.switch.masks if isinstance(node, Geometry) and node.switch else ()
        shown = set(masks[0].show) if masks else range(len(node.children))
        for number, child in enumerate(node.children):
            sizes[child] = max(sizes[child], sizes[index] if number in shown else 0.0)
    return np.array(sizes)


class _Coarsest(NamedTuple):
    size: float
    vertices: int


def _coarsest(scene: Scene) -> _Coarsest:
    """What shows first. The standard does not say how vertices count, so each position counts once, the fewest."""
    primitives, corners = scene.primitives, scene.primitives.corners
    hidden = np.array([bool(appearance.hidden) for appearance in primitives.appearances], bool)[primitives.appearance]
    sizes = np.where(hidden, 0, _sizes_in_force(scene)[primitives.node])
    size = float(sizes.max(initial=0))
    used = np.zeros(len(primitives.vertices.location), bool)
    is_coarsest = (sizes == size) & ~hidden
    used[corners.vertex[np.repeat(is_coarsest, np.diff(corners.start))]] = True
    return _Coarsest(size, len(np.unique(primitives.vertices.location[used], axis=0)))


class _Representation(NamedTuple):
    node: int  # the external reference
    name: str
    lod: int
    size: float
    fewest_vertices: int
    most_vertices: int


def _representations(model: CdbModel) -> list[_Representation]:
    """The files of an entry file, coarsest first. None at all if one is in doubt, since it might be the coarsest."""
    if not model.is_entry:
        return []
    found, sizes = [], _sizes_in_force(model.scene)
    for index, external in model.context.externals.items():
        name = Name(external.file.name, MODEL_PATTERNS)
        if name.pattern and (name.dataset != GT_GEOMETRY or (name.index or 1) > 1):
            continue
        if name.lod is None:
            return []
        try:
            child = model.scene.load_external(external)
        except LoadError:
            return []
        if not child.source.complete:
            return []
        counts = _coarsest(child).vertices, len(child.primitives.corners.vertex)
        found.append(_Representation(index, name.text, name.lod, float(sizes[index]), *counts))
    return sorted(found, key=lambda each: (-each.size, each.lod))


@cdb_rule("error")
def cdb_invalid_significant_size(model: CdbModel) -> Iterator[Fault]:
    """An LOD node has no significant size, or the sizes do not fall.

    CDB readers choose levels by significant size and ignore the distances, which may be 0. Siblings run from the
    largest size to the smallest, and a nested level is smaller than the one above it. It is also larger than the level
    that takes over from that one, or it would never show. Nothing is larger than 110 km.

    Give each level the size, in metres, of the detail that it adds, and put the coarsest first.
    """
    scene = model.scene
    above: dict[int, float] = {}  # the size of the nearest level
    successors: dict[int, float] = {}  # the size at which a sibling of this node, or of one above it, takes over
    for index in scene.parents_first():
        node, size, outer = scene.nodes[index], _size_of(scene, index), above.get(index, math.inf)
        if lod_of(node) and not size:
            help = "give it the size in metres of the detail that it adds"
            message = "the LOD node has no significant size"
            cause = "the LOD node has no significant size"
            yield from model.faults(index, message, _SIZE, help, cause=cause)
        elif size and size > _GEOCELL:
            message = "the significant size is over 110 km"
            cause = "the significant size is over 110 km"
            yield from model.faults(index, message, _SIZE, "split the feature", cause=cause)
        elif size and size >= outer:
            message = f"significant size {size:g} is not less than the {outer:g} of the LOD node above"
            cause = f"significant size {size:g} is not less than the {outer:g} of the LOD node above"
            yield from model.faults(index, message, _SIZE, "make the inner level's size the smaller", cause=cause)
        elif size and size <= successors.get(index, 0):
            successor = successors[index]
            message = f"significant size {size:g} never shows: an LOD node above it gives way to one of {successor:g}"
            help = f"make the size larger than {successor:g}, or move the detail to the finer level"
            yield from model.faults(index, message, f"{_SIZE}, §6.8", help, cause=f"{size:g} within {successor:g}")
        levels = []
        for child in node.children:
            child_size = _size_of(scene, child)
            if child_size and child_size <= _GEOCELL:
                levels.append((child, child_size))
        # The children of a switch or an animation exclude each other already, and their order has another meaning.
        if not is_selector(node):
            for (previous, earlier), (child, later) in pairwise(levels):
                if later >= earlier:
                    message = f"significant size {later:g} follows {earlier:g}, but the sizes of siblings must fall"
                    cause = f"significant size {later:g} follows {earlier:g}, but the sizes of siblings must fall"
                    help = "sort the levels from the coarsest to the finest"
                    yield from model.faults(child, message, _SIZE, help, cause=cause)
                    break
                successors[previous] = max(successors.get(previous, 0), later)
        for child in node.children:
            successors[child] = max(successors.get(child, 0), successors.get(index, 0))
            above[child] = min(above.get(child, math.inf), size or outer)


@cdb_rule("warning")
def cdb_too_many_vertices(model: CdbModel) -> Iterator[Fault]:
    """A model's coarsest level of detail has over 128 vertices, or another has over 2,097,152.

    Every model must have a level with 128 at most, so that a crowded scene can be drawn in time. The coarsest level is
    judged in a moving model or an entry file; a `D510` or geospecific file may be any level. It is a warning because
    the standard does not say how shared vertices count. Here each position counts once, which gives the fewest.

    Add a coarser level.
    """
    if model.is_2d:
        return
    if any(lod_of(node) and not _size_of(model.scene, index) for index, node in enumerate(model.scene.nodes)):
        return
    is_whole = model.name.dataset in (GT_ENTRY, MOVING) and not model.is_part
    most = _MOST_VERTICES[0 if is_whole else -1]
    counts = [(each.node, each.fewest_vertices) for each in _representations(model)[:1]] if is_whole else []
    if len(model.scene.primitives.vertices.location) > most:
        counts.append((0, _coarsest(model.scene).vertices))
    for index, count in counts:
        if count > most:
            message = f"the coarsest level of detail has {count:,} vertices, and may have {most:,}"
            yield from model.faults(index, message, _VERTICES, "add a coarser level", cause="")


@cdb_rule("warning")
def cdb_wrong_lod(model: CdbModel) -> Iterator[Fault]:
    """A level of detail is filed at a CDB LOD that its size and vertices do not call for.

    The LOD in a file's name is the greater of the one for its significant size, and that of the coarsest level plus one
    for each fourfold step in vertices beyond 128. The `D510` files are judged in their entry file. A geospecific model
    is only checked for being too small for its tile. Every way of counting vertices is allowed for.

    Rename and move the file, or correct the significant size.
    """
    requirement, help = "V1-41, Table 3-1, and V6 §6.8", "rename and move the file, or correct the significant size"
    files = [each for each in _representations(model) if each.size > 0]
    if not all(math.isfinite(each.size) for each in files):  # one is under no LOD node, so they cannot be ranked
        files = []
    for each in files:
        least, most = _cdb_lod(each.size * _ROUNDING), _cdb_lod(each.size / _ROUNDING)
        if each is files[0]:
            coarsest = min(max(each.lod, least), most)  # where it belongs, so that its fault is not the others' too
        else:
            least = max(least, coarsest + _model_lod(each.fewest_vertices))
            most = max(most, coarsest + _model_lod(each.most_vertices))
        if not min(least, FINEST_LOD) <= each.lod <= most:
            wanted = lod_name(min(least, FINEST_LOD) if each.lod < least else most)
            message = f"{each.name} belongs at {wanted}, with significant size {each.size:g} and "
            message += f"{each.fewest_vertices:,} vertices"
            yield from model.faults(each.node, message, requirement, help, cause=each.name)
    if model.name.dataset == GS_GEOMETRY and model.name.lod is not None and any(map(lod_of, model.scene.nodes)):
        size = _coarsest(model.scene).size
        least = _cdb_lod(size * _ROUNDING)
        if size and model.name.lod < least:
            message = f"the model is at {lod_name(model.name.lod)}, but significant size {size:g} calls for "
            yield from model.faults(0, f"{message}{lod_name(least)} or finer", requirement, help, cause="")
