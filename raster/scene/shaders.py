"""What is in force on a primitive, turned into the passes that draw it."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal

from ...geometry.draw_polygons import Form
from ...schema.appearance import Appearance, LightPointStyle, Material
from ...schema.base import Colour, Vector
from ...schema.pex.interiors import Interior
from ...schema.pex.tables import Side
from ...schema.scene import Scene
from ..options import Options
from . import maps
from .layers import Layer, Layers, Rgba, on_screen, stacked
from .reflectance import Reflectance

WHITE = (1.0, 1.0, 1.0, 1.0)
_PLAIN_POINT = LightPointStyle(id="", min_pixels=3)
_PLAIN_MATERIAL = Material(id="")
_HALFWAY_TO_MIRROR = 4  # OpenGL's shininess is for the halfway vector, whose angle is half that of PEX's


class Faces(IntEnum):
    BACK = -1
    BOTH = 0
    FRONT = 1


@dataclass(frozen=True)
class Shader:
    draw: Literal["fill", "outline", "line", "points"] = "fill"
    faces: Faces = Faces.BOTH  # the sides from which it is drawn
    colour: Rgba = WHITE
    own_colour: bool = True  # a primitive's colour beats `colour`
    vertex_colours: bool = True  # and these beat both
    opacity: float = 1.0
    blended: bool | None = None
    layers: tuple[Layer, ...] = ()
    reflectance: Reflectance | None = None
    flat: bool = False
    billboard: Literal["axis", "point"] | None = None
    priority: int = 0
    point: LightPointStyle = _PLAIN_POINT
    direction: Vector | None = None  # of lights
    is_pex: bool = False
    # For the modes that show faults:
    tint: Rgba | None = None  # laid over the result, once that is made grey
    shows_through: bool = False
    is_hidden: bool = False  # a close-up draws it only if it is at fault
    density_scale: float | None = None  # units per metre, if the texel density is drawn

    def in_colour(self, colour: Rgba) -> "Shader":
        return replace(self, colour=colour, own_colour=False, vertex_colours=False, layers=())

    def as_outline(self) -> "Shader":
        return replace(self, draw="outline", layers=(), reflectance=None, density_scale=None)


def _rgba(colour: Colour) -> Rgba:
    return colour.r, colour.g, colour.b, colour.a


class Shaders:
    def __init__(self, scene: Scene, options: Options, layers: Layers) -> None:
        self._scene, self._options, self._layers = scene, options, layers

    def passes(self, appearance: Appearance, form: Form) -> list[Shader]:
        return [replace(shader, layers=stacked(shader.layers)) for shader in self._passes(appearance, form)]

    def _passes(self, appearance: Appearance, form: Form) -> list[Shader]:
        if appearance.hidden or self._options.time in (appearance.hide_at or ()):
            return []
        material = self._scene.materials.get(appearance.material or "", _PLAIN_MATERIAL)
        base = Shader(
            colour=_rgba(appearance.colour) if appearance.colour else WHITE,
            vertex_colours=appearance.vertex_colours is not False
            and self._scene.primitives.vertices.colour is not None,
            opacity=(1 - (appearance.transparency or 0)) * (1 if self._options.unlit else material.alpha),
            blended=appearance.blended,
            billboard=appearance.billboard,
            priority=appearance.priority or 0,
        )
        if form == Form.LIGHTS or appearance.style == "light-points":
            return self._lights(base, appearance)
        base = replace(base, layers=self._layers.of_functions(appearance))
        if form == Form.POINTS:
            return [replace(base, draw="points")]
        if form == Form.LINE or appearance.style in ("open-line", "closed-line"):
            return [replace(base, draw="outline" if appearance.style == "closed-line" else "line")]
        if appearance.interior:
            return self._interior(base, appearance, appearance.interior)
        two_sided = form == Form.AREA if appearance.two_sided is None else appearance.two_sided
        fill = replace(base, faces=Faces.BOTH if two_sided else Faces.FRONT, flat=bool(appearance.flat_shaded))
        if appearance.lit is not False and not self._options.unlit:
            concentration = max(material.shininess / _HALFWAY_TO_MIRROR, 1)
            colours = material.ambient, material.diffuse, material.specular, material.emissive
            fill = replace(fill, reflectance=Reflectance(*colours, concentration, "none" if fill.flat else "color"))
        if appearance.style == "outlined":
            outline_colour = _rgba(appearance.alternate_colour) if appearance.alternate_colour else WHITE
            return [fill, fill.as_outline().in_colour(outline_colour)]
        return [fill]

    def _lights(self, base: Shader, appearance: Appearance) -> list[Shader]:
        style = self._scene.light_point_styles.get(appearance.light_point_style or "", _PLAIN_POINT)
        front = replace(base, draw="points", point=style, direction=appearance.direction, billboard=None)
        front = replace(front, opacity=base.opacity * min(style.intensity, 1))
        if style.directions == "all":
            return [front]
        passes = [replace(front, faces=Faces.FRONT)]
        if style.directions == "two":
            back = front.in_colour(_rgba(appearance.alternate_colour)) if appearance.alternate_colour else front
            passes.append(replace(back, faces=Faces.BACK))
        return passes

    def _interior(self, base: Shader, appearance: Appearance, state: Interior) -> list[Shader]:
        front, back = self._scene.tables.sides(state)
        sides = {Faces.FRONT: front, Faces.BACK: back}
        if state.culling == "back-faces":
            del sides[Faces.BACK]
        elif state.culling == "front-faces":
            del sides[Faces.FRONT]
        elif front is back:
            sides = {Faces.BOTH: front}
        drawn = {faces: side for faces, side in sides.items() if side.aspects["style"] != "empty"}
        return [self._side(replace(base, faces=faces), side, appearance) for faces, side in drawn.items()]

    def _side(self, base: Shader, side: Side, appearance: Appearance) -> Shader:
        aspects, tables, colours = side.aspects, self._scene.tables, self._scene.colours
        reflection, model = aspects["reflection_attributes"], aspects["reflection_model"]
        shader = replace(
            base,
            colour=base.colour if appearance.colour else aspects["surface_colour"].rgba(colours),
            opacity=base.opacity * min(max(1 - reflection.transmission, 0), 1),
            flat=aspects["interpolation"] == "none",
            is_pex=True,
        )
        if aspects["style"] == "hollow":
            return shader.as_outline()
        layers = [*shader.layers, *map(self._layers.of_entry, tables.textures_on(side))]
        if aspects["style"] == "hatch":
            layers.append(on_screen(maps.hatch(aspects["style_index"]), "modulate", "post-light"))
        elif pattern := tables.pattern_on(side):
            tile = self._layers.map_of(pattern.image) or maps.placeholder()
            layers.insert(0, on_screen(tile, "replace", "pre-light"))
        shader = replace(shader, layers=tuple(layers))
        if model == "none" or self._options.unlit:
            return shader
        diffuse = 0.0 if model == "ambient" else reflection.diffuse
        specular = reflection.specular if model == "ambient-diffuse-specular" else 0.0
        red, green, blue, _ = reflection.specular_colour.rgba(colours)
        reflectance = Reflectance(
            ambient=(reflection.ambient,) * 3,
            diffuse=(diffuse,) * 3,
            specular=(specular * red, specular * green, specular * blue),
            concentration=max(reflection.concentration, 0),
            interpolation=aspects["interpolation"],
            rig="none",
        )
        return replace(shader, reflectance=reflectance)
