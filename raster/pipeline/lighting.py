"""The lighting equations of PEX. Points and directions are rows, in world coordinates."""

import numpy as np

from ...geometry.vectors import dot, length, unit
from ...schema.base import Array, Vector
from ...schema.lights import Light
from ..scene.reflectance import Reflectance, Rig
from .camera import Camera

# The previewer's own lights: the ambient brightness, and lamps by their direction as right, up and forward.
_RIGS: dict[Rig, tuple[float, dict[Vector, float]]] = {
    "studio": (0.42, {(0.38, -0.58, 0.72): 0.66, (-0.85, 0.1, 0.5): 0.2}),
    "headlight": (0.4, {(0, 0, 1): 0.6}),
}


def rigs(camera: Camera) -> dict[Rig, tuple[Light, ...]]:
    """They move with the camera, so every view is lit alike."""
    made: dict[Rig, tuple[Light, ...]] = {"none": ()}
    for name, (ambient, lamps) in _RIGS.items():
        aimed = (
            Light(kind="directional", direction=(np.array(direction) @ camera.axes).tolist(), colour=(brightness,) * 3)
            for direction, brightness in lamps.items()
        )
        made[name] = Light(kind="ambient", colour=(ambient,) * 3), *aimed
    return made


def _lamps(lights: tuple[Light, ...]) -> list[Light]:
    return [light for light in lights if light.kind != "ambient"]


def _towards(lamp: Light, position: Array) -> Array:
    return unit(-np.array(lamp.direction) if lamp.kind == "directional" else lamp.location - position)


def dot_products(lights: tuple[Light, ...], position: Array, normal: Array, to_eye: Array) -> Array:
    """Two columns for each light that is not ambient: N.L and R.V."""
    products = np.empty((len(normal), 2 * len(_lamps(lights))))
    for number, lamp in enumerate(_lamps(lights)):
        to_lamp = _towards(lamp, position)
        facing = dot(normal, to_lamp)
        products[:, 2 * number] = facing
        products[:, 2 * number + 1] = 2 * facing * dot(normal, to_eye) - dot(to_lamp, to_eye)
    return products


def _strength(lamp: Light, position: Array) -> Array | float:
    if lamp.kind == "directional":
        return 1.0
    divisor = lamp.attenuation[0] + lamp.attenuation[1] * length(lamp.location - position)
    strength: Array = 1 / np.where(divisor > 0, divisor, 1)
    if lamp.kind == "spot":
        cosine = -dot(_towards(lamp, position), unit(np.array(lamp.direction)))
        inside = cosine >= np.cos(np.radians(lamp.spread))
        strength = np.where(inside, strength * np.maximum(cosine, 0) ** lamp.concentration, 0)
    return strength


def illumination(surface: Reflectance, lights: tuple[Light, ...], position: Array, products: Array) -> Array:
    """Six columns: what the intrinsic colour is multiplied by, and what is then added to it."""
    result = np.empty((len(products), 6))
    ambient = sum(np.array(light.colour) for light in lights if light.kind == "ambient")
    result[:, :3], result[:, 3:] = ambient * np.array(surface.ambient), surface.emissive
    for number, lamp in enumerate(_lamps(lights)):
        facing, mirrored = products[:, 2 * number], products[:, 2 * number + 1]
        strength = np.where(facing > 0, _strength(lamp, position), 0)
        result[:, :3] += np.outer(strength * facing, np.multiply(lamp.colour, surface.diffuse))
        if any(surface.specular):
            specular = np.where(mirrored > 0, strength * np.abs(mirrored) ** surface.concentration, 0)
            result[:, 3:] += np.outer(specular, np.multiply(lamp.colour, surface.specular))
    return result
