"""The textures that faces take by their own coordinates, a layer at a time."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, get_args

import numpy as np

from ...geometry.face_table import FaceTable
from ...schema.arrays import grouped, spread, take
from ...schema.base import Array
from ...schema.mapping import ImageMappingFunction
from ...schema.scene import Scene
from ...schema.visits import Visits, covering_tables
from .uv_bindings import UvBindings, Verdict


class TextureLayer(NamedTuple):
    """One function, and the faces that it is on."""

    function: ImageMappingFunction
    faces: Array
    coordinates: Array  # (corner, 2), for all the corners of the scene


class TextureLayers:
    """Leaves out what a mapping rule reports, and coordinates that are not finite."""

    def __init__(self, scene: Scene, visits: Visits, faces: FaceTable, uv_bindings: UvBindings) -> None:
        self._scene, self._visits, self._faces, self._uv_bindings = scene, visits, faces, uv_bindings
        corners = scene.primitives.corners
        self._coordinates = corners.coordinates if corners.table_index is None else self._with_tables()
        self._reach = {
            layer: np.maximum(-uv.min(initial=0), uv.max(initial=0)) for layer, uv in self._coordinates.items()
        }

    def reach(self, function: ImageMappingFunction) -> float:
        """No coordinate of its layer is further from 0 than this."""
        reach = float(self._reach[function.layer])
        return math.inf if math.isnan(reach) else reach

    def of(self, wanted: Callable[[ImageMappingFunction], bool]) -> Iterator[TextureLayer]:
        faces = self._faces
        scopes: dict[ImageMappingFunction, list[int]] = {}
        for number, appearance in faces.appearances_in_use.items():
            if self._visits.scopes[number].unknown:
                continue
            for function in appearance.functions:
                if function.projection == "planar" and function.layer in self._coordinates and wanted(function):
                    scopes.setdefault(function, []).append(number)
        if not scopes:
            return
        is_sound = self.is_sound
        by_scope = grouped(np.arange(len(faces)), faces.scope)
        for function, numbers in scopes.items():
            members = np.concatenate([by_scope[number] for number in numbers])
            yield TextureLayer(function, members[is_sound[members]], self._coordinates[function.layer])

    @cached_property
    def is_sound(self) -> Array:
        """By face."""
        corners = self._scene.primitives.corners
        is_sound = np.ones(len(self._scene.primitives), bool)
        for verdict in get_args(Verdict):
            for violation in self._uv_bindings.violations(verdict):
                is_sound[violation.primitives] = False
        for layer, values in self._coordinates.items():
            if not np.isfinite(self._reach[layer]):
                bad_corners = np.flatnonzero(~np.isfinite(values).all(axis=1))
                is_sound[corners.owners(bad_corners)] = False
        return is_sound.take(self._faces.row)

    def _with_tables(self) -> dict[int, Array]:
        """The coordinates of every corner, with those that it names by index filled in."""
        corners, faces = self._scene.primitives.corners, self._faces
        coordinates = {layer: values.astype(np.float64) for layer, values in corners.coordinates.items()}
        rows, first = np.unique(faces.row, return_index=True)
        owner, all_corners = spread(corners.start[rows], np.diff(corners.start)[rows])
        for scope, members in enumerate(grouped(all_corners, faces.scope[first][owner])):
            index = take(corners.table_index, members, -1)
            members, index = members[index >= 0], index[index >= 0]
            for table, covered in covering_tables(self._scene, self._visits.scopes[scope], index):
                for corner, entry in zip(members[covered].tolist(), index[covered].tolist(), strict=True):
                    for each in table.entries[entry - table.start_index].coordinates:
                        if each.layer not in coordinates:
                            coordinates[each.layer] = np.zeros((len(corners.vertex), 2))
                        coordinates[each.layer][corner] = each.s, each.t
        return coordinates
