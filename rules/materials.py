"""The values of the materials that are in use."""

import math
from collections.abc import Iterator

from ..schema.appearance import Material
from ..schema.faults import Fault
from .engine.context import RuleContext
from .engine.registry import rule

# By field: what a message calls it, and its greatest value. The least is 0. Causes hold the keys.
_RANGES = {
    "ambient": ("an ambient colour", 1),
    "diffuse": ("a diffuse colour", 1),
    "specular": ("a specular colour", 1),
    "emissive": ("an emissive colour", 1),
    "shininess": ("a shininess", 128),
    "alpha": ("an alpha", 1),
    "reflection_tint": ("a reflection tint", 1),
    "light_map_intensity": ("a light map intensity", math.inf),
    "shadow_map_intensity": ("a shadow map intensity", math.inf),
}
_ROUNDING = 1e-4


def _wrong_fields(material: Material) -> Iterator[tuple[str, str, str]]:
    """For each: the field, what is wrong with it, and the help."""
    for field, (words, greatest) in _RANGES.items():
        value = getattr(material, field)
        parts = value if isinstance(value, tuple) else (value,)
        if not all(map(math.isfinite, parts)):
            problem = "which is not finite"
        elif min(parts) < -_ROUNDING or max(parts) > greatest + _ROUNDING:
            problem = "which is out of range"
        else:
            continue
        spelt = " ".join(f"{part:g}" for part in parts)
        allowed = "0 or more" if greatest == math.inf else f"0 to {greatest}"
        yield field, f"{words} of {spelt}, {problem}", f"use {allowed}"


@rule("warning", family="references")
def material_out_of_range(context: RuleContext) -> Iterator[Fault]:
    """A material that is in use has a value outside its range, or one that is not a number.

    Colours and alpha run from 0 to 1, and shininess from 0 to 128. The map intensities of an extended material must
    not be negative. Runtimes clamp such a value, discard it or hand it to the graphics driver, so the surface looks
    different in each. An inherited material is reported in the files that use it.

    Correct the value. Colours written as 0 to 255 must be divided by 255.
    """
    scene = context.scene
    used = {appearance.material for appearance in context.appearances}
    wrong = {id: [*_wrong_fields(material)] for id, material in scene.materials.items() if id in used}
    if not any(wrong.values()):
        return
    owner = scene.source.inherited.get("materials")
    inherited = f", inherited from {owner.name}," if owner else ""
    for appearance, site in context.appearance_uses(lambda each: not each.hidden and wrong.get(each.material or "")):
        id = appearance.material or ""
        name = f' "{scene.materials[id].name}"' if scene.materials[id].name else ""
        for field, problem, help in wrong[id]:
            yield site.fault(f"material {id}{name}{inherited} has {problem}", help, cause=f"{id} {field}")
