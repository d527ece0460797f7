"""What only a SEDRIS transmittal can get wrong, and what is left out of one."""

from collections.abc import Iterator

from ..schema.faults import Fault
from ..schema.formats import STF
from .engine.context import RuleContext
from .engine.registry import rule


@rule("error", family="transmittals", formats=(STF,))
def incomplete_object(context: RuleContext) -> Iterator[Fault]:
    """An STF object lacks a part that the data model requires and that drawing needs.

    Examples are a vertex with no location, a polygon with two vertices, an anchor without exactly three locations, and
    a transformation with neither a matrix nor a step. A primitive that cannot be placed is left out of the scene.

    Add the part, or fix the exporter.
    """
    return context.loader_faults("incomplete-object")


@rule("error", family="transmittals", formats=(STF,))
def unreadable_image(context: RuleContext) -> Iterator[Fault]:
    """An embedded image has fewer texels than its fields call for.

    The size of the first level and the widths of the channels fix the number of bytes. A consumer that trusts them
    reads past the end of the data.

    Correct the fields, or write the texels again.
    """
    return context.loader_faults("unreadable-image")


@rule("error", family="transmittals", formats=(STF,))
def inconsistent_table(context: RuleContext) -> Iterator[Fault]:
    """A colour table or property set table does not match what is stated about it.

    A consumer may swap one table of a group for another, so each must have `table_size` entries, and the primary table
    must exist. In a property set table that is marked regular, all sets hold the same classes in the same numbers.

    Add the missing entries, or correct the field.
    """
    return context.loader_faults("inconsistent-table")


@rule("note", family="transmittals", formats=(STF,))
def content_passed_over(context: RuleContext) -> Iterator[Fault]:
    """A transmittal holds content that is not checked, or that previews and conversions leave out or simplify.

    Data tables, the faces of finite element meshes and conversions between reference frames are examples. The content
    may well be sound; the note is there so that a clean result is not taken to cover it.

    Nothing need change.
    """
    return context.loader_faults("content-passed-over")


@rule("note", family="transmittals", formats=(STF,))
def unresolved_reference(context: RuleContext) -> Iterator[Fault]:
    """An object of another transmittal is referred to, and was not read.

    STF names the other transmittal by a URN and does not say where to find it. scenelint takes published images from a
    root file beside this one whose name is part of that URN. What depends on any other such object is not judged.

    Check the other transmittal too, and deliver the two together.
    """
    return context.loader_faults("unresolved-reference")
