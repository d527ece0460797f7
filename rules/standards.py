"""What a team's own standard asks of its files. These rules say nothing where no `[[standard]]` applies."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from ..geometry.assembly import Assembly
from ..geometry.visibility import nodes_leading_to
from ..schema.faults import Fault
from ..schema.formats import OPENFLIGHT
from ..schema.hierarchy import kind_of
from ..schema.settings import Standard
from ..schema.wording import listed
from .engine.context import RuleContext, cached_view
from .engine.registry import precondition, rule
from .near_names import hint_for_missing, name_that_fits, plain_names

_OFTEN_UNNAMED = ("group", "feature", "instance", "external")
_FOR_A_PART = "; if this file is only a part of a model, leave it out of the standard's `files`"


@precondition("standards")
def _has_standards(context: RuleContext) -> bool:
    return bool(context.standards)


@cached_view
def _alone(context: RuleContext) -> Assembly:
    return Assembly(context.scene, with_externals=False)


@cached_view
def _whole(context: RuleContext) -> Assembly:
    """It loads the externals, so ask for it only if the file falls short by itself."""
    return Assembly(context.scene, with_externals=True) if context.externals else _alone(context)


def _has_node(assembly: Assembly, required: str) -> bool:
    kind, _, pattern = required.partition(":")
    return bool(assembly.hierarchy.find(kind, pattern))


def _standards_for_nodes(context: RuleContext) -> Sequence[Standard]:
    """None if damage cut the reading short: that is an error already, and the nodes may lie beyond it."""
    return context.standards if context.scene.source.complete else ()


def _asks(standard: Standard) -> str:
    return f'standard "{standard.name}" asks for'


def _unread_note(assembly: Assembly) -> str:
    return f" ({listed(list(dict.fromkeys(assembly.unread)))} could not be read)" if assembly.unread else ""


@rule("error", family="standards")
def nonstandard_units(context: RuleContext) -> Iterator[Fault]:
    """A file is in other units than its standard asks for.

    The `units` of a `[[standard]]` in the settings say which. Many runtimes ignore a file's units, and draw a model in
    feet over three times too large.

    Convert the model in the editor. Changing only the header's units changes the model's size.
    """
    units = context.scene.units
    for standard in context.standards:
        if standard.units and standard.units != units:
            wanted, found = standard.units.replace("-", " "), units.replace("-", " ")
            message = f"{_asks(standard)} {wanted}, and the file is in {found}"
            yield context.file_fault(message, f"convert the model to {wanted}", cause=standard.name)


@rule("error", family="standards")
def missing_required_node(context: RuleContext) -> Iterator[Fault]:
    """A model lacks a node that its standard asks for.

    The `required-nodes` of a `[[standard]]` in the settings list them, by kind and path. A simulator finds the parts
    that it moves or switches by their names. A node counts if it is in the file, or in a file that it refers to.

    Add the node, or correct its name, its kind or its place.
    """
    for standard in _standards_for_nodes(context):
        for required in dict.fromkeys(standard.required_nodes):
            if _has_node(_alone(context), required) or _has_node(_whole(context), required):
                continue
            kind, _, pattern = required.partition(":")
            found, help = hint_for_missing(_whole(context), kind, pattern)
            message = f"{_asks(standard)} {required}, and {found}{_unread_note(_whole(context))}"
            yield context.file_fault(message, help or f"add it{_FOR_A_PART}", cause=f"{standard.name}\0{required}")


@rule("error", family="standards")
def nonstandard_node_name(context: RuleContext) -> Iterator[Fault]:
    """A node's name is not of the form that its standard asks for.

    The `node-names` of a `[[standard]]` in the settings give a regular expression for each kind of node, which the
    whole name must match. A name in `required-nodes` must also be in the same letter case, since a simulator that looks
    for `turret` does not find `Turret`.

    Rename the node.
    """
    for standard in context.standards:
        misnamed = dict(_misnamed(context, standard))
        yield from misnamed.values()
        yield from _in_other_case(context, standard, set(misnamed))


def _misnamed(context: RuleContext, standard: Standard) -> Iterator[tuple[int, Fault]]:
    if not standard.node_names:
        return
    scene = context.scene
    required = [name for each in standard.required_nodes for name in plain_names(each.partition(":")[2])]
    for index, node in enumerate(scene.nodes):
        kind = kind_of(node)
        # OpenFlight's header and instance definitions have names that no modeller chose.
        is_automatic = scene.source.origin == OPENFLIGHT.name and (index in scene.roots or kind == "model")
        expression = standard.node_names.get(kind, standard.node_names.get("any"))
        if expression is None or is_automatic or (not node.name and kind in _OFTEN_UNNAMED):
            continue
        if not re.fullmatch(expression, node.name):
            found = f'is named "{node.name}"' if node.name else "has no name"
            message = f"{_asks(standard)} {kind} names that match {expression}, and this one {found}"
            better = name_that_fits(node.name, expression, required)
            help = f'rename it to "{better}"' if better else "rename it"
            yield index, context.node_fault(index, message, help, cause=f"{standard.name}\0{kind}\0{node.name}")


def _in_other_case(context: RuleContext, standard: Standard, reported: set[int]) -> Iterator[Fault]:
    for required in standard.required_nodes:
        assembly = _alone(context) if _has_node(_alone(context), required) else _whole(context)
        nodes = assembly.nodes
        for wanted, alike in _named_steps(assembly, required):
            if not alike or any(nodes[index].name == wanted for index in alike):
                continue
            name, (file, index) = nodes[alike[0]].name, assembly.origins[alike[0]]
            message = f'{_asks(standard)} "{wanted}", and {file or "the file"} has "{name}"'
            help, cause = f'rename it to "{wanted}"', f"{standard.name}\0case\0{wanted}"
            if file:
                yield context.file_fault(message, help, cause=cause)
            elif index not in reported:
                reported.add(index)
                yield context.node_fault(index, message, help, cause=cause)


def _named_steps(assembly: Assembly, required: str) -> Iterator[tuple[str, list[int]]]:
    """Each name that the pattern spells out, with the nodes that met it. A namesake elsewhere is not among them."""
    kind, _, pattern = required.partition(":")
    nodes, matched = assembly.nodes, assembly.hierarchy.find(kind, pattern)
    above = nodes_leading_to(assembly.scene, set(matched))
    last = pattern.rstrip("/").rpartition("/")[2]
    for wanted in plain_names(pattern):
        candidates = matched if wanted == last else above
        yield wanted, [index for index in candidates if nodes[index].name.casefold() == wanted.casefold()]


@rule("error", family="standards")
def too_few_lods(context: RuleContext) -> Iterator[Fault]:
    """A model has fewer levels of detail than its standard asks for.

    The `min-lods` of a `[[standard]]` in the settings say how many. They are counted as `preview --lod` does, in the
    file and in those that it refers to. A model without LOD nodes has one.

    Add coarser levels.
    """
    for standard in _standards_for_nodes(context):
        wanted = standard.min_lods
        if wanted > 1 and _alone(context).levels < wanted and (whole := _whole(context)).levels < wanted:
            message = f"{_asks(standard)} {wanted} levels of detail, and the model has {whole.levels}"
            help = "add coarser levels" + (_FOR_A_PART if whole.levels == 1 else "")
            yield context.file_fault(message + _unread_note(whole), help, cause=standard.name)


@rule("error", family="standards")
def nonstandard_image_format(context: RuleContext) -> Iterator[Fault]:
    """An image file is in a format that the standard does not allow.

    The `image-formats` of a `[[standard]]` in the settings list the suffixes. Every image that the file names counts,
    whether or not it is used. `misnamed-image` reports a file whose content does not fit its suffix.

    Convert the image, and correct its path.
    """
    for standard in context.standards:
        if standard.image_formats is None:
            continue
        allowed = listed([f".{suffix}" for suffix in standard.image_formats], len(standard.image_formats), "or")
        for image in context.own_images:
            name = image.file.name.strip() if image.file else ""
            if image.file and name and PurePosixPath(name).suffix[1:].lower() not in standard.image_formats:
                yield Fault(
                    cause=f"{standard.name}\0{image.file.href}",
                    message=f"{_asks(standard)} {allowed or 'no'} images, and the file names {name}",
                    help=f"convert it to {allowed}, and correct its path" if allowed else "remove it",
                    places=(context.image_place(image),),
                )
