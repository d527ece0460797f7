"""The text of the small elements that nodes, primitives and libraries share."""

from collections.abc import Iterable, Sequence

from ...schema.appearance import Appearance
from ...schema.base import Colour
from ...schema.mapping import ImageAnchor
from .markup import attribute, branch, element, leaf, number
from .pex import nested


def xyz(vector: Sequence[float]) -> str:
    x, y, z = vector
    return f' x="{number(x)}" y="{number(y)}" z="{number(z)}"'


def locations(vectors: Iterable[Sequence[float]]) -> str:
    return "".join(element("Location", xyz(vector)) for vector in vectors)


def anchor(anchor: ImageAnchor | None) -> str:
    return element("ImageAnchor", "", locations(anchor.locations)) if anchor else ""


def texture_coordinates(coordinates: Iterable[tuple[int, Sequence[float]]]) -> str:
    """From the layer, s and t of each. A layer needs stating only where it is not the one after the previous."""
    text, expected = "", 0
    for layer, (s, t) in coordinates:
        stated = "" if layer == expected else attribute("layer", layer)
        text += element("TextureCoordinate", f' s="{number(s)}" t="{number(t)}"{stated}')
        expected = layer + 1
    return text


def colour(tag: str, colour: Colour | None) -> str:
    return leaf(tag, colour) if colour else ""


def parts_before_colour(appearance: Appearance) -> str:
    text, expected = "", 0
    for function in appearance.functions:
        stated = None if function.layer == expected else function.layer
        text += branch("ImageMappingFunction", anchor(function.anchor), function, layer=stated)
        expected = function.layer + 1
    return text


def parts_after_colour(appearance: Appearance) -> str:
    text = colour("BlendColour", appearance.blend_colour) + colour("AlternateColour", appearance.alternate_colour)
    return text + nested("Interior", appearance.interior) if appearance.interior else text


def appearance_parts(appearance: Appearance) -> str:
    return parts_before_colour(appearance) + colour("Colour", appearance.colour) + parts_after_colour(appearance)
