"""One file's polygons as glTF primitives, in the coordinates of their nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...geometry.draw_polygons import DrawPolygons, subface_stacks
from ...geometry.vectors import PolygonRanges, dot
from ...raster.options import Options
from ...raster.scene.layers import Layer, Layers, Rgba
from ...raster.scene.maps import Maps
from ...raster.scene.mesh_builder import MeshBuilder
from ...raster.scene.passes import list_draws
from ...raster.scene.shaders import WHITE, Faces, Shader, Shaders
from ...schema import limits
from ...schema.arrays import bits_of, distinct, grouped, take
from ...schema.base import Array
from . import attributes
from .alpha import AlphaMode, alpha_modes
from .axes import to_gltf
from .losses import can_hold
from .materials import Look, Texture
from .pieces import cut
from .tree import Part

_DEEPEST_SUBFACE = 16  # deeper ones count as this level
_AFTER_FUNCTIONS = limits.LAYERS  # the place of a PEX entry among the layers


@dataclass(eq=False)
class Surface:
    look: Look
    colour: Rgba
    attributes: dict[str, Array]  # by glTF's names
    indices: Array  # a row for each triangle, line or point
    polygon: Array  # for each of those, in the file's `DrawPolygons`
    box: Array  # the least and the greatest position


@dataclass(eq=False)
class Piece:
    """A glTF mesh."""

    origin: Array
    surfaces: list[Surface] = field(default_factory=list)


class FileSurfaces:
    def __init__(self, parts: list[Part], options: Options, maps: Maps, warnings: list[str]) -> None:
        self._parts, file = parts, replace(parts[0].file, placed_nodes=[part.placed for part in parts])
        self.scene = scene = file.scene
        self.polygons = DrawPolygons(scene)
        shaders = Shaders(scene, options, Layers(scene, options, maps))
        self.draws = list_draws(file, self.polygons, lambda scope, form, _: shaders.passes(scope.appearance, form))
        self.is_empty = not len(self.draws.polygon)
        if not self.is_empty:
            numbers: dict[Shader, int] = {}
            self.mesh = MeshBuilder(scene, self.polygons, self.draws, warnings, to_gltf(scene)).build(numbers)
            self.mesh.shaders = list(numbers)

    def pieces(self, subface_lift: float) -> dict[Part, list[Piece]]:
        """Each level of subfaces is raised by that share of the size of the face that they lie on."""
        mesh, draws, scene = self.mesh, self.draws, self.scene
        self._lift = None
        if subface_lift:
            lifts = self.polygons.depth_offsets(scene.primitives.parent, subface_lift)
            self._lift = lifts[draws.polygon] * scene.metres_per_unit
        self._piece, self._origins = cut(mesh, draws.placement)
        self._corner = self.polygons.corner[PolygonRanges(self.polygons.start, draws.polygon).items]
        self._vertex = np.zeros(len(mesh.vertex), np.int64)  # by corner, as the surfaces are made
        pieces = [Piece(origin) for origin in self._origins]
        part_of_piece = np.zeros(len(pieces), np.int64)
        part_of_piece[self._piece] = draws.placement
        kinds = self._kinds()
        first, kind = distinct(kinds.values(), len(draws.polygon))
        for elements in (mesh.triangles, mesh.segments, mesh.points[:, None]):
            _, group = distinct([kind[mesh.polygon[elements[:, 0]]]], len(elements))
            for some in grouped(elements, group):
                example = first[kind[mesh.polygon[some[0, 0]]]]
                for number, surface in self._surfaces(some, {name: int(of[example]) for name, of in kinds.items()}):
                    pieces[number].surfaces.append(surface)
        by_part: dict[Part, list[Piece]] = {}
        for part, piece in zip(part_of_piece.tolist(), pieces, strict=True):
            if piece.surfaces:
                by_part.setdefault(self._parts[part], []).append(piece)
        return by_part

    def _kinds(self) -> dict[str, Array]:
        """By polygon, all that must agree within a glTF primitive. They are drawn in this order, subfaces last."""
        mesh, draws, primitives = self.mesh, self.draws, self.scene.primitives
        starts = mesh.start[:-1]
        undefined = np.zeros(len(starts), np.int64)
        for slot, values in enumerate(mesh.coordinates):
            undefined |= np.logical_or.reduceat(~np.isfinite(dot(values, values)), starts).astype(np.int64) << slot
        level = np.minimum(subface_stacks(primitives.parent)[1], _DEEPEST_SUBFACE)
        return {
            "subface level": take(level, self.polygons.row[draws.polygon], 0),
            "pass": draws.pass_,
            "undefined layers": undefined,
            "stored layers": np.bitwise_or.reduceat(take(primitives.corners.layers, self._corner, 0), starts),
            "has normals": np.logical_or.reduceat((dot(mesh.normal, mesh.normal) > 0)[mesh.vertex], starts),
            "alpha mode": alpha_modes(mesh),
            "is mirrored": np.array([part.is_mirrored for part in self._parts])[draws.placement],
        }

    def _surfaces(self, elements: Array, kind: dict[str, int]) -> Iterator[tuple[int, Surface]]:
        """`elements` are rows of corners, all of one kind of polygon. Each surface comes with its piece."""
        mesh = self.mesh
        owner = mesh.polygon[elements[:, 0]]
        polygons = owner[np.diff(owner, prepend=-1) != 0]
        ranges = PolygonRanges(mesh.start, polygons)
        shader = mesh.shaders[mesh.shader[polygons[0]]]
        textures, by_corner = self._coordinates(ranges, shader, kind)
        colours = attributes.colours(mesh, polygons, ranges, shader)
        red, green, blue, alpha = np.nan_to_num(colours.mean(axis=0, dtype=float), nan=1).tolist()
        name = self._material_name(kind["pass"], textures)
        alpha_mode, level = AlphaMode(kind["alpha mode"]), kind["subface level"]
        look = Look(shader, name, textures, alpha_mode, level, (red, green, blue, alpha))
        if len(colours) > 1:
            by_corner["COLOR_0"] = colours
        if shader.draw == "fill" and kind["has normals"] and not (shader.flat and shader.reflectance):
            by_corner["NORMAL"] = attributes.normals(mesh, ranges, shader, bool(kind["is mirrored"]))
        # glTF turns the faces under a mirror round, to keep their fronts. Runtimes do not.
        if shader.draw == "fill" and (shader.faces == Faces.BACK) != kind["is mirrored"]:
            elements = elements[:, ::-1]

        piece, stored = ranges.repeat(self._piece[polygons]), mesh.vertex[ranges.items]
        first, self._vertex[ranges.items] = attributes.welded(piece, stored, list(by_corner.values()))
        position = mesh.position.take(stored[first], axis=0) - self._origins.take(piece[first], axis=0)
        if level and self._lift is not None:
            position += ranges.repeat(attributes.face_normals(mesh, ranges) * self._lift[polygons, None])[first]
        by_vertex = {"POSITION": position.astype(np.float32)} | {
            name: of.take(first, axis=0) for name, of in by_corner.items()
        }
        linear = look.linear(by_vertex.pop("COLOR_0", colours))

        order = np.argsort(self._piece[owner], kind="stable")
        indices, owner = self._vertex[elements.take(order, axis=0)], owner[order]
        numbers, starts = np.unique(piece[first], return_index=True)
        vertex_starts = [*starts.tolist(), len(first)]
        element_starts = [*np.searchsorted(self._piece[owner], numbers).tolist(), len(owner)]
        boxes = np.stack([end.reduceat(by_vertex["POSITION"], starts) for end in (np.minimum, np.maximum)], axis=1)
        polygon = self.draws.polygon[owner]
        for n, number in enumerate(numbers.tolist()):
            vertices, own = slice(*vertex_starts[n : n + 2]), slice(*element_starts[n : n + 2])
            values = {name: of[vertices] for name, of in by_vertex.items()}
            own_colours = linear if len(linear) == 1 else linear[vertices]
            colour = tuple(own_colours[0].tolist())
            if len(own_colours) > 1 and (own_colours != own_colours[0]).any():
                values["COLOR_0"], colour = own_colours, WHITE
            yield number, Surface(look, colour, values, indices[own] - vertices.start, polygon[own], boxes[n])

    def _coordinates(
        self, ranges: PolygonRanges, shader: Shader, kind: dict[str, int]
    ) -> tuple[list[Texture], dict[str, Array]]:
        """The sets are in the order of their layers. Those that no texture is drawn with are kept too."""
        sets: dict[tuple[int, int], Array] = {}  # by layer and slot
        layers: dict[tuple[int, int], Layer] = {}
        for slot, layer in enumerate(shader.layers):
            if can_hold(layer) and not kind["undefined layers"] >> slot & 1:
                key = layer.function.layer if layer.function else _AFTER_FUNCTIONS, slot
                sets[key] = attributes.coordinates(
                    self.mesh.coordinates[slot].take(ranges.items, axis=0), ranges, layer
                )
                layers[key] = layer
        for number in set(bits_of(kind["stored layers"])) - {number for number, _ in sets}:
            stored = take(self.scene.primitives.corners.coordinates[number], self._corner[ranges.items], (0.0, 0.0))
            sets[number, 0] = attributes.coordinates(stored, ranges)
        order = sorted(sets)
        textures = [Texture(layer, self._image_name(layer), order.index(key)) for key, layer in layers.items()]
        return textures, {f"TEXCOORD_{number}": sets[key] for number, key in enumerate(order)}

    def _image_name(self, layer: Layer) -> str:
        id = layer.function.image if layer.function else layer.entry.image or ""
        image = self.scene.images.get(id)
        return image.file.name if image and image.file else id

    def _material_name(self, pass_: int, textures: list[Texture]) -> str:
        material = self.scene.materials.get(self.draws.passes[pass_][0].appearance.material or "")
        names = [material.name if material else "", textures[0].name if textures else ""]
        return " ".join(filter(None, names)) or "plain"
