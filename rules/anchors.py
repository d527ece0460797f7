"""Anchors that cannot define a projection: the SEDRIS constraint "Image Anchor SRF"."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..schema.appearance import Appearance
from ..schema.faults import Fault, Place
from ..schema.formats import STF
from ..schema.mapping import ImageAnchor
from .engine.context import RuleContext, Site, cached_view
from .engine.registry import loader_rule, precondition, rule

Flaw = Literal["coincident", "collinear", "non-orthogonal"]

_SAME_POINT = 1e-12  # of the distance from the origin: a few thousand rounding errors
_STRAIGHT_SINE = 1e-6


class AnchorUse(NamedTuple):
    anchor: ImageAnchor
    projection: str
    image: str  # its label
    site: Site
    note: str = ""  # for the message: where the anchor is, if the site does not say

    def fault(self, message: str, help: str, *, cause: str) -> Fault:
        return self.site.fault(message + self.note, help, cause=cause)


@cached_view
def all_anchors(context: RuleContext) -> list[AnchorUse]:
    return list(_anchors(context))


@precondition("anchors")
def _has_anchors(context: RuleContext) -> bool:
    return any(image.anchor for image in context.own_images) or any(map(_has_anchor, context.appearances))


def _anchors(context: RuleContext) -> Iterator[AnchorUse]:
    """An anchor is placed at its own position. One that several primitives share is placed at each of those."""
    for image in context.own_images:
        if image.anchor:
            place = context.image_place(image).model_copy(update={"position": image.anchor.position})
            yield AnchorUse(image.anchor, "planar", context.image_label(image.id), Site(places=(place,)))
    for appearance, site in context.appearance_uses(_has_anchor):
        for function in (*appearance.functions, *appearance.overridden):
            anchor = function.anchor
            if not anchor:
                continue
            label = context.image_label(function.image)
            if site.rows is not None and len(site.rows) > 1:
                note = context.address_note("anchor", anchor.position)
                yield AnchorUse(anchor, function.projection, label, site, note)
            else:
                place = _only_place(context, site).model_copy(update={"position": anchor.position})
                yield AnchorUse(anchor, function.projection, label, Site(places=(place,)))


def _has_anchor(appearance: Appearance) -> bool:
    return any(function.anchor for function in (*appearance.functions, *appearance.overridden))


def _only_place(context: RuleContext, site: Site) -> Place:
    if site.rows is None:
        return site.places[0]
    row = int(site.rows[0])
    return Place(node=int(context.scene.primitives.node[row]), label=context.scene.primitive_label(row))


def _degrees_at_first(anchor: ImageAnchor) -> float:
    first, second, third = anchor.locations
    ax, ay, az = (end - start for start, end in zip(first, second, strict=True))
    bx, by, bz = (end - start for start, end in zip(first, third, strict=True))
    cross = math.hypot(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
    return math.degrees(math.atan2(cross, ax * bx + ay * by + az * bz))


def _flaw(anchor: ImageAnchor, projection: str, leeway: float) -> Flaw | None:
    first, second, third = anchor.locations
    size = math.hypot(*first, *second, *third)
    if not math.isfinite(size):
        return None
    if min(math.dist(first, second), math.dist(first, third), math.dist(second, third)) <= _SAME_POINT * size:
        return "coincident"
    angle = _degrees_at_first(anchor)
    if math.sin(math.radians(angle)) < _STRAIGHT_SINE:
        return "collinear"
    if projection != "planar" and abs(angle - 90) > leeway:
        return "non-orthogonal"
    return None


def _flawed(context: RuleContext, flaw: Flaw, leeway: float = 0) -> Iterator[AnchorUse]:
    return (use for use in all_anchors(context) if _flaw(use.anchor, use.projection, leeway) == flaw)


@rule("error", family="anchors")
def coincident_anchor(context: RuleContext) -> Iterator[Fault]:
    """Two locations of an image anchor are the same point.

    The image then has no width or no height, and working out a coordinate divides by zero.

    Move the locations apart. A planar anchor gives the lower left, upper left and upper right corners.
    """
    for use in _flawed(context, "coincident"):
        message = f"two locations of the anchor for {use.image} coincide"
        yield use.fault(message, "give the anchor three different locations", cause=use.image)


@rule("error", family="anchors")
def collinear_anchor(context: RuleContext) -> Iterator[Fault]:
    """The three locations of an image anchor lie on one line.

    They then span no plane, and give no direction across the image or around the axis.

    Move one of them off the line.
    """
    for use in _flawed(context, "collinear"):
        message = f"the three locations of the anchor for {use.image} are collinear"
        yield use.fault(message, "move one location off the line", cause=use.image)


@rule("error", family="anchors")
def non_orthogonal_anchor(context: RuleContext, *, degrees: float = 0.1) -> Iterator[Fault]:
    """The axes of a cylindrical or spherical anchor are not at right angles.

    Seen from the first location, the second marks the axis and the third a point on the equator. SEDRIS requires
    the two directions to be orthogonal; the threshold leaves room for locations typed to three or four digits. A
    planar anchor may be skewed. Geodetic locations may be at right angles on the globe or, unless they span much of
    it, on the map.

    Move the third location into the plane through the centre that is square to the axis.
    """
    for use in _flawed(context, "non-orthogonal", degrees):
        message = (
            f"the axes of the {use.projection} anchor for {use.image} are not orthogonal: "
            f"they meet at {_degrees_at_first(use.anchor):.1f} degrees"
        )
        yield use.fault(message, "move the third location level with the first, square to the axis", cause=use.image)


@loader_rule("error", family="anchors", formats=(STF,))
def anchor_in_wrong_frame() -> None:
    """An image anchor does not suit its spatial reference frame, or the place where it is used.

    The locations must be of the class that the anchor's frame calls for, with latitudes that exist. A function's anchor
    must also be in the frame of the model or environment root that uses it; only an image's may be in another.

    Convert the locations, and state the frame that they are in.
    """


@loader_rule("error", family="anchors", formats=(STF,))
def anchor_shared_with_image() -> None:
    """One Image Anchor object belongs to both an image and an image mapping function.

    SEDRIS lets several images share an anchor, or several functions, but not the two: their locations follow
    different rules.

    Give each an anchor of its own. If they are the same, the function needs none.
    """
