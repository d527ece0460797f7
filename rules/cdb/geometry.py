"""V6-11, the shapes of polygons. The `polygons` family finds the faults, and these rules cite the requirement."""

from collections.abc import Iterator

from ...schema.faults import Fault
from ..engine.registry import RULES
from .model import CdbModel, cdb_rule


def _cited(model: CdbModel, name: str, **thresholds: float) -> Iterator[Fault]:
    for fault in RULES[name].check(model.context, **thresholds):
        message = f"{fault.message} (CDB V6-11 geometry)"
        yield fault.model_copy(update={"cause": f"{name} {fault.cause}", "message": message})


@cdb_rule("error")
def cdb_nonconvex_polygon(model: CdbModel, *, degrees: float = 1.0) -> Iterator[Fault]:
    """A polygon is concave, or its outline crosses itself.

    CDB readers may draw every polygon as a triangle fan, which fills in the dent. A corner counts if it turns inwards
    by more than `degrees`. In the `cdb` profile this rule stands in for `self-crossing-polygon`.

    Cut it into convex pieces.
    """
    yield from _cited(model, "concave-polygon", degrees=degrees)
    yield from _cited(model, "self-crossing-polygon")


@cdb_rule("warning")
def cdb_nonplanar_polygon(model: CdbModel, *, ratio: float = 0.01) -> Iterator[Fault]:
    """The vertices of a polygon do not lie in one plane.

    The standard gives no tolerance, so a polygon is reported if its thickness is more than `ratio` times its size. In
    the `cdb` profile this rule stands in for `warped-polygon`.

    Cut it into triangles, or flatten it.
    """
    return _cited(model, "warped-polygon", ratio=ratio)


@cdb_rule("warning")
def cdb_clockwise_polygon(model: CdbModel) -> Iterator[Fault]:
    """A polygon's vertices run clockwise, seen from where its normals point.

    The front of a CDB polygon is the side from which they run counter-clockwise. Only normals tell which side was
    meant, and they may be what is wrong. In the `cdb` profile this rule stands in for `reversed-normals`.

    Reverse the order of the vertices, or calculate the normals again.
    """
    return _cited(model, "reversed-normals")


@cdb_rule("note")
def cdb_discouraged_geometry(model: CdbModel) -> Iterator[Fault]:
    """Polygons meet in T-junctions, or overlap in one plane.

    The standard advises against both, since seams sparkle and overlaps flicker. They are found as by `t-junction` and
    `coplanar-overlap`. A tiled 2D model is not judged.

    Split the long edge at the junction. Make the upper polygon a subface, or give it a higher priority.
    """
    if not model.is_2d:  # its coordinates are degrees, and those rules measure in metres
        yield from _cited(model, "t-junction")
        yield from _cited(model, "coplanar-overlap")
