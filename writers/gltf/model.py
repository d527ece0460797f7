"""A scene in glTF's terms: a tree of nodes, and the meshes that they share."""

from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from ...geometry.vectors import transformed
from ...raster.options import Options
from ...raster.scene.assembly import is_silhouette
from ...raster.scene.draw_graph import PlacedFile
from ...raster.scene.maps import Maps
from ...raster.scene.reflectance import Reflectance
from ...schema import limits
from ...schema.base import Array
from ...schema.faults import LoadError
from ...schema.scene import Scene
from . import losses
from .materials import Images
from .surfaces import FileSurfaces, Piece
from .tree import Part, expand, too_many

_BOX_CORNERS = np.array(list(product((0, 1), repeat=3)))


class Model:
    @np.errstate(all="ignore")
    def __init__(self, scene: Scene, options: Options, all_states: bool = False, subface_lift: float = 0) -> None:
        self.scene, self.images = scene, Images()
        warnings: list[str] = []
        tree = expand(scene, options, all_states, warnings)
        self.nodes = tree.nodes
        files = _surfaces(list(tree.parts.values()), options, warnings)
        if all(is_silhouette(each.mesh) for each in files.values()):
            for each in files.values():
                each.mesh.shaders = [replace(shader, reflectance=Reflectance()) for shader in each.mesh.shaders]
        self.pieces: dict[Part | None, list[Piece]] = {}
        lost: list[str] = []
        for each in files.values():
            self.pieces.update(each.pieces(subface_lift).items())
            lost += losses.of_scene(each.scene)
            for scope, shader in each.draws.passes:
                lost += losses.of_pass(each.scene, scope.appearance, shader)
        looks = {surface.look: None for pieces in self.pieces.values() for p in pieces for surface in p.surfaces}
        lost += (loss for look in looks for loss in losses.of_look(look))
        if not self.pieces:
            warnings.append("the scene has nothing to draw")
        self.polygons = {file: each.polygons for file, each in files.items()}
        self.warnings, self.losses = list(dict.fromkeys(warnings)), sorted(set(lost))

    @cached_property
    def files(self) -> list[PlacedFile]:
        return list(dict.fromkeys(node.drawn.file for node in self.nodes))

    @property
    def is_damaged(self) -> bool:
        return bool(self.scene.losses) or any(file.scene.losses for file in self.files)

    @cached_property
    def boxes(self) -> dict[Part | None, Array]:
        """The eight corners of the box around each part."""
        boxes = {}
        for part, pieces in self.pieces.items():
            ends = [piece.origin + end for piece in pieces for surface in piece.surfaces for end in surface.box]
            boxes[part] = np.where(_BOX_CORNERS, np.max(ends, axis=0), np.min(ends, axis=0))
        return boxes

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """A box that holds all of it, though it may not be the smallest."""
        placed = [node for node in self.nodes if node.part in self.pieces]
        if not placed:
            return np.zeros(3), np.zeros(3)
        worlds = np.array([node.world for node in placed])
        points = transformed(np.array([self.boxes[node.part] for node in placed]), worlds)
        return points.min(axis=(0, 1)), points.max(axis=(0, 1))


def _surfaces(parts: list[Part], options: Options, warnings: list[str]) -> dict[PlacedFile, FileSurfaces]:
    by_file: dict[PlacedFile, list[Part]] = {}
    for part in parts:
        by_file.setdefault(part.file, []).append(part)
    maps = Maps(warnings)
    try:
        made = {file: FileSurfaces(own, options, maps, warnings) for file, own in by_file.items()}
    except LoadError as error:  # from `maps`, whose advice is for a preview
        raise too_many(limits.TEXELS, "texels") from error
    return {file: each for file, each in made.items() if not each.is_empty}
