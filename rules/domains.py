"""The SEDRIS constraint "Presentation Domain": which sensor channels each function, colour and image is for."""

from collections.abc import Iterator
from itertools import combinations

from ..schema.appearance import Appearance
from ..schema.faults import Fault
from ..schema.formats import STF, XML
from ..schema.mapping import Domain, ImageMappingFunction
from ..schema.wording import listed
from .engine.context import RuleContext, Site
from .engine.in_force import Problem, where_in_force
from .engine.registry import rule


def _domain(function: ImageMappingFunction, appearance: Appearance) -> tuple[Domain, ...] | None:
    return appearance.domain if function.domain is None else function.domain


def _stated(appearance: Appearance) -> list[tuple[Domain, ...]]:
    domains = [appearance.domain, *(function.domain for function in appearance.functions)]
    return [domain for domain in domains if domain is not None]


def _has_other_sensors(context: RuleContext) -> bool:
    domains = (domain for appearance in context.appearances for domain in _stated(appearance))
    return any(name != "OTW" for domain in domains for name in domain)


@rule("warning", family="domains", formats=(STF, XML))
def missing_presentation_domain(context: RuleContext) -> Iterator[Fault]:
    """Something does not say which sensor channels it is for.

    In SEDRIS every image mapping function, colour and set of rendering properties has a presentation domain, its own or
    an inherited one, and so has every image with an anchor. Without one, a consumer may show it in all channels or in
    none.

    Scene XML may leave domains out, which means all of them. That is reported only for a function whose image has no
    domain either, in a scene that is for other sensors than the eye too.

    Add a domain, to the object or to a group above it.
    """
    if not context.scene.source.complete:  # the domain may be among what was lost
        return
    yield from context.loader_faults("missing-presentation-domain")
    scene, strict = context.scene, context.scene.source.origin == STF.name

    def judge(appearance: Appearance) -> Iterator[Problem]:
        for function in appearance.functions:
            image = scene.images.get(function.image)
            if _domain(function, appearance) is None and (strict or not (image and image.domain)):
                label = context.image_label(function.image)
                yield Problem(
                    cause=f"function ({label}) has no presentation domain, and inherits none",
                    message=f"function ({label}) has no presentation domain, and inherits none",
                    help="add one to the function, or to a group above it",
                )

    if strict or _has_other_sensors(context):
        yield from where_in_force(context, judge)
    if not strict:
        return
    for image in context.own_images:
        if image.anchor and image.domain is None:
            label = context.image_label(image.id)
            yield Fault(
                cause=f"image {label} has an anchor, but no presentation domain",
                message=f"image {label} has an anchor, but no presentation domain",
                help="add one to it",
                places=(context.image_place(image),),
            )


@rule("warning", family="domains", formats=(STF, XML))
def overlapping_presentation_domains(context: RuleContext) -> Iterator[Fault]:
    """Two functions, or two colours, of one object are for the same sensor channel.

    SEDRIS wants their domains disjoint, and does not say how two images in one channel combine; consumers may use only
    the first. Detail and bump images are spared, and so are colours for different uses, such as front and back.

    Give each its own domain, or mark one function as a detail mapping. Ignore this rule if all that reads your data
    draws the layers in order, as the preview does.
    """
    yield from context.loader_faults("overlapping-presentation-domains")

    def judge(appearance: Appearance) -> Iterator[Problem]:
        functions = [function for function in appearance.functions if not (function.detail or function.bump)]
        for first, second in combinations(functions, 2):
            first_domain, second_domain = _domain(first, appearance) or (), _domain(second, appearance) or ()
            shared = [name for name in first_domain if name in second_domain]
            if shared:
                labels = [context.image_label(first.image), context.image_label(second.image)]
                yield Problem(
                    cause=f"two functions ({listed(labels)}) are both for the domain {listed(shared)}",
                    message=f"two functions ({listed(labels)}) are both for the domain {listed(shared)}",
                    help="give each its own domain, or mark one as a detail mapping",
                )

    yield from where_in_force(context, judge)


@rule("warning", family="domains", formats=(STF, XML))
def empty_presentation_domain(context: RuleContext) -> Iterator[Fault]:
    """A presentation domain names no sensor channel.

    Whatever it governs then applies nowhere, or everywhere, as the consumer pleases.

    Name at least one channel; `OTW` is the view out of the window.
    """
    yield from context.loader_faults("empty-presentation-domain")
    sites = [Site(places=(context.image_place(image),)) for image in context.own_images if image.domain == ()]
    sites += [site for _, site in context.appearance_uses(lambda appearance: () in _stated(appearance))]
    for site in sites:
        yield site.fault("a presentation domain is empty", "name a domain in it", cause="")
