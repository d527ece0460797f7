"""What a scene has that glTF cannot hold. docs/gltf.md lists the same."""

from collections.abc import Iterator

from ...raster.scene.layers import Layer
from ...raster.scene.shaders import Shader
from ...schema.appearance import Appearance
from ...schema.scene import Scene
from .materials import Look


def can_hold(layer: Layer) -> bool:
    has_coordinates = layer.source == "function" or (layer.source == "entry" and not layer.entry.is_reflection)
    return has_coordinates and layer.map.dimensions < 3


def of_scene(scene: Scene) -> Iterator[str]:
    if scene.lights:
        yield "light sources are left out"
    if len(scene.primitives.morphs.vertex):
        yield "morph targets are left out"
    if scene.source.shader_files:
        yield "shaders are left out"


def of_pass(scene: Scene, appearance: Appearance, shader: Shader) -> Iterator[str]:
    if appearance.detail_image or any(function.detail or function.bump for function in appearance.functions):
        yield "detail textures and bump maps are left out"
    drawn = [layer.function for layer in shader.layers]
    others = [each for each in appearance.functions if not (each.detail or each.bump or each in drawn)]
    if others and shader.draw == "fill":
        yield "the textures of other sensors than OTW are left out"
    if scene.images_sampled("materials", appearance.material):
        yield "the images of extended materials are left out"
    if not all(map(can_hold, shader.layers)):
        yield "reflection maps, 3D textures, hatches and patterns are left out"
    if shader.billboard:
        yield "billboards do not turn to the eye; their materials are marked in extras"
    if shader.draw == "points":
        yield "points and light points have no size or direction"


def of_look(look: Look) -> Iterator[str]:
    if len(look.textures) > 1:
        yield "a material draws one texture; further layers are embedded with their coordinates, and listed in extras"
    if look.bakes_colour:
        yield "decal, blend and add textures are mixed with the mean colour of their faces"
    if look.subface_level:
        yield "subfaces lie in the plane of their parents and may flicker; their materials are marked in extras"
    for layer, *_ in look.textures:
        if layer.function and layer.function.projection != "planar":
            yield "cylindrical and spherical mappings are exact only at the vertices"
        if "clamp-explicit" in layer.entry.boundaries[: layer.map.dimensions]:
            yield "a texture with a clamp colour, or that stops at its border, repeats its edge instead"
