"""The outlines of features, from the nodes, edges and faces that they are associated with."""

import numpy as np

from ...schema.base import Array, Vector
from .classes import CODES, LOCATION, kinds
from .locations import Locations
from .objects import Objects

Outline = list[Vector]

_NODE, _EDGE, _FACE = kinds("Feature Node"), kinds("Feature Edge"), kinds("Feature Face")


class FeatureOutlines:
    def __init__(self, objects: Objects, locations: Locations) -> None:
        self._objects, self._locations = objects, locations
        self._edges: dict[int, Outline] = {}
        self._faces: dict[int, Outline] = {}
        self._points_used = 0

    def of(self, feature: int) -> list[Outline]:
        """One for each face of an areal feature, and for each connected run of a linear one's edges."""
        associates, code = self._objects.associates, self._objects.code[feature]
        if code == CODES["Point Feature"]:
            outlines = [self._locations.vectors(self._node(associates.one(feature, _NODE)))]
        elif code == CODES["Linear Feature"]:
            outlines = self._runs(feature)
        else:
            outlines = [self._counted(self._face(face)) for face in associates.all(feature, _FACE)]
        return list(filter(None, outlines))

    def _counted(self, outline: Outline) -> Outline:
        self._points_used += len(outline)
        self._objects.components.require_few(self._points_used)
        return outline

    def _node(self, node: int) -> list[int]:
        return self._objects.components.all(node, LOCATION)[:1]

    def _edge(self, edge: int) -> Outline:
        if edge not in self._edges:
            ends = [self._node(node) for node in self._objects.associates.all(edge, _NODE)] or [[]]
            self._edges[edge] = self._locations.vectors(
                [*ends[0], *self._objects.components.all(edge, LOCATION), *ends[-1]]
            )
        return self._edges[edge]

    def _runs(self, holder: int) -> list[Outline]:
        objects, runs = self._objects, list[Outline]()
        for edge, link in objects.associates.linked(holder, _EDGE):
            points = self._counted(self._edge(edge))
            if objects.code[link] == CODES["Edge Direction"]:
                with objects.fields(link) as fields:
                    forwards = fields.uvar()
                if not forwards:
                    points = points[::-1]
            if runs and _continues(runs[-1], points):
                runs[-1] += points[1:]
            else:
                runs.append(list(points))
        return runs

    def _face(self, face: int) -> Outline:
        if face not in self._faces:
            with self._objects.fields(face) as fields:
                universal = fields.uvar()  # all that lies outside the others
            ids = [] if universal else self._objects.components.all(face, kinds("Feature Face Ring"))
            rings = [[point for run in self._runs(ring) for point in run] for ring in ids]
            rings = [ring for ring in rings if len(ring) > 1]
            self._faces[face] = _with_holes([ring[:-1] if ring[0] == ring[-1] else ring for ring in rings])
        return self._faces[face]


def _continues(run: Outline, points: Outline) -> bool:
    return bool(run and points) and run[-1] == points[0]


def _area(ring: Outline) -> Array:
    """Twice the ring's area, as a vector along its normal."""
    points = np.subtract(ring, ring[0])
    area: Array = np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0)
    return area


def _with_holes(rings: list[Outline]) -> Outline:
    """One outline, in which a cut of no width leads from the largest ring to each of the others and back."""
    if len(rings) <= 1:
        return rings[0] if rings else []
    outer, *holes = sorted(rings, key=lambda ring: -float(np.linalg.norm(_area(ring))))
    normal, points = _area(outer), np.array(outer)
    hole_paths: dict[int, Outline] = {}
    for hole in holes:
        if np.dot(_area(hole), normal) > 0:
            hole = hole[::-1]
        bridge = int(np.linalg.norm(points - hole[0], axis=1).argmin())
        start = int(np.linalg.norm(np.subtract(hole, outer[bridge]), axis=1).argmin())
        hole_paths.setdefault(bridge, []).extend([*hole[start:], *hole[: start + 1], outer[bridge]])
    return [each for number, point in enumerate(outer) for each in (point, *hole_paths.get(number, ()))]
