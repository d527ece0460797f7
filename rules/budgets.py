"""Limits that a project sets on the size of its models. Each is off until its threshold `most` is set."""

from collections.abc import Iterator

from ..geometry.extent import most_triangles
from ..schema.faults import Fault, LoadError, Place
from ..schema.wording import counted, in_bytes
from .engine.context import RuleContext
from .engine.registry import rule


def _over(context: RuleContext, message: str, help: str) -> Fault:
    roots = context.scene.roots
    place = context.node_place(roots[0]) if roots else Place()
    return Fault(cause="", message=message, help=help, places=(place,))


@rule("warning", family="budgets")
def too_many_triangles(context: RuleContext, *, most: float | None = None) -> Iterator[Fault]:
    """A file draws more triangles than its budget. Off until `most` is set.

    The count is that of the heaviest level of detail, with each instance and copy. A switch counts with its heaviest
    mask, and an animation with its heaviest frame. External files are judged on their own.

    Simplify the model, or move detail into textures.
    """
    if most is None:
        return
    count, limit = 0, None
    try:
        for at_level in most_triangles(context.scene, context.visits):
            count = max(count, at_level)
    except LoadError as error:
        limit = error
    if count > most:
        message = f"the file draws {counted(count, 'triangle')}; the budget is {most:,.0f}"
        yield _over(context, message, "simplify the model, or move detail into textures")
    if limit:
        raise limit


@rule("warning", family="budgets")
def too_much_texture_memory(context: RuleContext, *, most: float | None = None) -> Iterator[Fault]:
    """A file's textures take more memory than its budget. Off until `most` is set, in MiB.

    Each image in use counts once: uncompressed, at a byte for each channel, and a third more for mipmaps. An inherited
    palette is counted in the file that holds it.

    Scale the largest images down, or share images between faces.
    """
    if most is None:
        return
    sizes = {}
    for image in context.used_images:
        if image.header:
            source = image.file.path if image.file else image.id
            sizes[source] = image.header.memory, context.image_label(image.id)
    total = sum(size for size, _ in sizes.values())
    if total > most * 2**20:
        size, name = max(sizes.values())
        message = f"the textures take {in_bytes(total)}; the budget is {in_bytes(most * 2**20)}"
        yield _over(context, message, f"scale some down; the largest is {name}, at {in_bytes(size)}")


@rule("warning", family="budgets")
def too_many_nodes(context: RuleContext, *, most: float | None = None) -> Iterator[Fault]:
    """A file has more nodes than its budget. Off until `most` is set.

    A runtime visits and culls every node in each frame, and draws each on its own. Groups, objects, references and the
    like count, once each however often they are placed. A face counts only if it needs a node of its own, because it
    has a transform or is the child of a switch or an animation.

    Merge small objects, and remove groups that have one child.
    """
    count = len(context.scene.nodes)
    if most is not None and count > most:
        message = f"the file has {counted(count, 'node')}; the budget is {most:,.0f}"
        yield _over(context, message, "merge small objects, and remove groups that have one child")


@rule("warning", family="budgets")
def too_large_extent(context: RuleContext, *, most: float | None = None) -> Iterator[Fault]:
    """A file's geometry spans more than its budget. Off until `most` is set, in metres.

    It is the longest side of the box around all the triangles, with transforms applied. A model that is far too large
    was made in other units than its header says, or has a stray vertex, and is seldom culled.

    Check the units and look for stray geometry, or split the file.
    """
    if most is None:
        return
    if context.extent.cut_short:
        message = "the geometry is placed in too many different orientations to be measured"
        help = "nest fewer turned instances, or split the file"
        raise LoadError(Fault(rule="limit-exceeded", cause="extent", message=message, help=help, places=(Place(),)))
    box = context.extent.box
    if box is None:
        return
    sides = [context.scene.metres_per_unit * (high - low) for low, high in zip(*box, strict=True)]
    length, axis = max(zip(sides, "xyz", strict=True))
    if length > most:
        message = f"the geometry spans {length:,.6g} m along {axis}; the budget is {most:,.6g} m"
        yield _over(context, message, "check the file's units and look for stray geometry, or split the file")
