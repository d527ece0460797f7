"""What only a SEDRIS transmittal can get wrong, and what is left out of one."""

from ..schema.formats import STF
from .engine.registry import loader_rule


@loader_rule("error", family="transmittals", formats=(STF,))
def incomplete_object() -> None:
    """An STF object lacks a part that the data model requires and that drawing needs.

    Examples are a vertex with no location, a polygon with two vertices, an anchor without exactly three locations, and
    a transformation with neither a matrix nor a step. A primitive that cannot be placed is left out of the scene.

    Add the part, or fix the exporter.
    """


@loader_rule("error", family="transmittals", formats=(STF,))
def unreadable_image() -> None:
    """An embedded image has fewer texels than its fields call for.

    The size of the first level and the widths of the channels fix the number of bytes. A consumer that trusts them
    reads past the end of the data.

    Correct the fields, or write the texels again.
    """


@loader_rule("error", family="transmittals", formats=(STF,))
def inconsistent_table() -> None:
    """A colour table or property set table does not match what is stated about it.

    A consumer may swap one table of a group for another, so each must have `table_size` entries, and the primary table
    must exist. In a property set table that is marked regular, all sets hold the same classes in the same numbers.

    Add the missing entries, or correct the field.
    """


@loader_rule("note", family="transmittals", formats=(STF,))
def content_passed_over() -> None:
    """A transmittal holds content that is not checked, or that previews and conversions leave out or simplify.

    Data tables, the faces of finite element meshes and conversions between reference frames are examples. The content
    may well be sound; the note is there so that a clean result is not taken to cover it.

    Nothing need change.
    """


@loader_rule("note", family="transmittals", formats=(STF,))
def unresolved_reference() -> None:
    """An object of another transmittal is referred to, and was not read.

    STF names the other transmittal by a URN and does not say where to find it. scenelint takes published images from a
    root file beside this one whose name is part of that URN. What depends on any other such object is not judged.

    Check the other transmittal too, and deliver the two together.
    """
