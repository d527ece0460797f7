"""The directions of light points."""

from collections.abc import Iterator

import numpy as np

from ...schema.appearance import Appearance
from ...schema.arrays import spread, values_in
from ...schema.faults import Fault
from ...schema.primitives import Kind
from ..engine.context import RuleContext
from ..engine.registry import rule
from .normals import SHORTEST


@rule("warning", family="polygons")
def light_without_direction(context: RuleContext) -> Iterator[Fault]:
    """A light point that shines one way or two has no direction.

    It takes its direction from the normal of its vertex, unless the whole string has one. If that is missing or has no
    length, runtimes must guess: the light shows from all sides or from none, which makes an approach light useless.

    Give each vertex a normal that points where the light shines, or make the light omnidirectional.
    """
    scene, primitives = context.scene, context.scene.primitives
    directional = {id for id, style in scene.light_point_styles.items() if style.directions != "all"}
    if not directional:
        return

    def needs_normals(appearance: Appearance) -> bool:
        is_aimed = any(abs(part) >= SHORTEST for part in appearance.direction or ())
        return appearance.light_point_style in directional and not is_aimed and not appearance.hidden

    uses, vertices, start = context.visits.uses, primitives.vertices, primitives.corners.start
    appearances = [scope.appearance for scope in context.visits.scopes]
    chosen = np.flatnonzero(np.array([needs_normals(each) for each in appearances])[uses.scope])
    as_lights = np.array([each.style == "light-points" for each in appearances])
    chosen = chosen[as_lights[uses.scope[chosen]] | (primitives.kind[uses.primitive[chosen]] == Kind.LIGHT_POINTS)]
    rows = uses.primitive[chosen]
    owner, corners = spread(start[rows], start[rows + 1] - start[rows])
    if vertices.normal is not None and vertices.has_normal is not None:
        vertex = primitives.corners.vertex[corners]
        owner = owner[~vertices.has_normal[vertex] | (np.abs(vertices.normal[vertex]) < SHORTEST).all(axis=1)]
    found = chosen[values_in(owner)]
    if len(found):
        yield Fault(
            cause="",
            message="a directional light has no direction: its normal is missing or has no length",
            help="give its vertex a normal, or make the light omnidirectional",
            primitives=uses.primitive[found],
            visits=uses.visit[found],
        )
