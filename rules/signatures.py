"""What the texels of an image hold, against what a function does with them."""

from collections.abc import Iterator

from ..schema.appearance import Appearance
from ..schema.faults import Fault
from ..schema.formats import STF, XML
from ..schema.images import Image, Signature
from .engine.context import RuleContext
from .engine.in_force import Problem, where_in_force
from .engine.registry import rule

_BY_CHANNELS: dict[int, Signature] = {1: "luminance", 2: "luminance-alpha"}
_WITHOUT_COLOUR = ("alpha", "luminance", "luminance-alpha")
_REPLACE_ONLY = ("red", "green", "blue", "data")


def _signature(image: Image | None) -> Signature | None:
    if image is None:
        return None
    if image.header and image.header.is_alpha_only:
        return image.signature or "alpha"
    return image.signature or _BY_CHANNELS.get(image.header.channels if image.header else 0)


@rule("error", family="signatures", formats=(STF, XML))
def unsuitable_mapping_method(context: RuleContext) -> Iterator[Fault]:
    """A function's method is not defined for the signature of its image.

    `decal` needs an image with three colour channels. An image that holds one colour coordinate, or data such as
    heights and material codes, can only `replace`. For anything else SEDRIS leaves the result undefined.

    Change the method, or use an image of another kind.
    """

    def judge(appearance: Appearance) -> Iterator[Problem]:
        for function in appearance.functions:
            signature, method = _signature(context.scene.images.get(function.image)), function.method
            replace_only = signature in _REPLACE_ONLY and method != "replace"
            lacks_colour = signature in _WITHOUT_COLOUR and method == "decal"
            if not function.bump and (replace_only or lacks_colour):
                label = context.image_label(function.image)
                yield Problem(
                    cause=f"the {method} method is not defined for {label}, whose signature is {signature}",
                    message=f"the {method} method is not defined for {label}, whose signature is {signature}",
                    help="use replace" if replace_only else "use replace, modulate or blend, or a colour image",
                )

    return where_in_force(context, judge)
