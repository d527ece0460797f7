"""The SEDRIS constraint "LOD Related Organizing Principle". OpenFlight's levels are freer, and are not judged."""

from collections.abc import Iterator
from typing import NamedTuple

from ..schema.faults import Fault
from ..schema.formats import STF
from ..schema.nodes import Feature, Geometry, Instance, LevelOfDetail, Node
from .registry import rule
from .subject import Subject

_ROUNDING = 1e-6  # relative: ranges that were meant to touch have often been through single precision


class _Level(NamedTuple):
    node: int
    lod: LevelOfDetail

    def __str__(self) -> str:
        return f"{self.lod.near:g} to {self.lod.far:g}"


def _ranged(node: Node) -> LevelOfDetail | None:
    """Levels that do not go by distance leave both ends at 0."""
    lod = node.lod if type(node) is Geometry or type(node) is Feature else None
    return lod if lod and (lod.near or lod.far) else None


def _is_beyond(distance: float, other: float) -> bool:
    return distance > other + _ROUNDING * abs(other)


def _rivals(subject: Subject) -> Iterator[tuple[_Level, _Level]]:
    """Each level that starts before an earlier one of the same parent and centre has ended, after that one."""
    nodes = subject.scene.nodes
    for children in [subject.scene.roots, *(node.children for node in nodes)] if subject.follows_sedris else ():
        levels = [_Level(child, lod) for child in dict.fromkeys(children) if (lod := _ranged(nodes[child]))]
        farthest: dict[object, _Level] = {}
        for level in sorted(levels, key=lambda level: (level.lod.near, -level.lod.far)):
            if level.lod.near < level.lod.far and not level.lod.additive:
                earlier = farthest.setdefault(level.lod.centre, level)
                if earlier is not level and _is_beyond(earlier.lod.far, level.lod.near):
                    yield earlier, level
                if level.lod.far > earlier.lod.far:
                    farthest[level.lod.centre] = level


def _fault(subject: Subject, level: _Level, message: str, help: str) -> Fault:
    return Fault(cause=message, message=message, help=help, places=(subject.node_place(level.node),))


@rule("error")
def conflicting_lod_ranges(subject: Subject) -> Iterator[Fault]:
    """Two levels of detail of one thing are drawn at the same distance.

    No range may contain another. Ranges may touch, and may overlap only if both levels have a fade band (in scene XML,
    a `transition`). In XML the levels of one thing are the siblings with the same centre; those that are additive, or
    have the very same range, are parts that belong together.

    End each range where the next begins.
    """
    one_branch_per_level = subject.scene.source.origin == STF.name
    for earlier, later in _rivals(subject):
        help = "end each range where the next begins"
        if later.lod.far > earlier.lod.far:
            if not (earlier.lod.transition > 0 and later.lod.transition > 0):
                message = f"the level of detail for {later} overlaps the one for {earlier}, and they do not both fade"
                yield _fault(subject, later, message, f"{help}, or give both a fade band")
        elif one_branch_per_level or (later.lod.near, later.lod.far) != (earlier.lod.near, earlier.lod.far):
            yield _fault(subject, later, f"the level of detail for {later} lies within the one for {earlier}", help)


@rule("error")
def inverted_lod_range(subject: Subject) -> Iterator[Fault]:
    """A level of detail ends before it begins.

    No distance lies in its range, so it is never drawn.

    Swap the two distances.
    """
    for index, node in enumerate(subject.scene.nodes if subject.follows_sedris else ()):
        if (lod := _ranged(node)) and lod.near > lod.far:
            level = _Level(index, lod)
            yield _fault(subject, level, f"the level of detail for {level} is never drawn", "swap the two distances")


@rule("warning")
def lod_beyond_parent_range(subject: Subject) -> Iterator[Fault]:
    """A level of detail reaches outside the range of a level above it.

    SEDRIS requires a branch to lie within the range that it inherits. Outside that range nothing below the outer level
    is drawn, so the picture is sound, but the inner distances are not what happens.

    Narrow the inner range, or widen the outer one.
    """
    nodes = subject.scene.nodes
    if not subject.follows_sedris or not any(map(_ranged, nodes)):
        return
    # Of the levels that a shared node inherits, only the latest to start and the first to end matter.
    tightest: dict[int, list[_Level]] = {}
    for index in subject.scene.parents_first(with_models=True):
        above = tightest.pop(index, [])
        if (lod := _ranged(nodes[index])) and lod.near < lod.far:
            level = _Level(index, lod)
            for outer in above:
                sticks_out = _is_beyond(outer.lod.near, lod.near) or _is_beyond(lod.far, outer.lod.far)
                if sticks_out and outer.lod.centre == lod.centre:
                    message = f"the level of detail for {level} reaches outside the one above it, for {outer}"
                    yield _fault(subject, level, message, "keep the inner range within the outer one")
                    break
            above = [level]
        for child in nodes[index].children if above and type(nodes[index]) is not Instance else ():
            both = above + tightest.get(child, [])
            tightest[child] = [max(both, key=lambda each: each.lod.near), min(both, key=lambda each: each.lod.far)]


@rule("error")
def wrong_lod_data(subject: Subject) -> Iterator[Fault]:
    """A branch of an LOD aggregate lacks the kind of link object that the aggregate names.

    `lod_data_type` tells a consumer how to choose among the branches: by distance, index, map scale, resolution or
    volume. A branch with other data, or with none, cannot be chosen.

    Correct the field, or the link object.
    """
    return subject.recorded("wrong-lod-data")
