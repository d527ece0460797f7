"""Mixing a texel into a primitive's colour. Colours are rows of red, green, blue and alpha."""

from collections.abc import Callable

import numpy as np

from ...schema.base import Array
from ..scene.layers import Layer

# From the primitive's colour, the texel's colour and alpha, and the entry's own colour.
_COLOUR: dict[str, Callable[[Array, Array, Array, float], Array]] = {
    "replace": lambda below, texel, alpha, constant: texel,
    "modulate": lambda below, texel, alpha, constant: below * texel,
    "decal": lambda below, texel, alpha, constant: (1 - alpha) * below + alpha * texel,
    "blend-env-color": lambda below, texel, alpha, constant: (1 - texel) * below + texel * constant,
    "decal-background": lambda below, texel, alpha, constant: (1 - alpha) * constant + alpha * texel,
    "add": lambda below, texel, alpha, constant: np.minimum(below + texel, 1),
}


def compose(layer: Layer, colour: Array, texel: Array, textured: Array) -> None:
    """Changes `colour`, but only in the channels that the map has and the samples that are textured."""
    method = layer.entry.composition
    if (layer.intensity, layer.gain) != (1, 0):
        texel[:3] = np.clip(texel[:3] * layer.intensity + layer.gain, 0, 1)
    where = True if textured.all() else textured
    for channel in layer.map.channels:
        if channel < 3:
            mixed = _COLOUR[method](colour[channel], texel[channel], texel[3], layer.constant[channel])
            np.copyto(colour[channel], mixed, where=where)
        elif not method.startswith("decal"):
            np.copyto(colour[3], texel[3] if method == "replace" else colour[3] * texel[3], where=where)
