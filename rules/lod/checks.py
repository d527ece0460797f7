"""Levels of detail: the SEDRIS constraint "LOD Related Organizing Principle", and what looks wrong in any format."""

from bisect import bisect_left
from collections.abc import Iterator

from ...geometry.levels import OVERLAP
from ...schema.faults import Fault
from ...schema.formats import OPENFLIGHT, STF, XML
from ...schema.nodes import Instance
from ...schema.wording import counted
from ..engine.context import RuleContext
from ..engine.node_kinds import kinds_of
from ..engine.registry import loader_rule, precondition, rule
from .families import Level, families, is_beyond, overlapping_pairs, ranged_levels
from .triangles import steps


@precondition("levels-of-detail")
def _has_levels(context: RuleContext) -> bool:
    return bool(kinds_of(context).levels)


def _key(level: Level) -> str:
    """A ranged level as causes spell it. Messages are free to spell it otherwise."""
    return f"{level.lod.near:g} to {level.lod.far:g}"


@rule("error", family="levels-of-detail", formats=(STF, XML))
def conflicting_lod_ranges(context: RuleContext) -> Iterator[Fault]:
    """Two levels of detail of one thing are drawn at the same distance.

    No range may contain another. Ranges may touch, and may overlap only if both levels have a fade band (in scene XML,
    a `transition`). In XML the levels of one thing are the siblings with the same centre; those that are additive, or
    start at the same distance, are parts that belong together.

    End each range where the next begins.
    """
    one_branch_per_level = context.scene.source.origin == STF.name
    pairs = [pair for family in families(context) for pair in overlapping_pairs(family)]
    for earlier, later in pairs:
        help = "end each range where the next begins"
        if later.lod.far > earlier.lod.far:
            if not (earlier.lod.transition > 0 and later.lod.transition > 0):
                cause = (
                    f"the level of detail for {_key(later)} overlaps the one for {_key(earlier)}, "
                    "and they do not both fade"
                )
                message = f"the level of detail for {later} overlaps the one for {earlier}, and they do not both fade"
                yield context.node_fault(later.node, message, f"{help}, or give both a fade band", cause=cause)
        elif one_branch_per_level or later.lod.near != earlier.lod.near:
            cause = f"the level of detail for {_key(later)} lies within the one for {_key(earlier)}"
            message = f"the level of detail for {later} lies within the one for {earlier}"
            yield context.node_fault(later.node, message, help, cause=cause)


@rule("warning", family="levels-of-detail", formats=(OPENFLIGHT,))
def overlapping_lod_ranges(context: RuleContext, *, percent: float = 100 * (OVERLAP - 1)) -> Iterator[Fault]:
    """An OpenFlight level of detail stays on far into the range of the next.

    Both are drawn there, which costs more than the finer one alone and makes their surfaces flicker. An overlap within
    a level's transition, or within `percent` of the distance at which the later one starts, is taken for a fade. A
    range that lies wholly within another is taken for added detail. The other formats have the stricter
    `conflicting-lod-ranges`.

    Make the finer level's switch-in distance equal to the coarser one's switch-out.
    """
    for family in families(context):
        starts, ends = {level.lod.near for level in family}, {level.lod.far for level in family}
        for earlier, later in overlapping_pairs(family):
            is_staggered = earlier.lod.near < later.lod.near and earlier.lod.far < later.lod.far
            # Parts of one thing may each switch at a distance of their own.
            have_partners = earlier.lod.far in starts or later.lod.near in ends
            fade = max(earlier.lod.transition, later.lod.transition, later.lod.near * percent / 100)
            if is_staggered and not have_partners and is_beyond(earlier.lod.far, later.lod.near + fade):
                message = f"the level of detail for {later} overlaps the one for {earlier}, so both are drawn"
                yield context.node_fault(later.node, message, "end each range where the next begins", cause="")


@rule("warning", family="levels-of-detail")
def lod_range_gap(context: RuleContext, *, percent: float = 0.1) -> Iterator[Fault]:
    """No level of detail is drawn between the end of one and the start of the next.

    The thing vanishes as the viewer backs away, and then comes back. Not reported: a gap within a level's transition or
    within `percent` of its distance, one that levels in another group fill, and the distances before the first level
    and after the last.

    End each range where the next begins.
    """
    sound = [family for family in families(context) if all(level.lod.near <= level.lod.far for level in family)]
    spans = sorted({(family[0].lod.near, max(level.lod.far for level in family)) for family in sound})
    for family in sound:
        last = family[0]
        for level in family[1:]:
            start, end = last.lod.far, level.lod.near
            slack = max(last.lod.transition, level.lod.transition, end * percent / 100)
            if is_beyond(end, start + slack) and not _is_filled(start, end, spans):
                message = f"nothing is drawn between the level of detail for {last} and the one for {level}"
                yield context.node_fault(level.node, message, "end each range where the next begins", cause="")
            last = max(last, level, key=lambda each: each.lod.far)


def _is_filled(start: float, end: float, spans: list[tuple[float, float]]) -> bool:
    """By families that lie about within the gap. Those that reach far beyond it belong to other things."""
    first, last = bisect_left(spans, (start / OVERLAP,)), bisect_left(spans, (end,))
    for near, far in spans[first:last]:
        if not is_beyond(near, start) and far <= end * OVERLAP:
            start = max(start, far)
    return not is_beyond(end, start)


@rule("warning", family="levels-of-detail")
def heavier_coarse_lod(context: RuleContext, *, ratio: float = 1.0) -> Iterator[Fault]:
    """A coarser level of detail has more triangles than the finer one that it replaces.

    The model then costs more far away, where many are in view, than close by. Usually the two ranges were swapped.
    It is reported when the coarser level has over `ratio` times as many. Levels without distances, as in CDB, are
    ranked by their significant size. A finer level that holds an external file, or no triangles, is not compared.

    Swap the ranges, or simplify the coarser level.
    """
    for step in steps(context):
        allowed = ratio * step.before
        if 0 < allowed < step.after:
            message = (
                f"the level of detail for {step.coarser} has {counted(int(step.after), 'triangle')}, "
                f"and the finer one for {step.finer} has {step.before:,.0f}"
            )
            help = "swap the two levels, or simplify the coarser"
            yield context.node_fault(step.coarser.node, message, help, cause="")


@rule("error", family="levels-of-detail")
def inverted_lod_range(context: RuleContext) -> Iterator[Fault]:
    """A level of detail ends before it begins.

    No distance lies in its range, so it is never drawn.

    Swap the two distances. In OpenFlight, switch-in is the far one and switch-out the near one.
    """
    for level in ranged_levels(context).values():
        if level.lod.near > level.lod.far:
            cause = f"the level of detail for {_key(level)} is never drawn"
            message = f"the level of detail for {level} is never drawn"
            yield context.node_fault(level.node, message, "swap the two distances", cause=cause)


@rule("warning", family="levels-of-detail", formats=(STF, XML))
def lod_beyond_parent_range(context: RuleContext) -> Iterator[Fault]:
    """A level of detail reaches outside the range of a level above it.

    SEDRIS requires a branch to lie within the range that it inherits. Outside that range nothing below the outer level
    is drawn, so the picture is sound, but the inner distances are not what happens.

    Narrow the inner range, or widen the outer one.
    """
    nodes = context.scene.nodes
    levels = ranged_levels(context)
    if not levels:
        return
    # Of the levels that a shared node inherits, only the latest to start and the first to end matter.
    tightest: dict[int, list[Level]] = {}
    for index in context.scene.parents_first(with_models=True):
        above = tightest.pop(index, [])
        level = levels.get(index)
        if level and level.lod.near < level.lod.far:
            lod = level.lod
            for outer in above:
                sticks_out = is_beyond(outer.lod.near, lod.near) or is_beyond(lod.far, outer.lod.far)
                if sticks_out and outer.lod.centre == lod.centre:
                    cause = f"the level of detail for {_key(level)} reaches outside the one above it, for {_key(outer)}"
                    message = f"the level of detail for {level} reaches outside the one above it, for {outer}"
                    help = "keep the inner range within the outer one"
                    yield context.node_fault(level.node, message, help, cause=cause)
                    break
            above = [level]
        if not above or type(nodes[index]) is Instance:
            continue
        for child in nodes[index].children:
            inherited = above + tightest.get(child, [])
            latest_start = max(inherited, key=lambda each: each.lod.near)
            first_end = min(inherited, key=lambda each: each.lod.far)
            tightest[child] = [latest_start, first_end]


@loader_rule("error", family="levels-of-detail", formats=(STF,))
def wrong_lod_data() -> None:
    """A branch of an LOD aggregate lacks the kind of link object that the aggregate names.

    `lod_data_type` tells a consumer how to choose among the branches: by distance, index, map scale, resolution or
    volume. A branch with other data, or with none, cannot be chosen.

    Correct the field, or the link object.
    """
