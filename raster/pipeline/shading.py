"""The colour of each fragment: intrinsic colour, textures before lighting, lighting, textures after it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.vectors import dot, length, unit
from ...schema.arrays import grouped, is_constant
from ...schema.base import Array
from ...schema.lights import Light
from ..modes import density_colours
from ..scene import projections
from ..scene.layers import Layer
from ..scene.reflectance import Reflectance, Rig
from ..scene.shaders import Faces, Shader
from .camera import Camera
from .composition import compose
from .fragments import Fragments
from .lighting import dot_products, illumination, rigs
from .sampler import sample

_CUT_OUT_ALPHA = 0.5
_GRID_REPEATS = 4  # of the default checkerboard, along the scene's longest side
_OFF_THE_GRID = 1e-3  # faces often lie exactly between two cubes


@dataclass(frozen=True)
class ShadingContext:
    """What shading needs to know of a view."""

    camera: Camera
    position: Array
    lights: tuple[Light, ...]

    def lights_for(self, surface: Reflectance) -> tuple[Light, ...]:
        if self.lights and surface.rig != "headlight":
            return self.lights
        return self._rigs[surface.rig]

    @cached_property
    def _rigs(self) -> dict[Rig, tuple[Light, ...]]:
        return rigs(self.camera)


def shade(context: ShadingContext, fragments: Fragments) -> Array:
    """Rows of red, green, blue and alpha."""
    shaders, number = fragments.mesh.shaders, fragments.mesh.shader[fragments.polygon]
    if len(number) and is_constant(number):
        return _Shading(context, fragments, shaders[number[0]]).colours()
    colours = np.empty((4, len(number)), np.float32)
    # The shaders in use are numbered without gaps, in the smallest type, which sorts fastest.
    compact = np.cumsum(np.bincount(number) > 0) - 1
    group = compact[number].astype(np.min_scalar_type(len(shaders)))
    for members in grouped(np.arange(len(number)), group):
        colours[:, members] = _Shading(context, fragments.only(members), shaders[number[members[0]]]).colours()
    return colours


def _wrapped_around(projection: str, linear: Array) -> Array:
    """It is not linear, so the change per pixel is that from each sample to its neighbours in x and in y."""
    linear[:, 1:] += linear[:, :1]
    wrapped = np.zeros_like(linear)
    wrapped[..., 0], wrapped[..., 1] = projections.wrapped_around(projection, *linear.transpose(2, 0, 1))
    wrapped[:, 1:] -= wrapped[:, :1]
    wrapped[:, 1:, 0] = (wrapped[:, 1:, 0] + 0.5) % 1 - 0.5  # the short way across the seam
    return wrapped


class _Shading:
    def __init__(self, context: ShadingContext, fragments: Fragments, shader: Shader) -> None:
        self._context, self._fragments, self._shader, self._mesh = context, fragments, shader, fragments.mesh

    def colours(self) -> Array:
        shader, fragments = self._shader, self._fragments
        if shader.vertex_colours and not shader.flat:
            colour = fragments.patch.at_samples(self._corner_colours).astype(np.float32)
        else:
            colour = np.ascontiguousarray(self._mesh.colour.take(fragments.polygon, axis=0).T)
        if shader.opacity != 1:
            colour[3] *= shader.opacity
        if shader.density_scale:
            colour[:3] = density_colours(self._density(shader.layers[0]) * shader.density_scale)
        else:
            textured = self._texture(colour, "pre-light")
            if shader.reflectance:
                self._light(colour, shader.reflectance, textured)
            self._texture(colour, "post-light")
        if shader.tint:
            grey = colour[:3].mean(axis=0)
            colour[:3] = grey + (np.array(shader.tint[:3], np.float32)[:, None] - grey) * shader.tint[3]
        if shader.blended is False:
            colour[3] = colour[3] >= _CUT_OUT_ALPHA
        result: Array = np.fmin(np.fmax(colour, 0, out=colour), 1, out=colour)
        return result

    @cached_property
    def _corner_colours(self) -> Array:
        patch = self._fragments.patch
        of_polygon, own = (
            patch.ranges.repeat(self._mesh.colour[patch.polygons]),
            self._mesh.vertex_colour[patch.vertices],
        )
        return np.where(np.isnan(own), of_polygon, own) if self._shader.vertex_colours else of_polygon

    @cached_property
    def _points(self) -> Array:
        result: Array = self._context.position[self._fragments.patch.vertices]
        return result

    @cached_property
    def _normals(self) -> tuple[Array, Array]:
        """Of the polygons and of their corners, on the side that is seen."""
        patch = self._fragments.patch
        ranges = patch.ranges
        of_polygon = ranges.normals(self._points)
        to_eye = self._context.camera.towards_eye(ranges.mean(self._points))
        side = np.where(dot(of_polygon, to_eye) < 0, -1, 1)[:, None]
        own = self._mesh.normal[patch.vertices]
        of_corner = np.where(own.any(axis=1, keepdims=True), own, ranges.repeat(of_polygon))
        of_polygon *= side
        if self._shader.faces == Faces.FRONT:
            return of_polygon, of_corner
        # Exporters do not mind which way a two-sided face is wound, so its normals may be for either side.
        turned_away = dot(of_polygon, ranges.mean(of_corner)) < 0
        if self._shader.is_pex:  # there the winding matters, and the front is lit as its normals say
            turned_away &= side[:, 0] < 0
        return of_polygon, of_corner * ranges.repeat(np.where(turned_away, -1, 1))[:, None]

    def _light(self, colour: Array, surface: Reflectance, textured: bool) -> None:
        context, patch = self._context, self._fragments.patch
        lights = context.lights_for(surface)
        if not lights:
            return

        def products(position: Array, normal: Array) -> Array:
            return dot_products(lights, position, normal, context.camera.towards_eye(position))

        points, (of_polygon, of_corner) = self._points, self._normals
        if surface.interpolation == "none":
            centres = patch.ranges.mean(points)
            light = illumination(surface, lights, centres, products(centres, of_polygon))[patch.polygon_of_sample].T
        elif surface.interpolation == "color":
            light = illumination(surface, lights, points, products(points, of_corner))
            if not textured:
                colour[:3] = patch.at_samples(np.clip(self._corner_colours[:, :3] * light[:, :3] + light[:, 3:], 0, 1))
                return
            light = patch.at_samples(light)
        else:
            here = patch.at_samples(points).T
            if surface.interpolation == "normal":
                light = illumination(surface, lights, here, products(here, unit(patch.at_samples(of_corner).T))).T
            else:
                light = illumination(surface, lights, here, patch.at_samples(products(points, of_corner)).T).T
        colour[:3] = np.clip(colour[:3] * light[:3] + light[3:], 0, 1)

    def _texture(self, colour: Array, when: str) -> bool:
        layers = [
            (slot, layer) for slot, layer in enumerate(self._shader.layers) if layer.entry.rendering_control == when
        ]
        for slot, layer in layers:
            compose(layer, colour, *sample(layer.map, layer.entry, layer.clamp, self._coordinates(slot, layer)))
        return bool(layers)

    def _coordinates(self, slot: int, layer: Layer) -> Array:
        """As the sampler takes them."""
        fragments = self._fragments
        if layer.source == "screen":
            width, height = self._context.camera.size
            row, column = np.divmod(fragments.pixel, width)
            on_screen = np.zeros((len(row), 3, 3))
            on_screen[:, 0, :2] = np.stack([column + 0.5, height - row - 0.5], axis=1) / layer.map.levels[0, 1:3]
            return on_screen
        if layer.source == "grid":
            return fragments.patch.with_derivatives(self._points * (_GRID_REPEATS / self._mesh.size) + _OFF_THE_GRID)
        if layer.source == "entry" and layer.entry.is_reflection:
            return fragments.patch.with_derivatives(self._reflected(layer))
        linear = fragments.with_derivatives(self._mesh.coordinates[slot])
        if layer.function is None or layer.function.projection == "planar":
            return linear
        return _wrapped_around(layer.function.projection, linear)

    def _reflected(self, layer: Layer) -> Array:
        camera, ranges = self._context.camera, self._fragments.patch.ranges
        incident, normal = -camera.towards_eye(self._points), self._normals[1]
        if layer.entry.parameterization.endswith("vrc"):
            to_view = (camera.axes * [[1], [1], [-1]]).T  # z points back at the eye
            incident, normal = incident @ to_view, normal @ to_view
        values = projections.reflection_sphere(incident, normal, layer.entry.reflection_matrix)
        t0 = values[:, 0]
        across_seam = ranges.reduce(np.maximum, t0) - ranges.reduce(np.minimum, t0) > 0.5
        t0[ranges.repeat(across_seam) & (t0 < 0.5)] += 1
        return projections.oriented(values, layer.entry.orientation_matrix)

    def _density(self, layer: Layer) -> Array:
        """Texels per unit of length: the root of how many a pixel covers, over the area that it covers."""
        size = np.where(np.arange(3) < layer.map.dimensions, layer.map.levels[0, 1:], 0)
        _, texels_x, texels_y = self._coordinates(0, layer).transpose(1, 0, 2) * size
        _, world_x, world_y = self._fragments.patch.with_derivatives(self._points).transpose(1, 0, 2)
        result: Array = np.sqrt(length(np.cross(texels_x, texels_y)) / length(np.cross(world_x, world_y)))
        return result
